"""Writing sample Messages and Contacts databases."""
