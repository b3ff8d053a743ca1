"""The RegressionExplorer widget."""

from collections.abc import Callable
from typing import Any, ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.regression import RegressionModel, RegressionResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Choice, Control, Number, Switch
from fdawidgets.widgets.kit.curves import curve_control
from fdawidgets.widgets.kit.data_view import basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.response_panels import ComparisonTable
from fdawidgets.widgets.kit.response_view import (
    ResponseView,
    component_controls,
    fold_controls,
    has_result,
    shuffle_control,
    validated_text,
)
from fdawidgets.widgets.kit.smoothing import lam_controls, lam_sentence
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.regression_explorer import takeaway
from fdawidgets.widgets.regression_explorer.panels import (
    BandChart,
    MarkedCurvesChart,
    MarkedFitChart,
    PenaltyChart,
    ProductChart,
    TradeOffChart,
)


class RegressionExplorer(ResponseView[RegressionModel]):
    """How does a whole curve predict one number, and how well on curves that it has not seen?

    Give `data` (CurveData, a DataFrame or a file), or the arrays `values`, `grid` and `y`. `options` are the
    settings of `RegressionModel`, and those of `View`.
    """

    MODEL = RegressionModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "beta": Card(_("Weights"), BandChart, main=True),
        "r2": Card(_("Scores"), TradeOffChart, main=True),
        "product": Card(_("Product"), ProductChart),
        "curves": Card(_("Curves"), MarkedCurvesChart),
        "fit": Card(_("Predictions"), MarkedFitChart),
        "models": Card(_("All methods"), ComparisonTable),
        "gcv": Card(_("GCV"), PenaltyChart),
    }

    def __init__(self, data: Any = None, **options: Any) -> None:
        # Only the table needs the other methods, and the projection search is the slow one.
        if options.get("panels") is not None and "models" not in options["panels"]:
            options.setdefault("compare", False)
        super().__init__(data, **options)

    def _prompt(self) -> str:
        return _("Move λ. Where is the fit best, and where the predictions?")

    def _declare_controls(self) -> list[Control]:
        def using(method: str) -> Callable[[RegressionModel], bool]:
            return lambda model: has_result(model) and model.method == method

        return [
            dataset_control(),
            Choice(
                "method",
                _("Method"),
                _("How β(t) is kept from fitting the noise."),
                options={
                    "penalized": _("Roughness penalty"),
                    "components": _("Principal components"),
                    "projections": _("Random projections"),
                },
            ),
            *lam_controls(using("penalized")),
            *component_controls(rare=False, visible=using("components")),
            Number("seed", _("Seed"), _("Another seed draws other functions."), visible=using("projections")),
            Switch(
                "averaged",
                _("Averaged model"),
                _("Show the mean of all the subsets' β, in place of the talk's final model."),
                visible=using("projections"),
            ),
            curve_control(),
            shuffle_control(),
            Switch(
                "centred",
                _("Area from the mean curve"),
                _("Shade β(t) times the curve minus the mean curve. That area adds to the mean of y."),
                rare=True,
            ),
            *basis_controls(rare=True),
            smoothing_control(),
            *fold_controls(),
        ]

    def _readout(self, result: RegressionResult) -> Readout:
        model, fit = self.model, result.fit
        facts: list[tuple[str, str]] = [
            (_("R² in the sample"), text.fixed(fit.r2)),
            (_("cross-validated R²"), validated_text(result, result.shown)),
            (_("adjusted R²"), text.fixed(fit.adjusted_r2)),
            (_("degrees of freedom"), text.fixed(fit.df, 1)),
        ]
        if result.shown == "penalized":
            facts += [("λ", text.number(result.lam)), ("GCV", text.number(result.gcv, 4))]
            sentences = [lam_sentence(model)]
        elif result.shown == "components":
            sentences = [_("β(t) is a weighted sum of the leading components, which were found without y.")]
        else:
            facts.insert(3, (_("its ceiling"), text.fixed(result.ceiling)))
            sentences = [
                _("Adjusted R² does not pay for the search; cross-validation repeats it in each fold.")
            ]
        validated = result.cv_r2.get(result.shown)
        if validated is not None and validated <= 0:
            sentences.append(
                _("On curves that it has not seen, the model does no better than the mean of y.")
            )
        elif validated is not None:
            sentences.append(
                _(
                    "The model explains {fitted} of the variance of y in the curves that it was fitted to, "
                    "and {validated} in curves that it has not seen.",
                    fitted=text.percent(fit.r2),
                    validated=text.percent(validated),
                )
            )
        return Readout([*sentences, *self._remarks(result)], facts)
