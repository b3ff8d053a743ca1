"""Complete the curves that have holes: a curve bridges its short gaps itself, and borrows the rest."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from fdawidgets.compute.functional.design import Design, blocks
from fdawidgets.compute.functional.learning import learn
from fdawidgets.compute.functional.population import Gaps, Guesser, Population
from fdawidgets.core.checks import Floats
from fdawidgets.core.progress import tracked

SHORT, MIDDLING = 1, 2
# From one measurement to the next, in basis functions. A curve's own points determine it across a short gap.
_SHORT_SPAN, _MIDDLING_SPAN = 0.6, 2.5
_SPARSE_POINTS = 30


class Sample:
    """Measurements in the order of a rising grid, and the population that they come from.

    `teacher` is the sample that the population is learnt from, if that is another.
    """

    def __init__(self, values: Floats, grid: Floats, teacher: Sample | None = None) -> None:
        if (grid[1:] < grid[:-1]).any():
            order = np.argsort(grid, kind="stable")
            values, grid = values.take(order, axis=1), grid[order]
        self.values, self.grid = values, grid
        self._teacher = teacher
        missing = np.isnan(values)
        self.counts = np.full(len(values), len(grid)) - (missing.sum(axis=1) if missing.any() else 0)
        self.holed, self.total = self.counts < len(grid), int(self.counts.sum())
        # These have too few points for any detail of their own, so they are conditional means throughout.
        self.sparse = self.holed & (self.counts < min(len(self.teacher.grid) / 2, _SPARSE_POINTS))

    @property
    def teacher(self) -> Sample:
        return self._teacher or self

    @cached_property
    def population(self) -> Population:
        return learn(self.values, self.grid) if self.teacher is self else self.teacher.population

    @cached_property
    def guesser(self) -> Guesser:
        return Guesser(self.population, self.grid)

    @cached_property
    def completed(self) -> Floats:
        """The measurements, with a conditional mean in each gap."""
        if not self.holed.any():
            return self.values
        width = max(4 * len(self.grid), self.population.modes.size**2)
        completed, holed = self.values.copy(), np.flatnonzero(self.holed)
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

    def gap_kinds(self, design: Design) -> np.typing.NDArray[np.uint8]:
        """Return SHORT or MIDDLING for each value in such a gap, as this basis sees it, and else 0."""
        kinds, holed = np.zeros(self.values.shape, np.uint8), np.flatnonzero(self.holed & ~self.sparse)
        if not len(holed):
            return kinds
        gram = design.grams(np.ones((1, len(self.grid))))[:, :, 0]
        leverages = design.variances(np.linalg.pinv(gram, hermitian=True).astype(float))
        carried = np.concatenate([[0, 0], leverages.cumsum(), [leverages.sum()]])
        middles = (carried[:-1] + carried[1:]) / 2
        for block in blocks(len(holed), 4 * len(self.grid)):
            gaps = Gaps(np.isnan(self.values[holed[block]]))
            spans = middles[gaps.after + 1] - middles[gaps.before + 1]
            at_end = (gaps.before < 0) | (gaps.after == len(self.grid))
            middling = spans < _MIDDLING_SPAN - at_end
            kinds[holed[block][gaps.rows], gaps.columns] = np.where(
                spans < _SHORT_SPAN, SHORT, MIDDLING * middling
            )
        return kinds
