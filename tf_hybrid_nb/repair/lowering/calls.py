"""Calls: of the table's functions, of array methods, of Python's builtins, of TensorFlow and of the user's own code."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from tf_hybrid_nb.analysis.domain.values import Instance
from tf_hybrid_nb.analysis.models import distributions
from tf_hybrid_nb.edit.code import Code, Decline, Filler, code, patched
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import handover, spans, text
from tf_hybrid_nb.repair.lowering.analysed import (
    Callee,
    callees,
    element_of,
    join,
    library_name,
    lifted_copy,
    seeded_at,
)
from tf_hybrid_nb.repair.lowering.operators import OVERFLOWS, beside_tensors, converted_for
from tf_hybrid_nb.repair.lowering.table import ROWS, Row
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    NUMERIC,
    ZERO,
    Term,
    cast,
    formula,
    known,
    listed,
    literal,
    positions_in,
)
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

if TYPE_CHECKING:
    from tf_hybrid_nb.repair.lowering.expressions import Expressions

_STATIC = ("numpy.shape", "numpy.ndim", "builtins.len")  # they read the shape alone
_DURATION = "the time between two readings of the clock may leave out work, which a graph is free to reorder"
_STREAMS = ("sys.stdout", "sys.stderr")
_PLAIN_CALL = re.compile(r"(\$tf[\w.]+)\(((?:(?:\w+=)?\$\w+(?:, )?)*)\)")


class Call:
    """One call, with its arguments as terms."""

    def __init__(self, scope: Expressions, node: ast.Call) -> None:
        self.scope, self.flow, self.node = scope, scope.flow, node
        self.owner = scope.term(node.func.value) if isinstance(node.func, ast.Attribute) else None
        self.method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        self.given = {each: scope.term(each) for each in (*node.args, *(keyword.value for keyword in node.keywords))}
        self.head = node.func if self.owner else scope.term(node.func).code

    @property
    def arguments(self) -> list[Term]:
        if any(isinstance(each, ast.Starred) for each in self.node.args):
            raise Decline("arguments are passed with `*`")
        return [self.given[each] for each in self.node.args]

    @property
    def keywords(self) -> dict[str, Term]:
        if any(keyword.arg is None for keyword in self.node.keywords):
            raise Decline("arguments are passed with `**`")
        return {keyword.arg or "": self.given[keyword.value] for keyword in self.node.keywords}

    def mark_arrays(self, name: str) -> None:
        """Those among the arguments that must match a tensor's dtype."""
        if self.owner and self.owner.variable and self.method.startswith("assign"):
            nodes, peer = list(self.given)[:1], self.owner
        elif name == "tensorflow.convert_to_tensor":
            nodes, peer = list(self.given)[:1], Term("", "tensor")
        else:
            nodes, peer = handover.matched(name, self.node), NONE
        self.given |= zip(nodes, beside_tensors([*map(self.given.__getitem__, nodes), peer]), strict=False)

    def settle(self) -> None:
        self.given = {node: self.scope.settle(term) for node, term in self.given.items()}

    def in_place(self) -> Filler:
        """The call as it stands, with what has changed in its parts."""
        parts = [(node, term.code) for node, term in self.given.items()]
        if self.owner and isinstance(self.node.func, ast.Attribute):
            return patched(self.node, [(self.node.func.value, self.owner.code), *parts])
        return patched(self.node, [(self.node.func, self.head), *parts])

    def as_analysed(self) -> Term:
        return replace(self.scope.as_analysed(self.node), code=self.in_place())


