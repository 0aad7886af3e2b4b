"""Autorelease pools. Our threads have none of their own, so what Cocoa returns would never be freed."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import objc

P = ParamSpec("P")
T = TypeVar("T")


def pooled(function: Callable[P, T]) -> Callable[P, T]:
    """Run the function inside an autorelease pool."""

    @wraps(function)
    def run(*arguments: P.args, **options: P.kwargs) -> T:
        with objc.autorelease_pool():
            return function(*arguments, **options)

    return run
