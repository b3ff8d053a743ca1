"""A request to read a table: what the caller asked, what was worked out, and what to tell of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from pathlib import PurePath
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import counted_from, start_of
from fdawidgets.core.messages import InputError, Message, _
from fdawidgets.datasets.containers import Origin
from fdawidgets.datasets.notices import overridable
from fdawidgets.reading.cells import BLANK, GAP, MOMENT, NUMBER, TEXT, Mask, parse
from fdawidgets.reading.dates import place_dates, place_labels, place_moments, spell_date_codes
from fdawidgets.reading.missing import are_rare, find_codes
from fdawidgets.reading.problems import AmbiguousInputError, brief, listing, quoted
from fdawidgets.reading.table import Column, Table, names_of
from fdawidgets.reading.vocabulary import DATE, MONTH, words_of

Missing = str | float | Sequence[str | float]


class Request:
    """In `asked`, None leaves a keyword open and "" says that there is no such column."""

    def __init__(self, table: Table, **asked: Any) -> None:
        self.table, self.asked = table, asked
        marks = asked["missing"]
        self.missing = None if marks is None else list(map(str, np.atleast_1d(np.array(marks, object))))
        self.notices = list(table.notices)
        self.understood: dict[str, Any] = {"header": table.header is not None}
        self.labels = {"title": PurePath(table.source.source or "").name}

    def columns(self, keyword: str) -> list[Column]:
        wanted = self.asked[keyword]
        names = wanted if isinstance(wanted, list | tuple) else [] if wanted in (None, "") else [wanted]
        return [self.table.find(name, keyword) for name in names]

    def column(self, keyword: str) -> Column | None:
        return next(iter(self.columns(keyword)), None)

    def tell(self, message: Message, *keywords: str, choices: Sequence[Any] = ()) -> None:
        if message not in self.notices:
            self.notices.append(overridable(message, keywords, choices) if keywords else message)

    def leave_rows(self, rows: Any) -> None:
        if count := len(rows):
            listed = listing(rows)
            self.tell(_("Rows left out for a missing value ({count:,}): {rows}.", count=count, rows=listed))

    def leave_columns(self, columns: Sequence[Column], *keywords: str) -> None:
        if columns := [column for column in columns if column not in self.table.clocks.values()]:
            self.tell(_("Columns that are not used: {names}.", names=quoted(names_of(columns))), *keywords)

    def origin(self) -> Origin:
        source = self.table.source
        given = {name: value for name, value in self.asked.items() if value is not None}
        understood = {**source.understood, **given, **self.understood}
        return Origin(source.source, {**given, **source.arguments}, understood)

    @contextmanager
    def naming_empty_columns(self) -> Iterator[None]:
        """Add to any error that some columns are empty, which is its likely cause in a narrow table."""
        columns = self.table.columns
        try:
            yield
        except InputError as error:
            empty = [column.name for column in columns if column.kind == BLANK and column.heading]
            if empty and len(columns) < 9:
                told = _("Columns left empty: {names}. {cause}", names=quoted(empty), cause=error.message)
                error.message, error.args = told, (told,)
            raise

    def numbers(self, columns: Sequence[Column], *, axis: bool = False) -> Floats:
        """Return shape (columns, rows), with NaN for whatever marks a missing value."""
        numbers = np.array([column.numbers for column in columns])
        self._take_as_gaps(columns, np.array([_strays(column, NUMBER) for column in columns]), numbers)
        if self.missing is None:
            codes = [code for code in find_codes(numbers) if code < 0 or not axis]
        else:
            codes = parse(self.missing).numbers.tolist()
        if codes and (coded := np.isin(numbers, codes)).any():
            texts = [f"{code:.10g}" for code in np.unique(numbers[coded])]
            if self.table.from_file or self.missing is not None:
                numbers[coded] = np.nan
                self._tell_gaps(texts, coded)
            else:
                far = _("Far from the other values, but kept as a number: {codes}.", codes=listing(texts))
                self.tell(far, "missing", choices=[_as_choice(texts)])
        return numbers

    def places(self, column: Column, default_label: str) -> tuple[Floats, str]:
        """Return a column of numbers, dates or labels as places on an axis, and the axis's label."""
        label, clock = column.label(default_label), self.table.clocks.get(column)
        if column.kind == MOMENT and column.typed is not None and clock is None:
            return place_dates(column.typed, label)
        if column.kind >= MOMENT and TEXT in column.cells.kinds:
            inverse, texts = column.cells[known := column.cells.kinds > GAP].distinct()
            if labelled := place_labels(texts, label):
                return _spread(labelled[0][inverse], known), labelled[1]
        if column.kind != MOMENT:
            return self._place_numbers(column, label)
        known = column.cells.kinds == MOMENT
        self._take_as_gaps([column], _strays(column, MOMENT)[None], np.where(known, 0, np.nan)[None])
        if clock:
            known &= clock.cells.kinds == MOMENT
            pairs = zip(column.texts(known), clock.texts(known), strict=True)
            texts = [f"{date.removesuffix(' 00:00:00')} {time}" for date, time in pairs]
            inverse = np.arange(len(texts))
        else:
            inverse, texts = column.cells[known].distinct()
        places, label = place_moments(texts, label, self.asked["dayfirst"])
        return _spread(places[inverse], known), label

    def _place_numbers(self, column: Column, label: str) -> tuple[Floats, str]:
        """In a file's column of dates, numbers such as 20240131 are dates."""
        places, words = self.numbers([column], axis=True)[0], words_of(column.heading)
        dated = column.says(DATE | MONTH) or {"date", "datum", "yyyymmdd"} & set(words)
        if self.table.from_file and dated:
            serials = len(words) == 1 or "data" not in words  # Portuguese for a date, but not in "data size".
            if texts := spell_date_codes(places[known := ~np.isnan(places)], serials=serials):
                days, label = place_moments(texts, label, self.asked["dayfirst"])
                places = _spread(days, known)
        return places, label

    def _take_as_gaps(self, columns: Sequence[Column], strays: Mask, numbers: Floats) -> None:
        """Report the cells that are no plain numbers, or refuse them if they are not rare."""
        marked = [column for column in columns if column.typed is None and column.flagged.any()]
        if flagged := {text: 0 for c in marked for text in c.texts(c.flagged & (c.cells.kinds == NUMBER))}:
            self.tell(_("Read as plain numbers, without their flags: {cells}.", cells=quoted(flagged)))
        if not strays.any():
            return
        worded = np.flatnonzero(strays.any(axis=1)).tolist()
        cells = [text for at in worded for text in columns[at].texts(strays[at])]
        texts = list(dict.fromkeys(cells))
        gaps = set(compress(texts, parse(texts).kinds == GAP) if self.missing is None else self.missing)
        words = [text for text in cells if text not in gaps]
        if words and not (self.missing is None and are_rare(words, numbers)):
            at, row = np.argwhere(strays)[cells.index(words[0])]
            raise AmbiguousInputError(
                "Row {row} has '{text}' under '{name}', where a finite number or a date like the others is "
                "needed. Correct the cell, or say that it marks a missing value.",
                row=self.table.rows[row],
                text=brief(words[0]),
                name=brief(columns[at].name),
            ).settled_by("missing", choices=[_as_choice(texts)] * (len(texts) <= 10))
        numbers[strays] = np.nan
        self._tell_gaps(texts, strays)

    def _tell_gaps(self, texts: list[str], cells: Mask) -> None:
        told = _("Cells taken as missing ({count:,}): {cells}.", count=int(cells.sum()), cells=quoted(texts))
        self.tell(told, "missing", choices=["", _as_choice(texts[:10])])


def _strays(column: Column, kind: int) -> Mask:
    """Mark the cells that are not of this kind, nor empty, nor a usual word for a gap."""
    if column.typed is not None:
        return np.isinf(column.typed) if column.typed.dtype == float else ~np.isnat(column.typed)
    kinds = column.cells.kinds
    return (kinds != kind) & ((kinds > GAP) | column.flagged)


def _spread(places: Floats, known: Mask) -> Floats:
    spread = np.full(len(known), np.nan)
    spread[known] = places
    return counted_from(spread, start_of(places))


def _as_choice(texts: list[str]) -> str | tuple[str, ...]:
    return texts[0] if len(texts) == 1 else tuple(texts)
