"""A new graph must not outlive what it froze when a cell runs again.

A plain decorator is enough where the cell that calls the graph also makes it, or no other cell changes what it holds.
Otherwise each cell that calls it makes it anew:

    train_step = tf.function(train_step.python_function)

Where those cells cannot be edited, or reach it under another name, an eager shell does so, once it finds that
something has been replaced.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field

from tf_hybrid_nb.analysis.domain.events import Creation
from tf_hybrid_nb.analysis.domain.facts import Analysis, Call, FunctionFacts, Read
from tf_hybrid_nb.analysis.domain.heap import Slot
from tf_hybrid_nb.analysis.domain.lattice import members, options
from tf_hybrid_nb.analysis.domain.values import Function, Instance, Items, Object, Py, Scope, Symbol, Value
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Code, Decline, Filler, call, code, string_literal
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.decorator import outer_decorators
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.repair.lowering import callers
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.source import Site

Options = Mapping[str, Filler]

_RENEWAL = "$graph = $made  # trace again, in case other cells have changed"
_GUARD = """\
# A graph keeps what it saw while tracing, so make it again when a cell has replaced one of these.
$held = $values
if $held != getattr($graph, "held", None):
    $graph = $made
    $graph.held = $held"""
_HAS_OWN_SCOPE = re.compile(r"^\s*%%(timeit|memit)", re.MULTILINE)
_MAKE_VARIABLES = ("layer", "optimizer", "module", "object")


@dataclass
class Exposure:
    """What other cells can change behind a graph's back."""

    calls: list[Call] = field(default_factory=list)
    reads: dict[Slot, Read] = field(default_factory=dict)
    parameters: dict[str, None] = field(default_factory=dict)  # a new object there may make variables


def exposure(analysis: Analysis, function: FunctionFacts) -> Exposure | None:
    """None where a plain decorator is enough."""
    document, found = analysis.document, Exposure()
    if len(analysis.sources) < 2 or not document.keeps_callers:
        return None
    frozen = dict(_frozen(analysis, function))
    # A kernel's history lacks the cells that have not run yet, and the loop may be in one of those.
    has_later_calls = document.edits_one_cell and not any(each.around.looped for each in function.calls)
    for each in function.calls:
        home = _home(analysis, each)
        statement = each.around.statement
        if not has_later_calls and (not statement or analysis.index(statement.source) == home):
            continue
        reads = {slot: read for slot, read in frozen.items() if analysis.writers.get(slot, {None}) - {home}}
        parameters = [name for name, value in _arguments(each) if any(_objects(analysis, value, home))]
        if reads or parameters:
            found.calls.append(each)
            found.reads |= reads
            found.parameters |= dict.fromkeys(parameters)
    return found if found.calls else None


def _frozen(analysis: Analysis, function: FunctionFacts) -> Iterator[tuple[Slot, Read]]:
    """What the traces read and a cell sets, or will. Imports are left out: a second one gives the same."""
    for trace in function.traces:
        for slot, read in trace.reads.items():
            is_import = read.binding is not None and isinstance(read.binding.value, Symbol | Scope)
            is_set_later = read.binding is None and _is_global(slot, read) and not hasattr(builtins, str(slot[1]))
            is_set = slot in analysis.writers or (is_set_later and analysis.document.edits_one_cell)
            if is_set and not is_import and slot not in trace.written:
                yield slot, read


def _is_global(slot: Slot, read: Read) -> bool:
    return isinstance(slot[0], Scope) and isinstance(read.site.node, ast.Name) and not read.site.source.path


def _home(analysis: Analysis, each: Call) -> int | None:
    """The cell whose run makes the graph anew. Each instance has a graph of its own for a method."""
    function = each.signature[0]
    assert isinstance(function, Function)
    owner = _receiver(each) or function
    home = analysis.maker(owner)
    return analysis.index(each.definition.source) if home is None and each.role == "assumed" else home


def _receiver(each: Call) -> Instance | None:
    first = next(iter(each.arguments.values()), None)
    return first if each.definition.cls and isinstance(first, Instance) and first.cls else None


