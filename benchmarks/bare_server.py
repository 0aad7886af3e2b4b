"""The baseline for start-up: the official SDK with N trivial tools."""

import sys

from mcp.server.mcpserver import MCPServer


def echo(text: str, limit: int = 10) -> str:
    return text[:limit]


server = MCPServer("bare")
for number in range(int(sys.argv[1])):
    server.add_tool(echo, name=f"echo_{number}")
server.run()
