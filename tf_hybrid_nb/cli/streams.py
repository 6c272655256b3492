"""Standard output and error, which may be closed, full, or read by a program that stops listening."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class Outlet:
    """A stream that drops all text after its first fault."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.fault: OSError | None = None
        self.ends_the_run = False  # where the text is the only result, there is no reason to go on without it

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def keep_bytes(self) -> None:
        """For a patch, whose text is bytes decoded as UTF-8 with `surrogateescape`."""
        if isinstance(self._stream, io.TextIOWrapper) and not self._stream.isatty():
            self._stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            self.fault = error
            with open(os.devnull, "w") as nowhere:  # Python flushes again as it exits
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self.ends_the_run:
                raise


@contextmanager
def outlets() -> Iterator[Outlet]:
    """Puts both streams behind outlets, and gives that of standard output."""
    with ExitStack() as stack:
        streams = [each or stack.enter_context(open(os.devnull, "w")) for each in (sys.stdout, sys.stderr)]
        for stream in streams:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # users' text may not fit the terminal's encoding
        out, err = map(Outlet, streams)
        stack.enter_context(redirect_stdout(cast(TextIO, out)))
        stack.enter_context(redirect_stderr(cast(TextIO, err)))
        try:
            yield out
        finally:
            with suppress(OSError):
                out.flush()