def called(scope: Expressions, node: ast.Call) -> Term:
    call, found = Call(scope, node), scope.flow.traced(node.func)
    owner, name = call.owner, library_name(found) or ""
    if node in call.flow.reported:
        call.mark_arrays(name)
    any_lifted = any(term.holds_lifted for term in call.given.values())
    lacks_value = any(term.lacks_value for term in call.given.values())
    if entered := callees(found):
        return _user_call(call, entered)
    if owner and (result := _method(call, owner, any_lifted, lacks_value)):
        return result
    if name in ("builtins.print", "tensorflow.print") and (any_lifted or node in call.flow.reported):
        return _print(call, by_python=name == "builtins.print")
    if name.startswith("builtins.") and lacks_value and not node.args and name != "builtins.dict":
        raise Decline("a builtin is given a tensor by keyword")
    if name in ROWS and (node in call.flow.reported if ROWS[name].draws else lacks_value):
        if name != "builtins.sum" or call.arguments[0].is_tensor:
            return _from_table(call, ROWS[name], call.arguments)
    elif name in ("builtins.str", "builtins.format") and lacks_value:
        value, *spec = call.arguments
        piece = text.formatted(value, str(literal(spec[0]))) if spec else text.shown(value, bare=False)
        return text.text([piece])
    elif name in ("tensorflow.constant", "tensorflow.convert_to_tensor") and (any_lifted or node in call.flow.reported):
        call.settle()
        return scope.settle(handover.as_tensor(call.arguments, call.keywords))
    if name in _STATIC and all(term.kind in (*NUMERIC, "sequence", "mapping") for term in call.given.values()):
        return call.as_analysed()
    if not any_lifted and not (node in call.flow.reported and len(handover.matched(name, node)) > 1):
        if lacks_value and name.startswith(("numpy.", "scipy.", "math.")) and node in call.flow.reported:
            raise Decline(f"`{name}` has no counterpart in the table")
        result = call.as_analysed()
        if name in ("tensorflow.one_hot", "tensorflow.sequence_mask", "tensorflow.stop_gradient"):
            return replace(result, inert=len(node.args) <= 2 and not node.keywords)
        return replace(result, span=_span(call, name, result))
    call.settle()
    if name.startswith("builtins."):
        return _builtin(call, name.removeprefix("builtins."))
    if not name.startswith(("tensorflow.", "keras.", "tf_keras.")):
        raise Decline(f"`{name or unparse(node.func)}` would be given a tensor")
    by_keyword = {keyword.value: keyword.arg for keyword in node.keywords}
    call.given = handover.to_tensorflow(name, call.given, by_keyword, handover.matched(name, node))
    result = call.as_analysed()
    result = replace(result, span=_span(call, name, result))
    is_tensorflows = result.lifted and node not in call.flow.conversion.lifted
    return replace(result, kind="tensor", lifted=False) if is_tensorflows else result


def _span(call: Call, name: str, result: Term) -> spans.Span | None:
    """What is known of the values of a library call that stays as it is."""
    short, given = name.rpartition(".")[2], [call.given[each] for each in call.node.args]
    if not given or not name.startswith(("tensorflow.", "numpy.", "builtins.")):
        return result.span
    if short in ("range", "arange") and len(given) == 1 and given[0].dtype in dtypes.INTEGERS:
        return spans.SIZE._replace(high=max(0, given[0].bounds.high - 1))
    if short in ("argmax", "argmin") and name.startswith("tensorflow.") and ".numpy." not in name:
        axis = next((call.given[each.value] for each in call.node.keywords if each.arg in ("axis", None)), ZERO)
        return positions_in(given[0], given[1] if len(given) > 1 else axis)
    if short in ("argmax", "argmin", "argsort", "categorical", "count_nonzero", "size"):
        return spans.SIZE
    keeps_sign = short in ("reduce_sum", "reduce_mean") and given[0].bounds.low >= 0
    return spans.non_negative(result.dtype) if keeps_sign or short == "norm" else result.span


def _from_table(call: Call, row: Row, arguments: list[Term]) -> Term:
    if row.draws and any(call.flow.traced(made) for made in seeded_at(call.flow.traced(call.node.func))):
        raise Decline("the generator is seeded anew on each call, so its draws repeat")
    if row.name == "builtins.int" and call.node in call.flow.reported and arguments[0].dtype == "int32":
        arguments = [cast(arguments[0], "int64")]  # what is computed from it may not fit
    result = row.apply(arguments, call.keywords)
    if result.kind == "tensor" and any(each.live for each in arguments):
        result = row.apply([call.scope.settle(each) for each in arguments], call.keywords)
    if (
        row.name == "time.time"
        and sum(getattr(each.event, "action", None) == "clock" for each in call.flow.conversion.hazards) > 1
    ):
        result = replace(result, inexact=_DURATION)
    if arguments and arguments[0].code is result.code:
        result = replace(result, variable=arguments[0].variable)
    analysed = call.scope.as_analysed(call.node)
    rank = analysed.rank if result.rank is None and result.kind == analysed.kind else result.rank
    return replace(result, code=_with_its_layout(call.node, result.code), rank=rank)


