"""Read-only access to another app's SQLite database."""
