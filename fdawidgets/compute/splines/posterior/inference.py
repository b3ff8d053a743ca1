"""From readings to their posterior: a survey, then chains that take turns with the noise."""

from __future__ import annotations

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.splines.posterior.model import Model
from fdawidgets.compute.splines.posterior.noise import Noise, first_noise, next_noise
from fdawidgets.compute.splines.posterior.pilot import Pilot, survey
from fdawidgets.compute.splines.posterior.prior import CORRELATION_RANGE
from fdawidgets.compute.splines.posterior.readings import Readings
from fdawidgets.compute.splines.posterior.sampler import Chains
from fdawidgets.compute.splines.posterior.summary import Summary
from fdawidgets.core.checks import Floats

_CHAINS, _STARTS = 16, 96
# The moves of the rivals, those between the two looks at the noise, and those that are averaged.
_CONTEST, _SETTLING, _SAMPLING, _THINNING = 14, 10, 16, 4
_SURVEY_SHARE, _CONTEST_SHARE = 0.15, 0.4


class Posterior(NamedTuple):
    model: Model
    summary: Summary
    noise: Noise


def infer(readings: Readings, seed: int) -> Generator[float, None, Posterior]:
    """Yield the share done, and return the posterior."""
    noise, rng = first_noise(readings), np.random.default_rng(seed)
    yield 0.0
    chains = yield from _contest((yield from survey(readings, noise.weights, _SURVEY_SHARE)), rng)
    kept = []
    for move, share in enumerate(np.linspace(_CONTEST_SHARE, 1, _SETTLING + _SAMPLING, endpoint=False)):
        if move in (0, _SETTLING):
            model, noise = _reweighted(chains.model, chains.states, noise)
            chains.retarget(model)
        yield float(share)
        chains.advance()
        if move < _SETTLING:
            chains.drop_stragglers()
        elif (move - _SETTLING + 1) % _THINNING == 0:
            kept.append(chains.states.copy())
    return Posterior(chains.model, Summary(chains.model, np.vstack(kept)), noise)


def _contest(pilots: list[Pilot], rng: np.random.Generator) -> Generator[float, None, Chains]:
    """Let each account of the data settle on its own, and return chains from the best.

    A chain cannot easily trade a narrow peak for two jumps, or for correlated noise.
    """
    entries = [(pilot, with_jumps) for pilot in pilots for with_jumps in range(1 + bool(pilot.model.jumps))]
    shares = np.linspace(_SURVEY_SHARE, _CONTEST_SHARE, len(entries) * _CONTEST, endpoint=False)
    rivals, levels = [], []
    for (pilot, with_jumps), mine in zip(entries, shares.reshape(-1, _CONTEST), strict=True):
        states = pilot.starts(_STARTS, rng, with_jumps=bool(with_jumps))
        # Correlated noise would swallow the overtones of a season.
        correlated = pilot is pilots[0] and not pilot.model.rhythm.overtone
        low, high = CORRELATION_RANGE
        chains = Chains(pilot.model, states, rng, correlations=(low, high * correlated))
        chains.thin(_CHAINS)
        for share in mine:
            yield float(share)
            chains.advance()
            chains.drop_stragglers()
        rivals.append(chains)
        levels.append(chains.scores.mean())
        if pilot is not pilots[-1]:
            # Correlated noise that leaves a pattern behind is hiding a part of the curve.
            levels[-1] -= pilot.model.pattern(chains.states[chains.scores.argmax()])
    best = int(np.argmax(levels))
    winner = rivals[best]
    kin = [rival for rival, (pilot, _) in zip(rivals, entries, strict=True) if pilot is entries[best][0]]
    winner.states = np.vstack([rival.states for rival in kin])
    winner.scores = np.concatenate([rival.scores for rival in kin])
    winner.thin(_CHAINS)
    return winner


def _reweighted(model: Model, states: Floats, noise: Noise) -> tuple[Model, Noise]:
    """Return the model with the noise, and the places of the jumps, that the states' residuals suggest."""
    readings, summary = model.readings, Summary(model, states[::2])
    residuals = readings.y - summary.mean(readings.u)
    leverages = summary.variance_within(readings.u) * model.weights / summary.noise
    rho = float(summary.correlations.mean())
    noise = next_noise(readings, noise, residuals, leverages, summary.doubt(readings.u), rho)
    jumps = [
        jump.relocated(readings, residuals, 1 / noise.variances, size / share) if share else jump
        for jump, size, share in zip(model.jumps, summary.jump_sizes, summary.jump_shares, strict=True)
    ]
    reweighted = Model(readings, model.groups, noise.weights, model.bases, jumps)
    reweighted.rhythm = model.rhythm
    return reweighted, noise
