"""The Gaussian model of the groups' means, solved for a whole stack of states at once."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.splines.posterior import banded, prior
from fdawidgets.compute.splines.posterior.jumps import Jump
from fdawidgets.compute.splines.posterior.layouts import Layout, b_splines
from fdawidgets.compute.splines.posterior.readings import Groups, Readings
from fdawidgets.compute.splines.posterior.rhythm import Rhythm
from fdawidgets.core.checks import Floats, Indices

# Rounding leaves this share of the sum of squares unexplained, even of exact data.
_LEAST_SQUARES = 1e-11
# The prior odds on a jump somewhere, and its size's prior variance as a multiple of that of y.
_JUMP_ODDS, _JUMP_VARIANCE = 0.06, 2.0
# A lone jump in a curve without bursts is this many times likelier. Others may be a steep bend in disguise.
_LONE_JUMP = 15.0
# Box and Pierce's statistic over this many lags passes the limit in 1% of white series.
_LAGS, _WHITE_LIMIT, _PATTERN_CHARGE = 15, 30.6, 0.6
_SWITCHED_OFF = 1e30
# The least detail, in half waves, for each cycle of an overtone.
_OVERTONE_DETAIL = 2.6
# The most coefficients, over all states, that are solved for together.
_BATCH = 6000


class Basis:
    """Cubic B-splines on one layout, and their values at the groups.

    Noise is correlated between neighbours at most `reach` knots apart, which keeps every matrix banded.
    """

    def __init__(self, layout: Layout, intervals: int, groups: Groups, *, reach: int = 1) -> None:
        self.layout, self.intervals, self.size, self._width = layout, intervals, intervals + 3, 4 + reach
        self.knots = layout.knots(intervals)
        self.first, self.values = b_splines(self.knots, groups.u)
        self.linked = np.flatnonzero(np.diff(self.first) <= reach)

    def products(self, roots: Floats, columns: Floats) -> tuple[Floats, Floats, Floats]:
        """Return B′B, C′B and C′C for the columns C, each as the three terms of an AR(1) precision."""
        rows, columns, links = self.values * roots, columns * roots, self.linked
        ends = np.sqrt(np.bincount(np.append(links, links + 1), minlength=len(roots)))
        changes = np.zeros((self._width, len(links)))
        changes[np.diff(self.first)[links] + np.arange(4)[:, None], np.arange(len(links))] = rows[
            :, links + 1
        ]
        changes[:4] -= rows[:, links]
        terms = (
            (self.first, rows, columns),
            (self.first[links], changes, columns[:, links + 1] - columns[:, links]),
            (self.first, rows * ends, columns * ends),
        )
        return (
            np.array([banded.gram(first, left, self.size, self._width) for first, left, _ in terms]),
            np.array([[self._sums(first, left * one) for one in right] for first, left, right in terms]),
            np.array([right @ right.T for _, _, right in terms]),
        )

    def _sums(self, first: Indices, rows: Floats) -> Floats:
        cells = first + np.arange(len(rows))[:, None]
        return np.bincount(cells.ravel(), rows.ravel(), self.size + 1)[: self.size].astype(float)


class Solution(NamedTuple):
    """For each state: its log posterior, and what its curve is computed from."""

    scores: Floats
    factors: Floats
    # The jumps' columns and y, divided by the factors: (jumps + 1, states, size).
    divided: Floats
    jump_sizes: Floats
    jump_precisions: Floats
    noise: Floats


class Model:
    """y = spline + jumps + AR(1) noise. The coefficients and the size of the noise are integrated out."""

    def __init__(
        self,
        readings: Readings,
        groups: Groups,
        weights: Floats,
        bases: Sequence[Basis],
        jumps: Sequence[Jump],
    ) -> None:
        self.readings, self.groups, self.weights = readings, groups, weights
        self.group_weights = np.add.reduceat(weights, groups.starts)
        self.rhythm = Rhythm()
        self.y = groups.means(readings.y, weights)
        # Ties tell the size of the noise. A bin's points do not, as they may be correlated.
        self._count = readings.n if groups.only_ties else len(groups.u)
        squares = float(weights @ readings.y**2) + 1e-30
        self._unexplained = _LEAST_SQUARES * squares
        if len(groups.u) < self._count:
            self._unexplained += groups.squares_within(readings.y, weights)
        some = slice(None, None, 1 + readings.n // 1000)
        rough = readings.roughness[some] ** 2 * weights[some] / readings.weights[some]
        noise_share = (
            float(rough.mean() if readings.resolution else np.median(rough) / 0.455) * readings.n / squares
        )
        self._jump_ridge = max(noise_share, _LEAST_SQUARES) / _JUMP_VARIANCE
        # A stiffer penalty would leave rounding errors as large as the noise.
        self._stiffest = float(np.clip(1e12 * noise_share, 1e2, 1e10))
        self._assemble(bases, jumps)

    def with_parts(self, bases: Sequence[Basis], jumps: Sequence[Jump]) -> Model:
        model = copy(self)
        model._assemble(bases, jumps)
        return model

    def _assemble(self, bases: Sequence[Basis], jumps: Sequence[Jump]) -> None:
        self.bases, self.jumps, self.intervals = bases, jumps, bases[0].intervals
        steps = [self.groups.means(jump.step(self.readings.u), self.weights) for jump in jumps]
        self._columns = np.array([*steps, self.y])
        products = [basis.products(np.sqrt(self.group_weights), self._columns) for basis in bases]
        self._grams, self._crosses, self._corners = map(np.concatenate, zip(*products, strict=True))
        self._links = np.array([len(basis.linked) for basis in bases])
        self._stretched = np.array([basis.layout.kind == "skewed" for basis in bases], dtype=float)
        self._layout_priors = np.array([basis.layout.log_prior for basis in bases])

    def grams(self, states: Floats) -> Floats:
        """Return the data's part of each state's precision."""
        return _mixed(self._mixtures(states), self._grams)

    def scores(self, states: Floats) -> Floats:
        size = max(_BATCH // self.intervals, 1)
        return np.concatenate(
            [self.solve(states[at : at + size]).scores for at in range(0, len(states), size)]
        )

    def solve(self, states: Floats) -> Solution:
        mixtures, layouts = self._mixtures(states), states[:, prior.LAYOUT].astype(int)
        weight = self.readings.n / self.intervals
        penalties, scores = prior.penalties(states, self.intervals, weight, self._stiffest)
        precisions = _mixed(mixtures, self._grams)
        precisions[:, :, : penalties.shape[-1]] += penalties
        factors, failed = banded.factorize(precisions)
        divided = banded.solve(factors, _mixed(mixtures, self._crosses).transpose(1, 0, 2))
        left = _mixed(mixtures, self._corners) - divided.transpose(1, 0, 2) @ divided.transpose(1, 2, 0)
        squares, sizes, among_jumps = left[:, -1, -1], left[:, -1, :-1], left[:, :-1, :-1]
        if self.jumps:
            switches = states[:, prior.FIRST_JUMP :]
            ridges = np.where(switches, self._jump_ridge, _SWITCHED_OFF)
            among_jumps = among_jumps + ridges[:, None] * np.eye(len(self.jumps))
            sizes = np.linalg.solve(among_jumps, left[:, :-1, -1:])[:, :, 0].astype(float)
            squares = squares - (sizes * left[:, -1, :-1]).sum(axis=1)
            scores += (np.log(ridges).sum(axis=1) - np.linalg.slogdet(among_jumps)[1]) / 2
            lone = (switches.sum(axis=1) == 1) & ~prior.bursts(states)[:, :, 0].any(axis=1)
            scores += lone * np.log(_LONE_JUMP)
            scores += switches.sum(axis=1) * np.log(_JUMP_ODDS / len(self.groups.u))
        squares = np.abs(squares) + self._unexplained
        scores -= np.log(factors[:, :, 0]).sum(axis=1) + (self._count - 2) / 2 * np.log(squares)
        scores -= self._links[layouts] / 2 * np.log1p(-(prior.correlations(states) ** 2))
        scores += self._layout_priors[layouts] + prior.log_prior(
            states, len(self.groups.u), self._stretched[layouts]
        )
        if self.rhythm.overtone:
            # Left to itself, the prior would keep the period of a season and drop its overtones.
            scores -= self._count * np.maximum(
                np.log(_OVERTONE_DETAIL * self.rhythm.overtone) - states[:, prior.DETAIL], 0
            )
        scores[failed] = -np.inf
        return Solution(scores, factors, divided, sizes, among_jumps, squares / (self._count - 2))

    def coefficients(self, solution: Solution) -> Floats:
        """Return each state's posterior mean of the B-spline coefficients."""
        rest = solution.divided[-1] - np.einsum("jpk,pj->pk", solution.divided[:-1], solution.jump_sizes)
        return banded.solve(solution.factors, rest[None], transposed=True)[0]

    def residuals(self, solution: Solution, state: Floats) -> Floats:
        """Return the groups' residuals, given the solution for one state alone."""
        basis = self.bases[int(state[prior.LAYOUT])]
        smooth = (self.coefficients(solution)[0][basis.first + np.arange(4)[:, None]] * basis.values).sum(
            axis=0
        )
        residuals: Floats = self.y - smooth - solution.jump_sizes[0] @ self._columns[:-1]
        return residuals

    def pattern(self, state: Floats) -> float:
        """Return a charge, in log posterior, for residuals that are not white once free of AR(1); else 0."""
        residuals = self.residuals(self.solve(state[None]), state) * np.sqrt(self.group_weights)
        rho = (
            residuals[1:] @ residuals[:-1] / (residuals @ residuals + 1e-300) * (state[prior.CORRELATION] > 0)
        )
        fresh = residuals[1:] - rho * residuals[:-1]
        lagged = np.array([fresh[lag:] @ fresh[:-lag] for lag in range(1, _LAGS + 1)]) / (
            fresh @ fresh + 1e-300
        )
        return max(len(fresh) * float(lagged @ lagged) - _WHITE_LIMIT, 0) * _PATTERN_CHARGE

    def _mixtures(self, states: Floats) -> Floats:
        """Return how much of each layout's three terms each state takes."""
        rho = prior.correlations(states)
        mixtures = np.zeros((len(states), len(self.bases), 3))
        terms = np.array([rho**0, rho / (1 - rho**2), -rho / (1 + rho)])
        mixtures[np.arange(len(states)), states[:, prior.LAYOUT].astype(int)] = terms.T
        return mixtures.reshape(len(states), -1)


def _mixed(mixtures: Floats, terms: Floats) -> Floats:
    return (mixtures @ terms.reshape(len(terms), -1)).reshape(len(mixtures), *terms.shape[1:])
