"""From one Markdown file to a recipe."""

import difflib
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from macwright.core.errors import suggest
from macwright.core.text import decode_saved_text
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.parameters import TYPES, Parameter
from macwright.toolsets.scripts.recipes.placeholders import has_placeholders
from macwright.toolsets.scripts.recipes.recipe import Language, Recipe

MAX_BYTES = 1_000_000
MAX_DEPTH = 32

# Every scalar stays text, so that the keyword `on` is not `true` and the title `1.10` not 1.1.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*(?:yaml)?\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_PARAMETER_KEYS = ("type", "description", "optional", "default", "choices", "min", "max")
_DECLARING_KEYS = ("parameters", "recipients", "free_form", "drives_ui", "aliases")
_LANGUAGES: tuple[Language, ...] = ("applescript", "javascript")


class BadFileError(ValueError):
    """Says what is wrong with the file, and how to mend it."""


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise BadFileError("It is larger than 1 MB, or not a plain file. Check that it is the right one.")
        return decode_saved_text(path.read_bytes())
    except UnicodeDecodeError:
        raise BadFileError("It is not UTF-8 text. Save it as plain text in UTF-8.") from None
    except OSError as error:
        raise BadFileError(f"It cannot be read: {error.strerror}.") from None


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The front matter, with its keys in lower case, and the rest."""
    found = _FRONT_MATTER.match(text)
    if not found:
        raise BadFileError("It has no front matter. Start it with `---`, a `title:` line and `---`.")
    try:
        depth = 0
        for event in yaml.parse(found[1], _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise BadFileError(f"Its front matter is nested more than {MAX_DEPTH} deep.")
        fields = yaml.load(found[1], _LOADER) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1 + text.count(chr(10), 0, found.start(1))}" if mark else ""
        problem = getattr(error, "problem", None) or error
        raise BadFileError(
            f"Its front matter is not YAML{where}: {problem}. Quote text that has a colon."
        ) from None
    if not isinstance(fields, dict):
        raise BadFileError("Its front matter is not `name: value` lines. Put a space after each colon.")
    return _lower_keys(fields), text[found.end() :]


def parse_recipe(path: Path, folders: tuple[str, ...], is_local: bool, warn: Callable[[str], None]) -> Recipe:
    fields, body = split_front_matter(read_text(path))
    if not (title := _text(fields.get("title"))):
        raise BadFileError("It has no `title`. Add one to the front matter.")
    language, script, prose = _find_script(body)
    effect = next((each for each in Effect if each == _text(fields.get("effect")).lower()), None)
    if effect is None and "effect" in fields:
        warn("Its `effect` is not read, act or outward, so it counts as a free-form script.")
    return Recipe(
        id=_text(fields.get("id")) or (_id_from_path(folders, path.stem) if is_local else path.stem),
        title=title,
        path=path,
        folders=folders,
        is_local=is_local,
        language=language,
        script=script,
        description=_text(fields.get("description")),
        keywords=_texts(fields.get("keywords")),
        asks=_texts(fields.get("asks")),
        notes="\n\n".join(filter(None, ("\n".join(_texts(fields.get("notes"))), prose))),
        arguments_prompt="\n".join(_texts(fields.get("argumentsprompt"))),
        # Without an effect it is a tip, whose other keys may mean anything.
        **(_declarations(fields, effect, has_placeholders(script, language)) if effect else {}),
    )


def _find_script(body: str) -> tuple[Language, str, str]:
    for language in _LANGUAGES:
        if opening := re.search(rf"(`{{3,}}){language}[ \t]*\n", body, re.IGNORECASE):
            closing = re.compile(rf"^[ \t]*{opening[1]}", re.MULTILINE).search(body, opening.end())
            if not closing:
                raise BadFileError(f"Its {language} block is never closed. End it with {opening[1]}.")
            script = body[opening.end() : closing.start()].strip()
            return language, script, textwrap.dedent(body[: opening.start()] + body[closing.end() :]).strip()
    raise BadFileError("It has no script. Put one in a block that starts ```applescript or ```javascript.")


def _id_from_path(folders: tuple[str, ...], stem: str) -> str:
    return "_".join((*folders, re.sub(r"\s+", "_", re.sub(r"^\d+[_.-]?\s*", "", stem)).lower()))


def _declarations(fields: dict[str, Any], effect: Effect, uses_placeholders: bool) -> dict[str, Any]:
    for key in fields.keys() - _DECLARING_KEYS:
        # Other keys may mean anything, but a slip in one of these would quietly drop a safeguard.
        for meant in difflib.get_close_matches(key, _DECLARING_KEYS, n=1, cutoff=0.8):
            raise BadFileError(f"It has the key `{key}`. Did you mean `{meant}`?")
    if effect is Effect.READ and _switch(fields, "free_form"):
        raise BadFileError("What is free-form can do more than read. Make its effect `act`.")
    declared = fields.get("parameters") or {}
    if not isinstance(declared, dict):
        raise BadFileError("Its `parameters` is not a mapping. Write `name: {type: text}` for each.")
    if declared and uses_placeholders:
        raise BadFileError("It has both `parameters` and placeholders. Read the inputs from `main(input)`.")
    parameters = tuple(_parameter(name, facts) for name, facts in declared.items())
    recipients = _texts(fields.get("recipients"))
    for name in recipients:
        if name not in declared:
            raise BadFileError(
                f"Its `recipients` names `{name}`, which is no parameter. {suggest(name, declared)}"
            )
    # Otherwise a misspelt key would let it past the user's list of recipients.
    if effect is Effect.OUTWARD and "recipients" not in fields:
        raise BadFileError(
            "It is outward, so it needs `recipients`: those parameters' names, or [] for none."
        )
    return {
        "aliases": _texts(fields.get("aliases")),
        "declared_effect": effect,
        "declared_free_form": _switch(fields, "free_form"),
        "drives_ui": _switch(fields, "drives_ui"),
        "parameters": None if uses_placeholders else parameters,
        "recipients": recipients,
    }


def _parameter(name: str, given: Any) -> Parameter:
    facts = _lower_keys(given) if isinstance(given, dict) else {"type": given}
    for key in facts.keys() - _PARAMETER_KEYS:
        raise BadFileError(f"Its parameter `{name}` has the key `{key}`. {suggest(key, _PARAMETER_KEYS)}")
    written = _text(facts.get("type")).lower() or "text"
    kind = written.removeprefix("list of ")
    if kind not in TYPES:
        raise BadFileError(f"Its parameter `{name}` has the type `{kind}`. {suggest(kind, TYPES)}")
    try:
        least, most = (float(_text(facts[key])) if key in facts else None for key in ("min", "max"))
    except ValueError:
        raise BadFileError(f"Its parameter `{name}` needs numbers for `min` and `max`.") from None
    default = facts.get("default")
    if not isinstance(default, str | None):
        raise BadFileError(f"Its parameter `{name}` has a list or mapping as its default. Quote it, as JSON.")
    description, optional = _text(facts.get("description")), _switch(facts, "optional")
    parameter = Parameter(
        name, kind, kind != written, description, optional, default, _texts(facts.get("choices")), least, most
    )
    try:
        if default is not None:
            parameter.check(parameter.from_text(default), Path("/"))
    except ValueError as wanted:
        raise BadFileError(f"The default of its parameter `{name}` must be {wanted}.") from None
    return parameter


def _lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower().replace("-", "_"): value for key, value in fields.items()}


def _switch(fields: dict[str, Any], key: str) -> bool:
    word = _text(fields.get(key)).lower()
    if word not in ("", "true", "yes", "false", "no"):
        raise BadFileError(f"Its `{key}` is {word!r}. Write true or false.")
    return word in ("true", "yes")


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, value if isinstance(value, list) else [value])))
