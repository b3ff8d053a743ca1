"""Read the grid from the header of a table with one curve a row."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.reading.cells import MOMENT, NUMBER, TEXT, to_number
from fdawidgets.reading.dates import place_moments, place_months
from fdawidgets.reading.problems import quoted
from fdawidgets.reading.table import Table
from fdawidgets.reading.vocabulary import fold, month_number

_AFFIXED = re.compile(
    r"(?P<prefix>\D*?)(?P<number>[-−]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)(?P<suffix>.*)", re.S
)
_R_DATE = re.compile(r"X\d{4}\.\d\d\.\d\d")
_NO_UNIT = {"", "st", "nd", "rd", "th"}
_DATES, _MONTHS = "<dates>", "<months>"


@dataclass(frozen=True)
class GridHeader:
    """The largest family of headings that give places: 1 2 3, X1 X2, "850 nm", dates or months."""

    table: Table
    columns: list[int]
    prefix: str
    rivals: list[int]

    @property
    def is_months(self) -> bool:
        return self.prefix == _MONTHS

    @property
    def is_dates(self) -> bool:
        return self.prefix == _DATES

    @property
    def suffixes(self) -> list[str]:
        matches = (_AFFIXED.fullmatch(self.table.headings[column]) for column in self._worded)
        return sorted({match["suffix"].strip(" _.()[]") for match in matches if match} - _NO_UNIT)

    @property
    def _worded(self) -> list[int]:
        kinds = self.table.header.kinds if self.table.header else np.array([])
        return [column for column in self.columns if kinds[column] != NUMBER]

    def places(self, dayfirst: bool | None) -> tuple[Floats, str]:
        """Return the grid and its label."""
        table = self.table
        texts = [table.headings[column] for column in self.columns]
        if self.is_dates:
            return place_moments([text.removeprefix("X") for text in texts], "t", dayfirst)
        if (months := place_months(texts)) is not None:
            return months, _("Month")
        if len(self.rivals) == len(self.columns) or len({fold(suffix) for suffix in self.suffixes}) > 1:
            raise InputError(
                "The headings mix several series or units: {names}. Keep one series, in one unit.",
                names=table.listed(self.rivals[:2] + self.columns) if self.rivals else quoted(self.suffixes),
            )
        numbers = table.header.numbers if table.header else np.array([])
        for column in self._worded:
            numbers[column] = _split(table.headings[column], table.source.understood.get("decimal") or ".")[1]
        grid = numbers[self.columns]
        if self.prefix and (grid <= 0).all() and (np.diff(grid) < 0).all():
            grid = np.abs(grid)  # In day-1, day-2 the hyphen is no minus.
        word = "t" if self.prefix in ("", "x", "v") else _split(texts[0], ".")[0]
        return grid, f"{word} ({self.suffixes[0]})" if self.suffixes else word


def find_grid(table: Table, taken: set[int | None]) -> GridHeader | None:
    """Return the headings that give the grid, passing over the columns already `taken`."""
    if table.header is None:
        return None
    families: defaultdict[str, list[int]] = defaultdict(list)
    for column, (heading, kind) in enumerate(zip(table.headings, table.header.kinds.tolist(), strict=True)):
        if column in taken:
            continue
        if kind == NUMBER:
            families[""].append(column)
        elif kind == MOMENT or _R_DATE.fullmatch(heading):
            families[_DATES].append(column)
        elif month_number(heading):
            families[_MONTHS].append(column)
        elif _AFFIXED.fullmatch(heading) and table.kinds[column] != TEXT:
            families[fold(_split(heading, ".")[0])].append(column)
    ranked = [*sorted(families.items(), key=lambda family: -len(family[1])), ("", []), ("", [])]
    prefix, columns = ranked[0]
    # A few numbered names among many others, as in "North, South, Plot 1, Plot 2", are no grid.
    plain = prefix in ("", _DATES, _MONTHS) and len(columns) > 2
    if len(columns) < 2 or (not plain and 2 * len(columns) < len(set(table.valued) - taken) - 1):
        return None
    header = GridHeader(table, columns, prefix, ranked[1][1])
    # Headings such as 0-5, 5-10 or 2020Q1, 2020Q2 only put the points in order.
    suffixes = [] if header.is_dates else header.suffixes
    return None if len(suffixes) > 1 and all(re.search(r"\d", suffix) for suffix in suffixes) else header


def _split(heading: str, mark: str) -> tuple[str, float]:
    """Return the word before a heading's number, and the number."""
    # R writes the heading -1 as X.1.
    match = _AFFIXED.fullmatch(re.sub(r"^X\.(?=\d)", "X-", heading))
    if not match:
        return heading, np.nan
    number = match["number"] if mark == "," and not match["prefix"] else match["number"].replace(",", ".")
    return match["prefix"].strip(" _.=(["), to_number(number, mark if not match["prefix"] else ".")
