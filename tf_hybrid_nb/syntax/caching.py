"""Results that are kept with the object that they are worked out from, and go when it does."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, cast


def kept[Function: Callable[..., Any]](compute: Function) -> Function:
    """Like `functools.cache`, with the results held by the first argument. The others are passed by position."""
    slot = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def recall(owner: object, *arguments: object) -> object:
        results = vars(owner).setdefault(slot, {})
        if arguments not in results:
            results[arguments] = compute(owner, *arguments)
        return results[arguments]

    return cast(Function, recall)
