"""Dates, times of day and labels such as "March", "2024Q1" or "5-9" as places on an axis."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import Days, start_of
from fdawidgets.core.messages import _
from fdawidgets.reading.problems import AmbiguousInputError, brief
from fdawidgets.reading.vocabulary import month_number, month_numbers

CLOCK = re.compile(r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm])?")
_TIME = re.compile(rf",?[ T]({CLOCK.pattern}) ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?$")
_PARTS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d{4}|\d\d)",
    "m": r"(?P<month>\d\d?)",
    "B": r"(?P<name>[^\W\d_]{3,10})\.?",
    "d": r"(?P<day>\d\d?)",
    "-": r"(?:[-/. ]+| de )",
}
_FORMS = [
    re.compile(re.sub("%(.)", lambda part: _PARTS[part[1]], form))
    for form in (
        "%Y[-/.]%m[-/.]%d",
        "(?P<either>)%d[-/.]%m[-/.]%y",
        r"%Y[-/](?=\d\d)%m",
        "%m/%Y",
        "%d%-?%B%-?%y",
        "%B(?:[- ]%d,?)?%-%Y",
        "%Y[-/ ]%B(?:[-/ ]%d)?",
        r"%B[-/](?P<year>\d\d)",
        "%d[-/]%B",
    )
]
_PERIOD = re.compile(r"(?P<year>[12]\d{3})[- ]?(?P<unit>[SQTMW])(?P<count>\d\d?)")
_PERIOD_FIRST = re.compile(r"(?P<unit>[SQT])(?P<count>\d)[- ](?P<year>[12]\d{3})")
_MONTHS_IN = {"S": 6, "Q": 3, "T": 3, "M": 1}
_CLASS = re.compile(r"\d{1,9}(?:\+| ?[-–] ?\d{1,9})?")
_MINUTES = re.compile(r"(?<![\w:])(?:m+|min):se?[sc]?\b|[(\[_]min|^minut", re.I)
_HOURS = re.compile(r"\bh+:m|\bhours?\b|\bhoras?\b|[(\[_]h\b", re.I)


def is_moment(text: str) -> bool:
    """Tell whether `text` is written like a date or a time of day."""
    return "1" in text and bool(CLOCK.fullmatch(text) or _parts(_TIME.sub("", text)))


def place_dates(dates: Any, label: str) -> tuple[Floats, str]:
    """Return numpy dates as days since the first, with NaN for a missing one, and a label that says so."""
    days = Days((dates - (start := np.fmin.reduce(dates))) / np.timedelta64(1, "D"), start)
    return days, days_label(label, days)


def days_label(label: str, places: Floats) -> str:
    if (start := start_of(places)) is None:
        return label
    since = str(start.astype("M8[s]")).replace("T", " ").removesuffix(" 00:00:00")
    return _("{label} (days since {date})", label=label, date=since)


def place_moments(texts: Sequence[str], label: str, dayfirst: bool | None) -> tuple[Floats, str]:
    """Return days since the first date, or hours or minutes for times alone, and a label that says so."""
    if all(map(CLOCK.fullmatch, texts)):
        return _place_clocks(texts, label)
    if len(set(texts)) > 1 and all(map(_is_split_year, texts)):
        return np.array([text[:4] for text in texts], float), label
    if re.match(r"\d{4}-", texts[0]):
        iso = pd.to_datetime(np.array(texts, object), format="ISO8601", errors="coerce", utc=True)
        if not iso.hasnans:
            return place_dates(iso.tz_localize(None).to_numpy(), label)
    heads = [text[: time.start()] if (time := _TIME.search(text)) else text for text in texts]
    date_of, dates = pd.factorize(np.array(heads, object))
    tails = [text[len(head) :] for text, head in zip(texts, heads, strict=True)]
    time_of, times = pd.factorize(np.array(tails, object))
    hours = np.array([_utc_hours(time) for time in times])
    days, has_year = _read_dates(dates.tolist(), label, dayfirst)
    places, dated = place_dates(days[date_of] + np.round(hours * 3.6e9).astype("m8[us]")[time_of], label)
    first = texts[int(np.argmin(places))]
    return places, dated if has_year else _("{label} (days since {date})", label=label, date=first)


def spell_date_codes(numbers: Floats, *, serials: bool) -> list[str] | None:
    """Return dates for numbers like 20240131, 202401, 2024.01 or a spreadsheet's 45322, else None."""
    if ((numbers >= 1000_01_01) & (numbers <= 2999_12_31) & (numbers % 1 == 0)).all():
        return [f"{n // 10_000}-{n // 100 % 100:02}-{n % 100:02}" for n in numbers.astype(int).tolist()]
    for codes in (numbers, np.round(100 * numbers, 6)):
        if ((codes > 1800_00) & (codes < 2200_00) & np.isin(codes % 100, range(1, 13))).all():
            return [f"{code // 100}-{code % 100:02}" for code in codes.astype(int).tolist()]
    if serials and ((numbers > 20_000) & (numbers < 60_000)).all():
        return (np.datetime64("1899-12-30") + np.round(numbers * 86_400).astype("m8[s]")).astype(str).tolist()
    return None


