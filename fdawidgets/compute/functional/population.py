"""A normal model of the population that some curves come from, learnt from whatever points each one has."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.choice import make_basis
from fdawidgets.compute.functional.design import Design, blocks
from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.progress import tracked

_LEAST_SIZE, _MOST_SIZE = 10, 20
_MOST_CURVES, _MOST_VALUES = 3000, 1_000_000
_ROUNDS = 8
_PRIOR_CURVES = 2.0
_BEND = 3.0
_FIRST_NOISE = 0.05
# Variances below this share of the values' own are rounding.
_FLOOR = 1e-9
_CACHED_VALUES = 60_000


@dataclass(frozen=True, eq=False)
class Population:
    """A measurement is the mean at its place, plus a smooth normal deviation, plus a residual.

    The deviation has coefficients with the inverse covariance `precision`. `doubt` is the covariance of the
    mean's own. Residuals have the variance `noise`, and the correlation `memory` between neighbours.
    """

    modes: _Modes
    grid: Floats
    mean: Floats
    detail: Floats  # the part of the mean, on the grid, that is too fine for the modes
    precision: Floats
    doubt: Floats
    noise: float
    memory: float
    curves: int

    def on(self, grid: Floats) -> Guesser:
        return Guesser(self, grid)


class _Modes:
    """B-splines combined into cosine-like waves, from the slowest up, and constant past the ends."""

    def __init__(self, basis: Basis) -> None:
        self.size, self._basis = basis.size, basis
        self._waves = np.cos(np.outer(np.arange(self.size) + 0.5, np.arange(self.size)) * (np.pi / self.size))

    def __call__(self, t: Floats) -> Floats:
        return self._basis(np.clip(t, *self._basis.domain)) @ self._waves


class Guesser:
    """Conditional means and variances on a rising grid, for curves from a population."""

    def __init__(self, population: Population, grid: Floats) -> None:
        self._population, self._design = population, Design(population.modes, population.modes.size, grid)
        detail = np.interp(grid, population.grid, population.detail)
        self._mean = self._design.curves(population.mean[None])[0] + detail
        self._ranks = np.interp(grid, population.grid, np.arange(len(population.grid)))

    def means(self, values: Floats) -> Floats:
        """Return what each curve is expected to be at every point, with its residuals left out."""
        seen = ~np.isnan(values)
        sums = self._design.sums(np.where(seen, values - self._mean, 0)) / self._population.noise
        scores = np.einsum("jkc,ck->cj", self._covariances(seen), sums)
        return self._mean + self._design.curves(scores)

    def carried(self, residuals: Floats, gaps: Gaps) -> Floats:
        """Return, for each gap, what lingers there of the residuals at the nearest points on both sides."""
        left, right = self._lingering(gaps)
        before = residuals[gaps.rows, np.maximum(gaps.before, 0)]
        after = residuals[gaps.rows, np.minimum(gaps.after, residuals.shape[1] - 1)]
        pulls = np.nan_to_num(left * (1 - right**2) * before) + np.nan_to_num(right * (1 - left**2) * after)
        return pulls / (1 - (left * right) ** 2 + _FLOOR)

    def variances(self, values: Floats) -> Floats:
        """Return the variance of a new measurement of one curve at every point."""
        population, seen = self._population, ~np.isnan(values)
        own = self._covariances(seen[None])[:, :, 0]
        borrowed = own @ population.precision
        spread = self._design.variances(own + borrowed @ population.doubt @ borrowed.T)
        return spread + population.noise

    def _covariances(self, seen: np.typing.NDArray[np.bool_]) -> Floats:
        grams = self._design.grams(seen / self._population.noise)
        return _inverses(grams + self._population.precision[:, :, None])

    def _lingering(self, gaps: Gaps) -> tuple[Floats, Floats]:
        ranks = np.append(self._ranks, np.inf)
        here = ranks[gaps.columns]
        left, right = (
            self._population.memory ** np.abs(ranks[side] - here) for side in (gaps.before, gaps.after)
        )
        return left, right


class Gaps:
    """Missing values. `before` and `after` are the nearest measured columns, or lie past the end."""

    def __init__(self, missing: np.typing.NDArray[np.bool_]) -> None:
        self._width = missing.shape[1]
        self.rows, self.columns = np.nonzero(missing)
        opens = np.ones(len(self.rows) + 1, dtype=bool)
        opens[1:-1] = (np.diff(self.columns) != 1) | (np.diff(self.rows) != 0)
        self._edges = np.flatnonzero(opens)

    @cached_property
    def before(self) -> Indices:
        return np.repeat(self.columns[self._edges[:-1]] - 1, np.diff(self._edges))

    @cached_property
    def after(self) -> Indices:
        return np.repeat(self.columns[self._edges[1:] - 1] + 1, np.diff(self._edges))


def learn(values: Floats, grid: Floats) -> Population:
    """Fit the model to curves on a rising grid, by restricted likelihood with a weak prior."""
    values = values[evenly(len(values), min(_MOST_CURVES, max(_MOST_VALUES // len(grid), 1000)))]
    seen = ~np.isnan(values)
    count, total, counts = len(values), np.count_nonzero(seen), np.count_nonzero(seen, axis=0)
    size = min(int(np.clip(total / count, _LEAST_SIZE, _MOST_SIZE)), max(len(np.unique(grid)), 4))
    modes = _Modes(make_basis("bspline", size, grid if grid[-1] > grid[0] else [grid[0], grid[0] + 1]))
    design, identity = Design(modes, size, grid), np.eye(size)
    level, scale = float(np.mean(known := values[seen])), float(known.std()) or 1.0
    values = np.where(seen, (values - level) / scale, 0)
    grams = np.concatenate(
        [design.grams(seen[rows].astype(float)) for rows in blocks(count, len(grid))], axis=2
    )

    spectrum = (1 + (np.arange(size) / _BEND) ** 2) ** -2
    spectrum /= spectrum.sum() / 2
    mean_prior = np.diag(1 / spectrum)
    mean = np.linalg.solve(
        grams.sum(axis=2) + _FIRST_NOISE * mean_prior, design.sums(values.sum(axis=0)[None])[0]
    )
    residuals = (values - design.curves(mean[None])) * seen
    detail, _df = _shared_part(residuals, counts, float(np.vdot(residuals, residuals) / total))
    residuals -= detail * seen
    spread = np.vdot(residuals, residuals) / total + _FLOOR
    covariance, noise = np.diag(spread * spectrum), _FIRST_NOISE * spread

    for _round in tracked(range(_ROUNDS)):
        root = np.linalg.cholesky(covariance + _FLOOR * identity)
        whiten = np.linalg.inv(root)
        precision = whiten.T @ whiten
        posteriors = _inverses(grams / noise + precision[:, :, None])
        centred = (values - detail - design.curves(mean[None])) * seen
        scores = np.einsum("jkc,ck->cj", posteriors, design.sums(centred) / noise)
        # How much of each whitened direction the curves' points reveal, summed over the curves.
        revealed = count * identity - whiten @ posteriors.sum(axis=2) @ whiten.T
        information = whiten.T @ revealed @ whiten
        doubt = np.linalg.inv(information + mean_prior)
        step = doubt @ (precision @ scores.sum(axis=0) - mean_prior @ mean)
        mean = mean + step
        scores += np.einsum("jkc,k->cj", posteriors, precision @ step) - step

        residuals = centred + (detail - design.curves(scores + step)) * seen
        detail, detail_df = _shared_part(residuals, counts, noise)
        residuals -= detail * seen
        mean_share = revealed @ whiten @ doubt @ whiten.T
        df = (
            np.trace(revealed)
            + np.vdot(doubt, information)
            - np.trace(mean_share @ revealed) / count
            + detail_df
        )
        noise = (np.vdot(residuals, residuals) + noise) / (max(total - df, 0) + 1) + _FLOOR

        # MacKay's update has the fixed point of EM, and gets there in a few rounds where EM takes hundreds.
        prior = np.maximum.accumulate(np.diag(covariance)[::-1])[::-1]
        white = scores @ whiten.T
        found = white.T @ white + mean_share @ revealed / count + _PRIOR_CURVES * (whiten * prior) @ whiten.T
        shares, axes = np.linalg.eigh(revealed + _PRIOR_CURVES * identity)
        stretch = root @ (axes / np.sqrt(shares)) @ axes.T
        covariance = stretch @ found @ stretch.T

    pairs = seen[:, 1:] & seen[:, :-1]
    squares = np.vdot(pairs, residuals[:, 1:] ** 2 + residuals[:, :-1] ** 2) / 2
    memory = np.vdot(residuals[:, 1:], residuals[:, :-1]) / (squares + noise)
    return Population(
        modes,
        grid,
        scale * mean + level * identity[0],
        scale * detail,
        np.linalg.inv(covariance + _FLOOR * identity) / scale**2,
        doubt * scale**2,
        float(noise * scale**2),
        max(float(memory), 0),
        count,
    )


def evenly(count: int, most: int) -> Indices:
    """Return at most `most` of `count` positions, spread across them all."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _shared_part(residuals: Floats, counts: Indices, noise: float) -> tuple[Floats, float]:
    """Return the columns' means, shrunk by how far the curves agree, and their degrees of freedom."""
    sums = residuals.sum(axis=0)
    agreement = max(sums @ sums - np.vdot(residuals, residuals), 0) / max(float(counts @ (counts - 1.0)), 1)
    weights = agreement / (counts * agreement + noise + _FLOOR)
    return weights * sums, float(weights @ counts)


def _inverses(matrices: Floats) -> Floats:
    """Invert positive definite (size, size, count) matrices in place. LAPACK would take one at a time."""
    size, step = len(matrices), 1 + _CACHED_VALUES // len(matrices) ** 2
    for first in range(0, matrices.shape[2], step):
        part = np.ascontiguousarray(matrices[:, :, first : first + step])
        products = np.empty_like(part)
        for k in range(size):
            pivot = 1 / part[k, k]
            row = part[k] * pivot
            part -= np.multiply(part[k][:, None], row, out=products)
            part[k] = part[:, k] = row
            part[k, k] = -pivot
        np.negative(part, out=matrices[:, :, first : first + step])
    return matrices
