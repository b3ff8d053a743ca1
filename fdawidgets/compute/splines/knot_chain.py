"""A Markov chain over knots, in a Gaussian linear model whose coefficients and noise are integrated out."""

from __future__ import annotations

import math
from functools import cache
from importlib import import_module
from itertools import pairwise
from types import ModuleType

import numpy as np

from fdawidgets.core.checks import Floats, Indices

# The smooth part's log variance is a broken line through this many nodes.
_NODES = np.linspace(0, 1, 9)
# Prior mean change between nodes, and the size of a proposed change, both in log length scale.
_PRIOR_CHANGE, _PROPOSED_CHANGE = 0.4, 0.45
_PRIOR_TREND = 0.5  # as a share of `_PRIOR_CHANGE`
_TILT_CHANCE = 0.2
_PROFILE_MOVES, _FEATURE_MOVES = 12, 10
_REMOVAL_CHANCE = 0.6
# Each further feature halves the prior probability.
_FEATURE_ODDS = 0.5
_MOST_FEATURES = 30
# The Dirichlet weight of each kind of feature. Below 1, a curve tends to keep to the kinds that it has.
_KIND_WEIGHT = 0.3
# A Gram matrix holds 16 digits. No ridge is a smaller share of its column's square, so Cholesky never fails.
LEAST_RIDGE = 1e-13

# The present features, each as its level of prior variance and its number.
_Features = tuple[tuple[int, int], ...]


class KnotChain:
    """Sample y = smooth part + a few features + noise.

    The smooth part uses all its columns, with normal coefficients whose variance changes along x. A feature
    is one more column, with one of a few prior variances. All variances are in units of the noise's.

    Parameters
    ----------
    columns : (rows, C + F + 1) array
        The smooth part's C columns, the F features, then y; all free of the unpenalized polynomial.
    rounding : (C + F + 1,) array
        The least ridge of each column: far more than its squared rounding error, and positive for y.
    ridges : (levels, F) array
        One over each prior variance that a feature may have.
    kinds : (F,) int array
        Each feature's kind. How common a kind is, is learnt from the curve.
    degree : int
        The smooth part's degree.
    residual_df : int
        n less the size of the polynomial.
    """

    def __init__(
        self,
        columns: Floats,
        rounding: Floats,
        ridges: Floats,
        kinds: Indices,
        degree: int,
        residual_df: int,
        seed: int,
    ) -> None:
        self._rng = np.random.default_rng(seed)
        self._gram = columns.T @ columns
        self._size = size = columns.shape[1] - len(kinds) - 1
        least = LEAST_RIDGE * self._gram.diagonal() + rounding
        # The likelihood multiplies the rounding error of a sum of squares by n.
        self._gram[-1, -1] += least[-1] * residual_df
        self._least, self._ridges = least[:size], ridges + least[size:-1]
        self._kinds, self._kind_sizes = kinds, np.bincount(kinds)
        self._residual_df = residual_df
        # Dividing the length scale by e multiplies the variance that a knot needs by e to this power.
        self._power = 2 * degree + 1
        self._spread = np.array([np.interp(np.linspace(0, 1, size), _NODES, e) for e in np.eye(len(_NODES))])
        self._features: list[tuple[int, int]] = []

        # From a smooth part too faint to matter, to one that is not shrunk at all.
        self._bounds = (
            -math.log(1e3 * (self._gram.diagonal()[:size] + self._least).max()),
            -math.log(self._least.min()),
        )
        block = self._block()
        flat = np.linspace(*self._bounds, 30)[1:-1, None] * np.ones(len(_NODES))
        self._profile = max(flat, key=lambda profile: self._log_posterior(profile, block))

    def settle(self) -> None:
        """Adapt the smooth part alone, so that features do not take on what it would explain better."""
        self._move_profile(self._block())

    def advance(self) -> tuple[Floats, Floats]:
        """Move the chain on. Return, for each column, its mean coefficient and how much it was used.

        A feature's use is the chance that it is present; a smooth column's is its degrees of freedom.
        """
        block = self._block()
        self._move_profile(block)
        ridges, size = self._smooth_ridges(self._profile), self._size
        whole = _Cholesky(block[:-1, :-1], ridges)
        smooth_use = np.clip(1 - ridges * whole.inverse_diagonal()[:size], 0, 1)

        root = _Cholesky(block[:size, :size], ridges)
        explained = root.forward(self._gram[:size, size:])
        coefficients, use = self._move_features(explained)
        smooth = root.coefficients(explained, coefficients)
        return np.append(smooth, coefficients), np.append(smooth_use, use)

    def _block(self) -> Floats:
        """Return the Gram matrix of the smooth part, the present features with their ridges, and y."""
        used = [*range(self._size), *(self._size + feature for _level, feature in self._features), -1]
        block = self._gram[np.ix_(used, used)]
        for row, feature in enumerate(self._features, self._size):
            block[row, row] += self._ridges[feature]
        return block

    def _smooth_ridges(self, profile: Floats) -> Floats:
        return np.exp(-profile @ self._spread) + self._least

    def _log_posterior(self, profile: Floats, block: Floats) -> float:
        nodes = profile.tolist()
        if sum(nodes) / len(nodes) < self._bounds[0] or max(nodes) > self._bounds[1]:
            return -math.inf
        ridges = self._smooth_ridges(profile)
        logs = np.log(_Cholesky(block, ridges).lower.diagonal())
        evidence = np.log(ridges).sum() / 2 - logs[:-1].sum() - self._residual_df * logs[-1]
        changes = [(right - left) / (self._power * _PRIOR_CHANGE) for left, right in pairwise(nodes)]
        # A steady trend, as in a chirp, is paid for once and not at every node.
        trend = sum(changes) / len(changes)
        return evidence - sum(abs(change - trend) for change in changes) - abs(trend) / _PRIOR_TREND

    def _move_profile(self, block: Floats) -> None:
        """Take Metropolis steps, each of which tilts the profile or shifts one run of its nodes."""
        present = self._log_posterior(self._profile, block)
        for _move in range(_PROFILE_MOVES):
            offset = _NODES - _NODES[self._rng.integers(len(_NODES))]
            if self._rng.random() < _TILT_CHANCE:
                shape = 1.5 * offset
            else:
                shape = (2 - np.abs(offset) * (2 / self._rng.uniform(0.3, 1) ** 2)).clip(0, 1)
            profile = self._profile + shape * self._rng.normal(0, self._power * _PROPOSED_CHANGE)
            proposed = self._log_posterior(profile, block)
            if proposed - present > -self._rng.exponential():
                self._profile, present = profile, proposed

    def _move_features(self, explained: Floats) -> tuple[Floats, Floats]:
        """Take Gibbs steps: perhaps remove one feature, then draw one from all of them, or none.

        Every choice enters the returned means with its probability, not only the one that is drawn.
        """
        gram, features = self._gram[self._size :, self._size :], self._features

        @cache
        def row(column: int) -> Floats:
            """Return a row of the Gram matrix that is left once the smooth part is integrated out."""
            return gram[column] - explained[:, column] @ explained

        squares, with_y = gram.diagonal() - np.einsum("ij,ij->j", explained, explained), row(-1)
        least = LEAST_RIDGE * gram.diagonal()

        # The chain often comes back to the same features.
        @cache
        def offer(present: _Features) -> tuple[Floats, Floats]:
            """Return the running sum of each further feature's chance, and the mean coefficients and use."""
            numbers = np.array([number for _level, number in present], dtype=int)
            rows = np.array([row(number) for _level, number in present]).reshape(-1, len(gram))
            root = _Cholesky(rows[:, numbers], np.array([self._ridges[feature] for feature in present]))
            taken = root.forward(rows)
            left = np.maximum(squares - np.einsum("ij,ij->j", taken, taken), least)
            products = (with_y - taken[:, -1] @ taken)[:-1]
            pivots = left[:-1] + self._ridges
            gains = products / pivots
            chances = self._chances(
                numbers, pivots, np.maximum(1 - gains * (products / left[-1]), LEAST_RIDGE)
            )

            coefficients, use = means = np.array([(chances * gains).sum(axis=0), chances.sum(axis=0)])
            np.add.at(coefficients, numbers, root.coefficients(taken, coefficients))
            use[numbers] += 1
            return chances.cumsum(), means

        total = np.zeros((2, len(self._kinds)))
        for _move in range(_FEATURE_MOVES):
            if features and self._rng.random() < _REMOVAL_CHANCE:
                del features[self._rng.integers(len(features))]
            running, means = offer(tuple(sorted(features)))
            total += means
            drawn = int(running.searchsorted(self._rng.random()))
            if drawn < len(running):
                features.append(divmod(drawn, len(self._kinds)))
        return total[0] / _FEATURE_MOVES, total[1] / _FEATURE_MOVES

    def _chances(self, present: Indices, pivots: Floats, unexplained: Floats) -> Floats:
        """Return the probability of adding each feature at each level; the rest is that of adding none."""
        if len(present) == _MOST_FEATURES:
            return np.zeros_like(pivots)
        log_factors = np.log(unexplained) * (-self._residual_df / 2)
        kinds = np.bincount(self._kinds[present], minlength=len(self._kind_sizes)) + _KIND_WEIGHT
        prior = _FEATURE_ODDS * kinds / (kinds.sum() * self._kind_sizes * len(self._ridges))
        top = max(log_factors.max(), 0)
        factors = np.exp(np.maximum(log_factors - top, -200)) * np.sqrt(self._ridges / pivots)
        # The chances of the removal and of its absence make the step reversible.
        weights = factors * (_REMOVAL_CHANCE * prior)[self._kinds]
        none = math.exp(-top) * (1 - _REMOVAL_CHANCE if len(present) else 1)
        return weights / (weights.sum() + none)


class _Cholesky:
    """LL' = a symmetric `matrix`, perhaps empty, with `ridges` added to the start of its diagonal.

    It calls LAPACK directly: at these sizes numpy's and SciPy's wrappers take longer than the work.
    """

    def __init__(self, matrix: Floats, ridges: Floats) -> None:
        self._linalg = _linalg()
        matrix = matrix.copy()
        matrix.reshape(-1)[:: len(matrix) + 1][: len(ridges)] += ridges
        self.lower, failed = self._linalg.lapack.dpotrf(matrix.T, lower=True, clean=False, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("Matrix is not positive definite")

    def forward(self, right: Floats) -> Floats:
        """Return L⁻¹·`right`. An explicit inverse would lose the digits that `LEAST_RIDGE` relies on."""
        if not len(right):
            return right
        return self._linalg.blas.dtrsm(1.0, self.lower, right.T, side=1, lower=True, trans_a=True).T

    def coefficients(self, explained: Floats, others: Floats) -> Floats:
        """Return these columns' coefficients, given the `others`' and `forward` of the products with all."""
        rest = explained[:, -1] - explained[:, :-1] @ others
        return self._linalg.blas.dtrsv(self.lower, rest, lower=True, trans=True) if len(rest) else rest

    def inverse_diagonal(self) -> Floats:
        return self._linalg.lapack.dpotri(self.lower, lower=True)[0].diagonal()


@cache
def _linalg() -> ModuleType:
    return import_module("scipy.linalg")
