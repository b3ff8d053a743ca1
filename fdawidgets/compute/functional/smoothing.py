"""From measurements to curves: penalized least squares with one λ for all."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, IndicatorBasis, as_basis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.roughness import DataRoughness
from fdawidgets.compute.solver import GcvCurve, RidgeSolver, gcv, scan_gcv
from fdawidgets.core.checks import Floats, Indices, as_floats, as_lam, as_vector
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked

_BLOCK_VALUES = 2_000_000
_KEPT_VALUES = 25_000_000
_CLOSE_FIT = 1e-4
# In multiples of the data's roughness. No smoothing spline passes the first. A fit that passes the second
# follows very sharp data, and GCV then gains much by it, or else swings between the points.
_MOST_ROUGHNESS, _SUSPECT = 3, 1.25
_DECISIVE_GAIN = 2


@dataclass(frozen=True, eq=False, repr=False)
class SmoothedCurves(Curves):
    """Curves with the measurements that they were fitted to.

    `df` is the mean degrees of freedom of a curve, and `gcv` the sum of the curves' GCV scores.
    `gcv_curve` is infinite where the curves would be rougher than the data warrant.
    """

    lam: float
    df: float
    gcv: float
    _smoother: _Smoother

    def __repr__(self) -> str:
        return f"SmoothedCurves({len(self)} in {self.basis}, λ={self.lam:.3g}, df={self.df:.1f})"

    @property
    def values(self) -> Floats:
        """The (curves, points) measurements, with NaN in the gaps."""
        return self._smoother.values

    @property
    def grid(self) -> Floats:
        return self._smoother.grid

    @property
    def gcv_curve(self) -> GcvCurve:
        return self._smoother.gcv_curve

    def with_lam(self, lam: float | None) -> SmoothedCurves:
        """Smooth again at another λ (None: by GCV), reusing the decomposition."""
        return self._smoother.fit(lam)

    def measured(self, row: int) -> tuple[Floats, Floats]:
        """Return one curve's own points and its values there, without the gaps."""
        seen = ~np.isnan(self.values[row])
        return self.grid[seen], self.values[row, seen]

    def residuals(self, row: int) -> Floats:
        """Return measured minus smoothed values at one curve's own points."""
        points, values = self.measured(row)
        return values - self[row](points)[0]


def smooth(values: ArrayLike, grid: ArrayLike, basis: Basis, lam: float | None = None) -> SmoothedCurves:
    """Fit each curve by least squares plus λ times the basis's roughness penalty.

    Parameters
    ----------
    values : (curves, points), or (points,) for one curve
        NaN marks a gap; that curve is fitted from its other points.
    grid : (points,)
        Where the values were measured, in any order, inside the basis's domain.
    basis : Basis
    lam : float, optional
        It refers to the domain mapped to [0, 1]; 0 is no penalty. By default it minimises the summed GCV,
        among fits no rougher than the data warrant.
    """
    points = as_vector(grid, "grid")
    measured = as_floats(values, "values", gaps=True)
    if measured.shape in ((len(points),), (len(points), 1)):
        measured = measured.reshape(1, -1)
    if measured.shape[1:] != (len(points),) or not measured.size:
        raise InputError(
            "values has shape {shape}; it needs a row for each curve and a column for each of the "
            "{points} grid points.",
            shape=measured.shape,
            points=len(points),
        )
    low, high = as_basis(basis).domain
    if points.min() < low - basis.slack or points.max() > high + basis.slack:
        raise InputError(
            "The grid runs from {first} to {last}, outside the basis's domain {domain}. Widen the domain.",
            first=points.min(),
            last=points.max(),
            domain=basis.domain,
        )
    return _Smoother(measured, points, basis).fit(lam)


class _Group(NamedTuple):
    """Curves with the same gaps, which share one decomposition."""

    rows: Indices
    solver: RidgeSolver


