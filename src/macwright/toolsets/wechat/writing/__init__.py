"""What acts in the user's name: messages, friend requests and Moments."""
