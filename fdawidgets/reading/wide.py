"""Curves in rows, and curves in columns."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.limits import check_curve_values
from fdawidgets.reading.cells import MOMENT, NUMBER, TEXT, Mask
from fdawidgets.reading.grids import find_grid
from fdawidgets.reading.headers import is_counting, is_monotone, is_whole
from fdawidgets.reading.problems import AmbiguousInputError, missing_rows
from fdawidgets.reading.table import Column, Table
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CURVE, SUMMARY, month_number, stem


@dataclass(frozen=True)
class Request:
    """What the caller said about a table of curves. None leaves it open; "" says that there is none."""

    response: Column | None = None
    curve: Column | None = None
    argument: Column | None = None
    value: Column | None = None
    dayfirst: bool | None = None

    def column(self, table: Table, keyword: str) -> int | None:
        wanted = getattr(self, keyword)
        return None if wanted is None or wanted == "" else table.find(wanted, keyword)


@dataclass
class Found:
    """Curves as a layout's reader found them."""

    values: Floats
    grid: Floats
    names: list[str]
    labels: dict[str, str]
    understood: dict[str, Any]
    notices: list[str] = field(default_factory=list)
    y: Floats | None = None


def choose_response(table: Table, request: Request, spare: list[int], found: Found) -> int | None:
    """Return the column of the response: the one asked for, or else the only spare column of numbers."""
    column = request.column(table, "response")
    if request.response is None and spare:
        if len(spare) == 1 and stem(table.headings[spare[0]]) not in SUMMARY | {""}:
            column = spare[0]
            found.notices.append(_("'{name}' is taken as the response.", name=table.names[column]))
        else:
            found.notices.append(
                _(
                    "No part of the curves: {names}. Choose a response with response=.",
                    names=table.listed(spare),
                )
            )
    found.understood["response"] = "" if column is None else table.names[column]
    if column is not None:
        found.labels["y_label"] = table.label(column, "y")
    return column


def read_rows(table: Table, request: Request) -> Found:
    response, curve = request.column(table, "response"), request.column(table, "curve")
    header = find_grid(table, {response, curve})
    others = sorted(set(range(len(table.names))) - {response, *(header.columns if header else ())})
    if request.curve is None:
        curve = _naming_column(table, others, has_grid=header is not None)
    spare = [
        column for column in others if table.kinds[column] == NUMBER and column not in (curve, table.index)
    ]
    notices: list[str] = []
    if header:
        columns = header.columns
        grid, grid_label = header.places(request.dayfirst)
        if inside := [column for column in spare if columns[0] < column < columns[-1]]:
            raise InputError(
                "{names} stands among the grid's points but gives no place. Correct the heading or move the "
                "column.",
                names=table.listed(inside[:1]),
            )
    else:
        if len(spare) < 2:
            raise InputError("Curves in rows need at least two columns of numbers.")
        columns = [
            column
            for column in others
            if spare[0] <= column <= spare[-1] and column != curve and table.kinds[column] != TEXT
        ]
        grid, grid_label, spare = np.arange(1.0, len(columns) + 1), "t", []
        notices = [
            _(
                "No grid was found, so these columns are points 1, 2, 3, …: {names}.",
                names=table.listed(columns),
            )
        ]
    check_curve_values(len(table.rows), len(columns))
    names = [] if curve is None else table.body[:, curve].texts()
    understood = {"curve": "" if curve is None else table.names[curve]}
    found = Found(table.numbers(columns), grid, names, {"grid_label": grid_label}, understood, notices)
    response = choose_response(table, request, spare, found)
    found.y = None if response is None else table.numbers([response])[:, 0]
    return found


def read_columns(table: Table, request: Request) -> Found:
    argument = request.column(table, "argument")
    if request.argument is None:
        argument = argument_column(table)
        if argument is None:
            raise AmbiguousInputError(
                'It is unclear which column holds the grid. Name it with argument=, or pass argument="" '
                "if there is none."
            ).settled_by("argument")
    labelled = _labelled_rows(table, argument)
    points = table.take(~labelled)
    columns = [
        column
        for column, kind in enumerate(points.kinds)
        if kind not in (TEXT, MOMENT) and column not in (argument, table.index)
    ]
    notices = []
    if asides := _columns_beside_curves(points, argument, columns):
        columns = sorted(set(columns) - set(asides))
        notices.append(
            _("Columns left out as totals or copies of the grid: {names}.", names=table.listed(asides))
        )
    check_curve_values(len(columns), len(points.rows))
    if argument is None:
        grid, grid_label = np.arange(1.0, len(points.rows) + 1), "t"
    else:
        grid, grid_label = points.places(argument, "t", request.dayfirst)
    placed = ~np.isnan(grid)
    found = Found(
        points.numbers(columns)[placed].T,
        grid[placed],
        [table.headings[column] for column in columns],
        {"grid_label": grid_label},
        {"argument": "" if argument is None else table.names[argument], "response": ""},
        [*notices, *missing_rows(points.rows[~placed])],
    )
    if argument is not None and labelled.any():
        facts = _turned(table.take(labelled), argument, columns)
        response = choose_response(facts, request, facts.valued, found)
        if response is not None:
            row = np.flatnonzero(labelled)[[response]]
            found.y = table.take(row).numbers(columns)[0]
    elif request.response not in (None, ""):
        raise InputError(
            "With curves in columns, the response is a row that has its name in the grid's column, and "
            "there is no row '{name}'.",
            name=request.response,
        )
    return found


