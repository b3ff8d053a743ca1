"""Bytes to rows of raw cells, from a text file or a workbook."""

import csv
import io
import os
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from itertools import chain, islice, pairwise
from pathlib import Path
from statistics import mode
from typing import IO, Any

from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked
from fdawidgets.datasets.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from fdawidgets.reading.cells import is_value
from fdawidgets.reading.dates import period_start
from fdawidgets.reading.problems import AmbiguousInputError, brief, pick, quoted

File = str | os.PathLike[str] | IO[str] | IO[bytes]
Rows = Iterator[Sequence[Any]]

SPACES = " "
ENCODINGS = ("utf-8", "utf-16-le", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gbk")
# Commas and spaces also occur inside cells, so the other separators count for more.
_SEPARATOR_WEIGHTS = {"\t": 3, ";": 3, "|": 3, ",": 1, SPACES: 1}
_SPACED_CELL = re.compile(r'"([^"]*)"|(\d+[-/.]\w+[-/.]\d+ \d\d?:\d\d\S*|\S+(?: [(\[][^()\[\]]*[)\]])?)')
_SAMPLE_ROWS, _CHUNK, _SHEET_ROWS = 200, 500_000, 2**20


def file_name(file: File) -> str | None:
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else None


def load(file: File) -> bytes | str:
    """Return a file's content, leaving an open file where it stood so that it can be read again."""
    if not isinstance(file, str | os.PathLike) and not hasattr(file, "read"):
        kind = type(file).__name__
        raise InputError("The data must be a path, an open file or a DataFrame, not {kind}.", kind=kind)
    try:
        if isinstance(file, str | os.PathLike):
            with Path(file).expanduser().open("rb") as stream:
                content: bytes | str = stream.read(MAX_FILE_BYTES + 1)
        elif isinstance(file, io.BytesIO | io.StringIO):
            content = file.getvalue()
        else:
            start = file.tell() if file.seekable() else None
            content = file.read(MAX_FILE_BYTES + 1)
            if start is not None:
                file.seek(start)
    except (OSError, ValueError) as error:
        raise InputError("The file cannot be read ({cause}).", cause=error) from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError("The file is larger than the limit of {limit} MB.", limit=MAX_FILE_BYTES // 2**20)
    return content


def is_workbook(content: bytes | str) -> bool:
    """Tell a zip archive (xlsx) or an old Office file (xls) from text."""
    return content[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def decode(content: bytes | str, encoding: str | None) -> str:
    from bs4 import UnicodeDammit

    if isinstance(content, str):
        return content
    unreadable = AmbiguousInputError("The file is not text in the encoding that was assumed.")
    try:
        text = content.decode(encoding) if encoding else None
    except (LookupError, UnicodeError) as error:
        raise unreadable.settled_by("encoding", choices=ENCODINGS) from error
    text = text or UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if re.search("\0[^\0]\0{1,3}[^\0]\0", text):  # No table has a NUL between its letters.
        raise unreadable.settled_by("encoding", choices=ENCODINGS)
    return text


def split_text(text: str) -> tuple[Rows, str]:
    """Return a text's rows, and the separator under which most of it is a table of numbers and dates."""
    text = text.replace("\0", "")  # pandas takes texts for equal that agree up to a NUL.
    head, tail = text[:_CHUNK].splitlines(), text[_CHUNK:][-50_000:].splitlines()
    sample = head[:_SAMPLE_ROWS] + (tail or head[_SAMPLE_ROWS:])[-_SAMPLE_ROWS:]
    starts = [line[:1000] for line in sample]
    step = 1 + sum(map(len, starts)) // 20_000

    def score(separator: str) -> int:
        rows = (row for line in starts[::step] for row in _split([line], separator, []))
        cells = (cell for row in rows if len(row) > 1 for cell in row)
        found = sum(len(cell.strip(" \t,")) for cell in cells if is_value(cell) or period_start(cell))
        return found * _SEPARATOR_WEIGHTS[separator]

    separator = max(_SEPARATOR_WEIGHTS, key=score)
    # Lines come from bytes because StringIO would hold four bytes for each character.
    content = text.encode(errors="replace")
    stream = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", newline=None)
    lines = chain.from_iterable(stream.readlines(_CHUNK) for _at in tracked(range(0, len(content), _CHUNK)))
    return _split(lines, separator, sample), separator


def _split(lines: Iterable[str], separator: str, sample: list[str]) -> Rows:
    if separator != SPACES:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)
    data = [line for line in sample if line.strip()[:1] not in ("", "#")]
    ends = [tuple(cell.end() for cell in _SPACED_CELL.finditer(line)) for line in data]
    width, usual = mode(map(len, ends or [()])), mode(ends or [()])
    lined_up = len(usual) == width and 2 * ends.count(usual) > sum(len(stops) == width for stops in ends)
    return (_split_at_spaces(line, width, usual if lined_up else ()) for line in lines)


def _split_at_spaces(line: str, width: int, stops: tuple[int, ...]) -> list[str]:
    """Where the usual `width` columns are lined up, a single space is part of a name and a hole is a cell."""
    if line.lstrip().startswith("#"):
        cells = _split_at_spaces(line.lstrip("# \t"), width, ())
        return [f"# {cells[0]}", *cells[1:]] if cells else []
    joined = re.search(r'["(\[:]', line)
    cells = [enclosed or bare for enclosed, bare in _SPACED_CELL.findall(line)] if joined else line.split()
    if len(cells) > width and len(aligned := re.split(r"\s{2,}", line.strip())) == width:
        return aligned
    if len(cells) == width + 1 and {"date", "time"} <= {cell.lower() for cell in cells}:
        return [cell for cell in cells if cell.lower() != "time"]  # Below, the time has joined its date.
    holed = len(cells) < width and "  " in line
    if holed and all(cell.end() in stops for cell in _SPACED_CELL.finditer(line)):
        return [line[start:stop] for start, stop in pairwise((0, *stops))]
    return cells


def sheet_names(file: File) -> tuple[str, ...]:
    """Return the names of a workbook's sheets; a text file has none."""
    content = load(file)
    if isinstance(content, str) or not is_workbook(content):
        return ()
    with open_workbook(content) as book:
        return tuple(sheet.title for sheet in book.worksheets)


@contextmanager
def open_workbook(content: bytes, *, formulas: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    "The workbook unpacks to more than the limit of {limit} MB. Save the sheet as CSV.",
                    limit=MAX_UNPACKED_BYTES // 2**20,
                )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are never read.
            with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=not formulas)) as book:
                yield book
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, zlib, the XML parser or openpyxl.
        raise InputError(
            "The file is not a readable xlsx workbook ({cause}). Save it as xlsx or CSV, without a password.",
            cause=brief(error),
        ) from error


