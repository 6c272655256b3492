"""A row of the table: one library call, and the TensorFlow that gives the same value, dtype and shape."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.terms import NONE, Term

_MIXED = "numpy joins tensors of different dtypes, which these may be, and TensorFlow raises"


@dataclass(frozen=True)
class Row:
    """`write` takes the call's arguments as terms. Its signature is the part of the library's that is rewritten."""

    name: str  # such as `numpy.linalg.norm`, or `ndarray.sum` for a method, whose first argument is the array
    example: str  # arguments, in the names of `examples.OPERANDS`
    write: Callable[..., Term]
    changes: str | None = None  # what the rewrite never keeps; `write` marks a result that differs for some arguments
    draws: bool = False  # it gives another value on each call, so it is rewritten even where it touches no tensor

    def apply(self, arguments: Sequence[Term], keywords: Mapping[str, Term]) -> Term:
        try:
            inspect.signature(self.write).bind(*arguments, **keywords)
        except TypeError as error:
            raise Decline(f"`{self.name}` is not rewritten with these arguments") from error
        along_axis = not keywords.get("axis", NONE).is_none and not self.name.endswith("expand_dims")
        if along_axis and arguments and arguments[0].rank == 0:
            raise Decline("a scalar has no axis")
        result = self.write(*arguments, **keywords).unless(False, self.changes)
        listed = [each.leaves for each in arguments if len(each.parts) > 1 and not self.name.startswith("builtins.")]
        result = result.unless(all(leaf.dtype or not leaf.is_tensor for each in listed for leaf in each), _MIXED)
        if result.kind == "tensor":
            return result
        given = (*arguments, *keywords.values())
        flows = any(term.has_gradient for term in given)
        differentiable = result.leaves[0].dtype in (*dtypes.FLOATS, None)
        return replace(result, live=flows and differentiable and result.holds_lifted)


ROWS: dict[str, Row] = {}


def counterpart(names: str, module: str = "numpy") -> str:
    """The TensorFlow function that the catalogue names for the first of these."""
    return knowledge.replacement(f"{module}.{names.split()[0]}")


def row[Writer: Callable[..., Term]](
    names: str, example: str, *, module: str = "numpy", changes: str | None = None, draws: bool = False
) -> Callable[[Writer], Writer]:
    """Enter a writer under each of the names. One that starts with a dot is an array method."""

    def enter(write: Writer) -> Writer:
        for name in names.split():
            full_name = f"ndarray{name}" if name.startswith(".") else f"{module}.{name}"
            ROWS[full_name] = Row(full_name, example, write, changes, draws)
        return write

    return enter
