"""A sample Notes store. It shares no code with the reader that it is used to test."""
