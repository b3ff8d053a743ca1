"""Dates, times of day and month names as places on an axis."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from fdawidgets.compute.checks import Floats
from fdawidgets.datasets.reading.problems import AmbiguousInputError, brief
from fdawidgets.datasets.reading.vocabulary import month_number
from fdawidgets.messages import InputError, _

_CLOCK = r"\d{1,3}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?"
_WORD = r"[^\W\d_]{3,10}"
_TIME = rf"(?:,?[ T]{_CLOCK} ?(?:Z|UTC|[+-]\d\d:?(?:\d\d)?)?)?"
CLOCK = re.compile(_CLOCK)
_NUMERIC = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)){_TIME}"
    rf"|\d{{4}}[-/]\d\d|\d\d?/\d{{4}}|{_CLOCK}"
)
_NAMED = re.compile(
    rf"(?:(?P<day>\d\d?)(?:[-/. ]+| de ))?(?P<month>{_WORD})\.?(?(day)|(?:[- ](?P<late_day>\d\d?),?)?)"
    rf"(?:[-/ ]| de )(?P<year>\d{{4}}|(?(day)\d\d|(?!)))(?P<time>{_TIME})"
)
_TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


def is_moment(text: str) -> bool:
    """Tell whether `text` is written like a date or a time of day."""
    return bool(_NUMERIC.fullmatch(text)) or _spell_in_digits(text) != text


def place_moments(texts: Sequence[str], label: str, dayfirst: bool | None) -> tuple[Floats, str]:
    """Return days since the first date, or hours for times without a date, and a label that says so."""
    if all(CLOCK.fullmatch(text) for text in texts):
        return _running_on(np.array([_hours(text) for text in texts]), 24), _("{label} (hours)", label=label)
    texts = [_spell_in_digits(text) for text in texts]
    told = dayfirst is not None
    if not told and re.match(r"\d\d?\.", texts[0]):
        dayfirst = True  # Nobody writes month.day.year.
    readings = [_parse(texts, order) for order in ((True, False) if dayfirst is None else (dayfirst,))]
    whole = [moments for moments in readings if not moments.hasnans]
    if not whole:
        raise InputError(
            "'{text}' in '{label}' is not a date, or has day and month in another order than the rest or "
            "than dayfirst= says.",
            text=brief(texts[max(int(moments.isna().argmax()) for moments in readings)]),
            label=label,
        )
    if not told:
        _check_year_last(texts, whole[0], label)
    if not whole[0].equals(whole[-1]):
        raise AmbiguousInputError(
            "The dates in '{label}', such as {text}, could be day-first or month-first. "
            "Pass dayfirst=True or dayfirst=False.",
            label=label,
            text=texts[int((whole[0] != whole[-1]).argmax())],
        ).settled_by("dayfirst")
    first = whole[0].min()
    days = np.asarray((whole[0] - first) / pd.Timedelta(days=1), dtype=np.float64)
    return days, _("{label} (days since {date})", label=label, date=str(first)[:19].removesuffix(" 00:00:00"))


def spell_date_codes(numbers: Floats) -> list[str] | None:
    """Return dates for numbers like 20240131 or a spreadsheet's 45322; None for any others."""
    if ((numbers >= 1000_01_01) & (numbers <= 2999_12_31) & (numbers % 1 == 0)).all():
        return [
            f"{code // 10_000}-{code // 100 % 100:02}-{code % 100:02}"
            for code in numbers.astype(int).tolist()
        ]
    if ((numbers > 20_000) & (numbers < 60_000)).all():
        return (np.datetime64("1899-12-30") + np.round(numbers * 86_400).astype("m8[s]")).astype(str).tolist()
    return None


def place_months(texts: Sequence[str]) -> Floats | None:
    """Return month numbers, running on past 12 in a year from July to June; None if any is no month."""
    if not texts or not all(map(month_number, texts)):
        return None
    return _running_on(np.array([month_number(text) for text in texts], dtype=float), 12)


def _running_on(numbers: Floats, period: int) -> Floats:
    """Carry hours past midnight, or months past December, if they then rise."""
    steps = np.diff(numbers)
    wraps = (steps < -period / 2) & (numbers[:-1] <= period)
    return numbers + period * np.r_[0, wraps.cumsum()] if ((steps > 0) | wraps).all() else numbers


def _check_year_last(texts: Sequence[str], moments: "pd.Series[pd.Timestamp]", label: str) -> None:
    """Refuse dates like 24-01-13, 24-01-14 that lie closer together with the year first."""
    if re.match(r"\d\d\D\d\d\D\d\d(?!\d)", texts[0]):
        other = _parse([f"20{text}" for text in texts], dayfirst=True)
        if not other.hasnans and 10 * (other.max() - other.min()) < moments.max() - moments.min():
            raise AmbiguousInputError(
                "The dates in '{label}', such as {text}, seem to start with the year. Write the year with "
                "four digits or, if it comes last, pass dayfirst=True or dayfirst=False.",
                label=label,
                text=texts[0],
            ).settled_by("dayfirst")


def _spell_in_digits(text: str) -> str:
    """Rewrite a date with a month's name as year-month-day. Anything else is returned as it is."""
    match = _NAMED.fullmatch(text)
    month = match and month_number(match["month"])
    if not match or not month:
        return text
    year = match["year"] if len(match["year"]) == 4 else datetime.strptime(match["year"], "%y").year
    return f"{year}-{month:02}-{int(match['day'] or match['late_day'] or 1):02}{match['time']}"


def _hours(text: str) -> float:
    clock = text.lower().replace(",", ".")
    hours, minutes, seconds = [*map(float, clock.rstrip("apm ").split(":")), 0.0][:3]
    if clock.endswith("m"):
        hours = hours % 12 + 12 * clock.endswith("pm")
    return hours + minutes / 60 + seconds / 3600


def _parse(texts: Sequence[str], dayfirst: bool) -> "pd.Series[pd.Timestamp]":
    """Parse with one format after another, stopping at the first text that none fits."""
    left = pd.Series(texts, dtype=object)
    moments = pd.Series(pd.NaT, index=left.index, dtype="datetime64[us]")
    while len(left) and (form := next(_formats(left.iloc[0], dayfirst), None)):
        parsed = pd.to_datetime(left, format=form, errors="coerce", utc=True).dropna()
        moments[parsed.index] = parsed.dt.tz_localize(None).dt.as_unit("us")
        left = left.drop(parsed.index)
    return moments


def _formats(text: str, dayfirst: bool) -> Iterator[str]:
    mark = next((letter for letter in text if not letter.isdigit()), "")
    order = ("%d", "%m") if dayfirst else ("%m", "%d")
    dates = [("%Y", "%m", "%d"), (*order, "%Y"), (*order, "%y"), ("%m", "%Y")]
    forms = [mark.join(date) + time for date in dates for time in _TIME_FORMATS]
    for form in ["ISO8601", *forms] if text[:4].isdigit() else forms:
        if pd.notna(pd.to_datetime(text, format=form, errors="coerce")):
            yield form
