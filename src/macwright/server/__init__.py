"""The MCP front end: an adapter onto the call path, and its transports."""
