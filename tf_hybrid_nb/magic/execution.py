"""Running the code below `%%hybridize`."""

from __future__ import annotations

import ast
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from tf_hybrid_nb.magic import options
from tf_hybrid_nb.magic.header import MAGIC_LINE, python_body

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def runs_as_usual(line: str) -> bool:
    """Whether IPython itself should run the cell. Otherwise the registered magic gets it, and explains any mistake."""
    try:
        parsed = options.parse(line)
    except UsageError:
        return False
    except Exception:  # our fault, which is reported later and must not stop the cell
        return "--no-run" not in line
    return not (parsed.no_run or parsed.help)


def blank_magic_line(shell: InteractiveShell, lines: list[str]) -> list[str]:
    """An input transformer that hands the body to IPython as an ordinary cell, at the same line numbers.

    A nested `run_cell` would lose the error status and top-level `await`. This keeps no state,
    because ipykernel transforms each cell twice.
    """
    match = MAGIC_LINE.fullmatch(lines[0]) if lines else None
    if not match or not runs_as_usual(match["options"] or ""):
        return lines
    first = next((i for i, line in enumerate(lines) if i and line.strip()), None)
    if first is None:
        return lines
    body: str = shell.input_transformer_manager.transform_cell("".join(lines[first:]))
    # IPython looks for automagics, such as a bare `pwd`, in one-line cells only.
    if len(body.splitlines()) == 1 and shell.prefilter_manager:
        with shell.builtin_trap:
            body = shell.prefilter_manager.prefilter_lines(body) + "\n"
    return ["\n"] * first + body.splitlines(keepends=True)


def run_whole(shell: InteractiveShell, source: str, count: int) -> Any:
    """For `run_cell_magic`, which bypasses the transformer. Returns the value of the last expression."""
    filename, module = _parsed(shell, source, shell.transform_cell(source), count)
    module = shell.transform_ast(module)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    _evaluate(shell, filename, module)
    return _evaluate(shell, filename, ast.Expression(last.value)) if isinstance(last, ast.Expr) else None


def run_definitions(shell: InteractiveShell, source: str, count: int, call: str) -> None:
    """Run the imports and definitions, and set the constants that they or the call need and the kernel lacks."""
    above, body = python_body(source)
    filename, module = _parsed(
        shell, source, "\n" * above + shell.input_transformer_manager.transform_cell(body), count
    )
    users = [*filter(_is_definition, module.body), ast.parse(call)]
    missing = {
        node.id for user in users for node in ast.walk(user) if isinstance(node, ast.Name)
    } - shell.user_ns.keys()
    module.body = [each for each in module.body if _is_definition(each) or _sets_constant(each, missing)]
    _evaluate(shell, filename, shell.transform_ast(module))


def _parsed(shell: InteractiveShell, source: str, text: str, count: int) -> tuple[str, ast.Module]:
    filename = shell.compile.cache(text, count, raw_code=source)  # where AutoGraph and tracebacks find the text
    return filename, ast.parse(text, filename)


def _evaluate(shell: InteractiveShell, filename: str, tree: ast.Module | ast.Expression) -> Any:
    mode = "exec" if isinstance(tree, ast.Module) else "eval"
    code = compile(tree, filename, mode, shell.compile.flags, dont_inherit=True)
    return eval(code, shell.user_global_ns, shell.user_ns)


def _is_definition(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(targets=[ast.Name()], value=ast.Lambda()):
            return True
    return isinstance(statement, _DEFINITIONS)


def _sets_constant(statement: ast.stmt, names: set[str]) -> bool:
    match statement:
        case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
            parts = target.elts if isinstance(target, ast.Tuple) else [target]
            wanted = all(isinstance(part, ast.Name) and part.id in names for part in parts)
            return wanted and not any(isinstance(node, ast.Name) for node in ast.walk(value))
    return False