def _with_its_layout(node: ast.Call, new: Filler) -> Filler:
    """A call over several lines keeps them, and its comments, where only the name and the arguments change."""
    match = _PLAIN_CALL.fullmatch(new.template) if isinstance(new, Code) and node.lineno != node.end_lineno else None
    if not match or not isinstance(new, Code) or not isinstance(node.func, ast.Attribute | ast.Name):
        return new
    holes = re.findall(r"(?:(\w+)=)?\$(\w+)", match[2])
    if [keyword for keyword, _ in holes] != [*("" for _ in node.args), *(keyword.arg for keyword in node.keywords)]:
        return new
    places, fillers = [*node.args, *(keyword.value for keyword in node.keywords)], dict(new.fillers)
    patches = [(place, fillers[hole]) for place, (_, hole) in zip(places, holes, strict=True)]
    stays_put = all(set(code("$it", it=it).originals()) <= set(walk(place)) for place, it in patches)
    return patched(node, [(node.func, code(match[1])), *patches]) if stays_put else new


def _method(call: Call, owner: Term, any_lifted: bool, lacks_value: bool) -> Term | None:
    name = call.method
    if owner.kind == "tensor" and name == "numpy" and owner.lacks_value:
        if owner.dtype == "string":
            raise Decline("the bytes of a string tensor are not rewritten")
        return lifted_copy(owner)
    if owner.kind == "array" and (owner.lifted or lacks_value):
        if f"ndarray.{name}" not in ROWS:
            raise Decline(f"the array method `{name}` has no counterpart in the table")
        return _from_table(call, ROWS[f"ndarray.{name}"], [owner, *call.arguments])
    if owner.kind == "text" and name == "format" and lacks_value:
        return text.str_format(owner, call.arguments, call.keywords)
    if owner.kind == "tensor" and name.startswith("assign") and any_lifted:
        call.settle()
        call.given = {node: converted_for(term, owner) for node, term in call.given.items()}
        return Term(call.in_place(), "tensor", owner.dtype, owner.rank, variable=owner.variable)
    if distributions.takes_a_value(name) and (any_lifted or call.node in call.flow.reported):
        return _of_a_distribution(call)
    if owner.kind == "mapping" and owner.holds_lifted and name in ("values", "keys", "items"):
        value, key = reduce(join, owner.parts), Term("", "other")
        element = {"values": value, "keys": key, "items": Term("", "sequence", items=(key, value))}[name]
        return Term(call.in_place(), "sequence", element=element, lazy=True)
    if name == "append" and owner.kind == "sequence" and isinstance(owner.code, ast.Name):
        return _append(call, owner.code.id, owner) if any_lifted or owner.holds_lifted else None
    if owner.holds_lifted:
        raise Decline(f"`{name}` would be called on a tensor")
    return None


def _of_a_distribution(call: Call) -> Term | None:
    """It converted an array or a number to its own dtype."""
    found = call.flow.traced(getattr(call.node.func, "value", call.node))
    known = [each for each in found if isinstance(each, Instance) and distributions.is_one(each)]
    if not known or len(known) < len(found) or len(call.given) != 1:
        return None
    call.settle()
    if not all(map(distributions.takes_any_dtype, known)):
        wanted = set(map(distributions.float_dtype, known))
        peer = Term("", "tensor", wanted.pop() if len(wanted) == 1 else None)
        ((node, term),) = call.given.items()
        call.given = {node: converted_for(beside_tensors([term, peer])[0], peer)}
    return replace(call.as_analysed(), kind="tensor", lifted=False)


def _append(call: Call, name: str, items: Term) -> Term:
    if name not in call.scope.names or not call.flow.locals.is_private(name, call.node):
        raise Decline("a tensor would be stored where an array or a number was")
    call.settle()
    held = call.scope.names[name]
    parts = [*(held.parts if held.kind == "sequence" else items.parts), *call.arguments]
    call.scope.names[name] = Term("", "sequence", element=reduce(join, parts, parts[0]))
    return Term(call.in_place(), "other", constant=None)


