"""Registering the server with MCP clients."""
