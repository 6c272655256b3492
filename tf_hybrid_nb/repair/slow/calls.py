"""What is known of one call of `predict`, `evaluate` or `fit`, over all the times that it runs."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from tf_hybrid_nb.analysis.domain.facts import Analysis, KerasRun
from tf_hybrid_nb.analysis.domain.lattice import members, options
from tf_hybrid_nb.analysis.domain.values import DictObject, Instance, Items, Py, Shaped, Symbol, Tensor, Value
from tf_hybrid_nb.edit.code import Code, Decline, Filler, code
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.syntax.definitions import FunctionNode
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

KERAS_BATCH = 32
MOST_BATCHES = 32  # past these, the pipeline costs less than the work
ON_BATCH = {"predict": "predict_on_batch", "evaluate": "test_on_batch", "fit": "train_on_batch"}
_POSITIONS = {
    "predict": ("x", "batch_size", "verbose"),
    "evaluate": ("x", "y", "batch_size", "verbose", "sample_weight"),
    "fit": ("x", "y", "batch_size", "epochs", "verbose"),
}
_KEYWORDS = {"predict": (), "evaluate": ("return_dict",), "fit": ("shuffle", "sample_weight", "class_weight")}
_KEEP_THE_ROWS = ("array", "asarray", "stack", "convert_to_tensor", "constant", "cast", "float32")
_PURE_METHODS = ("reshape", "astype", "copy", "flatten", "ravel", "numpy", "squeeze", "transpose")
_PURE_FUNCTIONS = (
    *_KEEP_THE_ROWS, *_PURE_METHODS, "vstack", "hstack", "concatenate", "concat", "expand_dims", "atleast_2d", "len",
)  # fmt: skip
Kind = Literal["array", "tensor", "frame", "several", "unknown", "other"]


@dataclass(frozen=True)
class KerasCall:
    analysis: Analysis
    site: Site
    runs: Sequence[KerasRun]

    @property
    def name(self) -> str:
        return self.runs[0].name

    @property
    def node(self) -> ast.Call:
        assert isinstance(self.site.node, ast.Call)
        return self.site.node

    @cached_property
    def arguments(self) -> dict[str, ast.expr]:
        """By name, less those that are given as None."""
        given = dict(zip((*_POSITIONS[self.name], "*"), self.node.args, strict=False))
        given |= dict(zip("*", (each for each in self.node.args if isinstance(each, ast.Starred)), strict=False))
        given |= {each.arg or "**": each.value for each in self.node.keywords}
        return {name: it for name, it in given.items() if not (isinstance(it, ast.Constant) and it.value is None)}

    @property
    def extras(self) -> list[str]:
        """The arguments for which the `_on_batch` form has no counterpart."""
        known = (*_POSITIONS[self.name], *_KEYWORDS[self.name], *(["steps"] if self._takes_one_step else []))
        return [name for name in self.arguments if name not in known]

    @property
    def _takes_one_step(self) -> bool:
        """With no batch size, Keras then makes one batch of all rows."""
        is_array = self.kind("x") in ("array", "tensor", "several")
        return syntax.integer(self.arguments.get("steps")) == 1 and "batch_size" not in self.arguments and is_array

    def values(self, name: str) -> list[Value]:
        node = self.arguments.get(name)
        return [each for value in self.analysis.eager(node) for each in options(value)] if node else []

    def constant(self, name: str, default: object) -> object:
        """None where it is not known, or not always the same."""
        if name not in self.arguments:
            return default
        found = {each.value if isinstance(each, Py) and each.known else None for each in self.values(name)}
        return found.pop() if len(found) == 1 else None

    def kind(self, name: str) -> Kind:
        kinds = {_kind(each) for each in self.values(name) if not (isinstance(each, Py) and each.kind == "none")}
        if kinds == {"array", "tensor"}:
            return "tensor"
        return kinds.pop() if len(kinds) == 1 else "unknown"

    def array_types(self, name: str) -> str:
        """A template of the types to test an argument for."""
        has_tensors = any(isinstance(each, Tensor) for each in self.values(name))
        return "($np.ndarray, $tf.Tensor)" if has_tensors else "$np.ndarray"

    @cached_property
    def rows(self) -> int | None:
        """The most that it is given, where that is known."""
        if "x" in self.arguments and _is_one_row(self.site, self.first_input):
            return 1
        inputs = [part for each in self.values("x") for part in (members(each) if isinstance(each, Items) else [each])]
        sizes = [each.dim(0) if isinstance(each, Shaped) else None for each in inputs]
        known = [each for each in sizes if isinstance(each, int)]
        return max(known) if known and len(known) == len(sizes) else None

    @property
    def first_input(self) -> ast.expr:
        match given := self.arguments["x"]:
            case ast.List([first, *_]) | ast.Tuple([first, *_]) | ast.Dict(values=[first, *_]):
                return first
        return given

    @property
    def is_given_whole(self) -> bool:
        """Whether the batch size is spelt as the input's length."""
        size, given = self.arguments.get("batch_size"), [self.arguments.get(name) for name in ("x", "y")]
        texts = [ast.unparse(each) for each in given if each and syntax.is_path(each)]
        return bool(size) and any(ast.unparse(size or self.node) in (f"len({it})", f"{it}.shape[0]") for it in texts)

    @property
    def batch_size(self) -> int | None:
        size = self.constant("batch_size", KERAS_BATCH)
        return size if isinstance(size, int) and size > 0 else None

    @property
    def batch_size_code(self) -> Filler:
        node = self.arguments.get("batch_size")
        if node and not (is_pure(self.analysis, node) and all(_is_integer(it) for it in self.values("batch_size"))):
            raise Decline("its batch size is not known to be a number")
        return node or str(KERAS_BATCH)

    @property
    def is_one_batch(self) -> bool:
        is_whole = self.is_given_whole or self._takes_one_step
        return is_whole or (self.rows is not None and self.rows <= (self.batch_size or 1))

    @property
    def input_is_new(self) -> bool:
        """Whether the loop makes the input. One that it only reads is likely to be the whole data set."""
        names = {each.id for each in walk(self.arguments["x"]) if isinstance(each, ast.Name)} - {"self"}
        for outer in syntax.around(self.site):
            if isinstance(outer, FunctionNode):
                names_in = {each.arg for each in walk(outer.args) if isinstance(each, ast.arg)}
                if names & (names_in | assigned_names(outer.body if isinstance(outer.body, list) else [])):
                    return True
            elif isinstance(outer, ast.For | ast.While | syntax.Comprehension) and names & _changed(outer):
                return True
        return not syntax.is_path(self.first_input) or "self" in ast.unparse(self.first_input)

    @property
    def is_fallback(self) -> bool:
        """Whether it stands in the `else` of a test that sends small inputs to the `_on_batch` form."""
        path = [self.site.node, *syntax.around(self.site)]
        for inner, outer in pairwise(path[:4]):
            if isinstance(outer, ast.If | ast.IfExp):
                body = outer.body if isinstance(outer.body, list) else [outer.body]
                names = {syntax.last_key(each) for root in body for each in walk(root)}
                return inner not in body and ON_BATCH[self.name] in names
        return False

    def length(self) -> Code:
        """The number of rows, as code that may run before the call."""
        given = self.first_input
        if self.kind("x") == "several" and given is self.arguments["x"]:
            if not syntax.is_path(given) or not all(isinstance(each, Items) for each in self.values("x")):
                raise Decline("the number of its rows cannot be read")
            return code("len($x[0])", x=given)
        while isinstance(given, ast.Call) and given.args and _library_function(self.analysis, given) in _KEEP_THE_ROWS:
            if any(each.arg != "dtype" for each in given.keywords) or syntax.last_key(given.func) == "stack":
                break
            given = given.args[0]
        if not is_pure(self.analysis, given):
            raise Decline("its input may be large, and has no name by which to ask for its size")
        return code("len($x)", x=given)

    def overrides(self, *names: str) -> str | None:
        classes = [cls for run in self.runs if run.model.cls for cls in run.model.cls.mro]
        return next((name for name in names for owner in (*classes, *self.models) if name in owner.slots), None)

    @property
    def models(self) -> Iterator[Instance]:
        return (run.model for run in self.runs)

    @property
    def has_own_code(self) -> bool:
        """Whether the user's code runs in it, which may mix the rows of a batch."""
        return any(not isinstance(part, Instance) or part.cls for run in self.runs for part in run.parts)


