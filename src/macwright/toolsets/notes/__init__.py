"""Apple Notes, read from its own store."""