def _print(call: Call, *, by_python: bool) -> Term:
    stream = next((keyword.value for keyword in call.node.keywords if keyword.arg == "file"), None)
    if stream and library_name(call.flow.traced(stream)) not in _STREAMS:
        raise Decline("a graph prints to standard output or standard error only")
    new, exact = text.printed(call.arguments, call.keywords, by_python=by_python)
    in_graph = by_python and call.flow.traced_function.graph
    return Term(new, "other").unless(not in_graph, text.PRINTS_EACH_CALL).unless(exact, text.PRINTS_DIFFERENTLY)


def _builtin(call: Call, name: str) -> Term:
    arguments = call.arguments
    whole = Term("", "number", "int64", 0)
    if name == "abs" and arguments[0].kind in NUMERIC and arguments[0].dtype != "bool":
        wraps = arguments[0].kind != "number" and arguments[0].dtype not in dtypes.FLOATS
        return replace(
            arguments[0].written(call.in_place()), span=None if wraps else spans.absolute(arguments[0].bounds)
        )
    if name == "range" and all(each.rank == 0 for each in arguments):
        call.given = {node: handover.defaulted(term) for node, term in call.given.items()}
        counter = replace(whole, dtype="int32", lifted=True, span=spans.SIZE if len(arguments) == 1 else spans.COUNT)
        return Term(call.in_place(), "sequence", element=counter, lazy=True)
    if name in ("zip", "enumerate", "list", "tuple", "reversed"):
        elements = [element_of(each) for each in arguments[: None if name == "zip" else 1]]
        together = Term("", "sequence", items=(*[whole][: name == "enumerate"], *elements))
        return Term(
            call.in_place(),
            "sequence",
            element=together if name in ("zip", "enumerate") else elements[0],
            lazy=name not in ("list", "tuple"),
        )
    if name == "sum" and len(arguments) == 1 and (item := element_of(arguments[0])).dtype != "bool":
        return _sum_of_numbers(call, item) if item.kind == "number" else item.written(call.in_place())
    if name in ("ValueError", "RuntimeError", "AssertionError", "Exception"):
        return Term(call.in_place(), "other")
    raise Decline(f"`{name}` would be given a tensor")


def _sum_of_numbers(call: Call, item: Term) -> Term:
    """Python adds in 64 bits or more."""
    wide = "int64" if known(item.dtype) in dtypes.INTEGERS else "float64"
    new, widened = call.in_place(), cast(item.at("part"), wide)
    if item.dtype != wide:
        new = formula("sum($widened for part in $parts)", widened=widened, parts=listed(call.arguments[0]))
    total = replace(widened.written(new), span=spans.non_negative(wide) if item.bounds.low >= 0 else None)
    return total.unless(wide == "float64" or item.bounds.fits("int32"), OVERFLOWS)


def _user_call(call: Call, entered: list[Callee]) -> Term:
    call.settle()
    results = []
    for callee in entered:
        if callee.through_keras:
            call.given = {node: handover.defaulted(term) for node, term in call.given.items()}
        bound = {} if callee.through_keras else _parameters(call, callee)
        results.append(call.flow.enter(callee.definition, bound, call.node, alone=len(entered) == 1))
    result, analysed = reduce(join, results), call.as_analysed()
    use_ours = result.holds_lifted or (result.kind == "tensor" and (analysed.kind != "tensor" or not analysed.dtype))
    return replace(result, code=analysed.code) if use_ours else analysed


def _parameters(call: Call, callee: Callee) -> dict[str, Term]:
    """The arguments by parameter. One that cannot be placed must not be lifted."""
    signature = callee.definition.node.args
    positional = [each.arg for each in (*signature.posonlyargs, *signature.args)][callee.bound :]
    named = {*positional, *(each.arg for each in signature.kwonlyargs)}
    placed: dict[ast.expr, str] = {}
    for node, name in zip(call.node.args, positional, strict=False):
        if isinstance(node, ast.Starred):
            break
        placed[node] = name
    placed |= {keyword.value: keyword.arg or "" for keyword in call.node.keywords if keyword.arg in named}
    if any(term.holds_lifted for node, term in call.given.items() if node not in placed):
        raise Decline("an array is passed through `*` or `**`")
    return {name: call.given[node] for node, name in placed.items()}
