"""The MCP door: an adapter onto the call path, and its transports."""
