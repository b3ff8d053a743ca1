"""Keep the textbook spline where it is sound, and find the nearest sound one where it is not.

Every answer is itself a textbook spline: only its λ, its knots or its degree differ.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.compute.solver import gcv
from fdawidgets.compute.splines.detail import knots_needed, leaves_pattern, residual_series
from fdawidgets.core.checks import Floats

if TYPE_CHECKING:
    from fdawidgets.compute.splines.fit import SplineFit

_ACROSS_GAP = np.array([0, 0.25, 0.5, 0.75, 1])
_LOOSEST_KNOTS = 15
# The most that a gap may hold, in variances of y: squared distance from the chord, and added variance.
_MOST_SWING, _MOST_DOUBT = 1.0, 0.25
# A gap narrower than this share of the range per degree of freedom has no room for a swing.
_NARROW_GAP = 0.75
# How far a fit may lie from the cautious one, in squared standard errors of the latter.
_MOST_STRAY, _MOST_STRAY_BETWEEN = 2.0, 0.5
_MOST_GCV_RATIO = 1.2  # over the cautious fit's
_CLEAR_GAIN, _SURE_GAIN = 2.0, 3.0  # in standard errors
_STRETCHES = 4  # of x, in each of which the noise is measured
_CLEAR_VALLEY = 3  # the relative rise in GCV when df is halved, in units of df/n
_RUNNERS_UP = 10
_FLATTERY = 0.65  # in degrees of freedom a knot
# Knots inside a gap can bend the curve there long after λ has stopped changing it at the data.
_STRAIGHT_LOG_LAM = 10
_ACROSS_RANGE = np.linspace(0, 1, 201)


def safe_fit(textbook: SplineFit) -> SplineFit:
    """Return the fixed rule's fit at GCV's λ if it is sound, or else a sound spline of the same points."""
    if _is_exact(textbook) or _is_plainly_sound(textbook):
        return textbook
    judge = _Judge(textbook)
    return textbook if judge.accepts(textbook) else judge.first_sound(judge.smooth_fits())


def safe_search_fit(ranked: Sequence[SplineFit], textbook: SplineFit) -> SplineFit:
    """Return a search's best steady fit if it is sound and its knots earn their place, or a sound spline."""
    if _is_exact(ranked[0]):
        return ranked[0]
    searched = next((fit for fit in ranked[:_RUNNERS_UP] if not swings(fit)), ranked[0])
    judge = _Judge(textbook)
    fits, count = judge.smooth_fits(), len(searched.knots)
    # Like is compared with like, at REML's λ. A search flatters its own fit's GCV, so its knots pay a little.
    steady = searched.by_likelihood()
    fair_gcv = float(gcv(steady.sse, steady.df + _FLATTERY * count, steady.points.n))
    fits.insert(sum(fit.gcv < fair_gcv and (count > 0 or fit.df > steady.df) for fit in fits), searched)
    return judge.first_sound(fits)


def safe_on_its_knots(fit: SplineFit) -> SplineFit:
    """Return `fit`, which is at GCV's λ, or the first steadier spline on its knots that does not swing."""
    if _is_well_supported(fit) or _is_exact(fit):
        return fit
    for steadier in _steadier(fit):
        if not _interpolates(steadier) and not swings(steadier):
            break
    return steadier


def swings(fit: SplineFit) -> bool:
    """Return whether, in some gap, the curve leaves its chord or is in doubt by as much as y varies."""
    points = fit.points
    # A swing needs room, or knots that too few points hold in place: near each other, or near an end.
    held = np.concatenate([[0], points.distinct.searchsorted(fit.knots) - 1, [len(points.distinct) - 2]])
    loosest = np.diff(held).argsort(kind="stable")[:_LOOSEST_KNOTS]
    gaps = np.unique(np.concatenate([points.widest_gaps, held[loosest], held[loosest + 1]]))
    left, right = points.to_unit(points.distinct[np.array([gaps, gaps + 1])])
    u = (left + (right - left) * _ACROSS_GAP[:, None]).ravel()
    curve, variance = (values.reshape(len(_ACROSS_GAP), -1) for values in fit.with_variance(u))
    swing = curve - curve[0] - (curve[-1] - curve[0]) * _ACROSS_GAP[:, None]
    doubt = variance - np.maximum(variance[0], variance[-1])
    spread = points.total_squares / points.n + (curve[-1] - curve[0]) ** 2 / 4
    return bool((swing**2 > _MOST_SWING * spread).any() or (doubt > _MOST_DOUBT * spread).any())


def _is_exact(fit: SplineFit) -> bool:
    """Whether the points lie on the fit's polynomial."""
    return fit.sse == 0 and fit.df < fit.points.n - 0.5


def _interpolates(fit: SplineFit) -> bool:
    return fit.df > max(fit.points.n / 2 + 1, fit.points.n - 15)


