"""The state of the SphereSampler."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from fdawidgets.compute.sphere import caps, trials
from fdawidgets.compute.sphere.trials import FirstHits
from fdawidgets.core.checks import Floats
from fdawidgets.models.base import MOST_SEED, action
from fdawidgets.models.stages import Job, stage
from fdawidgets.models.stepping import SteppingModel

if TYPE_CHECKING:
    import pandas as pd

MOST_POINTS = 100_000
MOST_DIMENSIONS = 100
_GROWTH_A_STEP = 1.12
_QUICK_SECONDS = 0.008


@dataclass(frozen=True, eq=False)
class SphereResult:
    """One sample of directions, beside what the formulas say of it."""

    points: Floats  # (n, dimension)
    angles: Floats  # of each point to the target
    hits: int
    fraction: float
    miss_probability: float
    hit_probability: float
    talk_size: int
    distance_bound: float
    counts: Floats  # the sample sizes along the coverage curve
    exact: Floats  # the chance of a hit at each of them
    required: Floats  # the talk's N for dimensions 2 to 100
    trials: FirstHits | None  # None while they run
    probes: Floats | None  # only while caps are painted
    covered: FirstHits | None

    def __repr__(self) -> str:
        return (
            f"SphereResult({self.hits} of {len(self.points)} points hit, δ={self.fraction:.4g}, "
            f"miss probability={self.miss_probability:.4g}, talk's N={self.talk_size:.6g})"
        )


class SphereModel(SteppingModel[SphereResult]):
    """Random directions and a target cap. A step raises `n`, which extends the same sample."""

    WIDGET = "SphereSampler"
    STEPPED = ("n",)

    dimension = traitlets.Int(3, min=2, max=MOST_DIMENSIONS)
    angle = traitlets.Float(math.pi / 8, min=math.radians(1), max=math.pi, help="θ, in radians.")
    n = traitlets.Int(50, min=1, max=MOST_POINTS)
    seed = traitlets.Int(0, min=0, max=MOST_SEED)
    both = traitlets.Bool(False, help="Count the opposite cap too.")
    paint = traitlets.Bool(False, help="Show the caps around the points.")
    source = traitlets.Enum(caps.SOURCES, "normal")
    turn = traitlets.Float(25.0, min=-180, max=180, help="Of the picture, in degrees.")
    tilt = traitlets.Float(20.0, min=-90, max=90, help="Of the picture, in degrees.")

    @action
    def redraw(self) -> None:
        """Draw another sample."""
        self.seed = (self.seed + 1) % (MOST_SEED + 1)

    @action
    def use_talk_size(self) -> None:
        """Set `n` to the talk's sample size, or as near as it can go."""
        self.remember()
        self.n = min(caps.sample_size(self.dimension, self.angle, both=self.both), MOST_POINTS)

    @property
    def can_step(self) -> bool:
        return self.n < MOST_POINTS

    def tables(self) -> dict[str, pd.DataFrame]:
        import pandas as pd

        self.wait()
        result: SphereResult = self.result
        assert result.trials is not None
        points = pd.DataFrame(result.points, columns=[f"c{i + 1}" for i in range(self.dimension)])
        coverage = {
            "n": result.counts,
            "exact": result.exact,
            "simulated": result.trials.share(result.counts),
        }
        return {
            "points": points.assign(angle=result.angles, hit=result.angles <= self.angle),
            "coverage": pd.DataFrame(coverage),
            "required": pd.DataFrame({"dimension": range(2, MOST_DIMENSIONS + 1), "n": result.required}),
        }

    @property
    def _at_start(self) -> bool:
        return self.n == 1

    def _advance(self) -> None:
        self.n = min(math.ceil(self.n * _GROWTH_A_STEP), MOST_POINTS)

    def _retreat(self) -> None:
        self.n = math.floor(self.n / _GROWTH_A_STEP)

    def _rewind(self) -> None:
        self.n = 1

    @property
    def _drawn(self) -> int:
        """Points are drawn ahead of `n`, so that most of its moves only take a slice."""
        return min(4 ** math.ceil(math.log(max(self.n, 256), 4)), MOST_POINTS)

    @stage("dimension", "seed", "source", "_drawn")
    def _points(self) -> Floats:
        return caps.sample_sphere(self._drawn, self.dimension, self.seed, source=self.source)

    @stage("angle", "both")
    def _required(self) -> Floats:
        dimensions = range(2, MOST_DIMENSIONS + 1)
        return np.array([caps.sample_size(d, self.angle, both=self.both) for d in dimensions], dtype=float)

    @stage("dimension", "angle", "both", "seed", "source")
    def _trials(self) -> Job[FirstHits]:
        options: dict[str, Any] = {"both": self.both, "source": self.source, "seed": self.seed}
        return Job(partial(trials.hit_trials, self.dimension, self.angle, MOST_POINTS, **options))

    @stage("dimension", "seed")
    def _probes(self) -> Floats:
        return trials.probe_points(self.dimension, self.seed)

    @stage("_points", "angle", "both")
    def _covering(self) -> Job[FirstHits]:
        return Job(partial(trials.cover_probes, self._points, self._probes, self.angle, both=self.both))

    def _compute(self) -> SphereResult:
        cap = self.dimension, self.angle
        points = self._points[: self.n]
        angles = trials.target_angles(points, both=self.both)
        counts = np.unique(np.geomspace(1, MOST_POINTS, 126).round())
        return SphereResult(
            points=points,
            angles=angles,
            hits=int(np.count_nonzero(angles <= self.angle)),
            fraction=caps.cap_fraction(*cap, both=self.both),
            miss_probability=caps.miss_probability(*cap, self.n, both=self.both),
            hit_probability=float(caps.hit_probability(*cap, self.n, both=self.both)),
            talk_size=caps.sample_size(*cap, both=self.both),
            distance_bound=caps.distance_bound(self.angle),
            counts=counts,
            exact=caps.hit_probability(*cap, counts, both=self.both),
            required=self._required,
            probes=self._probes if self.paint else None,
            covered=self._outcome(self._covering, try_for=3 * _QUICK_SECONDS) if self.paint else None,
            trials=self._outcome(self._trials, try_for=_QUICK_SECONDS),
        )

    def _code_lines(self) -> list[str]:
        both = ", both=True" if self.both else ""
        source = f", source={self.source!r}" if self.source != "normal" else ""
        return [
            f"dimension, angle, n = {self.dimension}, {self.angle!r}, {self.n}",
            f"points = compute.sample_sphere(n, dimension, seed={self.seed}{source})",
            f"hits = (compute.target_angles(points{both}) <= angle).sum()",
            f"fraction = compute.cap_fraction(dimension, angle{both})",
            f"miss = compute.miss_probability(dimension, angle, n{both})",
            f"talk_size = compute.sample_size(dimension, angle{both})",
        ]
