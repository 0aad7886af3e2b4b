"""The types that the Messages tools return, and the code that builds messages from database rows."""
