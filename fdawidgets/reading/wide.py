"""Curves in rows, and curves in columns."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import CurveData
from fdawidgets.datasets.limits import check_curve_values
from fdawidgets.reading.cells import BLANK, MOMENT, NUMBER, TEXT, Mask, parse
from fdawidgets.reading.dates import place_periods
from fdawidgets.reading.facts import finish
from fdawidgets.reading.grids import find_grid
from fdawidgets.reading.patterns import is_counting, is_monotone, is_whole, is_years, looks_designed
from fdawidgets.reading.problems import AmbiguousInputError, quoted
from fdawidgets.reading.request import Request
from fdawidgets.reading.table import Column, Content, Table, is_summary, names_of, saying
from fdawidgets.reading.vocabulary import (
    ARGUMENT,
    CALENDAR,
    CURVE,
    REPLICATE,
    SUMMARY,
    is_unit,
    month_number,
    stem,
)

_NUMBERED = re.compile(r"(?:^|\s)[\d<>~]")


def read_rows(request: Request) -> CurveData:
    table, response, naming = request.table, request.column("response"), request.columns("curve")
    header = find_grid(table, [*naming, *filter(None, [response])])
    taken = {response, *(header.columns if header else ())}
    others = [column for column in table.columns if column not in taken]
    if request.asked["curve"] is None:
        naming = _naming_columns(table, others, has_grid=header is not None)
    others = [column for column in others if column not in (*naming, table.index)]
    spare = [column for column in others if column.kind == NUMBER]
    if header:
        columns = header.columns
        grid, request.labels["grid_label"] = header.places(table, request.asked["dayfirst"])
        if inside := [c.name for c in spare if columns[0].position < c.position < columns[-1].position]:
            raise InputError(
                "{names} stands among the grid's points but gives no place. Correct the heading or move the "
                "column.",
                names=quoted(inside[:1]),
            )
    elif len(spare) < 2:
        error = AmbiguousInputError("Curves in rows need at least two columns of numbers.")
        raise error.settled_by("layout", choices=("columns", "long"))
    else:
        span = range(spare[0].position, spare[-1].position + 1)
        columns = [column for column in others if column.position in span and column.kind != TEXT]
        grid, used = np.arange(1.0, len(columns) + 1), set(columns)
        others = [column for column in others if column not in used]
        if periods := place_periods([column.heading for column in columns], "t"):
            grid, request.labels["grid_label"] = periods
        else:
            names = quoted(names_of(columns))
            request.tell(
                _("No grid was found, so these columns are points 1, 2, 3, …: {names}.", names=names)
            )
    check_curve_values(len(table.rows), len(columns))
    request.leave_columns([column for column in others if column.kind == BLANK and column.heading])
    facts = [column for column in others if column.kind != BLANK]
    return finish(request, request.numbers(columns).T, grid, _joined(naming), facts, naming)


def read_columns(request: Request) -> CurveData:
    whole, argument = request.table, request.column("argument")
    if request.asked["argument"] is None and (argument := argument_column(whole)) is None:
        error = AmbiguousInputError("It is unclear which column holds the grid, if any does.")
        raise error.settled_by("argument", choices=(*whole.numeric_names, ""))
    request.understood["argument"] = argument.name if argument else ""
    if (labelled := _labelled_rows(whole, argument)).any():
        request.table = whole.take(~labelled)
    table = request.table
    argument = argument and table.columns[argument.position]
    columns = [c for c in table.columns if c.kind not in (TEXT, MOMENT) and c not in (argument, table.index)]
    asides = set(_columns_beside_curves(argument, columns))
    if not (columns := [column for column in columns if column not in asides]):
        error = AmbiguousInputError("Beside the grid, no column holds numbers.")
        raise error.settled_by("layout", "argument", choices=("rows", "long"))
    used = {argument, *columns}
    request.leave_columns([column for column in table.columns if column not in used])
    check_curve_values(len(columns), len(table.rows))
    values, grid = request.numbers(columns), np.arange(1.0, len(table.rows) + 1)
    if argument:
        grid, request.labels["grid_label"] = request.places(argument, "t")
    # Instruments fill the rest of an interrupted run with empty rows at time zero.
    filler = np.isnan(values).all(axis=0) & pd.Index(np.asarray(grid)).duplicated(keep=False)
    placed = ~np.isnan(grid) & ~filler
    request.leave_rows(table.rows[~placed])
    if argument and (again := pd.Index(np.asarray(grid[placed])).duplicated()).any():
        point = argument.texts(placed)[again.argmax()]
        error = AmbiguousInputError("The grid has the point {point} more than once.", point=point)
        raise error.settled_by("layout", "argument", choices=("long", "rows"))

    request.table = facts = _turned(whole, labelled, argument, columns)
    if request.asked["response"] not in (None, "") and not facts.contents:
        raise AmbiguousInputError(
            "With curves in columns, the response is a row that has its name in the grid's column, and "
            "there is no row '{name}'.",
            name=request.asked["response"],
        ).settled_by("response", "layout")
    names = [column.heading for column in columns]
    return finish(request, values[:, placed], grid[placed], names, facts.columns)


def argument_column(table: Table) -> Column | None:
    """Return the column that would be the grid of curves in columns, if one stands out."""
    dated = [column for column in table.valued if column.kind == MOMENT]
    named = dated or saying(ARGUMENT | CALENDAR, table.valued)
    if len({stem(column.heading) for column in named}) == 1:
        return named[0]
    first = table.valued[: 2 if table.index is table.columns[0] else 1]
    running = [column for column in first if is_monotone(column.numbers)]
    if len(running) == 2 and looks_designed(running[1].numbers):
        return running[1] if is_counting(running[0].numbers) and table.header is not None else None
    return running[0] if running else None


def response_rows(table: Table) -> list[str]:
    """Return the names of the rows that could be the response of curves in columns."""
    argument = argument_column(table)
    if argument is None:
        return []
    return argument.texts(_labelled_rows(table, argument)) + [argument.note] * _names_a_row(argument)


def _names_a_row(argument: Column) -> bool:
    return bool(argument.note) and not is_unit(argument.note)


def _columns_beside_curves(argument: Column | None, columns: list[Column]) -> list[Column]:
    """Return the columns of summaries, and those that count the rows or give the grid again."""
    named = [column for column in columns if stem(column.heading) in SUMMARY]
    others = np.array([column.numbers for column in columns if column not in named] if named else [])
    asides = [c for c in named if len(others) and is_summary(c.heading, c.numbers, others)]
    if argument is None:
        return asides
    for column in columns:
        word, own = (re.sub(r"[\d_.].*", "", stem(one.heading)).strip() for one in (column, argument))
        repeated = column.heading == argument.heading
        if column.position < argument.position and is_counting(column.numbers):
            asides.append(column)
        elif word in ARGUMENT | CALENDAR and (repeated or looks_designed(column.numbers)):
            copy = np.array_equal(column.numbers, argument.numbers, equal_nan=True)
            if word == own and column.position > argument.position + 1 and not copy:
                raise InputError(
                    "'{name}' seems to be a second grid. Put curves that have their own points in long form: "
                    "one row for each curve and point.",
                    name=column.name,
                )
            asides.append(column)
    return asides


def _labelled_rows(table: Table, argument: Column | None) -> Mask:
    """Mark the rows, above or below the curves, that have a word where the others have their place."""
    labelled = np.zeros(len(table.rows), bool)
    if argument and argument.typed is None and (argument.cells.valued.any() or argument.count > 12):
        worded = np.flatnonzero(argument.cells.kinds == TEXT)
        # A place with a slip of the pen, such as "ca. 12", must not become the response.
        labelled[worded] = [
            not month_number(text) and not _NUMBERED.search(stem(text)) for text in argument.texts(worded)
        ]
    return np.logical_and.accumulate(labelled) | np.logical_and.accumulate(labelled[::-1])[::-1]


def _turned(table: Table, labelled: Mask, argument: Column | None, curves: list[Column]) -> Table:
    """Return the labelled rows, and a row of words under the header, as columns with one cell a curve."""
    labels: list[str] = table.columns[argument.position].texts(labelled) if argument else []
    contents = [_row(table, row, curves) for row in np.flatnonzero(labelled).tolist()]
    if argument and _names_a_row(argument) and any(column.note for column in curves):
        labels, contents = [*labels, argument.note], [*contents, parse([column.note for column in curves])]
    rows = np.array(names_of(curves), object)
    return replace(table, contents=contents, rows=rows, header=parse(labels), notes=())


def _row(table: Table, row: int, columns: list[Column]) -> Content:
    cells: list[Any] = [table.contents[column.position][row] for column in columns]
    if table.from_file:
        return replace(cells[0], codes=np.array([cell.codes for cell in cells]))
    return np.array(cells, object)


def _joined(columns: list[Column]) -> list[str]:
    return [
        " ".join(filter(None, parts)) for parts in zip(*(column.texts() for column in columns), strict=True)
    ]


def _naming_columns(table: Table, others: list[Column], *, has_grid: bool) -> list[Column]:
    """Return the column that names the curves, with the others that it takes to tell them all apart."""
    worded = [column for column in others if column.kind in (TEXT, MOMENT)]
    worded.sort(key=lambda column: (column.levels[0].min() < 0, -column.count))
    first = table.columns[0]
    if not (naming := (saying(CURVE, worded) or saying(CURVE, others) or worded)[:1]):
        serial = has_grid and is_whole(first.numbers) and is_monotone(first.numbers)
        keyed = serial or is_counting(first.numbers) or is_years(first.numbers)
        return [table.index] if table.index in others else [first] * (first in others and keyed)
    for column in [*worded, *saying(CURVE | CALENDAR | REPLICATE, others)]:
        count = len(set(_joined(naming))) if naming[1:] else naming[0].count
        if count < len(table.rows) and len(set(_joined([*naming, column]))) > count:
            naming.append(column)
    return naming
