"""Find a table's header among the titles and units around it."""

import re

import numpy as np

from fdawidgets.reading.cells import BLANK, GAP, MOMENT, NUMBER, TEXT, Cells, Mask
from fdawidgets.reading.patterns import is_counting, is_monotone, is_years
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CURVE, is_unit, says, stem

HEADINGS = ARGUMENT | CALENDAR | CURVE
_NEAREST = 50


def valued_columns(cells: Cells) -> Mask:
    """Mark the columns that mostly hold numbers or dates. A number in a title makes no column of its own."""
    counts = (valued := cells.valued).sum(axis=1)
    typical = counts >= min(2, counts.max())
    filled, texts = valued[typical].sum(axis=0), (cells.kinds[typical] == TEXT).sum(axis=0)
    common = filled >= max(filled.max() / 4, min(2, filled.max()))
    return common & (filled >= texts) if (common & (filled >= texts)).any() else common


def find_header(cells: Cells, comments: Mask) -> tuple[int | None, int]:
    """Return the header's row, if there is one, and the first row after the header or the titles.

    Data starts at the first row with values, and no text, in the columns of values. The header is near it.
    """
    kinds, valued, counts = cells.kinds, valued_columns(cells), cells.valued.sum(axis=1)
    numeric = (kinds == NUMBER).sum(axis=0) >= (kinds == MOMENT).sum(axis=0)
    strays = (((kinds == TEXT) & valued) | ((kinds == MOMENT) & numeric)).sum(axis=1)
    clean = (strays == 0) & ((cells.valued & valued).sum(axis=1) >= min(2, valued.sum()))
    clean &= ~comments | (counts >= valued.sum())
    start = int(clean.argmax()) if clean.any() else int(np.flatnonzero(counts)[-1])

    above = [row for row in range(max(start - _NEAREST, 0), start) if names_columns(cells[row], valued)]
    worded = [row for row in above if row >= start - 2 and not counts[row]]
    if all(valued.sum() > 2 and len(set(cells[row, valued].texts())) == 1 for row in worded):
        # The grid may also follow shorter lines of settings, or a row that numbers the readings.
        for row in reversed(range(start, min(start + _NEAREST, len(cells) - 1))):
            follows = row > start and counts[row] >= 3 and is_monotone(cells[row].numbers)
            counted = (
                row == start + 1 and is_counting(cells[start, valued].numbers) and _has_heading(cells[row])
            )
            opens = row == start or (follows and (counted or 2 * counts[start:row].max() <= counts[row]))
            if opens and is_numeric_header(cells[row], cells[row + 1 : row + _NEAREST, 0]):
                return row, row + 1
    above = [row for row in above if not comments[row]] or above
    above = [
        row
        for row in above
        if not (row - 1 in above and _is_units(cells[row], cells[row - 1], valued))
        and not (row - 2 in above and _has_heading(cells[row - 2]) and BLANK in kinds[row, valued][1:])
    ]
    if worded := [row for row in above if not counts[row]]:
        return worded[-1], worded[-1] + 1
    if mixed := [row for row in above if strays[row] and not _is_mistyped_data(cells[row], valued)]:
        header = max(mixed, key=lambda row: (_has_heading(cells[row]), counts[row], strays[row]))
        return header, header + 1
    while start and counts[start - 1] and (not strays[start - 1] or start - 1 in above):
        start -= 1
    return None, start


def is_units_row(row: Cells, below: Cells) -> bool:
    """Tell whether the row under a header says more about the columns, such as their units."""
    texts = [text for text in row.texts() if text.strip("-:")]
    over_values = (row.kinds == TEXT) & below.valued.any(axis=0)
    return not row.valued.any() and bool(all(map(is_unit, texts)) or over_values[1:].any())


def names_columns(row: Cells, valued: Mask) -> bool:
    """Tell a row that has something different to say about most columns from a title or group names."""
    named = row[valued].kinds > GAP
    spans = 2 * named.sum() > len(named) or (len(named) > 1 and named[1:].all())
    varied = len(named) < 4 or 2 * len(set(row[valued][named].texts())) > named.sum()
    return bool(spans and (varied or _has_heading(row)))


def is_numeric_header(row: Cells, first_column: Cells) -> bool:
    """Tell whether a row of numbers stands beside a corner cell that only a header would have."""
    if corner := stem(row[:1].texts()[0].lstrip("# ")):
        years = row.kinds[0] == TEXT and (row.kinds == NUMBER).sum() > 3 and is_years(row[row.valued].numbers)
        return (
            (years and set(np.diff(row[row.valued].numbers)) == {1})
            or corner in HEADINGS
            or corner.endswith((" id", "_id", " name", "_name"))
        )
    return len(first_column) > 0 and BLANK not in first_column[1:].kinds and is_monotone(row.numbers)


def _has_heading(row: Cells) -> bool:
    return any(says(text, HEADINGS) for text in row[row.kinds == TEXT][:_NEAREST].texts())


def _is_units(row: Cells, above: Cells, valued: Mask) -> bool:
    texts = [text.removeprefix("# ") for text in row.texts() if text]
    if row.valued.any():
        return False
    if _has_heading(row):
        return all(map(is_unit, texts)) and _has_heading(above)
    complete = above.kinds.min() == TEXT or (valued.sum() > 2 and above[valued].kinds.min() == TEXT)
    return 2 * sum(map(is_unit, texts)) >= len(texts) or (_has_heading(above) and complete)


def _is_mistyped_data(row: Cells, valued: Mask) -> bool:
    """Tell a row like "0, about 2" from a header like "time, 2024" or "site, yield, 1, 2, 3"."""
    if _has_heading(row) or ((row.kinds == NUMBER).sum() >= 3 and is_monotone(row.numbers)):
        return False
    texts = row[valued & (row.kinds == TEXT)].texts()
    return bool(texts) and all(re.search(r"\d|^-?inf", text, re.I) for text in texts)
