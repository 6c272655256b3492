"""Building an optimizer outside its graph. A first trace that makes variables is repeated, and a later one raises.

An optimizer only serves the variables that it was built for. So this is done only where the step would surely
build it for the same ones, and no other code can tell.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Creation, LateCreation
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.domain.frameworks import keras_is_before
from tf_hybrid_nb.analysis.domain.lattice import options
from tf_hybrid_nb.analysis.domain.values import Instance, Value
from tf_hybrid_nb.analysis.models import layers
from tf_hybrid_nb.edit.code import Code, Decline, code, joined
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.repair.lowering import callers
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_STOCK = re.compile(r"(tf_)?keras\.optimizers\.(?!LossScale)\w+")
_HARMLESS = ("learning_rate", "lr", "iterations")
_FIRST_WITH_BUILD = (2, 11)
_SHELL = "# A graph can make variables only in its first trace.\n$built\nreturn $inner"


def build_ahead(draft: Draft, function: FunctionFacts) -> None:
    """For a function that has become a graph. Raises `Decline` unless that spares its second trace."""
    analysis, made = draft.analysis, {each.site: each for each in function.events(Creation)}
    for site, event in made.items():
        optimizer, variables = _applied(analysis, site, event.instance)
        if not all(_is_harmless(each, optimizer) for each in _same_name(analysis, site.at(optimizer))):
            raise Decline("other code may see that it is built")
        text, holders = _resolved(function, site.at(variables))
        line = code("$it.build($all)  # or the first step is traced twice", it=ast.unparse(optimizer), all=text)
        _insert(draft, function, [_only_assignment(analysis, each) for each in (site.at(optimizer), *holders)], line)


def build_before_each_call(conversion: Conversion, hazard: Hazard) -> None:
    """In a shell. An optimizer that is built already returns at once."""
    function = conversion.function
    if not isinstance(hazard.event, LateCreation):
        raise Decline("the variables are made on each call")
    if conversion.renamed:  # for another of them
        return
    lines: dict[str, None] = {}
    for event in function.events(LateCreation):
        optimizer, variables = _applied(conversion.analysis, event.site, event.instance)
        text, holders = _resolved(function, event.site.at(variables))
        if len(event.context.chain) > 1 or not all(
            _is_known_on_entry(function, it) for it in (optimizer, *(each.node for each in holders))
        ):
            raise Decline("the optimizer and its variables have no names outside the step")
        lines[f"{ast.unparse(optimizer)}.build({text})"] = None
    callers.wrap_in_shell(conversion, lambda inner: code(_SHELL, built=joined(lines, "\n"), inner=inner))


def _is_known_on_entry(function: FunctionFacts, path: ast.AST) -> bool:
    stored = (each for each in function.definition.nodes if isinstance(getattr(each, "ctx", None), ast.Store))
    names = {syntax.last_key(each) for each in walk(path)}
    return syntax.is_path(path) and not any(syntax.last_key(each) in names - {None} for each in stored)


def _applied(analysis: Analysis, site: Site, made: Instance | None) -> tuple[ast.expr, ast.expr]:
    """The optimizer and the variables, where it can be built for them outside the graph."""
    if not (made and not made.cls and _STOCK.fullmatch(made.library)) or keras_is_before(*_FIRST_WITH_BUILD):
        raise Decline("the variables are not those of one of Keras's own optimizers")
    if any(".distribute." in each for each in analysis.symbols()):
        raise Decline("it has to be built under its strategy")
    if analysis.sets_trainable:
        raise Decline("other variables may be trainable by its first step")
    match site.node:
        case ast.Call(ast.Attribute(optimizer, "apply_gradients"), [ast.Call(ast.Name("zip"), [_, variables])]):
            return optimizer, variables
        case ast.Call(ast.Attribute(optimizer, "apply"), [_, variables]):
            return optimizer, variables
    raise Decline("the call does not spell its variables")


def _is_harmless(use: Site, applying: ast.expr) -> bool:
    parent = syntax.parent(use)
    return use.node is applying or not syntax.is_load(use.node) or getattr(parent, "attr", None) in _HARMLESS


def _resolved(function: FunctionFacts, variables: Site) -> tuple[str, list[Site]]:
    """The text that gives the same variables outside the step, and the names in it."""
    match variables.node:
        case ast.BinOp(left, ast.Add(), right):
            (first, ones), (second, others) = (_resolved(function, variables.at(each)) for each in (left, right))
            return f"{first} + {second}", [*ones, *others]
        case ast.Attribute(model, "trainable_variables" | "trainable_weights"):
            values = [option for value in function.traced(model) for option in options(value)]
            if not values or not all(_is_whole(each) and layers.is_built_at_once(each) for each in values):
                raise Decline("the model may make more variables when it is first called")
            return ast.unparse(variables.node), [variables.at(model)]
        case ast.List(items):
            return ast.unparse(variables.node), [variables.at(each) for each in items]
        case ast.Name(name) if syntax.binder(variables, name) is function.definition.node:
            stores = [each for each in syntax.uses(function.definition, name) if not syntax.is_load(each)]
            if len(stores) == 1 and (value := value_given_to(variables.at(stores[0]))):
                return _resolved(function, variables.at(value))
    return ast.unparse(variables.node), [variables]


def _is_whole(layer: Value) -> bool:
    """Whether it has none of the user's code, which may build parts of itself later."""
    return isinstance(layer, Instance) and not layer.cls and all(map(_is_whole, layers.last_known_parts(layer)))


