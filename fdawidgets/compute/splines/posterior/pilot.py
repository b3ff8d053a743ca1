"""A first look on a grid of simple states, to choose the layouts, the number of knots and candidate jumps."""

from __future__ import annotations

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.splines.posterior import banded, prior
from fdawidgets.compute.splines.posterior.jumps import Jump
from fdawidgets.compute.splines.posterior.layouts import layouts_for
from fdawidgets.compute.splines.posterior.model import Basis, Model
from fdawidgets.compute.splines.posterior.readings import Readings, group
from fdawidgets.core.checks import Floats

_FEWEST_INTERVALS, _USUAL_INTERVALS, _ALWAYS_TRIED, _MOST_INTERVALS = 20, 56, 200, 4000
# Each correlation on the grid stands for this much of the prior's range.
_CORRELATIONS = {-1.5: -prior.CORRELATION_RANGE[0], 0.3: 0.45, 0.6: 0.3, 0.87: 0.23}
_MOST_JUMPS, _JUMP_TRIALS, _LEAST_BESIDE_JUMP = 12, 48, 4
# In log evidence: what finer knots must gain, and how far a jump or a layout may trail and still be kept.
_FINER_GAIN, _JUMP_SLACK, _LAYOUT_SLACK = 2.0, 2.0, 10.0
# The largest number of coefficients, over all states, in one solve.
BATCH = 60_000


class Pilot(NamedTuple):
    model: Model
    states: Floats
    scores: Floats

    @property
    def evidence(self) -> float:
        return float(np.logaddexp.reduce(self.scores))

    @property
    def best(self) -> Floats:
        state: Floats = self.states[self.scores.argmax()]
        return state

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Return states to start chains from, a little more varied than the grid's posterior."""
        chances = np.exp((self.scores - self.scores.max()) * 0.7).cumsum()
        states = self.states[np.searchsorted(chances, (np.arange(count) + 0.5) / count * chances[-1])]
        states[:, prior.DETAIL : prior.PITCH + 1] += rng.normal(0, 0.1, (count, 2))
        states[:, prior.RINGING : prior.BEND + 1] += rng.normal(0, 0.4, (count, 4))
        return states


def survey(readings: Readings, weights: Floats, share: float) -> Generator[float, None, Pilot]:
    """Return the model to sample, with its grid. Between solves, yield `share` as the share done."""
    groups = group(readings, weights)
    most = min(len(groups.u) - 2, _MOST_INTERVALS)
    intervals = min(max(most, _FEWEST_INTERVALS), _USUAL_INTERVALS)
    bases = [Basis(layout, intervals, groups) for layout in layouts_for(readings.distinct)]
    yield share
    best = yield from _add_jumps(_on_grid(Model(readings, groups, weights, bases, [])), share)
    coarse = latest = best
    while 1.3 * intervals < most and (intervals < _ALWAYS_TRIED or latest is best or _is_patterned(best)):
        intervals = min(2 * intervals, most)
        # Bins of a long series are too many to try on every layout.
        layouts = [basis.layout for basis in (bases if intervals < 500 else _likely_bases(best))]
        finer = [Basis(layout, intervals, groups) for layout in layouts]
        latest = _on_grid(best.model.with_parts(finer, best.model.jumps), least_detail=intervals / 10)
        if latest.evidence > best.evidence + _FINER_GAIN:
            best = latest
        yield share
    if best is not coarse:
        best = yield from _add_jumps(_on_grid(best.model.with_parts(_likely_bases(best), [])), share)
    likely = _likely_bases(best)
    return (
        best
        if len(likely) == len(best.model.bases)
        else _on_grid(best.model.with_parts(likely, best.model.jumps))
    )


