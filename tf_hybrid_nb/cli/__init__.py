"""The `tf-hybrid-nb` command. Nearly all is imported inside `main`, where Ctrl+C gives no traceback."""

from __future__ import annotations

import sys
from collections.abc import Sequence

__all__ = ["main"]

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(argv)
    except KeyboardInterrupt:
        if sys.stderr:
            print("tf-hybrid-nb: interrupted", file=sys.stderr)
        return _INTERRUPTED


def _run(argv: Sequence[str] | None) -> int:
    from tf_hybrid_nb.cli.arguments import parse_arguments
    from tf_hybrid_nb.cli.streams import outlets
    from tf_hybrid_nb.settings import SettingsError

    with outlets() as out:
        options = parse_arguments(argv)
        from tf_hybrid_nb.cli import commands
        from tf_hybrid_nb.render.diagnostics import log_line

        if is_diff := getattr(options, "diff", False):
            out.keep_bytes()
        out.ends_the_run = is_diff or options.command in ("check", "rule")
        try:
            status = commands.run(options)
            out.flush()
            if out.fault and not isinstance(out.fault, BrokenPipeError):
                raise out.fault
            return status
        except (SettingsError, OSError) as error:
            if error is out.fault and isinstance(error, BrokenPipeError):
                return _PIPE_CLOSED
            cause = f"the report could not be written: {error}" if error is out.fault else error
            print(log_line(f"tf-hybrid-nb: error: {cause}"), file=sys.stderr)
            return _FAILED
