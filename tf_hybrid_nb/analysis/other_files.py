"""What the files that import a document say about its code, beyond the calls that their walk shows."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property
from keyword import iskeyword
from pathlib import Path

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.domain.lattice import options
from tf_hybrid_nb.analysis.domain.symbols import family
from tf_hybrid_nb.analysis.domain.values import Class, Instance, Unknown, Value
from tf_hybrid_nb.notebook.masking import hides_python
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.scopes import bound
from tf_hybrid_nb.syntax.source import Site, Source, parse
from tf_hybrid_nb.syntax.trees import walk


@kept
def users_of(analysis: Analysis) -> Users:
    return Users(analysis)


class Users:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._sites = [Site(source, node) for source in analysis.users for node in _nodes(source)]

    @cached_property
    def names(self) -> set[str]:
        """Those by which they may reach a global or an attribute of the document's."""
        names = {name for site in self._sites if (name := self._name_at(site))}
        for site in self._sites:
            match site.node:
                case ast.alias(name) | ast.Constant(str(name)) if name.isidentifier():
                    names.add(name)
        return names

    def as_last_cell(self) -> list[Source]:
        """A cell that reads the globals which they may read, so that moving code keeps those."""
        names = sorted(name for name in self.names if not iskeyword(name))
        return [parse(f"[{', '.join(names)}]")] if names else []

    def assumptions(self, function: FunctionFacts) -> list[str]:
        """What has to hold of the code that was not followed, for the function to be a graph. Each is a clause."""
        unread = [*self._analysis.document.unread_users, *self._unparsed]
        if self._unfollowed:
            callers = {caller for call in function.calls for caller in call.callers}
            words = {each.short_name for each in callers}
            words |= {word for each in {function.definition, *function.reached} for word in _outer_words(each)}
            unread += [where for name, where in self._unfollowed.items() if name in words]
        name = function.definition.name
        return [f"it assumes that `{name}` is used in no other way by {each}" for each in dict.fromkeys(unread)]

    @cached_property
    def _unparsed(self) -> list[str]:
        """Code that is passed over makes what it names `uncertain`. What it imports has no name yet."""
        stem = Path(self._analysis.document.path or "").stem
        hidden = (each for each in self._analysis.users if each.fault or hides_python(each.text))
        importing = (each for each in hidden if "import" in each.text or stem in each.text)
        return [f"`{_file(each)}`, which has code that cannot be analysed" for each in importing]

    @cached_property
    def _unfollowed(self) -> dict[str, str]:
        """The functions that they may call, and the state that they may set, where the walk did not see it."""
        analysis, found = self._analysis, {}
        functions = {each.short_name for each in analysis.functions if not each.sets_up}
        for site in self._sites:
            name, node = self._name_at(site), site.node
            is_set = isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
            if name and (is_set or name in functions) and not self._is_known(site):
                found[name] = f"`{_file(site.source)}`, whose use of `{name}` could not be followed"
        for cls, site in self._idle_subclasses():
            where = f"the subclass `{cls.name}` in `{_file(site.source)}`, of which no use was seen"
            found |= dict.fromkeys(_members(site), where)
        return found

    def _is_known(self, site: Site) -> bool:
        node = site.node.value if isinstance(site.node, ast.Attribute) else site.node
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            return True
        values = [option for value in self._analysis.eager(node) for option in options(value)]
        return bool(values) and not any(map(_may_be_anything, values))

    def _idle_subclasses(self) -> Iterator[tuple[Class, Site]]:
        """The users' subclasses of the document's classes, on which no method of the document's is called."""
        analysis = self._analysis
        calls = (call for each, facts in analysis.functions.items() if each.cls for call in facts.calls)
        given = (next(iter(call.arguments.values()), None) for call in calls if call.role != "assumed")
        used = {
            cls.site and _key(cls.site)
            for each in given
            if isinstance(each, Instance) and each.cls
            for cls in each.cls.mro
        }
        for cls in (made for log in analysis.logs for made in log.made if isinstance(made, Class)):
            is_own = [each.site is not None and analysis.index(each.site.source) is not None for each in cls.mro]
            if cls.site and any(is_own) and not is_own[0] and _key(cls.site) not in used:
                yield cls, cls.site

    def _name_at(self, site: Site) -> str | None:
        match site.node:
            case ast.Attribute(attr=name):
                return name
            case ast.Name(name):
                imported = self._imported.get(site.source.path, {})
                return imported.get(name, name if "*" in imported else None)
        return None

    @cached_property
    def _imported(self) -> dict[str | None, dict[str, str]]:
        """For each file, what the names that it imports are called where they come from."""
        found: dict[str | None, dict[str, str]] = {}
        for source, node in self._sites:
            if isinstance(node, ast.ImportFrom):
                found.setdefault(source.path, {}).update({each.asname or each.name: each.name for each in node.names})
        return found


@kept
def _nodes(source: Source) -> list[ast.AST]:
    kinds = ast.Name, ast.Attribute, ast.ImportFrom, ast.alias, ast.Constant
    return [node for node in walk(source.tree) if isinstance(node, kinds)]


def _may_be_anything(value: Value) -> bool:
    """Such as what `pickle.load` or `importlib.import_module` gives."""
    if not isinstance(value, Instance):
        return isinstance(value, Unknown)
    return value.cls.opaque if value.cls else value.kind == "opaque" and family(value.library) != "host"


def _file(source: Source) -> str:
    return Path(source.path or "").name


def _key(site: Site) -> tuple[str | None, str]:
    """A module that is walked as a user and as an import makes its classes twice."""
    return site.source.path, site.text


def _members(cls: Site) -> set[str]:
    assert isinstance(cls.node, ast.ClassDef)
    stored = (each for each in walk(cls.node) if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store))
    return {*bound(cls.node.body), *(each.attr for each in stored)} - {"__init__"}


def _outer_words(definition: Definition) -> Iterator[str]:
    yield definition.short_name
    for node in definition.nodes:
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.Name) and node.id not in definition.scope.locals:
            yield node.id
