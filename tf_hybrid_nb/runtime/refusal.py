"""Why a trial does not run."""

from __future__ import annotations


class Refused(Exception):
    """The trial did not run, or stopped before doing harm. The text is a message for the user."""

    @classmethod
    def irreversible(cls, what: str) -> Refused:
        return cls(f"{what}, which cannot be put back afterwards. Add `--allow-side-effects` to run it all the same.")

    @classmethod
    def out_of_memory(cls) -> Refused:
        return cls(
            "The trial ran out of memory, which says nothing about the graph: it keeps copies of what the code "
            "updates. Try a smaller batch."
        )

    @classmethod
    def switched_off(cls, version: str, fault: object) -> Refused:
        return cls(
            f"Trials are off: on TensorFlow {version} they could not put everything back ({fault}). "
            "Exports, `optimize` and `profile` of a file need the same. Analysis and repairs still work."
        )
