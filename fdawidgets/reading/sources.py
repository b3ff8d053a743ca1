"""Get rows of raw cells out of a text file or a workbook."""

import csv
import io
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked
from fdawidgets.datasets.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from fdawidgets.reading.cells import is_value
from fdawidgets.reading.problems import AmbiguousInputError, brief, quoted
from fdawidgets.reading.vocabulary import fold

File = str | os.PathLike[str] | IO[str] | IO[bytes]
Rows = Iterator[Sequence[Any]]

SPACES = " "
# Commas and spaces also occur inside cells, so the other separators count for more.
_SEPARATOR_WEIGHTS = {"\t": 3, ";": 3, "|": 3, ",": 1, SPACES: 1}
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+(?: [(\[][^()\[\]]*[)\]]| \d\d?:\d\d\S*)?)')
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# What UTF-16 or UTF-32 without a byte-order mark looks like in any other encoding.
_INTERLEAVED = re.compile("\0[^\0]\0{1,3}[^\0]\0")
_SAMPLE_ROWS = 200
_CHUNK = 500_000
_SHEET_ROWS = 2**20


def file_name(file: File) -> str | None:
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else None


def load(file: File) -> bytes | str:
    """Return a file's content, leaving an open file where it stood so that it can be read again."""
    try:
        if isinstance(file, str | os.PathLike):
            with Path(file).expanduser().open("rb") as stream:
                content: bytes | str = stream.read(MAX_FILE_BYTES + 1)
        elif isinstance(file, io.BytesIO | io.StringIO):
            content = file.getvalue()
        elif hasattr(file, "read"):
            start = file.tell() if file.seekable() else None
            content = file.read(MAX_FILE_BYTES + 1)
            if start is not None:
                file.seek(start)
        else:
            raise InputError(
                "The data must be a path, an open file or a DataFrame, not {kind}.", kind=type(file).__name__
            )
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError("The file cannot be read ({cause}).", cause=error) from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError("The file is larger than the limit of {limit} MB.", limit=MAX_FILE_BYTES // 2**20)
    return content


def is_workbook(content: bytes | str) -> bool:
    """Tell a zip archive (xlsx) or an old Office file (xls) from text."""
    return content[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def decode(content: bytes | str, encoding: str | None) -> str:
    if isinstance(content, str):
        return content
    if encoding:
        try:
            return content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(
                "The file cannot be read with encoding={encoding!r} ({cause}).",
                encoding=encoding,
                cause=error,
            ) from error
    from charset_normalizer import from_bytes

    # Nearly any bytes are valid Windows-1252, and a short table has too little prose to rank the matches by.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or _INTERLEAVED.search(str(match)):
        raise AmbiguousInputError(
            "The file's encoding is not recognised. Save it as xlsx or UTF-8, or name it with encoding=."
        ).settled_by("encoding")
    return str(match)


def split_text(text: str) -> tuple[Rows, str]:
    """Return a text's rows, and the separator under which most of it reads as numbers and dates."""
    text = text.replace("\0", "")  # pandas takes texts for equal that agree up to a NUL.
    head, tail = text[:500_000].splitlines(), text[500_000:][-50_000:].splitlines()
    sample = [line[:1000] for line in head[:_SAMPLE_ROWS] + (tail or head[_SAMPLE_ROWS:])[-_SAMPLE_ROWS:]]
    widths = Counter(len(_spaced_cells(line)) for line in sample if line.strip()[:1] not in ("", "#"))
    width = max(widths, key=widths.__getitem__, default=0)

    def score(separator: str) -> int:
        rows = (row for line in sample for row in _split([line], separator, width, strict=False))
        found = sum(len(cell.strip()) for row in rows if len(row) > 1 for cell in row if is_value(cell))
        return found * _SEPARATOR_WEIGHTS[separator]

    separator = max(_SEPARATOR_WEIGHTS, key=score)
    # Lines come from bytes because StringIO would hold four bytes for each character.
    content = text.encode(errors="replace")
    stream = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", newline=None)
    chunks = tracked(range(0, len(content), _CHUNK))
    lines = chain.from_iterable(stream.readlines(_CHUNK) for _start in chunks)
    return _split(lines, separator, width, strict=True), separator


def _split(lines: Iterable[str], separator: str, width: int, *, strict: bool) -> Rows:
    if separator == SPACES:
        yield from (_split_at_spaces(line.strip(), width) for line in lines)
        return
    count = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            count += 1
            yield row
    except csv.Error as error:
        raise InputError(
            "Row {row} cannot be split into cells ({cause}). Look for a stray quotation mark.",
            row=count + 1,
            cause=error,
        ) from error


def _split_at_spaces(line: str, width: int) -> list[str]:
    if line.startswith("#"):
        cells = _split_at_spaces(line.lstrip("# "), width)
        return [f"# {cells[0]}", *cells[1:]] if cells else []
    cells = _spaced_cells(line)
    # Where columns are lined up, a single space belongs to a name.
    if len(cells) > width and len(aligned := re.split(r"\s{2,}", line)) == width:
        return aligned
    return cells


def _spaced_cells(line: str) -> list[str]:
    if not re.search(r'["(\[:]', line):
        return line.split()
    return [enclosed or bare for enclosed, bare in _SPACED_CELL.findall(line)]


def sheet_names(file: File) -> tuple[str, ...]:
    """Return the names of a workbook's sheets; a text file has none."""
    content = load(file)
    if isinstance(content, str) or not is_workbook(content):
        return ()
    with open_workbook(content) as book:
        return tuple(sheet.title for sheet in book.worksheets)


@contextmanager
def open_workbook(content: bytes) -> Iterator[Any]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    "The workbook unpacks to more than the limit of {limit} MB. Save the sheet as CSV.",
                    limit=MAX_UNPACKED_BYTES // 2**20,
                )
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", module="openpyxl"
            )  # About styles and other parts we never read.
            with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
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
    titles = [sheet.title for sheet in sheets]
    if wanted is not None:
        found = [sheet for sheet in sheets if fold(sheet.title) == fold(str(wanted))]
        if isinstance(wanted, int) and 0 <= wanted < len(sheets):
            found = [sheets[wanted]]
        if not found:
            raise InputError(
                "There is no sheet '{name}'; there are {names}.", name=wanted, names=quoted(titles)
            )
        return found[0]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    counts = {sheet: _count_data_rows(sheet) for sheet in visible}
    tables = [sheet.title for sheet, count in counts.items() if count >= 3]
    if len(tables) > 1:
        raise AmbiguousInputError(
            "Several sheets hold data: {names}. Choose one with sheet=.", names=quoted(tables)
        ).settled_by("sheet")
    return max(counts, key=counts.__getitem__)


def sheet_rows(sheet: Any) -> Rows:
    """Yield every row. The stored size only measures progress, as some programs store a wrong one."""
    stored = min(sheet.max_row or 0, _SHEET_ROWS)
    rows = _all_rows(sheet)
    for _start in tracked(range(0, stored, _SAMPLE_ROWS)):
        yield from islice(rows, _SAMPLE_ROWS)
    yield from rows


def _all_rows(sheet: Any) -> Rows:
    whole = copy(sheet)
    whole.reset_dimensions()
    return whole.iter_rows(values_only=True)


def _count_data_rows(sheet: Any) -> int:
    rows = islice(_all_rows(sheet), _SAMPLE_ROWS)
    return sum(any(cell is not None and is_value(cell) for cell in row[1:100]) for row in rows)
