"""Cells, each known to be empty, a gap, a number, a date or text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.reading.dates import is_moment
from fdawidgets.reading.problems import AmbiguousInputError
from fdawidgets.reading.vocabulary import MISSING, is_unit

Mask = NDArray[np.bool_]

BLANK, GAP, NUMBER, MOMENT, TEXT = range(5)
# Bits for how a cell is written: its decimal mark, whether that could separate thousands, and a flag.
POINT, COMMA, DOUBTFUL, FLAGGED = 1, 2, 4, 8

_MARKS = {".": POINT, ",": COMMA}
_NUMBER = re.compile(
    r"(?P<number>[-+−–]?(?:(?=[.,]?\d)(?P<whole>\d*)(?:(?P<mark>[.,．])(?P<part>\d*))?"
    r"(?P<power>[eE][-+−]?\d+)?|\d{1,3}(?P<gap>[.,\s'’])(?:\d{2,3}(?P=gap))*\d{3}"
    r"(?:(?!(?P=gap))(?P<late_mark>[.,])\d*)?))"
    r"(?P<flag> ?[*#+†]+| [bdeprsu]{1,3}| ?[(\[][bepr][)\]])?"
)
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?(N/[AD]|[A-Z/1]{3,}[!?])")
_SYMBOLS = re.compile(r"[-*.…_/–—]+|#{3,}|:( ?[a-z]{1,3})?")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00\u200b\ufeff]")
_ANY_DIGIT = bytes.maketrans(b"0123456789", b"1" * 10)
_PLAIN = str.maketrans(",．−–", "..--")


@dataclass(frozen=True)
class Cells:
    """Cells as `codes` into arrays of the distinct ones, so that slicing copies no text. Code 0 is empty."""

    codes: NDArray[np.int32]
    all_texts: NDArray[Any]
    all_numbers: Floats
    all_kinds: NDArray[np.int8]
    all_forms: NDArray[np.int8]

    def __getitem__(self, key: Any) -> "Cells":
        return Cells(self.codes[key], self.all_texts, self.all_numbers, self.all_kinds, self.all_forms)

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator["Cells"]:
        return (self[row] for row in range(len(self)))

    @property
    def numbers(self) -> Floats:
        return self.all_numbers.take(self.codes)

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        return self.all_kinds.take(self.codes)

    @property
    def forms(self) -> NDArray[np.int8]:
        return self.all_forms.take(self.codes)

    @property
    def valued(self) -> Mask:
        return ((kinds := self.kinds) == NUMBER) | (kinds == MOMENT)

    def texts(self) -> list[str]:
        return self.all_texts[self.codes].tolist()

    def distinct(self) -> tuple[Indices, list[str]]:
        """Return each cell's place among the distinct texts, or -1 if it is empty; and those texts."""
        places, codes = pd.factorize(self.codes)
        merged, texts = pd.factorize(np.where(codes, self.all_texts[codes].astype(object), np.nan))
        return merged[places], texts.tolist()

    def with_decimal(self, mark: str) -> "Cells":
        """Return the cells with 1.234 or 1,234 read as thousands where the decimal mark is the other one."""
        thousands = (self.all_forms & DOUBTFUL > 0) & (self.all_forms & _MARKS[mark] == 0)
        numbers = self.all_numbers.copy()
        numbers[thousands] = np.round(1000 * numbers[thousands])
        return replace(self, all_numbers=numbers)


def parse(items: NDArray[Any] | Sequence[Any]) -> Cells:
    """Return the cells for a flat run of any objects. Texts that differ only in digits are judged once."""
    places, distinct = pd.factorize(np.fromiter(items, object, len(items)))
    worded = pd.api.types.infer_dtype(distinct) == "string"
    texts = ["", *(distinct.tolist() if worded else map(_as_text, distinct))]
    simple = (joined := "".join(texts)).isascii() and joined.isprintable()
    texts = list(map(str.strip if simple else _tidy, texts))
    shape_of, shapes = pd.factorize(np.array(_shape("\0".join(texts)).split("\0"), dtype=object))
    judged = [_judge(shape) for shape in shapes]
    kinds, forms, plain = np.array([verdict[:3] for verdict in judged], np.int8).T.take(shape_of, axis=1)
    cells, numbers = np.array(texts, dtype=object), np.full(len(texts), np.nan)
    spelled = cells[plain > 0]
    if (forms[plain > 0] & COMMA).any():
        spelled = np.array("\0".join(spelled).replace(",", ".").split("\0"), dtype=object)
    numbers[plain > 0] = spelled.astype(float)
    for place in np.flatnonzero((kinds == NUMBER) & (plain == 0)).tolist():
        length, gap = judged[shape_of[place]][3:]
        numbers[place] = float(texts[place][:length].replace(gap, "").translate(_PLAIN))
    forms[np.abs(numbers) < 1] &= ~DOUBTFUL
    kinds[np.isinf(numbers)], numbers[np.isinf(numbers)] = TEXT, np.nan
    if not worded:
        forms[1:][[not isinstance(item, str) for item in distinct]] = 0
    codes = (np.arange(len(texts), dtype=np.int32) * (kinds != BLANK)).take(places + 1)
    return Cells(codes, np.array(texts, np.dtypes.StringDType()), numbers, kinds, forms)


