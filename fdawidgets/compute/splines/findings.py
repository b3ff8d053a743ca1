"""What the recommended fit found in the points, as figures and as sentences."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

import numpy as np

from fdawidgets.compute.splines.posterior.inference import Posterior
from fdawidgets.compute.splines.posterior.layouts import EVEN, layouts_for
from fdawidgets.compute.splines.posterior.noise import NEGLIGIBLE
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import Floats, Indices, frozen
from fdawidgets.core.dates import counted_from
from fdawidgets.core.messages import Message, _, plural

_SURE = 0.9
# As shares of the curve's height.
_EXACT, _VISIBLE, _JUMP_AMONG_CYCLES = 1e-4, 0.01, 0.1
_OUTLIER_SCORE, _OUTLIER_TRUST = 4.0, 0.5
_LEAST_SPREAD_RATIO, _LEAST_CORRELATION = 1.5, 0.1
# A gap is this share of the range, and this many times as wide as the steps on either side of it.
_GAP_SHARE, _GAP_RATIO = 0.1, 8
_MANY_CYCLES, _FEW_POINTS = 8, 15
_MOST_LISTED = 5


@dataclass(frozen=True, eq=False)
class Findings:
    """What `fit_curve` found and allowed for. Each member is 0, empty or False when there was nothing.

    Attributes
    ----------
    unequal_spread : bool
    spread_ratio : float
        The noise's largest standard deviation over its smallest; 1 for an equal spread.
    correlation : float
        Of the noise of neighbouring points.
    outliers : (k,) int array
        The points that were set aside, counted from 0 in input order.
    jumps : (j,) array
        The x of each.
    gaps : (g, 2) array
        The first and last x of each long stretch without points.
    cycles : int
        How many times the curve rises and falls, if that is at least 8.
    skewed_x, clustered_x, few_points : bool
    """

    unequal_spread: bool
    spread_ratio: float
    correlation: float
    outliers: Indices
    jumps: Floats
    gaps: Floats
    cycles: int
    skewed_x: bool
    clustered_x: bool
    few_points: bool
    _start: np.datetime64 | None

    def sentences(self) -> list[Message]:
        """Return one sentence for each finding, in the present language."""
        said = []
        if self.few_points:
            said.append(_("There are few points, so the curve is kept simple and its band is wide."))
        if self.skewed_x:
            said.append(_("The values of x are skewed, so the curve may bend faster where they crowd."))
        if self.clustered_x:
            said.append(_("The values of x come in clusters."))
        said += [
            _(
                "There are no points from {start} to {end}, so the curve is less sure there.",
                start=self._place(start),
                end=self._place(end),
            )
            for start, end in self.gaps
        ]
        if self.cycles:
            said.append(_("The curve rises and falls about {count} times.", count=self.cycles))
        if len(self.jumps):
            places = _listed([self._place(place) for place in self.jumps])
            said.append(
                plural(
                    "The curve jumps near {places}.",
                    "The curve jumps {count} times, near {places}.",
                    count=len(self.jumps),
                    places=places,
                )
            )
        if self.unequal_spread:
            said.append(
                _(
                    "The spread is unequal: {ratio:.1f} times as wide in some places as in others. "
                    "The quieter points count for more.",
                    ratio=self.spread_ratio,
                )
            )
        if self.correlation:
            said.append(
                _(
                    "Neighbouring points have correlated noise ({correlation:.2f}), so the band is wider.",
                    correlation=self.correlation,
                )
            )
        if len(self.outliers):
            said.append(
                plural(
                    "Point number {numbers} lies far from the rest and was set aside.",
                    "{count} points lie far from the rest and were set aside: numbers {numbers}.",
                    count=len(self.outliers),
                    numbers=_listed([str(row + 1) for row in self.outliers[: _MOST_LISTED + 1]]),
                )
            )
        return said

    def _place(self, x: float) -> str:
        if self._start is None:
            return np.format_float_positional(x, 5, fractional=False, trim="-")
        return str((self._start + np.timedelta64(round(x * 86_400), "s")).astype("M8[D]"))


def find(posterior: Posterior, points: Scatter, rows: Indices) -> Findings:
    """Read the findings off a posterior. `rows` holds the input row of each of the points."""
    model, summary, noise = posterior
    readings, span = model.readings, points.high - points.low
    ratio = float(np.exp(np.ptp(noise.log_variances) / 2))
    strays = (np.abs(noise.scores) > _OUTLIER_SCORE) & (noise.trust < _OUTLIER_TRUST)
    # On data without noise, the spline's own small misfit at a kink must not count as a finding.
    height = float(np.ptp(summary.mean(summary.grid)))
    exact = summary.noise < (_EXACT * height) ** 2
    least = _VISIBLE * height if exact else 0.0
    unequal = noise.unequal_chance > _SURE and ratio > _LEAST_SPREAD_RATIO and not exact
    strays[strays] = np.abs(readings.y[strays] - summary.mean(readings.u[strays])) > least
    cycles = count_cycles(posterior)
    # Among many cycles, a small step is only one of the curve's many turns.
    smallest = _JUMP_AMONG_CYCLES * height if cycles else least
    real = (summary.jump_shares > 0.5) & (np.abs(summary.jump_sizes) > smallest)
    jumps = [jump.middle for jump in compress(model.jumps, real)]
    gaps = _gaps(readings.distinct)
    layouts = layouts_for(readings.distinct)
    # Chance alone leaves a few points this uneven.
    uneven = len(layouts) > 1 and EVEN.unevenness(readings.distinct) > min(
        1.6 / np.sqrt(len(readings.distinct)), 0.4
    )
    skewed = uneven and any(layout.kind == "skewed" for layout in layouts)
    return Findings(
        unequal_spread=unequal,
        spread_ratio=ratio if unequal else 1.0,
        correlation=_correlation(posterior),
        outliers=frozen(np.sort(rows[readings.rows[strays]])),
        jumps=counted_from(frozen(points.low + span * np.sort(jumps)), points.start),
        gaps=counted_from(frozen(points.low + span * gaps), points.start),
        cycles=cycles,
        skewed_x=bool(skewed),
        clustered_x=bool(not skewed and (len(gaps) > 1 or (uneven and not len(gaps)))),
        few_points=readings.n < _FEW_POINTS,
        _start=points.start,
    )


def count_cycles(posterior: Posterior) -> int:
    """Return the number of peaks that stand clear of the curve's error, or 0 if they are not many."""
    summary = posterior.summary
    curve, error = summary.mean(summary.grid), 4 * np.sqrt(np.median(summary.within)) + NEGLIGIBLE
    rising = np.diff(curve) > 0
    turns = curve[np.r_[True, rising[1:] != rising[:-1], True]]
    swings, direction, extreme = 0, 0.0, turns[0]
    for value in turns[1:]:
        if (value - extreme) * direction > 0:
            extreme = value
        elif abs(value - extreme) > error:
            swings, direction, extreme = swings + 1, np.sign(value - extreme), value
    return swings // 2 if swings // 2 >= _MANY_CYCLES else 0


