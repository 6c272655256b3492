"""The calls to export, from the examples that a user gives or from those that a cell made."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export import keras_models, structure
from tf_hybrid_nb.runtime.trial.calls import Call, name_of

GIVE_A_CALL = "`%hybridize --export PATH predict(x)`"
Function = Callable[..., Any]


def given_calls(fn: Function, examples: Any) -> list[Call]:
    if not callable(fn):
        raise Refusal("usage", f"`fn` is a `{type(fn).__name__}`. Pass the function or model itself, not its result.")
    if isinstance(examples, tf.data.Dataset):
        raise Refusal("usage", "`examples` holds the arguments of a call. Pass one batch, and the dataset as `data`.")
    is_one_argument = not isinstance(examples, list) or structure.is_literal(examples) or _fills_model(fn, examples)
    if not is_one_argument and not examples:
        raise Refusal("usage", "`examples` is empty. Give the arguments of at least one call.")
    return [keras_models.of_the_model(_call(fn, each)) for each in ([examples] if is_one_argument else examples)]


def _fills_model(fn: Function, examples: list[Any]) -> bool:
    """A Keras model with several inputs takes them as one list."""
    inputs = getattr(getattr(fn, "__self__", fn), "inputs", None)
    return isinstance(inputs, list) and len(inputs) == len(examples) > 1 and all(map(structure.is_array, examples))


def _call(fn: Function, example: Any) -> Call:
    if type(example) is tuple:
        return Call.of(fn, example, {})
    names = keras_models.parameters(Call.of(fn, (), {}).bound()[0]).parameters
    if type(example) is dict and example and example.keys() <= names.keys():
        return Call.of(fn, (), example)
    return Call.of(fn, (example,), {})


def recorded_calls(calls: Mapping[str, Sequence[Call]], wanted: str | None) -> list[Call]:
    """Those of the `wanted` function, which may have none, or else of the only one that can be meant."""
    if not wanted:
        return _of_one_object(calls[_only_candidate(calls)])
    exact = [name for name in calls if name == wanted]
    names = exact or [name for name in calls if name.rpartition(".")[2] == wanted.rpartition(".")[2]]
    if len(names) > 1:
        raise Refusal("usage", f"`{wanted}` could be {_listed(names)}. Name one with `--function`.")
    return _of_one_object(calls[names[0]]) if names else []


def _only_candidate(calls: Mapping[str, Sequence[Call]]) -> str:
    """The outermost function. A layer is a part of a model that Keras has called."""
    bodies = {name: _lines(each[0].function) for name, each in calls.items()}
    candidates = [
        name
        for name, each in calls.items()
        if not _is_layer(each[0])
        and any(all(call.site not in body for other, body in bodies.items() if other != name) for call in each)
    ]
    if len(candidates) > 1:
        raise Refusal("usage", f"The cell called {_listed(candidates)}. Choose one with `--function NAME`.")
    if not candidates:
        raise Refusal("usage", f"No tensor function of yours was called. Give a call, as in {GIVE_A_CALL}.")
    return candidates[0]


def _lines(function: Any) -> set[str]:
    try:
        return {line.strip() for line in inspect.getsourcelines(function)[0]}
    except (OSError, TypeError):
        return set()


def _is_layer(call: Call) -> bool:
    owner = type(call.args[0]) if call.method and call.function.__name__ in ("call", "build") else object
    return hasattr(owner, "add_weight") and (call.function.__name__ == "build" or not hasattr(owner, "fit"))


def _of_one_object(calls: Sequence[Call]) -> list[Call]:
    """A method or closure is different for each object that it belongs to."""
    if len({(id(call.function), id(call.args[0]) if call.method else None) for call in calls}) > 1:
        name = name_of(calls[0])
        raise Refusal("usage", f"`{name}` was called on several objects. Give the call to export, with `--call`.")
    return [keras_models.without_mode(keras_models.of_the_model(call)) for call in calls]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
