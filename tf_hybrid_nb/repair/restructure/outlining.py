"""Extract and split: a core becomes a function, and a call takes its place."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from typing import Literal

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.names import Names
from tf_hybrid_nb.edit.parentheses import TEST, enclosed
from tf_hybrid_nb.edit.pieces import Writer, hides_source
from tf_hybrid_nb.repair.restructure.cores import Core
from tf_hybrid_nb.repair.restructure.naming import feed_names, wanted_names
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.report import Edit, Place
from tf_hybrid_nb.syntax import scopes


@dataclass(eq=False)
class Outline:
    """Edits that make a graph function of a core. It gets its repairs once it has been analysed."""

    kind: Literal["extract", "split", "fuse"]
    core: Core
    name: str  # without the class or function around it
    place: Place
    message: str
    edits: tuple[Edit, ...]
    notes: tuple[str, ...] = ()

    @property
    def has_loop(self) -> bool:
        """Whether one call of its graph runs many steps."""
        return self.kind == "fuse" or bool(self.core.rolled)


def outline(survey: Survey, names: Names, core: Core) -> Outline:
    block, writer = core.block, Writer(survey.analysis, core.block.source)
    home, receiver = _home(core)
    name = names.fresh(*wanted_names(survey, core))
    inputs = [each for each in core.inputs if each != receiver]
    fed = feed_names(survey, core)
    feeds = {name: feed for feed, name in fed.items()}
    outer = writer.indent_of(home)
    inner = outer + writer.step

    # The first statement's comments describe the call that takes its place, unless other work comes between.
    comments_stay = bool(core.body) and not core.hoisted
    body = writer.pieces(core.body, inner, fed | _graph_ranges(writer, core, home))[
        len(writer.above(core.body[0])) if comments_stay else 0 :
    ]
    results = [*core.outputs]
    if core.tail:
        results.append(enclosed(writer.moved_part(core.tail, core.span[-1], inner, fed), TEST))
    if results:
        body.append(f"return {', '.join(results)}")
    header = writer.listed(f"def {name}", [*filter(None, [receiver]), *inputs, *feeds], ":", outer)
    definition = [*writer.decorator(home), writer.compound(header, body, outer)]

    callee = f"{receiver}.{name}" if receiver else name
    arguments = [*inputs, *(writer.source.text_of(feed) for feed in feeds.values())]
    shell = writer.replace(core.span[0], core.span[-1], _shell(writer, names, core, callee, arguments))
    edits = (
        writer.define_before(home, definition),
        *(writer.insert_before(first, f"{each} = None") for each, first in core.unset.items()),
        writer.with_comments(shell, core.span[0]) if core.hoisted else shell,
    )
    start, end = writer.source.span(core.span[0])[0], writer.source.span(core.span[-1])[1]
    place = survey.analysis.place_of(writer.source, start, end)
    notes = (interrupt_note(name),) * bool(core.rolled)
    if block.loops:
        message = f"The tensor work in this loop can move into a graph function, `{name}`. The rest of the loop stays."
        return Outline("extract", core, name, place, message, edits, (*notes, *local_note(core, name)))
    assert block.function
    message = (
        f"`{block.function.definition.name}` mixes Python work with tensor work. It can stay eager, with the same "
        f"signature, around a graph function, `{name}`."
    )
    return Outline("split", core, name, place, message, edits, notes)


def _graph_ranges(writer: Writer, core: Core, home: ast.stmt) -> dict[ast.expr, str]:
    calls = [loop.iter for loop in core.rolled if isinstance(loop.iter, ast.Call)]
    return {each.func: f"{tensorflow_for_loops(writer, home)}.range" for each in calls}


def tensorflow_for_loops(writer: Writer, home: ast.stmt) -> str:
    tensorflow = writer.tensorflow(home)
    if not tensorflow or hides_source(writer.source):
        raise Decline("AutoGraph has to convert the loop")
    return tensorflow


def interrupt_note(name: str) -> str:
    return f"An interrupt takes effect when `{name}` returns."


def _shell(writer: Writer, names: Names, core: Core, callee: str, arguments: list[str]) -> list[str]:
    indent, last = writer.indent_of(core.span[0]), core.span[-1]
    before = writer.pieces(core.hoisted, indent)
    after = [f"{name} = int({name})" for name in core.outputs if name in core.counters]
    after += [piece for each in core.sunk for piece in _sunk(writer, core, each, indent)]
    targets = [*core.outputs]
    if core.tail:
        comments = writer.above(last) if len(core.span) > 1 else []
        if not targets and not after:
            call = writer.listed(callee, arguments, "", indent)
            return [*before, *filter(None, comments), writer.moved(last, indent, {core.tail: call})]
        targets.append(names.fresh(*_tail_names(core.tail, last)))
        after += [*comments, writer.moved(last, indent, {core.tail: targets[-1]})]
    return [*before, writer.listed(assignment(targets, callee), arguments, "", indent), *after]


def _sunk(writer: Writer, core: Core, statement: ast.stmt, indent: str) -> list[str]:
    if not isinstance(statement, ast.For) or statement not in core.remainders:
        return writer.pieces([statement], indent)
    header = f"for {writer.source.text_of(statement.target)} in {writer.source.text_of(statement.iter)}:"
    return [writer.compound(header, writer.pieces(statement.body, indent + writer.step), indent)]


def _tail_names(tail: ast.expr, statement: ast.stmt) -> list[str]:
    match tail, statement:
        case ast.Call(ast.Attribute(attr="gradient")), _:
            return ["gradients", "step_gradients"]
        case _, ast.Assign([ast.Name(name)]):
            return [f"{name}_tensor"]
    return ["output", "step_output"]


def assignment(targets: list[str], value: str) -> str:
    return f"{', '.join(targets)} = {value}" if targets else value


def _home(core: Core) -> tuple[ast.stmt, str | None]:
    """The statement before which the function stands, and for a new method the name of `self`."""
    if core.anchor:
        return core.anchor, None
    function, scope = core.block.function, core.block.scope
    assert function and scope
    cls = function.definition.cls
    if cls is None:
        return scope, None
    receiver = next(iter(function.definition.parameters), None)
    is_static = any(ast.unparse(each) in ("staticmethod", "classmethod") for each in scope.decorator_list)
    if receiver and not is_static and receiver not in scopes.bound(scope.body) and not scope.args.vararg:
        return scope, receiver
    is_private = any(re.search(r"\b__\w*[^\W_]\b", core.block.source.text_of(part)) for part in core.parts)
    if is_private or isinstance(core.block.source.parents[cls], ast.ClassDef):
        raise Decline("the code only works inside its class")
    return cls, None


def local_note(core: Core, name: str, kept: set[str] | None = None) -> tuple[str, ...]:
    lost = sorted(core.assigned - set(core.outputs if kept is None else kept) - {"_"})
    if core.block.scope or not lost:
        return ()
    listed = ", ".join(f"`{each}`" for each in lost)
    return (f"No later code reads {listed}, which {'stays' if len(lost) == 1 else 'stay'} inside `{name}`.",)
