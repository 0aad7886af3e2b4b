"""Undoing what clients do to arguments, for tools and recipes alike.

A call that is valid as it came keeps its meaning, so `query="null"` searches for that word.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

_ADDED_BY_CLIENTS = {
    "wait_for_previous",  # Gemini CLI (MemPalace/mempalace#322).
    *("toolCallId", "sessionId", "chatInput"),  # n8n (n8n-io/n8n#21500).
    "random_string",  # The dummy that some clients declare for a tool without arguments.
    "_meta",  # MCP's own field, which belongs beside the arguments.
}
_ADDED_WITH_N8N_IDS = ("action", "tool")
_ADDED_PREFIX = "_auth_"  # smart-mcp-proxy/mcpproxy-go#322.
# A lower-case `none` is left out: it is more likely an answer, as in due_date="none", than Python's None.
_FILLER_TEXT = re.compile(r"\s*(?:(?i:null|undefined)|None|OMIT)?\s*")
_MAIN_TEXTS = ("query", "words", "body")
"""Optional, and yet what a call is about. They are always taken at their word."""
_LONGEST_FILLER = 20
_MOST_ENCODINGS = 2


@dataclass(frozen=True)
class InsteadOf:
    """Marks an argument that excludes another. If both come and only one is a filler, that one is dropped."""

    other: str


def is_filler(value: object) -> bool:
    """Whether a client that fills in every argument might send this for one that it means to leave out."""
    return is_filler_text(value) or value in (None, 0, "0", [], [0, 0], {})


def is_filler_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_FILLER and bool(_FILLER_TEXT.fullmatch(value))


def without_added(given: Mapping[str, Any], declared: Collection[str]) -> dict[str, Any]:
    """The arguments without those that clients are known to add. Other unknown names stay."""
    added = set(_ADDED_BY_CLIENTS)
    if "toolCallId" in given or "chatInput" in given:
        added.update(_ADDED_WITH_N8N_IDS)
    return {
        name: value
        for name, value in given.items()
        if name in declared or not (name in added or name.startswith(_ADDED_PREFIX))
    }


def repair(
    given: Mapping[str, Any], is_valid: Callable[[str, Any], bool], required: Collection[str]
) -> dict[str, Any]:
    """Decode each invalid value that was encoded as text, and drop each that is a filler.

    What is still invalid stays as it came, for the error to show.
    """
    values = dict(given)
    # Alone, `limit=0` is a mistake to report. Beside other fillers, it is one of them.
    fillers = [value for value in given.values() if is_filler(value) and not isinstance(value, bool | None)]
    filler_words = set()
    for name, value in given.items():
        if value is None or is_valid(name, value):
            continue
        valid_decodings = (each for each in _decodings(value) if each is not None and is_valid(name, each))
        if (decoded := next(valid_decodings, None)) is not None:
            values[name] = decoded
        elif name not in required and (_is_empty(value) or (len(fillers) > 1 and is_filler(value))):
            del values[name]
            if is_filler_text(value) and value.strip():
                filler_words.add(value)
    # A client that writes "null" for a date that it leaves out does not mean it as a sender or a title.
    for name, value in given.items():
        if isinstance(value, str) and value in filler_words and name not in (*required, *_MAIN_TEXTS):
            values.pop(name, None)
    return values


def _is_empty(value: object) -> bool:
    return is_filler_text(value) or value in ([], {}, "[]", "{}")


def decode_text(text: str) -> Any:
    """The JSON value that the text holds, or else the text itself."""
    try:
        decoded = json.loads(text)
        json.dumps(decoded, ensure_ascii=False, allow_nan=False).encode()  # Refuses half a surrogate pair.
    except (ValueError, RecursionError):
        return text
    return decoded


def _decodings(value: Any) -> Iterator[Any]:
    for _ in range(_MOST_ENCODINGS):
        if isinstance(value, str):
            value = decode_text(value)
        elif isinstance(value, list):
            value = [decode_text(item) if isinstance(item, str) else item for item in value]
        else:
            return
        yield value
