"""A first look on a grid of simple states, to choose the layouts, the number of knots and candidate jumps."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from fdawidgets.compute.splines.posterior import banded, prior
from fdawidgets.compute.splines.posterior.jumps import Jump
from fdawidgets.compute.splines.posterior.layouts import layouts_for
from fdawidgets.compute.splines.posterior.model import Basis, Model
from fdawidgets.compute.splines.posterior.readings import Readings, group
from fdawidgets.compute.splines.posterior.rhythm import find_rhythm
from fdawidgets.core.checks import Floats, Indices

_FEWEST_INTERVALS, _USUAL_INTERVALS, _MOST_INTERVALS = 20, 72, 4000
# Each correlation on the grid stands for this much of the prior's range.
_CORRELATIONS = np.array([[-1.5, -prior.CORRELATION_RANGE[0]], [0.3, 0.45], [0.6, 0.3], [0.87, 0.23]])
# Pitch less detail, and ringing: a curve with no period, and one that rings.
_SHAPES = ((0.0, 0.3), (-0.6, 1.3))
# For a known period: each detail less pitch, and each ringing.
_TUNED_SHAPES = ((-2.5, -1.8, -1.1, -0.4, 0.4), (1.7, 2.3, 2.75))
# With more groups than this, a test of whiteness can tell correlated noise from fine detail.
LONG_SERIES = 500
_MOST_JUMPS, _JUMP_TRIALS, _LEAST_BESIDE_JUMP = 12, 48, 4
# In log evidence: what finer knots must gain, and how far a jump or a layout may trail and still be kept.
_FINER_GAIN, _JUMP_SLACK, _LAYOUT_SLACK, _CLOSE = 2.0, 2.0, 8.0, 2.0


class Pilot:
    """A model's scores on a grid of states without bursts.

    Unless `correlated`, the noise is independent. If the model has a rhythm, some states ring with it.
    """

    def __init__(self, model: Model, *, correlated: bool, least_detail: float = 0.7) -> None:
        self.model, cycles = model, model.rhythm.cycles
        details = np.log(2.0 * model.intervals) - 0.6 * np.arange(20)
        details = details[details >= np.log(least_detail)]
        shapes = [(detail, detail + pitch, ringing) for detail in details for pitch, ringing in _SHAPES]
        if 0 < cycles < model.intervals / 2.5:
            pitch = np.log(2 * cycles)
            shapes += [(pitch + detail, pitch, ringing) for detail, ringing in product(*_TUNED_SHAPES)]
        correlations, masses = _CORRELATIONS[: None if correlated else 1].T
        picks = np.indices((len(model.bases), len(masses), len(shapes))).reshape(3, -1)
        self.states = states = np.zeros((picks.shape[1], prior.FIRST_JUMP + len(model.jumps)))
        states[:, prior.LAYOUT], states[:, prior.FIRST_JUMP :] = picks[0], 1
        states[:, prior.CORRELATION] = correlations[picks[1]]
        states[:, : prior.RINGING + 1] = np.array(shapes)[picks[2]]
        self.scores = model.scores(states) + np.log(masses)[picks[1]]
        self.evidence = float(np.logaddexp.reduce(self.scores))
        self.best = states[self.scores.argmax()]
        self.best_independent = states[np.where(picks[1], -np.inf, self.scores).argmax()]

    def with_parts(self, bases: Sequence[Basis], jumps: Sequence[Jump], least_detail: float = 0.7) -> Pilot:
        model = self.model.with_parts(bases, jumps)
        rivalled = self.scores[prior.correlations(self.states) > 0] > self.evidence - _LAYOUT_SLACK
        return Pilot(model, correlated=bool(rivalled.any()), least_detail=least_detail)

    @property
    def is_cramped(self) -> bool:
        """Whether the best state's detail comes near the spacing of the knots."""
        return bool(self.best[prior.DETAIL] > np.log(self.model.intervals / 4))

    @cached_property
    def pattern(self) -> float:
        return self.model.pattern(self.best)

    def starts(self, count: int, rng: np.random.Generator, *, with_jumps: bool) -> Floats:
        """Return states to start from: the grid's better ones, most with bursts where the curve bends."""
        from scipy.special import ndtri

        states = self.states[_spread_over(np.exp((self.scores - self.scores.max()) * 0.7), count, rng)]
        states[:, prior.FIRST_JUMP :] = with_jumps
        white = self.best_independent.copy()
        white[prior.FIRST_JUMP :] = with_jumps
        bends = np.diff(self.model.coefficients(self.model.solve(white[None]))[0], 2) ** 2 + 1e-300
        bursts = prior.bursts(states)
        numbers = np.arange(count) % (prior.BURSTS)
        bursts[:, :, 0] = np.arange(prior.BURSTS) < numbers[:, None]
        bursts[:, :, 2:] = rng.normal(0, 0.7, (count, prior.BURSTS, 2))
        knots = _spread_over(bends, count * prior.BURSTS, rng).reshape(count, -1)
        bursts[:, :, 1] = ndtri((knots / self.model.intervals).clip(0.005, 0.995))
        # A state that is tuned to a period must stay so.
        tuned = states[:, prior.RINGING] > _SHAPES[-1][1]
        jitter = rng.normal(0, [0.1, 0.3, 0.6, 0.6, 0.6, 0.6, 0.6], (count, prior.CORRELATION))
        jitter[:, prior.FLOOR] *= np.where(numbers, 2.5, 1)
        jitter[tuned, prior.PITCH : prior.FLOOR + 1] = 0
        jitter[tuned, prior.PACE] = -1.6
        states[:, : prior.CORRELATION] += jitter
        return states


