"""Mail's files: the Envelope Index, the accounts and mailboxes, and where each message is kept."""
