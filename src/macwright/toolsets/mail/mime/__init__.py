"""Parsers for a message file: its frame, its MIME parts and their text. They touch no file."""
