"""Editing a client's configuration file: with a backup, atomically, and in the encoding that it had."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import webencodings
from tomlkit.exceptions import TOMLKitError

from macwright.core.errors import ToolError, busy_error
from macwright.core.files import FileTooLargeError, atomic_write, open_private, read_bounded
from macwright.install import config_edit
from macwright.install.clients import McpClientConfig
from macwright.install.config_edit import ServerEntry

_MAX_FILE_BYTES = 50_000_000
_URL_KEYS = {"url", "httpUrl"}
_UVX_CACHE_PREFIX = "archive-v"
_EDIT_BY_HAND = "Run this again with `--print`, and add that entry to the file yourself."


class ConfigChange(NamedTuple):
    """What an edit did to a client's file."""

    was_made: bool
    backup: Path | None = None
    """None if nothing changed, or the file is new."""


class _TextFile(NamedTuple):
    """A file's text, with its line endings as they are, and what is needed to write it back alike."""

    text: str = ""
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""


def installed_command() -> Path:
    """Return the absolute path of `macwright`, because clients start servers with a minimal PATH."""
    candidates = (Path(sysconfig.get_path("scripts"), "macwright"), Path(sys.argv[0]).absolute())
    command = next((path for path in candidates if path.name == "macwright" and path.is_file()), None)
    if command is None or any(part.startswith(_UVX_CACHE_PREFIX) for part in command.parts):
        raise ToolError(
            "unsupported",
            "macwright is not installed in a permanent place, so a client could not start it.",
            "Install it with `uv tool install` or pipx, and run this again.",
        )
    return command


def read_entry(client: McpClientConfig) -> ServerEntry | None:
    """Return our entry in the client's file, or None if it has none."""
    file = _read_text(client.file)
    with _reporting_parse_errors(client):
        return config_edit.find_entry(file.text, client)


def new_entry(client: McpClientConfig, options: Sequence[str], existing: ServerEntry | None) -> ServerEntry:
    """Return the entry to write. `options` replace the existing entry's, except that `--read-only` stays."""
    existing = existing or {}
    if is_remote(existing):
        raise ToolError(
            "invalid_settings",
            f"The `{config_edit.SERVER_NAME}` in {client.file} is a remote server, so it was left alone.",
            "Rename that entry, or take it out with `--remove`.",
        )
    existing_options = _serve_options_of(existing)
    if not options:
        options = existing_options
    elif "--read-only" in existing_options and "--read-only" not in options:
        options = ["--read-only", *options]
    defaults = {key: value for key, value in client.entry_defaults.items() if key not in existing}
    return {**defaults, "command": str(installed_command()), "args": ["serve", *options]}


def register(client: McpClientConfig, entry: ServerEntry) -> ConfigChange:
    return _rewrite(client, lambda text: config_edit.with_entry(text, client, entry))


def unregister(client: McpClientConfig) -> ConfigChange:
    return _rewrite(client, lambda text: config_edit.without_entry(text, client))


def is_remote(entry: ServerEntry) -> bool:
    return bool(entry.keys() & _URL_KEYS) or Path(str(entry.get("command"))).name == "ssh"


def _serve_options_of(entry: ServerEntry) -> list[str]:
    arguments = entry.get("args")
    if not isinstance(arguments, list) or "serve" not in arguments:
        return []
    return arguments[arguments.index("serve") + 1 :]


def _rewrite(client: McpClientConfig, edit: Callable[[str], str]) -> ConfigChange:
    path = Path(os.path.realpath(client.file))  # A link into a repository of dotfiles stays a link.
    original = _read_text(path)
    with _reporting_parse_errors(client):
        edited = edit(original.text)
    if edited == original.text:
        return ConfigChange(was_made=False)

    backup = None
    if path.exists():
        if not os.access(path, os.W_OK):
            raise ToolError("file_error", f"{path} is read-only.", _EDIT_BY_HAND)
        backup = back_up(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Such files hold other servers' keys, so the draft is never more readable than the file itself.
    with atomic_write(path, private=True) as draft:
        draft.write_bytes(original.byte_order_mark + edited.encode(original.encoding))
        if backup:
            shutil.copymode(path, draft)
        if _read_text(path).text != original.text:
            raise busy_error(f"{client.title} changed {path} just now.", "Run this again.", retryable=True)
    return ConfigChange(was_made=True, backup=backup)


def _read_text(path: Path) -> _TextFile:
    if not path.exists():
        return _TextFile()
    try:
        content = read_bounded(path, _MAX_FILE_BYTES)
        text, encoding = webencodings.decode(content, "utf-8", "strict")
    except FileTooLargeError:
        raise ToolError("too_large", f"{path} is over 50 MB.", _EDIT_BY_HAND) from None
    except UnicodeDecodeError:
        cause = f"{path} is not UTF-8 text, so it was left alone."
        raise ToolError("invalid_settings", cause, "Save it as plain text in UTF-8.") from None
    mark = "\N{BYTE ORDER MARK}".encode(encoding.name)
    return _TextFile(text, encoding.name, mark if content.startswith(mark) else b"")


def back_up(path: Path) -> Path:
    """Copy the file beside itself. The copy has mode 0600, since such files hold other servers' keys."""
    backup = path.with_name(f"{path.name}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.bak")
    with open(backup, "xb", opener=open_private) as file:
        file.write(path.read_bytes())
    return backup


@contextmanager
def _reporting_parse_errors(client: McpClientConfig) -> Iterator[None]:
    try:
        yield
    except (ValueError, TOMLKitError, RecursionError) as error:
        raise ToolError(
            "invalid_settings",
            f"{client.file} cannot be understood, so it was left alone: {error}.",
            "Fix the file, or run this again with `--print` and add that entry yourself.",
        ) from None
