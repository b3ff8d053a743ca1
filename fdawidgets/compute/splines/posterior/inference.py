"""From readings to their posterior: a survey, then chains that take turns with the noise."""

from __future__ import annotations

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.splines.posterior.model import Model
from fdawidgets.compute.splines.posterior.noise import Noise, first_noise, next_noise
from fdawidgets.compute.splines.posterior.pilot import survey
from fdawidgets.compute.splines.posterior.readings import Readings
from fdawidgets.compute.splines.posterior.sampler import Chains
from fdawidgets.compute.splines.posterior.summary import Summary
from fdawidgets.core.checks import Floats

_CHAINS = 24
# The moves before each new look at the noise, then those that are averaged.
_SETTLING, _SAMPLING, _THINNING = (9, 12), 20, 4
_SURVEY_SHARE = 0.2


class Posterior(NamedTuple):
    model: Model
    summary: Summary
    noise: Noise


def infer(readings: Readings, seed: int) -> Generator[float, None, Posterior]:
    """Yield the share done, and return the posterior."""
    noise, rng = first_noise(readings), np.random.default_rng(seed)
    yield 0.0
    pilot = yield from survey(readings, noise.weights, _SURVEY_SHARE)
    chains = Chains(pilot.model, pilot.draw(_CHAINS, rng), rng)
    shares = iter(
        np.linspace(_SURVEY_SHARE, 1, sum(_SETTLING) + len(_SETTLING) + _SAMPLING, endpoint=False).tolist()
    )
    for moves in _SETTLING:
        for _move in range(moves):
            yield next(shares)
            chains.advance()
            chains.drop_stragglers()
        yield next(shares)
        model, noise = _reweighted(chains.model, chains.states, noise)
        chains.retarget(model)
    kept = []
    for move in range(1, _SAMPLING + 1):
        chains.advance()
        if move % _THINNING == 0:
            kept.append(chains.states.copy())
        yield next(shares)
    return Posterior(chains.model, Summary(chains.model, np.vstack(kept)), noise)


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
    return Model(readings, model.groups, noise.weights, model.bases, jumps), noise
