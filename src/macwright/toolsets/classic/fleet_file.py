"""fleet.json: which Macs there are, and where their shared folders are."""

import difflib
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from macwright.core.arguments import AnyCase, describe_problems
from macwright.core.errors import ToolError
from macwright.core.files import FileTooLargeError, expand_home, read_bounded
from macwright.core.json_text import parse_json
from macwright.core.results import Json
from macwright.core.text import decode_saved_text, one_line
from macwright.toolsets.classic.protocol.heartbeat import Capability

MAX_MACS = 256
MAX_TIMEOUT_SECONDS = 120
_MAX_BYTES = 1_000_000
_MAX_LABEL_CHARS = 100
_MISSPELLING_SIMILARITY = 0.8
_FORMAT_REMEDY = (
    'Write {"fleet": [{"id": "quadra", "shared_folder": "~/Quadra"}]}, or run `macwright classic init`.'
)


def _reject_control_characters(text: str) -> str:
    if re.search("[\x00-\x1f]", text):
        raise ValueError("it has a tab, a line break or another control character")
    return text


_Line = Annotated[str, AfterValidator(_reject_control_characters)]
_Label = Annotated[_Line, Field(max_length=_MAX_LABEL_CHARS)]
_Seconds = Annotated[float, Field(gt=0, le=MAX_TIMEOUT_SECONDS)]
_SplitWords = BeforeValidator(
    lambda value: re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
)


class FleetEntry(BaseModel):
    """One Mac in the fleet file. docs/classic.md describes each field."""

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
    capabilities: Annotated[frozenset[Annotated[Capability, AnyCase]], _SplitWords] = frozenset()


def read_fleet(path: Path, *, compat: bool = False) -> list[FleetEntry]:
    """The entries, each with its folder made absolute. No folder is touched: one may be a dead mount."""
    return parse_entries(read_document(path), path, compat=compat)


def read_document(path: Path) -> Json:
    """The fleet file as JSON, with whatever other keys the user keeps in it."""
    try:
        content = read_bounded(path, _MAX_BYTES)
        if not content.strip():
            raise _fleet_file_error(path, "is empty", _FORMAT_REMEDY)
        document = parse_json(decode_saved_text(content), object_pairs_hook=_reject_repeated_keys)
    except FileTooLargeError:
        raise _fleet_file_error(path, "is larger than 1 MB", "Check that it is the right file.") from None
    except FileNotFoundError:
        remedy = "Name it with `--config`, or make one with `macwright classic init FOLDER`."
        raise _fleet_file_error(path, "does not exist", remedy) from None
    except OSError as error:
        raise _fleet_file_error(
            path, f"cannot be read: {error.strerror}", "Make it a file that you can read."
        ) from None
    except UnicodeDecodeError:
        raise _fleet_file_error(path, "is not UTF-8 text", "Save it as plain text in UTF-8.") from None
    except ValueError as error:
        remedy = "JSON needs straight double quotes, and allows no comments or trailing commas."
        raise _fleet_file_error(path, f"is not valid JSON: {error}", remedy) from None
    if not isinstance(document, dict):
        raise _fleet_file_error(path, "is not a JSON object", _FORMAT_REMEDY)
    return document


def listed_macs(document: Json, path: Path) -> list[Any]:
    """The document's own `fleet` list, with its entries unchecked."""
    listed = _value_of("fleet", document)
    if not isinstance(listed, list):
        raise _fleet_file_error(path, "has no `fleet` list", _FORMAT_REMEDY)
    return listed


def parse_entries(document: Json, path: Path, *, compat: bool = False) -> list[FleetEntry]:
    """Check every entry. With `compat`, a file that worked for classic-mac-mcp means what it did there."""
    listed = listed_macs(document, path)
    if not 1 <= len(listed) <= MAX_MACS:
        raise _fleet_file_error(
            path, f"lists {len(listed)} Macs, and must list from 1 to {MAX_MACS}", _FORMAT_REMEDY
        )
    entries: list[FleetEntry] = []
    for number, given in enumerate(listed, 1):
        try:
            base_folder = Path.cwd() if compat else path.parent
            entries.append(_parse_entry(given, base_folder, compat))
            _require_distinct(entries, compat)
        except ValueError as error:
            problem = describe_problems(error) if isinstance(error, ValidationError) else error
            cause = f"In the fleet file {path}, entry {number}{_id_in_parentheses(given)}: {problem}"
            raise ToolError("invalid_settings", cause, "Correct that entry.") from None
    return entries


