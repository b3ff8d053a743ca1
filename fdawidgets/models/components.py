"""The state of the ComponentExplorer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from fdawidgets import compute
from fdawidgets.compute.functional.components import component_labels
from fdawidgets.compute.functional.curves import table_points
from fdawidgets.core.checks import Floats, as_count, as_vector
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import action
from fdawidgets.models.curves import MOST_FUNCTIONS, SmoothedCurvesModel
from fdawidgets.models.picking import PickingModel
from fdawidgets.models.stages import stage

if TYPE_CHECKING:
    import pandas as pd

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


class ComponentModel(PickingModel[ComponentResult], SmoothedCurvesModel[ComponentResult]):
    """Principal components, and a curve built from the picked curve's scores or from scores set by hand."""

    WIDGET = "ComponentExplorer"

    n_components = traitlets.Int(1, min=0, max=MOST_FUNCTIONS, help="How many rebuild the picked curve.")
    component = traitlets.Int(1, min=1, max=MOST_FUNCTIONS, help="The one shown around the mean.")
    x_component = traitlets.Int(1, min=1, max=MOST_FUNCTIONS)
    y_component = traitlets.Int(2, min=1, max=MOST_FUNCTIONS)
    scores: Any = traitlets.Any(None, help="The first scores, in standard deviations. None: the curve's own.")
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

    def _usual_settings(self) -> dict[str, Any]:
        return super()._usual_settings() | {"scores": None}

    def _adapt(self, changed: set[str]) -> None:
        super()._adapt(changed)
        if changed & {"curve", "n_components"}:
            self._follow(scores=None)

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

    @stage("curves")
    def _components(self) -> compute.Components:
        return compute.fpca(self.curves)

    @stage("_components")
    def _standard_scores(self) -> Floats:
        return self._components.scores / np.sqrt(self._components.variances)

    @stage("_components")
    def _response_shares(self) -> Floats | None:
        # A line passes through any two points, so two curves say nothing about y.
        usable = self.data.y is not None and len(self.data.y) > 2
        return compute.response_shares(self._components, self.data.y) if usable else None

    @property
    def _built_scores(self) -> Floats:
        rank = self._components.rank
        first = self._standard_scores[self.curve, : self.n_components] if self.scores is None else self.scores
        return np.append(first, np.zeros(rank))[:rank]

    def _compute(self) -> ComponentResult:
        components, curve, scores = self._components, self.curves[self.curve], self._built_scores
        built = components.build(scores * np.sqrt(components.variances))
        counts = self.n_components, self.component, self.x_component, self.y_component
        return ComponentResult(
            self.curves,
            components,
            self._standard_scores,
            self._response_shares,
            self.curve_name,
            curve,
            built,
            scores,
            compute.rms_gap(curve, built),
            *(min(count, components.rank) for count in counts),
        )

    def _code_lines(self) -> list[str]:
        result: ComponentResult = self.result
        if self.scores is None:
            scores = f"pca.scores[{self.curve}, :{result.n_components}]"
        else:
            by_hand = list(self.scores[: result.components.rank])
            scores = f"pca.variances[:{len(by_hand)}] ** 0.5 * {by_hand}"
        lines = [
            *self._smoothing_lines(self.smoothing),
            "pca = compute.fpca(curves)",
            f"plus, minus = pca.mode({result.component - 1})(data.grid)",
            f"built = pca.build({scores})",
            f"gap = compute.rms_gap(curves[{self.curve}], built)",
        ]
        if result.response_shares is not None:
            lines.append("response_shares = compute.response_shares(pca, data.y)")
        return lines

    def _tables(self) -> dict[str, pd.DataFrame]:
        result: ComponentResult = self.result
        pca, t = result.components, table_points(self.curve_basis, None)
        labels = component_labels(pca.rank)
        shares = {"component": labels, "variance": pca.variances, "variance_share": pca.variance_ratio}
        if result.response_shares is not None:
            shares["response_share"] = result.response_shares
        functions = dict(zip(labels, pca.components(t), strict=True))
        return {
            "shares": table(shares),
            "scores": table({"name": self.data.names, **dict(zip(labels, pca.scores.T, strict=True))}),
            "components": table({"t": t, "mean": pca.mean(t)[0], **functions}),
            "built": table({"t": t, "curve": result.curve(t)[0], "built": result.built(t)[0]}),
        }
