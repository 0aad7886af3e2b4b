"""Finding an app and its dictionary, without Xcode's `sdef` program."""

import difflib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import MAX_BYTES, load_plist
from macwright.core.errors import ToolError
from macwright.core.files import expand_home, read_bounded
from macwright.core.text import without_case_or_spaces
from macwright.macos.legacy_sdef import convert_terminology
from macwright.toolsets.scripts.dictionary.sdef import read_sdef
from macwright.toolsets.scripts.dictionary.terms import Dictionary

_SYSTEM_FOLDERS = (
    "/Applications",
    "/System/Applications",
    "/System/Library/CoreServices",
    "/System/Cryptexes/App/System/Applications",
    "/System/Library/ScriptingAdditions",
)
_BUNDLE_SUFFIXES = (".app", ".osax")


def find_dictionary(app: str, home: Path) -> tuple[Path, Dictionary]:
    """The app's path and its dictionary. `app` is a name, a bundle id, or the path of an app or an sdef."""
    path = _existing_path(app, home) if "/" in app or app.endswith(".sdef") else _find_installed(app, home)
    if path.is_file():
        return path, read_sdef(path)
    resources = path / "Contents/Resources"
    info = _read_info_plist(path)
    declared = Path(str(info.get("OSAScriptingDefinition", ""))).name
    candidates = sorted(resources.glob("*.sdef"))
    if declared:
        candidates = [resources / declared, resources / f"{declared}.sdef", *candidates]
    for candidate in candidates:
        if candidate.is_file():
            return path, read_sdef(candidate)
    is_scriptable = str(info.get("NSAppleScriptEnabled", "")).lower() in ("true", "yes", "1")
    if (is_scriptable or declared) and (converted := convert_terminology(path)):
        return path, read_sdef(path, converted)
    raise ToolError(
        "unsupported",
        f"{path.stem} has no scripting dictionary that can be read here.",
        "Drive it through System Events instead: see the guide `guide_ui_scripting`.",
    )


def _existing_path(given: str, home: Path) -> Path:
    path = expand_home(given, home).absolute()
    if not os.path.exists(path):  # noqa: PTH110 - it also answers for a name that is too long
        raise ToolError("not_found", f"There is no {path}.", "Give an app's name, or a full path.")
    return path


def _find_installed(app: str, home: Path) -> Path:
    folders = [home / "Applications", *map(Path, _SYSTEM_FOLDERS)]
    bundles = [bundle for folder in folders for bundle in _bundles(folder)]
    by_name = {without_case_or_spaces(bundle.stem): bundle for bundle in reversed(bundles)}
    wanted = without_case_or_spaces(app.lower().removesuffix(".app"))
    # From version 15, Keynote, Pages and Numbers have longer names, and may be beside the old apps.
    for name in (f"{wanted}creatorstudio", wanted):
        if name in by_name:
            return by_name[name]
    if "." in app:
        for bundle in bundles:
            if str(_read_info_plist(bundle).get("CFBundleIdentifier", "")).lower() == app.lower():
                return bundle
    by_word = [bundle for bundle in by_name.values() if wanted in bundle.stem.lower().split()]
    if len(by_word) == 1:  # Chrome, for Google Chrome.
        return by_word[0]
    similar = by_word or [by_name[name] for name in difflib.get_close_matches(wanted, by_name)]
    remedy = f"Did you mean {' or '.join(bundle.stem for bundle in similar)}? " if similar else ""
    remedy += "Give its name, its bundle id, or the path of the app or of an .sdef file."
    raise ToolError("not_found", f"No app called {app!r} is installed here.", remedy)


def _bundles(folder: Path, depth: int = 2) -> Iterator[Path]:
    with suppress(OSError):
        for entry in sorted(folder.iterdir()):
            if entry.suffix in _BUNDLE_SUFFIXES:
                yield entry
            elif depth > 1 and entry.is_dir():
                yield from _bundles(entry, depth - 1)


def _read_info_plist(bundle: Path) -> dict[str, Any]:
    try:
        return load_plist(read_bounded(bundle / "Contents/Info.plist", MAX_BYTES))
    except (OSError, DecodeError):  # One odd app must not hide the others.
        return {}
