"""A Keras model is exported as `predict` runs it, with kernels that every device has."""

from __future__ import annotations

import functools
import inspect
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from tf_hybrid_nb.runtime.internals import graphs, patches
from tf_hybrid_nb.runtime.origins import package_of
from tf_hybrid_nb.runtime.trial.calls import Call

_KERAS = ("keras", "tf_keras")
_TRAINING = inspect.Parameter("training", inspect.Parameter.KEYWORD_ONLY, default=None)


def is_layer(thing: object) -> bool:
    """A model is a layer too."""
    return hasattr(type(thing), "add_weight") and hasattr(type(thing), "call")


def parameters(function: Callable[..., Any]) -> inspect.Signature:
    """A layer's are those of its `call`, and `training`, which Keras hands down whether `call` takes it or not."""
    if not is_layer(function):
        return inspect.signature(function)
    own = inspect.signature(function.call)  # type: ignore[attr-defined]
    if "training" in own.parameters:
        return own
    return own.replace(parameters=sorted([*own.parameters.values(), _TRAINING], key=lambda each: each.kind))


def in_models_order(function: Any, argument: Any) -> Any:
    """A model matches a dict to its inputs by name, so the order in which the dict was written means nothing."""
    if type(argument) is not dict or not is_layer(function) or not getattr(function, "inputs", None):
        return argument
    own = function.input
    names = list(own) if isinstance(own, Mapping) else [each.name for each in function.inputs]
    return {name: argument[name] for name in (*names, *argument) if name in argument}


def of_the_model(call: Call) -> Call:
    """`model.predict(x)`, `model.call(x)` and their like, as the call `model(x)`."""
    if not call.method or not is_layer(model := call.args[0]):
        return call
    name, args, kwargs = getattr(call.function, "__name__", ""), call.args[1:], call.kwargs
    if name in ("predict", "predict_on_batch") and package_of(call.function) in _KERAS:
        args, kwargs = args[:1] or tuple(value for key, value in kwargs.items() if key == "x"), {}
    elif name == "call":  # Keras takes only tensors by position
        later = list(parameters(model).parameters.values())[1 : len(args)]
        if len(later) == len(args) - 1 and all(each.kind is each.POSITIONAL_OR_KEYWORD for each in later):
            args, kwargs = args[:1], {**{each.name: arg for each, arg in zip(later, args[1:], strict=True)}, **kwargs}
    elif name != "__call__" or package_of(call.function) not in _KERAS:
        return call
    return replace(call, function=model, args=args, kwargs=kwargs, method=False)


def without_mode(call: Call) -> Call:
    """A model that a cell has trained was called with `training=True`, which is not meant for the file."""
    if not is_layer(call.function):
        return call
    return replace(call, kwargs={name: value for name, value in call.kwargs.items() if name != "training"})


def as_predicted(call: Call) -> Call:
    """Left to itself, a layer takes its own default for `training`, which is True for random augmentation."""
    model = call.function
    if not is_layer(model) or (given := _arguments(model, call.args, call.kwargs)).get("training") is not None:
        return call
    step, inputs = getattr(type(model), "predict_step", None), [each for each in given.values() if each is not None]
    if step is not None and package_of(step) not in _KERAS and len(inputs) == 1:
        data = tuple(inputs) if isinstance(inputs[0], list | tuple) else inputs[0]  # else it reads as (x, y)
        return Call(step, (model, data), method=True)
    return replace(call, kwargs={**call.kwargs, "training": False})


@contextmanager
def models_predicting() -> Iterator[list[Any]]:
    """The same for a model that the user's function calls. Yields the models for which that makes a difference."""
    changed: list[Any] = []
    thread, is_inside = threading.get_ident(), False
    trains: dict[int, tuple[Any, bool]] = {}  # looked up once, since the eager call is timed

    def predicting(original: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(original)  # so that AutoGraph still takes it for Keras's own
        def call(layer: Any, /, *args: Any, **kwargs: Any) -> Any:
            nonlocal is_inside
            if is_inside or threading.get_ident() != thread:  # an inner layer inherits the mode
                return original(layer, *args, **kwargs)
            if id(layer) not in trains:
                trains[id(layer)] = layer, _trains_by_default(layer)
            if trains[id(layer)][1] and _arguments(layer, args, kwargs).get("training") is None:
                changed.append(layer)
                kwargs["training"] = False
            is_inside = True
            try:
                return original(layer, *args, **kwargs)
            finally:
                is_inside = False

        return call

    with ExitStack() as stack:
        for kind in {library.layers.Layer for library in filter(None, map(sys.modules.get, _KERAS))}:
            stack.enter_context(patches.replaced(kind, "__call__", predicting(kind.__call__)))
        yield changed


def _trains_by_default(model: Any) -> bool:
    """A layer that is called alone is left as it is: that is how one augments on purpose."""
    layers = graphs.layers_within(model) if hasattr(model, "predict") else ()
    return any(parameters(layer).parameters["training"].default is True for layer in layers)


def _arguments(layer: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Empty where they do not fit, which Keras will report."""
    try:
        return parameters(layer).bind(*args, **kwargs).arguments
    except TypeError:
        return {}


@contextmanager
def without_cudnn() -> Iterator[None]:
    """Keras 3 traces cuDNN's kernel wherever it sees a GPU, even under `tf.device("CPU")`. tf-keras traces both."""
    layers = getattr(sys.modules.get("keras"), "layers", None)
    with ExitStack() as stack:
        if layers is not None and hasattr(layers.RNN, "inner_loop"):
            for kind in (layers.LSTM, layers.GRU):
                stack.enter_context(patches.replaced(kind, "inner_loop", _plain_loop(layers.RNN.inner_loop)))
        yield


def _plain_loop(loop: Callable[..., Any]) -> Callable[..., Any]:
    def inner_loop(self: Any, sequences: Any, initial_state: Any, mask: Any, training: Any = False) -> Any:
        return loop(self, sequences, initial_state, mask[0] if isinstance(mask, list | tuple) else mask, training)

    return inner_loop
