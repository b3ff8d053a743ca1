"""Find the header and the data among the titles, units, notes and totals around them."""

import re

import numpy as np

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import InputError
from fdawidgets.reading.cells import BLANK, GAP, MOMENT, NUMBER, TEXT, Cells, Kinds, Mask
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CURVE, SUMMARY, is_unit, says, stem

_HEADINGS = ARGUMENT | CALENDAR | CURVE
_COMMENT = re.compile(r"#($|[\s#])|```|//")
_NEAREST = 50


def is_monotone(numbers: Floats) -> bool:
    steps = np.diff(numbers[np.isfinite(numbers)])
    return len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())


def is_counting(numbers: Floats) -> bool:
    """Tell whether `numbers` are 0, 1, 2, ... or 1, 2, 3, ..."""
    return (
        len(numbers) > 1
        and numbers[0] in (0, 1)
        and np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))
    )


def is_whole(numbers: Floats) -> bool:
    known = numbers[np.isfinite(numbers)]
    return bool((known == np.round(known)).all())


def holds_values(kinds: Kinds) -> Mask:
    return (kinds == NUMBER) | (kinds == MOMENT)


def find_header(cells: Cells) -> tuple[int | None, int]:
    """Return the header's row, if there is one, and the first row after the header or the titles.

    A column holds values if most of its cells do. Data starts at the first row that has values, and no text,
    in those columns. The header is then looked for just above it.
    """
    kinds = cells.kinds
    values = holds_values(kinds)
    counts = values.sum(axis=1)
    if not counts.any():
        raise InputError("The file holds no rows of numbers.")
    typical = kinds[counts >= min(2, counts.max())]
    numbers, moments, texts = ((typical == kind).sum(axis=0) for kind in (NUMBER, MOMENT, TEXT))
    filled = numbers + moments
    # A number in a title must not make a column of its own.
    valued = filled >= max(filled.max() / 4, min(2, filled.max()))
    if (valued & (filled >= texts)).any():
        valued &= filled >= texts
    strays = (((kinds == TEXT) & valued) | ((kinds == MOMENT) & (numbers >= moments))).sum(axis=1)
    clean = (strays == 0) & ((values & valued).sum(axis=1) >= min(2, valued.sum()))
    start = int(clean.argmax()) if clean.any() else int(np.flatnonzero(counts)[-1])

    if _is_numeric_header(cells[start], kinds[start + 1 :, 0]) and not any(
        _names_columns(cells[row], valued) and not counts[row] for row in range(max(start - 2, 0), start)
    ):
        return start, start + 1
    above = [row for row in range(max(start - _NEAREST, 0), start) if _names_columns(cells[row], valued)]
    above = [row for row in above if not _COMMENT.match(cells[row, :1].texts()[0])] or above
    above = [row for row in above if not (row - 1 in above and _is_units(cells[row], cells[row - 1]))]
    if worded := [row for row in above if not counts[row]]:
        return worded[-1], worded[-1] + 1
    mixed = [row for row in above if strays[row] and not _is_mistyped_data(cells[row], valued)]
    if mixed:
        header = max(mixed, key=lambda row: (_has_heading(cells[row]), counts[row], strays[row]))
        return header, header + 1
    while start and counts[start - 1] and (not strays[start - 1] or start - 1 in above):
        start -= 1
    return None, start


def is_units_row(row: Cells, below: Cells) -> bool:
    """Tell whether the row under a header gives units."""
    if holds_values(row.kinds).any() or _COMMENT.match(row[:1].texts()[0]):
        return False
    texts = [text for text in row.texts() if text]
    if any(text.strip("-") for text in row[row.kinds == GAP].texts()) and TEXT not in row.kinds[1:]:
        return False
    over_values = (row.kinds == TEXT) & holds_values(below.kinds).any(axis=0)
    return bool(texts) and (all(map(is_unit, texts)) or over_values[1:].any())


def find_asides(body: Cells, header: list[str]) -> tuple[Indices, Indices]:
    """Return the rows that are comments, and those that are totals, footnotes or the header again."""
    kinds = body.kinds
    has_values = np.asarray(holds_values(kinds).any(axis=1))
    leading = body[np.arange(len(kinds)), (kinds != BLANK).argmax(axis=1)]
    worded = np.flatnonzero(leading.kinds == TEXT)
    places, texts = leading[worded].distinct()

    def rows_where(verdicts: list[bool]) -> Indices:
        return worded[np.array(verdicts, bool)[places]]

    comments = rows_where([bool(_COMMENT.match(text)) for text in texts])
    opening = next(filter(None, header), "")
    repeats = [row for row in rows_where([text == opening for text in texts]) if body[row].texts() == header]
    end = len(kinds)
    while end and leading[end - 1].kinds == TEXT:
        if has_values[end - 1] and not _is_summary(leading[end - 1 : end].texts()[0]):
            break
        end -= 1
    others = np.union1d(
        np.array([*repeats, *range(end, len(kinds))], np.intp), comments[has_values[comments]]
    )
    silent = comments[~has_values[comments]]
    return silent, np.setdiff1d(others, silent)


def _is_summary(text: str) -> bool:
    return stem(text).removeprefix("grand ").removesuffix(" general").removesuffix(" geral") in SUMMARY


def _names_columns(row: Cells, valued: Mask) -> bool:
    """Tell a row that has something different to say about most columns from a title or group names."""
    texts = np.array(row.texts(), dtype=object)[valued]
    named = (texts != "") & (row.kinds[valued] != GAP)
    spans = 2 * named.sum() > len(texts) or (len(texts) > 1 and named[1:].all())
    return bool(spans and (len(texts) < 4 or 2 * len(set(texts[named])) > named.sum() or _has_heading(row)))


def _has_heading(row: Cells) -> bool:
    return any(says(text, _HEADINGS) for text in row[row.kinds == TEXT][:_NEAREST].texts())


def _is_units(row: Cells, above: Cells) -> bool:
    texts = [text for text in row.texts() if text]
    if holds_values(row.kinds).any():
        return False
    if _has_heading(row):
        return all(map(is_unit, texts)) and _has_heading(above)
    return 2 * sum(map(is_unit, texts)) >= len(texts) or (_has_heading(above) and above.kinds.min() == TEXT)


def _is_numeric_header(row: Cells, first_column: Kinds) -> bool:
    """Tell whether a row of numbers stands beside a corner cell that only a header would have."""
    corner = row[:1].texts()[0]
    if corner:
        return stem(corner.lstrip("# ")) in _HEADINGS or stem(corner).endswith(
            (" id", "_id", " name", "_name")
        )
    return len(first_column) > 0 and bool((first_column[1:] != BLANK).all()) and is_monotone(row.numbers)


def _is_mistyped_data(row: Cells, valued: Mask) -> bool:
    """Tell a row like "0, about 2" from a header like "time, 2024" or "site, yield, 1, 2, 3"."""
    if _has_heading(row) or ((row.kinds == NUMBER).sum() >= 3 and is_monotone(row.numbers)):
        return False
    texts = row[valued & (row.kinds == TEXT)].texts()
    return bool(texts) and all(re.search(r"\d|^-?inf", text, re.I) for text in texts)
