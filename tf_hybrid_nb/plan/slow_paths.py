"""Repairing the slow paths. That comes before any other plan, since it changes what is left to convert."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain.events import Result
from tf_hybrid_nb.edit.code import Decline, own_faults_declined
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.plan.applying import MOST_ROUNDS, UNSAFE, key_after, make_graphs
from tf_hybrid_nb.plan.lasting import with_changes
from tf_hybrid_nb.plan.versions import Key, Version, doubts, faults
from tf_hybrid_nb.repair.assumptions import assumptions
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.decorator import decorate
from tf_hybrid_nb.repair.hazard import Trait
from tf_hybrid_nb.repair.repairing import write_repairs
from tf_hybrid_nb.repair.slow.path import SlowPath
from tf_hybrid_nb.repair.slow.switches import read_rows_when_it_runs
from tf_hybrid_nb.report import Finding, Repair
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.quoting import quote


def found(version: Version, settings: Settings) -> list[SlowPath]:
    return [path for path in rules.slow_paths(version.today.analysis) if not path.is_silenced(settings)]


def findings(start: Version, settings: Settings) -> tuple[Finding, ...]:
    """Each with its safest repair, or with the reason why it has none."""
    return tuple(_with_repair(start, path) for path in found(start, settings))


def _finding(version: Version, path: SlowPath) -> Finding:
    return Finding(path.rule, path.message, version.analysis.place(path.site), "slow", excerpt=path.site.lines)


def _with_repair(start: Version, path: SlowPath) -> Finding:
    finding = _finding(start, path)
    try:
        repair = _checked(start, path, unsafe=False).repair if path.is_alone else _drafted(start, path, unsafe=False)
    except Decline as reason:
        return replace(finding, message=f"{path.message} Not repaired: {reason}.")
    return replace(finding, fix=repair.safety, repair=replace(repair, summary=path.summary))


def repaired(
    start: Version, settings: Settings, *, unsafe: bool, only: Collection[str] | None
) -> tuple[Version, list[str]]:
    """The document with every repair that is allowed, and their summaries. `only` holds names of findings."""
    version, done = start, list[str]()
    paths = [each for each in found(start, settings) if only is None or _finding(start, each).name in only]
    wanted = {_identity(each) for each in paths}
    for identity in [_identity(each) for each in paths if each.is_alone]:
        for path in [each for each in found(version, settings) if _identity(each) == identity]:
            with suppress(Decline):
                after = _checked(version, path, unsafe=unsafe)
                if unsafe or after.repair.safety == "safe":
                    version = after
                    done.append(path.summary)
                    break
    if version is not start:
        paths = [each for each in found(version, settings) if only is None or _identity(each) in wanted]
    step, kept = _together(version, [each for each in paths if not each.is_alone], unsafe, only is not None)
    return version.after(step) if kept else version, list(dict.fromkeys([*done, *(each.summary for each in kept)]))


def _identity(path: SlowPath) -> tuple[str, str]:
    """What stays the same when other code is edited."""
    return path.rule, path.message


def _drafted(version: Version, path: SlowPath, *, unsafe: bool) -> Repair:
    draft = Draft(version.analysis)
    with draft.attempt():
        path.write(draft, unsafe)
        return draft.repair(path.summary)


def _together(
    version: Version, paths: Sequence[SlowPath], unsafe: bool, imports_nearby: bool
) -> tuple[Repair, list[SlowPath]]:
    """Inner calls come first, so that an outer one takes their new text along."""
    draft, kept = Draft(version.analysis), []
    for path in sorted(paths, key=lambda each: each.site.span[1]):
        with suppress(Decline), draft.attempt():
            path.write(draft, unsafe)
            if draft.changes and not unsafe:
                raise Decline(UNSAFE)
            draft.repair("", parse_again=False)
            kept.append(path)
    return draft.repair("", imports_nearby=imports_nearby), kept


def _checked(start: Version, path: SlowPath, *, unsafe: bool) -> Version:
    """After a repair that brings code into a graph, or keeps it there for longer."""
    with own_faults_declined():
        version = start
        if unseen := [each.name for each in path.covers if each not in start.analysis.functions]:
            raise Decline(f"`{unseen[0]}` cannot be judged")
        keys = [start.keys[start.analysis.functions[each]] for each in path.covers]
        for key in keys:
            version = _fit_for_a_graph(version, key)
        if version is not start:
            path = _again(start, version, path)
        draft = Draft(version.analysis)
        name = path.write(draft, unsafe)
        for key in keys:
            function = start.functions[key]
            for each in assumptions(start.analysis, function):
                if function.graph or not isinstance(each.event, Result):  # Keras keeps no result
                    draft.change(each.change)
        version = version.after(draft.repair(""))
        if name:
            version = _lasting(version, version.key_of_new(name))
        return version


def _again(start: Version, version: Version, path: SlowPath) -> SlowPath:
    """The same slow path in the edited document."""
    before, after = (
        [it for it in rules.slow_paths(v.today.analysis) if it.rule == path.rule] for v in (start, version)
    )
    if len(before) != len(after):
        raise Decline("it is not found again once its steps are repaired")
    return after[[each.site for each in before].index(path.site)]


def _lasting(version: Version, key: Key) -> Version:
    """A graph that was traced anew each time now keeps its first trace."""
    function = version.functions[key]
    if doubts(function):
        raise Decline(f"`{key[0]}` calls code that cannot be judged")
    if acts := [each for each in faults(function) if each.has(Trait.NEW_EACH_CALL | Trait.PRINTS | Trait.WRITES_STATE)]:
        raise Decline(f"{quote(acts[0].site)} runs each time that it is traced")
    changes = [each.change for each in assumptions(version.analysis, function)]
    if faults(function):
        version = make_graphs(version, [key], unsafe=True, imports_nearby=True)
    return replace(version, repair=with_changes(version.repair, changes))


def _fit_for_a_graph(start: Version, key: Key) -> Version:
    """Repair a function that Keras or its decorator will trace. It gets a decorator only if it needs AutoGraph."""
    function = start.functions[key]
    try:
        return _without_hazards(start, key)
    except Decline:
        if function.graph or function.definition.short_name == "call":  # a decorator there can cut the gradients
            raise
    draft = Draft(start.analysis)
    decorate(draft, function, {})
    return _without_hazards(start.after(draft.repair("")), key)


def _without_hazards(version: Version, key: Key) -> Version:
    name = key[0]
    for _ in range(MOST_ROUNDS + 1):
        function = version.functions[key]
        if doubts(function):
            raise Decline(f"`{name}` calls code that cannot be judged")
        is_keras_step = all(call.role == "graph" for call in function.calls)
        hazards = [each for each in faults(function) if not (is_keras_step and each.rule.id == "result-type")]
        conversion = Conversion.alone(version.analysis, function, hazards, is_new=function.graph is not None)
        conversion.is_keras_step = is_keras_step
        if not hazards and not read_rows_when_it_runs(conversion):
            return version
        for hazard, outcome in write_repairs(conversion, hazards).items():
            if outcome.declined:
                raise Decline(f"`{name}` is blocked by `{hazard.rule.id}` at {quote(hazard.site)}")
        if conversion.renamed and any(call.role == "graph" for call in function.calls):
            raise Decline(f"`{name}` has work that must stay eager")
        if function.graph:
            decorate(conversion.draft, function, conversion.options)
        elif conversion.options or (conversion.needs_decorator and not is_keras_step):
            raise Decline(f"`{name}` would need a decorator")
        version, key = version.after(conversion.draft.repair("")), key_after(key, conversion)
    raise Decline(f"`{name}` would still have a hazard")
