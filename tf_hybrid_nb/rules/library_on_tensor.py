"""`math`, scipy, scikit-learn, pandas or a similar library is given a tensor."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    LibraryCall,
    MethodCall,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.analysis.library import symbols
from tf_hybrid_nb.analysis.values import (
    Instance,
)
from tf_hybrid_nb.rules.effects import is_draw
from tf_hybrid_nb.rules.rule import NO_VALUE, Hazard, Rule, callee, root_of

ID = "library-on-tensor"

_IN_TF_MATH = frozenset(
    "sqrt exp log log1p sin cos tan tanh floor ceil erf erfc erfinv lgamma digamma atan2 pow".split()
)
_RENAMED = {
    "softmax": "tf.nn.softmax",
    "log_softmax": "tf.nn.log_softmax",
    "expit": "tf.sigmoid",
    "logsumexp": "tf.reduce_logsumexp",
    "gammaln": "tf.math.lgamma",
    "isnan": "tf.math.is_nan",
    "fabs": "tf.abs",
}
_NEEDS_VALUES = re.compile(
    r"copy\.deepcopy|dataclasses\.as(dict|tuple)"
    r"|(tf_)?keras\.(preprocessing\.(sequence|text|image)\..*|utils\.(pad_sequences|img_to_array|array_to_img|"
    r"save_img))"
)
_PASS_THROUGH = ("tqdm.",)


def _hazard(call: LibraryCall | MethodCall) -> Hazard:
    name = symbols.last(call.name)
    equivalent = _RENAMED.get(name) or (f"tf.math.{name}" if name in _IN_TF_MATH else None)
    way_out = f"Use `{equivalent}`." if equivalent else "Return the tensor, and make this call outside the function."
    message = f"{callee(call.site)} {NO_VALUE}, so this call would raise. {way_out}"
    return Hazard(ID, call.site, "raises", message, call, root=root_of(call.tensors))


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for call in function.events(LibraryCall):
        if (
            call.tensors
            and (symbols.family(call.name) == "host" or _NEEDS_VALUES.fullmatch(call.name))
            and not call.name.startswith(_PASS_THROUGH)
            and not is_draw(call)
        ):
            yield _hazard(call)
    for method in function.events(MethodCall):
        receiver = method.receiver
        if (
            method.tensors
            and isinstance(receiver, Instance)
            and receiver.kind in ("frame", "opaque", "environment")
            and symbols.family(receiver.library) == "host"
        ):
            yield _hazard(method)


RULE = Rule(
    ID,
    "`math`, scipy, scikit-learn, pandas or a similar library is given a tensor.",
    explanation="""
    These libraries work on concrete values, which a trace does not have. Use TensorFlow's own operation where there
    is one. Otherwise return the tensor and call the library outside the function.
    """,
    hazard="""
    import math

    def step(x):
        return math.sqrt(tf.reduce_mean(x * x))

    result = step(tf.constant([3.0, 4.0]))
    """,
    harmless="""
    import math

    def step(x):
        return x / math.sqrt(x.shape[-1])

    result = step(tf.constant([3.0, 4.0]))
    """,
    detect=detect,
)
