"""The paths and addresses that the desktop tools take, and their uses for policy to judge."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from macwright.core.errors import ToolError
from macwright.core.file_use import Access, FileUse
from macwright.core.files import expand_home

_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?P<host>localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?#]\S*)?")
_LOCAL_HOST = re.compile(r"localhost|[\d.]+")
_RUN_WHEN_OPENED = (".app", ".command", ".tool", ".terminal", ".workflow", ".jar", ".desktop")
_LEAD_ELSEWHERE = (".fileloc", ".inetloc", ".webloc", ".url")


def local_path(given: str) -> Path:
    """A path or a file: address as an absolute path."""
    if given.lower().startswith("file:"):
        given = unquote(urlsplit(given).path)
    path = expand_home(given)
    if not path.is_absolute() or re.search(r"[\x00-\x1f]", str(path)):
        cause = f"{given!r} is not a full path."
        raise ToolError("invalid_argument", cause, "Start it with / or ~, and keep it to one line.")
    return Path(os.path.normpath(path))


def document_of(file: str | None, url: str | None) -> Path | str | None:
    """What there is to open: a path, or a web address."""
    if file and url:
        raise ToolError("invalid_argument", "There must be one thing to open.", "Give `file` or `url`.")
    given = file or url
    if given is None:
        return None
    address = given.strip().replace(" ", "%20")
    if _WEB_ADDRESS.fullmatch(address):
        return address
    if file or address.lower().startswith(("file:", "/", "~")):
        return local_path(given)
    if bare := _BARE_ADDRESS.fullmatch(address):
        return f"{'http' if _LOCAL_HOST.fullmatch(bare['host']) else 'https'}://{address}"
    # Another scheme may name a file in a way that policy cannot judge, as view-source: does.
    raise ToolError(
        "invalid_argument", f"{given!r} is not a web address.", "Give an http, https or file address."
    )


def uses_of_opening(document: Path | str | None, app: str | None) -> Iterator[FileUse]:
    if app and "/" in app:
        yield FileUse(Access.RUN, expand_home(app).absolute())
    if not isinstance(document, Path):
        return
    suffixes = {each.suffix.lower() for each in (document, Path(os.path.realpath(document)))}
    is_folder = os.path.isdir(document)  # noqa: PTH112 - never raises
    is_program = not is_folder and not app and os.access(document, os.X_OK) and suffixes <= {"", ".sh"}
    if is_program or suffixes & {*_RUN_WHEN_OPENED, *_LEAD_ELSEWHERE}:
        yield FileUse(Access.RUN, document)
    # A file manager only lists a folder. Any other app may read all that is in it.
    yield FileUse(Access.LIST if is_folder and not app else Access.READ, document)


def uses_of_choosing(path: Path) -> list[FileUse]:
    """A dialog does not say what its app will do with the path."""
    return [FileUse(Access.READ, path), FileUse(Access.CHANGE, path)]


def require_existing(path: Path) -> None:
    if not path.exists():
        raise ToolError("not_found", f"There is nothing at {path}.", "Check the path. Nothing was done.")
