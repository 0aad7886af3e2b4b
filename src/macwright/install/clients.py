"""The clients that `macwright install` knows, and where each keeps its user's own servers."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class McpClientConfig:
    title: str
    file: Path
    host_app: str | None = None
    """Whose permissions the server gets. None for a client in a terminal, which has the terminal's."""
    section: str = "mcpServers"
    extras: Mapping[str, Any] = field(default_factory=dict)
    is_toml: bool = False


def known_clients(home: Path, variables: Mapping[str, str]) -> dict[str, McpClientConfig]:
    def folder(variable: str, usual: Path) -> Path:
        return Path(variables.get(variable) or usual)

    is_mac = sys.platform == "darwin"
    support = home / "Library/Application Support" if is_mac else folder("XDG_CONFIG_HOME", home / ".config")
    stdio = {"type": "stdio"}
    return {
        "claude-desktop": McpClientConfig("Claude", support / "Claude/claude_desktop_config.json", "Claude"),
        "claude-code": McpClientConfig(
            "Claude Code", folder("CLAUDE_CONFIG_DIR", home) / ".claude.json", extras=stdio
        ),
        "cursor": McpClientConfig("Cursor", home / ".cursor/mcp.json", "Cursor"),
        "vscode": McpClientConfig(
            "VS Code", support / "Code/User/mcp.json", "Visual Studio Code", "servers", stdio
        ),
        "codex": McpClientConfig(
            "Codex",
            folder("CODEX_HOME", home / ".codex") / "config.toml",
            section="mcp_servers",
            extras={"startup_timeout_sec": 30},  # Its own ten can be too few for a first start.
            is_toml=True,
        ),
        "gemini": McpClientConfig("Gemini CLI", home / ".gemini/settings.json"),
    }
