"""One function on its way to being a graph. A rule names its repairers, each of which is like this one:

    def keep_the_written_array(conversion: Conversion, hazard: Hazard) -> None:
        call = hazard.site.node
        if not isinstance(call.func.value, ast.Name):
            raise Decline("the array has no name to rebind")
        conversion.draft.replace(call, code("$name = $call", name=call.func.value, call=call))

A repair is called once for each hazard of its rule, those with a `root` included. It either writes on
`conversion.draft` or raises `Decline`, which takes back what it wrote. Equal rewrites count once, so hazards that
share a cause, such as two reads of one counter, may each write the whole repair, and so may two functions that share
a helper. For that, take new names from `conversion.name_for`. A rule may have several repairs: the first that does
not decline is used.

The repairs in `lowering` run last, over everything that the function reaches. They follow each value that was an array
or a Python number and is now a tensor, and cast it where eager execution converted it. A repair that makes such a
value (`predict` to a direct call) hands it over with `conversion.lift(node)`.

A repair that makes a number a `tf.Variable` says so with `conversion.promote`, so that a trial can do the same.

The planner analyses the result again. It keeps a conversion only if no hazard is left, at once or after further
repairs.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.edit.code import Decline, Filler
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.report import Promotion
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site

_SAID_BY_REPAIRS = ("options", "lifted", "moved", "needs_decorator", "renamed")


class Wait(Decline):
    """Raised by a repair that needs others to go first. The next round asks it again."""


@dataclass(frozen=True)
class Outcome:
    """How the repair of one hazard went."""

    declined: str | None = None
    changes: tuple[str, ...] = ()
    deferred: bool = False  # the other repairs may remove it, and the next analysis tells


@dataclass(eq=False)
class Conversion:
    function: FunctionFacts
    hazards: list[Hazard]  # all of the function's
    draft: Draft
    together: frozenset[Definition]  # it, and the other functions that become graphs in the same draft
    options: dict[str, Filler] = field(default_factory=dict)  # for `tf.function`; the user's own are never overwritten
    lifted: dict[ast.AST, str | None] = field(default_factory=dict)
    counters: set[ast.AST] = field(default_factory=set)  # lifted parameters that are never negative
    names: dict[Hashable, str] = field(default_factory=dict)  # shared by the conversions of one draft
    moved: set[ast.stmt] = field(default_factory=set)  # statements that a repair has taken out of the graph
    promoted: list[Promotion] = field(default_factory=list)
    is_new: bool = False  # it has a decorator, but only from an earlier round of this same fix
    is_keras_step: bool = False  # only Keras calls it, and takes its result as tensors
    needs_decorator: bool = False  # without it, the edits would change what eager execution does
    renamed: str | None = None  # the graph's name, where an eager shell has taken over the function's

    def __post_init__(self) -> None:
        function = self.function
        bodies = (each.source for each in function.reached)
        callers = (call.site.source for call in function.calls if call.site)
        self.draft.look_in([function.definition.source, *bodies, *callers])

    @classmethod
    def alone(
        cls, analysis: Analysis, function: FunctionFacts, hazards: list[Hazard], *, is_new: bool = False
    ) -> Conversion:
        return cls(function, hazards, Draft(analysis), frozenset({function.definition}), is_new=is_new)

    @property
    def was_graph(self) -> bool:
        """Whether the user made it one. What it does today is then what a graph does."""
        return self.function.graph is not None and not self.is_new

    @property
    def analysis(self) -> Analysis:
        return self.draft.analysis

    @property
    def definition(self) -> Definition:
        return self.function.definition

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """As `Draft.attempt`, and for what the repairs have said here too."""
        before = {name: copy(value) for name, value in vars(self).items() if name in _SAID_BY_REPAIRS}
        try:
            with self.draft.attempt():
                yield
        except Decline:
            vars(self).update(before)
            raise

    def lift(self, node: ast.AST, dtype: str | None = None) -> None:
        """Say that an expression or a parameter now gives tensors. Arrays keep their dtype; a number needs one."""
        self.lifted[node] = dtype

    def promote(self, first: Site, dtype: str) -> None:
        """Say that the number which is first assigned here becomes a variable, so that a trial makes one of it."""
        node, scope = first.node, list[str]()
        while (node := first.source.parents[node]) is not first.source.tree:
            scope[:0] = [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
        if (promotion := Promotion(tuple(scope), ast.unparse(first.node), dtype)) not in self.promoted:
            self.promoted.append(promotion)

    def name_for(self, key: Hashable, wanted: str) -> str:
        """A fresh name, the same for each repair that asks with this key."""
        if key not in self.names:
            self.names[key] = self.draft.fresh_name(wanted)
        return self.names[key]
