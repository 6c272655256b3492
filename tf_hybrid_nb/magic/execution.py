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
    body = shell.input_transformer_manager.transform_cell("".join(lines[first:]))
    if len(body.splitlines()) == 1:  # IPython looks for automagics, such as a bare `pwd`, in one-line cells only
        with shell.builtin_trap:
            body = shell.prefilter_manager.prefilter_lines(body) + "\n"
    return ["\n"] * first + body.splitlines(keepends=True)


def run_whole(shell: InteractiveShell, source: str, count: int) -> Any:
    """For `run_cell_magic`, which bypasses the transformer. Returns the value of the last expression."""
    filename, statements = _parsed(shell, source, shell.transform_cell(source), count)
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    _execute(shell, filename, statements)
    if isinstance(last, ast.Expr):
        return eval(shell.compile(ast.Expression(last.value), filename, "eval"), shell.user_global_ns, shell.user_ns)
    return None


def run_definitions(shell: InteractiveShell, source: str, count: int, call: str) -> None:
    """Run the imports and definitions, and set the constants that they or the call need and the kernel lacks."""
    above, body = python_body(source)
    text = "\n" * above + shell.input_transformer_manager.transform_cell(body)
    filename = shell.compile.cache(text, count, raw_code=source)
    statements = shell.compile.ast_parse(text, filename=filename).body
    definitions = [statement for statement in statements if _is_definition(statement)]
    needed = {
        node.id for root in (*definitions, ast.parse(call)) for node in ast.walk(root) if isinstance(node, ast.Name)
    }
    missing = needed - shell.user_ns.keys()
    chosen = [statement for statement in statements if _is_definition(statement) or _sets_constant(statement, missing)]
    _execute(shell, filename, shell.transform_ast(ast.Module(chosen, [])).body)


def _parsed(shell: InteractiveShell, source: str, text: str, count: int) -> tuple[str, list[ast.stmt]]:
    filename = shell.compile.cache(text, count, raw_code=source)  # where AutoGraph and tracebacks find the text
    return filename, shell.transform_ast(shell.compile.ast_parse(text, filename=filename)).body


def _execute(shell: InteractiveShell, filename: str, statements: list[ast.stmt]) -> None:
    exec(shell.compile(ast.Module(statements, []), filename, "exec"), shell.user_global_ns, shell.user_ns)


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