def _correlation(posterior: Posterior) -> float:
    model, summary, noise = posterior
    if summary.noise < NEGLIGIBLE**2 or 2 * summary.df > model.readings.n:
        return 0.0
    if len(model.groups.u) == len(model.readings.distinct):
        sure = np.mean(summary.correlations > 0) > _SURE
        correlation = float(summary.correlations.mean()) if sure else 0.0
    else:
        # The model saw bins; their points are so many that the scores give the correlation directly.
        scores = noise.scores.clip(-_OUTLIER_SCORE, _OUTLIER_SCORE)
        correlation = float(scores[1:] @ scores[:-1] / (scores @ scores))
    return correlation if correlation > max(_LEAST_CORRELATION, 3 / np.sqrt(model.readings.n)) else 0.0


def _gaps(distinct: Floats) -> Floats:
    steps = np.diff(distinct)
    starts = []
    for start in np.flatnonzero(steps > _GAP_SHARE):
        sides = steps[max(start - 5, 0) : start], steps[start + 1 : start + 6]
        if all(len(side) > 1 and steps[start] > _GAP_RATIO * np.median(side) for side in sides):
            starts.append(start)
    return distinct[np.array(starts, dtype=int)[:, None] + [0, 1]]


def _listed(texts: list[str]) -> str:
    return ", ".join(texts[:_MOST_LISTED] + ["…"] * (len(texts) > _MOST_LISTED))
