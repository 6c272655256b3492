"""A TensorFlow function that takes a Python value is given a tensor."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    LibraryCall,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.analysis.values import (
    Tensor,
)
from tf_hybrid_nb.rules.rule import NO_VALUE, Hazard, Rule, callee, root_of

ID = "tensor-as-constant"

# The position and name of each parameter that must be a Python value.
_STATIC = {
    "constant": (0, "value"),
    "unstack": (1, "num"),
    "TensorShape": (0, "dims"),
    "make_tensor_proto": (0, "values"),
}


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for call in function.events(LibraryCall):
        name = call.name.removeprefix("tensorflow.")
        if name not in _STATIC or not call.tensors:
            continue
        position, keyword = _STATIC[name]
        given = call.args[position] if position < len(call.args) else call.kwargs.get(keyword)
        if given and (position == 0 or isinstance(given, Tensor)):
            way_out = "Use `tf.convert_to_tensor` or `tf.cast`." if name == "constant" else "Use a static size."
            message = f"{callee(call.site)} {NO_VALUE}, so this call would raise. {way_out}"
            yield Hazard(ID, call.site, "raises", message, call, root=root_of(call.tensors))


RULE = Rule(
    ID,
    "A TensorFlow function that takes a Python value is given a tensor.",
    explanation="""
    `tf.constant` accepts an eager tensor or an array, but not a symbolic tensor, which is what an array argument
    becomes. The same holds for the few parameters that fix a graph's structure, such as the number of parts in
    `tf.unstack`.
    """,
    hazard="""
    def step(batch):
        return tf.reduce_sum(tf.constant(batch))

    result = step(np.ones(3, np.float32))
    """,
    harmless="""
    def step(batch):
        return tf.reduce_sum(tf.convert_to_tensor(batch))

    result = step(np.ones(3, np.float32))
    """,
    detect=detect,
)
