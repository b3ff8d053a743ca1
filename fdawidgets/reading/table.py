"""A file or DataFrame as named, typed columns: what points and curves are read from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import _
from fdawidgets.datasets.containers import Origin
from fdawidgets.reading.cells import (
    BLANK,
    FLAGGED,
    GAP,
    MOMENT,
    NUMBER,
    TEXT,
    Cells,
    Mask,
    decimal_mark,
    is_value,
    parse,
)
from fdawidgets.reading.dates import CLOCK, place_labels, place_months
from fdawidgets.reading.patterns import is_counting, is_monotone, is_whole
from fdawidgets.reading.problems import listing, pick, quoted
from fdawidgets.reading.vocabulary import (
    AXES,
    CURVE,
    INDEX,
    SUMMARY,
    TOTAL,
    is_unit,
    month_number,
    says,
    stem,
)

Name = str | int
# What a file spells, or a DataFrame's floats, dates or other objects.
Content = Cells | NDArray[Any]

_QUANTITY = re.compile(r"(?:[<>~≈$€£]|R\$) ?[-+]?[\d.,]+|[-+]?[\d.,]+(?: ?[%‰°€$].?| (?P<unit>\S+))")
_SAMPLE = 500


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """`name` is distinct in its table; `heading` is as typed, and `note` is what stands under that."""

    position: int
    name: str
    heading: str
    note: str
    content: Content
    decimal: str | None
    is_axis: bool = False

    @property
    def typed(self) -> NDArray[Any] | None:
        """A DataFrame's own numbers or dates."""
        return None if isinstance(self.content, Cells) or self.content.dtype == object else self.content

    @cached_property
    def cells(self) -> Cells:
        if isinstance(self.content, Cells):
            return self.content
        cells = _spelled(self.content)
        return cells.with_decimal(self.decimal or (decimal_mark(cells, None) if self.kind == NUMBER else "."))

    @cached_property
    def kind(self) -> int:
        """What most cells are: NUMBER, MOMENT, TEXT, or BLANK if there is none of them."""
        if self.typed is not None:
            return BLANK if np.isnan(self.typed).all() else MOMENT if self.typed.dtype.kind == "M" else NUMBER
        cells = self.content
        if not isinstance(cells, Cells):
            sample = _spelled(cells[:: 1 + len(cells) // _SAMPLE])
            cells = sample if sample.codes.any() else _spelled(cells)
        counts = np.bincount(cells.kinds, minlength=TEXT + 1)[NUMBER:]
        if counts.argmax() < TEXT - NUMBER:
            return NUMBER + int(counts.argmax()) if counts.any() else BLANK
        texts = cells[cells.kinds == TEXT][:24].texts()
        if len(set(texts)) == 1 and 4 * counts[0] >= counts.sum():  # Such as a well that mostly overflows.
            return NUMBER
        if len(set(texts)) > 2 and place_months(texts) is not None:
            return MOMENT
        labels = cells[cells.kinds > GAP].distinct()[1] if self.is_axis else []
        if len(labels) > 2 and place_labels(labels, ""):
            return MOMENT
        # Quantities such as "3 kg" are to be refused by name, not passed over for some other column.
        matches = map(_QUANTITY.fullmatch, texts)
        return NUMBER if all(match and is_unit(match["unit"] or "%") for match in matches) else TEXT

    @cached_property
    def numbers(self) -> Floats:
        if self.typed is None:
            return self.cells.numbers
        return self.typed if self.typed.dtype == float else np.full(len(self.typed), np.nan)

    @cached_property
    def levels(self) -> tuple[Indices, list[str]]:
        return self.cells.distinct()

    @cached_property
    def flagged(self) -> Mask:
        return self.cells.forms & FLAGGED > 0

    @cached_property
    def count(self) -> int:
        """How many distinct values there are."""
        return len(self.levels[1] if self.typed is None else pd.unique(self.typed))

    def texts(self, rows: Any = slice(None)) -> list[str]:
        content = self.content[rows]
        return (content if isinstance(content, Cells) else _spelled(content)).texts()

    def says(self, vocabulary: frozenset[str]) -> bool:
        return says(self.heading, vocabulary)

    def label(self, default: str) -> str:
        unit = self.note.strip("()[]- ") if self.note and is_unit(self.note) else ""
        return f"{self.heading} ({unit})" if self.heading and unit else self.heading or default


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Data rows under their header.

    `names` are the columns' distinct names, as the readers' keywords take them, and `numeric_names` those of
    the columns that hold numbers or dates. `rows` has each row's number, or its label in a DataFrame.
    """

    contents: Sequence[Content]
    rows: Any
    header: Cells | None
    source: Origin
    notes: Sequence[str] = ()
    notices: tuple[str, ...] = ()
    options: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Table: {len(self.rows):,} rows of {quoted(self.names)}>"

    @cached_property
    def columns(self) -> list[Column]:
        headings = [""] * len(self.contents) if self.header is None else self.header.texts()
        headings = [
            "" if re.fullmatch(r"Unnamed: \d+", text) else text.removeprefix("# ") for text in headings
        ]
        uses, notes = Counter(headings), self.notes or [""] * len(headings)
        names = [h if h and uses[h] == 1 else f"{h} column {at + 1}".strip() for at, h in enumerate(headings)]
        parts = zip(names, headings, notes, self.contents, strict=True)
        columns = [Column(at, *part, self.source.arguments.get("decimal")) for at, part in enumerate(parts)]
        axes = _labelled_axes(columns)
        return [replace(column, is_axis=True) if column in axes else column for column in columns]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return names_of(self.columns)

    @property
    def numeric_names(self) -> tuple[str, ...]:
        return names_of(self.valued)

    @property
    def from_file(self) -> bool:
        return isinstance(self.contents[0], Cells)

    @cached_property
    def clocks(self) -> dict[Column, Column]:
        """For a column of dates, the times of day beside it, which are part of the date."""
        found = {}
        for date, time in zip(self.columns, self.columns[1:], strict=False):
            if date.kind == time.kind == MOMENT and time.typed is None:
                day, clock = (max(column.texts(slice(20)), key=is_value) for column in (date, time))
                if CLOCK.fullmatch(clock) and ":" not in day.removesuffix(" 00:00:00"):
                    found[date] = time
        return found

    @cached_property
    def valued(self) -> list[Column]:
        times = self.clocks.values()
        return [column for column in self.columns if column.kind in (NUMBER, MOMENT) and column not in times]

    @cached_property
    def index(self) -> Column | None:
        """The column that only numbers the rows, if there is one."""
        first = self.columns[0]
        if self.header is None:
            counts = len(self.columns) > 2 and is_counting(first.numbers)
            return first if counts and is_monotone(self.columns[1].numbers) else None
        for column in (first, self.columns[-1]):
            word = stem(column.heading)
            if column.kind != NUMBER or not (word in INDEX or (column is first and not word)):
                continue
            numbers = column.numbers
            if is_counting(numbers) or (word != "n" and is_whole(numbers) and pd.Index(numbers).is_unique):
                return column
        return None

    def find(self, wanted: Name, keyword: str) -> Column:
        if not self.from_file and str(wanted) in self.names:  # Only a DataFrame has integers as names.
            wanted = str(wanted)
        return self.columns[pick(wanted, self.names, keyword, [c.label(c.name) for c in self.columns])]

    def take(self, rows: Any) -> "Table":
        return replace(self, contents=[content[rows] for content in self.contents], rows=self.rows[rows])

    def with_first_row_as_header(self) -> "Table":
        cells = [column.cells for column in self.columns]
        header = replace(cells[0], codes=np.array([column.codes[0] for column in cells]))
        return replace(self.take(slice(1, None)), header=header)

    def without_summaries(self) -> "Table":
        """Return the table without the totals, means and the like in its last rows."""
        ends = zip(*(column.texts(slice(-8, None))[::-1] for column in self.columns[:3]), strict=True)
        tail = list(takewhile(_is_summary_name, (next(filter(None, texts), "") for texts in ends)))
        if not tail or len(tail) == len(self.rows):
            return self
        numbers = np.array([column.numbers for column in self.valued]).reshape(-1, len(self.rows)).T
        count = len(self.rows) - len(tail)
        rows = [
            at for at, name in enumerate(tail[::-1], count) if is_summary(name, numbers[at], numbers[:count])
        ]
        if not rows:
            return self
        notice = _("Rows left out as totals or other summaries: {rows}.", rows=listing(self.rows[rows]))
        return replace(self.take(np.delete(np.arange(len(self.rows)), rows)), notices=(*self.notices, notice))


def names_of(columns: Iterable[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def saying(vocabulary: frozenset[str], columns: Iterable[Column]) -> list[Column]:
    return [column for column in columns if column.says(vocabulary)]


def is_summary(name: str, numbers: Floats, others: Floats) -> bool:
    """Tell a "Total" by its name, and an "SD" by its name and by what it says of the rows `others`."""
    if stem(name) not in SUMMARY - TOTAL:
        return _is_summary_name(name)
    frame, known = pd.DataFrame(others), ~np.isnan(numbers)
    figures = np.array([frame.sum(), frame.mean(), frame.std(), frame.std(ddof=0), frame.min(), frame.max()])
    near = np.isclose(figures, numbers, rtol=0.01, atol=0)
    near |= np.any([figures.round(digits) == numbers for digits in range(4)], axis=0)
    return bool((near.sum(axis=1) >= 0.75 * known.sum()).any())


def _labelled_axes(columns: list[Column]) -> list[Column]:
    """Return the columns in which labels such as 2020Q1 or 5-9 would be places, rather than names."""
    axes = saying(AXES, columns)
    if not axes or any(column.kind in (NUMBER, MOMENT) for column in axes):
        return []
    if sum(bool(re.search(r"\d", c.heading) or month_number(c.heading)) for c in columns[:20]) > 2:
        return []  # The header gives the places.
    named = any(column.kind == TEXT or column.says(CURVE) for column in columns if column not in axes)
    return [column for column in axes if named or 2 * column.count > len(column.content)]


def _is_summary_name(name: str) -> bool:
    return stem(name).removeprefix("grand ").removesuffix(" general").removesuffix(" geral") in SUMMARY


def _spelled(values: NDArray[Any]) -> Cells:
    if values.dtype == object:
        return parse(values)
    places, distinct = pd.factorize(values)
    items = pd.Series(distinct).astype(str) if values.dtype.kind == "M" else distinct
    return parse([*items.tolist(), None])[places]
