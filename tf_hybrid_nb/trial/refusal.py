"""Why a trial does not run."""

from __future__ import annotations


class Refused(Exception):
    """The trial did not run, or stopped before doing harm. The text is a message for the user."""

    @classmethod
    def irreversible(cls, what: str) -> Refused:
        return cls(f"{what}, which cannot be put back afterwards. Add `--allow-side-effects` to run it all the same.")
