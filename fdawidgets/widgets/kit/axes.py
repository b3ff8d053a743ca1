"""Axes with fixed limits and round ticks."""

import math
from collections.abc import Mapping

import bqplot
import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.messages import localize
from fdawidgets.widgets.kit import text

_LONGEST_LABEL = 48
_CHARACTER_PIXELS = 6.8


class Axis:
    """One axis of a chart. A `log` axis takes plain values, and ticks at powers of ten."""

    def __init__(self, side: str, label: str, *, log: bool, visible: bool) -> None:
        self.log = log
        self.scale = bqplot.LinearScale(min=0, max=1, allow_padding=False)
        self.widget = bqplot.Axis(
            scale=self.scale,
            side=side,
            label=localize(label),
            visible=visible,
            grid_lines="solid" if side == "left" else "none",
            label_offset="34px",
        )
        self.room = 0
        self.most_steps = 6  # between ticks; a low chart has room for fewer
        self._ticks: dict[float, str] = {}

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.scale.min, self.scale.max
        return (10**low, 10**high) if self.log else (low, high)

    def place(self, values: ArrayLike) -> np.ndarray:
        """Return `values` as the scale takes them; what cannot be drawn becomes a gap."""
        placed = np.array(values, dtype=float, ndmin=1)
        if self.log:
            placed = np.log10(np.where(placed > 0, placed, np.nan))
        return np.where(np.isfinite(placed), placed, np.nan)

    def name(self, label: str) -> None:
        label = localize(label)
        self.widget.label = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"

    def cover(self, *values: ArrayLike, pad: float = 0.03, snap: bool = False, whole: bool = False) -> None:
        """Set the limits to hold `values`.

        `snap` widens them to the next ticks, so that they hold still while the values move a little;
        `whole` keeps the ticks on whole numbers.
        """
        placed = np.concatenate([self.place(part).ravel() for part in values])
        placed = placed[~np.isnan(placed)]
        low, high = (float(placed.min()), float(placed.max())) if len(placed) else (0.0, 1.0)
        if high - low <= 1e-12 * max(abs(low), abs(high)):
            reach = 0.5 if whole or self.log else abs(low) / 10 or 1
            low, high = low - reach, high + reach
        step = _round_step(high - low, self.most_steps)
        if whole or self.log:
            step = max(step, 1)
        elif self.widget.side == "bottom" and len(self._tick_label(high, step, max(-low, high))) > 7:
            step = _round_step(high - low, 5)
        if snap:
            low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        low, high = low - pad * (high - low), high + pad * (high - low)
        ticks = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        largest = max(abs(low), abs(high))
        self.fix(low, high, {tick: self._tick_label(tick, step, largest) for tick in ticks})

    def fix(self, low: float, high: float, ticks: Mapping[float, str]) -> None:
        """Set the limits and labelled ticks outright, in the scale's units."""
        # Sent first and alone: bqplot redraws moved ticks a moment later, with the labels that it knew then.
        self.widget.tick_labels = {_as_javascript(tick): label for tick, label in ticks.items()}
        with self.scale.hold_sync():
            self.scale.min, self.scale.max = low, high
        if ticks != self._ticks:
            self._ticks = dict(ticks)
            with self.widget.hold_sync():
                self.widget.tick_values = np.array(list(ticks), dtype=float)
                if self.widget.side == "left":
                    longest = max([4, *map(len, ticks.values())])
                    self.room = round(_CHARACTER_PIXELS * longest) + 14
                    self.widget.label_offset = f"{self.room}px"

    def _tick_label(self, tick: float, step: float, largest: float) -> str:
        if self.log:
            return text.power_of_ten(round(tick))
        if 1e-4 <= step < 1e6 or tick == 0:
            return text.fixed(tick, max(0, -math.floor(math.log10(step) + 1e-9)) if tick else 0)
        return text.number(tick, 1 + max(0, math.floor(math.log10(largest)) - math.floor(math.log10(step))))


def _round_step(span: float, most_steps: int) -> float:
    unit = 10.0 ** math.floor(math.log10(span / most_steps))
    return next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= most_steps + 1e-9)


def _as_javascript(value: float) -> str:
    """Spell a number as JavaScript does, which is how bqplot looks up a tick's label."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1)
