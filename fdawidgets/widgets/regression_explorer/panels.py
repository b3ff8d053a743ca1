"""The RegressionExplorer's pictures."""

from __future__ import annotations

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.regression import SUBSETS, RegressionModel, RegressionResult
from fdawidgets.widgets.kit import text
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
    floored,
    lowest_r2,
)
from fdawidgets.widgets.kit.theme import show

_FAR_BELOW = -10  # off any R² chart, yet within what a browser can draw
_SETTING_LABELS = {
    "penalized": _("penalty λ (smoother to the right)"),
    "components": _("number of components"),
    "projections": _("subsets searched"),
}


class BandChart(BetaChart):
    def draw(self, result: RegressionResult) -> None:
        self.cover_around_zero(self.weight.draw(result.fit, self.span_domain()))
        self.weight.beta.label = MODEL_LABELS[result.shown]


class TradeOffChart(Chart):
    """In-sample and cross-validated R² as the method's own setting moves."""

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, _("R² in the sample, and on new curves"), y_label="R²")
        self.ceiling = self.line("truth", _("ceiling"))
        self.rule = self.line("guide")
        self.fitted = self.line("fit", _("in the sample"))
        self.validated = self.line("validated", _("cross-validated"))
        self.present = self.dots("chosen", _("present model"), size=11, opacity=1)

    def draw(self, result: RegressionResult) -> None:
        method, path = self.model.method, result.path
        self.x.log = method != "components"
        self.x.name(_SETTING_LABELS[method])
        setting = self._set_limits(result)
        self.rule.vertical(setting)
        scores = [result.fit.r2, result.cv_r2.get(result.shown, np.nan)]
        self.present.set(setting, floored(self, scores))
        if method == "projections" and result.search:
            self.ceiling.horizontal(result.search.full_r2)
        else:
            self.ceiling.clear()
        if path is None:
            self.fitted.clear()
            self.validated.clear()
        else:
            self.fitted.set(path.settings, path.r2)
            self.validated.set(path.settings, np.maximum(path.cv_r2, _FAR_BELOW))
        self.present.label = (
            _("present model (GCV anew in each fold)") if result.by_gcv else _("present model")
        )
        self.description = _(
            "R² is {r2} in the sample and {validated} cross-validated, which peaks at {best}.",
            r2=text.fixed(scores[0]),
            validated=text.fixed(scores[1]),
            best=text.fixed(path.cv_r2.max() if path else None),
        )

    def _set_limits(self, result: RegressionResult) -> float:
        """Return where the present model stands on the horizontal axis."""
        if self.model.method == "projections" and result.search:
            cover_subsets(self, SUBSETS)
            cover_search(self, result.search)
            return SUBSETS
        self.y.cover(lowest_r2(result.typical_r2), 1, pad=0.02)
        if self.model.method == "components":
            self.x.cover(1, max(self.model.most_components, result.df - 1), whole=True)
            return result.df - 1
        ends = 10 ** result.gcv_curve.log_lams[[0, -1]]
        self.x.cover(ends)
        return float(np.clip(result.lam, *ends))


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
        (prediction,) = fit.predict(curve)
        base = fit.y.mean() if model.centred else fit.intercept
        terms = {"base": base, "area": prediction - base, "prediction": prediction, "y": fit.y[model.curve]}
        numbers = {name: text.number(value, 4) for name, value in terms.items()}
        self.description = self.note = (
            _("Mean of y {base} + net area {area} = prediction {prediction}. Observed: {y}.", **numbers)
            if model.centred
            else _("Intercept {base} + net area {area} = prediction {prediction}. Observed: {y}.", **numbers)
        )


class MarkedCurvesChart(CurvesChart):
    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model)
        self.marked = self.line("chosen", width=3)

    def _draw_over(self, t: Floats) -> Floats:
        (values,) = self.model.curves[self.model.curve](t)
        self.marked.set(t, values)
        self.marked.label = self.model.curve_name
        return values


class MarkedFitChart(FitChart):
    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model)
        self.marked = self.markers("chosen", shape="diamond")

    def draw(self, result: RegressionResult) -> None:  # type: ignore[override]
        super().draw(result)
        fit, row = result.fit, self.model.curve
        self.marked.set(fit.y[row], self.within(fit.predict(fit.curves[row])))
        self.marked.label = self.model.curve_name


class PenaltyChart(GcvChart):
    """The GCV curve, which only the method with a penalty has."""

    def draw(self, result: RegressionResult) -> None:
        show(self.box, self.model.method == "penalized")
        if self.model.method != "penalized":
            return
        super().draw(result)
        if np.isinf(result.gcv_curve.gcv).any():
            self.note = _("GCV is not trusted once the degrees of freedom pass half the number of curves.")
