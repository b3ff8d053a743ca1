"""Curves in long form: one row for each curve and point."""

from itertools import chain, combinations, compress

import numpy as np
import pandas as pd

from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import counted_from, start_of
from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import CurveData
from fdawidgets.datasets.limits import check_curve_values
from fdawidgets.reading.cells import BLANK, MOMENT, NUMBER, TEXT
from fdawidgets.reading.facts import Owners, finish, keys_of
from fdawidgets.reading.patterns import is_whole
from fdawidgets.reading.problems import AmbiguousInputError, brief, listing, quoted
from fdawidgets.reading.request import Request
from fdawidgets.reading.table import Column, Table, names_of, saying
from fdawidgets.reading.vocabulary import ARGUMENT, CALENDAR, CURVE, VALUE, fold


def find_owners(table: Table, named: list[Column], taken: list[Column]) -> Owners | None:
    """Return the column whose repeated names say which curve each row belongs to, if one stands out."""
    if named:
        return Owners.of(named)
    free = [column for column in table.columns if column.kind != BLANK and column not in taken]
    for columns in (saying(CURVE, free), [column for column in free if column.kind == TEXT]):
        found = [Owners.of([column]) for column in columns]
        if found := [owners for owners in found if len(owners.names) < 0.75 * (owners.of_row >= 0).sum()]:
            # A group such as sex has fewer names than the subjects within it, and a remark covers fewer rows.
            return max(found, key=lambda owners: (np.mean(owners.of_row >= 0) > 0.8, len(owners.names)))
    timed, half = saying(ARGUMENT | CALENDAR, table.valued), len(table.rows) / 2
    if len(timed) != 1 or len(table.valued) > 8 or timed[0].kind != NUMBER or timed[0].count == 2 * half:
        return None
    found = [Owners.of([c]) for c in free if c is not timed[0] and is_whole(c.numbers) and c.count <= half]
    found = [owners for owners in found if not owners.repeats(timed[0].numbers)]
    return found[0] if len(found) == 1 else None


def read_long(request: Request) -> CurveData:
    table, (argument, value, response) = request.table, map(request.column, ("argument", "value", "response"))
    taken = [column for column in (argument, value, response) if column]
    if (owners := find_owners(table, request.columns("curve"), taken)) is None:
        error = AmbiguousInputError("It is unclear which column says what curve a row belongs to.")
        raise error.settled_by("curve", choices=table.names)
    taken += [*owners.columns, *table.clocks.values()]
    free = [column for column in table.columns if column not in taken and column.kind != BLANK]
    if table.index in free and sum(column.kind != TEXT for column in free) > 1 + (not argument and not value):
        free.remove(table.index)
    argument = argument or _choose_argument(table, [c for c in free if owners.varies(c)], owners, value)
    free = [column for column in free if column is not argument]
    spare, owners = [*owners.columns, *free], _told_apart(request, owners, argument, free, value)
    facts = [column for column in spare if column not in owners.columns and not owners.varies(column)]
    free = [column for column in free if column not in (*owners.columns, *facts)]
    if value is None:
        likely = [column for column in free if column.kind == NUMBER]
        if len(likely := saying(VALUE, likely) or likely) != 1:
            error = AmbiguousInputError("It is unclear which column holds the curves' values.")
            raise error.settled_by("value", choices=names_of(likely))
        value = likely[0]
    if argument is value or {argument, value} & set(owners.columns):
        error = AmbiguousInputError("The curves' names, argument and values must be three different columns.")
        raise error.settled_by("curve", "argument", "value")

    values, grid = _gathered(request, owners, argument, value)
    _check_spelling(owners.names, values)
    if single := list(compress(owners.names, np.isfinite(values).sum(axis=1) == 1)):
        request.tell(_("Curves with a single value: {names}.", names=quoted(single)))
    request.leave_columns([column for column in free if column is not value], "value")
    request.understood |= {"argument": argument.name, "value": value.name}
    request.labels["value_label"] = value.label("X(t)")
    return finish(request, values, grid, owners.names, facts, owners.columns, owners)