def place_months(texts: Sequence[str]) -> Floats | None:
    """Return month numbers, running on past 12 in a year from July to June; None if any is no month."""
    months = month_numbers(texts) if 0 < len(texts) < 1000 else [0]
    return _running_on(np.array(months, dtype=float), 12) if all(months) else None


def place_labels(texts: Sequence[str], label: str) -> tuple[Floats, str] | None:
    """Return the places of months, periods or classes, and the axis's label; None for other texts."""
    if (months := place_months(texts)) is not None:
        return months, label
    if all(map(_CLASS.fullmatch, texts)):
        bounds = [[int(end) for end in re.findall(r"\d+", text)] for text in texts]
        ends = [end for pair in sorted(bounds) for end in pair]
        if len(ends) > len(texts) and ends == sorted(ends):  # Unlike days such as 01-15, 01-16.
            starts = np.array([pair[0] for pair in bounds], float)
            return starts, _("{label} (start of each range)", label=label)
    return place_periods(texts, label)


def place_periods(texts: Sequence[str], label: str) -> tuple[Floats, str] | None:
    """Return days since the first period's start, and a label that says so; None if any is no period."""
    if not texts or not all(map(period_start, texts)):
        return None
    return place_dates(np.array(list(map(period_start, texts)), "M8[D]"), label)


def period_start(text: str) -> date | None:
    """Return the first day of a half year, quarter, month or week, such as 2024Q1 or 2024-W05."""
    if not (match := _PERIOD.fullmatch(text) or _PERIOD_FIRST.fullmatch(text)):
        return None
    year, unit, count = int(match["year"]), match["unit"], int(match["count"])
    try:
        if unit == "W":
            return date.fromisocalendar(year, count, 1)
        return date(year, 1 + _MONTHS_IN[unit] * (count - 1), 1)
    except ValueError:
        return None


def _is_split_year(text: str) -> bool:
    """Tell a school or tax year, such as 2010/11."""
    return bool(re.fullmatch(r"\d{4}[-/]\d\d", text)) and (int(text[:4]) + 1) % 100 == int(text[5:])


def _parts(text: str) -> tuple[int, int, int, int, bool] | None:
    """Return the year, month and day; how many digits the year has; and whether day and month could swap."""
    found = next((match.groupdict() for form in _FORMS if (match := form.fullmatch(text))), None)
    if found is None or ("name" in found and not month_number(found["name"])):
        return None
    year, month = found.get("year", ""), month_number(found["name"]) if "name" in found else found["month"]
    return int(year or 0), int(month), int(found.get("day") or 1), len(year), "either" in found


