"""Least squares with curves as the response, and bands from each curve's pull on the estimates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.design import blocks
from fdawidgets.compute.functional.smoothed import SmoothedCurves
from fdawidgets.compute.regression.groups import tested_places
from fdawidgets.core.checks import Floats
from fdawidgets.core.progress import tracked

# A curve counts as showing this much of what lies in its holes, so that every effect is determined.
_LEAST_SEEN = 0.001
_HALVINGS = 40
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Influence:
    """`weights` is the design's inverse; `unmixing` undoes what holes hide, and is None without holes."""

    design: Floats
    weights: Floats
    residuals: Curves
    noise: Floats  # the coefficients of the residuals that the errors rest on
    rounding: float  # in the curves' units
    unmixing: Floats | None = None

    def margins(self, effect: int, functions: Floats, level: float) -> tuple[Floats, Floats]:
        """Return how far the band reaches below and above an effect, where the basis has these values."""
        pulls, basis = self._pulls(effect), self.residuals.basis
        everywhere = _unit_columns(pulls @ basis(tested_places(basis)).T)
        # The more the errors change along t, the more chances the band has to miss.
        cosines = np.abs((everywhere[:, 1:] * everywhere[:, :-1]).sum(axis=0))
        length = float(np.arccos(cosines[cosines > 0].clip(max=1)).sum())
        here = pulls @ functions.T
        errors = np.linalg.norm(here, axis=0) + self.rounding * np.linalg.norm(self.weights[effect])
        critical = _critical(self._df(effect, everywhere), length, 1 - level)
        # Skewed noise makes the estimate and its error fall short together, on the side of the long tail.
        unit = _unit_columns(here)
        normal = _critical(1e6, length, 1 - level)
        lean = (unit * unit * unit).sum(axis=0) * (2 * normal**2 + 1) / 6
        return errors * (critical + np.maximum(-lean, 0)), errors * (critical + np.maximum(lean, 0))

    @property
    def _room(self) -> Floats:
        return 1 - np.vecdot(self.design, self.weights.T)

    def _pulls(self, effect: int) -> Floats:
        """Return each curve's share of an effect's error, (curves, functions), allowing for leverage."""
        residuals = self.noise / np.sqrt(self._room)[:, None]
        if self.unmixing is None:
            return self.weights[effect][:, None] * residuals
        parts = zip(self.weights, self.unmixing[effect].transpose(1, 2, 0), strict=True)
        return np.sum([weights[:, None] * residuals @ unmix for weights, unmix in parts], axis=0)

    def _df(self, effect: int, everywhere: Floats) -> float:
        """Return Satterthwaite's degrees of freedom: the fewer of the design's, and of the spreads seen."""
        planned, seen = self.weights[effect] ** 2, (everywhere**2).sum(axis=1)
        return max(min(_satterthwaite(shares, self._room) for shares in (planned, seen)), 1.0)


def least_squares(curves: Curves, design: Floats, weights: Floats) -> tuple[Floats, Influence]:
    """Return the effects' coefficients, and what their bands need.

    A curve borrows from all the others in its holes, which would shrink the effects there. So each is
    compared with what its fitted mean would become, had that been smoothed with the same holes.
    """
    observed, size = curves.coefficients, curves.basis.size
    rounding = _ROUNDING * float(np.abs(observed).max())
    if not isinstance(curves, SmoothedCurves) or not (borrowers := _borrowers(curves)):
        effects = weights @ observed
        residuals = Curves(curves.basis, observed - design @ effects)
        return effects, Influence(design, weights, residuals, residuals.coefficients, rounding)
    centre = observed.mean(axis=0)
    observed, (offsets, hidden) = observed - centre, _hidden_by_holes(curves[borrowers], centre)
    observed[borrowers] -= offsets
    pairs = weights.T[borrowers, :, None] * design[borrowers, None]
    lost = np.tensordot(pairs, hidden, (0, 0)).transpose(0, 3, 1, 2)
    count = len(weights) * size
    unmixing = np.linalg.inv(np.eye(count) - lost.reshape(count, count)).reshape(lost.shape).astype(float)
    effects = np.tensordot(unmixing, weights @ observed)
    expected = design @ effects
    expected[borrowers] -= (expected[borrowers, None] @ hidden)[:, 0]
    effects[0] += centre
    # A place may rest on the few curves measured there, so a borrower's residual is taken as if left out.
    noise = observed - expected
    residuals = Curves(curves.basis, noise.copy())
    leverages = np.tensordot(pairs, unmixing, ((1, 2), (2, 0))).mT @ (np.eye(size) - hidden)
    noise[borrowers] = np.linalg.solve(np.eye(size) - leverages.mT, noise[borrowers, :, None])[..., 0]
    return effects, Influence(design, weights, residuals, noise, rounding, unmixing)


def _borrowers(curves: SmoothedCurves) -> list[int]:
    holed = np.flatnonzero(np.isnan(curves.values).any(axis=1)).tolist()
    return [row for row in holed if curves.filled(row)]


def _hidden_by_holes(curves: SmoothedCurves, centre: Floats) -> tuple[Floats, Floats]:
    """Return how each curve's holes move the `centre`, and what they take from each function added to it."""
    size, points = curves.basis.size, len(curves.grid)
    patterns, kinds = np.unique(np.isnan(curves.values), axis=0, return_inverse=True)
    probes = (np.vstack([np.zeros(size), np.eye(size)]) + centre) @ curves.basis(curves.grid).T
    holed = (
        np.where(patterns[block, None], np.nan, probes)
        for block in tracked(blocks(len(patterns), probes.size))
    )
    seen = np.vstack([curves.smooth_new(values.reshape(-1, points)).coefficients for values in holed])
    seen = seen.reshape(-1, size + 1, size)[kinds]
    return seen[:, 0] - centre, (1 - _LEAST_SEEN) * (np.eye(size) - seen[:, 1:] + seen[:, :1])


def _satterthwaite(shares: Floats, room: Floats) -> float:
    return float(shares.sum() ** 2 / (shares**2 / room).sum()) if shares.any() else np.inf


def _unit_columns(values: Floats) -> Floats:
    norms = np.linalg.norm(values, axis=0)
    return values / np.where(norms > 1e-12 * norms.max(), norms, np.inf)


def _critical(df: float, length: float, alpha: float) -> float:
    """Return the height that a t process of this length exceeds with chance alpha, by Rice's formula."""
    from scipy.special import stdtr

    low, high = 0.0, 1000.0
    for _step in range(_HALVINGS):
        middle = (low + high) / 2
        chance = 2 * stdtr(df, -middle) + length / np.pi * (1 + middle**2 / df) ** (-df / 2)
        low, high = (middle, high) if chance > alpha else (low, middle)
    return high