def choose_sheet(book: Any, wanted: str | int | None) -> Any:
    sheets = book.worksheets
    if wanted is not None:
        return sheets[pick(wanted, [sheet.title for sheet in sheets], "sheet")]
    counts = {
        sheet: sum(any(is_value(cell.value) for cell in row[1:100]) for row in _top(sheet))
        for sheet in [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    }
    if len(tables := [sheet.title for sheet, count in counts.items() if count >= 3]) > 1:
        error = AmbiguousInputError("Several sheets hold data: {names}.", names=quoted(tables))
        raise error.settled_by("sheet", choices=tables)
    return max(counts, key=counts.__getitem__)


def sheet_rows(sheet: Any) -> Rows:
    """Yield every row. The stored size only measures progress, as some programs store a wrong one."""
    stored = min(sheet.max_row or 0, _SHEET_ROWS)
    rows = _whole(sheet).iter_rows(values_only=True)
    for _start in tracked(range(0, stored, _SAMPLE_ROWS)):
        yield from islice(rows, _SAMPLE_ROWS)
    yield from rows


def uncomputed_share(content: bytes, sheet: Any) -> float:
    """Return the share of the first rows' numbers that are formulas with no stored value."""
    numeric = [cell for row in _top(sheet) for cell in row if cell.data_type == "n" and hasattr(cell, "row")]
    if not (empty := {(cell.row, cell.column) for cell in numeric if cell.value is None}):
        return 0
    with open_workbook(content, formulas=True) as book:
        formulas = [cell for row in _top(book[sheet.title]) for cell in row if cell.data_type == "f"]
    count = sum((cell.row, cell.column) in empty for cell in formulas)
    return count / max(count + len(numeric) - len(empty), 1)


def _whole(sheet: Any) -> Any:
    (whole := copy(sheet)).reset_dimensions()
    return whole


def _top(sheet: Any) -> Rows:
    return islice(_whole(sheet).iter_rows(), _SAMPLE_ROWS)
