"""The state of the ComponentExplorer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats, as_count, as_vector
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import Model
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
from fdawidgets.models.parts.source import REFERS_TO_DATA, Source
from fdawidgets.models.stages import stage

_MOST_DEVIATIONS = 1000


@dataclass(frozen=True, eq=False)
class ComponentResult:
    """The components of the curves, and one curve built from them. Components are counted from 1."""

    curves: compute.Curves
    components: compute.Components
    standard_scores: Floats  # (curves, rank), in standard deviations
    response_shares: Floats | None  # (rank,), where the curves have a response
    name: str
    curve: compute.Curves
    built: compute.Curves
    built_scores: Floats  # (rank,), in standard deviations
    gap: float  # root mean square, between `curve` and `built`
    # The settings of these names, cut down to the rank.
    n_components: int
    component: int
    x_component: int
    y_component: int

    @property
    def kept_variance(self) -> float:
        return min(float(self.components.variance_ratio[: self.n_components].sum()), 1.0)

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
    def components(curves: compute.Curves) -> compute.Components:
        return compute.fpca(curves)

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
        components, curve, scores = self.components, self.smoother.curves[self.pick.curve], self._built_scores
        built = components.build(scores * np.sqrt(components.variances))
        counts = self.n_components, self.component, self.x_component, self.y_component
        return ComponentResult(
            self.smoother.curves,
            components,
            self.standard_scores,
            self.response_shares,
            self.pick.curve_name,
            curve,
            built,
            scores,
            compute.rms_gap(curve, built),
            *(min(count, components.rank) for count in counts),
        )
