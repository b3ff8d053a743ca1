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
from fdawidgets.reading.cells import BLANK, GAP, MOMENT, NUMBER, Mask, parse
from fdawidgets.reading.dates import place_dates, place_moments, place_months, spell_date_codes
from fdawidgets.reading.missing import are_rare, find_codes
from fdawidgets.reading.problems import AmbiguousInputError, brief, listing, quoted
from fdawidgets.reading.table import Column, Table, names_of
from fdawidgets.reading.vocabulary import DATE, MONTH, words_of

Missing = str | float | Sequence[str | float]


class Request:
    """In `asked`, None leaves a keyword open and "" says that there is no such column."""

    def __init__(self, table: Table, **asked: Any) -> None:
        self.table, self.asked = table, asked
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
        if len(rows):
            self.tell(
                _(
                    "Rows left out for a missing value ({count:,}): {rows}.",
                    count=len(rows),
                    rows=listing(rows),
                )
            )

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
        if (missing := self._missing()) is not None:
            codes = parse(missing).numbers.tolist()
        else:
            codes = [code for code in find_codes(numbers) if code < 0 or not axis]
        if codes and (coded := np.isin(numbers, codes)).any():
            texts = [f"{code:.10g}" for code in np.unique(numbers[coded])]
            if self.table.from_file or missing is not None:
                numbers[coded] = np.nan
                self._tell_gaps(texts, coded)
            else:
                far = _("Far from the other values, but kept as a number: {codes}.", codes=listing(texts))
                self.tell(far, "missing", choices=[_as_choice(texts)])
        return numbers

    def places(self, column: Column, default_label: str) -> tuple[Floats, str]:
        """Return a column of numbers, dates or months as places on an axis, and the axis's label."""
        label, dayfirst = column.label(default_label), self.asked["dayfirst"]
        clock = self.table.clocks.get(column)
        if column.kind != MOMENT:
            places = self.numbers([column], axis=True)[0]
            known, words = ~np.isnan(places), words_of(column.heading)
            dated = column.says(DATE | MONTH) or {"date", "datum", "yyyymmdd"} & set(words)
            # "data" is also Portuguese for a date, but not in "data size".
            serials = len(words) == 1 or "data" not in words
            if not (self.table.from_file and dated and known.any()):
                return places, label
            if not (texts := spell_date_codes(places[known], serials=serials)):
                return places, label
            inverse = np.arange(len(texts))
        elif column.typed is not None and clock is None:
            return place_dates(column.typed, label)
        else:
            known = column.cells.kinds > GAP
            inverse, texts = column.cells[known].distinct()
            if (months := place_months(texts)) is not None:
                return _spread(months[inverse], known), label
            if (strays := _strays(column, MOMENT)).any():
                self._take_as_gaps([column], strays[None], np.where(known & ~strays, 0, np.nan)[None])
                inverse, texts = column.cells[known := known & ~strays].distinct()
            if clock:
                known &= clock.cells.kinds == MOMENT
                pairs = zip(column.texts(known), clock.texts(known), strict=True)
                texts = [f"{date.removesuffix(' 00:00:00')} {time}" for date, time in pairs]
                inverse = np.arange(len(texts))
        distinct, label = place_moments(texts, label, dayfirst)
        return _spread(distinct[inverse], known), label

    def _missing(self) -> list[str] | None:
        missing = self.asked["missing"]
        return None if missing is None else [str(item) for item in np.atleast_1d(np.array(missing, object))]

    def _take_as_gaps(self, columns: Sequence[Column], strays: Mask, numbers: Floats) -> None:
        """Report the cells that are no plain numbers, or refuse them if they are not rare."""
        marked = [column for column in columns if column.typed is None and column.flagged.any()]
        if flagged := {text: 0 for c in marked for text in c.texts(c.flagged & (c.cells.kinds == NUMBER))}:
            self.tell(_("Read as plain numbers, without their flags: {cells}.", cells=quoted(flagged)))
        if not strays.any():
            return
        found = {at: columns[at].texts(strays[at]) for at in np.flatnonzero(strays.any(axis=1)).tolist()}
        texts = list(dict.fromkeys(text for some in found.values() for text in some))
        missing = self._missing()
        gaps = set(missing or ()) if missing is not None else set(compress(texts, parse(texts).kinds == GAP))
        words = [text for text in texts if text not in gaps]
        count = sum(text not in gaps for some in found.values() for text in some)
        if words and not (missing is None and are_rare(words, count, numbers)):
            at = next(at for at, some in found.items() if words[0] in some)
            raise AmbiguousInputError(
                "Row {row} has '{text}' under '{name}', where a finite number or a date like the others is "
                "needed. Correct the cell, or say that it marks a missing value.",
                row=self.table.rows[strays[at]][found[at].index(words[0])],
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
