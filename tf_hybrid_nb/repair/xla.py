"""Keeping XLA away from code that it would break. Where there is a GPU, Keras 3 compiles its own steps with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from tf_hybrid_nb.analysis.domain.events import LibraryUse
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts, KerasRun
from tf_hybrid_nb.analysis.domain.values import Instance
from tf_hybrid_nb.analysis.models.layers import is_keras_3
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.syntax.caching import kept


def lacks(call: LibraryUse) -> bool:
    if call.name == "builtins.next":
        return any(isinstance(each, Instance) and each.kind == "iterator" for each in call.args)
    return call.row is not None and call.row.xla is False


def cannot_grow(call: LibraryUse) -> bool:
    return call.name == "tensorflow.TensorArray" and getattr(call.kwargs.get("dynamic_size"), "value", None) is True


def may_compile(run: KerasRun) -> bool:
    if run.jit_compile is None:
        return is_keras_3(run.model)
    return getattr(run.jit_compile, "value", None) is not False


def reaches(analysis: Analysis, function: FunctionFacts) -> bool:
    """Whether Keras may compile some of the function's code."""
    return any(not run.reached.isdisjoint(function.reached) for run in _compiled(analysis))


def keep_out(draft: Draft, run: KerasRun) -> None:
    """Make the model run as it does on a CPU. Failing that, Keras's own layers alone are left to Keras's choice."""
    if run.compiled_at and run.jit_compile is None:
        with suppress(Decline):
            draft.add_keywords(run.compiled_at, {"jit_compile": "False"})
            return
    if run.reached or run.jit_compile:
        draft.change("it assumes that Keras does not compile the model with XLA, as it does on a GPU")


def keep_out_of_repairs(before: Analysis, draft: Draft) -> None:
    """Of those that have put into Keras's steps what XLA lacks, such as `tf.print`. The draft is on their result."""
    had = {misfit for _, misfit in _misfits(before)}
    for run, misfit in _misfits(draft.analysis):
        if misfit not in had and getattr(run.jit_compile, "value", None) is True:
            raise Decline(f"Keras compiles `{misfit[0]}` with XLA, which lacks `{misfit[1]}`")
        if misfit not in had:
            keep_out(draft, run)


@kept
def _compiled(analysis: Analysis) -> list[KerasRun]:
    return [run for log in analysis.logs for run in log.keras_runs if may_compile(run) and not run.switches]


def _misfits(analysis: Analysis) -> Iterator[tuple[KerasRun, tuple[str, str]]]:
    """Each with the names of a function that the run reaches, and of the operation in it."""
    for run in _compiled(analysis):
        for function in filter(None, map(analysis.functions.get, run.reached)):
            for use in function.library_uses:
                if not use.context.lifted and (lacks(use) or cannot_grow(use)):
                    yield run, (function.definition.name, use.name)
