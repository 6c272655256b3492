"""State that no Python name holds, and that a trace can freeze all the same."""

from __future__ import annotations

from collections.abc import Hashable

from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import Array, Instance, Py, Tensor, Unknown, Value
from tf_hybrid_nb.syntax.source import Site

VARIABLES: Hashable = object()  # the values of all variables together
SEED: Hashable = object()
SETTINGS: Hashable = object()  # Keras's
WRITER: Hashable = object()  # of summaries
SUMMARY_STEP: Hashable = object()  # for summaries that name none
RECORDING: Hashable = object()  # whether summaries are written
PATH: Hashable = object()  # the slot for the text of a `pathlib.Path`


def change(m: Machine, what: Hashable, site: Site) -> None:
    if not m.trace:
        m.poke(m.records, what, Unknown(), site)


def choose(m: Machine, what: Hashable, value: Value, site: Site) -> None:
    """Choosing the same again changes nothing. What a trace chooses itself, it does not freeze."""
    if m.trace:
        m.trace.written.add((m.records, what))
    elif m.peek(m.records, what) is not value or getattr(value, "varies", 1) > 1 or _is_data(value):
        m.poke(m.records, what, value, site)


def _is_data(value: Value) -> bool:
    """One description of such a value can stand for several."""
    return isinstance(value, Unknown | Array) or (isinstance(value, Tensor) and not value.variable)


def freeze(m: Machine, what: Hashable, site: Site) -> None:
    m.read(m.records, what, site.node)


def environment_variable(name: Value) -> Hashable:
    return "environ", name.value if isinstance(name, Py) else None


def file(m: Machine, path: Value) -> Hashable:
    """Paths that the code does not spell out count as one file."""
    text = m.peek(path, PATH) if isinstance(path, Instance) else path
    return "file", text.value if isinstance(text, Py) and text.known else None


def check_alias(m: Machine, variable: Tensor, site: Site) -> None:
    """Eagerly, a variable that a function returned goes on changing. A graph returns its value at that time."""
    if variable.returned and m.peek(m.records, VARIABLES) is not variable.returned.variables:
        m.misuse(variable, site, "reads it after later updates")