def _spread_over(chances: Floats, count: int, rng: np.random.Generator) -> Indices:
    """Return `count` indices in random order, each as often as its share of the chances."""
    return np.searchsorted(chances.cumsum(), (rng.permutation(count) + 0.5) / count * chances.sum())


def survey(readings: Readings, weights: Floats, share: float) -> Generator[float, None, list[Pilot]]:
    """Return the models worth sampling. Between solves, yield `share` as the share done.

    On the grid, fine detail can pass for correlated noise. So where that wins, independent noise is a rival.
    """
    groups = group(readings, weights)
    intervals = min(max(len(groups.u) - 2, _FEWEST_INTERVALS), _USUAL_INTERVALS)
    bases = [Basis(layout, intervals, groups) for layout in layouts_for(readings.distinct)]
    model = Model(readings, groups, weights, bases, [])
    yield share
    plain = np.zeros(prior.FIRST_JUMP)
    plain[: prior.PITCH + 1] = np.log(4)
    residuals = model.residuals(model.solve(plain[None]), plain)
    model.rhythm = find_rhythm(groups.u, residuals * model.group_weights)
    first = yield from _refined(Pilot(model, correlated=not model.rhythm.overtone), share)
    if first.best[prior.CORRELATION] <= 0 or (len(groups.u) > LONG_SERIES and not first.pattern):
        return [first]
    return [first, (yield from _refined(Pilot(model, correlated=False), share))]


def _refined(pilot: Pilot, share: float) -> Generator[float, None, Pilot]:
    """Return the pilot with its candidate jumps, enough knots, and only the likely layouts."""
    groups, bases, intervals = pilot.model.groups, pilot.model.bases, pilot.model.intervals
    most = min(len(groups.u) - 2, _MOST_INTERVALS)
    # The even layout stays in the running: it may only lack knots.
    bases = list(dict.fromkeys([bases[0], *_likely_bases(pilot)]))
    if len(bases) < len(pilot.model.bases):
        pilot = pilot.with_parts(bases, [])
    best = coarse = latest = yield from _add_jumps(pilot, share)
    while 1.3 * intervals < most and (
        intervals < 5 * max(pilot.model.rhythm) or (latest is best and best.is_cramped) or best.pattern
    ):
        intervals = min(2 * intervals, most)
        layouts = {id(basis.layout): basis.layout for basis in (bases[0], *_likely_bases(best, _CLOSE))}
        finer = [Basis(layout, intervals, groups) for layout in layouts.values()]
        latest = best.with_parts(finer, best.model.jumps, least_detail=intervals / 10)
        if latest.evidence > best.evidence + _FINER_GAIN:
            best = latest
        yield share
    likely = _likely_bases(best)
    if best is not coarse:
        return (yield from _add_jumps(best.with_parts(likely, []), share))
    return best if len(likely) == len(best.model.bases) else best.with_parts(likely, best.model.jumps)


def _likely_bases(pilot: Pilot, slack: float = _LAYOUT_SLACK) -> list[Basis]:
    tops = pilot.scores.reshape(len(pilot.model.bases), -1).max(axis=1)
    return [basis for basis, top in zip(pilot.model.bases, tops, strict=True) if top > tops.max() - slack]


def _add_jumps(pilot: Pilot, share: float) -> Generator[float, None, Pilot]:
    """Add the likeliest jump, again and again while the evidence does not clearly fall."""
    while len(pilot.model.jumps) < _MOST_JUMPS and (jump := _likeliest_jump(pilot)):
        yield share
        trial = pilot.with_parts(pilot.model.bases, [*pilot.model.jumps, jump])
        if trial.evidence < pilot.evidence - _JUMP_SLACK:
            break
        pilot = trial
    return pilot


def _likeliest_jump(pilot: Pilot) -> Jump | None:
    model = pilot.model
    u, weights = model.groups.u, model.group_weights
    if len(u) < 4 * _LEAST_BESIDE_JUMP:
        return None
    state = pilot.best_independent
    solution = model.solve(state[None])
    # A step that ends at group i meets the residuals in their running sum.
    sums = (model.residuals(solution, state) * weights).cumsum()[:-1]
    allowed = np.zeros(len(sums), dtype=bool)
    allowed[_LEAST_BESIDE_JUMP - 1 : 1 - _LEAST_BESIDE_JUMP] = True
    for jump in model.jumps:
        gap = int(np.searchsorted(u, jump.middle)) - 1
        allowed[max(gap - 2, 0) : gap + 3] = False
    gaps = np.sort(np.argsort(-(sums**2) / (weights[1:] + weights[:-1]) * allowed)[:_JUMP_TRIALS])
    basis = model.bases[int(state[prior.LAYOUT])]
    cells = np.searchsorted(gaps, np.arange(len(u))) * basis.size + basis.first + np.arange(4)[:, None]
    crosses = np.bincount(cells.ravel(), (basis.values * weights).ravel(), (len(gaps) + 1) * basis.size)
    divided = banded.solve(solution.factors, crosses.reshape(-1, 1, basis.size).cumsum(axis=0)[:-1])
    unexplained = np.maximum(weights.cumsum()[gaps] - (divided**2).sum(axis=(1, 2)), 1e-9)
    gains = sums[gaps] ** 2 / unexplained / solution.noise * allowed[gaps]
    gap = gaps[gains.argmax()]
    return Jump(u[gap : gap + 2], np.array([0.0, 1.0])) if gains.max() > 6 else None
