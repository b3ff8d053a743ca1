"""Strictly increasing changes of clock, and curves read on them. Time here runs from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fdawidgets.core.checks import Floats


@dataclass(frozen=True, eq=False)
class Warps:
    """Rational quadratic splines (Gregory and Delbourgo, 1982), which rise strictly for any positive slopes.

    `knots`, `values` and `slopes` are (curves, knots). The knots span one unit, past which a `periodic` warp
    repeats and any other goes on in a straight line.
    """

    knots: Floats
    values: Floats
    slopes: Floats
    periodic: bool

    def __getitem__(self, rows: slice) -> Warps:
        return Warps(self.knots[rows], self.values[rows], self.slopes[rows], self.periodic)

    def __call__(self, t: Floats) -> Floats:
        """Return the (curves, len(t)) places on each curve's own clock."""
        first, count = self.knots[:, :1], self.knots.shape[1]
        beyond = np.floor(t - first) if self.periodic else t - np.clip(t, first, first + 1)
        inside, rows = t - beyond, np.arange(len(first))[:, None]
        # Rows are laid end to end, so that one search serves them all.
        left = np.searchsorted((self.knots - first + 2 * rows).ravel(), inside - first + 2 * rows, "right")
        left = np.clip(left - 1, rows * count, rows * count + count - 2)
        start, low = self.knots.take(left), self.values.take(left)
        width, rise = self.knots.take(left + 1) - start, self.values.take(left + 1) - low
        along = (inside - start) / width
        leaving, arriving = (self.slopes.take(at) * width / rise for at in (left, left + 1))
        middle = along * (1 - along)
        return beyond + low + rise * (along**2 + leaving * middle) / (1 + (leaving + arriving - 2) * middle)


def through(targets: Floats, landmarks: Floats, periodic: bool) -> Warps:
    """Return the warps that take `targets` to `landmarks`, both (curves, marks), rising along each row."""

    def closed(places: Floats) -> Floats:
        if periodic:
            return np.column_stack([places, places[:, 0] + 1])
        return np.column_stack([np.zeros(len(places)), places, np.ones(len(places))])

    knots, values = closed(targets), closed(landmarks)
    chords = np.diff(values) / np.diff(knots)
    sides = np.column_stack([chords[:, -1 if periodic else 0], chords, chords[:, 0 if periodic else -1]])
    return Warps(knots, values, np.sqrt(sides[:, :-1] * sides[:, 1:]), periodic)


def read_at(table: Floats, places: Floats, periodic: bool) -> Floats:
    """Return each row of a table, on an even grid from 0 to 1, at its own row of `places`."""
    steps = table.shape[1] - 1
    position = (places - np.floor(places) if periodic else np.clip(places, 0, 1)) * steps
    left = np.minimum(position.astype(np.intp), steps - 1)
    flat = left + np.arange(len(table))[:, None] * (steps + 1)
    low = table.take(flat)
    return low + (position - left) * (table.take(flat + 1) - low)


def blocks(count: int, size: int = 128) -> list[slice]:
    """Return runs of rows, so that memory does not grow with the number of curves."""
    return [slice(start, start + size) for start in range(0, count, size)]
