"""Reading order on a page of columns.

Most programs write text in reading order, and that order is kept within a column. Some write
straight across the page, so columns are found from where the text lies.
"""

from bisect import bisect_left, bisect_right

from pithwise.readers.pdf.lines import Line, is_right_to_left

_MIN_LINES = 3
_MAX_SPLITS = 3
# In ems. What is narrower is a column of a table.
_MIN_WIDTH = 10


def reading_order(lines: list[Line], splits: int = _MAX_SPLITS) -> list[Line]:
    gutter = _gutter(lines) if splits else None
    if gutter is None:
        return lines
    # What spans the gutter, such as a title, parts the page into bands, each with its own columns.
    spanning = [line for line in lines if line.left < gutter < line.right]
    levels = sorted({line.y for line in spanning})
    across: list[list[Line]] = [[] for _ in range(len(levels) + 1)]
    bands: list[list[Line]] = [[] for _ in across]
    for line in lines:
        band = bisect_left(levels, line.y - line.size / 2)
        on_level = band < len(levels) and levels[band] < line.y + line.size / 2
        (across if on_level else bands)[band].append(line)
    ordered: list[Line] = []
    for band_lines, below in zip(bands, across, strict=True):
        sides = (
            [line for line in band_lines if line.right <= gutter],
            [line for line in band_lines if line.right > gutter],
        )
        if all(map(_is_prose, sides)):
            text = "".join(line.text for line in band_lines)
            for side in reversed(sides) if is_right_to_left(text) else sides:
                ordered += reading_order(side, splits - 1)
        else:
            ordered += band_lines
        ordered += below
    return ordered


def _gutter(lines: list[Line]) -> float | None:
    """The place with the most lines of prose wholly on either side."""
    wide = [line for line in lines if line.width > _MIN_WIDTH * line.size]
    lefts, rights = sorted(line.left for line in wide), sorted(line.right for line in wide)

    def support(x: float) -> tuple[int, int]:
        before, after = bisect_right(rights, x), len(lefts) - bisect_left(lefts, x)
        return min(before, after), before + after

    best = max((left - 1 for left in lefts), key=support, default=None)
    return best if best is not None and support(best)[0] >= _MIN_LINES - 1 else None


def _is_prose(lines: list[Line]) -> bool:
    """Most lines of a column run nearly its width, and some carry on a sentence. A table's do not."""
    wide = [line for line in lines if line.width > _MIN_WIDTH * line.size]
    if len(wide) < _MIN_LINES - 1:
        return False
    usual = sorted(line.width for line in wide)[len(wide) * 3 // 4]
    full = sum(len(line.text) for line in wide if line.width > 0.7 * usual)
    return full >= 0.6 * sum(len(line.text) for line in lines) and any(
        not line.text[0].isupper() for line in wide
    )
