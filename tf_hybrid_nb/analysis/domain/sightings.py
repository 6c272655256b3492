"""What a run showed, where the text leaves a value or a count open."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.analysis.domain.values import Array, Object, Py, Tensor, Unknown, Value, Varying
from tf_hybrid_nb.notebook.observed import Expression, Observed
from tf_hybrid_nb.syntax.source import Site


def is_vague(value: Value) -> bool:
    return type(value) is Unknown or (isinstance(value, Array | Tensor) and value.dtype is None)


def expression_at(site: Site) -> Expression:
    return Expression(_first_line(site), site.text)


def _first_line(site: Site) -> str:
    return site.source.line(getattr(site.node, "lineno", 1)).strip()


class Sightings:
    def __init__(self, observed: Observed) -> None:
        self._observed = observed

    def trips(self, loop: Site) -> int:
        return self._observed.trips.get(_first_line(loop), 0)

    def refined(self, site: Site, value: Value, *, is_traced: bool) -> Value:
        """What is unknown while tracing stays so: the run shows only what it is eagerly. No size is taken as given."""
        if not is_vague(value) or not (seen := self._observed.values.get(expression_at(site))):
            return value
        if seen.kind in ("int", "float", "bool"):
            return Py(seen.kind, varies=seen.varieties[0]) if type(value) is Unknown and not is_traced else value
        shape = tuple(Varying(sizes) if sizes > 1 else None for sizes in seen.varieties)
        if isinstance(value, Array | Tensor):
            return replace(value, dtype=seen.dtype, shape=shape if value.rank is None else value.shape)
        if is_traced:
            return value
        return Array(seen.dtype, shape, Object()) if seen.kind == "array" else Tensor(seen.dtype, shape)
