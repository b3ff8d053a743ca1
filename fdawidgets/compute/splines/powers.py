"""The truncated power basis on [0, 1], and the piecewise polynomials that it spans."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fdawidgets.compute.splines.scatter import MAX_DEGREE, Rows
from fdawidgets.core.checks import Floats


@dataclass(frozen=True, eq=False)
class PowerBasis:
    """The powers 0 to `degree` of u - `middle`, then one truncated power for each knot.

    A knot in the left half keeps the part of (u - knot)^degree to its left. That differs from the textbook
    column by a sign and a polynomial, which is not penalized, so the fit is the same; but the column is small
    where the other is nearly a polynomial, and no digits are lost in telling the two apart.
    """

    knots: Floats
    degree: int
    middle: float

    @property
    def rightward(self) -> NDArray[np.bool_]:
        """Which knots keep the part to their right."""
        return self.knots >= 0.5

    def __call__(self, u: Floats) -> Floats:
        """Return each function at each u, (len(u), size)."""
        distances, truncated = self._sides(u)
        for _power in range(self.degree):
            truncated *= distances
        return np.concatenate([np.vander(u - self.middle, self.degree + 1, increasing=True), truncated], 1)

    def continued(self, u: Floats) -> Floats:
        """Return each function at each u, continued along its tangent past 0 and 1."""
        inside = u.clip(0, 1)
        values, past = self(inside), u - inside
        if past.any():
            distances, slopes = self._sides(np.array([0.0, 1.0]))
            powers = np.arange(self.degree + 1)
            polynomial = powers * (np.array([[0], [1]]) - self.middle) ** np.maximum(powers - 1, 0)
            slopes = np.hstack([polynomial, self.degree * slopes * distances ** (self.degree - 1)])
            values += past[:, None] * slopes[(past > 0).astype(int)]
        return values

    def _sides(self, u: Floats) -> tuple[Floats, Floats]:
        """Return u less each knot, and 1 where that knot's power is kept just right of u, else 0."""
        distances = u[:, None] - self.knots
        return distances, ((distances >= 0) == self.rightward).astype(float)

    def system(self, rows: Rows) -> Floats:
        """Return [design, y] for `rows`, with their leftover sum of squares as a last row."""
        system = np.zeros((len(rows.u) + 1, self.degree + len(self.knots) + 2))
        system[:-1, :-1] = self(rows.u) * rows.scale[:, None]
        system[:-1, -1], system[-1, -1] = rows.y, math.sqrt(rows.leftover)
        return system

    def triangle(self, rows: Rows) -> Floats:
        """Return the R factor of `system`: the same problem in no more rows than columns."""
        return np.asarray(np.linalg.qr(self.system(rows), mode="r"))

    def pieces(self, coefficients: Floats, breaks: Floats) -> Floats:
        """Return the (4, len(breaks) + 1) Taylor coefficients at 0 and at `breaks`, which hold the knots."""
        starts, free = np.append(0, breaks), self.degree + 1
        taylor = np.zeros((MAX_DEGREE + 1, len(starts)))
        # Horner's rule, for every order at once.
        for coefficient in coefficients[self.degree :: -1]:
            lower = taylor[:-1].copy()
            taylor *= starts - self.middle
            taylor[1:] += lower
            taylor[0] += coefficient
        distances, truncated = self._sides(starts)
        for order in range(self.degree, -1, -1):
            taylor[order] += math.comb(self.degree, order) * (truncated @ coefficients[free:])
            truncated *= distances
        return taylor


def evaluate_pieces(pieces: Floats, breaks: Floats, u: Floats, derivative: int = 0) -> Floats:
    """Evaluate `PowerBasis.pieces`, or a derivative, at u."""
    piece = np.searchsorted(breaks, u, side="right")
    offset = u - np.append(0, breaks)[piece]
    values = np.zeros_like(offset)
    for order in range(len(pieces) - 1, derivative - 1, -1):
        values *= offset
        values += (math.perm(order, derivative) * pieces[order])[piece]
    return values
