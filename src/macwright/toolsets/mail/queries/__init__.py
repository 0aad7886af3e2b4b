"""What the tools do: searching, and reading a message."""
