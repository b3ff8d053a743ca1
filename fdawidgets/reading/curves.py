"""Work out how a table holds its curves, and read them."""

from pathlib import PurePath

import numpy as np

from fdawidgets.core.checks import check_choice
from fdawidgets.datasets.containers import CurveData, read_from
from fdawidgets.reading.assembly import assemble_curves
from fdawidgets.reading.cells import MOMENT, NUMBER, TEXT
from fdawidgets.reading.grids import GridHeader, find_grid
from fdawidgets.reading.headers import is_counting, is_monotone, is_whole
from fdawidgets.reading.loading import Source, read_table
from fdawidgets.reading.long_form import Owners, find_owners, read_long
from fdawidgets.reading.problems import AmbiguousInputError, listing
from fdawidgets.reading.table import Column, Table
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CURVE, YEAR, says
from fdawidgets.reading.wide import (
    Request,
    argument_column,
    looks_designed,
    read_columns,
    read_rows,
    response_rows,
)

LAYOUTS = ("rows", "columns", "long")


def read_curves(
    path: Source,
    response: Column | None = None,
    layout: str | None = None,
    *,
    curve: Column | None = None,
    argument: Column | None = None,
    value: Column | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header: bool | None = None,
) -> CurveData:
    """Read curves from CSV, TSV, text separated by spaces, an xlsx workbook or a DataFrame.

    Each keyword is needed only where the file leaves doubt, and an error then names it. Columns are given
    by name, in any letter case and with or without their unit, or by position from 0.

    Parameters
    ----------
    path
        A path, an open text or binary file, or a DataFrame.
    response
        The column, or with curves in columns the row, that has one number for each curve. By default the only
        one that could be it; "" for none.
    layout
        "rows" (a curve in each row), "columns", or "long" (a row for each curve and point).
    curve
        The column of the curves' names, for "rows" and "long".
    argument
        The column of the grid, for "columns" and "long".
    value
        The column of the curves' values, for "long".
    sheet, decimal, dayfirst, encoding, header
        As in `read_points`.

    Returns
    -------
    CurveData
        `values` of shape (curves, points) on a rising `grid`, which is the union of the curves' points, with
        NaN for gaps. Curves with under two values or with no response are left out, and named in `notices`.
    """
    check_choice(layout, "layout", (None, *LAYOUTS))
    request = Request(response, curve, argument, value, dayfirst)
    table = read_table(path, sheet=sheet, decimal=decimal, encoding=encoding, header=header)
    if layout in (None, "rows") and value is None:
        table = _with_grid_as_header(table)
    chosen, owners = layout, None
    if layout is None:
        chosen, owners = _choose_layout(table, request)
    if chosen == "long":
        found = read_long(table, request, owners or find_owners(table, request))
    else:
        found = (read_rows if chosen == "rows" else read_columns)(table, request)
    data = assemble_curves(
        found.values,
        found.grid,
        found.y,
        found.names,
        (*table.notices, *found.notices),
        {},
        title=PurePath(table.source.source or "").name,
        **found.labels,
    )
    origin = table.origin({"layout": layout, **vars(request)}, {"layout": chosen, **found.understood})
    return read_from(origin, data)


def curve_choices(table: Table) -> dict[str, tuple[str, ...]]:
    """Return what is worth offering for `read_curves`'s layout, response, curve, argument and value."""
    grid = find_grid(table, set())
    on_grid = set(grid.columns if grid and len(grid.columns) > 12 else ())
    off_grid = [column for column in range(len(table.names)) if column not in on_grid]
    numeric = tuple(table.names[column] for column in off_grid if table.kinds[column] == NUMBER)
    names = tuple(table.names[column] for column in off_grid)
    return {
        "layout": LAYOUTS,
        "response": tuple(dict.fromkeys((*response_rows(table), *numeric))),
        "curve": names,
        "argument": tuple(table.names[column] for column in off_grid if table.kinds[column] != TEXT),
        "value": numeric,
    }


