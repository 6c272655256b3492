"""A helper in one of the user's modules is never changed. The graph calls a rewritten copy, which stands below it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from itertools import chain, count
from pathlib import Path

from tf_hybrid_nb.edit.code import Decline, Filler
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.edit.modules import Copy
from tf_hybrid_nb.edit.texts import texts_of
from tf_hybrid_nb.repair.lowering.aliases import ancestors
from tf_hybrid_nb.repair.lowering.flow import Flow
from tf_hybrid_nb.syntax.definitions import Definition, definitions_of
from tf_hybrid_nb.syntax.scopes import imported_as
from tf_hybrid_nb.syntax.source import Source
from tf_hybrid_nb.syntax.trees import walk

Replace = Callable[[Draft, ast.AST, Filler], None]


def write_copies(flow: Flow, replace: Replace) -> list[Definition]:
    """Gives the notebook's functions whose calls now go to a copy."""
    changed = [_outermost(each) for each, entry in flow.entries.items() if each.source.path and entry.found.rewrites]
    own_callers: list[Definition] = []
    for helper in changed:
        if helper not in flow.entries or not flow.entries[helper].calls:
            raise Decline(f"`{helper.name}` is in another module, and the graph cannot be given a copy of it")
        for caller, _ in flow.entries[helper].calls.values():
            if not caller.source.path:
                own_callers.append(caller)
            elif _outermost(caller) not in changed:
                changed.append(_outermost(caller))
    copies = {helper: Copy(flow.conversion.draft, helper) for helper in changed}
    for definition, entry in flow.entries.items():
        for node, new in entry.found.rewrites.items() if definition.source.path else ():
            replace(copies[_outermost(definition)].draft, node, new)
    while copies:
        calls = (each for copied in copies for each in flow.entries[copied].calls.values())
        waiting = {_outermost(caller) for caller, _ in calls}  # their text needs the name of a copy
        if waiting >= copies.keys():
            raise Decline("a recursive function in another module is not copied")
        helper = next(each for each in copies if each not in waiting)
        name = copies.pop(helper).add(_names(flow, helper))
        for call, (caller, alone) in flow.entries[helper].calls.items():
            if not alone:
                raise Decline(f"the call of `{helper.name}`, which is in another module, may enter another function")
            _redirect(flow, call, caller, copies[_outermost(caller)] if caller.source.path else None, helper, name)
    return own_callers


def _outermost(definition: Definition) -> Definition:
    """A function inside another is copied with that one."""
    around = [definition.node, *ancestors(definition.source, definition.node)]
    known = definitions_of(definition.source)
    return next((known[node] for node in reversed(around) if node in known), definition)


def _names(flow: Flow, helper: Definition) -> Iterator[tuple[str, bool]]:
    """The names for the copy, each with whether the notebook leaves it free."""
    taken, wanted = texts_of(flow.conversion.analysis.with_users).holding, f"{helper.short_name}_tf"
    return ((name, name not in taken) for name in chain([wanted], (f"{wanted}_{number}" for number in count(2))))


def _redirect(flow: Flow, call: ast.Call, caller: Definition, copy: Copy | None, helper: Definition, name: str) -> None:
    draft = copy.draft if copy else flow.conversion.draft
    match call.func:
        case ast.Attribute(attr=helper.short_name):
            end = caller.source.span(call.func)[1]
            draft.replace_range(caller.source, end - len(helper.short_name), end, name)
        case ast.Name(id=helper.short_name) if caller.source is helper.source and not helper.cls:
            draft.replace(call.func, name)
        case ast.Name(id=spelt) if not helper.cls and (found := _imports(draft.analysis.sources, spelt, helper)):
            has_it = all(any(imported_as(each) == each.name == name for each in node.names) for _, node, _ in found)
            local = (
                name if has_it else draft.fresh_name(name) if copy else flow.conversion.name_for((helper, name), name)
            )
            draft.replace(call.func, local)
            alias = name if local == name else f"{name} as {local}"
            for source, node, module in () if has_it else found:
                _import(draft, copy, source, node, module, alias)
        case _:
            raise Decline(f"the notebook does not import `{helper.name}` by its name, so a copy cannot take its place")


def _imports(sources: tuple[Source, ...], spelt: str, helper: Definition) -> list[tuple[Source, ast.ImportFrom, str]]:
    """The statements that give the helper this name, each with its spelling of the helper's own module."""
    parts = [each for each in Path(helper.source.path or "").with_suffix("").parts if each != "__init__"]
    found = []
    for source in (each for each in sources if "import" in each.text):
        for node in (each for each in walk(source.tree) if isinstance(each, ast.ImportFrom)):
            named = [each.name for each in node.names if imported_as(each) == spelt]
            last = (node.module or "").rpartition(".")[2]
            if named and (named != [helper.name] or last not in parts):
                return []
            if named or (node.names[0].name == "*" and spelt == helper.name and last in parts):
                below = parts[len(parts) - parts[::-1].index(last) :]  # a package may hand on what its modules define
                found.append((source, node, "." * node.level + ".".join([node.module or "", *below])))
    return found


def _import(draft: Draft, copy: Copy | None, source: Source, node: ast.ImportFrom, module: str, alias: str) -> None:
    if copy:
        copy.imports.append(f"from {module} import {alias}")
    elif node.names[0].name == "*" or module.lstrip(".") != node.module:
        draft.insert_after(node, f"from {module} import {alias}")
    else:
        end = source.span(node.names[-1])[1]
        draft.replace_range(source, end, end, f", {alias}")
