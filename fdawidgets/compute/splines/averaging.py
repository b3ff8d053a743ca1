"""Treat the knots as random: draw many plausible sets and average their splines."""

from __future__ import annotations

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from fdawidgets.compute.solver import RidgeSolver
from fdawidgets.compute.splines.fit import FittedCurve, fit_points, power_basis
from fdawidgets.compute.splines.knot_chain import LEAST_RIDGE, KnotChain
from fdawidgets.compute.splines.powers import PowerBasis
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import Floats, frozen

_SETTLING, _WARM_UP, _ROUNDS = 20, 15, 85
# A bump's knots stand this many candidates apart.
_BUMP_STRIDES = (1, 2, 3, 5, 8, 13)
# A feature's prior height, in standard deviations of y. A kink gains it over `_KINK_RUN` candidates.
_HEIGHTS = np.array([[0.3], [1], [3]])
_KINK_RUN = 8


@dataclass(frozen=True, eq=False, repr=False)
class AveragedSpline(FittedCurve):
    """The mean of many splines, each drawn with its posterior probability.

    Each is a penalized spline on all the candidates, whose penalty changes along x, plus a few jumps, kinks
    and bumps with knots of their own.

    Attributes
    ----------
    candidates, shares : (C,) arrays
        Each candidate, and the share of the draws that put a knot there. A penalized knot counts only as the
        part of a degree of freedom that it uses, so the shares add up to the effective number of knots.
    """

    points: Scatter
    candidates: Floats
    shares: Floats
    taylor: Floats

    @property
    def _pieces(self) -> tuple[Floats, Floats]:
        return self.taylor, self.points.to_unit(self.candidates)

    def __repr__(self) -> str:
        return f"AveragedSpline(n={self.points.n}, effective knots={self.shares.sum():.1f})"


def generate_average(
    points: Scatter, candidates: Floats, degree: int, seed: int
) -> Generator[float, None, AveragedSpline]:
    """Yield the share done, and return the posterior mean curve.

    Its knots are among `candidates`, and its smooth part has that `degree`.
    """
    yield 0.0
    spline, jumps, kinks = (power_basis(points, candidates, power) for power in (degree, 0, 1))
    places, count, rows = spline.knots, len(candidates), points.rows(spline.knots)
    polynomial, smooth, y = np.split(spline.system(rows), [degree + 1, -1], axis=1)
    bumps = np.hstack([_bumps(spline, stride) for stride in _BUMP_STRIDES])
    sharp = [basis.system(rows)[:, basis.degree + 1 : -1] for basis in (jumps, kinks)]
    design = np.hstack([smooth, *sharp, smooth @ bumps])

    def fit_polynomial(values: Floats) -> RidgeSolver:
        return RidgeSolver(polynomial, smooth[:, :0], values)

    columns = np.hstack([design, y / (math.sqrt(points.total_squares) or 1)])
    rounding = LEAST_RIDGE**2 * np.append(np.einsum("ij,ij->j", design, design), 1)
    kinds = np.repeat([0, 1, 2], [count, count, bumps.shape[1]])
    columns = fit_polynomial(y).split(columns)[1]
    yield 0.0
    chain = KnotChain(
        columns,
        rounding,
        _feature_ridges(points, spline, len(kinds)),
        kinds,
        degree,
        points.n - degree - 1,
        seed,
    )
    draws, rounds = [], _SETTLING + _WARM_UP + _ROUNDS
    for done in range(rounds):
        yield done / rounds
        if done < _SETTLING:
            chain.settle()
        else:
            draws.append(chain.advance())
    coefficients, use = np.mean(draws[_WARM_UP:], axis=0)
    coefficients *= math.sqrt(points.total_squares)

    on_knots, of_jumps, of_kinks, of_bumps = np.split(coefficients, count * np.arange(1, 4))
    free = fit_polynomial(y[:, 0] - design @ coefficients).coefficients(0)
    taylor = (
        spline.pieces(np.append(free, on_knots + bumps @ of_bumps), places)
        + jumps.pieces(np.append(0, of_jumps), places)
        + kinks.pieces(np.append([0, 0], of_kinks), places)
    )
    shares = use[: 3 * count].reshape(3, count).sum(axis=0) + (bumps != 0) @ use[3 * count :]
    return AveragedSpline(points, candidates, frozen(np.minimum(shares, 1)), taylor)


def _feature_ridges(points: Scatter, spline: PowerBasis, size: int) -> Floats:
    """Return the noise variance over each prior variance of the jumps, the kinks and the bumps."""
    count = len(spline.knots)
    noise = fit_points(points, None, spline.degree).sigma ** 2 * points.n / (points.total_squares or 1)
    ridges = np.full(size, np.clip(noise, LEAST_RIDGE, 1))
    ridges[count : 2 * count] *= (_KINK_RUN * np.gradient([0, *spline.knots, 1])[1:-1]) ** 2
    return ridges / _HEIGHTS**2


def _bumps(basis: PowerBasis, stride: int) -> Floats:
    """Return the knot coefficients, (C, C), of a B-spline around each knot, up to sign and a polynomial."""
    count, size = len(basis.knots), basis.degree + 2
    members = np.arange(count)[:, None] + stride * (np.arange(size) - size // 2)
    # Knots past either end go on at the mean spacing; on [0, 1] their powers are polynomials.
    kept = (members >= 0) & (members < count)
    places = np.where(kept, basis.knots[members % count], (members + 1) / (count + 1))
    distances = (places[:, :, None] - places[:, None] + np.eye(size)).prod(axis=2)
    # Knots that rounding has made equal give no bump.
    weights = np.ptp(places, axis=1)[:, None] / np.where(distances.all(axis=1)[:, None], distances, np.inf)
    coefficients = np.zeros((count, count))
    coefficients[members[kept], np.nonzero(kept)[0]] = weights[kept]
    return coefficients * np.where(basis.rightward, 1, -1)[:, None]
