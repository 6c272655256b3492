"""A trial's pinned random numbers, for a whole program."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from tf_hybrid_nb.runtime.trial.pinning import Pins


class ProgramPins(Pins):
    def _draw(self, table: str, shape: Any, dtype: Any, seed: Any, seed2: Any) -> Any:
        # A dataset's threads would race the program for the counter.
        if tf.inside_function() and tf.compat.v1.get_default_graph().name.startswith("Dataset_"):
            return self._numbers(table, shape, dtype, 0)
        return super()._draw(table, shape, dtype, 0, 0)
