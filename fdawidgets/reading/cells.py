"""A rectangle of cells, each known to be empty, a number, a date or text."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdawidgets.core.checks import Floats
from fdawidgets.core.progress import tracked
from fdawidgets.reading.dates import is_moment
from fdawidgets.reading.problems import AmbiguousInputError
from fdawidgets.reading.vocabulary import MISSING

Codes = NDArray[np.int32]
Kinds = NDArray[np.int8]
Mask = NDArray[np.bool_]

BLANK, GAP, NUMBER, MOMENT, TEXT = range(5)

_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9]\d{{0,2}}(?P<gap>[{other} '’])(?:\d{{2,3}}(?P=gap))*\d{{3}}(?:[{mark}]\d*)?", re.ASCII
    )
    for mark, other in (".,", ",.")
}
_EITHER = {mark: re.compile(rf"^[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$", re.M) for mark in ".,"}
_SURELY = {
    mark: re.compile(
        rf"^(?![+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$)[+-]?"
        rf"(?:(?:\d*|\d{{1,3}}(?:[{other} '’]\d{{3}})+)[{mark}]\d+(?:[eE][+-]?\d+)?"
        rf"|\d{{1,3}}(?:[{other}]\d{{3}}){{2,}})$",
        re.M,
    )
    for mark, other in (".,", ",.")
}
_THOUSANDS = {mark: re.compile(rf"\{other}\d{{3}}\{other}") for mark, other in (".,", ",.")}
_PLAIN = {mark: re.compile(rf"[+-]?1+(?:[{mark}]1*)?(?:[eE][+-]?1+)?") for mark in ".,"}
_ANY_DIGIT = bytes.maketrans(b"0123456789", b"1" * 10)
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?(N/[AD]|[A-Z/0]{3,}[!?])")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00\u200b\ufeff]")
_BLOCK = 100_000
_SAMPLE = 500


@dataclass(frozen=True)
class Cells:
    """Cells as `codes` into pools, so that slicing and transposing copy no text.

    Code 0 is the empty cell. Negative codes are numbers that were never text, as in a workbook or DataFrame.
    """

    codes: Codes
    text_pool: NDArray[Any]
    number_pool: Floats
    kind_pool: Kinds

    def __getitem__(self, key: Any) -> "Cells":
        return replace(self, codes=self.codes[key])

    def transposed(self) -> "Cells":
        return replace(self, codes=self.codes.T)

    @property
    def numbers(self) -> Floats:
        return self.number_pool[self.codes]

    @property
    def kinds(self) -> Kinds:
        return self.kind_pool[self.codes]

    def texts(self) -> list[str]:
        """Return one row or column as it was typed."""
        texts = self.text_pool.take(np.maximum(self.codes, 0)).tolist()
        for place in np.flatnonzero(self.codes < 0):
            texts[place] = repr(float(self.number_pool[self.codes[place]])).removesuffix(".0")
        return texts

    def distinct(self) -> tuple[NDArray[np.intp], list[str]]:
        """Return the texts of one row or column in order of appearance, and each cell's place among them."""
        places, codes = pd.factorize(self.codes)
        merged, texts = pd.factorize(np.array(replace(self, codes=codes).texts(), dtype=object))
        return merged[places], texts.tolist()


class Pool:
    """Collects cells block by block, so that a large file is never held as Python strings."""

    def __init__(self) -> None:
        self._texts: list[NDArray[Any]] = []
        self._numbers: list[Floats] = []
        self._text_count = self._number_count = 0
        self._add_texts([""])

    def add(self, block: NDArray[Any]) -> Codes:
        """Return the codes of an array of floats, or of any objects."""
        places, distinct = (None, block.ravel()) if block.dtype == float else pd.factorize(block.ravel())
        if places is None:
            return self._add_numbers(distinct).reshape(block.shape)
        typed = np.zeros(len(distinct), bool)
        if pd.api.types.infer_dtype(distinct) == "string":
            texts = distinct.tolist()
        else:
            typed[:] = [isinstance(item, Real | Decimal) for item in distinct]
            texts = [_as_text(item) for item in distinct[~typed]]
        codes = np.zeros(len(distinct) + 1, np.int32)  # The last serves None and NaN.
        codes[:-1][typed] = self._add_numbers(distinct[typed].astype(float))
        codes[:-1][~typed] = self._add_texts(_tidy_all(texts))
        return codes[places].reshape(block.shape)

    def cells(self, codes: Codes, decimal: str | None, separator: str | None = None) -> tuple[Cells, str]:
        """Return the cells, and the decimal mark that they were read with."""
        pool = np.concatenate(self._texts)
        self._texts.clear()
        blocks = [pool[start : start + _BLOCK] for start in range(0, len(pool), _BLOCK)]
        mark = decimal or _decimal_mark((block.tolist() for block in tracked(blocks)), separator)
        parsed, text_kinds = zip(
            *(_read_texts(block.tolist(), mark) for block in tracked(blocks)), strict=True
        )
        numbers = np.concatenate([*parsed, *(block[::-1] for block in reversed(self._numbers))])
        kinds = np.full(len(numbers), TEXT, np.int8)
        kinds[: len(pool)] = np.concatenate(text_kinds)
        kinds[np.isfinite(numbers)] = NUMBER
        return Cells(codes, pool, numbers, kinds), mark

    def _add_texts(self, texts: list[str]) -> Codes:
        block = np.array(texts, dtype=np.dtypes.StringDType())
        self._texts.append(block)
        self._text_count += len(texts)
        return np.arange(self._text_count - len(texts), self._text_count, dtype=np.int32) * (block != "")

    def _add_numbers(self, numbers: Floats) -> Codes:
        self._numbers.append(numbers)
        self._number_count += len(numbers)
        codes = -1 - np.arange(self._number_count - len(numbers), self._number_count, dtype=np.int32)
        return codes * ~np.isnan(numbers)