def is_pure(analysis: Analysis, node: ast.AST) -> bool:
    """Whether evaluating it once more changes nothing."""
    for each in walk(node):
        if isinstance(each, ast.NamedExpr | ast.Await | ast.Yield | ast.YieldFrom | ast.Starred):
            return False
        if isinstance(each, ast.comprehension) and not all(
            isinstance(it, Shaped) or (isinstance(it, Items) and it.kind != "iterator")
            for it in analysis.eager(each.iter)
        ):
            return False
        if isinstance(each, ast.Call) and not (
            _library_function(analysis, each) in _PURE_FUNCTIONS or getattr(each.func, "attr", "") in _PURE_METHODS
        ):
            return False
    return True


def _library_function(analysis: Analysis, call: ast.Call) -> str | None:
    found = analysis.eager(call.func)
    return found[0].name.rpartition(".")[2] if found and isinstance(found[0], Symbol) else None


def _stored(root: ast.AST) -> set[str]:
    return {each.id for each in walk(root) if isinstance(each, ast.Name) and not syntax.is_load(each)}


def _changed(root: ast.AST) -> set[str]:
    """The names that it binds, and those whose items it assigns."""
    targets = (each for each in walk(root) if isinstance(each, ast.Subscript) and not syntax.is_load(each))
    return _stored(root) | {it.id for target in targets for it in walk(target.value) if isinstance(it, ast.Name)}


