"""A file or DataFrame as named columns: the first stage of reading, which points and curves share."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import Origin
from fdawidgets.reading.cells import BLANK, GAP, MOMENT, NUMBER, TEXT, Cells
from fdawidgets.reading.dates import CLOCK, place_moments, place_months, spell_date_codes
from fdawidgets.reading.headers import find_asides, is_counting, is_monotone, is_units_row, is_whole
from fdawidgets.reading.problems import AmbiguousInputError, brief, listing, quoted
from fdawidgets.reading.vocabulary import DATE, INDEX, MONTH, fold, is_unit, says, stem

Column = str | int

_QUANTITY = re.compile(r"(?:[<>~≈$€£]|R\$) ?[-+]?[\d.,]+|[-+]?[\d.,]+(?: ?[%‰°€$].?| (?P<unit>\S+))")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Data rows under their header.

    `names` are the columns' distinct names, as the readers' keywords take them, and `numeric_names` those of
    the columns that hold numbers or dates. `rows` has each row's number, or its label in a DataFrame.
    """

    body: Cells
    rows: NDArray[Any]
    header: Cells | None
    source: Origin
    units: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Table: {len(self.rows):,} rows of {quoted(self.names)}>"

    @cached_property
    def headings(self) -> list[str]:
        """The header's cells as typed; empty where there is none."""
        if self.header is None:
            return [""] * self.body.codes.shape[1]
        first, *others = ["" if re.fullmatch(r"Unnamed: \d+", text) else text for text in self.header.texts()]
        return [first.removeprefix("# "), *others]

    @cached_property
    def names(self) -> tuple[str, ...]:
        uses = Counter(self.headings)
        return tuple(
            heading if heading and uses[heading] == 1 else f"{heading} column {place + 1}".strip()
            for place, heading in enumerate(self.headings)
        )

    @property
    def numeric_names(self) -> tuple[str, ...]:
        return tuple(self.names[column] for column in self.valued)

    @cached_property
    def kinds(self) -> list[int]:
        """What most cells of each column are: NUMBER, MOMENT, TEXT, or BLANK if it has none of them."""
        cells = self.body.kinds
        counts = np.array([(cells == kind).sum(axis=0) for kind in (NUMBER, MOMENT, TEXT)])
        kinds = np.where(counts.any(axis=0), NUMBER + counts.argmax(axis=0), BLANK)
        for column in np.flatnonzero(kinds == TEXT):
            texts = self.body[np.flatnonzero(cells[:, column] == TEXT)[:24], column].texts()
            if place_months(texts) is not None and len(set(texts)) > 2:
                kinds[column] = MOMENT
            elif all(
                (match := _QUANTITY.fullmatch(text)) and is_unit(match["unit"] or "%") for text in texts
            ):
                kinds[column] = NUMBER  # To be refused by name, not passed over for some other column.
        return kinds.tolist()

    @cached_property
    def valued(self) -> list[int]:
        """The columns of numbers or dates. A time of day that follows a date is part of the date."""
        kinds = enumerate(self.kinds)
        return [
            column for column, kind in kinds if kind in (NUMBER, MOMENT) and not self._is_time_of_date(column)
        ]

    @cached_property
    def index(self) -> int | None:
        """The column that only numbers the rows, if there is one."""
        for column in dict.fromkeys((0, len(self.names) - 1)):
            heading, numbers = self.headings[column], self.body[:, column].numbers
            if self.kinds[column] != NUMBER or not is_whole(numbers):
                continue
            if self.header is None:
                if column == 0 and is_counting(numbers) and len(self.names) > 2:
                    return column if is_monotone(self.body[:, 1].numbers) else None
            elif stem(heading) in INDEX - {"n"} or (column == 0 and not heading):
                if len(np.unique(numbers)) == len(numbers):
                    return column
            elif stem(heading) in INDEX and is_counting(numbers):
                return column
        return None

    def columns_saying(self, vocabulary: frozenset[str], among: list[int]) -> list[int]:
        return [column for column in among if says(self.headings[column], vocabulary)]

    def listed(self, columns: list[int]) -> str:
        return quoted(self.names[column] for column in columns)

    def label(self, column: int, default: str) -> str:
        heading, unit = self.headings[column], self.units[column].strip("()[]- ") if self.units else ""
        return f"{heading} ({unit})" if heading and unit else heading or default

    def find(self, wanted: Column, argument: str) -> int:
        """Return the column with this name, whatever its case and unit, or at this position from 0."""
        name = str(wanted).strip()
        from_frame = not self.source.understood  # Only a DataFrame has integers as names.
        if name in self.names and (isinstance(wanted, str) or from_frame):
            return self.names.index(name)
        if isinstance(wanted, Integral) and 0 <= int(wanted) < len(self.names):
            return int(wanted)
        labels = [self.label(column, own) for column, own in enumerate(self.names)]
        for simplify in (fold, stem):
            found = [column for column, label in enumerate(labels) if simplify(label) == fold(name)]
            if len(found) == 1:
                return found[0]
            if found:
                raise AmbiguousInputError(
                    "{argument}='{name}' could mean any of {names}. Give one of these.",
                    argument=argument,
                    name=name,
                    names=self.listed(found),
                ).settled_by(argument)
        raise InputError(
            "{argument}='{name}' names nothing in the table, which has {names}.",
            argument=argument,
            name=brief(name),
            names=quoted(self.names),
        )

    def numbers(self, columns: list[int]) -> Floats:
        """Return shape (rows, columns), with NaN for gaps; any other cell that is no number is an error."""
        cells = self.body[:, columns]
        self._refuse(cells.kinds > NUMBER, columns)
        return cells.numbers

    def places(self, column: int, default_label: str, dayfirst: bool | None) -> tuple[Floats, str]:
        """Return a column of numbers, dates or months as places on an axis, and the axis's label."""
        label = self.label(column, default_label)
        if self.kinds[column] != MOMENT:
            places = self.numbers([column])[:, 0]
            known = ~np.isnan(places)
            if says(self.headings[column], DATE | MONTH) and (dates := spell_date_codes(places[known])):
                places[known], label = place_moments(dates, label, dayfirst)
            return places, label
        cells = self.body[:, column]
        known = cells.kinds > GAP
        inverse, texts = cells[known].distinct()
        distinct = place_months(texts)
        if distinct is None:
            self._refuse((known & (cells.kinds != MOMENT))[:, None], [column])
            if self._is_time_of_date(column + 1):
                known &= self.body[:, column + 1].kinds > GAP
                pairs = zip(cells[known].texts(), self.body[known, column + 1].texts(), strict=True)
                inverse, texts = np.arange(known.sum()), [f"{date[:10]} {time}" for date, time in pairs]
            distinct, label = place_moments(texts, label, dayfirst)
        places = np.full(len(known), np.nan)
        places[known] = distinct[inverse]
        return places, label

    def first_rows(self, count: int, width: int) -> list[list[str]]:
        return [self.body[row][:width].texts() for row in range(min(count, len(self.rows)))]

    def take(self, rows: Any) -> "Table":
        return replace(self, body=self.body[rows], rows=self.rows[rows])

    def with_first_row_as_header(self) -> "Table":
        return replace(self.take(slice(1, None)), header=self.body[0]).cleaned()

    def cleaned(self) -> "Table":
        """Return the table without its units row, comments, totals and footnotes."""
        table, notes = self, []
        if self.header is not None and len(self.rows) > 1 and is_units_row(self.body[0], self.body[1:20]):
            units = tuple(text if is_unit(text) else "" for text in self.body[0].texts())
            table = replace(self.take(slice(1, None)), units=units)
            notes = [] if any(units) else [self.rows[0]]
        comments, others = find_asides(table.body, self.headings)
        if notes := [*notes, *table.rows[others]]:
            notice = _("Rows left out as totals, notes or repeated headers: {rows}.", rows=listing(notes))
            table = replace(table, notices=(*table.notices, notice))
        if len(comments) or len(others):
            table = table.take(np.delete(np.arange(len(table.rows)), np.r_[comments, others]))
        if not len(table.rows):
            raise InputError("The table has a header but no data.")
        return table

    def origin(self, given: Mapping[str, Any], understood: Mapping[str, Any]) -> Origin:
        given = {name: value for name, value in given.items() if value is not None}
        understood = {**self.source.understood, "header": self.header is not None, **given, **understood}
        return Origin(self.source.source, {**given, **self.source.arguments}, understood)

    def _is_time_of_date(self, column: int) -> bool:
        if not 0 < column < len(self.kinds) or self.kinds[column - 1 : column + 1] != [MOMENT, MOMENT]:
            return False
        pair = self.body[:, column - 1 : column + 1]
        first = pair[(pair.kinds == MOMENT).all(axis=1).argmax()]
        date, time = first.texts()
        return (
            bool(CLOCK.fullmatch(time)) and len(date.removesuffix(" 00:00:00")) <= 10 and ":" not in date[:10]
        )

    def _refuse(self, wrong: NDArray[np.bool_], columns: list[int]) -> None:
        if wrong.any():
            row, place = np.unravel_index(wrong.argmax(), wrong.shape)
            raise InputError(
                "Row {row} has '{text}' under '{name}', where a finite number or a date like the others is "
                "needed. Correct the cell or empty it.",
                row=self.rows[row],
                text=brief(self.body[row, [columns[place]]].texts()[0]),
                name=brief(self.names[columns[place]]),
            )
