"""Install what a plan's manifest lists on the live objects, for as long as a sandbox lasts.

Running the edited cells would build new models and start training. So new code goes into the existing function objects,
which also reaches those held by containers, partials and instances, and a promoted number keeps what it holds now.
"""

from __future__ import annotations

import ast
import dis
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from types import CellType, CodeType, FunctionType
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.plan.manifest import Binding, Manifest, bindings, manifest
from tf_hybrid_nb.report import Promotion, Repair
from tf_hybrid_nb.runtime.internals import execution
from tf_hybrid_nb.runtime.origins import dotted_name, mentions
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.arguments import adapter
from tf_hybrid_nb.runtime.trial.calls import Call
from tf_hybrid_nb.runtime.trial.cells import Source, evaluate, is_tf_function

_PLAIN_MODULES = frozenset({"builtins", "numpy", "collections"})
_NO_CUDNN = "use_cudnn=False"
_COMPREHENSION = re.compile(r"<(genexpr|\w+comp)>\.")


@dataclass(frozen=True)
class _Installed:
    function: Any  # with its `tf.function`, if it has one
    old_signature: inspect.Signature


class Rewrite:
    def __init__(
        self, document: Document, texts: Mapping[int, str], stated: Manifest, namespace: dict[str, Any]
    ) -> None:
        """`texts` are those of the edited cells."""
        self.locator = Locator(document)
        self._manifest, self._namespace = stated, namespace
        self._cells = {at: (Source(document.cells[at].source), Source(text)) for at, text in texts.items()}
        self._old: dict[Binding, Any] = {}
        self._new: dict[Binding, Any] = {}
        for index, (old, new) in self._cells.items():
            self._old |= bindings(index, old.tree)
            self._new |= bindings(index, new.tree)
        # That edit stands where a layer is made, which does not run again.
        self._keeps_cudnn_out = any(
            text.count(_NO_CUDNN) > document.cells[at].source.count(_NO_CUDNN) for at, text in texts.items()
        )
        self._installed: dict[int, _Installed] = {}
        self._live: list[Any] = []

    @classmethod
    def of(cls, document: Document, repair: Repair, namespace: dict[str, Any]) -> Rewrite:
        return cls(document, edited_texts(document, repair), manifest(document, repair), namespace)

    def install(self, box: Sandbox) -> None:
        """Only what the sandbox's roots reach is touched, so the sandbox undoes all of it."""
        self._installed = {}
        self._box = box
        self._live = [
            thing
            for thing in box.reach.objects.values()
            if type(thing).__module__ not in _PLAIN_MODULES or isinstance(thing, FunctionType | type)
        ]
        for promotion in self._manifest.promotes:
            with _refusing(promotion.target):
                self._promote(promotion)
        if self._keeps_cudnn_out:
            for layer in (each for each in self._live if issubclass(type(each), tf.keras.layers.RNN)):
                vars(layer)["use_cudnn"] = False
        for binding in sorted(self._manifest.defines, key=lambda each: each.kind != "import"):
            with _refusing(binding.dotted):
                self._define(binding)
        # All are found first: one that has been given its new code could pass for another.
        found = [(live, old, new) for old, new in self._manifest.replaces for live in self._made_by(old)]
        for live, old, new in found:
            with _refusing(new.dotted):
                self._replace(live, old, new)

    def graph_call(self, call: Call) -> Call:
        """The call as the rewritten program makes it. After `install`."""
        return self._replays(call, call)[0]()

    def replay(self, call: Call, otherwise: Call) -> Callable[[], Any]:
        """The same, with the arguments converted in each call. `otherwise` serves if the `def` is unchanged."""
        make, adapted = self._replays(call, otherwise)
        return (lambda: make()()) if adapted else make()

    def _replays(self, call: Call, otherwise: Call) -> tuple[Callable[[], Call], bool]:
        installed = self._installed.get(id(call.function))
        new = replace(call, function=installed.function, decorator=None) if installed else otherwise
        signature = installed.old_signature if installed else inspect.signature(call.function)
        arguments = adapter(call, signature, self._cells.values(), self._namespace)
        if arguments is None:
            return lambda: new, False

        def adapted() -> Call:
            args, kwargs = arguments()
            return replace(new, args=new.args[: new.method] + args, kwargs=kwargs)

        return adapted, True

    def _promote(self, promotion: Promotion) -> None:
        def variable(value: Any) -> Any:
            return value if hasattr(value, "assign") else tf.Variable(value, dtype=promotion.dtype, trainable=False)

        owner, _, name = promotion.target.rpartition(".")
        if owner:
            kinds = tuple(self._classes(promotion.scope[:-1]))
            at_top_level = None if promotion.scope else self._namespace.get(owner)
            for each in self._live:
                if (each is at_top_level or issubclass(type(each), kinds)) and hasattr(each, name):
                    # Past `__setattr__`: a built Keras layer refuses new state, and a frozen dataclass any.
                    object.__setattr__(each, name, variable(getattr(each, name)))
        elif promotion.scope:
            closures = (each for each in self._functions() if _name(each).startswith(".".join([*promotion.scope, ""])))
            for cell in filter(None, (_cells(closure).get(name) for closure in closures)):
                cell.cell_contents = variable(cell.cell_contents)
        elif name in self._namespace:
            self._box.keep_globals(self._namespace, [name])
            self._namespace[name] = variable(self._namespace[name])

    def _define(self, binding: Binding) -> None:
        """A function's new local is left to `_function`, which makes it for each closure that needs it."""
        if not binding.scope:
            code = self._cells[binding.cell][1].compiled([self._new[binding]])
            self._box.keep_globals(self._namespace, mentions(code).globals)
            if binding.kind == "value":
                self._box.include(FunctionType(code, self._namespace))
            with suppress(NameError), self._box.running():  # it may belong to a cell that has not run
                exec(code, self._namespace)
        for kind in self._classes(binding.scope):
            type.__setattr__(kind, binding.name, self._made(binding, {"__class__": CellType(kind)}))

    def _replace(self, live: FunctionType, old: Binding, new: Binding) -> None:
        if new.kind == "lambda":
            live.__code__ = self._cells[new.cell][1].code_of_lambda(self._new[new], live.__code__.co_freevars)
            return
        cells, signature, kinds = _cells(live), inspect.signature(live), list(self._classes(new.scope))
        if kinds:
            cells.setdefault("__class__", CellType(kinds[0]))
        fresh = self._function(new, cells, live)
        if fresh.__code__.co_freevars == live.__code__.co_freevars:
            live.__code__ = fresh.__code__
            live.__defaults__, live.__kwdefaults__ = fresh.__defaults__, fresh.__kwdefaults__
        # The other decorators have wrapped the live function already.
        had = {ast.unparse(each) for each in self._old[old].decorator_list if not is_tf_function(each)}
        added = [each for each in self._new[new].decorator_list if ast.unparse(each) not in had]
        decorated = self._decorated(fresh, added, cells)
        self._installed[id(live)] = _Installed(decorated, signature)
        for kind in kinds:
            if _wraps(vars(kind).get(new.name), live):
                type.__setattr__(kind, new.name, decorated)
        if not new.scope and _wraps(self._namespace.get(new.name), live):
            self._box.keep_globals(self._namespace, [new.name])
            self._namespace[new.name] = decorated

    def _classes(self, name: tuple[str, ...]) -> Iterator[type]:
        return (thing for thing in self._live if issubclass(type(thing), type) and _name(thing) == ".".join(name))

    def _functions(self) -> Iterator[FunctionType]:
        return (each for each in self._live if type(each) is FunctionType and each.__globals__ is self._namespace)

    def _made_by(self, old: Binding) -> Iterator[FunctionType]:
        """The live functions. Of several definitions with one name, their contents tell which."""
        source, node = self._cells[old.cell][0], self._old[old]
        for function in self._functions():
            code = function.__code__
            if code.co_name == old.name and _name(function) == old.dotted:
                own = source.code_of_lambda(node, code.co_freevars) if old.kind == "lambda" else source.code_of(node)
                if _fingerprint(code) == _fingerprint(own):
                    yield function

    def _made(self, binding: Binding, cells: dict[str, CellType]) -> Any:
        node = self._new[binding]
        if isinstance(node, ast.Assign):
            return evaluate(node.value, self._namespace, _contents(cells))
        return self._decorated(self._function(binding, cells), node.decorator_list, cells)

    def _decorated(self, function: Any, decorators: list[ast.expr], cells: dict[str, CellType]) -> Any:
        for decorator in reversed(decorators):
            function = evaluate(decorator, self._namespace, _contents(cells))(function)
        return function

    def _function(self, binding: Binding, cells: dict[str, CellType], live: FunctionType | None = None) -> FunctionType:
        """The new `def` as a function on existing cells."""
        node: ast.FunctionDef = self._new[binding]
        code = self._cells[binding.cell][1].code_of(node)
        for name in (each for each in code.co_freevars if each not in cells):
            local = next((e for e in self._manifest.defines if (e.scope, e.name) == (binding.scope, name)), None)
            if local is None:
                raise Refused(f"The rewritten `{binding.dotted}` needs `{name}`, a local of a call that has ended.")
            cells[name] = CellType()
            cells[name].cell_contents = self._made(local, cells)
        function = FunctionType(code, self._namespace, closure=tuple(cells[name] for name in code.co_freevars))
        function.__qualname__ = live.__qualname__ if live else binding.dotted
        if live:
            function.__dict__ = live.__dict__
        if live and inspect.getargs(code) == inspect.getargs(live.__code__):
            function.__defaults__, function.__kwdefaults__ = live.__defaults__, live.__kwdefaults__
            return function
        known = _contents(cells)
        function.__defaults__ = tuple(evaluate(default, self._namespace, known) for default in node.args.defaults)
        keywords = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
        function.__kwdefaults__ = {each.arg: evaluate(it, self._namespace, known) for each, it in keywords if it}
        return function


