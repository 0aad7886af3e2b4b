"""Parsing stored JSON, which may have been damaged or edited."""

import json
from typing import Any

MAX_DEPTH = 200


def parse_json(text: str | bytes, **options: Any) -> Any:
    """`json.loads`, except that deep nesting is a ValueError like any other fault.

    The limit is low enough that code which walks or prints the value cannot overflow the stack either.
    """
    too_deep = ValueError(f"It is nested more than {MAX_DEPTH} levels deep")
    try:
        value = json.loads(text, **options)
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return value
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    raise too_deep
