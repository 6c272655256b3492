"""The part of an export that runs the user's code: trace, save, and run eagerly, all inside one sandbox."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.export_report import Port, Refusal, is_tflite
from tf_hybrid_nb.runtime.export import channels, draws, keras_models, saving, structure
from tf_hybrid_nb.runtime.export.frozen import Reads
from tf_hybrid_nb.runtime.export.inspection import Inspection
from tf_hybrid_nb.runtime.export.job import Job
from tf_hybrid_nb.runtime.export.layout import Layout
from tf_hybrid_nb.runtime.export.signature import Arrays, Signature
from tf_hybrid_nb.runtime.export.tracing import Tracer
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.calls import Call
from tf_hybrid_nb.runtime.trial.errors import explain

_TIMING_SECONDS, _TIMING_CALLS = 0.2, 20


class Setback(Exception):
    """This layout did not work, though another may. Of several, the one that got furthest is reported."""

    TRACING, EAGER, CONVERTING, VALIDATING = range(4)

    def __init__(self, stage: int, refusal: Refusal) -> None:
        self.stage, self.refusal = stage, refusal


@dataclass(frozen=True)
class Build:
    layout: Layout
    saved_model: Path
    inspection: Inspection
    outputs: tuple[Port, ...]  # in the function's order
    parts: Arrays  # of each output; see `Channels`
    expected: list[Arrays]  # for each batch of the layout
    random: list[set[str]]  # for each batch, the outputs that depend on a draw that the call makes
    eager_latency: float
    made_variables: bool
    stopped_augmenting: bool  # the function calls a model that would, left to itself
    frozen: list[str] | None  # the Python state that the graph keeps, where that could be seen


def build(job: Job, signature: Signature, layout: Layout, saved_model: Path) -> Build:
    job.progress("Tracing", 0, None)
    with job.sandbox(job.calls[0].roots()) as box, keras_models.models_predicting() as predicting:
        made: list[bool] = []

        def note_variable(create: Callable[..., Any], **options: Any) -> Any:
            made.append(True)
            return create(**options)

        tracer, reads = Tracer(job, box, signature, layout), Reads(dict(box.reach.objects))
        tracer.install()
        with tf.variable_creator_scope(note_variable):
            concrete = _explained(job, box, signature, layout, lambda: tracer.for_the_file(reads.noted()))
        inspection = Inspection(concrete, job.locate)
        inspection.refuse_what_cannot_be_served()
        tensors = concrete.structured_outputs
        if not tensors:
            raise Refusal("unexportable", f"`{job.name}` returns no tensor. Export a function that returns its result.")
        saving.save(concrete, saved_model, job.private, for_tflite=is_tflite(job.path))
        box.reset()
        frozen = reads.state()
        expected = []
        for done, batch in enumerate(layout.batches):
            job.progress("Running eagerly", done, len(layout.batches))
            expected.append(_run_eagerly(job, box, signature, batch.inputs))
        latency = _latency(box, signature.call(signature.as_given(layout.batches[0].inputs)))
        drew = [False] * len(layout.batches)
        if random := draws.random_outputs(concrete):
            drew = _batches_that_draw(box, tracer, inspection) or [True] * len(drew)
    # The graph sorts a dict's keys, and so does its list of output tensors.
    outputs = tuple(port(name, tensors[name]) for name in {**expected[0], **tensors} if name in tensors)
    parts = dict(zip(sorted(tensors), map(channels.parts_of, concrete.outputs), strict=False))
    random_by_batch = [random if each else set() for each in drew]
    return Build(
        layout,
        saved_model,
        inspection,
        outputs,
        parts,
        expected,
        random_by_batch,
        latency,
        bool(made),
        bool(predicting),
        frozen,
    )


def port(name: str, tensor: Any) -> Port:
    return Port(name, tensor.dtype.name, None if tensor.shape.rank is None else tuple(tensor.shape.as_list()))


def _explained(job: Job, box: Sandbox, signature: Signature, layout: Layout, trace: Callable[[], Any]) -> Any:
    """The trace, or else whether the fault lies in the function or in the graph."""
    try:
        return trace()
    except (Refusal, Refused):
        raise
    except Exception as error:
        box.refuse_if_caused(error)
        failure = explain(error, job.locate)
    box.reset()
    try:
        _run_eagerly(job, box, signature, signature.calls[0])
    except Setback as setback:
        raise setback.refusal from None
    _run_eagerly(job, box, signature, layout.batches[0].inputs)
    message = (
        f"It cannot become a graph: {job.private.masked(failure.message)}. Use TensorFlow ops there, or move it out."
    )
    raise Setback(Setback.TRACING, Refusal("unexportable", message, failure.place, failure.excerpt))


def _batches_that_draw(box: Sandbox, tracer: Tracer, inspection: Inspection) -> list[bool] | None:
    """None where that cannot be told."""
    box.reset()
    tracer.install()
    try:
        drew = tracer.batches_that_draw(inspection.kinds_of_draw())
    except Refused:
        raise
    except Exception:  # validation shows whether the file fails too
        return None
    # A variable can carry a draw on to later calls.
    return list(accumulate(drew, max)) if drew and inspection.state_changes() else drew


def _run_eagerly(job: Job, box: Sandbox, signature: Signature, inputs: Arrays) -> Arrays:
    try:
        with box.running():
            result = signature.call(signature.as_given(inputs))()
            return {name: structure.as_array(value).copy() for name, value in structure.named_outputs(result).items()}
    except Refused:
        raise
    except Exception as error:
        box.refuse_if_caused(error)
        failure = explain(error, job.locate, graph=False)
        shapes = ", ".join(f"`{name}` of shape {array.shape}" for name, array in inputs.items()) or "these arguments"
        message = f"`{job.name}` fails eagerly on {shapes}: {job.private.masked(failure.message)}."
        raise Setback(Setback.EAGER, Refusal("fails-eagerly", message, failure.place, failure.excerpt)) from None


def _latency(box: Sandbox, call: Call) -> float:
    seconds: list[float] = []
    with box.running():
        while len(seconds) < _TIMING_CALLS and sum(seconds) < _TIMING_SECONDS:
            start = time.perf_counter()
            call()
            tf.test.experimental.sync_devices()
            seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)