def argument_column(table: Table) -> int | None:
    """Return the column that would be the grid of curves in columns, if one stands out."""
    dated = [column for column in table.valued if table.kinds[column] == MOMENT]
    named = table.columns_saying(ARGUMENT | CALENDAR, table.valued)
    if len({stem(table.headings[column]) for column in dated or named}) == 1:
        return (dated or named)[0]
    first = table.valued[: 2 if table.index == 0 else 1]
    running = [column for column in first if is_monotone(table.body[:, column].numbers)]
    if len(running) == 2 and looks_designed(table.body[:, running[1]].numbers):
        return running[1] if is_counting(table.body[:, 0].numbers) and table.header is not None else None
    return running[0] if running else None


def looks_designed(numbers: Floats) -> bool:
    """Tell places that someone chose, evenly spaced or in whole numbers, from measurements."""
    steps = np.diff(numbers[np.isfinite(numbers)])
    even = len(steps) > 1 and np.allclose(steps, steps.mean(), rtol=0.02, atol=0)
    return is_monotone(numbers) and (even or is_whole(numbers))


def response_rows(table: Table) -> list[str]:
    """Return the names of the rows that could be the response of curves in columns."""
    argument = argument_column(table)
    return [] if argument is None else table.body[_labelled_rows(table, argument), argument].texts()


def _columns_beside_curves(table: Table, argument: int | None, columns: list[int]) -> list[int]:
    """Return the columns of totals, and those that give the grid again, perhaps in another unit."""
    totals = [column for column in columns if stem(table.headings[column]) in SUMMARY]
    if argument is None:
        return totals
    words = [re.sub(r"[\d_.].*", "", stem(heading)).strip() for heading in table.headings]
    grids = [
        column
        for column in columns
        if words[column] in ARGUMENT | CALENDAR
        and (
            table.headings[column] == table.headings[argument]
            or looks_designed(table.body[:, column].numbers)
        )
    ]
    places = table.body[:, argument].numbers
    for column in grids:
        copy = np.array_equal(table.body[:, column].numbers, places, equal_nan=True)
        if words[column] == words[argument] and column > argument + 1 and not copy:
            raise InputError(
                "'{name}' seems to be a second grid. Put curves that have their own points in long form: one "
                "row for each curve and point.",
                name=table.names[column],
            )
    return sorted(totals + grids)


def _labelled_rows(table: Table, argument: int | None) -> Mask:
    """Mark the rows, above or below the curves, that have a word where the others have their place."""
    labelled = np.zeros(len(table.rows), bool)
    if argument is not None:
        cells = table.body[:, argument]
        worded = np.flatnonzero(cells.kinds == TEXT)
        # A place with a slip of the pen, such as "ca. 12", must be refused, not become the response.
        labelled[worded] = [
            not month_number(text) and not any(word[0] in "0123456789<>~" for word in stem(text).split())
            for text in cells[worded].texts()
        ]
    return np.logical_and.accumulate(labelled) | np.logical_and.accumulate(labelled[::-1])[::-1]


def _turned(facts: Table, argument: int, columns: list[int]) -> Table:
    """Return labelled rows as the columns of a table with one curve a row."""
    names = np.array(facts.names, object)[columns]
    body = facts.body[:, columns].transposed()
    return replace(facts, body=body, rows=names, header=facts.body[:, argument], units=())


def _naming_column(table: Table, others: list[int], *, has_grid: bool) -> int | None:
    worded = [column for column in others if table.kinds[column] in (TEXT, MOMENT)]
    worded.sort(key=lambda column: -len(table.body[:1000, column].distinct()[1]))
    named = table.columns_saying(CURVE, worded) or table.columns_saying(CURVE, others)
    if named or worded:
        return (named or worded)[0]
    if table.index in others:
        return table.index
    if 0 in others:
        numbers = table.body[:, 0].numbers
        if is_counting(numbers) or (has_grid and is_whole(numbers) and is_monotone(numbers)):
            return 0
    return None
