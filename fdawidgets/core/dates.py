"""Dates as places along an axis: days since the first, in an array that remembers that date."""

from __future__ import annotations

import datetime
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats, as_floats, as_vector
from fdawidgets.core.messages import InputError

_DAY = np.timedelta64(1, "D")


class Days(np.ndarray):
    """Days since `start`. Slices keep that date; arithmetic gives plain numbers."""

    start: np.datetime64

    def __new__(cls, days: Any, start: np.datetime64) -> Days:
        array = np.asarray(days, dtype=float).view(cls)
        array.start = start
        return array

    def __array_finalize__(self, source: Any) -> None:
        self.start = getattr(source, "start", np.datetime64("NaT", "D"))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Days, (np.asarray(self), self.start)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def start_of(places: Any) -> np.datetime64 | None:
    """Return the date from which `places` count, or None for plain numbers."""
    return places.start if isinstance(places, Days) else None


def counted_from(days: Floats, start: np.datetime64 | None) -> Floats:
    return days if start is None else Days(days, start)


def as_axis(values: Any, name: str) -> Floats:
    """Return `as_vector`. Dates of any type or unit become `Days`, and durations a number of days."""
    start, times = start_of(values), _times(values)
    if times is not None and times.dtype.kind == "M" and (known := times[~np.isnat(times)]).size:
        start = known.min()
    return counted_from(as_vector(places_from(values if times is None else times, name, start), name), start)


def places_from(values: Any, name: str, start: np.datetime64 | None) -> Floats:
    """Return plain numbers on an axis that counts days from `start`, or that has no dates if that is None."""
    if isinstance(values, Days) and start is not None:
        return as_floats(values + (values.start - start) / _DAY, name)
    times = _times(values)
    if times is None:
        return as_floats(values, name)
    if times.dtype.kind == "M":
        if start is None and not np.isnat(times).all():
            raise InputError("{name} holds dates, but the data were not given by date.", name=name)
        times = times - (times if start is None else start)
    return as_floats(times / _DAY, name)


def _times(values: Any) -> Any:
    """Return dates or durations as a numpy array, in UTC if they have a zone; None for anything else."""
    try:
        array = np.asarray(values)
    except ValueError:
        return None
    if array.dtype.kind in "OU" and array.size:
        array = _parsed(array)
    if array.dtype.kind not in "Mm":
        return None
    # Months and years have no fixed length, so they cannot be divided by a day.
    return array.astype("M8[D]") if array.dtype in ("M8[M]", "M8[Y]") else array


def _parsed(array: Any) -> Any:
    first = array.flat[0]
    is_period = hasattr(first, "to_timestamp")
    is_iso_text = isinstance(first, str) and first[:4].isdigit() and first[4:5] == "-"
    if not (
        is_period or is_iso_text or isinstance(first, datetime.date | datetime.timedelta | np.datetime64)
    ):
        return array
    import pandas as pd

    try:
        if isinstance(first, datetime.timedelta):
            return pd.to_timedelta(array.ravel()).to_numpy().reshape(array.shape)
        cells = pd.PeriodIndex(array.ravel()).to_timestamp() if is_period else array.ravel()
        dates = pd.to_datetime(cells, utc=True, format="ISO8601" if is_iso_text else None)
    except (TypeError, ValueError):
        return array
    return dates.tz_localize(None).to_numpy().reshape(array.shape)
