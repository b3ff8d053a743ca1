"""Dates, times of day and month names as places on an axis."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

import numpy as np
import pandas as pd

from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import start_of
from fdawidgets.core.messages import InputError, _
from fdawidgets.core.progress import tracked
from fdawidgets.reading.problems import AmbiguousInputError, brief
from fdawidgets.reading.vocabulary import month_number

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm])?"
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
_MINUTES = re.compile(r"(?<![\w:])(?:m+|min):se?[sc]?\b|[(\[_]min|^minut", re.I)
_HOURS = re.compile(r"\bh+:m|\bhours?\b|\bhoras?\b|[(\[_]h\b", re.I)
_BLOCK = 100_000
_TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


def is_moment(text: str) -> bool:
    """Tell whether `text` is written like a date or a time of day."""
    return bool(_NUMERIC.fullmatch(text)) or _spell_in_digits(text) != text


def place_moments(texts: Sequence[str], label: str, dayfirst: bool | None) -> tuple[Floats, str]:
    """Return days since the first date, or hours or minutes for times alone, and a label that says so."""
    if all(CLOCK.fullmatch(text) for text in texts):
        return _place_clocks(texts, label)
    blocks = tracked(range(0, len(texts), _BLOCK))
    texts = [_spell_in_digits(text) for start in blocks for text in texts[start : start + _BLOCK]]
    told = dayfirst is not None
    if not told and re.match(r"\d\d?\.", texts[0]):
        dayfirst = True  # Nobody writes month.day.year.
    readings = [_parse(texts, order) for order in tracked((True, False) if dayfirst is None else (dayfirst,))]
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
    days = (whole[0] - first).to_numpy() / np.timedelta64(1, "D")
    return days, _("{label} (days since {date})", label=label, date=str(first)[:19].removesuffix(" 00:00:00"))


def spell_date_codes(numbers: Floats) -> list[str] | None:
    """Return dates for numbers like 20240131, 202401, 2024.01 or a spreadsheet's 45322, else None."""
    if ((numbers >= 1000_01_01) & (numbers <= 2999_12_31) & (numbers % 1 == 0)).all():
        return [
            f"{code // 10_000}-{code // 100 % 100:02}-{code % 100:02}"
            for code in numbers.astype(int).tolist()
        ]
    for codes in (numbers, np.round(100 * numbers, 6)):
        if ((codes > 1800_00) & (codes < 2200_00) & np.isin(codes % 100, range(1, 13))).all():
            return [f"{code // 100}-{code % 100:02}" for code in codes.astype(int).tolist()]
    if ((numbers > 20_000) & (numbers < 60_000)).all():
        return (np.datetime64("1899-12-30") + np.round(numbers * 86_400).astype("m8[s]")).astype(str).tolist()
    return None


def place_months(texts: Sequence[str]) -> Floats | None:
    """Return month numbers, running on past 12 in a year from July to June; None if any is no month."""
    if not texts or not all(map(month_number, texts)):
        return None
    return _running_on(np.array([month_number(text) for text in texts], dtype=float), 12)


def _place_clocks(texts: Sequence[str], label: str) -> tuple[Floats, str]:
    """Read 12:30 as hours and minutes, unless the label or the other times show minutes and seconds."""
    hours = np.array([_hours(text) for text in texts])
    short = np.array([text.count(":") == 1 and text[-1].isdigit() for text in texts])
    minutes = np.where(short, hours, 60 * hours)
    split_seconds = any(re.fullmatch(r"\d+:\d\d[.,]\d+", text) for text in texts)
    # A stopwatch goes from 59:30 to 1:00:10.
    stopwatch = (np.diff(minutes) > 0).all() and (np.diff(hours) <= 0).any()
    if short.any() and (_MINUTES.search(label) or split_seconds or stopwatch):
        return _running_on(minutes, 60), _("{label} (minutes)", label=label)
    if short.all() and not _HOURS.search(label) and (hours[0] < 1 or hours.max() > 24):
        return _running_on(hours, 24), _("{label} (hours, or minutes if mm:ss)", label=label)
    return _running_on(hours, 24), _("{label} (hours)", label=label)


def _running_on(numbers: Floats, period: int) -> Floats:
    """Carry times past midnight or the hour, or months past December, if they then rise."""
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
    # pandas 2 parses only the years 1677 to 2262.
    early = list(takewhile(bool, (_parse_one(text, dayfirst) for text in left)))
    moments[left.index[: len(early)]] = np.array(early, "datetime64[us]")
    return moments


def _parse_one(text: str, dayfirst: bool) -> datetime | None:
    for form in _possible_formats(text, dayfirst):
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def _possible_formats(text: str, dayfirst: bool) -> list[str]:
    mark = next((letter for letter in text if not letter.isdigit()), "")
    order = ("%d", "%m") if dayfirst else ("%m", "%d")
    dates = [("%Y", "%m", "%d"), (*order, "%Y"), (*order, "%y"), ("%m", "%Y")]
    return [mark.join(date) + time for date in dates for time in _TIME_FORMATS]


def _formats(text: str, dayfirst: bool) -> Iterator[str]:
    forms = _possible_formats(text, dayfirst)
    for form in ["ISO8601", *forms] if text[:4].isdigit() else forms:
        if pd.notna(pd.to_datetime(text, format=form, errors="coerce")):
            yield form


def days_label(label: str, places: Floats) -> str:
    if (start := start_of(places)) is None:
        return label
    date = str(start.astype("M8[s]")).replace("T", " ").removesuffix(" 00:00:00")
    return _("{label} (days since {date})", label=label, date=date)