def edited_texts(document: Document, repair: Repair) -> dict[int, str]:
    edited = document.edited(repair.edits)
    return {index: edited.cells[index].source for index in sorted({edit.index for edit in repair.edits})}


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        raise Refused(
            f"The rewrite cannot be tried on the live objects: `{name}` raised {type(error).__name__}."
        ) from None


def _name(thing: object) -> str:
    return _COMPREHENSION.sub("", dotted_name(thing))


def _cells(function: FunctionType) -> dict[str, CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def _contents(cells: dict[str, CellType]) -> dict[str, Any]:
    contents = {}
    for name, cell in cells.items():
        with suppress(ValueError):
            contents[name] = cell.cell_contents
    return contents


def _fingerprint(code: CodeType) -> object:
    if code.co_name != "<lambda>":
        constants = {repr(constant) for constant in code.co_consts if not isinstance(constant, CodeType | frozenset)}
        return code.co_names, code.co_varnames, constants
    # Lambdas may differ in an operator alone. How a method is called depends on what was compiled with them.
    steps = (each for each in dis.get_instructions(code) if each.opname != "PUSH_NULL" and "JUMP" not in each.opname)
    return [(each.opname.replace("METHOD", "ATTR"), each.argval) for each in steps if not inspect.iscode(each.argval)]


def _wraps(binding: Any, function: FunctionType) -> bool:
    return binding is function or (isinstance(binding, execution.Function) and binding.python_function is function)
