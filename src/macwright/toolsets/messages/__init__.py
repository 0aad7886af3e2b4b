"""Apple Messages: read and search its database, and send through its scripting interface."""
