"""Penalized least squares for a whole sample, with one λ for all its curves."""

from __future__ import annotations

import math
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, BSplineBasis, IndicatorBasis
from fdawidgets.compute.functional.design import Design, blocks
from fdawidgets.compute.functional.holes import MIDDLING, SHORT, Sample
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
_LEAST_TRUST, _FULL_TRUST = 0.01, 0.5
_LEAST_ROOM = 2
_TINY = 1e-12


class _Compressed(NamedTuple):
    """A design of at most `size` rows, the curves' values for it, and the squares that it leaves out."""

    root: Floats
    projected: Floats
    unexplained: Floats
    axes: Floats | None  # what the curves were projected on, unless that is too large to keep


class _Group(NamedTuple):
    """Curves with the same gaps, which share one decomposition."""

    rows: Indices
    solver: RidgeSolver


class Smoother:
    """Fits a sample's completed curves at any λ. With a `teacher`, it trusts guesses as that one does."""

    def __init__(self, sample: Sample, basis: Basis, teacher: Smoother | None = None) -> None:
        self.sample, self.basis, self._teacher = sample, basis, teacher
        self._design = Design(basis, basis.size, sample.grid)
        self._to_basis = np.hstack(basis.ridge_form)
        whole = self._compress(sample.completed, np.arange(len(sample.grid)))
        self._root, self._judges = whole.root, self._choose_judges(whole)
        # The completed curves are kept anyway, so their projections need not be.
        self._factors = (whole.projected,) if whole.axes is None else (sample.completed, whole.axes)
        self._gap_kinds = sample.gap_kinds(self._design) if sample.holed.any() else None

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
        if self._gap_kinds is None and len(self._row_blocks(len(self.sample.values))) == 1:
            # The judges are these very curves.
            return self._judges[0].solver.coefficients(lam).T @ self._to_basis.T
        to_fit = (self._to_basis @ self._unit_solver.coefficients(lam)).T
        coefficients: Floats = np.linalg.multi_dot([*self._factors, to_fit])
        if self._gap_kinds is not None:
            doubted = np.flatnonzero((self._distrust > 0)[self._gap_kinds].any(axis=1))
            root = self.covariance_root(lam)
            for block in tracked(blocks(len(doubted), max(self.basis.size**2, len(self.sample.grid)))):
                rows = doubted[block]
                distrust = self._distrust[self._gap_kinds[rows]]
                errors = self._design.curves(coefficients[rows]) - self.sample.completed[rows]
                coefficients[rows] += self._reweighted(distrust, errors, root)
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

    def borrowed(self, row: int) -> np.typing.NDArray[np.bool_]:
        """Return the points at which one curve's value comes from the other curves."""
        missing = np.isnan(self.sample.values[row])
        return missing if self._gap_kinds is None else missing & (self._gap_kinds[row] != SHORT)

    def covariance_root(self, lam: float) -> Floats:
        """Return L with σ²LL' the Bayesian covariance of a complete curve's coefficients."""
        return self._to_basis @ self._unit_solver.covariance_root(lam)

    @cached_property
    def noise(self) -> float:
        """The variance of the measurements around the curves, at GCV's λ.

        A fit that nearly interpolates says nothing of that, so a smoother one stands in for it.
        """
        scan, squares, room = self.gcv_curve, 0.0, _TINY
        points = min(solver.n for _rows, solver in self._judges)
        roomy = scan.log_lams[scan.df <= points - _LEAST_ROOM]
        lam = max(scan.best_lam, 10 ** roomy.min(initial=scan.log_lams[-1]))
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

    def _choose_judges(self, compressed: _Compressed) -> list[_Group]:
        """Return the curves whose own points choose λ: the complete ones and, if few, the fullest."""
        sample = self.sample
        whole = np.flatnonzero(sample.sparse if sample.sparse.all() else ~sample.holed)
        groups = []
        if len(whole):
            groups.append(_Group(whole, self._scoring_solver(compressed, whole, len(sample.grid))))
        others = np.flatnonzero(sample.holed & ~sample.sparse)
        wanted = min(_ENOUGH_JUDGES, 1 + _MOST_JUDGED_VALUES // (len(sample.grid) * self.basis.size)) - len(
            whole
        )
        for row in others[np.argsort(-sample.counts[others], kind="stable")[: max(wanted, 0)]]:
            columns = np.flatnonzero(~np.isnan(sample.values[row]))
            parts = self._compress(sample.values[[row]][:, columns], columns)
            groups.append(_Group(np.array([row]), self._scoring_solver(parts, np.arange(1), len(columns))))
        return groups

    @cached_property
    def _unit_solver(self) -> RidgeSolver:
        """Its coefficients are the map from any projected curve to its fit."""
        free, penalized = self.basis.ridge_form
        return RidgeSolver(self._root @ free, self._root @ penalized, np.eye(len(self._root)))

    @cached_property
    def _distrust(self) -> Floats:
        """How much less than a measurement a guess weighs, for each kind of gap.

        In a middling gap it weighs by its precision, so that very exact curves keep their own detail.
        """
        if self._teacher:
            return self._teacher._distrust
        population, distrust = self.sample.population, np.zeros(3)
        guesses = population.noise * (1 - population.memory**2) / (1 + population.memory**2)
        distrust[SHORT] = 1
        if not self.sample.sparse.all() and self.noise < _FULL_TRUST * guesses:
            distrust[MIDDLING] = 1 - max(self.noise / guesses, _LEAST_TRUST)
        return distrust

    def _row_blocks(self, count: int) -> list[slice]:
        return blocks(count, self.basis.size)

    def _scoring_solver(self, compressed: _Compressed, rows: Indices, n: int) -> RidgeSolver:
        root, projected, unexplained, _axes = compressed
        if len(parts := self._row_blocks(len(rows))) > 1:
            # The triangular factors have the same sums of squares at any fit, in far less memory.
            projected = np.vstack([np.linalg.qr(projected[rows[part]], mode="r") for part in tracked(parts)])
        elif len(rows) < len(projected):
            projected = projected[rows]
        values = np.zeros((len(root) + 1, len(projected)))
        values[:-1], values[-1, 0] = projected.T, math.sqrt(unexplained[rows].sum())
        free, penalized = self.basis.ridge_form
        design = np.vstack([root, np.zeros(self.basis.size)])
        return RidgeSolver(design @ free, design @ penalized, values, n=n)

    def _reweighted(self, distrust: Floats, errors: Floats, root: Floats) -> Floats:
        """Return what changes in some curves' coefficients when their points weigh 1 - `distrust`."""
        # In the coordinates of `root`, a complete curve's normal equations are the identity.
        lost = root.T @ np.ascontiguousarray(self._design.grams(distrust).T) @ root
        kept = (1 + _TINY) * np.eye(root.shape[1]) - lost
        return (
            np.linalg.solve(kept, (self._design.sums(errors * distrust) @ root)[..., None])[..., 0] @ root.T
        )

    def _compress(self, values: Floats, columns: Indices) -> _Compressed:
        root, projected, unexplained = np.empty((0, self.basis.size)), values[:, :0], np.zeros(len(values))
        for block in blocks(len(columns), self.basis.size):
            functions = self._design.at(columns[block])
            q, root = np.linalg.qr(np.vstack([root, functions]) if block.start else functions)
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
        return _Compressed(root, projected, unexplained, None if block.start else q)
