"""Tables for download."""

import csv
import re
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(\.\d+)?(e[-+]?\d+)?")
# Where Excel splits at semicolons it disregards our quotes, so a new cell starts after each.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[=+\-@])")


def to_csv(frame: pd.DataFrame) -> bytes:
    """Return a CSV file that opens in a spreadsheet with accents intact and with no text taken for a formula.

    Such text gets a leading apostrophe. Numbers keep every digit. The index is written unless it only numbers
    the rows.
    """
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    safe = frame.copy()
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "fiubMm":
            safe.isetitem(place, frame.iloc[:, place].astype(object).map(_as_text).to_numpy())
    safe.columns = pd.Index([_as_text(name) for name in frame.columns], dtype=object, tupleize_cols=False)
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n").encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    if not isinstance(cell, str) or _NUMBER.fullmatch(cell):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + _INNER_FORMULA.sub("'", cell)
