"""The recommended fit: the mean of many splines, each weighed by how well it explains the points."""

from __future__ import annotations

from collections.abc import Generator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.splines.curve import FittedCurve
from fdawidgets.compute.splines.findings import Findings, count_cycles, find
from fdawidgets.compute.splines.posterior.inference import Posterior, infer
from fdawidgets.compute.splines.posterior.readings import Readings
from fdawidgets.compute.splines.posterior.rivals import Rivals
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import Floats, Indices, Seed, as_seed, as_vector, frozen
from fdawidgets.core.dates import counted_from
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import complete

_CELLS = 99
# The standard deviation, in cells, over which each point's share of the freedom is spread.
_BLUR = 1.5
# A weight below this share of the largest counts as 0.
_LEAST_WEIGHT = 1e-30
# The share of the range, at each end, that tells how the curve may go on.
_END = 0.25
# The model takes the weights of an unequal spread as known. Estimating them adds this share to the variance.
_ESTIMATED_WEIGHTS = 0.2


class AveragedSpline(FittedCurve):
    """The result of `fit_curve`.

    Attributes
    ----------
    df : float
        The effective degrees of freedom.
    found : Findings
        Unequal spread, correlation, outliers, jumps and so on; `found.sentences()` says them in words.
    candidates, shares : (99,) arrays
        Evenly spaced places, and the degrees of freedom beyond a line's two that the curve spends near each.
    """

    def __init__(self, given: Scatter, points: Scatter, rows: Indices, posterior: Posterior) -> None:
        # `points` are the `rows` of `given` that have any weight.
        self._given, self.points, self._rows, self._posterior = given, points, rows, posterior
        self._readings, self._summary = posterior.model.readings, posterior.summary
        self.df = self._summary.df

    @property
    def x(self) -> Floats:
        return self._given.x

    @property
    def y(self) -> Floats:
        return self._given.y

    @cached_property
    def found(self) -> Findings:
        return find(self._posterior, self.points, self._rows)

    @cached_property
    def candidates(self) -> Floats:
        places = self.points.low + (self.points.high - self.points.low) * (np.arange(_CELLS) + 0.5) / _CELLS
        return counted_from(frozen(places), self.points.start)

    @cached_property
    def shares(self) -> Floats:
        model, summary = self._posterior.model, self._summary
        u, weights = model.groups.u, model.group_weights
        leverages = weights * summary.variance_within(u)
        leverages *= self.df / (leverages.sum() or 1)
        # A point's leverage covers the stretch to which it is nearest.
        edges = np.concatenate([[0], (u[1:] + u[:-1]) / 2, [1]])
        spent = np.interp(np.linspace(0, 1, _CELLS + 1), edges, np.append(0, leverages.cumsum()))
        # A line's two degrees of freedom show as high leverage at the ends, and are no knots.
        middles = (spent[1:] + spent[:-1]) / 2
        cells = np.diff(spent) * np.expm1(-middles) * np.expm1(middles - spent[-1])
        cells *= max(self.df - 2 - summary.jump_shares.sum(), 0) / (cells.sum() or 1)
        cells += np.histogram(
            [jump.middle for jump in model.jumps], _CELLS, (0, 1), weights=summary.jump_shares
        )[0]
        blur = np.exp(-((np.subtract.outer(*[np.arange(_CELLS)] * 2) / _BLUR) ** 2) / 2)
        return frozen(blur @ (cells / blur.sum(axis=0)))

    def __repr__(self) -> str:
        return f"AveragedSpline(n={len(self.x)}, df={self.df:.1f})"

    def _inside(self, u: Floats, derivative: int) -> Floats:
        values = self._readings.scale * self._summary.mean(u, derivative)
        return values if derivative else values + (self._readings.centre - self.points.y_mean)

    def _variance(self, u: Floats) -> Floats:
        inside = u.clip(0, 1)
        allowance = 1 + _ESTIMATED_WEIGHTS * self._posterior.noise.unequal_chance
        variances = allowance * self._summary.variance_within(inside) + self._summary.doubt(inside)
        variances = (np.sqrt(self._rivals.widened(inside, variances)) + self._count_margin(inside)) ** 2
        for end, past in enumerate((-u, u - 1)):
            if (beyond := past > 0).any():
                variances[beyond] += self._straying(end, past[beyond], variances[beyond])
        return self._readings.scale**2 * variances

    def _count_margin(self, u: Floats) -> Floats:
        """Return what counts add to the standard error, as in Wilson's interval.

        A run of low counts also looks quiet, so the curve seems surest just where it is too low.
        """
        readings, noise = self._readings, self._posterior.noise
        if not (readings.step and readings.scale):
            return np.zeros(len(u))
        spread = self._noise_variance(u) / readings.scale**2
        leverages = np.minimum(self._summary.variance_within(u) / spread, 1)
        return noise.unequal_chance * (2 * readings.step * leverages + self._lean * np.sqrt(spread))

    @cached_property
    def _lean(self) -> float:
        """How far the sound points lie to one side of the curve, in standard deviations of their noise."""
        readings, noise = self._readings, self._posterior.noise
        scores = (readings.y - self._summary.mean(readings.u)) / np.sqrt(noise.variances)
        return abs(float(np.average(scores, weights=noise.trust)))

    def _noise_variance(self, u: Floats) -> Floats:
        readings, noise = self._readings, self._posterior.noise
        variances = noise.variance_at(np.interp(u, readings.u, readings.progress))
        return readings.scale**2 * self._noise_level * variances

    @property
    def _error_df(self) -> float:
        rho = float(self._summary.correlations.mean())
        return max(
            (self._readings.n - self.df) * (1 - rho) / (1 + rho), min(self._readings.n - self.df, 8), 1
        )

    @cached_property
    def _rivals(self) -> Rivals:
        return Rivals(self._posterior.model, self._summary)

    @cached_property
    def _noise_level(self) -> float:
        """The variance of a new reading over that of the sound points, which leaves out the tails."""
        model, summary, noise = self._posterior
        level = summary.noise * np.mean(noise.trust / noise.variances) if model.groups.only_ties else 1
        tails = np.mean((1 - noise.trust) * np.minimum(noise.scores**2, 16))
        return float(level + tails)

    @cached_property
    def _cycles(self) -> int:
        return count_cycles(self._posterior)

    @cached_property
    def _end_slopes(self) -> Floats:
        """The curve's own; but the trend's where it has many cycles, as their slope soon turns."""
        if self._cycles:
            slopes = np.array([self._trend(end, _END)[0] for end in (0, 1)])
        else:
            slopes = self._summary.smooth_part(np.array([0.0, 1.0]), 1)
        return self._readings.scale * slopes

    def _trend(self, end: int, length: float) -> tuple[float, float]:
        """Return the slope of a line through the last `length` of the curve, and the variance about it."""
        u = np.abs(end - np.linspace(0, length, 20 * self._cycles))
        curve = self._summary.smooth_part(u)
        # The taper keeps a part of a cycle from tilting the line.
        line = np.polyfit(u, curve, 1, w=np.sin(np.linspace(0, np.pi, len(u))))
        return float(line[0]), float(np.mean((curve - np.polyval(line, u)) ** 2))

    def _straying(self, end: int, past: Floats, at_end: Floats) -> Floats:
        """Return the variance gained at distances `past` an end, where the truth need not be straight."""
        summary = self._summary
        if self._cycles:
            slope, swing = self._trend(end, _END)
            drift = (slope - self._trend(end, 1)[0]) ** 2 + swing / _END**2 / self._cycles
            return 3 * swing * -np.expm1(-((4 * self._cycles * past) ** 2)) + drift * past**2
        slope_variance = summary.end_slope_variances[end]
        # The slope may go on changing as it did near this end, or as far as it is in doubt.
        slopes = summary.smooth_part(np.abs(end - np.linspace(0, 2 * _END, 50)), 1)
        turning = (np.mean((slopes - slopes[0]) ** 2) + slope_variance) / _END
        gained: Floats = (
            2 * past * np.sqrt(slope_variance * at_end) + slope_variance * past**2 + turning * past**3 / 3
        )
        return gained


