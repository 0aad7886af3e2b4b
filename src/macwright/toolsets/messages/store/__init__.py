"""The row level: where a database is, how it is opened, and its rows as they are stored."""
