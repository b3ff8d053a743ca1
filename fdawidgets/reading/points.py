"""Choose x and y in a table."""

from pathlib import PurePath

import numpy as np

from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import PointData, read_from
from fdawidgets.datasets.limits import check_points
from fdawidgets.reading.cells import BLANK, MOMENT, NUMBER, TEXT
from fdawidgets.reading.dates import CLOCK
from fdawidgets.reading.headers import is_monotone
from fdawidgets.reading.loading import Source, read_table
from fdawidgets.reading.problems import AmbiguousInputError, brief, missing_rows, quoted
from fdawidgets.reading.table import Column, Table
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, stem

_AXES = ARGUMENT | CALENDAR | {"quarter", "trimestre", "period", "periodo", "clock"}


def read_points(
    path: Source,
    x: Column | None = None,
    y: Column | None = None,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header: bool | None = None,
) -> PointData:
    """Read points from CSV, TSV, text separated by spaces, an xlsx workbook or a DataFrame.

    Each keyword is needed only where the file leaves doubt, and an error then names it.

    Parameters
    ----------
    path
        A path, an open text or binary file, or a DataFrame.
    x, y
        Column names, in any letter case and with or without their unit, or positions from 0.
    sheet
        A workbook's sheet, by name or by position from 0.
    decimal
        "." or ",": the decimal mark in numbers such as 1.234.
    dayfirst
        Whether 01/02/2024 is the first of February.
    encoding
        For text in another encoding than UTF-8, UTF-16 or Windows-1252.
    header
        Whether a first row of numbers is a header.

    Returns
    -------
    PointData
        `x` and `y` of shape (n,), in the file's order. Dates become days since the first. Rows with a missing
        x or y are left out, and named in `notices`.
    """
    table = read_table(path, sheet=sheet, decimal=decimal, encoding=encoding, header=header, for_points=True)
    across, up = _choose_columns(table, x, y)
    places, x_label = table.places(across, "x", dayfirst)
    heights = table.numbers([up])[:, 0]
    kept = ~np.isnan(places) & ~np.isnan(heights)
    if not kept.any():
        raise InputError("No row has a number in both of {names}.", names=table.listed([across, up]))
    check_points(int(kept.sum()))
    notices = [*table.notices, *missing_rows(table.rows[~kept])]
    if table.header is None and x is None and table.index == 0 and across != 0:
        notices.append(_("The first column is taken to number the rows."))
    data = PointData(
        places[kept],
        heights[kept],
        x_label,
        table.label(up, "y"),
        PurePath(table.source.source or "").name,
        notices=tuple(notices),
    )
    understood = {"x": table.names[across], "y": table.names[up]}
    return read_from(table.origin({"x": x, "y": y, "dayfirst": dayfirst}, understood), data)


def _choose_columns(table: Table, x: Column | None, y: Column | None) -> tuple[int, int]:
    across = None if x is None else table.find(x, "x")
    up = None if y is None else table.find(y, "y")
    if across is not None and up is not None:
        if across == up:
            raise InputError("x and y are both '{name}'. Choose two columns.", name=table.names[up])
        return across, up
    needed = 2 if across is None and up is None else 1
    free = [column for column in table.valued if column not in (across, up)]
    # With a named column that is empty, the index is no stand-in for it.
    if table.index in free and (len(free) > needed or BLANK in table.kinds):
        free.remove(table.index)
    if len(free) < needed:
        raise InputError(
            "Points need two columns of numbers, and the table has {count}. Its columns are {names}.",
            count=len(free) + 2 - needed,
            names=quoted(table.names),
        )
    if across is None:
        across = _only([column for column in free if stem(table.headings[column]) == "x"])
    if up is None:
        up = _only([column for column in free if stem(table.headings[column]) == "y"])
    if across is None:
        across = _only([column for column in free if _is_time_axis(table, column, free)])
    if across is None:
        _check_no_unread_axis(table, free)
    free = [column for column in free if column not in (across, up)]
    if across is None and up is None and len(free) == 2:
        return (free[1], free[0]) if _comes_second(table, *free) else (free[0], free[1])
    if across is None:
        across = _only(free)
    elif up is None:
        up = _only([column for column in free if table.kinds[column] == NUMBER])
    if across is None or up is None:
        raise AmbiguousInputError(
            "Several columns hold numbers: {names}. Choose two with x= and y=.",
            names=table.listed(table.valued),
        ).settled_by("x" if across is None else "y")
    return across, up


def _only(columns: list[int]) -> int | None:
    return columns[0] if len(columns) == 1 else None


def _is_time_axis(table: Table, column: int, free: list[int]) -> bool:
    """Tell dates and times from durations that were measured along an earlier column, such as a pace."""
    if table.kinds[column] != MOMENT:
        return False
    if column == free[0] or table.columns_saying(_AXES, [column]):
        return True
    is_clock = any(map(CLOCK.fullmatch, table.body[:20, column].texts()))
    return not (is_clock and is_monotone(table.body[:, free[0]].numbers))


def _check_no_unread_axis(table: Table, free: list[int]) -> None:
    """Refuse to pass over a column like "quarter: 2020Q1" and take some measurement for x."""
    if table.columns_saying(_AXES, free):
        return
    worded = [column for column, kind in enumerate(table.kinds) if kind == TEXT]
    for column in table.columns_saying(_AXES, worded):
        texts = table.body[:20, column].distinct()[1]
        if len(texts) > 2 and all(any(map(str.isdigit, text)) for text in texts):
            raise AmbiguousInputError(
                "'{name}' seems to be x, but '{text}' is no number, date or time that can be read. "
                "Rewrite that column, or choose another with x=.",
                name=brief(table.names[column]),
                text=brief(texts[0]),
            ).settled_by("x")


def _comes_second(table: Table, first: int, second: int) -> bool:
    """Tell whether x is the second of two columns: it is called like an argument, and runs like one."""
    named = table.columns_saying(ARGUMENT | CALENDAR, [first, second])
    return named == [second] and is_monotone(table.body[:, second].numbers)
