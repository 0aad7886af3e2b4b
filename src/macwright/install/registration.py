"""Changing a client's file: with a backup, all at once, and only if it reads back as intended."""

import codecs
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from tomlkit.exceptions import TOMLKitError

from macwright.core.errors import ToolError
from macwright.core.files import open_private
from macwright.install import config_edit
from macwright.install.clients import McpClientConfig

_MAX_BYTES = 50_000_000
_ADDRESS_KEYS = {"url", "httpUrl"}
_MARKED = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


class ConfigChange(NamedTuple):
    was_made: bool
    backup: Path | None = None


def own_command() -> Path:
    """Clients start servers with a minimal PATH."""
    candidates = (Path(sysconfig.get_path("scripts"), "macwright"), Path(sys.argv[0]).absolute())
    command = next((each for each in candidates if each.name == "macwright" and each.is_file()), None)
    if command is None or any(part.startswith("archive-v") for part in command.parts):  # Where uvx runs from.
        cause = "macwright is not installed in a lasting place, so a client could not start it."
        raise ToolError(
            "unsupported", cause, "Install it with `uv tool install` or pipx, and run this again."
        )
    return command


def registered(client: McpClientConfig) -> Mapping[str, Any] | None:
    text, _ = _read(client.file)
    try:
        return config_edit.entry_in(text, client)
    except (ValueError, TOMLKitError, RecursionError) as error:
        raise _unreadable(client, error) from None


def new_entry(
    client: McpClientConfig, options: Sequence[str], earlier: Mapping[str, Any] | None
) -> dict[str, Any]:
    """Without new options the earlier ones stay. `--read-only` stays in any case."""
    earlier = earlier or {}
    if earlier.keys() & _ADDRESS_KEYS or Path(str(earlier.get("command"))).name == "ssh":
        cause = f"The `{config_edit.NAME}` in {client.file} is a remote server, so it was left alone."
        raise ToolError("invalid_settings", cause, "Rename that entry, or take it out with `--remove`.")
    arguments = earlier.get("args")
    kept = (
        arguments[arguments.index("serve") + 1 :]
        if isinstance(arguments, list) and "serve" in arguments
        else []
    )
    if options and "--read-only" in kept and "--read-only" not in options:
        options = ["--read-only", *options]
    extras = {key: value for key, value in client.extras.items() if key not in earlier}
    return {**extras, "command": str(own_command()), "args": ["serve", *(options or kept)]}


def register(client: McpClientConfig, entry: Mapping[str, Any]) -> ConfigChange:
    return _rewrite(client, lambda text: config_edit.with_entry(text, client, entry))


def unregister(client: McpClientConfig) -> ConfigChange:
    return _rewrite(client, lambda text: config_edit.without_entry(text, client))


def _rewrite(client: McpClientConfig, edit: Callable[[str], str]) -> ConfigChange:
    path = Path(os.path.realpath(client.file))  # A link into a repository of dotfiles stays a link.
    text, encoding = _read(path)
    try:
        edited = edit(text)
    except (ValueError, TOMLKitError, RecursionError) as error:
        raise _unreadable(client, error) from None
    if edited == text:
        return ConfigChange(False)
    if path.exists() and not os.access(path, os.W_OK):
        raise ToolError("file_error", f"{path} is read-only.", "Use `--print`, and add that yourself.")
    path.parent.mkdir(parents=True, exist_ok=True)
    backup = _back_up(path) if path.exists() else None
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        with open(draft, "xb", opener=open_private) as file:
            file.write(edited.encode(encoding))
        if backup:
            shutil.copymode(path, draft)
        if _read(path)[0] != text:
            raise ToolError("busy", f"{client.title} changed {path} just now.", "Run this again.")
        draft.replace(path)
    return ConfigChange(True, backup)


def _read(path: Path) -> tuple[str, str]:
    """With its line endings as they are, and the encoding to write it back in."""
    if not path.exists():
        return "", "utf-8"
    if path.stat().st_size > _MAX_BYTES:
        raise ToolError("too_large", f"{path} is over 50 MB.", "Use `--print`, and add that yourself.")
    content = path.read_bytes()
    encoding = next((name for mark, name in _MARKED.items() if content.startswith(mark)), "utf-8")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        cause = f"{path} is not UTF-8 text, so it was left alone."
        raise ToolError("invalid_settings", cause, "Save it as plain text in UTF-8.") from None


def _back_up(path: Path) -> Path:
    """Private, since such files hold other servers' keys."""
    backup = path.with_name(f"{path.name}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.bak")
    with open(backup, "xb", opener=open_private) as file:
        file.write(path.read_bytes())
    return backup


def _unreadable(client: McpClientConfig, error: Exception) -> ToolError:
    cause = f"{client.file} cannot be understood, so it was left alone: {error}."
    return ToolError("invalid_settings", cause, "Mend it, or use `--print` and add that yourself.")
