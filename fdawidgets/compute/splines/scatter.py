"""Points (x, y), and the few weighted rows that stand for them in any spline fit."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats, Indices, as_vector, frozen
from fdawidgets.core.dates import as_axis, places_from, start_of
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from fdawidgets.compute.splines.averaging import AveragedSpline

MAX_DEGREE = 3
MAX_KNOTS = 500
_WIDEST_GAPS = 30
_NODES = MAX_DEGREE + 1
# Below this many rows, condensing them costs more than it saves.
_FEW_ROWS = 400
# Positions in [0, 1] that differ by less than this are one position.
_RESOLUTION = 1e-15


class Rows(NamedTuple):
    """A least-squares problem: f has the sum of squares ‖y - scale·f(u)‖² + `leftover`. `u` rises."""

    u: Floats
    scale: Floats
    y: Floats
    leftover: float


class Scatter:
    """Checked points, with x mapped to u in [0, 1] and y centred. Dates count as days from `start`."""

    recommended: AveragedSpline | None = None  # kept here once a band has needed it

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self.x, self.y = as_axis(x, "x"), as_vector(y, "y")
        self.n, self.start = len(self.x), start_of(self.x)
        if len(self.y) != self.n:
            raise InputError(
                "x has length {x_count} and y has length {y_count}; they must match.",
                x_count=self.n,
                y_count=len(self.y),
            )
        self.order = order = np.argsort(np.asarray(self.x))
        sorted_x = np.asarray(self.x)[order]
        self.distinct = distinct_values(sorted_x)
        self.low, self.high = self.distinct[[0, -1]].tolist()
        self.middle = float(self.to_unit(sorted_x[self.n // 2]))
        # Subtracting one value first leaves a constant y exactly constant.
        shifted = self.y[order] - self.y[0]
        mean = shifted.mean()
        self.y_mean, centred = float(self.y[0] + mean), shifted - mean
        self.total_squares = float(centred @ centred)
        self.sorted = Rows(self.to_unit(sorted_x), np.ones(self.n), centred, 0.0)

    def to_unit(self, x: Floats) -> Floats:
        return (x - self.low) / (self.high - self.low)

    def places(self, values: ArrayLike, name: str = "x") -> Floats:
        """Return numbers, or dates of any type, as a vector along x."""
        return as_vector(places_from(values, name, self.start), name)

    def unit_places(self, values: ArrayLike) -> Floats:
        return self.to_unit(self.places(values))

    def as_knots(self, values: ArrayLike, name: str = "knots") -> Floats:
        """Return sorted positions that lie strictly inside the range of x."""
        knots = np.sort(self.places(values, name))
        if len(knots) > MAX_KNOTS:
            raise InputError(
                "{name} has {count} values; the limit is {limit}.",
                name=name,
                count=len(knots),
                limit=MAX_KNOTS,
            )
        outside = knots[(knots <= self.low) | (knots >= self.high)]
        if len(outside):
            raise InputError(
                "A knot at {knot:.12g} is not strictly inside the range of x, {low:.12g} to {high:.12g}.",
                knot=outside[0],
                low=self.low,
                high=self.high,
            )
        return frozen(knots)

    def evenly(self, count: int) -> Floats:
        """Return `count` evenly spaced positions inside the range of x."""
        return self._inner(np.linspace(self.low, self.high, count + 2))

    def spread(self, count: int, by_length: float = 0.5) -> Floats:
        """Return `count` positions, spaced by length and by rank, so that clusters and tails get some."""
        ranks = np.linspace(0, 1, len(self.distinct))
        progress = by_length * self.to_unit(self.distinct) + (1 - by_length) * ranks
        return self._inner(np.interp(np.arange(1, count + 1) / (count + 1), progress, self.distinct))

    def nearest_inner(self, places: Floats) -> Floats:
        """Return the distinct x, other than the first and last, that are nearest to some of `places`."""
        ranks = np.interp(places, self.distinct, np.arange(len(self.distinct))).round().astype(int)
        return self._inner(self.distinct[np.unique(ranks)])

    def _inner(self, places: Floats) -> Floats:
        return frozen(places[(places > self.low) & (places < self.high)])

    @cached_property
    def widest_gaps(self) -> Indices:
        """The widest gaps, each as the rank of the distinct x at its left."""
        widths = self.distinct[1:] - self.distinct[:-1]
        return widths.argpartition(-min(_WIDEST_GAPS, len(widths)))[-_WIDEST_GAPS:]

    @cached_property
    def widest_gap(self) -> float:
        return float((self.distinct[1:] - self.distinct[:-1]).max()) / (self.high - self.low)

    def rows(self, breaks: Floats) -> Rows:
        """Return rows that give the points' own sum of squares for every piecewise cubic on `breaks`.

        After the first call this takes time in proportion to √n, so a knot can be dragged at any n.
        """
        rows = self.sorted
        if self.n > _FEW_ROWS**2 // 8:
            rows = self._open_blocks(breaks)
        if len(rows.u) > max(_FEW_ROWS, _NODES * len(breaks)):
            starts = np.unique(np.append(0, np.searchsorted(rows.u, breaks)))
            rows = _condense(rows, starts[starts < len(rows.u)])[0]
        return rows

    @cached_property
    def _blocks(self) -> tuple[Indices, Rows, Floats]:
        edges = np.append(np.arange(0, self.n, math.isqrt(self.n) // 2), self.n)
        return edges, *_condense(self.sorted, edges[:-1])

    def _open_blocks(self, breaks: Floats) -> Rows:
        """Return the condensed blocks, with the points themselves in each block that a break cuts."""
        edges, blocks, leftovers = self._blocks
        whole = np.ones(len(leftovers), dtype=bool)
        whole[np.searchsorted(edges[1:-1], np.searchsorted(self.sorted.u, breaks), side="right")] = False
        kept = np.repeat(whole, _NODES)
        opened = [slice(edges[block], edges[block + 1]) for block in np.flatnonzero(~whole)]
        u, scale, y = (
            np.concatenate([condensed[kept], *(raw[block] for block in opened)])
            for condensed, raw in zip(blocks[:3], self.sorted[:3], strict=True)
        )
        order = np.argsort(u, kind="stable")
        return Rows(u[order], scale[order], y[order], float(leftovers @ whole))


def distinct_values(sorted_x: Floats) -> Floats:
    """Return the distinct values of a sorted x, of which any spline needs three."""
    distinct = np.append(sorted_x[:1], sorted_x[1:][sorted_x[1:] > sorted_x[:-1]])
    if len(distinct) < 3:
        raise InputError(
            "x needs at least 3 distinct values for a spline; it has {count}.", count=len(distinct)
        )
    return distinct


def _condense(rows: Rows, starts: Indices) -> tuple[Rows, Floats]:
    """Replace each run of rows by its four-point Gauss rule; also return each run's leftover squares.

    The rule integrates the product of two cubics exactly. It comes from the Lanczos process on the run's own
    points, which keeps its digits where power sums would not: among ties and tight clusters.
    """
    sizes = np.diff(starts, append=len(rows.u))
    first, last = rows.u[starts], rows.u[starts + sizes - 1]
    offset = rows.u - np.repeat(first, sizes)

    def remove(direction: Floats, vector: Floats) -> Floats:
        amount = np.add.reduceat(direction * vector, starts)
        vector -= direction * np.repeat(amount, sizes)
        return amount

    jacobi, lengths, along = np.zeros((len(starts), _NODES, _NODES)), [], []
    polynomials: list[Floats] = []
    vector, residual = rows.scale, rows.y.copy()
    for order in range(_NODES):
        length = np.sqrt(np.add.reduceat(vector * vector, starts))
        lengths.append(np.where(length > _RESOLUTION, length, 0))
        polynomials.append(vector * np.repeat(1 / np.where(length > _RESOLUTION, length, np.inf), sizes))
        along.append(remove(polynomials[-1], residual))
        vector = offset * polynomials[-1]
        jacobi[:, order, order] = remove(polynomials[-1], vector)
        for earlier in polynomials[:-1] if order < _NODES - 1 else ():
            remove(earlier, vector)
    jacobi[:, range(1, _NODES), range(_NODES - 1)] = np.transpose(lengths[1:])
    nodes, vectors = np.linalg.eigh(jacobi)
    leftovers = np.add.reduceat(residual * residual, starts)
    return Rows(
        np.clip(nodes + first[:, None], first[:, None], last[:, None]).ravel(),
        (lengths[0][:, None] * vectors[:, 0]).ravel(),
        np.einsum("kr,rkn->rn", along, vectors).ravel(),
        rows.leftover + float(leftovers.sum()),
    ), leftovers