def _arguments(each: Call) -> list[tuple[str, Value]]:
    return list(each.arguments.items())[_receiver(each) is not None :]


def _objects(analysis: Analysis, value: Value, home: int | None) -> Iterator[Instance]:
    """The models and optimizers in it that another cell made."""
    for each in options(value):
        if isinstance(each, Items):
            yield from (found for member in members(each) for found in _objects(analysis, member, home))
        elif isinstance(each, Instance) and each.kind in _MAKE_VARIABLES and analysis.maker(each) not in (home, None):
            yield each


def _remade(graph: str, options: Options) -> Code:
    return call("$tf.function", f"{graph}.python_function", **options)


# In the cells that call it


def renew_in_calling_cells(draft: Draft, function: FunctionFacts, exposed: Exposure, name: str, given: Options) -> None:
    """`name` is that of the `def` with the decorator, which may stand behind a shell. Raises `Decline`."""
    analysis, definition = draft.analysis, function.definition
    is_hidden = name == definition.short_name and outer_decorators(definition)
    if analysis.document.edits_one_cell or definition.parent or is_hidden:
        raise Decline("the graph cannot be made anew from outside")
    first: dict[tuple[object, str], Site] = {}
    for each in exposed.calls:
        statement = each.around.statement
        if not statement or _HAS_OWN_SCOPE.search(statement.source.text):
            raise Decline("the cell that calls it cannot rebind its name")
        if name == definition.short_name and _may_be_held(analysis, each, statement):
            raise Decline("the old graph is held under another name")
        graph = f"type({_name_of_receiver(analysis, each, statement)}).{name}" if definition.cls else name
        first.setdefault((statement.source, graph), statement)
    for (_, graph), (source, node) in first.items():
        body = source.tree.body
        starts = (layout.statement_span(source, each)[0] for each in body[body.index(node) :: -1])  # type: ignore[arg-type]
        start = next(layout.line_start(source, at) for at in starts if _is_first_on_its_line(Site(source, node), at))
        start = layout.above_comments(source, start)
        start += len(layout.indent_at(source, start))
        draft.replace_range(source, start, start, code(f"{_RENEWAL}\n", graph=graph, made=_remade(graph, given)))


def _is_first_on_its_line(statement: Site, offset: int) -> bool:
    return layout.starts_line(statement.source, offset) or offset == 0


def _may_be_held(analysis: Analysis, each: Call, statement: Site) -> bool:
    """Whether the call may go through a reference that an earlier statement took."""
    name, node = each.definition.short_name, each.site and each.site.node
    if name in ("__call__", "call"):
        return False
    is_by_name = isinstance(node, ast.Call) and syntax.last_key(node.func) == name
    taken = [site for site in callers.mentions(analysis, each.definition) if not callers.is_callee(site)]
    if is_by_name and not taken:
        return False
    return not taken or not all(syntax.inside(site.node, [statement.node]) for site in taken)


def _name_of_receiver(analysis: Analysis, each: Call, statement: Site) -> str:
    """A global that holds the instance. Its class's name would not do: that cell may have run again."""
    receiver, position = _receiver(each), analysis.index(statement.source) or 0
    overriding = [cls for cls in (receiver.cls.mro if receiver and receiver.cls else ()) if _defines(cls, each)]
    if not overriding or not overriding[0].site or overriding[0].site.node is not each.definition.cls:
        raise Decline("a subclass has a method of the same name")
    bound: dict[Hashable, Value | None] = {}
    for log in analysis.logs[:position]:
        bound |= {key: it and it.value for (owner, key), it in log.writes.items() if isinstance(owner, Scope)}
    rebound = {key for owner, key in analysis.logs[position].writes if isinstance(owner, Scope)}
    for name, value in bound.items():
        if value is receiver and isinstance(name, str) and name not in rebound:
            return name
    raise Decline("no name holds the instance")


def _defines(cls: Object, each: Call) -> bool:
    return each.definition.short_name in cls.slots


# In a shell


