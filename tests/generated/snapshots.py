"""Record every data value that a notebook's names reach."""

import argparse
import collections
import inspect
import io
import random

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from tests.generated.assembling import MODULE
from tests.generated.records import Value


def snapshot(names):
    values = {
        ("numpy's next draw",): _next_draw(np.random.get_state, np.random.set_state, np.random.rand),
        ("random's next draw",): _next_draw(random.getstate, random.setstate, random.random),
    }
    for name, value in names.items():
        if not name.startswith("__"):
            _record((name,), value, values, ())
    return values


def _next_draw(get_state, set_state, draw):
    state = get_state()
    number = draw()
    set_state(state)
    return Value("draw", number)


def _record(path, value, values, ancestors):
    if _is_code(value) or id(value) in ancestors:
        return
    try:
        values[path], children = _describe(value)
    except Exception as error:  # such as a tensor that leaked from a graph
        values[path], children = Value(f"unreadable {type(value).__name__} ({type(error).__name__})"), {}
    for step, child in children.items():
        _record((*path, step), child, values, (*ancestors, id(value)))


def _is_code(value):
    is_graph = isinstance(value, tf.types.experimental.PolymorphicFunction)
    return is_graph or inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value)


def _numbers(kind, value, identity=None):
    array = np.array(value)
    return Value(f"{kind} {array.dtype}{list(array.shape)}", array, identity)


def _describe(value):
    """The value itself, and what it holds by the step that leads there."""
    kind = type(value).__name__
    if isinstance(value, tf.Variable | keras.Variable):
        return _numbers("variable", value.numpy(), id(value)), {}
    if isinstance(value, tf.Tensor):
        return _numbers("tensor", value.numpy()), {}
    if isinstance(value, np.ndarray | pd.DataFrame):
        return _numbers(kind, value, id(value)), {}
    if isinstance(value, np.generic):
        return _numbers("numpy scalar", value), {}
    if isinstance(value, float):
        return Value(kind, np.array(value)), {}
    if value is None or isinstance(value, int | str | bytes | range):
        return Value(kind, value), {}
    if isinstance(value, io.StringIO):
        return Value(kind, value.getvalue()), {}
    if isinstance(value, np.random.Generator):
        return Value(kind, value.bit_generator.state), {}
    if isinstance(value, dict):
        return Value(f"{kind} of {list(value)}", identity=id(value)), {f"[{k!r}]": v for k, v in value.items()}
    if isinstance(value, list | tuple | collections.deque):
        identity = None if isinstance(value, tuple) else id(value)
        return Value(f"{kind} of {len(value)}", identity=identity), {f"[{i}]": v for i, v in enumerate(value)}
    return Value(kind), {f".{name}": item for name, item in _attributes(value).items()}


def _attributes(value):
    if isinstance(value, keras.Layer):
        return {"weights": tuple(value.weights), "losses": tuple(value.losses)}
    if isinstance(value, keras.Optimizer):
        return {"iterations": value.iterations, "learning_rate": value.learning_rate}
    if isinstance(value, keras.Metric):
        return {"result()": value.result(), "variables": tuple(value.variables)}
    if isinstance(value, tf.random.Generator):
        return {"state": value.state}
    if type(value).__module__ in ("__main__", MODULE) or isinstance(value, argparse.Namespace):
        return {name: item for name, item in (vars(type(value)) | vars(value)).items() if not name.startswith("_")}
    return {}
