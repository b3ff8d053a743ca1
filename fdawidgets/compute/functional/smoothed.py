"""Curves that remember their measurements, and how they were smoothed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves, picked
from fdawidgets.compute.functional.design import evenly
from fdawidgets.compute.functional.holes import Sample
from fdawidgets.compute.functional.measurements import Measurements, as_measurements, placed_in
from fdawidgets.compute.functional.smoother import Smoother
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.core.checks import Floats, Indices, as_lam, frozen
from fdawidgets.core.dates import counted_from

# A little over the normal 1.96, because the variances are estimates; and more where the points are few.
_BAND_ERRORS, _FEW_POINTS = 2.2, 6
# The sample's noise counts for this many of a curve's own residuals.
_POOLED_RESIDUALS = 4
_ENOUGH_CURVES, _ENOUGH_VALUES = 2000, 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class SmoothedCurves(Curves):
    """Curves with the measurements that they were fitted to.

    `df` is the mean degrees of freedom of the curves that choose λ, and `gcv` the sum of their GCV scores.
    `gcv_curve` is infinite where the curves would be rougher than the data warrant.
    `curves[rows]` keeps the whole sample's λ, mean and covariance.
    """

    lam: float
    df: float
    gcv: float
    _smoother: Smoother
    _given: Measurements
    _rows: Indices | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return f"SmoothedCurves({len(self)} in {self.basis}, λ={self.lam:.3g}, df={self.df:.1f})"

    def __getitem__(self, rows: Any) -> SmoothedCurves:
        rows = picked(len(self), self.positions(rows))
        return replace(
            self,
            coefficients=frozen(self.coefficients[rows]),
            names=self._names_at(rows),
            _rows=rows if self._rows is None else self._rows[rows],
        )

    @property
    def values(self) -> Floats:
        """The (curves, points) measurements, with NaN in the gaps."""
        return self._given.values if self._rows is None else self._given.values[self._rows]

    @property
    def grid(self) -> Floats:
        return counted_from(self._given.grid, self.basis.start)

    @property
    def gcv_curve(self) -> GcvCurve:
        return self._smoother.gcv_curve

    @property
    def noise(self) -> float:
        """The standard deviation of a measurement around its curve, at GCV's λ."""
        sample = self._smoother.sample
        return float(np.sqrt(sample.population.noise if sample.sparse.all() else self._smoother.noise))

    @cached_property
    def unrevealed(self) -> Floats | None:
        # Conditional means vary less than the curves do, by just this: the law of total variance.
        sample = self._smoother.sample
        rows = np.arange(len(self)) if self._rows is None else self._rows
        sparse = rows[sample.sparse[rows]]
        if not len(sparse):
            return None
        some = sparse[evenly(len(sparse), min(_ENOUGH_CURVES, 1 + _ENOUGH_VALUES // len(sample.grid)))]
        modes = Sample(sample.population.modes(sample.grid).T, sample.grid)
        to_basis = Smoother(modes, self.basis).coefficients(self.lam)
        spread = sample.guesser.unrevealed(sample.values[some]) * (len(sparse) / len(rows))
        return frozen(to_basis.T @ spread @ to_basis)

    def with_lam(self, lam: float | None) -> SmoothedCurves:
        """Smooth again at another λ (None: by GCV), reusing the decomposition."""
        curves = fitted(self._smoother, self._given, lam)
        return curves if self._rows is None else curves[self._rows]

    def smooth_new(
        self, values: ArrayLike, grid: ArrayLike | None = None, *, names: Any = None
    ) -> SmoothedCurves:
        """Smooth other measurements with these curves' basis, λ, mean and covariance.

        `grid` defaults to a DataFrame's columns, or else to these curves' grid. Points of that grid which the
        new one lacks count as gaps.
        """
        values, grid, names = as_measurements(values, grid, names, self.grid)
        grid, teacher = placed_in(self.basis, grid), self._smoother.sample.teacher
        ordered = np.sort(grid)
        next_up = ordered[
            np.minimum(np.searchsorted(ordered, teacher.grid - self.basis.slack), len(grid) - 1)
        ]
        lacking = teacher.grid[np.abs(next_up - teacher.grid) > self.basis.slack]
        padded = (
            np.pad(values, ((0, 0), (0, len(lacking))), constant_values=np.nan) if len(lacking) else values
        )
        sample = Sample(padded, np.append(grid, lacking), teacher)
        return fitted(
            Smoother(sample, self.basis, self._smoother), Measurements(values, grid, names), self.lam
        )

    def measured(self, row: int | str) -> tuple[Floats, Floats]:
        """Return one curve's own points and its values there, without the gaps."""
        values = self._given.values[self._in_sample(row)]
        seen = ~np.isnan(values)
        return self.grid[seen], values[seen]

    def residuals(self, row: int | str) -> Floats:
        """Return measured minus smoothed values at one curve's own points."""
        points, values = self.measured(row)
        return values - self[row](points)[0]

    def filled(self, row: int | str) -> list[tuple[float, float]]:
        """Return the stretches of t in which one curve borrows from the others.

        Each runs between two of its measurements, or from one to an end of the domain.
        """
        borrowed, grid = self._smoother.borrowed(self._in_sample(row)), self._smoother.sample.grid
        places = np.concatenate([[min(self.domain[0], grid[0])], grid, [max(self.domain[1], grid[-1])]])
        edges = np.flatnonzero(np.diff(borrowed, prepend=False, append=False))
        return list(zip(places[edges[::2]].tolist(), places[edges[1::2] + 1].tolist(), strict=True))

    def band(self, row: int | str, t: ArrayLike) -> tuple[Floats, Floats]:
        """Return the low and high ends of one curve's pointwise 95% band.

        In a filled stretch it is wide enough for the measurements that are missing there.
        """
        t, at, sample = self.basis.places(t), self._in_sample(row), self._smoother.sample
        curve, residuals = self[row], self.residuals(row)
        room = max(len(residuals) - self.df, 0) + _POOLED_RESIDUALS
        noise = (residuals @ residuals + _POOLED_RESIDUALS * self.noise**2) / room
        modes = self.basis(t) @ self._smoother.covariance_root(self.lam)
        variance = np.zeros(len(t)) if sample.sparse[at] else noise * np.vecdot(modes, modes)
        variance *= len(sample.grid) / max(
            sample.counts[at] + (borrowed := self._smoother.borrowed(at)).sum(), 1
        )
        if borrowed.any():
            # What the basis or λ keeps the curve from following is an error too.
            doubt = (
                sample.guesser.variances(sample.values[at])
                + (sample.completed[at] - curve(sample.grid)[0]) ** 2
            )
            variance += np.interp(t, sample.grid, doubt * (borrowed | sample.sparse[at]))
        errors = _BAND_ERRORS * (1 + _FEW_POINTS / sample.teacher.total)
        middle, half = curve(t)[0], errors * np.sqrt(variance)
        return middle - half, middle + half

    def _in_sample(self, row: int | str) -> int:
        position = range(len(self))[self.positions(row)]
        return int(position if self._rows is None else self._rows[position])


def fitted(smoother: Smoother, given: Measurements, lam: float | None) -> SmoothedCurves:
    lam = smoother.gcv_curve.best_lam if lam is None else as_lam(lam)
    coefficients = frozen(smoother.coefficients(lam))
    df, score = smoother.df_and_gcv(lam).tolist()
    return SmoothedCurves(smoother.basis, coefficients, lam, df, score, smoother, given, names=given.names)
