"""Experiments that check the cap formulas by drawing directions. The target is the last axis."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.sphere.caps import sample_sphere
from fdawidgets.core.checks import Floats, Indices, frozen

_BLOCK = 100_000  # numbers handled between two reports of progress
_MOST_CUBE_NUMBERS = 100_000_000
_Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class FirstHits:
    """For each trial or probe, how many points it took to be hit; infinite if more than `horizon`."""

    counts: Floats
    horizon: int

    def share(self, n: ArrayLike) -> Floats:
        """Return the share hit by the first `n` points; NaN past the horizon."""
        n = np.asarray(n)
        share = np.searchsorted(np.sort(self.counts), n, side="right") / len(self.counts)
        return np.where(n <= self.horizon, share, np.nan)

    def band(self, n: ArrayLike) -> tuple[Floats, Floats]:
        """Return Wilson's pointwise 95% interval around `share`."""
        share, pull = self.share(n), _Z_95**2 / len(self.counts)
        reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return (share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)


def target_angles(points: Floats, *, both: bool = False) -> Floats:
    """Return each point's angle to the target, or to the nearer of the two targets."""
    return np.arccos(np.clip(_nearness(points[:, -1], both), -1, 1))


def angle_histogram(angles: Floats, *, both: bool = False) -> tuple[Floats, Floats]:
    """Return the bin edges and the density per radian; more angles get narrower bins."""
    bins_a_quarter_turn = 9 if len(angles) < 200 else 18 if len(angles) < 2000 else 45
    quarters = 1 if both else 2
    density, edges = np.histogram(angles, bins_a_quarter_turn * quarters, (0, quarters * math.pi / 2), True)
    return edges, density


def hit_trials(
    dimension: int, angle: float, horizon: int, *, both: bool, source: str, seed: int, trials: int = 200
) -> Generator[float, None, FirstHits]:
    """Draw directions until one hits the cap, `trials` times over. Yields the share of work done."""
    rng = np.random.default_rng([seed, 1])
    cost = dimension if source == "cube" else 2
    horizon = min(horizon, _MOST_CUBE_NUMBERS // (trials * cost))

    def cosines(count: int) -> Floats:
        if source == "cube":
            return sample_sphere(count, dimension, rng, source=source)[:, -1]
        # The other coordinates of a normal vector matter only through their sum of squares.
        last = rng.standard_normal(count)
        return last / np.sqrt(last**2 + rng.chisquare(dimension - 1, count))

    return (
        yield from _first_hits(
            lambda waiting, start, size: cosines(len(waiting) * size).reshape(-1, size),
            trials,
            horizon,
            angle,
            both,
            cost,
        )
    )


def probe_points(dimension: int, seed: int) -> Floats:
    """Return uniform directions at which to ask whether the sphere is covered."""
    return sample_sphere(20_000 if dimension <= 3 else 1_000, dimension, np.random.default_rng([seed, 2]))


def cover_probes(
    points: Floats, probes: Floats, angle: float, *, both: bool
) -> Generator[float, None, FirstHits]:
    """Find the first of `points` whose cap covers each probe. Yields the share of work done."""
    return (
        yield from _first_hits(
            lambda waiting, start, size: probes[waiting] @ points[start : start + size].T,
            len(probes),
            len(points),
            angle,
            both,
            0.1,
        )
    )


def _first_hits(
    cosines: Callable[[Indices, int, int], Floats],
    count: int,
    horizon: int,
    angle: float,
    both: bool,
    cost: float,
) -> Generator[float, None, FirstHits]:
    counts, waiting, start = np.full(count, np.inf), np.arange(count), 0
    while len(waiting) and start < horizon:
        # Blocks start small, because a wide cap is hit at once.
        size = max(1, min(horizon - start, start + 16, int(_BLOCK / (len(waiting) * cost))))
        hits = _nearness(cosines(waiting, start, size), both) >= math.cos(angle)
        found = hits.any(axis=1)
        counts[waiting[found]] = start + 1 + hits[found].argmax(axis=1)
        waiting, start = waiting[~found], start + size
        yield max(start / horizon, 1 - len(waiting) / count)
    return FirstHits(frozen(counts), horizon)


def _nearness(cosines: Floats, both: bool) -> Floats:
    return np.abs(cosines) if both else cosines
