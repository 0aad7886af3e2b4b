"""macwright lets an AI agent work a Mac.

The public interface is the `macwright` command and its MCP tools. The modules of this package are internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
