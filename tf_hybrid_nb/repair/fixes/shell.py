"""The function's name stays with an eager shell, which looks after Python state round a graph.

    def step(x):
        loss = step_graph(x, tf.constant(rate, tf.float32))
        history.append(loss)

Nothing else in the notebook changes, and no global changes its type, so this repair is safe.
"""

from __future__ import annotations

import ast
import re

from tf_hybrid_nb.analysis.domain.facts import TOO_MANY_TRACES
from tf_hybrid_nb.analysis.shells import is_shell
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Code, Decline, Filler, code, joined
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, moving, numbers, syntax
from tf_hybrid_nb.repair.fixes.state import Plan, Slot, plan_for
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering.analysed import options
from tf_hybrid_nb.repair.lowering.callers import rename
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.trees import children, walk
from tf_hybrid_nb.syntax.unparsing import unparse


def keep_state_in_a_shell(conversion: Conversion, hazard: Hazard) -> None:
    """Also for the other hazards of a statement that moves: in the shell they are none."""
    if not any(each.has(Trait.WRITES_STATE | Trait.READS_STATE) for each in conversion.hazards):
        raise Decline("there is no state to look after")
    plan = _plan(conversion)
    if hazard not in plan.handled:
        raise Decline(plan.declined.get(hazard, "this code cannot be kept outside the graph"))
    _Writer(conversion, plan).write()


@kept
def _plan(conversion: Conversion) -> Plan:
    _require_room_for_a_shell(conversion)
    return plan_for(conversion)


def require_no_shell_yet(conversion: Conversion) -> None:
    """A shell is where state belongs, so its own findings need no repair."""
    if is_shell(conversion.function):
        raise Decline("it only does the Python work around a graph")


def _require_room_for_a_shell(conversion: Conversion) -> None:
    function, definition = conversion.function, conversion.definition
    node = definition.node
    require_no_shell_yet(conversion)
    is_recursive = any(definition in each.callers for each in function.calls)
    if not isinstance(node, ast.FunctionDef) or definition.is_generator or is_recursive or node.args.kwarg:
        raise Decline("it cannot be split into a Python part and a graph")
    if node.name == "call" or (node.name.startswith("__") and node.name != "__call__"):
        raise Decline(f"Python or Keras treats `{node.name}` in a way of its own")
    if any(each.role == "graph" for each in function.calls):
        raise Decline("a graph calls it, so no part of it can run as Python on each call")
    if len(node.decorator_list) != (function.graph is not None):
        raise Decline("it would have to be split in two, and its decorators fit only the whole")
    if function.graph and ("input_signature" in function.graph.options or _has_members(conversion, node.name)):
        raise Decline("the function's signature is part of how the notebook uses it")


def _has_members(conversion: Conversion, name: str) -> bool:
    """Such as `step.get_concrete_function`."""
    return any(re.search(rf"\b{name}\.\w", source.text) for source in conversion.analysis.with_users)


