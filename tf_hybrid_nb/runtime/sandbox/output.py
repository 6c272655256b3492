"""Collect what the code under trial prints, logs and displays, so that none of it reaches the user."""

from __future__ import annotations

import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tf_hybrid_nb.runtime.internals import execution, patches


class Transcript:
    """A file, because `tf.print` writes from C++, and both kinds of printing must keep their order."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tf-hybrid-nb-")
        self._path = os.path.join(self._folder.name, "printed")
        self._writer = open(self._path, "ab", buffering=0)  # noqa: SIM115
        self._reader = open(self._path, "rb")  # noqa: SIM115

    def close(self) -> None:
        self._writer.close()
        self._reader.close()
        self._folder.cleanup()

    def take(self) -> str:
        """What has been printed since the last time."""
        return self._reader.read().decode(errors="replace")

    @contextmanager
    def collecting(self) -> Iterator[None]:
        print_op = execution.PRINTING.print_v2

        def print_to_file(text: Any, output_stream: str = "", **options: Any) -> Any:
            return print_op(text, output_stream=f"file://{self._path}", **options)

        def log(logger: logging.Logger, record: logging.LogRecord) -> None:
            if not logger.name.startswith(("tensorflow", "absl")):
                self.write(record.getMessage() + "\n")

        # `write` is replaced on the streams themselves, since handlers hold on to them.
        replacements: list[patches.Diversion] = [
            (execution.PRINTING, "print_v2", print_to_file),
            (logging.Logger, "callHandlers", log),
            (sys.stderr, "write", len),
            (sys.stdout, "write", self.write),
        ]
        if shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
            replacements += [
                (shell.display_pub, "publish", lambda *args, **kwargs: self.write("<display>\n")),
                (shell.display_pub, "clear_output", lambda *args, **kwargs: None),
            ]
        with warnings.catch_warnings(), patches.all_diverted(replacements):
            warnings.simplefilter("ignore")
            yield

    def write(self, text: str) -> int:
        self._writer.write(text.encode(errors="replace"))
        return len(text)
