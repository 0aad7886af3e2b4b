"""The MCP clients that `macwright install` knows, and where each keeps its user's servers and skills."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

_CLAUDE_DISCLAIMER = "Applications/Claude.app/Contents/Helpers/disclaimer"
_SKILL = "skills/macwright/SKILL.md"


@dataclass(frozen=True)
class McpClientConfig:
    """The location and format of one MCP client's configuration file."""

    title: str
    file: Path
    host_app: str | None = None
    """The app that starts the server. None for a client that runs in a terminal."""
    disclaimer_paths: tuple[Path, ...] = ()
    """Where its helper may be, if it starts servers through one that makes each responsible for itself."""
    section: str = "mcpServers"
    """The top-level key that holds the servers."""
    entry_defaults: Mapping[str, str | int] = field(default_factory=dict)
    """Further keys for our entry. A value that the user has set is kept."""
    is_toml: bool = False
    skill_file: Path | None = None
    """Where our agent skill goes. None for a client that reads no skills from a folder."""


def known_clients(home: Path, variables: Mapping[str, str]) -> dict[str, McpClientConfig]:
    """Return the clients by the names that `macwright install` takes. `variables` is the environment."""

    def folder(variable: str, default: Path) -> Path:
        return Path(variables.get(variable) or default)

    is_mac = sys.platform == "darwin"
    support = home / "Library/Application Support" if is_mac else folder("XDG_CONFIG_HOME", home / ".config")
    return {
        "claude-desktop": McpClientConfig(
            "Claude",
            support / "Claude/claude_desktop_config.json",
            host_app="Claude",
            disclaimer_paths=(home / _CLAUDE_DISCLAIMER, Path("/", _CLAUDE_DISCLAIMER)),
        ),
        "claude-code": McpClientConfig(
            "Claude Code",
            folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
            entry_defaults={"type": "stdio"},
            skill_file=folder("CLAUDE_CONFIG_DIR", home / ".claude") / _SKILL,
        ),
        "cursor": McpClientConfig(
            "Cursor", home / ".cursor/mcp.json", host_app="Cursor", skill_file=home / ".cursor" / _SKILL
        ),
        "vscode": McpClientConfig(
            "VS Code",
            support / "Code/User/mcp.json",
            host_app="Visual Studio Code",
            section="servers",
            entry_defaults={"type": "stdio"},
            skill_file=home / ".copilot" / _SKILL,
        ),
        "codex": McpClientConfig(
            "Codex",
            folder("CODEX_HOME", home / ".codex") / "config.toml",
            section="mcp_servers",
            entry_defaults={"startup_timeout_sec": 30},  # Its default of 10 can be short for a first start.
            is_toml=True,
            skill_file=home / ".agents" / _SKILL,
        ),
        "gemini": McpClientConfig(
            "Gemini CLI", home / ".gemini/settings.json", skill_file=home / ".gemini" / _SKILL
        ),
    }
