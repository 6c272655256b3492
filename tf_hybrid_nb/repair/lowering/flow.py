"""Follow lifted values through a function and all that it calls, and collect the rewrites.

Each function is walked with its parameters joined over all its calls, until they stop changing: there is one text to
rewrite, so it must be right for each of them.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from functools import reduce

from tf_hybrid_nb.analysis.domain.values import Value
from tf_hybrid_nb.edit.code import Decline, Filler
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.aliases import Locals, ancestors
from tf_hybrid_nb.repair.lowering.analysed import NOTHING_KNOWN, described, is_tensorflows, join, lifted, unwritten
from tf_hybrid_nb.repair.lowering.handlers import caught_as
from tf_hybrid_nb.repair.lowering.statements import Statements
from tf_hybrid_nb.repair.lowering.terms import NONE, Term
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.trees import walk

_MOST_PASSES = 5


@dataclass
class Found:
    """What one pass found in one function."""

    rewrites: dict[ast.AST, Filler] = field(default_factory=dict)
    declined: dict[ast.stmt, str] = field(default_factory=dict)
    changes: dict[ast.AST, str] = field(default_factory=dict)
    cut_gradient: bool = False

    def write(self, node: ast.AST, new: Filler) -> None:
        self.rewrites.pop(node, None)
        if new is not node:
            self.rewrites[node] = new


@dataclass
class Entry:
    """One function that the graph runs."""

    parameters: dict[str, Term] = field(default_factory=dict)
    result: Term = NOTHING_KNOWN
    taped: bool = False
    captured: dict[str, Term] = field(default_factory=dict)  # its lifted locals, for the functions inside it
    calls: dict[ast.Call, tuple[Definition, bool]] = field(
        default_factory=dict
    )  # the caller; whether it alone is called
    found: Found = field(default_factory=Found)


class Flow:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion = conversion
        self.traced_function = conversion.function
        self.reported = {hazard.site.node for hazard in conversion.hazards}
        self.entries: dict[Definition, Entry] = {}
        self.taped = False  # a tape could see what is computed here
        self._stack: list[Definition] = []
        self._walked: set[Definition] = set()
        self._unsettled = False

    def run(self) -> None:
        root, traces = self.conversion.definition, self.traced_function.traces
        parameters = {
            name: described(t.arguments[name] for t in traces if name in t.arguments) for name in root.parameters
        }
        for name, node in root.parameters.items():
            if node in self.conversion.lifted:
                parameters[name] = lifted(parameters[name], self.conversion.lifted[node])
            if node in self.conversion.counters:
                parameters[name] = replace(parameters[name], span=spans.SIZE)
        troubled = {step.definition for hazard in self.conversion.hazards for step in hazard.event.context.chain}
        reached = sorted(self.traced_function.reached, key=lambda each: each.site.span)
        for _ in range(_MOST_PASSES):
            self._walked, self._unsettled = set(), False
            self.taped = self._may_be_taped()
            self.enter(root, parameters)
            self.taped |= any(trace.has_tape for trace in traces)
            for definition in reached:  # those that no call in the text enters
                if definition not in self._walked and (definition in troubled or self._outer_names(definition)):
                    self._enter_callback(definition)
            if not self._unsettled:
                return
        raise Decline("the dtypes that the functions pass each other do not settle")

    def _enter_callback(self, definition: Definition) -> None:
        """Its result is not followed. Only TensorFlow and Keras take a tensor there as they took the array."""
        analysis = self.conversion.analysis
        if not self.enter(definition, {}).holds_lifted or definition not in analysis.functions:
            return
        for site in (each.site for each in analysis.functions[definition].calls if each.site):
            is_called_back = isinstance(site.node, ast.Call) and is_tensorflows(analysis.eager(site.node.func))
            if definition.is_special or not is_called_back:
                raise Decline(f"{quote(site)} would get a tensor from `{definition.name}`")

    def enter(
        self, definition: Definition, parameters: dict[str, Term], call: ast.Call | None = None, alone: bool = True
    ) -> Term:
        entry = self.entries.setdefault(definition, Entry())
        if call:
            entry.calls[call] = self._stack[-1], alone
        before = dict(entry.parameters)
        newly_taped, entry.taped = self.taped > entry.taped, self.taped or entry.taped
        for name, term in parameters.items():
            entry.parameters[name] = join(before[name], unwritten(term)) if name in before else unwritten(term)
        if definition in self._walked:
            self._unsettled |= entry.parameters != before or newly_taped
            return entry.result
        self._walked.add(definition)
        self._stack.append(definition)
        entry.found, taped, self.taped = Found(), self.taped, entry.taped
        names = dict.fromkeys(definition.parameters, NOTHING_KNOWN) | entry.parameters
        results = Statements(self, names, self._outer_names(definition)).body(definition.node.body)
        self._stack.pop()
        self.taped = taped
        entry.result = reduce(join, results) if results else NONE
        return entry.result

    @property
    def found(self) -> Found:
        return self.entries[self._stack[-1]].found

    def recorded(self, node: ast.AST, term: Term) -> Term:
        """Note how the rewrite of this node may differ, which makes the repair unsafe."""
        if term.inexact:
            self.found.changes[node] = term.inexact
        elif term.raises and (caught := caught_as(self.conversion.analysis, term.raises)):
            self.found.changes[node] = f"the notebook catches `{caught}`, and a graph raises TensorFlow's error instead"
        return replace(term, inexact=None, raises=None) if term.inexact or term.raises else term

    def _may_be_taped(self) -> bool:
        """Whether a caller's tape could see the function. For one that nobody calls yet, any tape could."""
        function = self.traced_function
        by_library = function.definition.name.endswith(".call") or any(
            call.site is None and call.role != "assumed" for call in function.calls
        )
        unknown = not function.called and not function.has_tape
        return by_library or unknown or any(call.taped for call in function.calls)

    def traced(self, node: ast.AST) -> list[Value]:
        return self.traced_function.traced(node)

    def reaches(self, node: ast.AST) -> bool:
        """Whether a trace runs it. Code without names leaves no values, and counts as run."""
        named = [each for each in walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)]
        return not named or any(self.traced(each) for each in named)

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._stack[-1].source.parents.get(node)

    def remember(self, scope: Statements) -> None:
        captured = self.entries[self._stack[-1]].captured
        for name, term in scope.names.items():
            if term.holds_lifted:
                captured[name] = join(captured.get(name, term), term)

    def _outer_names(self, definition: Definition) -> dict[str, Term]:
        if not any(entry.captured for each, entry in self.entries.items() if each is not definition):
            return {}
        around = set(ancestors(definition.source, definition.node))
        names: dict[str, Term] = {}
        for each, entry in self.entries.items():
            if each.node in around:
                names |= entry.captured
        own = definition.scope.binders.keys()
        used = {node.id for node in walk(definition.node) if isinstance(node, ast.Name)} if names else set()
        return {name: term for name, term in names.items() if name in used - own}

    @property
    def locals(self) -> Locals:
        user_calls = {call for entry in self.entries.values() for call in entry.calls}
        return Locals(self._stack[-1], user_calls, self.traced)
