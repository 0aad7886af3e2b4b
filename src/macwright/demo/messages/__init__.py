"""Writers of Messages and Contacts databases. They share no code with the readers that they test."""
