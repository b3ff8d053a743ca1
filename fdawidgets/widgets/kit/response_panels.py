"""Pictures of a regression on curves, for the ProjectionSelector and the RegressionExplorer."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.charts.axes import Axis
from fdawidgets.charts.curves import Cloud, plot_points, simplified
from fdawidgets.charts.fits import BetaPicture
from fdawidgets.charts.series import MOST_POINTS_A_CURVE, thinned
from fdawidgets.compute import ProjectionSearch
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _, in_context
from fdawidgets.models.parts.comparison import Comparison
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import Chart, TablePanel
from fdawidgets.widgets.kit.response_view import validated_text

MODEL_LABELS = {
    "penalized": _("roughness penalty"),
    "components": _("components"),
    "final": _("final model"),
    "averaged": _("averaged model"),
    "picked": _("picked by hand"),
    "point": _("best single point"),
}
_MOST_FITTED_DOTS = 1000
_MOST_INTERVALS = 60
# Cross-validation falls short of a search by up to about this many times (1 − R²) S / n.
_OPTIMISM = 14


def components_label(fit: Any) -> str:
    return _("components (q = {count})", count=fit.n_components)


def point_label(model: Any, fit: Any) -> str:
    axis = Axis()
    axis.name("", model.data.grid)
    axis.cover(model.data.domain)
    return _("best single point ({place})", place=axis.say(fit.place))


def lowest_r2(typical: float) -> float:
    """Return how far down an R² axis need ever go: a weak fit cross-validates below zero."""
    return 0.0 if typical > 0.5 else -1.0


def cover_search(chart: Chart, whole: ProjectionSearch, *others: float) -> None:
    """Set an R² axis for a whole search, with room for a cross-validation that is yet to come."""
    poor, typical = np.quantile(whole.subset_scores, [0.02, 0.5])
    room = _OPTIMISM * (1 - typical) * whole.subset_size / len(chart.model.curves)
    low = max(min(poor, typical - room, whole.full_r2 - 0.005, *others), lowest_r2(typical))
    chart.y.cover(low, whole.full_r2, others, snap=True, pad=0.02)


def cover_subsets(chart: Chart, subsets: int) -> None:
    decades = math.log10(max(subsets, 10))
    ticks = {float(power): text.count(10**power) for power in range(int(decades) + 1)}
    chart.x.fix(-0.03 * decades, 1.03 * decades, ticks)


class FunctionChart(Chart):
    """A chart over the curves' domain."""

    def span_domain(self) -> Floats:
        """Set the horizontal axis, and return points that suit both the curves and the model on show."""
        data, fit = self.model.data, self.model.result.fit
        self.x.name(data.grid_label, data.grid)
        self.x.cover(fit.curves.domain, pad=0.01)
        return np.union1d(plot_points(fit.curves.basis), plot_points(fit.slope.basis))

    def cover_around_zero(self, *values: ArrayLike) -> None:
        """Set limits that move only when the values grow or shrink by half."""
        reach = max(float(np.abs(part).max()) for part in values) or 1.0
        unit = 10.0 ** math.floor(math.log10(reach))
        reach = next(
            unit * factor for factor in (1, 1.5, 2, 3, 4, 6, 10) if unit * factor >= reach * (1 - 1e-9)
        )
        self.y.cover(-reach, reach, pad=0.02)


class CurvesChart(FunctionChart):
    """The smoothed curves, with those of high y picked out, which shuffling scatters."""

    def __init__(self, model: Any) -> None:
        super().__init__(model, _("The curves"))
        self.cloud = Cloud(self)
        self.high = self.line("guide", width=1, dash="solid")

    def draw(self, result: Comparison) -> None:
        curves, y, classes = self.model.curves, self.model.y, self.model.classes
        self.span_domain()
        self.y.name(self.model.data.value_label)
        t, values = (
            plot_points(curves.basis, MOST_POINTS_A_CURVE),
            self.cloud.draw(curves, self.model.data.names),
        )
        high = values[y[self.cloud.rows] >= (y.max() if classes else np.quantile(y, 2 / 3))]
        self.high.label = classes[-1] if classes else _("highest third of y")
        self.high.set(*simplified(t, high)) if len(high) else self.high.clear()
        self.y.cover(values.min(), values.max(), self._draw_over(t))
        self.description = _(
            "{count} smoothed curves, from which {response} is predicted.",
            count=text.count(len(curves)),
            response=self.model.data.y_label,
        )

    def _draw_over(self, t: Floats) -> Floats:
        """Draw what lies over the cloud, and return its values."""
        return np.empty(0)


