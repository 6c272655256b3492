"""The sentences that go with a verdict, or that say why a notebook has nothing to convert."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain import frameworks
from tf_hybrid_nb.analysis.domain.events import AssumedCall, LibraryCall, Result
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.report import Verdict
from tf_hybrid_nb.syntax.quoting import callee

_GRAPH_MODE = re.compile(
    r"tensorflow(\.compat\.v1)?\.(Session|InteractiveSession|placeholder|disable_eager_execution|disable_v2_behavior)"
)
_REMOVED = re.compile(
    r"tensorflow\.(contrib|layers\.|enable_eager_execution|variable_scope|get_variable$|random_normal$|"
    r"train\.\w+Optimizer)"
)
_EAGER_MODE = ("tensorflow.GradientTape", "tensorflow.function")
SILENCED = "One of its findings is silenced, so `fix` leaves it alone."
_TAKEN_FOR = {
    "items": "one or more tensors", "array": "an array", "optimizer": "an optimizer", "int": "an integer",
    "bool": "a flag", "str": "a string", "sizes": "a shape", "setting": "a Python value",
}  # fmt: skip


def other_framework(analysis: Analysis) -> str | None:
    used = set(analysis.symbols())
    if framework := frameworks.other_framework(analysis.logs, analysis.sources):
        return f"This is {framework} code, and `tf.function` applies to TensorFlow alone."
    if any(map(_REMOVED.match, used)):
        return "This is TensorFlow 1 code, which has to be ported to TensorFlow 2 before `tf.function` can help."
    if used.isdisjoint(_EAGER_MODE) and any(map(_GRAPH_MODE.fullmatch, used)):
        return "This is TensorFlow 1 code, which builds its graphs itself, so there is nothing eager to convert."
    return None


def only_fit(analysis: Analysis) -> str | None:
    used = set(analysis.symbols())
    if "keras.Model.fit" in used and "tensorflow.GradientTape" not in used:
        return "This notebook trains with `model.fit`, which already runs as a graph, so there is nothing to convert."
    return None


def of_function(function: FunctionFacts, verdict: Verdict) -> Iterator[str]:
    if verdict == "no-tensors":
        return
    guessed = {name: use for trace in function.traces for name, use in trace.guessed.items()}
    if not function.called:
        yield "Nothing calls it yet, so it is judged on its annotations and on how it uses its parameters."
    if guessed:
        taken = ", ".join(f"`{name}` for {_TAKEN_FOR.get(use, f'a {use}')}" for name, use in guessed.items())
        yield f"No call shows every argument's type, so the analyser takes {taken}."
    if assumed := dict.fromkeys(callee(event.site) for event in function.events(AssumedCall)):
        yield f"The analyser assumes that calling {' or '.join(assumed)} runs only TensorFlow code."
    if verdict != "ready":
        return
    if any(result.problem == "number" for result in function.events(Result)):
        yield "A number or an array in its result comes back as an equal tensor."
    if any(call.has("random") for call in function.events(LibraryCall)):
        yield "A graph draws other numbers from `tf.random`, of the same distribution."
