"""Settings: a flag, else the environment, else config.toml, else the default."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from macwright.core.arguments import AnyCase, describe_problems
from macwright.core.errors import ToolError, suggest
from macwright.core.files import typed_path
from macwright.core.text import decode_saved_text

_MAX_CONFIG_BYTES = 1_000_000
_PATHS = ("osascript", "local_kb_path", "messages_db", "address_book", "wechat_mcp_log_dir", "fleet")
# Variables of the tools that we replace. Other programs use such names too, so a strange value is ignored.
_INHERITED_VARIABLES = {
    "LOCAL_KB_PATH": ".+",
    "KB_PARSING": "lazy|eager",
    "LOG_LEVEL": "debug|info|warn|error",
    "WECHAT_MCP_LOG_DIR": ".+",
}


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in re.split("[,;\n]", value) if item.strip()]
    return value


def _expand(path: Path) -> Path:
    try:
        return path.expanduser().absolute()
    except RuntimeError:
        raise ValueError("there is no such user's home folder") from None


_List = Annotated[tuple[str, ...], BeforeValidator(_split)]
_Path = Annotated[Path, AfterValidator(_expand)]


class Settings(BaseModel):
    """Each field is described in docs/configuration.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    toolsets: Annotated[tuple[Annotated[str, AnyCase], ...], BeforeValidator(_split)] | None = None
    compat: Annotated[str, AnyCase] | None = None

    read_only: bool = False
    outward: Annotated[Literal["ask", "allow", "deny"], AnyCase] = "ask"
    recipients: _List | None = None
    allow_free_form: bool = False
    journal_text: bool = False

    transport: Annotated[Literal["stdio", "streamable-http", "sse"], AnyCase] = "stdio"
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8765
    token: Annotated[str, Field(min_length=1)] | None = Field(default=None, repr=False)
    allowed_hosts: _List = ()
    allowed_origins: _List = ()

    log_level: Annotated[Literal["debug", "info", "warn", "error"], AnyCase] = "warn"

    osascript: _Path | None = None
    local_kb_path: _Path | None = None
    kb_parsing: Annotated[Literal["lazy", "eager"], AnyCase] = "lazy"
    messages_db: _Path | None = None
    address_book: _Path | None = None
    messages_shortcut: str | None = None
    messages_confirm_seconds: Annotated[float, Field(gt=0, le=120)] = 15.0

    desktop_max_nodes: Annotated[int, Field(ge=1, le=100_000)] = 500
    desktop_max_depth: Annotated[int, Field(ge=1, le=200)] = 40
    desktop_query_ms: Annotated[int, Field(ge=1, le=10_000)] = 200
    desktop_click_ms: Annotated[int, Field(ge=0, le=5_000)] = 80
    desktop_masked_apps: _List = ("1Password", "Bitwarden", "Keychain Access", "Passwords")
    desktop_debug: bool = False

    wechat_sends_per_minute: Annotated[int, Field(ge=1, le=1000)] = 6
    wechat_requests_per_day: Annotated[int, Field(ge=1, le=1000)] = 10
    wechat_mcp_log_dir: _Path | None = None

    fleet: _Path | None = None

    agent_model: str | None = None
    agent_base_url: str | None = Field(default=None, repr=False)


@dataclass(frozen=True)
class Folders:
    config: Path
    cache: Path
    state: Path

    @classmethod
    def under(cls, home: Path) -> "Folders":
        return cls(config=home, cache=home / "cache", state=home / "state")

    @classmethod
    def find(cls, variables: Mapping[str, str]) -> "Folders":
        if home := variables.get("MACWRIGHT_HOME"):
            return cls.under(typed_path(home))
        dirs = platformdirs.PlatformDirs("macwright")
        return cls(dirs.user_config_path, dirs.user_cache_path, dirs.user_state_path)

    @property
    def config_file(self) -> Path:
        return self.config / "config.toml"


def load_settings(flags: Mapping[str, Any], variables: Mapping[str, str], config_file: Path) -> Settings:
    chosen: dict[str, tuple[Any, str]] = {}
    for name, value in _read_config(config_file).items():
        chosen[name] = value, str(config_file)
    for variable, pattern in _INHERITED_VARIABLES.items():
        if re.fullmatch(pattern, value := variables.get(variable, "").strip(), re.IGNORECASE):
            chosen[variable.lower()] = value, f"the environment variable {variable}"
    for name in Settings.model_fields:
        variable = f"MACWRIGHT_{name.upper()}"
        if value := variables.get(variable, "").strip():
            chosen[name] = value, f"the environment variable {variable}"
        if flags.get(name) is not None:
            chosen[name] = flags[name], "the command line"
    try:
        return Settings(**{name: value for name, (value, _) in chosen.items()})
    except ValidationError as error:
        _, origin = chosen[str(error.errors()[0]["loc"][0])]
        cause = f"The setting {describe_problems(error)}"
        raise ToolError("invalid_settings", cause, f"Correct it in {origin}.") from None


def _read_config(path: Path) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in read_toml(path).items():
        name = key.strip().lower().replace("-", "_")
        # A misspelt `outward` or `recipients` must not quietly leave the user unprotected.
        if name not in Settings.model_fields:
            cause = f"{path} has an unknown {'section' if isinstance(value, dict) else 'setting'} `{key}`."
            raise ToolError("invalid_settings", cause, suggest(name, Settings.model_fields))
        if name in settings:
            raise ToolError("invalid_settings", f"{path} sets `{name}` twice.", "Remove one of the two.")
        is_relative_path = name in _PATHS and isinstance(value, str)
        settings[name] = path.parent / value if is_relative_path and not value.startswith("~") else value
    return settings


def read_toml(path: Path) -> dict[str, Any]:
    def refuse(problem: str, remedy: str) -> ToolError:
        return ToolError("invalid_settings", f"{path} {problem}.", remedy)

    try:
        if path.stat().st_size > _MAX_CONFIG_BYTES:
            raise refuse("is larger than 1 MB", "Check that it is the right file.")
        return tomllib.loads(decode_saved_text(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", "Make it a file that you can read.") from None
    except UnicodeDecodeError:
        raise refuse("is not UTF-8 text", "Save it as plain text in UTF-8.") from None
    except (ValueError, RecursionError) as error:
        remedy = 'Write one `name = "value"` a line, as plain text with straight quotes.'
        raise refuse(f"is not valid TOML: {error}", remedy) from None
