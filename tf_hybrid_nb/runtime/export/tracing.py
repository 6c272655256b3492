"""Trace the function as the file will run it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal, is_tflite
from tf_hybrid_nb.runtime.export import keras_models, structure
from tf_hybrid_nb.runtime.export.inspection import DROPPED_PRINT
from tf_hybrid_nb.runtime.export.job import Job
from tf_hybrid_nb.runtime.export.layout import Layout
from tf_hybrid_nb.runtime.export.signature import Signature
from tf_hybrid_nb.runtime.internals import execution, graphs, patches
from tf_hybrid_nb.runtime.sandbox.box import Sandbox


class Tracer:
    """Each trace needs a sandbox that has been reset, and then `install`."""

    def __init__(self, job: Job, box: Sandbox, signature: Signature, layout: Layout) -> None:
        self._job, self._box, self._signature, self._layout = job, box, signature, layout

    def install(self) -> None:
        if self._job.rewrite:
            self._job.rewrite.install(self._box)

    def for_the_file(self, watching: AbstractContextManager[None]) -> Any:
        print_op = execution.PRINTING.print_v2  # before the sandbox points it at a file of its own
        with self._box.running(), _printing(print_op, can_print=not is_tflite(self._job.path)), watching:
            return self._trace()

    def batches_that_draw(self, draws: set[str]) -> list[bool] | None:
        """Run a second trace that counts these ops. A draw in a branch that the call does not take is none."""
        made, traced = tf.Variable(0, dtype=tf.int64, trainable=False), []

        def count(*_: object) -> None:
            if not tf.executing_eagerly():
                traced.append(made.assign_add(1, read_value=False))

        with self._box.running():
            with execution.intercepting_ops(dict.fromkeys(draws, count)):
                concrete = self._trace()
            if not traced:  # they stand in a graph that was made before, such as a loaded model's
                return None
            drew = []
            for batch in self._layout.batches:
                made.assign(0)
                fed = self._layout.fed(batch)
                concrete(*(tf.constant(fed[name]) for name in self._layout.specs))
                drew.append(bool(made > 0))
        return drew

    def _trace(self) -> Any:
        job, specs = self._job, self._layout.specs

        def serve(*inputs: Any) -> dict[str, Any]:
            call = self._signature.call(dict(zip(specs, inputs, strict=True)))
            call = job.rewrite.graph_call(call) if job.rewrite else call
            function = getattr(call.function, "python_function", call.function)
            result = graphs.with_autograph(function)(*call.args, **call.kwargs)
            return {name: _as_output(name, value) for name, value in structure.named_outputs(result).items()}

        with keras_models.without_cudnn():
            return tf.function(serve, autograph=False).get_concrete_function(*specs.values())


def _printing(print_op: Callable[..., Any], *, can_print: bool) -> AbstractContextManager[None]:
    """The graph prints where the user said. A print into a file is left out, as validation would write to that file."""
    sandboxed = execution.PRINTING.print_v2

    def print_v2(text: Any, output_stream: str = "stderr", **options: Any) -> Any:
        if tf.executing_eagerly():
            return sandboxed(text, output_stream=output_stream, **options)
        if can_print and not output_stream.startswith("file://"):
            return print_op(text, output_stream=output_stream, **options)
        return tf.no_op(DROPPED_PRINT)

    return patches.replaced(execution.PRINTING, "print_v2", print_v2)


def _as_output(name: str, value: Any) -> Any:
    try:
        return tf.convert_to_tensor(value)
    except (TypeError, ValueError):
        raise Refusal(
            "unexportable",
            f"The output `{name}` is a `{type(value).__name__}`, and a serving signature returns dense tensors. "
            "Return tensors, alone or in a tuple, dict or dataclass.",
        ) from None