def _on_grid(model: Model, least_detail: float = 0.7) -> Pilot:
    details = np.log(2.0 * model.intervals) - 0.5 * np.arange(20)
    details = details[details >= np.log(least_detail)]
    # Two shapes: a curve with no period, and one that rings.
    shapes = np.array([[0.0, 0.3], [-0.6, 1.4]])
    picks = np.indices((len(model.bases), len(_CORRELATIONS), len(shapes), len(details))).reshape(4, -1)
    states = np.zeros((picks.shape[1], prior.FIRST_JUMP + len(model.jumps)))
    states[:, prior.LAYOUT], states[:, prior.FIRST_JUMP :] = picks[0], 1
    states[:, prior.CORRELATION] = np.array(list(_CORRELATIONS))[picks[1]]
    states[:, [prior.PITCH, prior.RINGING]] = shapes[picks[2]]
    states[:, [prior.DETAIL, prior.PITCH]] += details[picks[3], None]
    batches = np.array_split(states, 1 + len(states) * model.intervals // BATCH)
    scores = np.concatenate([model.solve(batch).scores for batch in batches])
    return Pilot(model, states, scores + np.log(list(_CORRELATIONS.values()))[picks[1]])


def _likely_bases(pilot: Pilot) -> list[Basis]:
    tops = pilot.scores.reshape(len(pilot.model.bases), -1).max(axis=1)
    return [
        basis for basis, top in zip(pilot.model.bases, tops, strict=True) if top > tops.max() - _LAYOUT_SLACK
    ]


def _residuals(model: Model, state: Floats) -> tuple[Floats, Floats, float]:
    """Return one state's weighted residuals at the groups, its Cholesky factor and its noise variance."""
    solution, basis = model.solve(state[None]), model.bases[int(state[prior.LAYOUT])]
    smooth = (model.coefficients(solution)[0][basis.first + np.arange(4)[:, None]] * basis.values).sum(axis=0)
    residuals = model.columns[-1] - smooth - solution.jump_sizes[0] @ model.columns[:-1]
    return residuals * model.group_weights, solution.factors, float(solution.noise[0])


def _is_patterned(pilot: Pilot) -> bool:
    """Return whether neighbouring residuals agree more than chance allows."""
    scaled = _residuals(pilot.model, pilot.best)[0] / np.sqrt(pilot.model.group_weights)
    return bool(scaled[1:] @ scaled[:-1] * np.sqrt(len(scaled)) > 2 * (scaled @ scaled))


def _add_jumps(pilot: Pilot, share: float) -> Generator[float, None, Pilot]:
    """Add the likeliest jump, again and again while the evidence does not clearly fall."""
    while len(pilot.model.jumps) < _MOST_JUMPS and (jump := _likeliest_jump(pilot)):
        yield share
        trial = _on_grid(pilot.model.with_parts(pilot.model.bases, [*pilot.model.jumps, jump]))
        if trial.evidence < pilot.evidence - _JUMP_SLACK:
            break
        pilot = trial
    return pilot


def _likeliest_jump(pilot: Pilot) -> Jump | None:
    model = pilot.model
    u, weights = model.groups.u, model.group_weights
    if len(u) < 4 * _LEAST_BESIDE_JUMP:
        return None
    state = pilot.states[np.where(prior.correlations(pilot.states), -np.inf, pilot.scores).argmax()]
    residuals, factors, noise = _residuals(model, state)
    # A step that ends at group i meets the residuals in their running sum.
    sums = residuals.cumsum()[:-1]
    allowed = np.zeros(len(sums), dtype=bool)
    allowed[_LEAST_BESIDE_JUMP - 1 : 1 - _LEAST_BESIDE_JUMP] = True
    for jump in model.jumps:
        gap = int(np.searchsorted(u, jump.middle)) - 1
        allowed[max(gap - 2, 0) : gap + 3] = False
    gaps = np.sort(np.argsort(-(sums**2) / (weights[1:] + weights[:-1]) * allowed)[:_JUMP_TRIALS])
    basis = model.bases[int(state[prior.LAYOUT])]
    cells = np.searchsorted(gaps, np.arange(len(u))) * basis.size + basis.first + np.arange(4)[:, None]
    crosses = np.bincount(cells.ravel(), (basis.values * weights).ravel(), (len(gaps) + 1) * basis.size)
    divided = banded.solve(factors, crosses.reshape(-1, 1, basis.size).cumsum(axis=0)[:-1])
    unexplained = np.maximum(weights.cumsum()[gaps] - (divided**2).sum(axis=(1, 2)), 1e-9)
    gains = sums[gaps] ** 2 / unexplained / noise * allowed[gaps]
    gap = gaps[gains.argmax()]
    return Jump(u[gap : gap + 2], np.array([0.0, 1.0])) if gains.max() > 6 else None
