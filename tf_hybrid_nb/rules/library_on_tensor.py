"""`math`, scipy, scikit-learn, pandas or a similar library is given a tensor."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain import symbols
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.fixes.shell import keep_state_in_a_shell
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import NO_VALUE, Rule, root_of, way_out
from tf_hybrid_nb.syntax.quoting import callee


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for call in function.library_uses:
        if call.row and call.refused and call.action != "draws" and symbols.works_on_values(call.row):
            advice = way_out(call.row, "Return the tensor, and make this call outside the function.")
            message = f"{callee(call.site)} {NO_VALUE}, so this call would raise. {advice}"
            yield Hazard(RULE, call.site, "raises", message, call, root=root_of(call.tensors))


RULE = Rule(
    "library-on-tensor",
    "`math`, scipy, scikit-learn, pandas or a similar library is given a tensor.",
    explanation="""
    These libraries work on concrete values, which a trace does not have. Use TensorFlow's own operation where there
    is one. Otherwise return the tensor and call the library outside the function.
    """,
    hazard="""
    import math

    def step(x):
        return math.sqrt(tf.reduce_mean(x**2))

    result = step(tf.constant([3.0, 4.0]))
    """,
    repaired="""
    import math

    @tf.function
    def step(x):
        return tf.sqrt(tf.cast(tf.reduce_mean(x**2), tf.float64))

    result = float(step(tf.constant([3.0, 4.0])))
    """,
    harmless="""
    import math

    def step(x):
        return x / math.sqrt(x.shape[-1])

    result = step(tf.constant([3.0, 4.0]))
    """,
    detect=detect,
    repairers=(keep_state_in_a_shell,),
    traits=Trait.LOWERED | Trait.FINE_EAGERLY,
)
