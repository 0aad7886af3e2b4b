"""Apple Mail: searching and reading its own store."""
