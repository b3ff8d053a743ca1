"""Make a `Table` of a file or a DataFrame."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdawidgets.core.checks import Indices, check_choice
from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import Origin
from fdawidgets.datasets.limits import MAX_POINTS, check_cells
from fdawidgets.datasets.notices import overridable
from fdawidgets.reading import sources
from fdawidgets.reading.blocks import Page
from fdawidgets.reading.cells import MOMENT, NUMBER, TEXT, Cells, decimal_mark, is_value, parse
from fdawidgets.reading.headers import is_units_row
from fdawidgets.reading.patterns import is_counting, is_monotone, is_whole
from fdawidgets.reading.problems import AmbiguousInputError, listing, pick, quoted
from fdawidgets.reading.table import Name, Table
from fdawidgets.reading.vocabulary import is_unit

Source = sources.File | pd.DataFrame | Table

_BATCH_CELLS, _ROOM_FOR_TITLES = 200_000, 1000


def read_table(
    source: Source,
    *,
    sheet: Name | None = None,
    table: Name | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    for_points: bool = False,
) -> Table:
    """Read a file or DataFrame as far as its columns, which can then be shown and chosen from.

    `read_points` describes the keywords. Both readers take the result in place of a file and of these.
    With `for_points`, reading stops as soon as there are more rows than points are allowed.
    """
    if isinstance(source, Table):
        return source
    check_choice(decimal, "decimal", (None, ".", ","))
    check_choice(header, "header", (None, True, False))
    asked = {"sheet": sheet, "table": table, "decimal": decimal, "encoding": encoding, "header": header}
    given = {name: value for name, value in asked.items() if value is not None}
    if isinstance(source, pd.DataFrame):
        _check_rows(len(source), for_points)
        return _from_frame(source, Origin(None, given, {})).without_summaries()

    content, separator, notices = sources.load(source), None, []
    options: dict[str, tuple[Any, ...]] = {"header": (True, False), "decimal": (".", ",")}
    if isinstance(content, bytes) and sources.is_workbook(content):
        with sources.open_workbook(content) as book:
            chosen = sources.choose_sheet(book, sheet)
            asked["sheet"], options["sheet"] = chosen.title, tuple(one.title for one in book.worksheets)
            uncomputed = sources.uncomputed_share(content, chosen)
            if uncomputed > 0.25:
                raise InputError(
                    "Some formulas have no stored values. Open the workbook in a spreadsheet and save it."
                )
            if uncomputed:
                notices.append(
                    _("Some formulas have no stored values. Open the workbook in a spreadsheet and save it.")
                )
            page = _collect(sources.sheet_rows(chosen), for_points, None)
    else:
        rows, separator = sources.split_text(sources.decode(content, encoding))
        page, options["encoding"] = _collect(rows, for_points, separator), sources.ENCODINGS

    asked["table"], options["table"] = _choose_table(page, table), tuple(page.tables)
    offered = {keyword: values for keyword, values in options.items() if len(values) > 1}
    found = _from_page(page, separator, Origin(sources.file_name(source), given, asked))
    return replace(found, notices=(*notices, *found.notices), options=offered).without_summaries()


def _from_page(page: Page, separator: str | None, origin: Origin) -> Table:
    asked, spaced = origin.understood, separator == sources.SPACES
    top, body = page.header_and_body(page.tables[asked["table"]], asked["header"], spaced=spaced)
    notes, heads = np.array([], object), [] if top is None else [top]
    if heads and len(body) > 1 and is_units_row(page.cells[body[0]], page.cells[body[1:20]]):
        notes = np.array(page.cells[body[0]].texts(), object)
        heads, body = heads + [body[0]] * any(map(is_unit, notes)), body[1:]
    if spaced or 2 * page.cells[body, 0].valued.sum() > len(body):
        kinds = page.cells.kinds[body]  # Remarks among the rows have words and no number.
        body = body[(kinds == NUMBER).any(axis=1) | (kinds[:, 0] == MOMENT) | (kinds != TEXT).all(axis=1)]
    if not len(body):
        raise InputError("The table has a header but no data.")
    header, notices = _aligned_header(page, top, body, separator), []
    aligned = top is None or header is not None
    if len(
        outside := _left_out(page, np.r_[heads * aligned, body].astype(int), titled=aligned, spaced=spaced)
    ):
        notice = _("Rows left out as no part of the table: {rows}.", rows=listing(page.lines[outside]))
        notices.append(overridable(notice, ["table"], page.tables) if len(page.tables) > 1 else notice)

    codes = np.ascontiguousarray(page.cells.codes[body].T)
    used = np.asarray(codes.any(axis=1))
    if header is not None:
        used |= header.codes != 0
    else:  # An empty column inside a curve is a gap, which keeps its place.
        used = np.maximum.accumulate(used) & np.maximum.accumulate(used[::-1])[::-1]
    mark = asked["decimal"] or decimal_mark(replace(page.cells, codes=codes.T), separator, header)
    columns = replace(page.cells.with_decimal(mark), codes=codes[used])
    header = None if header is None else replace(columns, codes=header.codes[used])
    origin = replace(origin, understood={**asked, "decimal": mark})
    return Table(
        list(columns), page.lines[body], header, origin, notes[used[: len(notes)]].tolist(), tuple(notices)
    )


def _choose_table(page: Page, wanted: Name | None) -> str:
    """A block holds mere settings if it is a tenth of the largest, or is smaller and has no header."""
    tables = page.tables
    if wanted is not None:
        return list(tables)[pick(wanted, list(tables), "table")]
    largest = max(map(page.size, tables.values()))
    rivals = [
        title
        for title, block in tables.items()
        if 2 * (size := page.size(block)) > largest
        or (10 * size > largest and page.header_and_body(block, None, spaced=False)[0] is not None)
    ]
    if len(rivals) > 1:
        error = AmbiguousInputError("The file holds several tables: {names}.", names=quoted(rivals))
        raise error.settled_by("table", choices=tables)
    return rivals[0]


def _left_out(page: Page, kept: Indices, *, titled: bool, spaced: bool) -> Indices:
    """Return the rows to report. Comments, and a title of a line or two on top, hold no data."""
    outside, top = ~page.comments | page.cells.valued.any(axis=1), kept.min()
    outside[kept] = False
    if titled and (~page.comments[:top]).sum() <= 2 and not page.counts[:top].any():
        outside[:top] &= (np.count_nonzero(page.cells.codes[:top], axis=1) > 1) & (not spaced)
    return np.flatnonzero(outside)


def _check_rows(count: int, for_points: bool) -> None:
    if for_points and count > MAX_POINTS + _ROOM_FOR_TITLES:
        raise InputError(
            "There are more than {limit:,} points. Thin or average them first.", limit=MAX_POINTS
        )


def _batches(rows: sources.Rows) -> Iterator[tuple[list[Any], Indices]]:
    """Yield cells and the lengths of their rows, so that a large file is never held as Python strings."""
    flat: list[Any] = []
    lengths: list[int] = []
    try:
        for cells in rows:
            flat.extend(cells)
            lengths.append(len(cells))
            if len(flat) + len(lengths) > _BATCH_CELLS:
                yield flat, np.array(lengths, np.intp)
                flat, lengths = [], []
    except csv.Error as error:
        raise _stray_quote() from error
    yield flat, np.array(lengths, np.intp)


def _stray_quote() -> InputError:
    return InputError("Some rows cannot be split into cells. Look for a stray quotation mark.")


def _collect(rows: sources.Rows, for_points: bool, separator: str | None) -> Page:
    parts, seen, kept, width, known = [], 0, 0, 0, 0
    for flat, lengths in _batches(rows):
        cells = parse(flat)
        # A cell may have several lines, but not lines that are rows of data.
        for text in cells.all_texts[cells.all_kinds == TEXT].tolist() if separator else ():
            lines = [line.split(separator) for line in text.split("\n")[1:]] if "\n" in text else ()
            if any(1 < len(line) <= 2 * sum(map(is_value, line)) + 1 for line in lines):
                raise _stray_quote()
        filled = np.flatnonzero(cells.codes)
        row = np.repeat(np.arange(len(lengths)), lengths)[filled]
        column = filled - (np.cumsum(lengths) - lengths)[row]
        opens = np.diff(row, prepend=-1) > 0
        used = row[opens]
        kept, width = kept + len(used), max(width, column.max(initial=0) + 1)
        _check_rows(kept, for_points)
        check_cells(kept * width)
        codes = np.zeros((len(used), width), np.int32)
        codes[opens.cumsum() - 1, column] = cells.codes[filled] + known
        pools = cells.all_texts, cells.all_numbers, cells.all_kinds, cells.all_forms
        parts.append((seen + used + 1, lengths[used], codes, *pools))
        seen, known = seen + len(lengths), known + len(cells.all_texts)
    if not kept:
        raise InputError("The file is empty.")
    numbers, sizes, blocks, *joined = zip(*parts, strict=True)
    padded = np.concatenate([np.pad(block, ((0, 0), (0, width - block.shape[1]))) for block in blocks])
    return Page(Cells(padded, *map(np.concatenate, joined)), np.concatenate(numbers), np.concatenate(sizes))


def _aligned_header(page: Page, top: int | None, rows: Indices, separator: str | None) -> Cells | None:
    """Return the header over its columns, and refuse rows whose cells may have slipped into others."""
    header, lengths = None if top is None else page.cells[top], page.lengths[rows]
    if separator is None:
        return header
    spaced, usual, body = separator == sources.SPACES, int(np.bincount(lengths).argmax()), page.cells[rows]
    width = usual if top is None else page.lengths[top]
    if header is not None and usual == width + 1 and _has_row_names(body, width, spaced=spaced):
        header, width = replace(header, codes=np.roll(header.codes, 1)), usual  # It lacks the corner.
    elif spaced and ((usual > width and NUMBER in body[:, width:usual].kinds) or lengths.max() < width):
        header, width = None, usual  # Its words do not line up with the columns.
    wrong = (body[:, width:].kinds == NUMBER).any(axis=1)
    if header is None and width > 4 and not spaced:
        wrong[:] = False  # Curves of different lengths.
    if spaced and width > 2:
        wrong[:-1] |= lengths[:-1] < min(width, usual)
    if wrong.any():
        raise InputError(
            "Row {row} has {count} cells where {width} are expected. Look for a separator inside a name or a "
            "number, and write NA for a missing value.",
            row=page.lines[rows[wrong.argmax()]],
            count=lengths[wrong.argmax()],
            width=width,
        )
    return header


def _has_row_names(body: Cells, width: int, *, spaced: bool) -> bool:
    if not body.codes[:, width:].any():
        return False
    if ((first := body[:, 0]).kinds == TEXT).all():
        return len(first.distinct()[1]) == len(first)
    if spaced:
        return is_whole(first.numbers) and is_monotone(first.numbers)
    # "1,2,5" under "day,height" is more likely a decimal comma than a row name.
    return is_counting(first.numbers) and not all(map(str.isdigit, body[:50, width].texts()))


def _from_frame(frame: pd.DataFrame, origin: Origin) -> Table:
    if frame.empty:
        raise InputError("The DataFrame is empty.")
    check_cells(frame.size)
    index = frame.index
    plain = index.name is None and index.equals(pd.RangeIndex(len(frame)))
    levels = [] if plain else [index.get_level_values(level).to_series() for level in range(index.nlevels)]
    labels = [*(level.name for level in levels), *frame.columns.get_level_values(-1)]
    header = parse(pd.Series(labels, dtype=object).to_numpy())
    contents = [_typed(column) for column in [*levels, *(column for _label, column in frame.items())]]
    return Table(contents, index, header.with_decimal(origin.arguments.get("decimal", ".")), origin)


def _typed(column: "pd.Series[Any]") -> NDArray[Any]:
    if column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(np.asarray(column)).infer_objects()
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "M":
        return (column if column.dt.tz is None else column.dt.tz_convert(None)).to_numpy()
    if column.dtype.kind == "m":
        return column.to_numpy() / np.timedelta64(1, "D")
    return (
        column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "fiub" else np.asarray(column, object)
    )
