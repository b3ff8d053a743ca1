"""Cells that stand for a missing value: a rare word among numbers, or a code far outside them."""

import re
from collections.abc import Sequence

import numpy as np

from fdawidgets.core.checks import Floats

_REPEATED = [
    float(f"{digit * whole}.{digit * part}") for digit in "789" for whole in range(1, 9) for part in range(5)
]
_CODES = np.array(
    [-code for code in _REPEATED if code > 77 or re.fullmatch(r"9\.9+", str(code))]
    + [code for code in _REPEATED if code >= 99 and str(code)[0] == "9"]
    + [-999.25, -32768, 32767, 9.9e37, 1e20, -1e20, 1e30, -1e30]
)


def find_codes(numbers: Floats) -> list[float]:
    """Return the numbers such as -99.99 or 9999 that lie far outside the rest."""
    ends = [extreme.reduce(numbers, axis=None, initial=np.nan) for extreme in (np.fmin, np.fmax)]
    if not np.isin(ends, _CODES).any():
        return []
    coded = np.isin(numbers, _CODES)
    if len(rest := numbers[~coded & ~np.isnan(numbers)]) < 3:
        return []
    low, high, found = rest.min(), rest.max(), []
    for code, count in zip(*np.unique(numbers[coded], return_counts=True), strict=True):
        # How many times the range of the rest it must lie outside: the likelier as data, the farther.
        if code < -77:
            ranges = 0 if low >= 0 else 1 if code > -100 and code % 1 == 0 else 0.25
        else:
            ranges = 1 if count > 1 and code != 99 else 3
        if max(low - code, code - high) > ranges * (high - low) and (code != 99 or count > 1):
            found.append(float(code))
    return found


def are_rare(words: Sequence[str], numbers: Floats) -> bool:
    """Tell whether the cells `words` are few enough among the `numbers` to be taken for gaps."""
    known, distinct = int((~np.isnan(numbers)).sum()), set(words)
    one_in = 8 if any(map(str.isdigit, "".join(distinct))) else 2
    return max(numbers.shape) > 4 and 8 * len(distinct) <= known and one_in * len(words) <= known
