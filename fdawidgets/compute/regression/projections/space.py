"""The few dimensions in which a projection search works."""

from __future__ import annotations

import math

import numpy as np

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.regression.projections.elimination import Eliminations, Target, eliminate_stack
from fdawidgets.compute.regression.projections.pool import Pool
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.checks import Floats, Indices

_MARGIN = 1000


class SearchSpace:
    """The regression in the dimensions that the pool's basis sees of the curves, so free of n."""

    def __init__(self, sample: Sample, basis: Basis, rule: str) -> None:
        self.sample, self._rule = sample, rule
        # What the axes leave out must be slight beside any projection, or the scores would miss its part.
        self._floor = max(sample.floor, _MARGIN * sample.dropped)
        seen = sample.seen_in(basis)
        self.rank, self._loadings = len(seen.spreads), seen.loadings
        squares = seen.outside + float(seen.effects @ seen.effects)
        length = math.sqrt(squares)
        outside = seen.outside / squares if squares else 1.0
        self.target = Target(seen.effects / (length or 1), outside, length, sample.spare + 1)
        # The share of y's variance that the covariates leave.
        self.left = squares / sample.total if sample.base_df > 1 and sample.total else 1.0

    def eliminate(self, pool: Pool, members: Indices) -> Eliminations:
        count, size = members.shape
        coordinates = pool.coordinates(members.T.ravel()).reshape(size, count, -1)
        return eliminate_stack(self._loadings @ coordinates.mT, self.target, self._rule, self._floor)

    def scores(self, done: Eliminations) -> Floats:
        """Return the adjusted R² of each subset's whole model, covariates included."""
        partial = done.adjusted_r2[done.chosen, np.arange(len(done.chosen))]
        return 1 - (1 - partial) * self.left * (len(self.sample.y) - 1) / self.sample.spare
