"""Choose x and y in a table."""

import numpy as np

from fdawidgets.core.messages import InputError
from fdawidgets.datasets.containers import PointData, read_from
from fdawidgets.datasets.limits import check_points
from fdawidgets.reading.cells import BLANK, MOMENT, NUMBER, TEXT
from fdawidgets.reading.dates import CLOCK
from fdawidgets.reading.loading import Source, read_table
from fdawidgets.reading.patterns import is_monotone
from fdawidgets.reading.problems import AmbiguousInputError, brief, quoted
from fdawidgets.reading.request import Missing, Request
from fdawidgets.reading.table import Column, Name, Table, names_of, saying
from fdawidgets.reading.vocabulary import ARGUMENT, AXES, CALENDAR, stem


def read_points(
    path: Source,
    x: Name | None = None,
    y: Name | None = None,
    *,
    sheet: Name | None = None,
    table: Name | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    missing: Missing | None = None,
) -> PointData:
    """Read points from CSV, TSV, text separated by spaces, an xlsx workbook or a DataFrame.

    Each keyword is needed only where the file leaves doubt, and an error then names it.

    Parameters
    ----------
    path
        A path, an open text or binary file, or a DataFrame.
    x, y
        Column names, in any letter case and with or without their unit, or positions from 0.
    sheet, table
        A workbook's sheet, and one of several tables in a file or sheet: by name or by position from 0.
    decimal
        "." or ",": the decimal mark in numbers such as 1.234.
    dayfirst
        Whether 01/02/2024 is the first of February.
    encoding
        For text in another encoding than UTF-8, UTF-16 or Windows-1252.
    header
        Whether a first row of numbers is a header.
    missing
        The codes or words that mark a missing value, in place of those that are found; "" for none.

    Returns
    -------
    PointData
        `x` and `y` of shape (n,), in the file's order. Dates become days since the first. Rows with a missing
        x or y are left out, and named in `notices`.
    """
    found = read_table(
        path, sheet=sheet, table=table, decimal=decimal, encoding=encoding, header=header, for_points=True
    )
    request = Request(found, x=x, y=y, dayfirst=dayfirst, missing=missing)
    with request.naming_empty_columns():
        across, up = _choose_columns(found, request.column("x"), request.column("y"))
        places, x_label = request.places(across, "x")
        heights = request.numbers([up])[0]
        if not (kept := ~np.isnan(places) & ~np.isnan(heights)).any():
            raise InputError("No row has a number in both of {names}.", names=quoted([across.name, up.name]))
    check_points(int(kept.sum()))
    request.leave_rows(found.rows[~kept])
    if x is None or y is None:
        unused = [column for column in found.columns if column not in (across, up)]
        request.leave_columns([column for column in unused if column.heading or found.from_file], "x", "y")
    request.understood |= {"x": across.name, "y": up.name}
    labels = x_label, up.label("y"), request.labels["title"]
    data = PointData(places[kept], heights[kept], *labels, notices=tuple(request.notices))
    return read_from(request.origin(), data)


def _choose_columns(table: Table, across: Column | None, up: Column | None) -> tuple[Column, Column]:
    if across and up:
        if across is up:
            raise AmbiguousInputError("x and y are both '{name}'.", name=up.name).settled_by("x", "y")
        return across, up
    needed = 1 if across or up else 2
    free = [column for column in table.valued if column not in (across, up)]
    # With a named column that is empty, the index is no stand-in for it.
    if table.index in free and (len(free) > needed or any(column.kind == BLANK for column in table.columns)):
        free.remove(table.index)
    if len(free) < needed:
        raise InputError(
            "Points need two columns of numbers, and the table has {count}. Its columns are {names}.",
            count=len(free) + 2 - needed,
            names=quoted(table.names),
        )
    across = across or _only([column for column in free if stem(column.heading) == "x"])
    up = up or _only([column for column in free if stem(column.heading) == "y"])
    across = across or _only([column for column in free if _is_time_axis(column, free[0])])
    if across is None:
        _check_no_unread_axis(table, free)
    free = [column for column in free if column not in (across, up)]
    if across is None and up is None and len(free) == 2:
        # x comes second if it is called like an argument, and runs like one.
        second = saying(ARGUMENT | CALENDAR, free) == free[1:] and is_monotone(free[1].numbers)
        return (free[1], free[0]) if second else (free[0], free[1])
    if across is None:
        across = _only(free)
    elif up is None:
        up = _only([column for column in free if column.kind == NUMBER])
    if across is None or up is None:
        keywords = [keyword for keyword, column in (("x", across), ("y", up)) if column is None]
        error = AmbiguousInputError(
            "Several columns hold numbers: {names}.", names=quoted(table.numeric_names)
        )
        raise error.settled_by(*keywords, choices=names_of(free))
    return across, up


def _only(columns: list[Column]) -> Column | None:
    return columns[0] if len(columns) == 1 else None


def _is_time_axis(column: Column, first: Column) -> bool:
    """Tell dates and times from durations that were measured along an earlier column, such as a pace."""
    if column.kind != MOMENT or column is first or column.says(AXES):
        return column.kind == MOMENT
    return not (any(map(CLOCK.fullmatch, column.texts(slice(20)))) and is_monotone(first.numbers))


def _check_no_unread_axis(table: Table, free: list[Column]) -> None:
    """Refuse to pass over a column like "quarter: 2020 III" and take some measurement for x."""
    for column in [] if saying(AXES, free) else saying(AXES, table.columns):
        texts = column.texts(slice(20))
        if column.kind == TEXT and len(set(texts)) > 2 and all(any(map(str.isdigit, text)) for text in texts):
            raise AmbiguousInputError(
                "'{name}' seems to be x, but '{text}' is no number, date or time that can be read. "
                "Rewrite that column, or take another.",
                name=brief(column.name),
                text=brief(texts[0]),
            ).settled_by("x", choices=names_of(free))
