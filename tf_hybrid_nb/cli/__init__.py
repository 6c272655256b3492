"""The `tf-hybrid-nb` command. What is slow to import is imported by the subcommand that needs it."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from tf_hybrid_nb.cli.arguments import parse_arguments
from tf_hybrid_nb.settings import SettingsError

__all__ = ["main"]

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    options = parse_arguments(argv)
    from tf_hybrid_nb.cli import commands
    from tf_hybrid_nb.render.diagnostics import printable

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' text may not fit the terminal's encoding
    try:
        status = commands.run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("tf-hybrid-nb: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        return _PIPE_CLOSED
    except (SettingsError, OSError) as error:
        print(f"tf-hybrid-nb: error: {printable(str(error))}", file=sys.stderr)
        return _FAILED
