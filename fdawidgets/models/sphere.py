"""The state of the SphereSampler."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import traitlets
from numpy.typing import NDArray

from fdawidgets.compute.sphere import caps, trials
from fdawidgets.compute.sphere.trials import FirstHits
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.parts.part import action
from fdawidgets.models.parts.player import Player
from fdawidgets.models.stages import Job, stage

MOST_POINTS = 100_000
MOST_DIMENSIONS = 100
_GROWTH_A_STEP = 1.12
_QUICK_SECONDS = 0.024


@dataclass(frozen=True, eq=False)
class SphereResult:
    """One sample of directions, beside what the formulas say of it."""

    points: Floats  # (n, dimension)
    angles: Floats  # of each point to the target
    hits: int
    fraction: float
    miss_probability: float
    hit_probability: float
    needed_size: int  # for the chance that is wanted
    talk_size: int
    distance_bound: float
    counts: Floats  # the sample sizes along the coverage curve
    exact: Floats  # the chance of a hit at each of them
    trying: Job[FirstHits]
    probes: Floats | None  # only while caps are painted
    covered: FirstHits | None

    @property
    def trials(self) -> FirstHits | None:
        """Simulated waits for a hit; None while they run."""
        return self.trying.value

    @property
    def bare(self) -> NDArray[np.bool_] | None:
        """Which of the `probes` no cap around a point covers."""
        return None if self.covered is None else self.covered.counts > len(self.points)

    def __repr__(self) -> str:
        return (
            f"SphereResult({self.hits} of {len(self.points)} points hit, δ={self.fraction:.4g}, "
            f"miss probability={self.miss_probability:.4g}, needed N={self.needed_size:.6g})"
        )


class SphereModel(Model[SphereResult]):
    """Random directions and a target cap. A step raises `n`, which extends the same sample."""

    player = Player()

    dimension = traitlets.Int(3, min=2, max=MOST_DIMENSIONS)
    angle = traitlets.Float(math.pi / 8, min=math.radians(1), max=math.pi, help="θ, in radians.")
    n = traitlets.Int(50, min=1, max=MOST_POINTS)
    chance = traitlets.Float(
        0.95, min=0.01, max=0.999, help="Of a hit, for which `needed_size` is worked out."
    )
    seed = SeedSetting()
    both = traitlets.Bool(False, help="Count the opposite cap too.")
    paint = traitlets.Bool(False, help="Show the caps around the points.")
    source = traitlets.Enum(caps.SOURCES, "normal")
    turn = traitlets.Float(25.0, min=-180, max=180, help="Of the picture, in degrees.")
    tilt = traitlets.Float(20.0, min=-90, max=90, help="Of the picture, in degrees.")

    @action
    def redraw(self) -> None:
        """Draw another sample."""
        self.seed = (self.seed + 1) % SeedSetting.MOST

    @action
    def use_needed_size(self) -> None:
        """Set `n` to the least that gives the wanted `chance` of a hit."""
        self._use(caps.sample_size(self.dimension, self.angle, 1 - self.chance, both=self.both))

    @action
    def use_talk_size(self) -> None:
        """Set `n` to the talk's sample size."""
        self._use(caps.sample_size(self.dimension, self.angle, both=self.both))

    def _use(self, size: int) -> None:
        if size > MOST_POINTS:
            raise InputError(
                "That takes {size:.3g} points, and at most {most:,} can be drawn. Lower d or widen θ.",
                size=size,
                most=MOST_POINTS,
            )
        self.n = size

    @property
    def can_step(self) -> bool:
        return self.n < MOST_POINTS

    def advance(self) -> None:
        self.n = min(math.ceil(self.n * _GROWTH_A_STEP), MOST_POINTS)

    def retreat(self) -> None:
        self.n = max(math.floor(self.n / _GROWTH_A_STEP), 1)

    def rewind(self) -> None:
        self.n = 1

    @property
    def drawn(self) -> int:
        """Points are drawn ahead of `n`, so that most of its moves only take a slice."""
        return min(4 ** math.ceil(math.log(max(self.n, 256), 4)), MOST_POINTS)

    @stage
    @staticmethod
    def sample(drawn: int, dimension: int, seed: int, source: str) -> Floats:
        return caps.sample_sphere(drawn, dimension, seed, source=source)

    @stage
    @staticmethod
    def required(angle: float, chance: float, both: bool) -> Floats:
        """Return the N that is needed in each dimension from 2."""
        dimensions = range(2, MOST_DIMENSIONS + 1)
        return np.array([caps.sample_size(d, angle, 1 - chance, both=both) for d in dimensions], dtype=float)

    @stage
    @staticmethod
    def trying(dimension: int, angle: float, both: bool, seed: int, source: str) -> Job[FirstHits]:
        run = partial(trials.hit_trials, dimension, angle, MOST_POINTS, both=both, source=source, seed=seed)
        return Job(run)

    @stage
    @staticmethod
    def probes(dimension: int, seed: int) -> Floats:
        return trials.probe_points(dimension, seed)

    @stage
    @staticmethod
    def covering(sample: Floats, probes: Floats, angle: float, both: bool) -> Job[FirstHits]:
        return Job(partial(trials.cover_probes, sample, probes, angle, both=both), patience=_QUICK_SECONDS)

    def compute(self) -> SphereResult:
        cap = self.dimension, self.angle
        points = self.sample[: self.n]
        angles = trials.target_angles(points, both=self.both)
        counts = np.unique(np.geomspace(1, MOST_POINTS, 126).round())
        return SphereResult(
            points=points,
            angles=angles,
            hits=int(np.count_nonzero(angles <= self.angle)),
            fraction=caps.cap_fraction(*cap, both=self.both),
            miss_probability=caps.miss_probability(*cap, self.n, both=self.both),
            hit_probability=float(caps.hit_probability(*cap, self.n, both=self.both)),
            needed_size=caps.sample_size(*cap, 1 - self.chance, both=self.both),
            talk_size=caps.sample_size(*cap, both=self.both),
            distance_bound=caps.distance_bound(self.angle),
            counts=counts,
            exact=caps.hit_probability(*cap, counts, both=self.both),
            probes=self.probes if self.paint else None,
            covered=self.covering.value if self.paint else None,
            trying=self.trying,
        )
