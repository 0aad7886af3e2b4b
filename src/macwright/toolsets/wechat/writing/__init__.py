"""What acts in the user's name."""
