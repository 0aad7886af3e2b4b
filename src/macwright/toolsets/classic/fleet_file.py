"""fleet.json: which Macs there are, and where their shared folders are."""

import difflib
import json
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from macwright.core.arguments import AnyCase, describe_problems
from macwright.core.errors import ToolError
from macwright.core.results import Json
from macwright.core.text import decode_saved_text, one_line
from macwright.toolsets.classic.protocol.heartbeat import Capability

MAX_MACS = 256
MAX_TIMEOUT_SECONDS = 120
_MAX_BYTES = 1_000_000
_SHAPE = 'Write {"fleet": [{"id": "quadra", "shared_folder": "~/Quadra"}]}, or run `macwright classic init`.'


def _without_controls(text: str) -> str:
    if re.search("[\x00-\x1f]", text):
        raise ValueError("it has a tab, a line break or another control character")
    return text


_Line = Annotated[str, AfterValidator(_without_controls)]
_Label = Annotated[_Line, Field(max_length=100)]
_Seconds = Annotated[float, Field(gt=0, le=MAX_TIMEOUT_SECONDS)]
_Words = BeforeValidator(lambda value: re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value)


class FleetEntry(BaseModel):
    """Each field is described in docs/classic.md."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: _Label
    shared_folder: Annotated[_Line, Field(max_length=1024)]
    alias: _Label | None = None
    arch: Annotated[Literal["68k", "ppc"], AnyCase] | None = None
    os_version: _Label | None = None
    timeout: _Seconds = 15.0
    lock_timeout: _Seconds = 10.0
    heartbeat_timeout: _Seconds = 5.0
    typing_rate: Annotated[float, Field(ge=1, le=1_000_000)] = 10.0
    capabilities: Annotated[frozenset[Annotated[Capability, AnyCase]], _Words] = frozenset()


def read_fleet(path: Path, *, compat: bool = False) -> list[FleetEntry]:
    """The entries, each with its folder made absolute. No folder is touched: one may be a dead mount."""
    return entries_in(read_document(path), path, compat=compat)


def read_document(path: Path) -> Json:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise _refuse(path, "is larger than 1 MB", "Check that it is the right file.")
        if not content.strip():
            raise _refuse(path, "is empty", _SHAPE)
        document = json.loads(decode_saved_text(content), object_pairs_hook=_without_repeats)
    except FileNotFoundError:
        remedy = "Name it with `--config`, or make one with `macwright classic init FOLDER`."
        raise _refuse(path, "does not exist", remedy) from None
    except OSError as error:
        raise _refuse(
            path, f"cannot be read: {error.strerror}", "Make it a file that you can read."
        ) from None
    except UnicodeDecodeError:
        raise _refuse(path, "is not UTF-8 text", "Save it as plain text in UTF-8.") from None
    except (ValueError, RecursionError) as error:
        remedy = "JSON needs straight double quotes, and allows no comments or trailing commas."
        raise _refuse(path, f"is not valid JSON: {error}", remedy) from None
    if not isinstance(document, dict):
        raise _refuse(path, "is not a JSON object", _SHAPE)
    return document


def listed_macs(document: Json, path: Path) -> list[Any]:
    listed = next((value for key, value in document.items() if _plain(key) == "fleet"), None)
    if not isinstance(listed, list):
        raise _refuse(path, "has no `fleet` list", _SHAPE)
    return listed


def entries_in(document: Json, path: Path, *, compat: bool = False) -> list[FleetEntry]:
    """With `compat`, a file that worked for classic-mac-mcp means what it did there."""
    listed = listed_macs(document, path)
    if not 1 <= len(listed) <= MAX_MACS:
        raise _refuse(path, f"lists {len(listed)} Macs, and must list from 1 to {MAX_MACS}", _SHAPE)
    entries: list[FleetEntry] = []
    for number, given in enumerate(listed, 1):
        try:
            entries.append(_entry(given, Path.cwd() if compat else path.parent, compat))
            _require_distinct(entries, compat)
        except ValueError as error:
            problem = describe_problems(error) if isinstance(error, ValidationError) else error
            cause = f"In the fleet file {path}, entry {number}{_named(given)}: {problem}"
            raise ToolError("invalid_settings", cause, "Correct that entry.") from None
    return entries


def _entry(given: object, beside: Path, compat: bool) -> FleetEntry:
    if not isinstance(given, dict):
        raise ValueError("it is not an object with an `id` and a `shared_folder`.")
    known, fields = {_plain(name): name for name in FleetEntry.model_fields}, {}
    absent = known.keys() - map(_plain, given)
    for key, value in given.items():
        if name := known.get(_plain(key)):
            if value is not None and str(value).strip():
                fields[name] = value
        # People keep notes in other keys, but a misspelt one must not be passed over.
        elif not compat and (near := difflib.get_close_matches(_plain(key)[:100], absent, n=1, cutoff=0.8)):
            raise ValueError(f"there is no key `{key[:100]}`. Did you mean `{known[near[0]]}`?")
    labels = {"arch": one_line(str(fields.pop("arch")), 100)} if compat and "arch" in fields else {}
    entry = FleetEntry(**fields)
    try:
        folder = beside / Path(entry.shared_folder).expanduser()
    except RuntimeError:
        raise ValueError("`shared_folder` is in the home folder of an unknown user.") from None
    return entry.model_copy(update={**labels, "shared_folder": os.path.normpath(folder)})


def _require_distinct(entries: list[FleetEntry], compat: bool) -> None:
    *earlier, last = entries
    for number, other in enumerate(earlier, 1):
        alike = {
            "id": other.id.casefold() == last.id.casefold(),
            "alias": other.alias and last.alias and other.alias.casefold() == last.alias.casefold(),
            "shared_folder": other.shared_folder == last.shared_folder,
        }
        for key, is_same in ({"id": other.id == last.id} if compat else alike).items():
            if is_same:
                raise ValueError(f"it has the same `{key}` as entry {number} (`{other.id}`).")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    seen: set[str] = set()
    for key, _ in pairs:
        if _plain(key) in seen and _plain(key) in map(_plain, ("fleet", *FleetEntry.model_fields)):
            raise ValueError(f"`{key}` is given twice in one object{_named(dict(pairs))}")
        seen.add(_plain(key))
    return dict(pairs)


def _named(given: object) -> str:
    ids = [value for key, value in given.items() if _plain(key) == "id"] if isinstance(given, dict) else []
    return f" (`{str(ids[0])[:100]}`)" if ids and ids[0] else ""


def _plain(key: str) -> str:
    """So that `shared_folder`, `sharedFolder` and `Shared Folder` are one key."""
    return re.sub(r"[\s_-]", "", key).lower()


def _refuse(path: Path, problem: str, remedy: str) -> ToolError:
    return ToolError("invalid_settings", f"The fleet file {path} {problem}.", remedy)