class BetaChart(FunctionChart):
    """β(t) of the model on show. Subclasses draw its `weight` and set the limits."""

    def __init__(self, model: Any) -> None:
        super().__init__(model, _("The weight β(t) that the model gives each t"), y_label="β(t)")
        self.weight = BetaPicture(self)


class FitChart(Chart):
    def __init__(self, model: Any) -> None:
        super().__init__(model, _("Fitted against observed"), y_label=_("prediction"))
        self.diagonal = self.line("guide", name=_("perfect"))
        self.intervals = self.line("fit", _("95% prediction interval"), width=1, faint=True)
        self.held_out = self.dots("validated", _("cross-validated"), size=9, opacity=0.45)
        self.fitted = self.dots("fit", _("fitted"), size=4.5, opacity=0.9)

    def draw(self, result: Comparison) -> None:
        y, rows = result.fit.y, thinned(len(result.fit.y), _MOST_FITTED_DOTS)
        self.x.name(_("observed: {response}", response=self.model.data.y_label))
        self.x.cover(y, pad=0.05)
        self.y.cover(y, pad=0.25)
        self.diagonal.set(self.x.limits, self.x.limits)
        if len(rows) < len(y):
            self.note = _(
                "Thinned: {shown} of {n} points drawn.", shown=text.count(len(rows)), n=text.count(len(y))
            )
        names = [self.model.data.names[row] for row in rows]
        self.fitted.set(y[rows], self.within(result.fit.fitted[rows]), names)
        some = rows[thinned(len(rows), _MOST_INTERVALS)]
        limits = result.fit.prediction_interval(
            result.fit.curves[some], covariates=self.model.scalars_of(some)
        )
        self.intervals.set(y[some, None], np.clip(np.column_stack(limits), *self.y.limits))
        if validation := result.candidates[result.shown].validation:
            self.held_out.set(y[rows], self.within(validation.predictions[rows]), names)
        else:
            self.held_out.clear()
        self.description = _(
            "Predictions against observed values. R² is {r2} in the sample and {validated} cross-validated.",
            r2=text.fixed(result.fit.r2),
            validated=text.fixed(result.score(result.shown)),
        )

    def within(self, predictions: Floats) -> Floats:
        placed = np.clip(predictions, *self.y.limits)
        if (placed != predictions).any():
            self.note = self.note or _("Wild predictions are drawn on the edge.")
        return placed


class ComparisonTable(TablePanel):
    LABELS: ClassVar = MODEL_LABELS | {"final": _("projections")}

    def __init__(self, model: Any) -> None:
        super().__init__(model, _("The models side by side, on the same folds"))

    def draw(self, result: Comparison) -> None:
        header = [_("model"), _("df"), "R²", _("adjusted R²"), _("cross-validated R²")]
        rows = [
            [
                self._label(name, fit),
                text.fixed(fit.df, 0 if fit.df == round(fit.df) else 1),
                text.fixed(fit.r2),
                text.fixed(fit.adjusted_r2),
                in_context("score", "none") if name == "picked" else validated_text(result, name),
            ]
            for name, fit in result.models.items()
        ]
        self.fill(header, [*rows, *self._last_rows(result)], self._note(result))

    def _label(self, name: str, fit: Any) -> str:
        if name == "point":
            return point_label(self.model, fit)
        return components_label(fit) if name == "components" else self.LABELS[name]

    def _last_rows(self, result: Any) -> list[list[str]]:
        search = result.search
        if search is None:
            return []
        return [[_("search's ceiling"), "", text.fixed(search.full_r2), text.fixed(result.ceiling), ""]]

    def _note(self, result: Any) -> str:
        return _(
            "In each of {folds} folds, every search and automatic choice is made anew.",
            folds=len(self.model.folding.sizes),
        )
