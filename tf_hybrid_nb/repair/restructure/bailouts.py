"""A test of the loss between a tape and its gradient, such as `if not tf.math.is_finite(loss): continue`.

The tape cannot leave its graph. So the graph takes the gradient in any case, and the test follows its call.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.values import Tensor
from tf_hybrid_nb.repair.restructure.blocks import Block
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.liveness import Liveness
from tf_hybrid_nb.syntax.trees import walk

_EXITS = (ast.Continue, ast.Break, ast.Return, ast.Raise)


def find(survey: Survey, live: Liveness, block: Block) -> Iterator[ast.stmt]:
    statements = block.statements
    for tape, test, gradient in zip(statements, statements[1:], statements[2:], strict=False):
        if not (isinstance(test, ast.If) and survey.opens_tape(tape) and _leaves_on_a_result(survey, test, tape)):
            continue
        early = scopes.bound([gradient])
        if _only_takes_gradients(survey, gradient) and not (
            early & scopes.reads(test) or read_later(live, block, early)
        ):
            yield test


def read_later(live: Liveness, block: Block, names: set[str]) -> set[str]:
    """Those that code may read after such a test has left the block."""
    return live.after(block.source, (block.loops[-1].body if block.loops else block.statements)[-1], names)


def _leaves_on_a_result(survey: Survey, statement: ast.If, tape: ast.stmt) -> bool:
    """A test of anything else may be there because no gradient can be taken."""
    test = statement.test
    results = [each for name in scopes.bound([tape]) for each in survey.named(name, [test])]
    if statement.orelse or not isinstance(statement.body[-1], _EXITS) or not results:
        return False
    acts = scopes.bound([test]) or survey.calls_user_code(test) or survey.has_effect(ast.Expr(test))
    return not acts and all(isinstance(each, Tensor) for each in results)


def _only_takes_gradients(survey: Survey, statement: ast.stmt) -> bool:
    if not (isinstance(statement, ast.Assign) and survey.takes_gradients(statement)):
        return False
    calls = (node for node in walk(statement) if isinstance(node, ast.Call))
    others = [call for call in calls if getattr(call.func, "attr", "") != "gradient"]
    if any(not survey.library(call) or survey.is_impure_function(call) for call in others):
        return False
    return not (survey.calls_user_code(statement) or survey.has_effect(statement) or survey.checks(statement))