def _read_dates(texts: list[str], label: str, dayfirst: bool | None) -> tuple[Any, bool]:
    year, month, day, digits, either = np.array([_parts(text) or (0, 0, 0, 4, 0) for text in texts]).T
    if texts[0][0].isalpha() and (digits == 2).all() and 1 < len(set(month)) < len(month) / 3:
        runs = (np.diff(month) == 0).mean() > 0.5  # Jan-30, Jan-31, Feb-01 count days, not years.
        day, digits = (year, 0 * digits) if runs else (day, digits)
    if not (has_year := bool(digits.any())):
        leap = ((month == 2) & (day == 29)).any()
        turns = (_running_on(month + day / 32, 12) - month - day / 32).round().astype(int) // 12
        year = turns + (2000 - turns[month == 2][0] if leap else 2001)
    full = np.where(digits == 2, _with_century(year, digits == 2), year)
    orders = {
        True: _dates(full, month, day),
        False: _dates(full, np.where(either, day, month), np.where(either, month, day)),
    }
    told = dayfirst if dayfirst is not None else True if re.match(r"\d\d?\.", texts[0]) else None
    readings = list(orders.values()) if told is None else [orders[told]]  # Nobody writes month.day.year.
    whole = [dates for dates in readings if not np.isnat(dates).any()]
    year_first = _dates(2000 + day, month, year)
    if not whole:
        text = texts[max(int(np.isnat(dates).argmax()) for dates in readings)]
        error = AmbiguousInputError(
            "'{text}' in '{label}' is not a date, or has day and month in another order than was assumed.",
            text=brief(text),
            label=label,
        )
    elif dayfirst is None and either.all() and _starts_with_year(texts[0], year_first, whole[0]):
        error = AmbiguousInputError(
            "The dates in '{label}', such as {text}, seem to start with the year. Write the year with four "
            "digits or, if it comes last, say whether the day comes first.",
            label=label,
            text=texts[0],
        )
    elif (differ := whole[0] != whole[-1]).any():
        error = AmbiguousInputError(
            "The dates in '{label}', such as {text}, could be day-first or month-first.",
            label=label,
            text=texts[int(differ.argmax())],
        )
    else:
        return whole[0], has_year
    raise error.settled_by("dayfirst", choices=(True, False))


def _dates(year: Any, month: Any, day: Any) -> Any:
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    dates = months.astype("M8[D]") + (day - 1).astype("m8[D]")
    real = (month > 0) & (month < 13) & (dates.astype("M8[M]") == months)
    return np.where(real, dates, np.datetime64("NaT", "D"))


def _with_century(years: Any, short: Any) -> Any:
    """Keep years of two digits together: they start after the widest stretch without any, by default 2040."""
    seen = np.unique(years[short]) if short.any() else np.zeros(1, int)
    gaps = (seen - np.roll(seen, 1) - 1) % 100 + 1
    first = seen[np.argmax(gaps * (1 + ((seen - 40) % 100 < gaps)))]
    return (years - first) % 100 + first + (2000 if first < 40 and first == seen[0] else 1900)


def _starts_with_year(text: str, year_first: Any, year_last: Any) -> bool:
    """Tell dates like 24-01-13, 24-01-14, which lie much closer together with the year first."""
    return bool(re.fullmatch(r"\d\d\D\d\d\D\d\d", text) and 10 * np.ptp(year_first) < np.ptp(year_last))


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
    wraps = (steps < -period / 2) & (numbers[:-1] < period + 1)
    return numbers + period * np.r_[0, wraps.cumsum()] if ((steps > 0) | wraps).all() else numbers


def _hours(text: str) -> float:
    clock = text.lower().replace(",", ".")
    hours, minutes, seconds = [*map(float, clock.rstrip("apm ").split(":")), 0.0][:3]
    if clock.endswith("m"):
        hours = hours % 12 + 12 * clock.endswith("pm")
    return hours + minutes / 60 + seconds / 3600


def _utc_hours(time: str) -> float:
    clock, hours, minutes = match.groups("+0") if (match := _TIME.match(time)) else ("0:00", "+0", "0")
    return _hours(clock) - int(hours) - int(f"{hours[0]}1") * int(minutes) / 60
