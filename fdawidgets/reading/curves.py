"""Read curves from a table, in whichever layout it holds them."""

from collections.abc import Sequence

import numpy as np

from fdawidgets.core.checks import check_choice
from fdawidgets.datasets.containers import CurveData, read_from
from fdawidgets.reading.cells import MOMENT, NUMBER, TEXT
from fdawidgets.reading.grids import DATES, MONTHS, GridHeader, find_grid
from fdawidgets.reading.loading import Source, read_table
from fdawidgets.reading.long_form import find_owners, read_long
from fdawidgets.reading.patterns import is_counting, is_monotone, is_whole, is_years, looks_designed
from fdawidgets.reading.problems import AmbiguousInputError, listing
from fdawidgets.reading.request import Missing, Request
from fdawidgets.reading.table import Column, Name, Table, names_of
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CODE, CURVE, YEAR, says
from fdawidgets.reading.wide import argument_column, read_columns, read_rows, response_rows

LAYOUTS = ("rows", "columns", "long")
_PARTS_OF_A_YEAR = (12, 52, 53, 365, 366)


def read_curves(
    path: Source,
    response: Name | None = None,
    layout: str | None = None,
    *,
    curve: Name | Sequence[Name] | None = None,
    argument: Name | None = None,
    value: Name | None = None,
    sheet: Name | None = None,
    table: Name | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    missing: Missing | None = None,
) -> CurveData:
    """Read curves from CSV, TSV, text separated by spaces, an xlsx workbook or a DataFrame.

    Each keyword is needed only where the file leaves doubt, and an error then names it. Columns are given
    by name, in any letter case and with or without their unit, or by position from 0.

    Parameters
    ----------
    path
        A path, an open text or binary file, or a DataFrame.
    response
        The column, or with curves in columns the row, that has one number or label for each curve. By default
        the only column of numbers that could be it; "" for none.
    layout
        "rows" (a curve in each row), "columns", or "long" (a row for each curve and point).
    curve
        The column, or list of columns, of the curves' names, for "rows" and "long".
    argument
        The column of the grid, for "columns" and "long".
    value
        The column of the curves' values, for "long".
    sheet, table, decimal, dayfirst, encoding, header, missing
        As in `read_points`.

    Returns
    -------
    CurveData
        `values` of shape (curves, points) on a rising `grid`, which is the union of the curves' points, with
        NaN for gaps. Curves with no values or no response are left out, and named in `notices`.
    """
    check_choice(layout, "layout", (None, *LAYOUTS))
    found = read_table(path, sheet=sheet, table=table, decimal=decimal, encoding=encoding, header=header)
    if layout in (None, "rows") and value is None:
        found = _with_grid_as_header(found)
    columns = {"response": response, "curve": curve, "argument": argument, "value": value}
    request = Request(found, layout=layout, **columns, dayfirst=dayfirst, missing=missing)
    with request.naming_empty_columns():
        request.understood["layout"] = layout = layout or _choose_layout(request)
        data = {"rows": read_rows, "columns": read_columns, "long": read_long}[layout](request)
    return read_from(request.origin(), data)


def curve_choices(table: Table) -> dict[str, tuple[str, ...]]:
    """Return what is worth offering for `read_curves`'s layout, response, curve, argument and value."""
    grid = find_grid(table, [])
    on_grid = set(grid.columns if grid and len(grid.columns) > 12 else ())
    columns = [column for column in table.columns if column not in on_grid]
    return {
        "layout": LAYOUTS,
        "response": tuple(dict.fromkeys((*response_rows(table), *names_of(columns)))),
        "curve": names_of(columns),
        "argument": names_of(column for column in columns if column.kind != TEXT),
        "value": names_of(column for column in columns if column.kind == NUMBER),
    }


