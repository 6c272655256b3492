"""A Python number becomes a tensor: whether the code can take that, and in which dtype."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from itertools import takewhile

from tf_hybrid_nb.analysis.domain.values import Array, Py, Tensor, Value
from tf_hybrid_nb.analysis.models import distributions
from tf_hybrid_nb.edit.code import Code, Decline, Filler, code
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, syntax
from tf_hybrid_nb.repair.lowering.aliases import ancestors
from tf_hybrid_nb.repair.lowering.analysed import callees
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.unparsing import unparse

# Other operations may keep a number as an attribute (`leaky_relu`), or lose a static shape over it (`zeros`).
_TAKE_TENSORS = {
    *("cast", "constant", "convert_to_tensor", "identity", "stop_gradient", "where", "range", "gather", "print"),
    *("add", "subtract", "multiply", "divide", "truediv", "floordiv", "floormod", "mod", "pow", "scalar_mul"),
    *("abs", "exp", "log", "log1p", "sqrt", "rsqrt", "square", "sin", "cos", "tanh", "sigmoid", "softplus"),
    *("floor", "ceil", "round", "maximum", "minimum", "clip_by_value", "clip_by_norm", "clip_by_global_norm"),
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "logical_and", "logical_or"),
    *("scalar", "histogram", "write", "read", "dropout", "assign", "assign_add", "assign_sub", "update_state"),
}
_TAKE_FLOAT_TENSORS = {"normal", "uniform", "truncated_normal", "fill", "stack"}
_TAKE_A_TENSOR_AT = {"one_hot": 0, "reshape": 0, "expand_dims": 0, "reduce_sum": 0, "roll": 1, "embedding_lookup": 1}
_TAKE_SHAPES = ("keras.random.", "keras.ops.reshape", "keras.ops.zeros", "keras.ops.ones")
_PYTHON_MODULES = ("builtins.", "math.", "numpy.")


def as_tensor(value: Filler, dtype: str) -> Code:
    return code(f"$tf.constant($value, $tf.{dtype})", value=value)


def counts_up(conversion: Conversion, node: ast.expr) -> bool:
    """Whether it is made of literals and of the counters of `range` and `enumerate`, so that it is never negative."""
    match node:
        case ast.Constant(value=int(value)):
            return value >= 0
        case ast.BinOp(op=ast.Add() | ast.Mult()):
            return counts_up(conversion, node.left) and counts_up(conversion, node.right)
        case ast.Name(id=name):
            around = ancestors(conversion.draft.source_of(node), node)
            for loop in takewhile(lambda each: not isinstance(each, ast.FunctionDef | ast.Lambda), around):
                if isinstance(loop, ast.For) and name in scopes.bound([loop]):
                    return name not in scopes.bound(loop.body) and _is_counted_by(conversion, name, loop)
                for each in reversed(getattr(loop, "generators", ())):
                    if name in scopes.bound([each.target]):
                        return _is_counted_by(conversion, name, each)
    return False


def _is_counted_by(conversion: Conversion, name: str, loop: ast.For | ast.comprehension) -> bool:
    match evidence.called_name(conversion, loop.iter), loop.iter, loop.target:
        case "builtins.range", ast.Call(args=[_] | [ast.Constant(), _]), _:
            return True
        case "builtins.enumerate", ast.Call(args=[_] | [_, ast.Constant()], keywords=[]), ast.Tuple(elts=[first, *_]):
            return isinstance(first, ast.Name) and first.id == name
    return False


def dtype_for(conversion: Conversion, values: Sequence[Value], reads: Iterable[Site]) -> str:
    """The dtype that keeps the results. Declines where a read needs a Python number."""
    is_integer = all(isinstance(each, Py) and each.kind == "int" for each in values)
    computes = follow(conversion, reads)
    if is_integer:
        return "int64"
    if all(isinstance(each, Py) and each.kind == "bool" for each in values):
        return "bool"
    seen = (each for node in evidence.traced_nodes(conversion) for each in evidence.traced(conversion, node))
    meets_doubles = any(isinstance(each, Tensor | Array) and each.dtype == "float64" for each in seen)
    return "float64" if computes or meets_doubles else "float32"


def follow(conversion: Conversion, reads: Iterable[Site], *, is_size: bool = False) -> bool:
    """Check each use of the number and of what is computed from it. Says whether Python computes with it."""
    pending, done, computes = list(reads), set(), False
    for read in pending:
        if read.node in done:
            continue
        assert isinstance(read.node, ast.expr)
        definition = _function_around(read)
        nodes = [read.node]
        if definition:
            nodes = syntax.derived(definition, nodes, lambda node: _is_python(conversion, node))
        for site in (read.at(node) for node in nodes if node not in done):
            done.add(site.node)
            if evidence.is_real_tensor(conversion, site.node):  # the name has been given a tensor by then
                continue
            top = _outermost_number(conversion, site)
            computes |= top.node is not site.node or _needs_its_digits(conversion, site)
            pending += _check_use(conversion, site, top, is_size)
    return computes


def _needs_its_digits(conversion: Conversion, site: Site) -> bool:
    """Whether it is changed, shown, or combined with what is a number or an array under eager execution."""
    user = next(each for each in syntax.around(site) if not isinstance(each, ast.Tuple | ast.List | ast.keyword))
    results = evidence.traced(conversion, user)
    by_python = any(
        each.eagerly if isinstance(each, Tensor) else getattr(each, "kind", "") == "str" for each in results
    )
    return by_python or isinstance(user, ast.AugAssign | ast.FormattedValue)


def _function_around(site: Site) -> Definition | None:
    try:
        return syntax.holder(site)
    except Decline:
        return None


def _is_python(conversion: Conversion, node: ast.AST) -> bool:
    return not any(isinstance(each, Tensor) and not each.eagerly for each in evidence.traced(conversion, node))


def _outermost_number(conversion: Conversion, site: Site) -> Site:
    while True:
        above = syntax.parent(site)
        by_python = evidence.called_name(conversion, above).startswith(_PYTHON_MODULES)
        is_formula = by_python or isinstance(above, ast.BinOp | ast.UnaryOp | ast.Compare | ast.BoolOp | ast.IfExp)
        values = evidence.traced(conversion, above)
        if not is_formula or not values or not all(isinstance(each, Py | Array) for each in values):
            return site
        if isinstance(above, ast.BinOp) and isinstance(above.op, ast.Pow):
            _check_power(conversion, above)
        site = site.at(above)


def _check_power(conversion: Conversion, power: ast.BinOp) -> None:
    sides = [value for side in (power.left, power.right) for value in evidence.traced(conversion, side)]
    if all(isinstance(each, Py) and each.kind == "int" for each in sides) and syntax.integer(power.right) != 2:
        raise Decline("a power of integers may overflow in a tensor, and cannot be negative there")


def _check_use(conversion: Conversion, read: Site, top: Site, is_size: bool) -> list[Site]:
    """Gives the reads in the user's functions to which the number is passed."""
    around = syntax.around(read)
    if any(each in conversion.moved for each in around):
        raise Decline("the number is used by a statement that is rewritten as a whole")
    if not conversion.function.traced(read.node):
        if not any(isinstance(each, ast.Call) and _only_shows(each) for each in around):
            raise Decline("the number is used in a branch that the analysis did not enter")
        return []
    call = syntax.call_taking(top)
    if call is None:
        statement = next(each for each in syntax.around(top) if not isinstance(each, ast.Tuple | ast.List | ast.Dict))
        if isinstance(statement, ast.Return) and conversion.function.graph and not is_size:
            raise Decline("the graph returns the number, whose dtype would change")
        return []
    if entered := callees(evidence.traced(conversion, call.func)):
        return [site for callee in entered for site in _reads_of(callee.definition, callee.bound, call, top.node)]
    name = evidence.called_name(conversion, call)
    short = str(syntax.last_key(call.func)) if not name else name.rpartition(".")[2]
    is_float = all(isinstance(each, Py) and each.kind == "float" for each in evidence.traced(conversion, top.node))
    takes = short in _TAKE_TENSORS or (is_float and short in _TAKE_FLOAT_TENSORS) or name.startswith(_PYTHON_MODULES)
    takes = takes or distributions.takes_a_value(short)
    place = _TAKE_A_TENSOR_AT.get(short)
    takes = takes or (place is not None and syntax.inside(top.node, call.args[place : place + 1]))
    if not (takes or (is_size and (evidence.is_operation(conversion, call) or name.startswith(_TAKE_SHAPES)))):
        raise Decline(f"`{short}` may need a Python number")
    return []


def _only_shows(call: ast.Call) -> bool:
    return unparse(call.func).endswith(("print", "summary.scalar", "summary.histogram"))


def _reads_of(definition: Definition, bound: int, call: ast.Call, given: ast.AST) -> list[Site]:
    signature = definition.node.args
    positional = [each.arg for each in (*signature.posonlyargs, *signature.args)][bound:]
    places = [*zip(call.args, positional, strict=False), *((each.value, each.arg) for each in call.keywords)]
    name = next((name for node, name in places if node is given), None)
    if name is None or name not in definition.parameters:
        raise Decline("the number is passed on in a way that is not followed")
    return parameter_reads(definition, name)


def parameter_reads(definition: Definition, name: str) -> list[Site]:
    return [definition.site.at(each) for each in syntax.uses(definition, name) if syntax.is_load(each)]
