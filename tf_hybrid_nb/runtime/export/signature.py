"""From the real calls to a serving signature: which arguments are inputs, and how to call the function with them."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export import keras_models, structure
from tf_hybrid_nb.runtime.export.structure import Path
from tf_hybrid_nb.runtime.trial import privacy
from tf_hybrid_nb.runtime.trial.calls import Call

Arrays = dict[str, np.ndarray[Any, Any]]

_EITHER_WAY = inspect.Parameter.POSITIONAL_OR_KEYWORD


class Signature:
    """Arrays become inputs. So do Python values that vary between the calls, or all of them if there is no array."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self._call = calls[0]
        self._parameters = keras_models.parameters(calls[0].bound()[0])
        self._declared = _declared_specs(calls[0].decorator, self._parameters)
        arguments = _bound(self._parameters, calls)
        function = calls[0].function
        arguments[0] = {name: keras_models.in_models_order(function, value) for name, value in arguments[0].items()}
        self._template = arguments[0]
        flat = [structure.leaves(call) for call in arguments]
        for other in flat[1:]:
            if difference := flat[0].keys() ^ other.keys():
                name = min(str(path[0]) for path in difference)
                raise Refusal("usage", f"`{name}` has other keys or items in some calls. Export one kind of call.")
        self._first = flat[0]
        self._names = structure.names(self._input_paths(flat), "input")
        self._is_graph_function = calls[0].decorator is not None
        self.calls = [self._arrays(call) for call in flat]

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    @property
    def constants(self) -> list[str]:
        """The Python values that the graph keeps. A container with no input in it is named whole: keys can be data."""
        with_inputs = {path[:length] for path in self._names for length in range(len(path) + 1)}
        listed = []
        for path, value in self._first.items():
            if path not in self._names and structure.is_literal(value):
                outermost = next(path[:end] for end in range(1, len(path) + 1) if path[:end] not in with_inputs)
                listed.append(privacy.named(_spelt(outermost), value if outermost == path else None))
        return list(dict.fromkeys(listed))

    def declared_free(self, name: str) -> set[int]:
        """The axes that the user's own `input_signature` leaves free."""
        spec = next((self._declared.get(path) for path, other in self._names.items() if other == name), None)
        shape = spec.shape.as_list() if spec is not None and spec.shape.rank else []
        return {axis for axis, size in enumerate(shape) if size is None}

    def numpy_float64(self) -> list[str]:
        given = {name: self._first[path] for path, name in self._names.items() if path not in self._declared}
        wide = (name for name in given if self.calls[0][name].dtype == np.float64)
        return [name for name in wide if not isinstance(given[name], tf.Tensor)]

    def call(self, inputs: Mapping[str, Any]) -> Call:
        """The first call, with its structure, constants and keywords, on these inputs."""
        arguments = structure.mapped(
            self._template, lambda path, leaf: inputs[self._names[path]] if path in self._names else leaf
        )
        by_position = list(self._parameters.parameters)[: len(self._call.bound()[1])]
        by_name = {
            name: value
            for name, value in arguments.items()
            if name not in by_position and self._parameters.parameters[name].kind is _EITHER_WAY
        }
        rest = inspect.BoundArguments(self._parameters, {k: v for k, v in arguments.items() if k not in by_name})
        args = (*self._call.args[: self._call.method], *rest.args)
        return keras_models.as_predicted(replace(self._call, args=args, kwargs={**by_name, **rest.kwargs}, device=""))

    def as_given(self, arrays: Arrays) -> dict[str, Any]:
        """The inputs in the types that the user passed, since eager code can tell an array from a tensor."""
        given: dict[str, Any] = {}
        for path, name in self._names.items():
            example, array = self._first[path], arrays[name]
            if self._is_graph_function or isinstance(example, tf.Tensor) or array.dtype == object:
                given[name] = tf.constant(array)
            else:
                given[name] = array.tolist() if structure.is_literal(example) else array.copy()
        return given

    def _input_paths(self, flat: list[dict[Path, Any]]) -> list[Path]:
        paths = []
        for path, first in self._first.items():
            values = [call[path] for call in flat]
            if isinstance(first, tf.RaggedTensor | tf.SparseTensor):
                raise Refusal(
                    "unexportable",
                    f"`{_spelt(path)}` is a {type(first).__name__}, and a serving signature takes dense tensors. "
                    "Export a function that takes its parts and builds it.",
                )
            if path in self._declared or any(map(structure.is_array, values)):
                paths.append(path)
            elif any(value is not first and not (structure.is_literal(value) and value == first) for value in values):
                if not all(structure.is_literal(value) and not isinstance(value, bool) for value in values):
                    raise Refusal(
                        "usage",
                        f"`{path[0]}` differs between the calls and is not a tensor. Export one kind of call.",
                    )
                paths.append(path)
        literals = [
            path for path, value in self._first.items() if structure.is_literal(value) and not isinstance(value, bool)
        ]
        return paths or literals

    def _arrays(self, call: dict[Path, Any]) -> Arrays:
        arrays = {}
        for path, name in self._names.items():
            try:
                array = structure.as_array(call[path])
            except (TypeError, ValueError):
                raise Refusal("usage", f"`{_spelt(path)}` cannot become a tensor. {structure.WHAT_CAN}") from None
            spec = self._declared.get(path)
            arrays[name] = array if spec is None else array.astype(spec.dtype.as_numpy_dtype)
        return arrays


def _bound(signature: inspect.Signature, calls: Sequence[Call]) -> list[dict[str, Any]]:
    """Each call's arguments by name. Defaults fill in only what another call passes."""
    try:
        bound = [signature.bind(*call.bound()[1], **call.kwargs) for call in calls]
    except TypeError as error:
        names = ", ".join(signature.parameters)
        raise Refusal("usage", f"The example does not fit the parameters `({names})`: {error}.") from None
    passed = {name for call in bound for name in call.arguments}
    for call in bound:
        call.apply_defaults()
    return [{name: value for name, value in call.arguments.items() if name in passed} for call in bound]


def _declared_specs(decorator: Any, signature: inspect.Signature) -> dict[Path, Any]:
    declared = getattr(decorator, "input_signature", None) or ()
    return structure.leaves(dict(zip(signature.parameters, declared, strict=False)))


def _spelt(path: Path) -> str:
    return str(path[0]) + "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path[1:])
