"""How strongly groups differ in each of many measurements, under the real labels and under chance."""

from __future__ import annotations

from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.progress import tracked

SHUFFLES = 999
_NUMBERS_A_BLOCK = 40_000
_FEWEST_A_BLOCK = 16
_ROUNDING = 1e-12


class Labelling:
    """The curves' groups as codes from 0, and the sequence of their shuffles."""

    def __init__(self, codes: Indices, seed: int) -> None:
        self.codes, self.sizes, self._seed = codes, np.bincount(codes), seed
        self._block = max(_NUMBERS_A_BLOCK // max(len(codes), 200 * len(self.sizes)), _FEWEST_A_BLOCK)

    def shuffle(self, number: int) -> Indices:
        """Return the codes of one shuffle, counted from 0."""
        return self._shuffles(number - number % self._block)[number % self._block]

    def evidence(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the evidence in each column of standardized values, and (3, SHUFFLES, columns) by chance.

        Shuffling, the first kind of chance, is exact if the groups are alike in every way, but it mixes them.
        The others keep each group's spread: flipping its residuals' signs also keeps its roughness, and
        drawing from everyone's scaled residuals keeps their skew.
        """
        sizes, powers = self.sizes[:, None, None], _with_squares(values)
        means, variances = self._moments(self._members(self.codes[None]), powers)
        residuals, spreads = values - means[self.codes, 0], np.sqrt(np.maximum(variances, _ROUNDING))
        own = [residuals[self.codes == code] / size for code, size in enumerate(self.sizes)]
        scaled = _with_squares(residuals / spreads[self.codes, 0])
        rng, chance = np.random.default_rng([self._seed, 1]), []
        for first in tracked(range(0, SHUFFLES, self._block)):
            shuffled = self._moments(self._members(self._shuffles(first)), powers)
            signs = (rng.integers(2, size=(self._block, size), dtype=bool) * 2.0 - 1 for size in self.sizes)
            flipped = np.stack([sign @ rows for sign, rows in zip(signs, own, strict=True)])
            drawn, squares = self._moments(self._draws(rng), scaled)
            kinds = shuffled, (flipped, variances - flipped**2), (drawn * spreads, squares * variances)
            chance.append([_evidence(centres, around, sizes) for centres, around in kinds])
        return _evidence(means, variances, sizes)[0], np.concatenate(chance, axis=1)[:, :SHUFFLES]

    def _shuffles(self, first: int) -> Indices:
        rng = np.random.default_rng([self._seed, 2, first])
        return rng.permuted(np.tile(self.codes, (self._block, 1)), axis=1)

    def _members(self, codes: Indices) -> Floats:
        return (codes == np.arange(len(self.sizes))[:, None, None]).astype(float)

    def _draws(self, rng: np.random.Generator) -> Floats:
        """Return how often each group draws each curve, with replacement: (groups, block, curves)."""
        shape = len(self.sizes), self._block, len(self.codes)
        rows = self.codes * self._block + np.arange(self._block)[:, None]
        cells = rows * shape[2] + rng.integers(shape[2], size=shape[1:])
        return np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape).astype(float)

    def _moments(self, members: Floats, powers: Floats) -> tuple[Floats, Floats]:
        means, squares = members / self.sizes[:, None, None] @ powers[:, None]
        return means, squares - means**2


def _with_squares(values: Floats) -> Floats:
    return np.stack([values, values**2])


def _evidence(means: Floats, variances: Floats, sizes: Indices) -> Floats:
    """Return the root of the likelihood-ratio statistic for one mean, each group having its own variance.

    Unlike Welch's statistic, it cannot be made huge by a small group that happens to lie close together.
    """
    # Single precision is twice as fast, and plenty for ranking.
    single: list[Any] = [each.astype(np.float32) for each in (means, variances, sizes)]
    means, variances, totals = single
    variances, counts = np.maximum(variances, _ROUNDING), totals - 1.5
    common = (totals * means).sum(axis=0) / totals.sum()
    for _step in range(2):
        weights = counts / (variances + (means - common) ** 2)
        common = (weights * means).sum(axis=0) / weights.sum(axis=0)
    return np.sqrt((counts * np.log(1 + (means - common) ** 2 / variances)).sum(axis=0))
