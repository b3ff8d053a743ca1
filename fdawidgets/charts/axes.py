"""Axes with fixed limits and round ticks."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.charts import calendar, numbers
from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import start_of

_LONG_TICK = 7


class Axis:
    """One axis of a chart. A `log` axis takes plain values, and ticks at powers of ten.

    `ends` and the keys of `ticks` are placed values: on a log axis, exponents.
    """

    def __init__(self, label: str = "", *, log: bool = False, upright: bool = False) -> None:
        self.label, self.log, self._upright = label, log, upright
        self.start: np.datetime64 | None = None
        self.most_steps = 5 if upright else 6  # between ticks; a low chart has room for fewer
        self.ends, self.whole = (0.0, 1.0), False
        self.plain = False  # whether the ticks are round numbers, written as they are
        self.ticks: dict[float, str] = {}
        self._held: tuple[tuple[object, ...], Floats] | None = None

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.ends
        return (10**low, 10**high) if self.log else (low, high)

    def place(self, values: ArrayLike) -> Floats:
        """Return `values` on an even scale; what cannot be drawn becomes a gap."""
        placed = np.array(values, dtype=float, ndmin=1)
        if self.log:
            placed = np.log10(np.where(placed > 0, placed, np.nan))
        placed[np.isinf(placed)] = np.nan
        return placed

    def share(self, values: ArrayLike) -> Floats:
        """Return how far along the axis `values` lie, from 0 to 1."""
        low, high = self.ends
        return (self.place(values) - low) / (high - low)

    def value_at(self, share: float) -> float:
        low, high = self.ends
        placed = float(low + share * (high - low))
        return 10**placed if self.log else placed

    def name(self, label: str, places: object = None) -> None:
        """Set the title. If `places`, the data's x or grid, were given as dates, the ticks show dates."""
        self.start, values = start_of(places), getattr(label, "values", {})
        # A reader's label says from which date the days count, which ticks that are dates make needless.
        self.label = values["label"] if self.start is not None and "date" in values else label

    def say(self, value: float) -> str:
        """Write a value with the digits that a pixel is worth."""
        low, high = self.ends
        if self.start is not None:
            return calendar.moment(self.start, value, high - low)
        if self.log:
            return numbers.count(value) if value >= 1 and value == round(value) else numbers.number(value)
        if self.ticks and all(label.endswith("%") for label in self.ticks.values()):
            return numbers.percent(value)
        grain = (high - low) / 300
        return _written(value, max(grain, 1) if self.whole and value == round(value) else grain, abs(value))

    def cover(self, *values: ArrayLike, pad: float = 0.03, snap: bool = False, whole: bool = False) -> None:
        """Set the limits to hold `values`.

        `snap` widens them to the next ticks, so that they hold still while the values move a little;
        `whole` keeps the ticks on whole numbers.
        """
        extent = self._extent(values)
        low, high = self.place(extent).tolist() if len(extent) else (0.0, 1.0)
        if high - low <= 1e-12 * max(abs(low), abs(high)):
            reach = 0.5 if whole or self.log else abs(low) / 10 or 1
            low, high = low - reach, high + reach
        step = _round_step(high - low, self.most_steps)
        if self.log and step <= 5:
            step = math.ceil((high - low) / self.most_steps)
        elif whole or self.log:
            step = max(step, 1)
        elif not self._upright and len(_written(high, step, max(-low, high))) > _LONG_TICK:
            step = _round_step(high - low, 5)
        if snap:
            low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        low, high = low - pad * (high - low), high + pad * (high - low)
        self.fix(low, high, self._round_ticks(low, high, step))
        self.whole, self.plain = whole, not self.log and self.start is None

    def hold(
        self, key: object, extent: Callable[[], Iterable[ArrayLike]], *values: ArrayLike, **options: Any
    ) -> None:
        """Cover all that a run or a data set will ever show, so that the axis holds still through it.

        `extent` returns those values, and is called only when `key` (an object, or a tuple of objects and
        settings) is new. It must depend on nothing else, so that the limits follow from the state alone.
        `values` are the present ones, which widen the limits only if they must. Options are `cover`'s.
        """
        parts = (*key, self.log) if type(key) is tuple else (key, self.log)
        known = self._held[0] if self._held else ()
        if self._held is None or len(parts) != len(known) or not all(map(_same, parts, known)):
            self._held = parts, self._extent(extent())
        self.cover(self._held[1], *values, **options)

    def fix(self, low: float, high: float, ticks: Mapping[float, str]) -> None:
        """Set the limits and labelled ticks outright, as placed values."""
        self.ends, self.ticks = (float(low), float(high)), dict(ticks)
        self.whole = self.plain = False

    def _extent(self, values: Iterable[ArrayLike]) -> Floats:
        flat = np.concatenate([np.empty(0), *(np.asarray(part, dtype=float).ravel() for part in values)])
        flat = flat[np.isfinite(self.place(flat))]
        return np.array([flat.min(), flat.max()]) if len(flat) else flat

    def _round_ticks(self, low: float, high: float, step: float) -> dict[float, str]:
        if self.start is not None:
            return calendar.ticks(self.start, low, high)
        ticks = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        if not self.log:
            return {tick: _written(tick, step, max(-low, high)) if tick else "0" for tick in ticks}
        if len(ticks) > 1 and ticks[0] >= -3 and ticks[-1] <= 4:
            return {tick: numbers.fixed(10**tick, max(0, -round(tick))) for tick in ticks}
        if len(ticks) > 1:
            return {tick: numbers.power_of_ten(round(tick)) for tick in ticks}
        # Within about one power of ten, round values take the place of the powers.
        step = _round_step(10**high - 10**low, 4)
        plain = (k * step for k in range(math.ceil(10**low / step), math.floor(10**high / step) + 1))
        return {math.log10(tick): _written(tick, step, 10**high) for tick in plain}


def _same(one: object, other: object) -> bool:
    return one is other or (isinstance(one, str | int | float | tuple) and one == other)


def _written(value: float, step: float, largest: float) -> str:
    last_digit = math.floor(math.log10(step) + 1e-9)
    if 1e-4 <= step < 1e6:
        return numbers.fixed(value, max(0, -last_digit))
    return numbers.number(value, 1 + max(0, math.floor(math.log10(largest or step)) - last_digit))


def _round_step(span: float, most_steps: int) -> float:
    unit = 10.0 ** math.floor(math.log10(span / most_steps))
    return next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= most_steps + 1e-9)
