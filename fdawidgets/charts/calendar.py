"""Ticks and values of an axis that counts days from a date. ISO dates read the same in every language."""

import numpy as np

_SECONDS_A_DAY = 86_400
# NumPy's unit, its length in days, the round numbers of it, and how many labels of it fit on an axis.
_STEPS = (
    ("s", 1 / _SECONDS_A_DAY, (1, 2, 5, 10, 15, 30), 4),
    ("m", 1 / 1440, (1, 2, 5, 10, 15, 30), 4),
    ("h", 1 / 24, (1, 2, 3, 6, 12), 4),
    ("D", 1, (1, 2, 3, 7, 14), 4),
    ("M", 30.4, (1, 2, 3, 6), 5),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10**4, 10**6), 6),
)


def ticks(start: np.datetime64, low: float, high: float) -> dict[float, str]:
    unit, every = next(
        (unit, every)
        for unit, days, counts, most in _STEPS
        for every in counts
        if high - low <= most * every * days
    )
    first, last = (int(_date(start, end).astype(f"M8[{unit}]").astype(np.int64)) for end in (low, high))
    offset = 1970 if unit == "Y" else 0
    dates = np.arange(first - (first + offset) % every, last + 1, every).astype(f"M8[{unit}]")
    places = (dates.astype("M8[s]") - start.astype("M8[s]")) / np.timedelta64(1, "D")
    inside = (low <= places) & (places <= high)
    labels = np.datetime_as_string(dates[inside].astype("M8[m]") if unit == "h" else dates[inside]).tolist()
    if unit in "smh":
        # A time of day, with the date only where a day begins.
        labels = [label[:10] if label[11:].strip("0:") == "" else label[11:] for label in labels]
    return dict(zip(places[inside].tolist(), labels, strict=True))


def moment(start: np.datetime64, days: float, span: float) -> str:
    """Write a place on an axis that is `span` days long."""
    unit = "D" if span > 20 else "m" if span > 0.1 else "s"
    return str(_date(start, days).astype(f"M8[{unit}]")).replace("T", " ")


def _date(start: np.datetime64, days: float) -> np.datetime64:
    return start.astype("M8[s]") + np.timedelta64(round(days * _SECONDS_A_DAY), "s")
