"""Make a `Table` of a file or a DataFrame."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdawidgets.core.checks import Indices, check_choice
from fdawidgets.core.messages import InputError
from fdawidgets.datasets.containers import Origin
from fdawidgets.datasets.limits import MAX_POINTS, check_cells
from fdawidgets.reading import sources
from fdawidgets.reading.cells import BLANK, NUMBER, TEXT, Cells, Codes, Pool, check_thousands
from fdawidgets.reading.headers import find_header, holds_values, is_counting
from fdawidgets.reading.table import Table

Source = sources.File | pd.DataFrame | Table

_BLOCK_CELLS = 200_000
_ROOM_FOR_TITLES = 1000


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    for_points: bool = False,
) -> Table:
    """Read a file or DataFrame as far as its columns, which can then be shown and chosen from.

    `read_points` and `read_curves` describe the keywords, and take the result in place of a file
    and of these keywords.
    With `for_points`, reading stops as soon as there are more rows than points are allowed.
    """
    if isinstance(source, Table):
        return source
    check_choice(decimal, "decimal", (None, ".", ","))
    check_choice(header, "header", (None, True, False))
    options = {"sheet": sheet, "decimal": decimal, "encoding": encoding, "header": header}
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(source, pd.DataFrame):
        _check_rows(len(source), for_points)
        return _from_frame(source, decimal, Origin(None, given, {}))

    content, pool, separator = sources.load(source), Pool(), None
    if isinstance(content, bytes) and sources.is_workbook(content):
        with sources.open_workbook(content) as book:
            chosen = sources.choose_sheet(book, sheet)
            options["sheet"] = chosen.title
            codes, numbers, lengths = _collect(sources.sheet_rows(chosen), pool, for_points)
    else:
        rows, separator = sources.split_text(sources.decode(content, encoding))
        codes, numbers, lengths = _collect(rows, pool, for_points)
    cells, options["decimal"] = pool.cells(codes, decimal, separator)

    top: int | None
    top, start = find_header(cells)
    if header and top is None:
        top, start = start, start + 1
    elif header is False and top is not None:
        start = top if holds_values(cells[top].kinds).any() else start
        top = None
    origin = Origin(sources.file_name(source), given, options)
    table = Table(cells[start:], numbers[start:], None if top is None else cells[top], origin).cleaned()
    if separator:
        kept = lengths[np.searchsorted(numbers, table.rows)]
        table = _aligned(table, kept, None if top is None else lengths[top], separator)
    if decimal is None and separator != ",":
        check_thousands(table.body)
        if table.header is not None:
            check_thousands(table.header[:, None])
    return _without_empty_columns(table)


def _check_rows(count: int, for_points: bool) -> None:
    if for_points and count > MAX_POINTS + _ROOM_FOR_TITLES:
        raise InputError(
            "There are more than {limit:,} points. Thin or average them first.", limit=MAX_POINTS
        )


def _collect(rows: sources.Rows, pool: Pool, for_points: bool) -> tuple[Codes, Indices, Indices]:
    """Return the codes of the rows that are not empty, with each row's number and length."""
    blocks: list[tuple[Codes, Indices, Indices]] = []
    flat: list[Any] = []
    lengths: list[int] = []
    seen = kept = width = 0

    def flush() -> None:
        nonlocal seen, kept, width
        sizes, found = np.array(lengths, np.intp), pool.add(np.array(flat, dtype=object))
        filled = np.flatnonzero(found)
        row = np.repeat(np.arange(len(sizes)), sizes)[filled]
        column = filled - (np.cumsum(sizes) - sizes)[row]
        used, row = np.unique(row, return_inverse=True)
        kept, width = kept + len(used), max(width, column.max(initial=0) + 1)
        _check_rows(kept, for_points)
        check_cells(kept * width)
        block = np.zeros((len(used), width), np.int32)
        block[row, column] = found[filled]
        blocks.append((block, seen + used + 1, sizes[used]))
        seen += len(sizes)
        flat.clear()
        lengths.clear()

    for cells in rows:
        flat.extend(cells)
        lengths.append(len(cells))
        if len(flat) + len(lengths) > _BLOCK_CELLS:
            flush()
    flush()
    if not kept:
        raise InputError("The file is empty.")
    codes, numbers, sizes = zip(*blocks, strict=True)
    padded = [np.pad(block, ((0, 0), (0, width - block.shape[1]))) for block in codes]
    return np.concatenate(padded), np.concatenate(numbers), np.concatenate(sizes)


