"""The state of the ComponentExplorer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats, as_count, as_vector
from fdawidgets.core.messages import InputError, _
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import action
from fdawidgets.models.parts.pick import Pick
from fdawidgets.models.parts.smoothing import (
    CURVE_EXAMPLES,
    MOST_FUNCTIONS,
    CurveBasis,
    Smoothing,
    usual_basis,
)
from fdawidgets.models.parts.source import REFERS_TO_DATA, SUITS_DATA, Source
from fdawidgets.models.stages import stage

_MOST_DEVIATIONS = 1000
_SURFACE_POINTS = 61


@dataclass(frozen=True, eq=False)
class Thinning:
    """What it costs to keep only a few points of each curve, judged by the curves with all their points."""

    points: int
    complete: compute.Curves
    curve_error: float  # root mean square, over all the curves
    covariance_error: float  # root mean square, as a share of the complete curves' covariance


@dataclass(frozen=True, eq=False)
class ComponentResult:
    """The components of the curves, and one curve built from them. Components are counted from 1."""

    curves: compute.SmoothedCurves
    components: compute.Components
    standard_scores: Floats  # (curves, rank), in standard deviations
    response_shares: Floats | None  # (rank,), where the curves have a response
    name: str
    curve: compute.SmoothedCurves
    built: compute.Curves
    built_scores: Floats  # (rank,), in standard deviations
    gap: float  # root mean square, between `curve` and `built`
    thinning: Thinning | None
    slice_at: float
    # The settings of these names, cut down to the rank.
    n_components: int
    component: int
    x_component: int
    y_component: int

    @property
    def kept_variance(self) -> float:
        return min(float(self.components.variance_ratio[: self.n_components].sum()), 1.0)

    @cached_property
    def surface_points(self) -> Floats:
        """Where the two surfaces are given: the middles of equal cells."""
        basis = self.curves.basis
        return basis.domain[0] + basis.length * (np.arange(_SURFACE_POINTS) + 0.5) / _SURFACE_POINTS

    @cached_property
    def covariance(self) -> Floats:
        return self.components.covariance(self.surface_points)

    @cached_property
    def rebuilt_covariance(self) -> Floats:
        return self.components.covariance(self.surface_points, n_components=self.n_components)

    def slices(self, t: Floats) -> tuple[Floats, Floats]:
        """Return the covariance of `slice_at` with each t, whole and as the kept components rebuild it."""
        whole, kept = (
            self.components.covariance([self.slice_at], t, n_components=count)[0]
            for count in (None, self.n_components)
        )
        return whole, kept

    def __repr__(self) -> str:
        return (
            f"ComponentResult({self.name!r}, {self.n_components} of {self.components.rank} components, "
            f"{self.kept_variance:.1%} of the variance)"
        )


class ComponentModel(Model[ComponentResult]):
    """Principal components, and a curve built from the picked curve's scores or from scores set by hand."""

    source = Source(datasets.CurveData, CURVE_EXAMPLES, "canadian_weather", usual=usual_basis)
    functions = CurveBasis()
    smoother = Smoothing()
    pick = Pick()

    n_components = traitlets.Int(1, min=0, max=MOST_FUNCTIONS, help="How many rebuild the picked curve.")
    component = traitlets.Int(1, min=1, max=MOST_FUNCTIONS, help="The one shown around the mean.")
    x_component = traitlets.Int(1, min=1, max=MOST_FUNCTIONS)
    y_component = traitlets.Int(2, min=1, max=MOST_FUNCTIONS)
    scores: Any = traitlets.Any(
        None, help="The first scores, in standard deviations. None: the curve's own."
    ).tag(**REFERS_TO_DATA)
    centred = traitlets.Bool(False, help="Draw the curves less their mean.")
    points = traitlets.Int(None, allow_none=True, min=2, help="Keep so many of each curve. None: all.").tag(
        **SUITS_DATA
    )
    seed = SeedSetting("Decides which points are kept.")
    slice_at = traitlets.Float(None, allow_none=True, help="Of the covariance. None: the middle.").tag(
        **REFERS_TO_DATA
    )

    @action
    def set_score(self, component: int, deviations: float) -> None:
        """Set one score of the built curve, in standard deviations, and leave the others as they are."""
        scores = self._built_scores.tolist()
        scores[as_count(component, "component", 1, len(scores)) - 1] = deviations
        self.update(scores=tuple(np.trim_zeros(scores, "b")))

    @action
    def start_from_mean(self) -> None:
        """Set every score to zero."""
        self.update(scores=())

    @action
    def rebuild(self) -> None:
        """Return to the picked curve's own scores."""
        self.update(scores=None)

    def settle(self, change: Change) -> None:
        if change.touches("curve", "n_components"):
            change.reset("scores")
        if self.points is not None and self.points >= len(self.source.data.grid):
            self.points = None

    @traitlets.validate("scores")
    def _as_plain_numbers(self, proposal: Any) -> tuple[float, ...] | None:
        if proposal.value is None:
            return None
        scores = as_vector(proposal.value, "scores")
        if (np.abs(scores) > _MOST_DEVIATIONS).any():
            raise InputError(
                "scores are in standard deviations; each must lie within ±{most}.", most=_MOST_DEVIATIONS
            )
        return tuple(scores.tolist())

    @stage
    @staticmethod
    def complete_components(curves: compute.Curves) -> compute.Components:
        return compute.fpca(curves)

    @stage
    @staticmethod
    def sample(
        data: datasets.CurveData,
        curves: compute.SmoothedCurves,
        smoothing: float | None,
        points: int | None,
        seed: int,
    ) -> compute.SmoothedCurves:
        if points is None:
            return curves
        values = compute.thin(data.values, points, seed=seed)
        return compute.smooth(values, data.grid, curves.basis, lam=smoothing, names=data.names)

    @stage
    @staticmethod
    def components(
        sample: compute.Curves, curves: compute.Curves, complete_components: compute.Components
    ) -> compute.Components:
        return complete_components if sample is curves else compute.fpca(sample)

    @stage
    @staticmethod
    def thinning(
        points: int | None,
        sample: compute.Curves,
        components: compute.Components,
        curves: compute.Curves,
        complete_components: compute.Components,
    ) -> Thinning | None:
        if points is None:
            return None
        errors = compute.rms_gap(sample, curves), compute.covariance_gap(components, complete_components)
        return Thinning(points, curves, *errors)

    @stage
    @staticmethod
    def standard_scores(components: compute.Components) -> Floats:
        return components.scores / np.sqrt(components.variances)

    @stage
    @staticmethod
    def response_shares(components: compute.Components, data: datasets.CurveData) -> Floats | None:
        # A line passes through any two points, so two curves say nothing about y.
        return compute.response_shares(components, data.y) if data.y is not None and len(data.y) > 2 else None

    @property
    def _built_scores(self) -> Floats:
        rank = self.components.rank
        first = (
            self.standard_scores[self.pick.curve, : self.n_components] if self.scores is None else self.scores
        )
        return np.append(first, np.zeros(rank))[:rank]

    def compute(self) -> ComponentResult:
        components, curve, scores = self.components, self.sample[self.pick.curve], self._built_scores
        built = components.build(scores * np.sqrt(components.variances))
        counts = self.n_components, self.component, self.x_component, self.y_component
        low, high = curve.domain
        place = (low + high) / 2 if self.slice_at is None else as_vector(self.slice_at, _("The slice"))[0]
        return ComponentResult(
            self.sample,
            components,
            self.standard_scores,
            self.response_shares,
            self.pick.curve_name,
            curve,
            built,
            scores,
            compute.rms_gap(curve, built),
            self.thinning,
            min(max(float(place), low), high),
            *(min(count, components.rank) for count in counts),
        )
