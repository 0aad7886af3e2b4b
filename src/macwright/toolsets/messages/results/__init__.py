"""Turning database rows into the messages that tools return."""