def _aligned(table: Table, lengths: Indices, header_length: int | None, separator: str) -> Table:
    """Refuse rows of a text file whose cells may have slipped into other columns."""
    width = header_length or int(np.bincount(lengths).argmax())
    if table.header is not None and (lengths == width + 1).all() and _has_row_names(table.body, width):
        # R's write.table leaves the corner out of the header.
        return replace(table, header=replace(table.header, codes=np.roll(table.header.codes, 1)))
    wrong = (table.body[:, width:].kinds == NUMBER).any(axis=1)
    if table.header is None and len(set(lengths)) > 1 and width > 4 and separator != sources.SPACES:
        wrong[:] = False  # Curves of different lengths.
    if separator == sources.SPACES and width > 2:
        wrong |= lengths < width
    if wrong.any():
        raise InputError(
            "Row {row} has {count} cells where {width} are expected. Look for a separator inside a name or a "
            "number, and write NA for a missing value.",
            row=table.rows[wrong.argmax()],
            count=lengths[wrong.argmax()],
            width=width,
        )
    return table


def _has_row_names(body: Cells, width: int) -> bool:
    if body.codes.shape[1] <= width or (body[:, width].kinds == BLANK).all():
        return False
    first = body[:, 0]
    if (first.kinds == TEXT).all():
        return len(first.distinct()[1]) == len(first.codes)
    # "1,2,5" under "day,height" is more likely a decimal comma than a row name.
    return is_counting(first.numbers) and not all(map(str.isdigit, body[:, 1:][:50].transposed()[-1].texts()))


def _without_empty_columns(table: Table) -> Table:
    used = np.asarray(table.body.codes.any(axis=0))
    if table.header is not None:
        used |= table.header.codes != 0
    else:  # An empty column inside a curve is a gap, which keeps its place.
        used = np.maximum.accumulate(used) & np.maximum.accumulate(used[::-1])[::-1]
    if used.all():
        return table
    return replace(
        table,
        body=table.body[:, used],
        header=None if table.header is None else table.header[used],
        units=tuple(unit for unit, keep in zip(table.units, used, strict=False) if keep),
    )


def _from_frame(frame: pd.DataFrame, decimal: str | None, origin: Origin) -> Table:
    if frame.empty:
        raise InputError("The DataFrame is empty.")
    check_cells(frame.size)
    index, pool = frame.index, Pool()
    levels = [] if index.name is None and index.equals(pd.RangeIndex(len(frame))) else range(index.nlevels)
    labels = [*(index.names[level] for level in levels), *frame.columns.get_level_values(-1)]
    codes = np.empty((len(frame) + 1, len(labels)), np.int32)
    codes[0] = pool.add(pd.Series(labels, dtype=object).to_numpy())
    for level in levels:
        codes[1:, level] = pool.add(_plain(index.get_level_values(level).to_series()))
    numeric = np.array([dtype.kind in "fiub" for dtype in frame.dtypes])
    body = codes[1:, len(levels) :]
    body[:, numeric] = pool.add(frame.iloc[:, numeric].to_numpy(float, na_value=np.nan))
    for column in np.flatnonzero(~numeric):
        body[:, column] = pool.add(_plain(frame.iloc[:, int(column)]))
    cells = pool.cells(codes, decimal)[0]
    return Table(cells[1:], index.to_numpy(), cells[0], origin).cleaned()


def _plain(column: "pd.Series[Any]") -> NDArray[Any]:
    if column.dtype.kind == "m":
        return column.to_numpy() / np.timedelta64(1, "D")
    if column.dtype.kind == "M":
        return column.astype(str).to_numpy(object)
    return column.to_numpy(object)