def is_value(cell: Any) -> bool:
    """Tell whether one raw cell holds a number or a date."""
    return _judge(_shape(str(cell).strip()))[0] in (NUMBER, MOMENT)


def decimal_mark(body: Cells, separator: str | None, header: Cells | None = None) -> str:
    """Return the decimal mark of a table's cells, or ask where 1.234 or 1,234 could be read both ways."""
    parts = [body] if header is None else [body, header]
    forms = [part.forms & ~FLAGGED for part in parts]
    sure, doubtful = (
        [mark for mark, bit in _MARKS.items() if any((form == bit | doubt).any() for form in forms)]
        for doubt in (0, DOUBTFUL)
    )
    if not doubtful:
        return (sure or ["."])[0]
    clear = len(sure) == 1 or (not sure and doubtful == ["," if separator == ";" else "."])
    mark = (sure or doubtful)[0]
    for part, form in zip(parts, forms, strict=True):
        asked = form == _MARKS[mark] | DOUBTFUL if clear else form & DOUBTFUL > 0
        if clear and separator != ",":  # A column like 925, 1.050, 1.200 is hardly 925, 1.05, 1.2.
            sizes = np.abs(part.numbers)
            hundreds = (form == 0) & (sizes >= 100) & (sizes < 1000)
            others = ((sizes >= 100) | (form == _MARKS[mark])) & ~hundreds
            asked &= hundreds.any(axis=0) & ~others.any(axis=0)
        if asked.any() and not (clear and separator == ","):
            raise AmbiguousInputError(
                "In numbers such as {text}, the mark could be a decimal mark or separate thousands.",
                text=part[asked][:1].texts()[0],
            ).settled_by("decimal", choices=_MARKS)
    return mark


def _shape(text: str) -> str:
    return text.encode(errors="replace").translate(_ANY_DIGIT).decode()


@lru_cache(maxsize=4096)
def _judge(shape: str) -> tuple[int, int, bool, int, str]:
    """Return a shape's kind and form; whether `float` reads it; its number's length and thousands' mark."""
    match = _NUMBER.fullmatch(shape)
    if match and not (match["flag"] and is_unit(match["flag"].strip(" ()[]"))):
        gap = match["gap"] or ""
        mark = match["mark"] or match["late_mark"] or {".": ",", ",": "."}.get(gap)
        form = _MARKS.get(mark or "", 0) * (match["part"] != "") | FLAGGED * bool(match["flag"])
        if 0 < len(match["whole"] or "") < 4 and len(match["part"] or "") == 3 and not match["power"]:
            form |= DOUBTFUL
        plain = shape.isascii() and not (gap or match["flag"] or match["part"] == "")
        return NUMBER, form, plain, match.end("number"), gap
    if shape.lower() in MISSING or _SPREADSHEET_ERROR.fullmatch(shape):
        return GAP, 0, False, 0, ""
    if _SYMBOLS.fullmatch(shape):
        return GAP, FLAGGED, False, 0, ""
    return (MOMENT if is_moment(shape) else TEXT) if shape else BLANK, 0, False, 0, ""


def _as_text(item: object) -> str:
    if isinstance(item, timedelta) and item >= timedelta(0):  # str() would write "1 day, 12:00:00".
        minutes, seconds = divmod(item.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(".000000")
    if isinstance(item, float | bool):
        return repr(float(item)).removesuffix(".0")
    return str(item)


def _tidy(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).encode(errors="replace").decode()
    return text.strip()