def _with_grid_as_header(table: Table) -> Table:
    """Where no words mark a header, decide whether the first row is the grid or a curve."""
    if table.header is not None or "header" in table.source.arguments or len(table.rows) < 2:
        return table
    first, *rest = np.array([column.cells[:50].numbers for column in table.columns]).T.copy()
    if np.isfinite(first).sum() < 3 or not is_monotone(first):
        return table
    owners = find_owners(table, [], []) if len(first) < 50 else None
    if owners and (owners.of_row == 0).sum() > 1:
        return table
    down = table.columns[0].kind != TEXT and looks_designed(table.columns[0].numbers)
    stands_out = not is_whole(np.array(rest)) or len(set(np.diff(first[1:]))) == 1
    across = looks_designed(first) and stands_out and not any(map(looks_designed, rest))
    if across != down:
        return table.with_first_row_as_header() if across else table
    raise AmbiguousInputError(
        "The first row ({cells}) could be the grid or data.",
        cells=listing([column.texts([0])[0] for column in table.columns[:11]]),
    ).settled_by("header", choices=(True, False))


def _choose_layout(request: Request) -> str:
    table, asked = request.table, request.asked
    if asked["value"] is not None or (asked["curve"] is not None and asked["argument"] is not None):
        return "long"
    grid, argument = find_grid(table, []), argument_column(table)
    if grid is None or len(grid.columns) < (5 if grid.prefix == "v" else 3):
        owners = find_owners(table, request.columns("curve"), request.columns("argument"))
        if owners and argument and argument.count == len(table.rows):
            # One run of places: a column of remarks beside curves in columns, unless each curve has its own.
            everywhere = len(table.valued) <= 3 and len(owners.names) > 1 and owners.of_row.min() >= 0
            if everywhere or owners.columns[0].says(CURVE):
                return "long"
        elif owners and len(owners.names) < len(table.rows) and (argument or len(table.valued) <= 4):
            return "long"
    if asked["argument"] is not None or asked["curve"] is not None:
        return "columns" if asked["curve"] is None else "rows"
    if layout := _wide_layout(table, grid, argument, answered=asked["response"] not in (None, "")):
        return layout
    error = AmbiguousInputError("It is unclear whether the curves are in rows, in columns or in long form.")
    raise error.settled_by("layout", choices=LAYOUTS)


def _wide_layout(
    table: Table, grid: GridHeader | None, argument: Column | None, *, answered: bool
) -> str | None:
    """Return "rows" or "columns", or None where the table can be read both ways."""
    if argument is None:
        first = table.columns[0]
        repeated = is_whole(first.numbers) and 2 * len(np.unique(first.numbers)) <= len(table.rows)
        return "rows" if grid or first.kind == TEXT or (table.header is None and not repeated) else None
    places, dated, prefix = argument.numbers, argument.kind == MOMENT, grid.prefix if grid else None
    if grid and argument in grid.columns:
        # V1, V2, ... or 0, 1, ... may only number the columns, the first of which is then the grid.
        first_two = [looks_designed(column.numbers) for column in grid.columns[:2]]
        return None if first_two == [True, False] and len(table.rows) > 4 and prefix != MONTHS else "rows"
    if prefix == MONTHS and not argument.says((ARGUMENT | CALENDAR) - YEAR):
        return "rows"
    if response_rows(table):
        return "columns"
    # Beside a column of years, the parts of a year make a curve for each.
    yearly = is_years(places) and not argument.says(ARGUMENT)
    if yearly and grid and len(grid.columns) in _PARTS_OF_A_YEAR and prefix in ("", "m", "d", "w"):
        return "rows"
    if table.header is None:
        if yearly and len(table.columns) > 12:
            return "rows" if len(table.columns) - 1 in _PARTS_OF_A_YEAR else None
        designed = looks_designed(places) and len(places) > 3 and not is_counting(places)
        return "columns" if dated or designed else None
    before = table.columns[: argument.position]
    has_names = any(column.kind == TEXT and column.count == len(table.rows) for column in before)
    if has_names or argument.says(CURVE | CODE) or answered:
        return "rows" if grid or not argument.says(ARGUMENT | CALENDAR) else None
    numbering = argument is table.index and is_counting(places)
    if grid is None or says(grid.prefix, CURVE):
        return None if grid is None and numbering else "columns"
    if prefix == DATES and dated:
        return None
    if argument.says(ARGUMENT):
        return "columns" if dated or is_monotone(places) else None
    if numbering or says(grid.prefix, ARGUMENT | CALENDAR) or grid.suffixes or prefix == DATES:
        return "rows"
    return "columns" if grid.prefix not in ("", "v") and argument.heading else None
