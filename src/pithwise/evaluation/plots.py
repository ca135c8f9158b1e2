"""The report's one kind of plot, as inline SVG: a dot and a bar for each system."""

import math
from collections.abc import Mapping
from html import escape

_WIDTH, _LABELS, _MARGIN, _ROW, _AXIS = 360, 122, 16, 22, 24
_LONGEST_NAME = 16


def dot_plot(title: str, rows: Mapping[str, tuple[float, float, float]], line: float | None = None) -> str:
    """Each row is a value and the two ends of its bar. `line` marks a value to compare them with."""
    values = [x for row in rows.values() for x in row if not math.isnan(x)]
    ticks = _ticks(values if line is None else [*values, line])
    bottom = _ROW * len(rows)

    def place(value: float) -> str:
        return f"{_LABELS + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (_WIDTH - _LABELS - _MARGIN):.1f}"

    parts = []
    for tick in ticks:
        parts.append(f'<path class="grid" d="M{place(tick)} 0V{bottom}"/>')
        parts.append(f'<text class="tick" x="{place(tick)}" y="{bottom + 15}">{tick:g}</text>')
    if line is not None:
        parts.append(f'<path class="line" d="M{place(line)} 0V{bottom}"/>')
    for index, (name, (value, low, high)) in enumerate(rows.items()):
        y = _ROW * index + _ROW // 2
        bar = "" if math.isnan(low) else f'<path class="bar" d="M{place(low)} {y}H{place(high)}"/>'
        parts.append(
            f"<g><title>{escape(name)}: {value:.2f}</title>"
            f'<text class="name" x="{_LABELS - 10}" y="{y + 4}">{escape(_shortened(name))}</text>'
            f'{bar}<circle cx="{place(value)}" cy="{y}" r="3.5"/></g>'
        )
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {bottom + _AXIS}" role="img" aria-label="{escape(title)}">'
        f"{''.join(parts)}</svg></figure>"
    )


def _ticks(values: list[float]) -> list[float]:
    """Round numbers that enclose `values`."""
    low, high = min(values), max(values)
    if high - low < 0.01:
        low, high = (low - 1 if low >= 1 or low < 0 else 0), high + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5.001 >= high - low)
    return [round(step * n, 6) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _shortened(name: str) -> str:
    """Names that differ often do so at the end, so the middle goes."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:8]}…{name[-7:]}"
