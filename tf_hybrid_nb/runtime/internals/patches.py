"""Replacing a library's names for a while, and only for the threads that work for a trial."""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

Diversion = tuple[Any, str, Callable[..., Any]]  # an owner, the name of one of its functions, and what stands in

_INHERITED = object()
_bystanders: set[threading.Thread] = set()
_collecting: set[int] = set()  # the thread that the garbage collector has borrowed


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    getattr(owner, name)  # a name that a release has dropped must fail, not be added
    previous = vars(owner).get(name, _INHERITED)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if previous is _INHERITED:
            delattr(owner, name)
        else:
            setattr(owner, name, previous)


def diverted(owner: Any, name: str, function: Callable[..., Any]) -> AbstractContextManager[None]:
    """Replace a function for all but the bystanders."""
    original = getattr(owner, name)

    def either(*args: Any, **kwargs: Any) -> Any:
        return (original if is_bystander() else function)(*args, **kwargs)

    return replaced(owner, name, unconverted(either))


@contextmanager
def all_diverted(diversions: Iterable[Diversion]) -> Iterator[None]:
    with ExitStack() as stack:
        for diversion in diversions:
            stack.enter_context(diverted(*diversion))
        yield


def unconverted(function: Callable[..., Any]) -> Callable[..., Any]:
    """Marked so that AutoGraph calls it as it is."""
    vars(function)["autograph_info__"] = None
    return function


def other_threads() -> list[threading.Thread]:
    return [each for each in threading.enumerate() if each is not threading.current_thread() and not _is_foreign(each)]


@contextmanager
def telling_threads_apart() -> Iterator[None]:
    """The other threads that run now are bystanders, and so are those that they start.

    The threads that this one starts work for it, as a strategy's replicas do. The garbage collector is a bystander
    in any thread: it closes what earlier code has left, at a moment of its own.
    """
    start, earlier = threading.Thread.start, set(_bystanders)

    def start_in_line(thread: threading.Thread) -> None:
        if is_bystander():
            _bystanders.add(thread)
        start(thread)

    def note_collection(phase: str, _: object) -> None:
        (_collecting.add if phase == "start" else _collecting.discard)(threading.get_ident())

    _bystanders.update(other_threads())
    gc.callbacks.append(note_collection)
    try:
        with replaced(threading.Thread, "start", start_in_line):
            yield
    finally:
        gc.callbacks.remove(note_collection)
        _collecting.clear()
        _bystanders.intersection_update(earlier)


def is_bystander() -> bool:
    return threading.current_thread() in _bystanders or threading.get_ident() in _collecting


def is_trials_own_thread() -> bool:
    """TensorFlow's own threads are not: they also fill the buffers of the user's iterators."""
    return not is_bystander() and not _is_foreign(threading.current_thread())


def _is_foreign(thread: threading.Thread) -> bool:
    return isinstance(thread, threading._DummyThread)
