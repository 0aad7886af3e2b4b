"""What the tools do: rows and people put together as conversations, searches and sends."""