def _is_plainly_sound(fit: SplineFit) -> bool:
    """A quick test that spares most fits the comparison with a cautious one."""
    curve = fit.gcv_curve
    # Far fewer degrees of freedom should be clearly worse, or GCV may have found a false valley.
    halved = curve.gcv[curve.df <= fit.df / 2][:1]
    is_clear = bool((halved > curve.gcv.min() * (1 + _CLEAR_VALLEY * fit.df / fit.points.n)).all())
    has_spare_knots = fit.df < 0.75 * fit.solver.rank
    return is_clear and has_spare_knots and _is_well_supported(fit) and not leaves_pattern(fit)


def _is_well_supported(fit: SplineFit) -> bool:
    """Whether each degree of freedom has several points, and no gap leaves room for a swing."""
    return fit.df < fit.points.n / 4 and fit.df * fit.points.widest_gap < _NARROW_GAP


def _steadier(fit: SplineFit) -> Iterator[SplineFit]:
    """Yield splines on the same knots, from `fit` itself to a straight line."""
    yield fit
    for degree in range(fit.degree, 0, -1):
        fit = (fit if degree == fit.degree else fit.refit(fit.knots, degree)).by_likelihood()
        yield fit
    for log_lam in np.arange(math.log10(fit.lam), _STRAIGHT_LOG_LAM, 0.5)[1:]:
        yield fit.chosen(10**log_lam, "steadiness")


def _cautious_fit(textbook: SplineFit, count: int) -> SplineFit:
    """Return the first that does not swing of a stiff quadratic, a broken line, and one that cannot."""
    points = textbook.points
    for degree, by_length in ((2, 0), (1, 0.5))[textbook.degree < 2 :]:
        fit = textbook.refit(points.spread(count, by_length), degree).by_likelihood()
        if not swings(fit):
            return fit
    # Bending only at the data, it crosses each gap in a straight line.
    return textbook.refit(points.nearest_inner(points.spread(2 * count)), 1).by_likelihood()


class _Judge:
    """A fit may differ from the cautious one by that one's error, or by what the points clearly show."""

    def __init__(self, textbook: SplineFit) -> None:
        points, count = textbook.points, knots_needed(textbook)
        self._textbook, self._knots = textbook, points.spread(count)
        cautious = _cautious_fit(textbook, count)
        ranks = (_ACROSS_RANGE * (len(points.distinct) - 1)).round().astype(int)
        self._u = np.append(points.to_unit(points.distinct[ranks]), _ACROSS_RANGE)
        self._cautious, (self._curve, variance) = cautious, cautious.with_variance(self._u)
        self._variances = variance.reshape(2, -1).mean(axis=1)

    def smooth_fits(self) -> list[SplineFit]:
        """Return the splines of degree 2 and up on knots spread along x, by rising GCV."""
        degrees = range(self._textbook.degree, 1, -1)
        fits = [self._textbook.refit(self._knots, degree).by_likelihood() for degree in degrees]
        return sorted(fits, key=lambda fit: fit.gcv)

    def first_sound(self, fits: Iterable[SplineFit]) -> SplineFit:
        return next(filter(self.accepts, fits), self._cautious)

    def accepts(self, fit: SplineFit) -> bool:
        at_data, across = ((fit._along(self._u) - self._curve) ** 2).reshape(2, -1).mean(axis=1)
        if across > 2 * at_data + _MOST_STRAY_BETWEEN * self._variances[1] or swings(fit):
            return False
        is_near = at_data <= _MOST_STRAY * self._variances[0]
        keeps_up = fit.gcv <= _MOST_GCV_RATIO * self._cautious.gcv
        return (is_near and keeps_up and not _interpolates(fit)) or self._clearly_gains(fit)

    def _clearly_gains(self, fit: SplineFit) -> bool:
        """Whether `fit` predicts better by more than a few points, or the noise, could account for."""
        pair = self._cautious, fit
        before, after = map(residual_series, pair)
        scales = np.array([[1 / max(1 - each.df / each.points.n, 1e-9)] for each in pair])
        trials = [np.array([each.sorted_residuals for each in pair])]
        if leaves_pattern(fit):
            # Correlated noise is easy to follow, so the gain must hold for what a point adds to the last.
            series = np.array([before, after])
            trials.append(series[:, 1:] - (after[1:] @ after[:-1]) / (after @ after) * series[:, :-1])
        # GCV takes all noise as equal, so it finds false gains where the noise is loudest.
        needed = np.clip(_CLEAR_GAIN * math.sqrt(_loudness(after, before - after)), _CLEAR_GAIN, _SURE_GAIN)
        gains = (np.subtract(*(scales * residuals) ** 2) for residuals in trials)
        return all(gain.sum() > needed * math.sqrt(gain @ gain) for gain in gains)


def _loudness(residuals: Floats, change: Floats) -> float:
    """Return the noise's variance where `change` lies, over its mean along x."""
    count = min(_STRETCHES, len(residuals) // 2)
    noise = np.array([np.median(part) for part in np.array_split(np.diff(residuals) ** 2, count)])
    weights = np.array([part.sum() for part in np.array_split(change**2, count)])
    return float(weights @ noise / (weights.sum() * noise.mean() or 1))