def renew_when_replaced(conversion: Conversion, exposed: Exposure, given: Options, *, has_shell: bool) -> None:
    """For a function that has its decorator. With `has_shell`, only one eager function calls it. Raises `Decline`."""
    function, definition, draft = conversion.function, conversion.definition, conversion.draft
    sites = {each.site for each in function.calls if each.site}
    host = syntax.holder(next(iter(sites))) if has_shell and len(sites) == 1 else None
    name = definition.short_name if host else conversion.name_for(definition, f"{definition.short_name}_graph")
    taken = (host or definition).scope.locals if host else set(definition.parameters)
    values = _held_values(function, exposed, taken)
    if not values:
        return
    graph, declaration = name, f"{'nonlocal' if definition.parent else 'global'} {name}\n"
    if definition.cls:
        graph, declaration = f"type({next(iter(definition.parameters))}).{name}", ""
    held = "held" if "held" not in taken and "held" not in values else draft.fresh_name("held")
    guard = code(declaration + _GUARD, held=held, values=values, graph=graph, made=_remade(graph, given))
    if host:
        around = syntax.around(next(iter(sites)))
        draft.insert_before(next(each for each in syntax.body_of(host) if each in around), guard)
    else:
        callers.wrap_in_shell(conversion, lambda inner: code("$guard\nreturn $inner", guard=guard, inner=inner))


def _held_values(function: FunctionFacts, exposed: Exposure, taken: set[str]) -> str:
    """A list that stays equal while nothing is replaced. It keeps the objects, so that no id is used again."""
    objects: dict[str, None] = {}
    numbers: dict[str, None] = {}
    for slot, read in exposed.reads.items():
        is_number = read.binding is not None and isinstance(read.binding.value, Py)
        (numbers if is_number else objects)[_path(function, exposed, slot, read, taken)] = None
    for name in exposed.parameters:
        if _has_one_object(exposed, name):
            objects[name] = None
        elif function.events(Creation):
            raise Decline(f"`{name}` is never a model or an optimizer that is made anew")
    listed = f"[(id(each), each) for each in [{', '.join(objects)}]]" if objects else ""
    return " + ".join(filter(None, [listed, f"[{', '.join(numbers)}]" if numbers else ""]))


def _has_one_object(exposed: Exposure, parameter: str) -> bool:
    """Calls that take turns with two objects would make the graph anew each time."""
    by_cell: dict[object, set[Value]] = {}
    for each in exposed.calls:
        cell = each.around.statement and each.around.statement.source
        by_cell.setdefault(cell, set()).update(options(each.arguments[parameter]))
    return all(len(found) == 1 and isinstance(next(iter(found)), Instance) for found in by_cell.values())


def _path(function: FunctionFacts, exposed: Exposure, slot: Slot, read: Read, taken: set[str]) -> str:
    """How the shell reads what the trace froze."""
    (owner, key), node, definition = slot, read.site.node, function.definition
    is_always_read = all(slot in trace.reads for trace in function.traces)
    is_optional = (
        read.binding and read.binding.site and any(type(n) is ast.If for n in syntax.around(read.binding.site))
    )
    if isinstance(owner, Scope) and isinstance(key, str) and isinstance(node, ast.Name) and not read.site.source.path:
        if not owner.is_module:
            is_own_closure = definition.parent and key in definition.scope.free
            return key if is_own_closure else _refuse(read)
        is_plain = is_always_read and not is_optional and key not in taken
        return key if is_plain else f"globals().get({string_literal(key)})"
    if syntax.is_path(node) and syntax.last_key(node) == key and read.binding and is_always_read and not is_optional:
        root = syntax.root_name(node)
        binder = syntax.binder(read.site, root)
        is_global = binder is None and root not in taken and not read.site.source.path
        is_receiver = root == next(iter(definition.parameters), None) and owner is _receiver(exposed.calls[0])
        if is_global or ((is_receiver or binder is definition.node) and _is_steady(exposed, root)):
            return read.site.text
    return _refuse(read)


def _is_steady(exposed: Exposure, root: str) -> bool:
    return root in exposed.calls[0].arguments and _has_one_object(exposed, root)


def _refuse(read: Read) -> str:
    raise Decline(f"no cell changes {quote(read.site)} once the graph has run")
