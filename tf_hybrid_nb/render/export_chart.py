"""Size against error, as an SVG image: JupyterLab strips inline SVG from untrusted output, but keeps an `<img>`.

An image cannot follow the theme, so its colours read on white and on black.
"""

from __future__ import annotations

import base64
import math
from dataclasses import dataclass
from itertools import accumulate

from tf_hybrid_nb.export_report import Export
from tf_hybrid_nb.render.export_table import size

WIDTH, HEIGHT = 640, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, WIDTH - 140, 26, HEIGHT - 38
_INK, _GRID, _PASSED, _FAILED = "#868686", "rgba(128,128,128,0.25)", "#3c82f0", "#eb4641"
_FLOOR = 1e-8  # below float32's rounding; a logarithmic axis has no zero
_LINE = 17


@dataclass(frozen=True)
class Chart:
    uri: str
    description: str


@dataclass(frozen=True)
class _Point:
    variant: str
    size: int
    error: float
    failed: bool


def chart(export: Export) -> Chart | None:
    """Each file stands at the error of its worst output. None where there is nothing to compare."""
    points = []
    for file in export.files:
        errors = [check.relative_error for check in file.outputs if check.relative_error is not None]
        errors = errors or [1 - check.agreement for check in file.outputs if check.agreement is not None]
        if file.size and errors and math.isfinite(max(errors)):
            points.append(_Point(file.variant, file.size, max(errors), bool(file.failure)))
    if len(points) < 3:
        return None
    uri = "data:image/svg+xml;base64," + base64.b64encode(_svg(points).encode()).decode()
    spoken = "; ".join(f"{point.variant} {size(point.size)}, {point.error:.1e}" for point in points)
    return Chart(uri, f"Size against relative error: {spoken}")


def _svg(points: list[_Point]) -> str:
    exponents = [math.log10(max(point.error, _FLOOR)) for point in points]
    low, high = math.floor(min(exponents)), math.floor(max(exponents)) + 1
    step = _round_step(max(point.size for point in points) / 5)
    steps = math.ceil(max(point.size for point in points) * 1.02 / step)

    def x(count: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * count / (steps * step)

    def y(exponent: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (exponent - low) / (high - low)

    parts = [
        _text(4, 12, "RMS error / spread of the output", "start"),
        _text((_LEFT + _RIGHT) / 2, HEIGHT - 4, "File size"),
    ]
    exponent: float
    for exponent in range(high, low - 1, -math.ceil((high - low) / 8)):
        parts += [
            _line(_LEFT, y(exponent), _RIGHT, y(exponent)),
            _text(_LEFT - 6, y(exponent) + 4, f"1e{exponent}", "end"),
        ]
    for count in (step * index for index in range(steps + 1)):
        parts += [_line(x(count), _TOP, x(count), _BOTTOM), _text(x(count), _BOTTOM + 16, size(count))]
    # Files often have nearly one size or one error, so the labels stand in a column beside the plot, each on a line.
    placed = sorted(zip(map(y, exponents), points, strict=True), key=lambda pair: (pair[0], pair[1].size))
    for (height, point), level in zip(placed, _apart([height for height, _ in placed]), strict=True):
        colour, label = _FAILED if point.failed else _PASSED, point.variant + " (failed)" * point.failed
        parts += [
            _line(x(point.size), height, _RIGHT + 12, level, f'stroke="{colour}" stroke-dasharray="2 3"'),
            f'<circle cx="{x(point.size):.1f}" cy="{height:.1f}" r="4.5" fill="{colour}"/>',
            _text(_RIGHT + 16, level + 4, label, "start", f' fill="{colour}" font-weight="600" font-size="12"'),
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}" '
        f'font-family="system-ui,sans-serif" font-size="11" fill="{_INK}">{"".join(parts)}</svg>'
    )


def _apart(heights: list[float]) -> list[float]:
    """Ascending heights, moved so that each has a line to itself and none is below the plot."""
    levels = accumulate(heights, lambda above, height: max(height, above + _LINE))
    return [min(level, _BOTTOM - _LINE * (len(heights) - 1 - row)) for row, level in enumerate(levels)]


def _round_step(least: float) -> float:
    magnitude = 10.0 ** math.floor(math.log10(least))
    return next(magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor >= least)


def _line(x1: float, y1: float, x2: float, y2: float, style: str = f'stroke="{_GRID}"') -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" {style}/>'


def _text(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{text}</text>'
