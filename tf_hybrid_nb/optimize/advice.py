"""What a profile shows that no new graph would mend."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize.heat import Shares, line_at
from tf_hybrid_nb.report import Activity, Place, Remark
from tf_hybrid_nb.runtime.profile.traces import Retracing
from tf_hybrid_nb.runtime.runs.job import Record

_WORTH_A_WORD = 0.2  # of the run
_HEAVY = 0.75  # the share of eager time in TensorFlow's kernels, past which there is little overhead to save
_PYTHON_IN_PIPELINE = re.compile(r"\b(py_function|numpy_function|from_generator)\(")
_CAUSES = {
    "value": "is a Python value that changes: pass it as a tensor",
    "shape": "changes its shape: pad it, or give an `input_signature` with `None` there",
    "dtype": "changes its dtype: cast it",
}
_FOR_MAP = "Give `map` its `num_parallel_calls`, or `cache` what it computes."
_FOR_PLAIN_INPUT = "`cache` what it reads. With data in memory, try turning off its autotuner, as `optimize` does."
_LESS_WORK = "A smaller model or input, mixed precision or a faster device would help."


def remarks(document: Document, record: Record, shares: Shares) -> Iterator[Remark]:
    yield from (_retracing(document, each) for each in record.retracing)
    python, waiting, eager, graph, device = (
        shares.where(lambda it, wanted=each: it.activity == wanted)  # type: ignore[misc]
        for each in ("python", "input", "eager", "graph", "device")
    )
    if python >= _WORTH_A_WORD:
        place, name = _hottest(document, shares, "python")
        message = (
            f"{python:.0%} of the run is Python outside TensorFlow, most of all {name}. No graph helps there: "
            "vectorise it, do it less often, or run it in other processes."
        )
        yield Remark("advice", message, place)
    if waiting >= _WORTH_A_WORD:
        message = f"{waiting:.0%} of the run waits for `tf.data`, which no graph speeds up. {_for_input(document)}"
        yield Remark("advice", message, _hottest(document, shares, "input")[0])
    computing = shares.where(lambda it: it.activity == "eager" and it.in_operation)
    if eager >= _WORTH_A_WORD and computing >= _HEAVY * eager:
        message = (
            f"The model is heavy: {computing:.0%} of the run is inside TensorFlow's kernels, so a graph saves little."
        )
        yield Remark("advice", f"{message} {_LESS_WORK}", _hottest(document, shares, "eager")[0])
    if graph + device >= 0.5:
        message = f"{graph + device:.0%} of the run is in graphs already, or waits for the device."
        message += " Larger batches help if each step is brief, and a smaller model or a faster device if it is not."
        yield Remark("advice", message, _hottest(document, shares, "graph" if graph > device else "device")[0])


def _retracing(document: Document, found: Retracing) -> Remark:
    causes = [f"`{name}` {_CAUSES[how]}" for name, how in found.arguments.items()]
    why = "; ".join(causes) or "its `tf.function` is made anew each time: make it once, outside the loop"
    message = f"`{found.line.function or 'lambda'}` was traced {found.traces:,} times, because {why}."
    return Remark("retracing", message, line_at(document, *found.line[:2])[0])


def _hottest(document: Document, shares: Shares, activity: Activity) -> tuple[Place, str]:
    """The user's innermost line with the most of it, in the function with the most, and how to name that."""
    functions = shares.by(lambda it: [it.lines[-1].function] if it.activity == activity else [])
    name = max(functions, key=lambda each: functions[each].total())
    lines = shares.by(lambda it: it.lines[-1:] if it.activity == activity and it.lines[-1].function == name else [])
    line = max(lines, key=lambda each: lines[each].total())
    return line_at(document, *line[:2])[0], f"in `{name}`" if name else "in this line"


def _for_input(document: Document) -> str:
    code, cures = "\n".join(document.texts), []
    if found := _PYTHON_IN_PIPELINE.search(code):
        cures.append(f"The pipeline runs Python through `{found[1]}`: use TensorFlow's own operations, or `cache` it.")
    if ".prefetch(" not in code:
        cures.append("End it with `.prefetch(tf.data.AUTOTUNE)`, so that it works while the model does.")
    return " ".join(cures) or (_FOR_MAP if ".map(" in code else _FOR_PLAIN_INPUT)
