"""Complete the curves that have holes: a curve bridges its short gaps itself, and borrows the rest."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from fdawidgets.compute.functional.design import Design, blocks
from fdawidgets.compute.functional.population import Gaps, Guesser, Population, learn
from fdawidgets.core.checks import Floats
from fdawidgets.core.progress import tracked

Mask = np.typing.NDArray[np.bool_]

# A gap is short if its points, with one neighbour, carry less than this part of one basis function.
_SHORT_GAP = 0.6
_SPARSE_POINTS = 30


class Sample:
    """Measurements in the order of a rising grid, and the population that they come from.

    `teacher` is the sample that the population is learnt from, if that is another.
    """

    def __init__(self, values: Floats, grid: Floats, teacher: Sample | None = None) -> None:
        order = np.argsort(grid, kind="stable")
        self.values, self.grid = (
            (values, grid) if (np.diff(grid) >= 0).all() else (values.take(order, axis=1), grid[order])
        )
        self.teacher = teacher or self
        missing = np.isnan(values)
        self.counts = np.full(len(values), len(grid)) - (missing.sum(axis=1) if missing.any() else 0)
        self.holed = self.counts < len(grid)
        # These have too few points for any detail of their own, so they are conditional means throughout.
        self.sparse = self.holed & (self.counts < min(len(self.teacher.grid) / 2, _SPARSE_POINTS))

    @cached_property
    def population(self) -> Population:
        return learn(self.values, self.grid) if self.teacher is self else self.teacher.population

    @cached_property
    def guesser(self) -> Guesser:
        return self.population.on(self.grid)

    @cached_property
    def completed(self) -> Floats:
        """The measurements, with a conditional mean in each gap."""
        if not self.holed.any():
            return self.values
        completed, holed = self.values.copy(), np.flatnonzero(self.holed)
        width = max(4 * len(self.grid), self.population.modes.size**2)
        for block in tracked(blocks(len(holed), width)):
            rows = holed[block]
            means, dense = self.guesser.means(self.values[rows]), ~self.sparse[rows]
            completed[rows[~dense]] = means[~dense]
            if dense.any():
                rows, means = rows[dense], means[dense]
                residuals = self.values[rows] - means
                gaps = Gaps(np.isnan(residuals))
                guesses = means[gaps.rows, gaps.columns] + self.guesser.carried(residuals, gaps)
                completed[rows[gaps.rows], gaps.columns] = guesses
        return completed

    def bridged(self, design: Design) -> Mask:
        """Return which values lie in gaps so short that the curve's own points determine this basis."""
        bridged, holed = np.zeros(self.values.shape, dtype=bool), np.flatnonzero(self.holed & ~self.sparse)
        if not len(holed):
            return bridged
        gram = design.grams(np.ones((1, len(self.grid))))[:, :, 0]
        leverages = design.variances(np.linalg.pinv(gram, hermitian=True).astype(float))
        carried = np.concatenate([[0, 0], leverages.cumsum(), [leverages.sum()]])
        middles = (carried[:-1] + carried[1:]) / 2
        for block in blocks(len(holed), 4 * len(self.grid)):
            gaps = Gaps(np.isnan(self.values[holed[block]]))
            short = middles[gaps.after + 1] - middles[gaps.before + 1] < _SHORT_GAP
            bridged[holed[block][gaps.rows], gaps.columns] = short
        return bridged
