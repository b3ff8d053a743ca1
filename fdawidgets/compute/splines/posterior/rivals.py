"""Other accounts of a short series, with a smoother curve and stickier noise, which the band must take in.

The chains that give the mean settle on one account, and seldom cross to another. So here each of several
correlations gets chains of its own.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fdawidgets.compute.splines.posterior import prior
from fdawidgets.compute.splines.posterior.model import Basis, Model
from fdawidgets.compute.splines.posterior.pilot import LONG_SERIES
from fdawidgets.compute.splines.posterior.sampler import Chains
from fdawidgets.compute.splines.posterior.summary import Summary
from fdawidgets.core.checks import Floats

# Nearly even in Fisher's z, on which scale the data tell correlations apart equally well.
_CORRELATIONS = (0.4, 0.65, 0.8, 0.9, 0.96)
_CHAINS, _SETTLING, _SPREADING = 16, 10, 4
# Between these numbers of distinct x the rivals come to count. On fewer, any curve could be noise.
_SHORT_SERIES = (30, 50)
# Neighbours that are more knots apart than this have a gap between them.
_LONGEST_REACH = 6
# In log posterior, against the fit: the most that a rival is credited with, and where the search ends.
_GREATEST_LEAD, _HOPELESS = 3.0, -4.5
# A flexible curve can mimic the noise and so flatter its own account. Hence leads are tempered.
_TEMPERATURE, _LOG_ODDS = 3.0, -0.5
# Noise that passes for a curve still shows a mild correlation. Where even that trails, all rivals pay.
_MILD_CHARGE = 2.0


class Rivals:
    """The accounts that are plausible beside the one in `summary`; there may be none."""

    def __init__(self, model: Model, summary: Summary) -> None:
        self._grid = grid = summary.grid
        self._odds, self._errors = 0.0, np.zeros(len(grid))
        share = float(np.interp(len(model.groups.u), _SHORT_SERIES, (0, 1)))
        if share and len(model.groups.u) <= LONG_SERIES and not model.rhythm.overtone:
            for odds, rival in _accounts(model, summary):
                apart = rival.mean(grid) - summary.mean(grid)
                self._odds += share * odds
                self._errors += share * odds * (apart**2 + rival.variance_within(grid) + rival.doubt(grid))

    def widened(self, u: Floats, variances: Floats) -> Floats:
        """Return the fit's expected squared error over all accounts, but no less than its own `variances`."""
        mixed = (variances + np.interp(u, self._grid, self._errors)) / (1 + self._odds)
        return np.maximum(variances, mixed)


def _accounts(model: Model, summary: Summary) -> Iterator[tuple[float, Summary]]:
    """Yield the odds against the fit, and the curves, for each correlation in rising order."""
    # The fit's own states carry its seed.
    rng, level = np.random.default_rng(0), model.scores(summary.states).mean()
    model, states = _fully_linked(model), summary.states[:: len(summary.states) // _CHAINS]
    log_odds, own = _LOG_ODDS, summary.correlations.mean()
    for rho in _CORRELATIONS:
        starts = np.vstack([states, _smoother(summary.states, rng)])
        starts[:, prior.CORRELATION] = rho
        chains = Chains(model, starts, rng, correlations=(rho, rho))
        chains.thin(_CHAINS)
        for move in range(_SETTLING + _SPREADING):
            chains.advance()
            if move < _SETTLING:
                chains.drop_stragglers()
        states = chains.states
        # However well it scores, noise that leaves a pattern behind is hiding a part of the curve.
        lead = min(chains.scores.mean() - level, _GREATEST_LEAD) - model.pattern(
            states[chains.scores.argmax()]
        )
        if own < rho == _CORRELATIONS[0]:
            log_odds += _MILD_CHARGE * min(lead, 0)
        yield float(np.exp(lead / _TEMPERATURE + log_odds)), Summary(model, states)
        if lead < _HOPELESS and rho > own:
            return


def _fully_linked(model: Model) -> Model:
    """Return the model with noise that stays correlated across the wider steps of uneven x."""
    reach = int(np.clip(max(np.diff(basis.first).max() for basis in model.bases), 1, _LONGEST_REACH))
    bases = [Basis(basis.layout, basis.intervals, model.groups, reach=reach) for basis in model.bases]
    return model.with_parts(bases, model.jumps)


def _smoother(states: Floats, rng: np.random.Generator) -> Floats:
    """Return the states with less detail and fewer bursts and jumps; every other one in a fresh shape."""
    states = states.copy()
    fresh, count = states[::2], len(states)
    shapes = fresh[:, prior.RINGING : prior.BEND + 1]
    shapes[:], fresh[:, prior.PITCH] = rng.normal(0, 0.5, shapes.shape), fresh[:, prior.DETAIL]
    drops = rng.random(count) ** 2 * np.maximum(states[:, prior.DETAIL], 0.5)
    states[:, [prior.DETAIL, prior.PITCH]] -= drops[:, None]
    states[:, prior.FLOOR] *= rng.uniform(1, 2, count)
    for switches in (prior.bursts(states)[:, :, 0], states[:, prior.FIRST_JUMP :]):
        switches *= rng.random(switches.shape) < 0.6
    return states
