"""Whether this TensorFlow has the private names that trials, exports and measuring runs rely on."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Literal

from tf_hybrid_nb.runtime.refusal import Refused

Internals = Literal["execution", "running"]  # of a trial, and of the run of a whole program


def require_tensorflow(internals: Internals = "execution") -> None:
    """Raises `Refused` where it is missing, or has lost such a name."""
    try:
        import_module(f"tf_hybrid_nb.runtime.internals.{internals}")
    except (ImportError, AttributeError) as error:
        if (tf := sys.modules.get("tensorflow")) is None:
            raise Refused(f"A trial needs TensorFlow in this kernel ({error}).") from None
        missing = str(error).partition(" (")[0]  # a path follows
        raise Refused.switched_off(tf.__version__, f"it lacks what 2.16 has: {missing}") from None


def why_trials_are_off(internals: Internals = "execution") -> str | None:
    """No call is recorded then, so ask this before saying that there was none."""
    try:
        require_tensorflow(internals)
    except Refused as refusal:
        return str(refusal)
    return None
