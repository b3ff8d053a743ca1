"""Read the grid from the header of a table with one curve a row."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.reading.cells import MOMENT, NUMBER, TEXT, parse
from fdawidgets.reading.dates import place_moments, place_months
from fdawidgets.reading.problems import quoted
from fdawidgets.reading.table import Column, Table, names_of
from fdawidgets.reading.vocabulary import ARGUMENT, fold, month_numbers

_AFFIXED = re.compile(r"(\D*?)([-−]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)(.*)", re.S)
_REMARK = re.compile(r"(?<=\d{4}) ?[(\[][A-Za-z ]*\d+[)\]]$")  # As in "2020 [YR2020]" or "2020 (1)".
_R_DATE = re.compile(r"X\d{4}\.\d\d\.\d\d")
_NO_UNIT = {"", "st", "nd", "rd", "th"}
DATES, MONTHS = "<dates>", "<months>"


@dataclass(frozen=True)
class GridHeader:
    """The largest family of headings that give places: 1 2 3, X1 X2, "850 nm", dates or months."""

    columns: list[Column]
    prefix: str
    suffixes: list[str]
    rivals: list[Column]

    def places(self, table: Table, dayfirst: bool | None) -> tuple[Floats, str]:
        """Return the grid and its label."""
        texts = [column.heading for column in self.columns]
        if self.prefix == DATES:
            return place_moments([text.removeprefix("X") for text in texts], "t", dayfirst)
        if self.prefix == MONTHS and (months := place_months(texts)) is not None:
            return months, _("Month")
        if len(self.rivals) == len(self.columns) or len({fold(suffix) for suffix in self.suffixes}) > 1:
            raise InputError(
                "The headings mix several series or units: {names}. Keep one series, in one unit.",
                names=quoted(names_of(self.rivals[:2] + self.columns) if self.rivals else self.suffixes),
            )
        assert table.header is not None
        grid = table.header.numbers[[column.position for column in self.columns]]
        comma = table.source.understood.get("decimal") == "," and not self.prefix
        spelled = [_split(texts[place])[1] for place in np.flatnonzero(np.isnan(grid))]
        cells = parse(spelled if comma else [text.replace(",", ".") for text in spelled])
        grid[np.isnan(grid)] = cells.with_decimal("," if comma else ".").numbers
        if self.prefix and (grid <= 0).all() and (np.diff(grid) < 0).all():
            grid = np.abs(grid)  # In day-1, day-2 the hyphen is no minus.
        word = "t" if self.prefix in ("", "x", "v") else _split(texts[0])[0]
        return grid, f"{word} ({self.suffixes[0]})" if self.suffixes else word


def find_grid(table: Table, taken: list[Column]) -> GridHeader | None:
    """Return the headings that give the grid, passing over the columns already `taken`."""
    if table.header is None:
        return None
    families, suffixes = defaultdict[str, list[Column]](list), defaultdict[str, set[str]](set)
    months = month_numbers([column.heading for column in table.columns])
    for column, kind, month in zip(table.columns, table.header.kinds.tolist(), months, strict=True):
        if column in taken or (": " in column.heading and column.says(ARGUMENT)):  # As in "Run 1: Time".
            continue
        if kind == NUMBER or month:
            families[MONTHS if month else ""].append(column)
        elif kind == MOMENT or _R_DATE.fullmatch(column.heading):
            families[DATES].append(column)
        elif (parts := _split(column.heading))[1] and column.kind != TEXT:
            families[fold(parts[0])].append(column)
            suffixes[fold(parts[0])].add(parts[2])
    ranked = [*sorted(families.items(), key=lambda family: -len(family[1])), ("", []), ("", [])]
    prefix, columns = ranked[0]
    units = sorted(suffixes[prefix] - _NO_UNIT)
    # A few numbered names among many others, as in "North, South, Plot 1, Plot 2", are no grid.
    plain = prefix in ("", DATES, MONTHS) and len(columns) > 2
    if len(columns) < 2 or (not plain and 2 * len(columns) < len(set(table.valued) - set(taken)) - 1):
        return None
    # Headings such as 0-5, 5-10 or 2020Q1, 2020Q2 only put the points in order.
    ordinal = len(units) > 1 and all(re.search(r"\d", unit) for unit in units)
    return None if ordinal else GridHeader(columns, prefix, units, ranked[1][1])


def _split(heading: str) -> tuple[str, str, str]:
    """Return the word before a heading's number, the number, and the unit after it."""
    plain = re.sub(r"^X\.(?=\d)", "X-", heading)  # R writes the heading -1 as X.1.
    match = _AFFIXED.fullmatch(_REMARK.sub("", plain))
    return (match[1].strip(" _.=(["), match[2], match[3].strip(" _.()[]")) if match else (heading, "", "")
