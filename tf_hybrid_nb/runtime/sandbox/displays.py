"""Progress bars and widgets under trial count as usual, and draw nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from tf_hybrid_nb.runtime.internals import execution, patches
from tf_hybrid_nb.runtime.sandbox.obstacles import derives_from

WRAPPED_ITEMS = "iterable"  # of a tqdm bar. They count as used only once code iterates the bar.
_SHOWN = {
    ("tqdm", "tqdm"): frozenset({"n", "total", "desc", "postfix"}),
    ("keras", "Progbar"): execution.PROGBAR_COUNTS,
    ("tf_keras", "Progbar"): execution.PROGBAR_COUNTS,
    ("ipywidgets", "Widget"): frozenset({"_trait_values"}),
}


def shown_attributes(kind: type) -> frozenset[str] | None:
    """The attributes that hold what it shows. None for any other object."""
    return next((shown for base, shown in _SHOWN.items() if derives_from(kind, *base)), None)


def undrawn(before_iterating: Callable[[Any], None]) -> AbstractContextManager[None]:
    diversions: list[patches.Diversion] = []
    if tqdm := sys.modules.get("tqdm.std"):
        diversions += _for_bars(tqdm.tqdm, before_iterating)
    if ipywidgets := sys.modules.get("ipywidgets"):
        diversions += [(ipywidgets.Widget, name, _nothing) for name in ("open", "close", "send_state", "_send")]
        diversions.append((ipywidgets.Widget, "_repr_mimebundle_", lambda widget, **_: {"text/plain": ""}))
    return patches.all_diverted(diversions)


def _for_bars(base: Any, before_iterating: Callable[[Any], None]) -> Iterator[patches.Diversion]:
    initialise, wrapped = base.__init__, set()

    def make_disabled(bar: Any, *args: Any, **kwargs: Any) -> None:
        """It would draw itself once more when it is collected, after the trial."""
        initialise(bar, *args[:10], **{**kwargs, "disable": True})
        vars(bar).update(desc=kwargs.get("desc") or "", postfix=None)
        wrapped.add(id(bar))

    def update(bar: Any, n: float = 1) -> None:
        bar.n += n

    def iterate(bar: Any) -> Iterator[Any]:
        if id(bar) not in wrapped:
            before_iterating(bar.iterable)
        for item in bar.iterable:
            yield item
            bar.n += 1

    yield base, "__init__", make_disabled
    silenced = dict.fromkeys(("display", "refresh", "clear", "close", "moveto", "unpause"), _nothing)
    stand_ins: dict[str, Callable[..., Any]] = {"update": update, "__iter__": iterate, **silenced}
    for kind in _family(base):
        yield from ((kind, name, stand_in) for name, stand_in in stand_ins.items() if name in vars(kind))


def _family(kind: Any) -> set[type]:
    own = (each for each in kind.__subclasses__() if each.__module__.startswith("tqdm."))
    return {kind}.union(*map(_family, own))


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass
