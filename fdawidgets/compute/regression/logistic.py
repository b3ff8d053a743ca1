"""Penalized logistic regression on columns of numbers, for two classes or more."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.progress import tracked

_BLOCK = 20_000
_MOST_STEPS = 100
# What has no penalty gets this precision, so that classes that it separates still give a finite fit.
_FAINT_PRECISION = 1e-9
# The variance of the log odds that a prior expects, and that of the logistic distribution.
_SIGNALS, _NOISE = 10 ** np.arange(-3, 4, 0.25), math.pi**2 / 3


class Solution(NamedTuple):
    weights: Floats  # (columns, classes - 1)
    df: float
    curvature: Floats  # of the log likelihood, with the weights in row order


def contrasts(classes: int) -> Floats:
    """Return (classes - 1, classes) rows that treat all classes alike. With two, a weight is in log odds."""
    helmert = (
        np.tri(classes - 1, classes) * -1 + np.eye(classes - 1, classes, 1) * np.arange(1, classes)[:, None]
    )
    return helmert / np.linalg.norm(helmert, axis=1, keepdims=True) / math.sqrt(2)


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


class Logistic:
    """The likelihood of `codes`, 0 to classes - 1, given `columns`."""

    def __init__(self, columns: Floats, codes: Indices) -> None:
        self._columns, self._codes = columns, codes
        self._contrasts = contrasts(int(codes.max()) + 1)
        self._each = np.eye(len(self._contrasts))

    def penalized(self, precision: Floats) -> Solution:
        """Minimise the deviance plus the sum of `precision` times the squared weights."""
        sizes = np.einsum("ij,ij->j", self._columns, self._columns) / len(self._codes)
        least = _FAINT_PRECISION * np.maximum(sizes, 1e-20 * sizes.max())
        whole = np.kron(np.diag(np.maximum(precision, least)), self._each)

        def solve(curvature: Floats, working: Floats) -> tuple[Floats, float, Floats]:
            solved: Any = np.linalg.solve(curvature + whole, np.column_stack([working, curvature]))
            return solved[:, 0], float(np.trace(solved[:, 1:])), whole @ solved[:, 0]

        return self._iterate(solve, 1e-14)

    def averaged(self, free: int, roots: Floats, log_odds: Floats) -> Solution:
        """Average over priors and their sizes, each by its evidence at the present quadratic approximation.

        The first `free` columns have no prior. Under prior k, the others' weights are `roots[k]` times
        independent normals, and give log odds of variance 1 at size 1.
        """
        free, roots = free * len(self._each), np.kron(roots, self._each).astype(float)
        # The share of the latent variance that the curves explain has a Beta(1/2, 1/2) prior.
        belief = log_odds[:, None] + np.log(np.sqrt(_SIGNALS) / (_SIGNALS + _NOISE))

        def solve(curvature: Floats, working: Floats) -> tuple[Floats, float, Floats]:
            across = np.column_stack([curvature[:free, free:], working[:free]])
            given = np.linalg.solve(curvature[:free, :free] + _FAINT_PRECISION * np.eye(free), across)
            left = np.column_stack([curvature[free:, free:], working[free:]]) - across[:, :-1].T @ given
            sizes, turns = np.linalg.eigh(roots.mT @ left[:, :-1] @ roots)
            sizes, directions = sizes.clip(0)[:, None], roots @ turns
            pulls = (left[:, -1] @ directions)[:, None]
            variances = _SIGNALS[:, None] / (1 + sizes * _SIGNALS[:, None])
            evidence = belief + (pulls**2 * variances - np.log1p(sizes * _SIGNALS[:, None])).sum(axis=2) / 2
            shares = np.exp(evidence - evidence.max())
            mean = (shares[..., None] / shares.sum() * variances).sum(axis=1)
            rest = np.einsum("kcj,kj->c", directions, mean * pulls[:, 0])
            weights = np.append(given[:, -1] - given[:, :-1] @ rest, rest)
            return weights, free + float(np.sum(mean * sizes[:, 0])), working - curvature @ weights

        return self._iterate(solve, 1e-3)

    def _iterate(
        self, solve: Callable[[Floats, Floats], tuple[Floats, float, Floats]], close: float
    ) -> Solution:
        """Take Newton's steps. `solve` gives the next weights, their df, and the penalty's gradient there."""
        weights = np.zeros(self._columns.shape[1] * len(self._each))
        gradient, curvature = self._derivatives(weights)
        for _step in tracked(range(_MOST_STEPS)):
            goal, df, pull = solve(curvature, curvature @ weights + gradient)
            step = goal - weights
            if step @ curvature @ step < close:
                break
            for _halving in range(20):
                gradient, later = self._derivatives(weights + step)
                # Far past the top, the likelihood falls faster than the approximation knows.
                if (gradient - pull) @ step > -max(float(step @ curvature @ step), 1):
                    break
                step /= 2
            weights, curvature = weights + step, later
        return Solution(goal.reshape(-1, len(self._each)), df, curvature)

    def _derivatives(self, weights: Floats) -> tuple[Floats, Floats]:
        width, count = self._columns.shape[1], len(self._each)
        gradient, curvature = np.zeros((width, count)), np.zeros((width, count, width, count))
        for start in range(0, len(self._codes), _BLOCK):
            columns, codes = self._columns[start : start + _BLOCK], self._codes[start : start + _BLOCK]
            chances = softmax(columns @ weights.reshape(width, count) @ self._contrasts)
            expected = chances @ self._contrasts.T
            gradient += columns.T @ (self._contrasts.T[codes] - expected)
            for j, k in zip(*np.triu_indices(count), strict=True):
                spread = chances @ (self._contrasts[j] * self._contrasts[k]) - expected[:, j] * expected[:, k]
                curvature[:, j, :, k] += columns.T @ (spread[:, None] * columns)
                curvature[:, k, :, j] = curvature[:, j, :, k]
        return gradient.ravel(), curvature.reshape(gradient.size, -1)
