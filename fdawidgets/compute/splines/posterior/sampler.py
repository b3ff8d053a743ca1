"""Many short Markov chains over the prior's settings, which move in step so that each move is one solve."""

from __future__ import annotations

import numpy as np

from fdawidgets.compute.splines.posterior import prior
from fdawidgets.compute.splines.posterior.model import Model
from fdawidgets.core.checks import Floats

_DEATH_CHANCE = 0.25
# While the chains settle, one that falls this far behind in log posterior restarts from a better one.
_STRAGGLING, _LAYOUT_GRACE = 2.0, 3.0


class Chains:
    """Metropolis-Hastings chains. Each move edits a copy of the states and returns its log Hastings ratio."""

    def __init__(
        self, model: Model, states: Floats, rng: np.random.Generator, *, correlations: tuple[float, float]
    ) -> None:
        self.states, self._rng, self._turn = states, rng, 0
        self._all = np.arange(len(states))
        self._correlations = correlations
        self.retarget(model)
        self._moves = [self._reshape, self._move_burst, self._move_burst] * 2
        if len(model.bases) > 1 or model.jumps or prior.correlations(states).any():
            self._moves.append(self._switch)
        if len(model.bases) > 1:
            self._moves[2::3] = [self._switch] * 2

    def retarget(self, model: Model) -> None:
        self.model, self.scores = model, model.scores(self.states)

    def advance(self) -> None:
        proposed = self.states.copy()
        hastings = self._moves[self._turn % len(self._moves)](proposed)
        scores = self.model.scores(proposed)
        taken = scores + hastings + self._rng.exponential(size=len(scores)) > self.scores
        self.states[taken], self.scores[taken] = proposed[taken], scores[taken]
        self._turn += 1

    def thin(self, count: int) -> None:
        """Keep the best `count` chains."""
        best = np.sort(np.argsort(-self._standings(), kind="stable")[:count])
        self.states, self.scores, self._all = self.states[best], self.scores[best], np.arange(count)

    def drop_stragglers(self) -> None:
        behind = self._standings() < self.scores.max() - _STRAGGLING
        if behind.any():
            ahead = np.flatnonzero(~behind)
            sources = ahead[self._rng.integers(len(ahead), size=behind.sum())]
            self.states[behind], self.scores[behind] = self.states[sources], self.scores[sources]

    def _standings(self) -> Floats:
        """Return the scores, raised for layouts that trail only a little, lest luck wipe one out."""
        if len(self.model.bases) == 1:
            return self.scores
        layouts, tops = self.states[:, prior.LAYOUT].astype(int), np.full(len(self.model.bases), -np.inf)
        np.maximum.at(tops, layouts, self.scores)
        standings: Floats = self.scores + np.minimum(tops.max() - tops[layouts], _LAYOUT_GRACE)
        return standings

    def _steps(self, columns: int, chance: float) -> Floats:
        """Return step sizes up to 1: 0 for most columns, and of one random order of size in each chain."""
        draws = self._rng.random((len(self._all), columns + 1))
        moved = draws[:, 1:] <= np.maximum(draws[:, 1:].min(axis=1, keepdims=True), chance)
        steps: Floats = moved * 0.15 ** draws[:, :1]
        return steps

    def _nudged(self, normals: Floats, steps: Floats) -> Floats:
        """Return a step that leaves the standard normal law as it is."""
        return np.sqrt(1 - steps**2) * normals + steps * self._rng.standard_normal(steps.shape)

    def _reshape(self, states: Floats) -> Floats | float:
        steps = self._steps(prior.LAYOUT, 0.35)
        steps[:, prior.PITCH] *= self._rng.random(len(states)) ** 2
        normal = slice(prior.RINGING, prior.BEND + 1)
        states[:, normal] = self._nudged(states[:, normal], steps[:, normal])
        walks = [prior.DETAIL, prior.PITCH, prior.CORRELATION]
        states[:, walks] += steps[:, walks] * self._rng.standard_normal((len(states), 3)) * [0.4, 1.5, 0.25]
        states[:, prior.CORRELATION] = _reflected(states[:, prior.CORRELATION], *self._correlations)
        return 0.0

    def _move_burst(self, states: Floats) -> Floats | float:
        bursts, slots = prior.bursts(states), self._rng.integers(prior.BURSTS, size=len(states))
        chosen = bursts[self._all, slots]
        born = chosen[:, 0] == 0
        dead = ~born & (self._rng.random(len(states)) < _DEATH_CHANCE)
        steps = self._steps(3, 0.5) * [0.15, 0.8, 0.8]
        steps[born] = 1
        chosen[:, 0], chosen[:, 1:] = ~dead, self._nudged(chosen[:, 1:], steps)
        bursts[self._all, slots] = chosen
        # A burst takes over work from the rest of the curve, so the two change together.
        states[:, prior.FLOOR] = self._nudged(states[:, prior.FLOOR], 0.4 * (born | dead))
        hastings: Floats = np.log(_DEATH_CHANCE) * (1.0 * born - dead)
        return hastings

    def _switch(self, states: Floats) -> Floats | float:
        """Redraw the correlation or the layout, or flip one jump."""
        count, layouts, jumps = len(states), len(self.model.bases), len(self.model.jumps)
        columns = [prior.CORRELATION] + [prior.LAYOUT] * 2 * (layouts > 1)
        chosen = self._rng.choice(columns + list(range(prior.FIRST_JUMP, prior.FIRST_JUMP + jumps)), count)
        others = 1 - states
        others[:, prior.CORRELATION] = self._rng.uniform(*self._correlations, count)
        others[:, prior.LAYOUT] = self._rng.integers(layouts, size=count)
        states[self._all, chosen] = others[self._all, chosen]
        states[:, prior.DETAIL] += self._rng.normal(0, 0.1, count)
        return 0.0


def _reflected(values: Floats, low: float, high: float) -> Floats:
    return np.maximum(high - np.abs(high - low - np.abs(values - low)), low)
