"""Ways to lay knots along u. The prior counts distance in knots, so each is a way to stretch the axis."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fdawidgets.core.checks import Floats, Indices

# The largest distance between the ranks of x and an even spread that still counts as even.
_UNEVEN = 0.2
_LOG_LAYOUTS = 7
_CLUSTERED_LOG_PRIOR = -4.0
_NARROWEST = 1e-12


class Layout(NamedTuple):
    """Knots stand evenly along `stretched`, a rising function of `places`."""

    kind: str
    places: Floats
    stretched: Floats
    log_prior: float = 0.0

    def knots(self, intervals: int) -> Floats:
        """Return the knots from 0 to 1, and three more on each side that continue their spacing."""
        along: Floats = np.linspace(self.stretched[0], self.stretched[-1], intervals + 1)
        inner = np.interp(along, self.stretched, self.places)
        steps = np.maximum(np.diff(inner), 1e-15 * inner[1:])
        growth = np.clip(steps[[0, -1]] / steps[[1, -2]], 1 / 3, 3)[:, None] ** np.arange(1, 4)
        before, after = (steps[[0, -1], None] * growth).cumsum(axis=1)
        inner = np.append(0, steps.cumsum())
        return np.concatenate([-before[::-1], inner, inner[-1] + after])

    def unevenness(self, distinct: Floats) -> float:
        spread = np.interp(distinct, self.places, self.stretched) - self.stretched[0]
        return float(np.abs(spread / spread[-1] - np.linspace(0, 1, len(distinct))).max())


EVEN = Layout("even", np.array([0.0, 1.0]), np.array([0.0, 1.0]))


def layouts_for(distinct: Floats) -> list[Layout]:
    """Return the even layout and, where x is uneven, those that spread it out better."""
    if len(distinct) > 2000:
        distinct = distinct[np.linspace(0, len(distinct) - 1, 2000).astype(int)]
    uneven = EVEN.unevenness(distinct)
    if uneven < _UNEVEN:
        return [EVEN]
    middle, low, high = np.quantile(distinct, [0.5, 0.25, 0.75])
    from_end = distinct if middle < 0.5 else 1 - distinct[::-1]
    nearest = max(from_end[max(1, len(distinct) // 20)] / 4, _NARROWEST)
    offered = [_power(shift, 0, middle < 0.5) for shift in np.geomspace(nearest, 0.3, _LOG_LAYOUTS)]
    offered.append(_two_tailed(middle, max(high - low, _NARROWEST)))
    better = [layout for layout in offered if layout.unevenness(distinct) < 0.75 * uneven]
    if better:
        # Half-way houses between a logarithm and the even layout.
        better += [_power(nearest, power, middle < 0.5) for power in (0.35, 0.7)]
    by_rank = distinct + 3 * np.linspace(0, 1, len(distinct))
    return [EVEN, *better, Layout("clustered", distinct, by_rank, _CLUSTERED_LOG_PRIOR)]


def _power(shift: float, power: float, rightward: bool) -> Layout:
    """Return the layout that is even in a power of u + `shift`, or for power 0 in its logarithm."""
    logs = np.linspace(0, np.log1p(1 / shift), 4000)
    places, stretched = np.expm1(logs) / np.expm1(logs[-1]), np.exp(power * logs) if power else logs
    return (
        Layout("skewed", places, stretched)
        if rightward
        else Layout("skewed", 1 - places[::-1], -stretched[::-1])
    )


def _two_tailed(middle: float, width: float) -> Layout:
    stretched = np.linspace(np.arcsinh(-middle / width), np.arcsinh((1 - middle) / width), 4000)
    places = np.sinh(stretched) - np.sinh(stretched[0])
    return Layout("skewed", places / places[-1], stretched)


def b_splines(knots: Floats, u: Floats) -> tuple[Indices, Floats]:
    """Return the first of the four cubic B-splines that reach each u, (m,), and their values, (4, m)."""
    first = np.searchsorted(knots[4:-4], u, side="right")
    distances = knots[first + np.arange(1, 7)[:, None]] - u
    values = np.ones((1, len(u)))
    for degree in range(1, 4):
        behind, ahead = distances[3 - degree : 3], distances[3 : 3 + degree]
        shared = values / (ahead - behind)
        values = np.zeros((degree + 1, len(u)))
        values[:-1] = shared * ahead
        values[1:] -= shared * behind
    return first, values
