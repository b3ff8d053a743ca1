"""What the data say of β, averaged over how large and how smooth it may be.

The default fits, the bands and the prediction intervals all come from here.
"""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.core.checks import Floats, Indices

if TYPE_CHECKING:
    from fdawidgets.compute.regression.sample import Seen


class Shape(NamedTuple):
    """A prior's SD for β's j-th smoothest direction: it rises as a power of j, and past a corner it falls."""

    corner: float
    fall: float
    rise: float = 0
    # So many of the directions in which the curves vary most are expected to matter no more than the next.
    levelled: int = 0


ANY_SHAPE = (
    *(Shape(1, fall) for fall in (0, 0.5, 1, 2)),  # from ridge to a roughness penalty
    Shape(16, 2),
    *(Shape(1, 0.5, levelled=count) for count in (6, 12, 18)),  # for a y that hides in small components
)
_LEVELLED_ODDS = 0.2
# The last allows for a wavy β that is large where the curves vary little.
SMOOTH_SHAPES = (Shape(4, 2), Shape(8, 3), Shape(16, 3), Shape(8, 3, rise=2))
# No prior is quite true, so the evidence counts at this power and more of them share the weight.
_TRUST = 0.5
_DECADES_A_STEP = 0.25
_MOST_LOG_SIGNAL = 13
_EXACT_FIT = 1e-26


class Priors:
    """A regression decomposed under each prior, ready for any response and every λ."""

    def __init__(self, basis: Basis, seen: Seen, spare: int, shapes: tuple[Shape, ...]) -> None:
        self.basis, self.seen, self.spare = basis, seen, spare
        directions, ranks = _smooth_to_rough(basis)
        corners, falls, rises, levelled = np.array(shapes).T[..., None]
        self.scales = (0.5 + ranks) ** rises * (1 + (ranks / corners) ** 2) ** (-(falls + rises) / 2)
        self.functions = Curves(basis, directions.T @ basis.orthonormalizer)
        self.loadings = seen.loadings @ directions
        self.spans, spreads, self.turns = np.linalg.svd(
            self.loadings * self.scales[:, None], full_matrices=False
        )
        ceilings = np.take_along_axis(
            spreads, np.minimum(levelled, spreads.shape[1] // 2).astype(np.intp), axis=1
        )
        self.damping = ceilings / np.maximum(spreads, ceilings)
        spreads = spreads * self.damping
        # λ is set by the ratio of signal to noise that it expects, on which all the priors can agree.
        signal = 10 ** np.arange(-1.5 - math.log10(spare), _MOST_LOG_SIGNAL, _DECADES_A_STEP)
        self.lams = (spreads**2).sum(axis=1, keepdims=True) / (spare * signal)
        # The axes from here on are prior, λ and dimension.
        self.variances = 1 / (spreads[:, None] ** 2 + self.lams[..., None])
        self.removed = self.lams[..., None] * self.variances
        self.gains = (spreads * self.damping)[:, None] * self.variances
        # The expected R² has a Beta(1/2, 1/4) prior.
        self.log_odds = (levelled[:, 0] > 0) * math.log(_LEVELLED_ODDS)
        belief = 0.5 * np.log(signal) - 0.75 * np.log1p(signal) + self.log_odds[:, None]
        self.log_weights = belief + _TRUST / 2 * np.log(self.removed).sum(axis=2)


class Posterior:
    """β's mean and covariance over all priors and λ, each weighted by its marginal likelihood.

    With `start`, a β in the same basis, the priors are centred there, and `slope` is what to add to it.
    """

    def __init__(self, priors: Priors, start: Curves | None = None) -> None:
        self._priors, self.functions = priors, priors.functions
        effects, outside = priors.seen.effects, priors.seen.outside
        total = outside + float(effects @ effects)
        if start is not None:
            effects = effects - priors.loadings @ start.inner(self.functions)[0]
        rotated = effects @ priors.spans
        self._squares = outside + _EXACT_FIT * total + (priors.removed @ rotated[..., None] ** 2)[..., 0]
        misfit = np.log(self._squares / total) if total else np.zeros_like(self._squares)
        log_weights = priors.log_weights - _TRUST * priors.spare / 2 * misfit
        self._weights = np.exp(log_weights - log_weights.max())
        self._weights /= self._weights.sum()
        self._means = (priors.gains * rotated[:, None]) @ priors.turns * priors.scales[:, None]
        self._mean = np.tensordot(self._weights, self._means)
        self.slope = Curves(priors.basis, self._mean @ self.functions.coefficients)
        self.df = float(np.sum(self._weights * (1 - priors.removed).sum(axis=2)))
        self.noise = float(np.sum(self._weights * self._squares)) / priors.spare
        self.error_df = max(priors.spare - self.df, 2)

    def variance(self, loadings: Floats) -> Floats:
        """Return the variance of linear functions of β, given by their values on `functions`, one a row."""
        return np.maximum(np.einsum("...j,...j->...", loadings @ self._covariance, loadings), 0)

    @cached_property
    def _covariance(self) -> Floats:
        priors = self._priors
        apart = (self._means - self._mean).reshape(self._weights.size, -1)
        covariance: Floats = apart.T * self._weights.ravel() @ apart
        noises = self._weights * self._squares / priors.spare
        for k, (noise, turn, scales) in enumerate(zip(noises, priors.turns, priors.scales, strict=True)):
            within = turn.T * (noise @ priors.variances[k] * priors.damping[k] ** 2) @ turn
            if len(turn) < len(scales):  # directions that the curves do not see keep their prior variance
                within += (np.eye(len(scales)) - turn.T @ turn) * (noise @ (1 / priors.lams[k]))
            covariance += scales[:, None] * within * scales
        return covariance


@lru_cache(maxsize=8)
def _smooth_to_rough(basis: Basis) -> tuple[Floats, Indices]:
    """Return orthonormal directions from smooth to rough, as columns, and their ranks in that order."""
    roughness, directions = np.linalg.eigh(basis.orthonormalizer @ basis.penalty @ basis.orthonormalizer)
    roughness[: basis.null_size] = 0
    # Equally rough directions, such as a sine and its cosine, share a rank.
    return directions, np.searchsorted(roughness, roughness * (1 - 1e-6))