def fit_curve(
    x: ArrayLike, y: ArrayLike, *, weights: ArrayLike | None = None, seed: Seed = 0
) -> AveragedSpline:
    """Fit the curve that we recommend. It needs no settings.

    It allows for skewed or clustered x, gaps, many cycles, local detail, jumps, unequal spread, outliers,
    correlated noise and very few points, and its `found` says which of them it met.

    Parameters
    ----------
    x, y : (n,) array_like
        x may hold dates, ties, and any order. It needs three distinct values.
    weights : (n,) array_like, optional
        In proportion to one over each point's variance. A point of weight 0 plays no part in the fit. The
        prediction interval is for a reading of the mean weight.
    seed : int
        For the draws that are averaged. Another seed moves the curve by a small part of its band.
    """
    return complete(generate_curve(Scatter(x, y), weights=weights, seed=seed))


def generate_curve(
    given: Scatter, *, weights: ArrayLike | None = None, seed: Seed = 0
) -> Generator[float, None, AveragedSpline]:
    """Do as `fit_curve` does, a little at a time: yield the share done, and return the curve."""
    checked = _as_weights(weights, given.n)
    rows = np.flatnonzero(checked > _LEAST_WEIGHT * checked.max())
    points = given
    if len(rows) < given.n:
        if (count := len(np.unique(given.x[rows]))) < 3:
            raise InputError(
                "A curve needs a weight above 0 at three or more different values of x; there are {count}.",
                count=count,
            )
        points = Scatter(given.x[rows], given.y[rows])
    yield 0.0
    readings = Readings(points.to_unit(points.x), points.y, checked[rows])
    yield 0.0
    return AveragedSpline(given, points, rows, (yield from infer(readings, as_seed(seed))))


def _as_weights(weights: ArrayLike | None, n: int) -> Floats:
    if weights is None:
        return np.ones(n)
    checked = as_vector(weights, "weights")
    if len(checked) != n:
        raise InputError(
            "There are {count} weights for {n} points; give one for each.", count=len(checked), n=n
        )
    if checked.min() < 0:
        raise InputError(
            "The weight of point number {number} is {value:g}; a weight must be 0 or more.",
            number=int(checked.argmin()) + 1,
            value=checked.min(),
        )
    return checked