def _choose_argument(table: Table, varying: list[Column], owners: Owners, value: Column | None) -> Column:
    free = [column for column in varying if column.kind != TEXT]
    named, dated = saying(ARGUMENT | CALENDAR, free), [column for column in free if column.kind == MOMENT]
    likely = named if len(named) == 1 else dated or named
    likely = likely or [column for column in free if not column.says(VALUE)]
    if not (named or dated or (len(likely) == 1 and (value or saying(VALUE, table.valued)))):
        likely = [column for column in likely if not owners.repeats(column.numbers)]
        steps = {c: pd.Series(c.numbers).groupby(owners.of_row).diff().dropna() for c in likely}
        rising = [column for column in likely if (steps[column] > 0).all() or (steps[column] < 0).all()]
        likely = [column for column in likely if 2 * column.count <= len(table.rows)] or rising
    if len(likely) != 1:
        error = AmbiguousInputError("It is unclear which column holds the curves' argument, such as time.")
        raise error.settled_by("argument", choices=names_of(likely or free))
    return likely[0]


def _told_apart(
    request: Request, owners: Owners, argument: Column, free: list[Column], value: Column | None
) -> Owners:
    """Where many rows repeat a curve's point, add the columns that tell them apart, such as a replicate."""
    rows = len(owners.of_row)
    keys = [column for column in free if column.kind == TEXT or is_whole(column.numbers)]
    keys = [column for column in keys if not column.says(VALUE) and 2 * column.count <= rows]
    if not keys or argument in request.table.clocks:
        return owners
    if 10 * owners.repeats(places := keys_of(argument)) <= rows:
        return owners
    keys = sorted(filter(owners.varies, keys), key=lambda column: (column.kind != TEXT, column.count))[:6]
    for added in chain.from_iterable(combinations(keys, count) for count in (1, 2, 3)):
        finer = Owners.of([column for column in (*owners.columns, *added) if column.count > 1])
        measured = value or any(column.kind == NUMBER and column not in added for column in free)
        if measured and 2 * len(finer.names) <= rows and not finer.repeats(places):
            if request.asked["curve"] is None:
                return finer
            raise AmbiguousInputError(
                "The curves have several values at one point, which {names} would tell apart.",
                names=quoted(names_of(added)),
            ).settled_by("curve", choices=[names_of(finer.columns)])
    return owners


def _gathered(request: Request, owners: Owners, argument: Column, value: Column) -> tuple[Floats, Floats]:
    """Return the values on the union of the curves' points. Repeated measurements give their mean."""
    places, request.labels["grid_label"] = request.places(argument, "t")
    heights, rows = request.numbers([value])[0], request.table.rows
    usable = (owners.of_row >= 0) & ~np.isnan(places)
    points, grid = pd.factorize(np.where(usable, places, np.nan), sort=True)
    check_curve_values(*(shape := (len(owners.names), len(grid))))
    request.leave_rows(rows[~usable])
    measured = np.flatnonzero(usable & ~np.isnan(heights))
    cells, heights = (owners.of_row * len(grid) + points)[measured], heights[measured]
    values = np.full(shape[0] * shape[1], np.nan)
    values[cells] = heights
    if np.count_nonzero(~np.isnan(values)) < len(cells):
        groups = pd.Series(heights).groupby(cells)
        again, means = np.flatnonzero(groups.cumcount()), groups.mean()
        values[means.index] = means
        # Values that differ by more than whole curves do are no measurements of one thing.
        apart = np.abs(heights - groups.transform("first").to_numpy())
        if apart.max() > np.ptp(means) > 0:
            row = measured[apart.argmax()]
            raise AmbiguousInputError(
                "Row {row} gives curve '{name}' a second value at {place}, far from the first. Keep one, or "
                "take the columns that tell the rows apart.",
                row=rows[row],
                name=brief(owners.names[owners.of_row[row]]),
                place=argument.texts([row])[0],
            ).settled_by("curve", "argument")
        repeats = listing(rows[measured[again]])
        told = _("Rows that repeat a curve's point are averaged with it: {rows}.", rows=repeats)
        request.tell(told, "curve", "argument")
    return values.reshape(shape), counted_from(grid, start_of(places))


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
