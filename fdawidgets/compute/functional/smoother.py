"""Penalized least squares for a whole sample, with one λ for all its curves."""

from __future__ import annotations

import math
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, BSplineBasis, IndicatorBasis
from fdawidgets.compute.functional.design import Design, blocks
from fdawidgets.compute.functional.holes import Mask, Sample
from fdawidgets.compute.functional.roughness import DataRoughness
from fdawidgets.compute.solver import GcvCurve, RidgeSolver, gcv, scan_gcv
from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked

_CLOSE_FIT = 1e-4
# In multiples of the data's roughness. No smoothing spline passes the first. A fit that passes the second
# follows very sharp data, and GCV then gains much by it, or else swings between the points.
_MOST_ROUGHNESS, _SUSPECT = 3, 1.25
_DECISIVE_GAIN = 2
_ENOUGH_JUDGES = 16
_MOST_JUDGED_VALUES = 2_000_000
_TINY = 1e-12


class _Group(NamedTuple):
    """Curves with the same gaps, which share one decomposition."""

    rows: Indices
    solver: RidgeSolver


class Smoother:
    """Fits the completed curves of a sample, at any λ."""

    def __init__(self, sample: Sample, basis: Basis) -> None:
        self.sample, self.basis = sample, basis
        self._design = Design(basis, basis.size, sample.grid)
        self._to_basis = np.hstack(basis.ridge_form)
        self._root, self._projected, self._unexplained = self._compress(
            sample.completed, np.arange(len(sample.grid))
        )
        self._bridged = sample.bridged(self._design) if sample.holed.any() else None

    def coefficients(self, lam: float) -> Floats:
        # With a knot at every point, the smoothest of the interpolating fits is the natural spline.
        spare = 2 if isinstance(self.basis, BSplineBasis) and self.basis.knots else 0
        if lam == 0 and len(self.sample.grid) + spare < self.basis.size:
            raise InputError(
                "Without a penalty, {size} basis functions need as many points, and the grid has {count}. "
                "Lower the basis size, or raise λ above 0.",
                size=self.basis.size,
                count=len(self.sample.grid),
            )
        coefficients = self._projected @ (self._to_basis @ self._unit_solver.coefficients(lam)).T
        if self._bridged is not None:
            bridging = np.flatnonzero(self._bridged.any(axis=1))
            for block in tracked(blocks(len(bridging), max(self.basis.size**2, len(self.sample.grid)))):
                rows = bridging[block]
                coefficients[rows] += self._without_guesses(rows, coefficients[rows], lam)
        return coefficients

    def df_and_gcv(self, lam: ArrayLike) -> Floats:
        """Return the judges' mean degrees of freedom and their summed GCV."""
        totals, count = np.zeros((2, *np.shape(lam))), sum(len(rows) for rows, _solver in self._judges)
        for rows, solver in self._judges:
            df, sse = solver.df_and_sse(lam)
            totals[0] += df * (len(rows) / count)
            # A curve that every λ interpolates has no say in the choice.
            totals[1] += gcv(sse, df, solver.n) if solver.n > solver.free_rank else 0
        return totals

    def borrowed(self, row: int) -> Mask:
        """Return the points at which one curve's value comes from the other curves."""
        missing = np.isnan(self.sample.values[row])
        return missing if self._bridged is None else missing & ~self._bridged[row]

    def covariance_root(self, lam: float) -> Floats:
        """Return L with σ²LL' the Bayesian covariance of a complete curve's coefficients."""
        return self._to_basis @ self._unit_solver.covariance_root(lam)

    @cached_property
    def noise(self) -> float:
        """The variance of the measurements around the curves, at GCV's λ."""
        lam, squares, room = self.gcv_curve.best_lam, 0.0, _TINY
        for rows, solver in self._judges:
            df, sse = solver.df_and_sse(lam)
            squares, room = squares + float(sse), room + len(rows) * (solver.n - float(df))
        return squares / room

    @cached_property
    def gcv_curve(self) -> GcvCurve:
        solvers = [solver for _rows, solver in self._judges]
        lows, highs = zip(*(solver.log_lam_range() for solver in solvers), strict=True)
        # Steps cannot swing between the points, so they need no limit.
        rough = math.inf
        if not isinstance(self.basis, IndicatorBasis):
            data = DataRoughness(self._judged, self.sample.grid, self.basis)
            least = sum(
                float(solver.roughness(10**high)) for solver, high in zip(solvers, highs, strict=True)
            )
            # The smoothest fits stay in the running even where the data lie on a line.
            rough = max(sum(data.of(rows) for rows, _solver in self._judges), 2 * least)
        curve = scan_gcv(partial(self._score, _MOST_ROUGHNESS * rough), min(lows), max(highs))
        if sum(solver.roughness(curve.best_lam) for solver in solvers) > _SUSPECT * rough:
            calmer = scan_gcv(partial(self._score, rough), min(lows), max(highs))
            if calmer.gcv.min() <= _DECISIVE_GAIN * curve.gcv.min():
                return calmer
        return curve

    def _score(self, most_roughness: float, lams: Floats) -> tuple[Floats, Floats]:
        df, score = self.df_and_gcv(lams)
        roughness = sum(solver.roughness(lams) for _rows, solver in self._judges)
        return df, np.where(roughness <= most_roughness, score, np.inf)

    @property
    def _judged(self) -> Floats:
        return self.sample.completed if self.sample.sparse.all() else self.sample.values

    @cached_property
    def _judges(self) -> list[_Group]:
        """The curves whose own points choose λ: the complete ones and, if those are few, the fullest."""
        sample = self.sample
        whole = np.flatnonzero(sample.sparse if sample.sparse.all() else ~sample.holed)
        groups = []
        if len(whole):
            pick = whole if len(whole) < len(sample.values) else slice(None)
            solver = self._scoring_solver(
                self._root, self._projected[pick], self._unexplained[pick], len(sample.grid)
            )
            groups.append(_Group(whole, solver))
        others = np.flatnonzero(sample.holed & ~sample.sparse)
        wanted = min(_ENOUGH_JUDGES, 1 + _MOST_JUDGED_VALUES // (len(sample.grid) * self.basis.size)) - len(
            whole
        )
        for row in others[np.argsort(-sample.counts[others], kind="stable")[: max(wanted, 0)]]:
            columns = np.flatnonzero(~np.isnan(sample.values[row]))
            parts = self._compress(sample.values[[row]][:, columns], columns)
            groups.append(_Group(np.array([row]), self._scoring_solver(*parts, len(columns))))
        return groups

    @cached_property
    def _unit_solver(self) -> RidgeSolver:
        """Its coefficients are the map from any projected curve to its fit."""
        free, penalized = self.basis.ridge_form
        return RidgeSolver(self._root @ free, self._root @ penalized, np.eye(len(self._root)))

    def _scoring_solver(self, root: Floats, projected: Floats, unexplained: Floats, n: int) -> RidgeSolver:
        if len(parts := blocks(len(projected), 4 * len(root))) > 1:
            # The triangular factors have the same sums of squares at any fit, in far less memory.
            projected = np.vstack([np.linalg.qr(projected[part], mode="r") for part in tracked(parts)])
        values = np.zeros((len(root) + 1, len(projected)))
        values[:-1], values[-1, 0] = projected.T, math.sqrt(unexplained.sum())
        free, penalized = self.basis.ridge_form
        design = np.vstack([root, np.zeros(self.basis.size)])
        return RidgeSolver(design @ free, design @ penalized, values, n=n)

    def _without_guesses(self, rows: Indices, fits: Floats, lam: float) -> Floats:
        """Return what changes in these curves' coefficients when their short gaps count for nothing."""
        assert self._bridged is not None
        # In the coordinates of this root, a complete curve's normal equations are the identity.
        root, bridged = self.covariance_root(lam), self._bridged[rows]
        errors = (self._design.curves(fits) - self.sample.completed[rows]) * bridged
        lost = root.T @ np.ascontiguousarray(self._design.grams(bridged.astype(float)).T) @ root
        kept = (1 + _TINY) * np.eye(root.shape[1]) - lost
        return np.linalg.solve(kept, (self._design.sums(errors) @ root)[..., None])[..., 0] @ root.T

    def _compress(self, values: Floats, columns: Indices) -> tuple[Floats, Floats, Floats]:
        """Return a design of at most `size` rows, the curves' values for it, and the squares left out."""
        root, projected, unexplained = np.empty((0, self.basis.size)), values[:, :0], np.zeros(len(values))
        for block in blocks(len(columns), self.basis.size):
            q, root = np.linalg.qr(np.vstack([root, self._design.at(columns[block])]))
            earlier, projected = projected, np.empty((len(values), len(root)))
            for rows in tracked(blocks(len(values), len(q))):
                stacked = (
                    np.hstack([earlier[rows], values[rows, block]]) if block.start else values[rows, block]
                )
                projected[rows] = fits = stacked @ q
                squares = np.vecdot(stacked, stacked)
                lost = squares - np.vecdot(fits, fits)
                # Where a fit is close, that difference has too few digits left.
                close = lost < _CLOSE_FIT * squares
                if close.any():
                    errors = stacked[close] - fits[close] @ q.T
                    lost[close] = np.vecdot(errors, errors)
                unexplained[rows] += lost
        return root, projected, unexplained
