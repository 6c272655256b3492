"""What a new graph would not keep although it has no hazard, and no rewrite makes good.

Each makes the conversion unsafe, and says why. A safe plan leaves the statement of its event outside the graph.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import frameworks
from tf_hybrid_nb.analysis.domain.events import (
    AddedLoss,
    Creation,
    Event,
    LibraryCall,
    LibraryUse,
    Result,
    TrainingMode,
    fetches_in_graph,
)
from tf_hybrid_nb.analysis.domain.facts import CATCH_ALL, NO_ERRORS, Analysis, FunctionFacts, Handler
from tf_hybrid_nb.analysis.domain.lattice import members, options
from tf_hybrid_nb.analysis.domain.values import Dynamic, Items, Shaped, Tensor, Value, Varying
from tf_hybrid_nb.analysis.other_files import users_of
from tf_hybrid_nb.repair.fixes.checks import is_check, is_update
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.quoting import callee, quote

_REDIRECTS = re.compile(r"\bredirect_std(out|err)\b|\bsys\.std(out|err)[ \t]*=(?!=)|\bcapture_output\(|\bcapsys\b")
_CAPTURES = re.compile(r"^\s*%%capture", re.MULTILINE)
_OF_SHAPES = CATCH_ALL | {"builtins.ValueError", "builtins.TypeError", "builtins.IndexError", "builtins.LookupError"}
_OF_THE_END = CATCH_ALL | {"builtins.StopIteration"}


class Assumption(NamedTuple):
    change: str
    event: Event | None = None  # None where no one statement is to blame


def assumptions(analysis: Analysis, function: FunctionFacts) -> list[Assumption]:
    """For the function as it stands before its repairs."""
    if not analysis.document.keeps_callers:
        return []
    handlers = dict.fromkeys(each for call in function.calls for each in call.around.handlers)
    return [
        *map(Assumption, users_of(analysis).assumptions(function)),
        *_of_the_backend(analysis),
        *_of_draws(analysis, function),
        *_of_printing(analysis, function),
        *_of_results(function),
        *(each for handler in handlers if handler.caught - NO_ERRORS for each in _of_errors(function, handler)),
    ]


def _of_the_backend(analysis: Analysis) -> Iterator[Assumption]:
    if _leaves_backend_open(analysis):
        yield Assumption("it assumes that Keras runs on TensorFlow, which the code never imports")


@kept
def _leaves_backend_open(analysis: Analysis) -> bool:
    roots = {name.partition(".")[0] for name in analysis.symbols()}
    return (
        "keras" in roots and roots.isdisjoint(frameworks.TENSORFLOWS) and not frameworks.keras_backend(analysis.sources)
    )


@kept
def seeds_tensorflow(analysis: Analysis) -> bool:
    rows = filter(None, map(knowledge.lookup, set(analysis.symbols())))
    return any(row.effect == "seed" and "random" in row.traits for row in rows)


def _of_draws(analysis: Analysis, function: FunctionFacts) -> Iterator[Assumption]:
    """Keras 3, `tf.random.Generator` and stateless operations draw the same in a graph. Nothing else does."""
    is_seeded = seeds_tensorflow(analysis)
    # The layers of a model count under `TrainingMode`, and not each by itself.
    outermost = {use.site: use for use in reversed(function.library_uses)}.values()
    drawing: list[Event] = [
        use for use in outermost if use.has("random") and not use.action and (is_seeded or _has_seed(use))
    ]
    if is_seeded:
        drawing += [each for each in function.events(TrainingMode) if each.draws_from_tensorflow]
        made = function.events(Creation)
        drawing += [e for e in made if e.what == "layer" and e.instance and e.instance.library.startswith("tf_keras.")]
    for event in drawing:
        yield Assumption(f"{callee(event.site)} draws other numbers than the seed gave", event)


def _has_seed(use: LibraryUse) -> bool:
    return getattr(use.argument("seed") or use.kwargs.get("seed"), "kind", "none") != "none"


def _of_printing(analysis: Analysis, function: FunctionFacts) -> Iterator[Assumption]:
    prints = [call for call in function.events(LibraryCall) if call.name == "builtins.print" and not call.once]
    calling = (call.around.statement.source for call in function.calls if call.around.statement)
    if prints and (
        any(_REDIRECTS.search(source.text) for source in analysis.with_users)
        or any(_CAPTURES.search(source.text) for source in calling)
    ):
        yield from (Assumption("`tf.print` does not follow a redirection of the output", each) for each in prints)


def _of_results(function: FunctionFacts) -> Iterator[Assumption]:
    for result in function.events(Result):
        if result.problem == "shared":
            yield Assumption(f"{quote(result.site)} gives a copy, where it gave the object itself", result)
    for added in function.events(AddedLoss):
        yield Assumption(f"after {callee(added.site)} has run in a graph, its `losses` cannot be read outside", added)


def _of_errors(function: FunctionFacts, handler: Handler) -> Iterator[Assumption]:
    """A graph raises other types, at other moments, and runs whatever does not depend on the operation that fails."""
    events = [event for trace in function.traces for event in trace.events]
    catches_all = not handler.caught.isdisjoint(CATCH_ALL)
    of_operations = catches_all or any(name.startswith("tensorflow.errors.") for name in handler.caught)
    line = f"the handler on line {handler.site.source.position(handler.site.span[0])[0]}"

    for each in function.reached:
        if any(isinstance(node, ast.Raise | ast.Assert) for node in each.nodes):
            yield Assumption(f"what `{each.name}` raises reaches {line} in another form, or at another moment")
    for fetch in filter(fetches_in_graph, events) if of_operations or handler.caught & _OF_THE_END else ():
        yield Assumption(f"the end of the data reaches {line} as another error", fetch)

    sees_shapes = (of_operations or handler.caught & _OF_SHAPES) and (handler.reads_error or not catches_all)
    if sees_shapes and not _shapes_always_fit(function):
        yield Assumption(f"it assumes that no shape misfits, which would reach {line} as another error")

    checks = [event for event in events if is_check(event)]
    if of_operations and (checks or handler.is_looped or not catches_all):  # an operation is expected to fail
        blamed = checks[-1] if checks else None
        if handler.reads_error:
            yield Assumption(f"{line} gets a graph's wording of the error", blamed)
        if any(_updates_unchecked(trace.events) for trace in function.traces):
            yield Assumption(f"a step that fails has made other updates when {line} runs", blamed)


def _updates_unchecked(events: list[Event]) -> bool:
    """Updates after a check can wait for it. Nothing makes a failure wait for the updates before it."""
    last_check = max((at for at, event in enumerate(events) if is_check(event)), default=len(events))
    return any(is_update(event) for event in events[:last_check])


def _shapes_always_fit(function: FunctionFacts) -> bool:
    """Whether they fit in every call if they do in one. A batch may vary where no operation names a size."""
    uses = function.events(LibraryCall)
    names_sizes = any(use.row and (use.row.shape == "given" or use.row.result == "list[tensor]") for use in uses)
    seen = (value for trace in function.traces for values in trace.values.values() for value in values)
    holds_data = any(isinstance(each, Shaped) and each.rank != 0 and _is_captured_data(each) for each in seen)
    start = 0 if names_sizes or holds_data else 1
    forms = set()
    for call in function.calls:
        shaped = [each for value in call.arguments.values() for each in _shaped(value)]
        sizes = [dim for each in shaped for dim in each.shape[start:]]
        if any(each.rank is None for each in shaped) or any(isinstance(dim, Varying | Dynamic) for dim in sizes):
            return False
        batches = {each.dim(0) for each in shaped if each.rank} if start else set()
        forms.add((len(batches), *((each.dtype, each.shape[start:]) for each in shaped)))
    return len(forms) <= 1


def _is_captured_data(value: Shaped) -> bool:
    return not isinstance(value, Tensor) or not value.valueless


def _shaped(value: Value) -> Iterator[Shaped]:
    for each in options(value):
        if isinstance(each, Items):
            yield from (part for member in members(each) for part in _shaped(member))
        elif isinstance(each, Shaped):
            yield each
