"""Makes two runs of a program comparable, or makes one differ from the others as a right run may."""

from __future__ import annotations

import datetime
import itertools
import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.machinery import ExtensionFileLoader
from types import ModuleType
from typing import Any

import wrapt

from tf_hybrid_nb.runtime.runs.job import Job

_CLOCKS = ("time", "perf_counter", "monotonic", "process_time")
_SKEW, _AHEAD = 3, 100_000  # the other clock runs so many times as fast, and is so many seconds ahead
_LAST_DIGITS = 8  # units in the last place
_for_good = ExitStack()


def steady(job: Job) -> None:
    """For the rest of the process. What the program seeds itself overrides these seeds."""
    random.seed(0)
    wrapt.register_post_import_hook(_seed_numpy, "numpy.random")
    wrapt.register_post_import_hook(lambda tensorflow: _pin(tensorflow, job), "tensorflow")
    if job.mode == "nudged":
        _skew_clocks()


def _seed_numpy(module: ModuleType) -> None:
    module.seed(0)
    seeds = itertools.count(1)
    module.bit_generator.randbits = lambda bits: next(seeds)  # for `default_rng()` without a seed


def _pin(tensorflow: ModuleType, job: Job) -> None:
    from tf_hybrid_nb.runtime.internals import running

    running.print_through_python()
    if job.mode == "timed":
        return

    def install() -> None:
        from tf_hybrid_nb.runtime.runs.pins import ProgramPins

        with tensorflow.init_scope():
            _for_good.enter_context(ProgramPins(0).applied())
        _for_good.enter_context(running.constant_op_seeds())

    _for_good.enter_context(running.constant_op_seeds())
    running.once_initialised(install)  # before that, the program may still configure its devices
    tensorflow.config.run_functions_eagerly(job.without_graphs)
    if job.mode == "nudged":
        _nudge(tensorflow)


def _nudge(tensorflow: ModuleType) -> None:
    """Move new variables and all gradients in their last digits, as another order of arithmetic would."""
    import numpy as np

    def nudged(value: Any) -> Any:
        if not isinstance(value, tensorflow.Tensor) or value.dtype not in (tensorflow.float32, tensorflow.float64):
            return value
        unit = float(np.finfo(value.dtype.as_numpy_dtype).eps)
        noise = tensorflow.sin(tensorflow.stop_gradient(value) * 1e6 + 1)
        return value * (1 + _LAST_DIGITS * unit * tensorflow.where(tensorflow.math.is_finite(noise), noise, 0))

    def create(make: Callable[..., Any], **options: Any) -> Any:
        variable = make(**options)
        if tensorflow.executing_eagerly() and variable.trainable:
            variable.assign(nudged(variable.read_value()))
        return variable

    def gradient(original: Callable[..., Any], tape: Any, args: Any, kwargs: Any) -> Any:
        return tensorflow.nest.map_structure(nudged, original(*args, **kwargs))

    _for_good.enter_context(tensorflow.variable_creator_scope(create))
    wrapt.wrap_function_wrapper(tensorflow.GradientTape, "gradient", gradient)


def _skew_clocks() -> None:
    """Whatever a program derives from the time then differs from run to run, and so is not compared."""

    def skewed(clock: Callable[[], float], ahead: float) -> Callable[[], float]:
        start = clock()
        return _Builtin(lambda: start + ahead + (clock() - start) * _SKEW)

    for name in _CLOCKS:
        setattr(time, name, skewed(getattr(time, name), _AHEAD))
        setattr(time, f"{name}_ns", _Builtin(lambda name=name: int(getattr(time, name)() * 1e9)))
    real = datetime.datetime

    class AnyDatetime(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, real)

    class Skewed(datetime.datetime, metaclass=AnyDatetime):
        @classmethod
        def now(cls, tz: Any = None) -> Any:
            return real.fromtimestamp(time.time(), tz)

    def with_the_real_class(load: Callable[..., Any], _: object, args: Any, kwargs: Any) -> Any:
        """Compiled code, such as that of pandas, relies on its layout."""
        current, vars(datetime)["datetime"] = datetime.datetime, real
        try:
            return load(*args, **kwargs)
        finally:
            vars(datetime)["datetime"] = current

    vars(datetime)["datetime"] = Skewed
    for step in ("create_module", "exec_module"):
        wrapt.wrap_function_wrapper(ExtensionFileLoader, step, with_the_real_class)


class _Builtin:
    """Like the function that it replaces, it does not become a method where a class stores it."""

    autograph_info__ = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self) -> Any:
        return self._function()
