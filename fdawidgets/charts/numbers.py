"""Numbers as they appear on screen and on paper."""

import math

NOTHING = "–"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# A narrow space groups digits in every language; a comma would be a decimal mark in two of them.
_TYPESET = str.maketrans({"-": "−", ",": "\u202f"})


def fixed(value: float | None, decimals: int = 3) -> str:
    """Format with a set number of decimals, as for R²."""
    if value is None or not math.isfinite(value):
        return NOTHING
    if abs(value) >= 1e15:
        return number(value)
    # Four digits stay together, as in a year.
    grouped = "," if abs(round(value, decimals)) >= 10_000 else ""
    return f"{value:z{grouped}.{decimals}f}".translate(_TYPESET)


def count(value: float) -> str:
    return fixed(value, 0) if abs(value) < 1e7 else number(value)


def number(value: float | None, digits: int = 3) -> str:
    """Format with about `digits` significant digits, and a power of ten where that is shorter."""
    if value is None or not math.isfinite(value):
        return NOTHING
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -4 < int(exponent) < 6:
        return fixed(value, max(0, digits - 1 - int(exponent)))
    return f"{mantissa.translate(_TYPESET)}×{power_of_ten(int(exponent))}"


def percent(share: float | None) -> str:
    """Format a share, never rounding it to all or to nothing."""
    if share is None or not math.isfinite(share):
        return NOTHING
    if 0.9999 < share < 1:
        return "> 99.99%"
    if 0 < share < 0.0001:
        return "< 0.01%"
    return fixed(100 * share, 0 if share in (0, 1) else 1 if 0.01 <= share <= 0.99 else 2) + "%"


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)