def _spelt(analysis: Analysis, name: object) -> Iterator[Site]:
    for source in (each for each in analysis.with_users if str(name) in each.text):
        nodes = (each for each in walk(source.tree) if isinstance(each, ast.Name | ast.Attribute))
        yield from (Site(source, each) for each in nodes if syntax.last_key(each) == name)


def _same_name(analysis: Analysis, path: Site) -> list[Site]:
    """Each place that may mean the same as this name, or this attribute of `self`."""
    match path.node:
        case ast.Name(name):
            names = (each for each in _spelt(analysis, name) if isinstance(each.node, ast.Name))
            return [each for each in names if syntax.binder(each, name) is syntax.binder(path, name)]
        case ast.Attribute(ast.Name("self"), name) if own := _class_of(path):
            attributes = (each for each in _spelt(analysis, name) if isinstance(each.node, ast.Attribute))
            return [each for each in attributes if not _is_of_another_class(each, own)]
    raise Decline("it has no plain name")


def _class_of(site: Site) -> ast.ClassDef | None:
    return next((each for each in syntax.around(site) if isinstance(each, ast.ClassDef)), None)


def _is_of_another_class(attribute: Site, own: ast.ClassDef) -> bool:
    other = _class_of(attribute)
    is_unrelated = other is not None and other is not own and not other.bases and not own.bases
    return is_unrelated and ast.unparse(attribute.node).count(".") == 1 and attribute.text.startswith("self.")


def _only_assignment(analysis: Analysis, path: Site) -> Site:
    match [each for each in _same_name(analysis, path) if not syntax.is_load(each.node)]:
        case [target] if value_given_to(target):
            return target.at(next(each for each in syntax.around(target) if isinstance(each, ast.stmt)))
    raise Decline("it is not assigned exactly once")


def _insert(draft: Draft, function: FunctionFacts, assignments: list[Site], line: Code) -> None:
    """At the end of `__init__`, or else before the statement of the same scope that first calls the step."""
    analysis, holders = draft.analysis, {syntax.parent(each) for each in assignments}
    if all(isinstance(each, ast.Module) for each in holders):
        place = next((each.around.statement for each in function.calls), None)
    elif len(holders) == 1 and isinstance(scope := holders.pop(), ast.FunctionDef):
        if scope.name == "__init__" and function.definition.cls:
            draft.insert_after(scope.body[-1], line)
            return
        call = next((each.site for each in function.calls if each.site), None)
        place = call and next((call.at(each) for each in syntax.around(call) if each in scope.body), None)
    else:
        place = None
    if not (place and isinstance(place.node, ast.For | ast.While | ast.Assign | ast.Expr)):
        raise Decline("no statement comes between its making and its first step")
    if any(_order(analysis, each) >= _order(analysis, place) for each in assignments):
        raise Decline("it is made by the statement that uses it")
    if analysis.document.edits_one_cell and place.source is not function.definition.source:
        raise Decline("the step runs in another cell")
    draft.insert_before(place.node, line)


def _order(analysis: Analysis, site: Site) -> tuple[int, int]:
    return analysis.index(site.source) or 0, site.span[0]