def _is_integer(value: Value) -> bool:
    return not isinstance(value, Py) or value.kind in ("int", "number")


def _kind(value: Value) -> Kind:
    match value:
        case Tensor():
            return "unknown" if value.vague else "tensor"
        case Shaped():
            return "array"
        case Instance(kind="frame"):
            return "frame"
        case DictObject():
            return "several"
        case Items(kind="list" | "tuple", items=tuple(items)):
            return "several" if all(_kind(each) in ("array", "tensor", "unknown") for each in items) else "other"
        case Items() | Py():
            return "other"
        case Instance() if value.cls or value.kind in ("dataset", "iterator", "generator"):
            return "other"
    return "unknown"


def _is_one_row(site: Site, node: ast.expr) -> bool:
    """Whether the code spells a batch of one, whatever it is made from."""
    match node:
        case ast.BinOp(left, _, ast.Constant()) | ast.Call(ast.Attribute(left, "astype")):
            return _is_one_row(site, left)
        case ast.Subscript(slice=index):
            first = index.elts[0] if isinstance(index, ast.Tuple) and index.elts else index
            return syntax.last_key(first) == "newaxis" or (isinstance(first, ast.Constant) and first.value is None)
        case ast.Call(ast.Attribute(attr="expand_dims"), [_, *axis], keywords):
            return [syntax.integer(each) for each in (*axis, *(it.value for it in keywords))] == [0]
        case ast.Call(
            ast.Attribute(attr="array" | "asarray" | "constant" | "convert_to_tensor"), [ast.List([one]), *_]
        ):
            return not isinstance(one, ast.Starred)
        case ast.Call(ast.Attribute(attr="reshape"), [*_, ast.Tuple([first, *_]) | ast.List([first, *_])]):
            return syntax.integer(first) == 1
        case ast.Call(ast.Attribute(attr="reshape"), [first, _, *_]):
            return syntax.integer(first) == 1
        case ast.Name(name) if assigned := _just_assigned(site, name):
            return _is_one_row(site.at(assigned), assigned)
    return False


def _just_assigned(site: Site, name: str) -> ast.expr | None:
    """The value of the nearest statement above that binds the name, where no other path leads here."""
    for statement in (each for each in syntax.around(site) if isinstance(each, ast.stmt)):
        if isinstance(statement, FunctionNode | ast.ClassDef):
            break
        if isinstance(statement, ast.For | ast.While) and name in _stored(statement):
            break
        holder = site.source.parents[statement]
        block = next((it for key in ("body", "orelse") if statement in (it := getattr(holder, key, []))), [statement])
        for earlier in reversed(block[: block.index(statement)]):
            if name in _stored(earlier):
                is_plain = isinstance(earlier, ast.Assign) and all(isinstance(it, ast.Name) for it in earlier.targets)
                return earlier.value if is_plain and isinstance(earlier, ast.Assign) else None
    return None
