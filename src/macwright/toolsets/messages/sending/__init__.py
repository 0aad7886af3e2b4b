"""Opening drafts and sending messages: the recipient, the content, and verifying that it was sent."""