def _read_texts(texts: list[str], mark: str) -> tuple[Floats, Kinds]:
    """Return the numbers that tidy texts spell, and the kinds of those that spell none.

    Texts that differ only in their digits are alike, so plain numbers and dates are recognised once a shape.
    """
    joined, cells = "\0".join(texts), np.array(texts, dtype=object)
    masked = joined.encode().translate(_ANY_DIGIT).decode().split("\0")
    places, shapes = pd.factorize(np.array(masked, dtype=object))
    plain = np.array([bool(_PLAIN[mark].fullmatch(shape)) for shape in shapes])[places]
    moment = np.array([is_moment(shape) for shape in shapes])[places]
    numbers, kinds = np.full(len(texts), np.nan), np.where(moment, MOMENT, TEXT).astype(np.int8)
    pointed = cells if mark == "." else np.array(joined.replace(",", ".").split("\0"), dtype=object)
    numbers[plain] = pointed[plain].astype(float)
    others = np.flatnonzero(~plain & ~moment)
    numbers[others] = [to_number(text, mark) for text in cells[others]]
    words = others[~np.isfinite(numbers[others])]
    kinds[words] = [kind_of_text(text) for text in cells[words]]
    return numbers, kinds


def _as_text(item: object) -> str:
    if isinstance(item, timedelta) and item >= timedelta(0):  # str() would write "1 day, 12:00:00".
        minutes, seconds = divmod(item.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(".000000")
    return str(item)


def _tidy_all(texts: list[str]) -> list[str]:
    return list(map(str.strip if _is_simple("".join(texts)) else tidy, texts))


def _is_simple(text: str) -> bool:
    return text.isascii() and text.isprintable()


def tidy(text: str) -> str:
    if not _is_simple(text):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).encode(errors="replace").decode()
    return text.strip()


def to_number(text: str, mark: str) -> float:
    """Return the number that `text` spells, or NaN. `mark` only settles texts such as 1.234 and 1,234."""
    if not text.isascii():
        if re.search("[²³¹⁰-⁹]", text):  # 10² must not become 102.
            return math.nan
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if mark == "," and "." in text and _EITHER["."].fullmatch(text):
        return float(text.replace(".", ""))
    if mark == "." and "," in text and _EITHER[","].fullmatch(text):
        return float(text.replace(",", ""))
    try:
        return math.nan if "_" in text else float(text.replace(",", "."))
    except ValueError:
        match = _GROUPED["."].fullmatch(text) or _GROUPED[","].fullmatch(text)
        return float(text.replace(match["gap"], "").replace(",", ".")) if match else math.nan


def kind_of_text(text: str) -> int:
    """Return the kind of a cell that is no number."""
    if not text:
        return BLANK
    if text.lower() in MISSING or (text[0] == "#" and _SPREADSHEET_ERROR.fullmatch(text)):
        return GAP
    return MOMENT if is_moment(text) else TEXT


def is_value(cell: Any) -> bool:
    """Tell whether one raw cell holds a number or a date."""
    text = str(cell).strip()
    return math.isfinite(to_number(text, ".")) or is_moment(text)


def check_thousands(cells: Cells) -> None:
    """Refuse a column like 925, 1.050, 1.200 that was read as 925, 1.05, 1.2."""
    sample = cells[:: 1 + len(cells.codes) // _SAMPLE]
    sizes = np.abs(sample.numbers)
    suspects = (sizes >= 100).any(axis=0) & (sizes < 100).any(axis=0)
    for column in np.flatnonzero(suspects)[:_SAMPLE]:
        written = sample.codes[:, column] > 0
        small = sample[written & (sizes[:, column] < 100), column].texts()
        large = sample[written & (sizes[:, column] >= 100), column].texts()
        marked = [text for text in small if not text.lstrip("-").isdigit()]
        either = all(_EITHER["."].fullmatch(text.replace(",", ".")) for text in marked)
        if marked and either and all(re.fullmatch(r"-?\d{3}", text) for text in large):
            raise _doubtful_mark(marked[0])


def _decimal_mark(blocks: Iterable[Sequence[str]], separator: str | None) -> str:
    doubtful: dict[str, str] = {}
    sure: set[str] = set()
    for block in blocks:
        text = "\n".join(block).replace("−", "-")
        for mark in ".,":
            if mark in text and mark not in doubtful and (match := _EITHER[mark].search(text)):
                doubtful[mark] = match[0]
            if (
                mark not in sure
                and (mark in text or _THOUSANDS[mark].search(text))
                and _SURELY[mark].search(text)
            ):
                sure.add(mark)
    if len(sure) == 1:
        return sure.pop()
    if not doubtful:
        return "."
    if not sure and len(doubtful) == 1:
        if "," in doubtful and separator == ";":
            return ","
        if "." in doubtful and separator != ";":
            return "."
    raise _doubtful_mark(next(iter(doubtful.values())))


def _doubtful_mark(text: str) -> AmbiguousInputError:
    return AmbiguousInputError(
        "In numbers such as {text}, the mark could be a decimal mark or separate thousands. "
        'Pass decimal="." or decimal="," to say which is the decimal mark.',
        text=text,
    ).settled_by("decimal")