class _Smoother:
    def __init__(self, values: Floats, grid: Floats, basis: Basis) -> None:
        self.values, self.grid, self.basis = values, grid, basis
        gaps = np.isnan(values)
        complete = not gaps.any()
        self._counts = np.full(len(values), len(grid)) - (0 if complete else np.count_nonzero(gaps, axis=1))
        if self._counts.min() < basis.null_size:
            raise InputError(
                "values[{row}] has too few measured points: {count}, where this basis needs {needed}. "
                "Remove that curve.",
                row=self._counts.argmin(),
                count=self._counts.min(),
                needed=basis.null_size,
            )
        self._row_sets = [np.arange(len(values))] if complete else _equal_rows(gaps)
        self._design = basis(grid) if len(grid) * basis.size <= _BLOCK_VALUES else None
        held = basis.size * np.minimum([self._counts[rows[0]] for rows in self._row_sets], basis.size)
        # Past this much memory, decomposing again is the lesser cost.
        self._kept = list(self._decompose(self._row_sets[: np.count_nonzero(held.cumsum() <= _KEPT_VALUES)]))

    def fit(self, lam: float | None) -> SmoothedCurves:
        lam = self.gcv_curve.best_lam if lam is None else as_lam(lam)
        if lam == 0 and self._counts.min() < self.basis.size:
            raise InputError(
                "Without a penalty, {size} basis functions need as many points, and values[{row}] has "
                "{count}. Lower the basis size, or raise λ above 0.",
                size=self.basis.size,
                row=self._counts.argmin(),
                count=self._counts.min(),
            )
        to_basis = np.hstack(self.basis.ridge_form)
        coefficients = np.empty((len(self.values), self.basis.size))
        totals = np.zeros(2)
        for group in self._groups():
            coefficients[group.rows] = group.solver.coefficients(lam).T @ to_basis.T
            totals += self._share(group, lam)
        df, score = totals.tolist()
        return SmoothedCurves(self.basis, coefficients, lam, df, score, self)

    @cached_property
    def gcv_curve(self) -> GcvCurve:
        # Steps cannot swing between the points, so they need no limit.
        steps = isinstance(self.basis, IndicatorBasis)
        data, rough = DataRoughness(self.values, self.grid, self.basis), math.inf if steps else 0.0
        low, high, least = math.inf, -math.inf, 0.0
        for rows, solver in self._groups():
            first, last = solver.log_lam_range()
            low, high = min(low, first), max(high, last)
            rough += 0 if steps else data.of(rows)
            least += float(solver.roughness(10**last))
        # The smoothest fits stay in the running even where the data lie on a line.
        rough = max(rough, 2 * least)
        curve = scan_gcv(partial(self._score, _MOST_ROUGHNESS * rough), low, high)
        if sum(solver.roughness(curve.best_lam) for _rows, solver in self._groups()) > _SUSPECT * rough:
            calmer = scan_gcv(partial(self._score, rough), low, high)
            if calmer.gcv.min() <= _DECISIVE_GAIN * curve.gcv.min():
                return calmer
        return curve

    def _score(self, most_roughness: float, lams: Floats) -> tuple[Floats, Floats]:
        totals, roughness = np.zeros((2, len(lams))), np.zeros(len(lams))
        for group in self._groups():
            totals += self._share(group, lams)
            roughness += group.solver.roughness(lams)
        return totals[0], np.where(roughness <= most_roughness, totals[1], np.inf)

    def _share(self, group: _Group, lam: ArrayLike) -> Floats:
        """Return one group's part of the mean df and of the summed GCV."""
        solver = group.solver
        df, sse = solver.df_and_sse(lam)
        # A curve that every λ interpolates has no say in the choice.
        score = gcv(sse, df, solver.n) if solver.n > solver.free_rank else np.zeros_like(df)
        return np.array([df * (len(group.rows) / len(self.values)), score])

    def _groups(self) -> Iterator[_Group]:
        yield from tracked(self._kept)
        yield from self._decompose(self._row_sets[len(self._kept) :])

    def _decompose(self, row_sets: list[Indices]) -> Iterator[_Group]:
        free, penalized = self.basis.ridge_form
        for rows in tracked(row_sets):
            columns = np.flatnonzero(~np.isnan(self.values[rows[0]]))
            design, values = self._compress(rows, columns)
            yield _Group(rows, RidgeSolver(design @ free, design @ penalized, values, n=len(columns)))

    def _compress(self, rows: Indices, columns: Indices) -> tuple[Floats, Floats]:
        """Return a design and values of at most size + 1 rows with the same sums of squares at any fit."""
        size = self.basis.size
        design, values, unexplained = np.empty((0, size)), np.empty((len(rows), 0)), np.zeros(len(rows))
        step = max(size, _BLOCK_VALUES // (size + len(rows)))
        whole = len(rows) * len(columns) == self.values.size
        for start in range(0, len(columns), step):
            block = columns[start : start + step]
            functions = self.basis(self.grid[block]) if self._design is None else self._design[block]
            stacked = self.values[:, start : start + step] if whole else self.values[rows[:, None], block]
            if start:
                functions, stacked = np.vstack([design, functions]), np.hstack([values, stacked])
            q, design = np.linalg.qr(functions)
            values = stacked @ q
            squares = np.vecdot(stacked, stacked)
            lost = squares - np.vecdot(values, values)
            # Where a fit is close, that difference has too few digits left.
            close = lost < _CLOSE_FIT * squares
            if close.any():
                errors = stacked[close] - values[close] @ q.T
                lost[close] = np.vecdot(errors, errors)
            unexplained += lost
        return np.vstack([design, np.zeros(size)]), np.vstack([values.T, np.sqrt(unexplained)])


def _equal_rows(gaps: np.typing.NDArray[np.bool_]) -> list[Indices]:
    rows_with: dict[bytes, list[int]] = {}
    for row, pattern in enumerate(np.packbits(gaps, axis=1)):
        rows_with.setdefault(pattern.tobytes(), []).append(row)
    return [np.array(rows) for rows in rows_with.values()]
