"""The fields of tools' results, as lines of tests/snapshots/results.txt."""

from functools import cache
from pathlib import Path

SNAPSHOT = Path(__file__).with_name("snapshots") / "results.txt"
# Objects whose keys are data, and values that may be anything.
OPEN = ("by_service", "left_out", "about_inputs", "preview.inputs", "execute_script .result")
TYPES = {dict: "object", list: "array", str: "string", int: "number", float: "number", bool: "boolean"}


def fields(value, path):
    if value is None:
        return
    if path.endswith(OPEN):
        yield path
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from fields(item, f"{path}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")
    else:
        yield f"{path} {TYPES[type(value)]}"


@cache
def pinned():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
