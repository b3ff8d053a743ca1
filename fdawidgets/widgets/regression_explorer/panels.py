"""The RegressionExplorer's pictures."""

from __future__ import annotations

import numpy as np

from fdawidgets.charts.curves import PickedCurve
from fdawidgets.charts.searches import floored
from fdawidgets.compute import Regression
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.regression import SUBSETS, RegressionModel, RegressionResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_drag
from fdawidgets.widgets.kit.gcv_chart import GcvChart
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.response_panels import (
    MODEL_LABELS,
    BetaChart,
    CurvesChart,
    FitChart,
    FunctionChart,
    cover_search,
    cover_subsets,
    lowest_r2,
)
from fdawidgets.widgets.kit.response_view import validated_text

_FAR_BELOW = -10  # off any R² chart, yet within what a browser can draw
_SETTING_LABELS = {
    "penalized": _("penalty λ (smoother to the right)"),
    "components": _("number of components"),
    "projections": _("subsets searched"),
}


class BandChart(BetaChart):
    size = 430, 250

    _reach: tuple[tuple[Regression, bool], float] | None = None

    def draw(self, result: RegressionResult) -> None:
        t, typical, band = self.span_domain(), result.typical, self.model.band
        self.weight.draw(result.fit, t, band=band)
        if self._reach is None or self._reach[0] != (typical, band):
            # A band flares at the ends. Room for most of a typical one holds the axis still in a drag.
            self._reach = (
                (typical, band),
                np.quantile(np.abs(typical.band(t) if band else typical.beta(t)), 0.9),
            )
        self.cover_around_zero(self._reach[1], self.weight.beta.y)
        self.weight.beta.label = MODEL_LABELS[result.shown]


class TradeOffChart(Chart):
    """In-sample and cross-validated R² as the method's own setting moves. Its dots set that."""

    size = 430, 250

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, _("R² in the sample, and on new curves"), y_label="R²")
        self.ceiling = self.line("truth", _("ceiling"))
        self.rule = self.line("guide")
        self.baseline = self.line("baseline", MODEL_LABELS["point"])
        self.fitted = self.line("fit", _("in the sample"))
        self.validated = self.line("validated", _("cross-validated"))
        self.end = self.markers("fit", size=7)  # of a search, which has no setting to drag
        self.present = self.markers("chosen")
        on_drag(self, self.present, lambda _index, setting, _r2: self._choose(setting))

    def draw(self, result: RegressionResult) -> None:
        method, path = self.model.method, result.path
        self.x.log = method != "components"
        self.x.name(_SETTING_LABELS[method])
        setting = self._set_limits(result)
        self.rule.vertical(setting)
        score, baseline = result.score(result.shown), result.score("point")
        scores = floored(self, [result.fit.r2] if score is None else [result.fit.r2, score])
        dots, unused = (self.end, self.present) if method == "projections" else (self.present, self.end)
        dots.set(setting, scores, [self.fitted.label or "", self.validated.label or ""])
        unused.clear()
        self.baseline.horizontal(floored(self, [] if baseline is None else baseline))
        self.ceiling.horizontal(result.search.full_r2 if method == "projections" and result.search else [])
        if path is None:
            self.fitted.clear()
            self.validated.clear()
        else:
            self.fitted.set(path.settings, path.r2)
            self.validated.set(path.settings, np.maximum(path.cv_r2, _FAR_BELOW))
        if result.chosen_by != "given":
            self.note = self.note or _("Each fold chooses anew.")
        self.description = _(
            "R² is {r2} in the sample and {validated} cross-validated. The best single point has {baseline}.",
            r2=text.fixed(result.fit.r2),
            validated=validated_text(result, result.shown),
            baseline=validated_text(result, "point"),
        )

    def _choose(self, setting: float) -> None:
        model = self.model
        if model.method == "penalized":
            model.update(lam=float(f"{np.clip(setting, *_lam_ends(model.result)):.3g}"))
        else:
            model.update(n_components=min(max(round(setting), 1), model.most_components))

    def _set_limits(self, result: RegressionResult) -> float:
        """Return where the present model stands on the horizontal axis."""
        if self.model.method == "projections" and result.search:
            cover_subsets(self, SUBSETS)
            cover_search(self, result.search)
            return SUBSETS
        self.y.cover(lowest_r2(result.typical.r2), 1, pad=0.02)
        if self.model.method == "components":
            count: int = self.model.on_components.fit.n_components
            self.x.cover(1, max(self.model.most_components, count), whole=True)
            return count
        ends = _lam_ends(result)
        self.x.cover(ends)
        return float(np.clip(result.lam, *ends))


def _lam_ends(result: RegressionResult) -> Floats:
    return 10 ** result.gcv_curve.log_lams[[0, -1]]


class ProductChart(FunctionChart):
    """One prediction as an area."""

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, "")
        self.above = self.area("fit", _("raises the prediction"), opacity=0.4)
        self.below = self.area("data", _("lowers it"), opacity=0.45)
        self.product = self.line("chosen", width=1.6)

    def draw(self, result: RegressionResult) -> None:
        model, fit, t = self.model, result.fit, self.span_domain()
        self.retitle(_("The prediction for {name} as an area", name=model.curve_name))
        self.y.name(_("β(t) (X(t) − mean)") if model.centred else "β(t) X(t)")
        curve = fit.curves[model.curve]
        (product,) = fit.product(curve, t, centred=model.centred)
        self.cover_around_zero(product)
        self.above.between(t, 0, np.maximum(product, 0))
        self.below.between(t, np.minimum(product, 0), 0)
        self.product.set(t, product)
        scalars = model.scalars_of([model.curve])
        (prediction,) = fit.predict(curve, covariates=scalars)
        (low,), (high,) = fit.prediction_interval(curve, covariates=scalars)
        area = (curve - fit.curves.mean() if model.centred else curve).inner(fit.slope).item()
        terms = {"base": prediction - area, "area": area, "prediction": prediction, "low": low, "high": high}
        numbers = {name: text.number(value, 4) for name, value in terms.items()}
        base = _("Mean of y") if model.centred else _("Intercept")
        self.description = self.note = _(
            "{start} {base} + net area {area} = prediction {prediction} (95%: {low} to {high}). "
            "Observed: {y}.",
            start=_("Its covariates' level") if scalars else base,
            y=text.number(fit.y[model.curve], 4),
            **numbers,
        )


class MarkedCurvesChart(CurvesChart):
    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model)
        self.marked = PickedCurve(self, "chosen", None, width=3)

    def _draw_over(self, t: Floats) -> Floats:
        self.marked.line.label = self.model.curve_name
        return self.marked.draw(self.model.curves[self.model.curve], t)


class MarkedFitChart(FitChart):
    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model)
        self.marked = self.markers("chosen", shape="diamond")

    def draw(self, result: RegressionResult) -> None:  # type: ignore[override]
        super().draw(result)
        fit, row = result.fit, self.model.curve
        self.marked.set(
            fit.y[row], self.within(fit.predict(fit.curves[row], covariates=self.model.scalars_of([row])))
        )
        self.marked.label = self.model.curve_name


class PenaltyChart(GcvChart):
    def draw(self, result: RegressionResult) -> None:
        super().draw(result)
        if np.isinf(result.gcv_curve.gcv).any():
            self.note = _("GCV is not trusted once the degrees of freedom pass half the number of curves.")
