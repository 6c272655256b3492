"""Keeps the report from erasing the cell's own output."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

_OUTPUTS = {"stream", "display_data", "execute_result", "error", "clear_output", "comm_msg"}


@contextmanager
def last_clear_dropped(shell: InteractiveShell) -> Iterator[None]:
    """Send each `clear_output(wait=True)` only just before the output that it waits for.

    A live plot ends with such a request. Nothing follows it in an ordinary cell, but here the report would.
    """
    session = getattr(shell.display_pub, "session", None)
    if session is None or "send" in vars(session):
        yield
        return
    send, lock = session.send, threading.RLock()  # streams are sent from another thread
    held: list[tuple[tuple[Any, ...], dict[str, Any]]] = []

    def send_later(stream: Any, msg_or_type: Any, *args: Any, **kwargs: Any) -> Any:
        is_whole = not isinstance(msg_or_type, str)  # Colab's ipykernel passes the type and the content apart
        kind = msg_or_type["header"]["msg_type"] if is_whole else msg_or_type
        content = msg_or_type["content"] if is_whole else args[0] if args else kwargs.get("content")
        with lock:
            if kind == "clear_output" and content and content.get("wait"):
                held[:] = [((stream, msg_or_type, *args), kwargs)]
                return msg_or_type
            if held and kind in _OUTPUTS:
                clear_args, clear_kwargs = held.pop()
                send(*clear_args, **clear_kwargs)
        return send(stream, msg_or_type, *args, **kwargs)

    session.send = send_later
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            del session.send
