"""Make graphs: move the code, repair, decorate, analyse again, and keep only what is then free of hazards."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.edit.code import Decline, own_faults_declined
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.edit.pieces import sharing_gaps
from tf_hybrid_nb.plan.lasting import outlasting, with_changes
from tf_hybrid_nb.plan.versions import Key, Version, doubts, faults, has_findings_to_repair
from tf_hybrid_nb.repair import xla
from tf_hybrid_nb.repair.assumptions import assumptions
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.decorator import decorate
from tf_hybrid_nb.repair.repairing import write_repairs
from tf_hybrid_nb.repair.restructure.outlining import Outline
from tf_hybrid_nb.report import Promotion, Repair

MOST_ROUNDS = 6  # one repair can uncover the next hazard, as a counter that becomes a variable does in a `print`
UNSAFE = "the repair is unsafe"
Target = Key | Outline  # what is to be a graph: a function, or code that moves into a new one


class Failed(Decline):
    def __init__(self, reasons: dict[Target, str]) -> None:
        self.targets = set(reasons)
        super().__init__(next(iter(reasons.values())))


def outlined(start: Version, outlines: Sequence[Outline]) -> Version:
    edits = sharing_gaps(edit for outline in outlines for edit in outline.edits)
    notes = tuple(note for outline in outlines for note in outline.notes)
    return start.after(Repair("", edits, notes=notes)) if edits else start


@contextmanager
def _failing(targets: Sequence[Target]) -> Iterator[None]:
    """Where no one target is to blame, the last is given up."""
    try:
        with own_faults_declined():
            yield
    except Failed:
        raise
    except Decline as reason:
        raise Failed({targets[-1]: str(reason)}) from reason


def make_graphs(start: Version, targets: Sequence[Target], *, unsafe: bool, imports_nearby: bool) -> Version:
    """Raises `Failed` for the targets that cannot be graphs along with the others."""
    with _failing(targets):
        return _made_to_last(
            *converted(start, targets, unsafe=unsafe, imports_nearby=imports_nearby), unsafe, imports_nearby
        )


def _made_to_last(version: Version, graphs: dict[Target, Key], unsafe: bool, imports_nearby: bool) -> Version:
    has_shell = {version.functions[key]: key != target for target, key in graphs.items()}
    for graph in has_shell if not unsafe else ():
        if changes := outlasting(version, {graph: has_shell[graph]}, imports_nearby=imports_nearby).changes:
            target = next(each for each, key in graphs.items() if version.functions[key] is graph)
            raise Failed({target: f"{UNSAFE}: {changes[0]}"})
    step = outlasting(version, has_shell, imports_nearby=imports_nearby)
    return version.after(step) if step.edits else replace(version, repair=with_changes(version.repair, step.changes))


def converted(
    start: Version, targets: Sequence[Target], *, unsafe: bool, imports_nearby: bool
) -> tuple[Version, dict[Target, Key]]:
    """All but the last step. Also gives the graphs that are new."""
    version = start = outlined(start, [each for each in targets if isinstance(each, Outline)])
    graphs = {each: start.key_of_new(each.name) if isinstance(each, Outline) else each for each in targets}
    before = {target: start.functions[key] for target, key in graphs.items()}
    pending = [target for target, function in before.items() if faults(function) or not function.graph]
    new = {target for target, function in before.items() if isinstance(target, Outline) or not function.graph}
    assumed = {each: [it.change for it in assumptions(start.analysis, before[each])] for each in graphs if each in new}
    if not unsafe and any(assumed.values()):
        raise Failed({each: f"{UNSAFE}: {changes[0]}" for each, changes in assumed.items() if changes})
    for _ in range(MOST_ROUNDS):
        if not pending:
            break
        step, renamed = _one_round(version, {each: graphs[each] for each in pending}, new, unsafe, imports_nearby)
        version, graphs = version.after(step), graphs | renamed
        objections = {each: objection(before[each], version.functions.get(key)) for each, key in graphs.items()}
        if reasons := {each: reason for each, reason in objections.items() if reason}:
            raise Failed(reasons)
        pending = [
            each for each, key in graphs.items() if version.functions[key].graph and faults(version.functions[key])
        ]
    # The open walk should show all that today's does. Where it does not, no fix may rest on it.
    left = {each: faults(version.functions[graphs[each]])[0].rule.id for each in pending}
    for each, key in graphs.items():
        if (today := version.as_today(version.functions[key])).graph and has_findings_to_repair(today):
            left.setdefault(each, faults(today)[0].rule.id)
    if left:
        raise Failed({each: f"the rewritten function would still have `{rule}`" for each, rule in left.items()})
    if harmed := harmed_graph(start, version):
        raise Failed({targets[-1]: f"it would put a hazard into `{harmed}`, which is a graph already"})
    version = out_of_xla(start, version, unsafe)
    repair = with_changes(version.repair, (change for changes in assumed.values() for change in changes))
    return replace(version, repair=repair), {each: key for each, key in graphs.items() if each in new}


def out_of_xla(start: Version, version: Version, unsafe: bool) -> Version:
    draft = Draft(version.analysis)
    xla.keep_out_of_repairs(start.analysis, draft)
    if draft.changes and not unsafe:
        raise Decline(f"{UNSAFE}: {draft.changes[0]}")
    return version.after(draft.repair("")) if draft.rewrites or draft.changes else version


def objection(before: FunctionFacts, after: FunctionFacts | None) -> str | None:
    """What is wrong with a converted function that no further repair would mend."""
    if after is None or not (after.graph or before.graph):  # a repair may take a harmful decorator away
        return "the rewritten function is not found again"
    return "the rewritten function cannot be judged" if doubts(after) > doubts(before) else None


def harmed_graph(start: Version, version: Version) -> str | None:
    """The name of a function that is a graph before and after, and now has more faults."""
    pairs = ((key, each, version.functions.get(key)) for key, each in start.functions.items() if each.graph)
    return next((key[0] for key, old, new in pairs if new and new.graph and len(faults(new)) > len(faults(old))), None)


def key_after(key: Key, conversion: Conversion) -> Key:
    scope, dot, _ = key[0].rpartition(".")
    return (scope + dot + conversion.renamed, 0) if conversion.renamed else key


def _one_round(
    version: Version,
    keys: dict[Target, Key],
    new: set[Target],
    unsafe: bool,
    imports_nearby: bool,
    in_steps: bool = False,
) -> tuple[Repair, dict[Target, Key]]:
    """With `in_steps`, the edits are composed after each function, which finds the one that clashes."""
    draft, renamed, reasons = Draft(version.analysis), {}, {}
    together = frozenset(version.functions[key].definition for key in keys.values())
    names: dict[Hashable, str] = {}
    promoted: list[Promotion] = []
    for target, key in keys.items():
        function = version.functions[key]
        conversion = Conversion(function, rules.hazards(function), draft, together, names=names, promoted=promoted)
        conversion.is_new = target in new and function.graph is not None
        try:
            with draft.attempt():
                _write(conversion, unsafe)
                if in_steps:
                    draft.repair("", imports_nearby=imports_nearby)
        except Decline as reason:
            reasons[target] = str(reason)
        renamed[target] = key_after(key, conversion)
    if reasons:
        raise Failed(reasons)
    try:
        return replace(draft.repair("", imports_nearby=imports_nearby), promotes=tuple(promoted)), renamed
    except Decline:
        return _one_round(version, keys, new, unsafe, imports_nearby, in_steps=True)


def _write(conversion: Conversion, unsafe: bool) -> None:
    for outcome in write_repairs(conversion, faults(conversion.function)).values():
        if outcome.declined:
            raise Decline(outcome.declined)
    if conversion.draft.changes and not unsafe:
        raise Decline(f"{UNSAFE}: {conversion.draft.changes[0]}")
    decorate(conversion.draft, conversion.function, conversion.options)
