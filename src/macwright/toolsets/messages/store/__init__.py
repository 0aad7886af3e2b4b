"""Finding a Messages database, and reading its rows as they are stored."""