def _with_grid_as_header(table: Table) -> Table:
    """Where no words mark a header, decide whether the first row is the grid or a curve."""
    if table.header is not None or "header" in table.source.arguments or len(table.rows) < 2:
        return table
    first, rest = table.body[0].numbers, table.body[1:200].numbers
    if np.isfinite(first).sum() < 3 or not is_monotone(first):
        return table
    owners = find_owners(table, Request())
    if owners and (owners.of_row == 0).sum() > 1:
        return table
    alike = [looks_designed(row) for row in rest]
    if looks_designed(first) and not any(alike) and (not is_whole(rest) or len(set(np.diff(first[1:]))) == 1):
        if table.kinds[0] == TEXT or not looks_designed(table.body[:, 0].numbers):
            return table.with_first_row_as_header()
    elif table.kinds[0] != TEXT and looks_designed(table.body[:, 0].numbers):
        return table
    raise AmbiguousInputError(
        "The first row ({cells}) could be the grid or data. Pass header=True or header=False.",
        cells=listing(table.body[0].texts()),
    ).settled_by("header")


def _choose_layout(table: Table, request: Request) -> tuple[str, Owners | None]:
    if request.value is not None or (request.curve is not None and request.argument is not None):
        return "long", None
    grid = find_grid(table, set())
    if grid is None or len(grid.columns) < 3 or (grid.prefix == "v" and len(grid.columns) < 5):
        owners = find_owners(table, Request(curve=request.curve, argument=request.argument))
        if owners and _is_long(table, owners):
            return "long", owners
    if request.argument is not None:
        return "columns", None
    layout = _wide_layout(table, grid, request)
    if layout is None:
        raise AmbiguousInputError(
            "It is unclear whether the curves are in rows, in columns or in long form. "
            'Pass layout="rows", layout="columns" or layout="long".'
        ).settled_by("layout")
    return layout, None


def _is_long(table: Table, owners: Owners) -> bool:
    argument = argument_column(table)
    if argument is not None and len(table.body[:, argument].distinct()[1]) == len(table.rows):
        # One run of places: a column of remarks beside curves in columns, unless each curve has its own.
        named = says(table.headings[owners.column], CURVE)
        return named or (
            len(table.valued) <= 3 and len(owners.names) > 1 and bool((owners.of_row >= 0).all())
        )
    if len(owners.names) == len(table.rows) or len(table.valued) < 2:
        return False
    return len(table.valued) <= 4 or argument is not None


def _wide_layout(table: Table, grid: GridHeader | None, request: Request) -> str | None:
    """Return "rows" or "columns", or None where the table can be read both ways."""
    argument = argument_column(table)
    if request.curve is not None:
        return "rows"
    if grid and argument is None:
        return "rows"
    if grid and argument in grid.columns:
        # V1, V2, ... or 0, 1, ... may only number the columns, the first of which is then the grid.
        first_two = [looks_designed(table.body[:, column].numbers) for column in grid.columns[:2]]
        return None if first_two == [True, False] and len(table.rows) > 4 and not grid.is_months else "rows"
    if grid and grid.is_months and not says(table.headings[argument or 0], (ARGUMENT | CALENDAR) - YEAR):
        return "rows"
    if response_rows(table):
        return "columns"
    if argument is None:
        places = table.body[:, 0].numbers
        repeated = is_whole(places) and 2 * len(np.unique(places)) <= len(places)
        return "rows" if table.kinds[0] == TEXT or (table.header is None and not repeated) else None
    heading, places = table.headings[argument], table.body[:, argument].numbers
    if table.header is None:
        designed = table.kinds[argument] == MOMENT or (looks_designed(places) and len(places) > 3)
        return "columns" if designed and not is_counting(places) else None
    has_names = any(
        kind == TEXT and len(table.body[:, column].distinct()[1]) == len(table.rows)
        for column, kind in enumerate(table.kinds[:argument])
    )
    if has_names or says(heading, CURVE) or request.response not in (None, ""):
        return "rows" if grid or not says(heading, ARGUMENT | CALENDAR) else None
    if grid is None:
        return None if argument == table.index and is_counting(places) else "columns"
    if says(grid.prefix, CURVE):
        return "columns"
    if grid.is_dates and table.kinds[argument] == MOMENT:
        return None
    if says(heading, ARGUMENT):
        return "columns" if table.kinds[argument] == MOMENT or is_monotone(places) else None
    if argument == table.index and is_counting(places):
        return "rows"
    if says(grid.prefix, ARGUMENT | CALENDAR) or grid.suffixes or grid.is_dates:
        return "rows"
    if grid.prefix not in ("", "v") and heading:
        return "columns"
    return None