class _Writer:
    def __init__(self, conversion: Conversion, plan: Plan) -> None:
        self.conversion, self.plan, self.draft = conversion, plan, conversion.draft
        self.definition: Definition = conversion.definition
        self.body = syntax.body_of(self.definition)
        self.outputs: dict[str, str] = {}  # what the graph returns beside its result, and where the shell puts it
        self.outer_names: dict[str, list[str]] = {}  # under "global" and "nonlocal"

    def write(self) -> None:
        node, conversion = self.definition.node, self.conversion
        assert isinstance(node, ast.FunctionDef)
        conversion.moved |= {move.statement for move in self.plan.moves}
        passed = {slot.name: self._passed(slot) for slot in self.plan.slots.values() if slot.passed}
        self._use_locals()
        before = [self._moved(move) for move in self.plan.moves if move.before]
        after = [self._moved(move) for move in self.plan.moves if not move.before]
        self._move_declarations()
        name = conversion.name_for(self.definition, f"{node.name.strip('_')}_graph")
        lines: list[Filler] = [f"{kind} {', '.join(names)}" for kind, names in self.outer_names.items()]
        lines += [*before, *self._call_and_return(self._call(name, passed), after)]
        returns = f" -> {unparse(node.returns)}" if node.returns else ""
        header = f"def {node.name}({unparse(node.args)}){returns}"
        shell = code(f"{header}:\n    $body", body=joined(lines, "\n"))
        if conversion.was_graph:
            self.draft.change(f"`{node.name}` reads and changes Python state on every call, and not only while tracing")
        rename(conversion, self.definition, name)
        conversion.renamed, conversion.needs_decorator = name, True
        self.draft.insert_after(node, shell, blank_lines=2 if node in self.definition.source.tree.body else 1)

    def _passed(self, slot: Slot) -> Filler:
        """A number that keeps changing goes in as a tensor. One with a few values may as well get a trace for each."""
        conversion, values, path = self.conversion, list(options(slot.values)), slot.text
        if slot.returned or not evidence.are_numbers(values):
            return path
        try:
            dtype = numbers.dtype_for(conversion, values, map(self.definition.site.at, slot.places))
        except Decline:
            # With enough calls, the analysis of the result sees the retracing, which is repaired or refused.
            if slot.counts and sum(call.times for call in conversion.function.calls) < TOO_MANY_TRACES:
                raise
            return path
        for place in slot.places:
            conversion.lift(place, dtype)
        return numbers.as_tensor(path, dtype)

    def _use_locals(self) -> None:
        for path, slot in self.plan.slots.items():
            for place in slot.places if path != slot.name else ():
                self.draft.replace(place, slot.name)
            if slot.returned:
                self.outputs[slot.name] = slot.text
            if slot.change:
                self.draft.change(slot.change)

    def _moved(self, move: moving.Move) -> str:
        """Take the statement out of the graph, and give its text for the shell."""
        source, statement = self.definition.source, move.statement
        start, end = source.span(statement)
        text = source.text_of(statement)
        computed: list[Code] = []
        for need in sorted(move.needs, key=source.span, reverse=True):
            is_variable = any(each.variable for each in evidence.tensors(self.conversion, need))
            if isinstance(need, ast.Name) and not is_variable and self._keeps_its_value(need):
                self.outputs[need.id] = need.id
                continue
            name = self.conversion.name_for(need, self._name_of(need))
            self.outputs[name] = name
            computed.insert(0, code(f"{name} = $tf.identity($x)" if is_variable else f"{name} = $x", x=need))
            first, last = source.span(need)
            text = text[: first - start] + name + text[last - start :]
        if computed:
            self.draft.replace(statement, joined(computed, "\n"))
        elif statement is not self.body[-1] or not self._takes_last_line():
            self._remove(statement)
        if not layout.has_own_lines(source, start, end):
            raise Decline("the statement shares its line with another")
        return text

    def _keeps_its_value(self, name: ast.Name) -> bool:
        found = syntax.uses(self.definition, name.id)
        is_local = syntax.binder(self.definition.site.at(name), name.id) is self.definition.node
        return is_local and all(syntax.is_load(each) or each.lineno < name.lineno for each in found)

    @staticmethod
    def _name_of(need: ast.expr) -> str:
        keys = (syntax.last_key(each) for each in walk(need.func if isinstance(need, ast.Call) else need))
        key = next((each for each in keys if isinstance(each, str) and each.isidentifier()), "")
        return f"{key.removeprefix('reduce_')}_value".lstrip("_")

    def _takes_last_line(self) -> bool:
        """Whether the new `return` stands where the last statement stood."""
        last = self.plan.moves[-1] if self.plan.moves else None
        if last is None or last.statement is not self.body[-1] or not self.outputs:
            return False
        return all(isinstance(each, ast.Name) and each.id in self.outputs for each in last.needs)

    def _remove(self, statement: ast.stmt) -> None:
        """With the line end before it, and blank lines, so that the range never meets its neighbour's."""
        source, index = self.definition.source, syntax.block_of(self.definition.site.at(statement)).index(statement)
        start, end = source.span(statement)
        if source.text[end : layout.line_end(source, end)].strip():
            self.draft.remove(statement)
            return
        start = len(source.text[:start].rstrip()) if index else layout.line_start(source, start) - len(source.newline)
        self.draft.replace_range(source, start, layout.line_end(source, end), "")

    def _move_declarations(self) -> None:
        names = {slot.name for path, slot in self.plan.slots.items() if path == slot.name}
        names |= {each.id for move in self.plan.moves for each in walk(move.statement) if isinstance(each, ast.Name)}
        for statement in (each for each in self.definition.nodes if isinstance(each, ast.Global | ast.Nonlocal)):
            kind, left = type(statement).__name__.lower(), [each for each in statement.names if each not in names]
            if left == statement.names:
                continue
            self.outer_names.setdefault(kind, []).extend(each for each in statement.names if each in names)
            if left:
                self.draft.replace(statement, f"{kind} {', '.join(left)}")
            elif statement in self.body:
                self._remove(statement)
            else:
                self.draft.remove(statement)

    def _call(self, name: str, passed: dict[str, Filler]) -> Code:
        """The shell's call. The graph gets a parameter for each value that is passed."""
        node, source = self.definition.node, self.definition.source
        signature = node.args
        given: list[Filler] = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        called = f"{given.pop(0)}.{name}" if self.definition.cls and given else name
        given += [f"*{signature.vararg.arg}"] if signature.vararg else []
        given += [f"{each.arg}={each.arg}" for each in signature.kwonlyargs]
        by_keyword = bool(signature.defaults or signature.vararg or signature.kwonlyargs)
        given += [code(f"{key}=$it", it=value) if by_keyword else value for key, value in passed.items()]
        if passed:
            parts = [each for each in children(signature) if each]
            end = max(
                (source.span(each)[1] for each in parts), default=source.text.index("(", source.span(node)[0]) + 1
            )
            star = ["*"] if by_keyword and not (signature.vararg or signature.kwonlyargs) else []
            self.draft.replace_range(source, end, end, ", " * bool(parts) + ", ".join([*star, *passed]))
        return joined(given, around=f"{called}({{}})")

    def _call_and_return(self, call: Code, after: list[str]) -> list[Filler]:
        returns = [each for each in self.definition.nodes if isinstance(each, ast.Return)]
        results = [each.value for each in returns if each.value]
        if not self.outputs and not after:
            return [code("return $call" if results else "$call", call=call)]
        if same := self._returned_argument(returns):
            self._return_more(returns, list(self.outputs), wraps=False)
            taken = code(f"{', '.join(self.outputs.values())} = $call", call=call) if self.outputs else call
            return [taken, *after, f"return {same}"]
        named = self._returned_names(returns)
        result = self._fresh("output") if results and named is None else None
        if named is not None and set(self.outputs) <= set(named):
            targets = [self.outputs.get(each, each) for each in named]
        else:
            kept = [*(named or ()), *(each for each in self.outputs if each not in (named or ()))]
            targets = [*([result] if result else []), *(self.outputs.get(each, each) for each in kept)]
            self._return_more(returns, kept, wraps=result is not None)
        final = result or ", ".join(self.outputs.get(each, each) for each in named or ())
        taken = code(f"{', '.join(targets)} = $call", call=call) if targets else call
        return [taken, *after, *([f"return {final}"] if final else [])]

    def _returned_argument(self, returns: list[ast.Return]) -> str | None:
        """A parameter that every `return` gives back. A graph would give a copy, without the shell's changes."""
        texts = {unparse(each.value) if each.value else "" for each in returns}
        name = texts.pop() if len(texts) == 1 and _always_returns(self.body) else ""
        is_kept = name in self.definition.parameters and all(map(syntax.is_load, syntax.uses(self.definition, name)))
        return name if is_kept else None

    def _returned_names(self, returns: list[ast.Return]) -> list[str] | None:
        """The locals of a final `return loss` or `return loss, accuracy`, which the shell can call by their names."""
        if returns != [self.body[-1]] or not returns[0].value:
            return None
        value = returns[0].value
        parts = value.elts if isinstance(value, ast.Tuple) and len(value.elts) > 1 else [value]
        names = [each.id for each in parts if isinstance(each, ast.Name) and each.id not in self.definition.parameters]
        are_tensors = all(evidence.is_real_tensor(self.conversion, each) for each in parts)
        site = self.definition.site.at(value)
        are_own = all(each in self.outputs or syntax.binder(site, each) is self.definition.node for each in names)
        return names if len(set(names)) == len(parts) and are_tensors and are_own else None

    def _return_more(self, returns: list[ast.Return], names: list[str], wraps: bool) -> None:
        if not self.outputs:
            return
        node, more = self.definition.node, ", ".join(names)
        for each in returns:
            self.draft.replace(each, code(f"return {'$value, ' * wraps}{more}", value=each.value or "None"))
        if not _always_returns(self.body):
            ending = f"return {'None, ' * wraps}{more}"
            if self._takes_last_line():
                self.draft.replace(self.body[-1], ending)
            else:
                self.draft.insert_after(self.body[-1], ending)
        if annotation := getattr(node, "returns", None):
            start, end = self.definition.source.span(annotation)
            self.draft.replace_range(
                self.definition.source, self.definition.source.text.rindex(")", 0, start) + 1, end, ""
            )

    def _fresh(self, wanted: str) -> str:
        is_taken = wanted in self.definition.parameters or syntax.uses(self.definition, wanted)
        return self.conversion.name_for((self.definition, wanted), wanted) if is_taken else wanted


def _always_returns(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    return _always_returns(last.body) if isinstance(last, ast.With) else isinstance(last, ast.Return)
