"""Cutting a long `fit`, as a loop over its batches."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

import wrapt

from tf_hybrid_nb.runtime.profile.sampling import Line, Unit
from tf_hybrid_nb.runtime.runs.hooks import is_eager
from tf_hybrid_nb.runtime.runs.instrumenting import LoopSite
from tf_hybrid_nb.runtime.runs.job import FIT, LoopKey
from tf_hybrid_nb.runtime.runs.pacing import Lap, Pacer
from tf_hybrid_nb.runtime.runs.results import Results

_CALLBACKS = 5  # the position of that parameter


def pace_fits(pacer: Pacer, results: Results, caller: Callable[[FrameType], Line | None]) -> None:
    """`caller` gives the user's innermost line."""
    lines: dict[Unit, list[int]] = {}  # in the order of their first calls, which a rewrite keeps

    def install(keras: ModuleType) -> None:
        callback = _callback_class(keras)

        def fit(original: Callable[..., Any], model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            line, listed = caller(sys._getframe()), args[_CALLBACKS] if args[_CALLBACKS:] else kwargs.get("callbacks")
            if line is None or not is_eager() or isinstance(listed, keras.callbacks.CallbackList):
                return original(*args, **kwargs)
            known = lines.setdefault(line.unit, [])
            known += [line.number] * (line.number not in known)
            results.keep_frames(sys._getframe())
            site = LoopSite(LoopKey(line.unit, FIT, known.index(line.number)), line.number, line.number, FIT)
            pacing = callback(pacer, site, kwargs.get("initial_epoch", 0))
            listed = [*(listed if isinstance(listed, list | tuple) else filter(None, [listed])), pacing]
            try:
                if args[_CALLBACKS:]:
                    return original(*args[:_CALLBACKS], listed, *args[_CALLBACKS + 1 :], **kwargs)
                return original(*args, **{**kwargs, "callbacks": listed})
            finally:
                pacing.lap.close()

        wrapt.wrap_function_wrapper(keras.Model, "fit", fit)

    for name in ("keras", "tf_keras"):
        wrapt.register_post_import_hook(install, name)


def _callback_class(keras: ModuleType) -> Any:
    class Pacing(keras.callbacks.Callback):  # type: ignore[name-defined,misc]
        def __init__(self, pacer: Pacer, site: LoopSite, first_epoch: int) -> None:
            super().__init__()
            self._supports_tf_logs = True  # else tf-keras reads the metrics back after each batch
            self._stride, self._first_epoch = pacer.job.fit_stride, first_epoch
            self._before = self._batches = self._per_epoch = 0
            self._is_cut = False
            self.lap = Lap(pacer, site, self._length, pacer.job.caps.get(site.key))

        def _length(self, steps: int) -> int | None:
            per_epoch = self.params.get("steps") or self._per_epoch
            return per_epoch * (self.params["epochs"] - self._first_epoch) or None

        def on_train_batch_end(self, batch: int, logs: object = None) -> None:
            self._batches = min(batch + 1, self.params.get("steps") or batch + 1)
            if not self._batches % self._stride:
                self._look()

        def on_epoch_end(self, epoch: int, logs: object = None) -> None:
            self._per_epoch = self._batches
            self._look()
            self._before += self._batches

        def _look(self) -> None:
            steps = self._before + self._batches
            if not self._is_cut and steps and steps != self._length(steps) and self.lap.is_over(steps):
                self.lap.cut()
                self.model.stop_training = self._is_cut = True

    return Pacing
