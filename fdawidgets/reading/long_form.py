"""Curves in long form: one row for each curve and point."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import InputError
from fdawidgets.datasets.limits import check_curve_values
from fdawidgets.reading.cells import BLANK, MOMENT, NUMBER, TEXT
from fdawidgets.reading.headers import is_whole
from fdawidgets.reading.problems import AmbiguousInputError, brief, missing_rows
from fdawidgets.reading.table import Table
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CURVE, VALUE, fold
from fdawidgets.reading.wide import Found, Request, choose_response


@dataclass(frozen=True)
class Owners:
    """The `names` in a column, and for each row the place of its name among them; -1 where it has none."""

    column: int
    of_row: Indices
    names: list[str]

    def varies(self, numbers: Floats) -> bool:
        return bool((pd.Series(numbers).groupby(self.of_row).nunique().drop(-1, errors="ignore") > 1).any())

    def rises(self, numbers: Floats) -> bool:
        steps = pd.Series(numbers).groupby(self.of_row).diff().dropna()
        return bool((steps > 0).all() or (steps < 0).all())

    def repeats(self, numbers: Floats) -> Indices:
        """Return the rows whose curve has had their number before."""
        pairs = pd.DataFrame({"curve": self.of_row, "number": numbers})
        return np.flatnonzero(pairs.duplicated() & ~np.isnan(numbers) & (self.of_row >= 0))


def find_owners(table: Table, request: Request) -> Owners | None:
    """Return the column whose repeated names say which curve each row belongs to, if one stands out."""
    if (column := request.column(table, "curve")) is not None:
        return _owners(table, column)
    taken = {request.column(table, keyword) for keyword in ("argument", "value")}
    free = [column for column, kind in enumerate(table.kinds) if kind != BLANK and column not in taken]
    worded = [column for column in free if table.kinds[column] == TEXT]
    for columns in (table.columns_saying(CURVE, free), worded):
        candidates = [_owners(table, column) for column in columns]
        candidates = [
            owners for owners in candidates if len(owners.names) < 0.75 * (owners.of_row >= 0).sum()
        ]
        if candidates:
            # A group such as sex has fewer names than the subjects within it, and a remark covers fewer rows.
            return max(candidates, key=lambda owners: (np.mean(owners.of_row >= 0) > 0.8, len(owners.names)))
    timed = table.columns_saying(ARGUMENT | CALENDAR, table.valued)
    if len(timed) != 1 or len(table.valued) > 8 or table.kinds[timed[0]] != NUMBER:
        return None
    places = table.body[:, timed[0]].numbers
    if len(pd.unique(places)) == len(places):
        return None
    numbered = [column for column in free if column != timed[0] and is_whole(table.body[:, column].numbers)]
    candidates = [_owners(table, column) for column in numbered]
    candidates = [owners for owners in candidates if 2 * len(owners.names) <= len(places)]
    candidates = [owners for owners in candidates if not len(owners.repeats(places))]
    return candidates[0] if len(candidates) == 1 else None


def read_long(table: Table, request: Request, owners: Owners | None) -> Found:
    if owners is None:
        raise AmbiguousInputError(
            "It is unclear which column says what curve a row belongs to. Name it with curve=."
        ).settled_by("curve")
    argument, value, steady = _choose_columns(table, request, owners)
    places, grid_label = table.places(argument, "t", request.dayfirst)
    heights = table.numbers([value])[:, 0]
    usable = (owners.of_row >= 0) & ~np.isnan(places)
    grid, points = np.unique(places[usable], return_inverse=True)
    check_curve_values(len(owners.names), len(grid))
    if len(repeats := owners.repeats(np.where(np.isnan(heights), np.nan, places))):
        raise InputError(
            "Row {row} gives curve '{name}' a second value at {place}. Keep one, or name with curve= and "
            "argument= the columns that tell the rows apart.",
            row=table.rows[repeats[0]],
            name=brief(owners.names[owners.of_row[repeats[0]]]),
            place=table.body[repeats[:1], argument].texts()[0],
        )
    values = np.full((len(owners.names), len(grid)), np.nan)
    measured = usable & ~np.isnan(heights)
    values[owners.of_row[measured], points[measured[usable]]] = heights[measured]
    _check_spelling(owners.names, values)

    labels = {"grid_label": grid_label, "value_label": table.label(value, "X(t)")}
    columns = {"curve": owners.column, "argument": argument, "value": value}
    understood = {keyword: table.names[column] for keyword, column in columns.items()}
    found = Found(values, grid, owners.names, labels, understood, missing_rows(table.rows[~usable]))
    if (response := choose_response(table, request, steady, found)) is not None:
        found.y = _one_for_each_curve(table, response, owners)
    return found


def _owners(table: Table, column: int) -> Owners:
    cells = table.body[:, column]
    named = cells.kinds != BLANK
    places, names = cells[named].distinct()
    if len(names) == len(places) > 1 and named[0] and 2 * len(names) <= len(named):
        # Merged cells: each name stands once, on its curve's first row.
        return Owners(column, np.cumsum(named) - 1, names)
    of_row = np.full(len(named), -1)
    of_row[named] = places
    return Owners(column, of_row, names)


def _choose_columns(table: Table, request: Request, owners: Owners) -> tuple[int, int, list[int]]:
    """Return the argument's column, the value's, and those that hold one number for each curve."""
    argument, value = request.column(table, "argument"), request.column(table, "value")
    taken = (owners.column, argument, value, request.column(table, "response"))
    free = [column for column in table.valued if column not in taken]
    dated = [column for column in free if table.kinds[column] == MOMENT]
    steady = [
        column for column in free if column not in dated and not owners.varies(table.body[:, column].numbers)
    ]
    free = [column for column in free if column not in steady]
    if table.index in free and len(free) > (argument is None) + (value is None):
        free.remove(table.index)
    if argument is None:
        named = table.columns_saying(ARGUMENT | CALENDAR, free)
        likely = named if len(named) == 1 else dated or named or _likely_arguments(table, free, owners, value)
        if len(likely) != 1:
            raise AmbiguousInputError(
                "It is unclear which column holds the curves' argument, such as time. Name it with argument=."
            ).settled_by("argument")
        argument = likely[0]
    if value is None:
        free = [column for column in free if column != argument and table.kinds[column] == NUMBER]
        likely = table.columns_saying(VALUE, free) or free
        if len(likely) != 1:
            raise AmbiguousInputError(
                "It is unclear which column holds the curves' values. Name it with value=."
            ).settled_by("value")
        value = likely[0]
    if len({owners.column, argument, value}) < 3:
        raise InputError("curve=, argument= and value= must be three different columns.")
    return argument, value, steady


def _likely_arguments(table: Table, free: list[int], owners: Owners, value: int | None) -> list[int]:
    free = [column for column in free if column not in table.columns_saying(VALUE, free)]
    if len(free) == 1 and (value is not None or table.columns_saying(VALUE, table.valued)):
        return free
    numbers = {column: table.body[:, column].numbers for column in free}
    free = [column for column in free if not len(owners.repeats(numbers[column]))]
    shared = [column for column in free if 2 * len(pd.unique(numbers[column])) <= len(table.rows)]
    return shared or [column for column in free if owners.rises(numbers[column])]


def _check_spelling(names: list[str], values: Floats) -> None:
    """Refuse "North" and "north." as two curves when they fit together as one."""
    seen: dict[str, int] = {}
    for row, name in enumerate(names):
        first = seen.setdefault(fold(name).rstrip("."), row)
        if first != row and np.isnan(values[first] + values[row]).all():
            raise InputError(
                "'{first}' and '{second}' look like two spellings of one curve's name. Spell them alike, or "
                "clearly differently.",
                first=brief(names[first]),
                second=brief(name),
            )


def _one_for_each_curve(table: Table, response: int, owners: Owners) -> Floats:
    numbers = table.numbers([response])[:, 0]
    known = np.flatnonzero((owners.of_row >= 0) & ~np.isnan(numbers))
    y = np.full(len(owners.names), np.nan)
    y[owners.of_row[known]] = numbers[known]
    if len(clashes := known[y[owners.of_row[known]] != numbers[known]]):
        raise InputError(
            "The response '{label}' changes within curve '{name}'; each curve needs one number.",
            label=table.names[response],
            name=brief(owners.names[owners.of_row[clashes[0]]]),
        )
    return y
