"""Parsing a recipe's Markdown file: YAML front matter, notes and one script."""

import difflib
import re
import stat
import textwrap
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from macwright.core.errors import suggest
from macwright.core.files import FileTooLargeError, read_bounded
from macwright.core.text import decode_saved_text
from macwright.core.times import Tense
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.parameters import TYPES, Parameter
from macwright.toolsets.scripts.recipes.path_access import PathRule
from macwright.toolsets.scripts.recipes.placeholders import has_placeholders
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe

MAX_BYTES = 1_000_000
MAX_DEPTH = 32

# Every scalar stays text, so that the keyword `on` is not `true` and the title `1.10` not 1.1.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*(?:yaml)?\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_PARAMETER_KEYS = ("type", "description", "optional", "default", "choices", "min", "max", "sent", "tense")
_DECLARING_KEYS = ("parameters", "recipients", "path_access", "free_form", "drives_ui", "aliases")
_TYPO_SIMILARITY = 0.8
_LANGUAGES: tuple[Language, ...] = ("applescript", "javascript")


class BadFileError(ValueError):
    """A file that cannot be loaded. The message says what is wrong and how to fix it."""


def read_text(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would block.
            raise BadFileError("It is not a plain file. Check that it is the right one.")
        return decode_saved_text(read_bounded(path, MAX_BYTES))
    except FileTooLargeError:
        raise BadFileError("It is larger than 1 MB. Check that it is the right one.") from None
    except UnicodeDecodeError:
        raise BadFileError("It is not UTF-8 text. Save it as plain text in UTF-8.") from None
    except OSError as error:
        raise BadFileError(f"It cannot be read: {error.strerror}.") from None


def split_front_matter(text: str, *, is_local: bool = True) -> tuple[dict[str, Any], str]:
    """The front matter, with its keys in lower case, and the rest."""
    found = _FRONT_MATTER.match(text)
    if not found:
        raise BadFileError("It has no front matter. Start it with `---`, a `title:` line and `---`.")
    try:
        if is_local:  # It parses the text a second time, which the bundled files can do without.
            _check_depth(found[1])
        fields = yaml.load(found[1], _LOADER) or {}
    except yaml.YAMLError as error:
        where = ""
        if mark := getattr(error, "problem_mark", None):
            lines_before = text.count("\n", 0, found.start(1))
            where = f" at line {lines_before + mark.line + 1}"
        problem = getattr(error, "problem", None) or error
        raise BadFileError(
            f"Its front matter is not YAML{where}: {problem}. Quote text that has a colon."
        ) from None
    if not isinstance(fields, dict):
        raise BadFileError("Its front matter is not `name: value` lines. Put a space after each colon.")
    return _lower_keys(fields), text[found.end() :]


def _check_depth(front_matter: str) -> None:
    """Refuse deep nesting before loading, since the loader recurses."""
    depth = 0
    for event in yaml.parse(front_matter, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_DEPTH:
            raise BadFileError(f"Its front matter is nested more than {MAX_DEPTH} deep.")


def parse_recipe(path: Path, folders: tuple[str, ...], is_local: bool, warn: Callable[[str], None]) -> Recipe:
    fields, body = split_front_matter(read_text(path), is_local=is_local)
    title = _text(fields.get("title"))
    if not title:
        raise BadFileError("It has no `title`. Add one to the front matter.")
    is_built_in = not is_local and _boolean(fields, "built_in")
    language: Language
    language, script, prose = ("javascript", "", body.strip()) if is_built_in else _find_script(body)
    effect = next((each for each in Effect if each == _text(fields.get("effect")).lower()), None)
    if effect is None and "effect" in fields:
        warn("Its `effect` is not read, act or outward, so it counts as a free-form script.")
    declarations = {}
    if effect:  # Without an effect it is a tip, whose other keys may mean anything.
        declarations = _declarations(fields, effect, has_placeholders(script, language))
    default_id = _id_from_path(folders, path.stem) if is_local else path.stem
    notes = "\n".join(_texts(fields.get("notes")))
    return Recipe(
        id=_text(fields.get("id")) or default_id,
        title=title,
        path=path,
        folders=folders,
        is_local=is_local,
        language=language,
        script=script,
        description=_text(fields.get("description")),
        keywords=_texts(fields.get("keywords")),
        asks=_texts(fields.get("asks")),
        notes="\n\n".join(filter(None, (notes, prose))),
        arguments_prompt="\n".join(_texts(fields.get("argumentsprompt"))),
        is_built_in=is_built_in,
        **declarations,
    )


def _find_script(body: str) -> tuple[Language, str, str]:
    """The language and source of the script's code block, and the prose around it."""
    for language in _LANGUAGES:
        if opening := re.search(rf"(`{{3,}}){language}[ \t]*\n", body, re.IGNORECASE):
            closing = re.compile(rf"^[ \t]*{opening[1]}", re.MULTILINE).search(body, opening.end())
            if not closing:
                raise BadFileError(f"Its {language} block is never closed. End it with {opening[1]}.")
            script = body[opening.end() : closing.start()].strip()
            return language, script, textwrap.dedent(body[: opening.start()] + body[closing.end() :]).strip()
    raise BadFileError("It has no script. Put one in a block that starts ```applescript or ```javascript.")


def _id_from_path(folders: tuple[str, ...], stem: str) -> str:
    unnumbered = re.sub(r"^\d+[_.-]?\s*", "", stem)
    return "_".join((*folders, re.sub(r"\s+", "_", unnumbered).lower()))


def _declarations(fields: dict[str, Any], effect: Effect, uses_placeholders: bool) -> dict[str, Any]:
    """The fields of `Recipe` that only a file with an effect declares."""
    for key in fields.keys() - _DECLARING_KEYS:
        # Other keys may mean anything, but a typo in one of these would quietly drop a safeguard.
        if similar := _similar_declaring_keys(key):
            raise BadFileError(f"It has the key `{key}`. Did you mean `{similar[0]}`?")
    if effect is Effect.READ and _boolean(fields, "free_form"):
        raise BadFileError("A free-form recipe can do more than read. Make its effect `act`.")
    declared = fields.get("parameters") or {}
    if not isinstance(declared, dict):
        raise BadFileError("Its `parameters` is not a mapping. Write `name: {type: text}` for each.")
    if declared and uses_placeholders:
        raise BadFileError("It has both `parameters` and placeholders. Read the inputs from `main(input)`.")
    parameters = tuple(_parameter(name, options, effect) for name, options in declared.items())
    recipients = _texts(fields.get("recipients"))
    for name in recipients:
        if name not in declared:
            raise BadFileError(
                f"Its `recipients` names `{name}`, which is not a parameter. {suggest(name, declared)}"
            )
    # Otherwise a misspelt key would let it past the user's list of recipients.
    if effect is Effect.OUTWARD and "recipients" not in fields:
        raise BadFileError(
            "It is outward, so it needs `recipients`: those parameters' names, or [] for none."
        )
    return {
        "aliases": _texts(fields.get("aliases")),
        "declared_effect": effect,
        "declared_free_form": _boolean(fields, "free_form"),
        "drives_ui": _boolean(fields, "drives_ui"),
        "parameters": None if uses_placeholders else parameters,
        "recipients": recipients,
        "caution": _text(fields.get("caution")),
        "path_access": _path_access(fields.get("path_access") or {}, parameters),
    }


@lru_cache  # Most files have the same keys.
def _similar_declaring_keys(key: str) -> list[str]:
    return difflib.get_close_matches(key, _DECLARING_KEYS, n=1, cutoff=_TYPO_SIMILARITY)


def _path_access(declared: object, parameters: tuple[Parameter, ...]) -> tuple[PathRule, ...]:
    if not isinstance(declared, dict):
        raise BadFileError("Its `path_access` is not a mapping. Write a line such as `path: read` for each.")
    try:
        return tuple(PathRule.parse(key, _text(value).lower(), parameters) for key, value in declared.items())
    except ValueError as problem:
        raise BadFileError(f"Its `path_access` {problem}") from None


def _parameter(name: str, given: Any, effect: Effect) -> Parameter:
    options = _lower_keys(given) if isinstance(given, dict) else {"type": given}
    if unknown := options.keys() - _PARAMETER_KEYS:
        key = min(unknown)
        raise BadFileError(f"Its parameter `{name}` has the key `{key}`. {suggest(key, _PARAMETER_KEYS)}")
    written = _text(options.get("type")).lower() or "text"
    kind = written.removeprefix("list of ")
    if kind not in TYPES:
        raise BadFileError(f"Its parameter `{name}` has the type `{kind}`. {suggest(kind, TYPES)}")
    try:
        minimum, maximum = (float(_text(options[key])) if key in options else None for key in ("min", "max"))
    except ValueError:
        raise BadFileError(f"Its parameter `{name}` needs numbers for `min` and `max`.") from None
    default = options.get("default")
    if not isinstance(default, str | None):
        raise BadFileError(f"Its parameter `{name}` has a list or mapping as its default. Quote it, as JSON.")
    parameter = Parameter(
        name,
        type=kind,
        is_list=kind != written,
        description=_text(options.get("description")),
        optional=_boolean(options, "optional"),
        default=default,
        choices=_texts(options.get("choices")),
        minimum=minimum,
        maximum=maximum,
        is_sent=_boolean(options, "sent"),
        tense=_tense(name, _text(options.get("tense")).lower(), effect),
    )
    if parameter.is_sent and kind != "path":
        raise BadFileError(
            f"Its parameter `{name}` is `sent`, which only a file can be. Make its type `path`."
        )
    try:
        if default is not None:
            parameter.check(parameter.from_text(default), Path("/"))
    except ValueError as expected:
        raise BadFileError(f"The default of its parameter `{name}` must be {expected}.") from None
    return parameter


def _tense(name: str, written: str, effect: Effect) -> Tense:
    if not written:
        # A recipe that acts may book next Friday, or delete what is older than last Friday.
        return Tense.PAST if effect is Effect.READ else Tense.UNKNOWN
    if written not in list(Tense):
        raise BadFileError(f"Its parameter `{name}` has the tense `{written}`. {suggest(written, Tense)}")
    return Tense(written)


def _lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower().replace("-", "_"): value for key, value in fields.items()}


def _boolean(fields: dict[str, Any], key: str) -> bool:
    word = _text(fields.get(key)).lower()
    if word not in ("", "true", "yes", "false", "no"):
        raise BadFileError(f"Its `{key}` is {word!r}. Write true or false.")
    return word in ("true", "yes")


def _text(value: object) -> str:
    """A YAML scalar as text. Null, or anything that is not a scalar, is empty."""
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, value if isinstance(value, list) else [value])))