def _parse_entry(given: object, base_folder: Path, compat: bool) -> FleetEntry:
    if not isinstance(given, dict):
        raise ValueError("it is not an object with an `id` and a `shared_folder`.")
    fields = _known_fields(given, compat)
    overrides = {}
    if compat and "arch" in fields:  # classic-mac-mcp takes any label here.
        overrides["arch"] = one_line(str(fields.pop("arch")), _MAX_LABEL_CHARS)
    entry = FleetEntry(**fields)
    folder = expand_home(Path(entry.shared_folder))
    if str(folder).startswith("~"):
        raise ValueError("`shared_folder` is in the home folder of an unknown user.")
    overrides["shared_folder"] = os.path.normpath(base_folder / folder)
    return entry.model_copy(update=overrides)


def _known_fields(given: Json, compat: bool) -> Json:
    """The entry's values that are not blank, under the names that `FleetEntry` has for them."""
    names = {_without_case_or_separators(name): name for name in FleetEntry.model_fields}
    absent = names.keys() - map(_without_case_or_separators, given)
    fields = {}
    for key, value in given.items():
        normalised = _without_case_or_separators(key)
        if normalised in names:
            if value is not None and str(value).strip():
                fields[names[normalised]] = value
        elif not compat:
            # People keep notes in other keys, but a misspelt one must not be passed over.
            near = difflib.get_close_matches(
                normalised[:_MAX_LABEL_CHARS], absent, n=1, cutoff=_MISSPELLING_SIMILARITY
            )
            if near:
                raise ValueError(
                    f"there is no key `{key[:_MAX_LABEL_CHARS]}`. Did you mean `{names[near[0]]}`?"
                )
    return fields


def _require_distinct(entries: list[FleetEntry], compat: bool) -> None:
    """Check the last entry against the earlier ones."""
    *earlier, last = entries
    for number, other in enumerate(earlier, 1):
        if key := _clashing_key(other, last, compat):
            raise ValueError(f"it has the same `{key}` as entry {number} (`{other.id}`).")


def _clashing_key(first: FleetEntry, second: FleetEntry, compat: bool) -> str | None:
    if compat:
        return "id" if first.id == second.id else None
    if first.id.casefold() == second.id.casefold():
        return "id"
    if first.alias and second.alias and first.alias.casefold() == second.alias.casefold():
        return "alias"
    if first.shared_folder == second.shared_folder:
        return "shared_folder"
    return None


def _reject_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
    """Build a JSON object, unless it gives one of our keys twice. `json` would silently keep the last."""
    our_keys = ("fleet", *FleetEntry.model_fields)
    seen: set[str] = set()
    for key, _ in pairs:
        normalised = _without_case_or_separators(key)
        if normalised in seen and normalised in map(_without_case_or_separators, our_keys):
            raise ValueError(f"`{key}` is given twice in one object{_id_in_parentheses(dict(pairs))}")
        seen.add(normalised)
    return dict(pairs)


def _id_in_parentheses(given: object) -> str:
    """An unchecked entry's id as an error shows it, or nothing if it has none."""
    if not isinstance(given, dict):
        return ""
    given_id = _value_of("id", given)
    return f" (`{str(given_id)[:_MAX_LABEL_CHARS]}`)" if given_id else ""


def _value_of(name: str, given: Json) -> object:
    return next((value for key, value in given.items() if _without_case_or_separators(key) == name), None)


def _without_case_or_separators(key: str) -> str:
    """Normalise a key, so that `shared_folder`, `sharedFolder` and `Shared Folder` are the same."""
    return re.sub(r"[\s_-]", "", key).lower()


def _fleet_file_error(path: Path, problem: str, remedy: str) -> ToolError:
    return ToolError("invalid_settings", f"The fleet file {path} {problem}.", remedy)
