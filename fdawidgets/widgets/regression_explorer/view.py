"""The RegressionExplorer widget."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.parts.classifying import ClassResult
from fdawidgets.models.regression import RegressionModel, RegressionResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Choice, Control, Number, Switch
from fdawidgets.widgets.kit.curves import curve_control
from fdawidgets.widgets.kit.data_view import basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.response_panels import ComparisonTable
from fdawidgets.widgets.kit.response_view import (
    ResponseView,
    column_controls,
    component_controls,
    fold_controls,
    has_result,
    shuffle_control,
    validated_text,
)
from fdawidgets.widgets.kit.smoothing import lam_controls, lam_rule_control
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.regression_explorer import classes, takeaway
from fdawidgets.widgets.regression_explorer.panels import (
    BandChart,
    MarkedCurvesChart,
    MarkedFitChart,
    PenaltyChart,
    ProductChart,
    TradeOffChart,
)

# For a response of classes, each of these panels gives way to another.
_FOR_CLASSES = {"beta": "log_odds", "r2": "calibration", "fit": "probabilities", "models": "classifiers"}


def _classifies(model: RegressionModel) -> bool:
    return model.classifies


def _regresses(model: RegressionModel) -> bool:
    return not model.classifies


def _has_gcv(model: RegressionModel) -> bool:
    return has_result(model) and model.method == "penalized" and not model.classifies


def _methods(model: Any) -> dict[str, str]:
    if not (has_result(model) and model.classes):
        return {
            "penalized": _("Roughness penalty"),
            "components": _("Principal components"),
            "projections": _("Random projections"),
        }
    as_numbers = {"components": _("Components, as numbers"), "projections": _("Projections, as numbers")}
    return {"penalized": _("Penalized logistic"), **(as_numbers if len(model.classes) == 2 else {})}


class RegressionExplorer(ResponseView[RegressionModel]):
    """How does a whole curve predict one number or a class, and how well on curves that it has not seen?

    Give `data` (CurveData, a DataFrame or a file), or the arrays `values`, `grid` and `y`. `options` are the
    settings of `RegressionModel`, and those of `View`.
    """

    MODEL = RegressionModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "beta": Card(_("Weights"), BandChart, main=True, applies=_regresses),
        "log_odds": Card(_("Weights"), classes.LogOddsChart, main=True, applies=_classifies),
        "r2": Card("R²", TradeOffChart, main=True, applies=_regresses),
        "calibration": Card(_("Calibration"), classes.CalibrationChart, main=True, applies=_classifies),
        "product": Card(_("Product"), ProductChart, applies=_regresses),
        "curves": Card(_("Curves"), MarkedCurvesChart),
        "fit": Card(_("Predictions"), MarkedFitChart, applies=_regresses),
        "probabilities": Card(_("Predictions"), classes.ProbabilityChart, applies=_classifies),
        "models": Card(_("All methods"), ComparisonTable, applies=_regresses),
        "classifiers": Card(_("All methods"), classes.ClassTable, applies=_classifies),
        "gcv": Card(_("GCV"), PenaltyChart, applies=_has_gcv),
    }

    def __init__(self, data: Any = None, **options: Any) -> None:
        if (panels := options.get("panels")) is not None:
            options.setdefault("compare", "models" in panels)
            names = [panels] if isinstance(panels, str) else panels
            options["panels"] = [each for name in names for each in (name, _FOR_CLASSES.get(name, name))]
        super().__init__(data, **options)

    def _prompt(self) -> str:
        return _("Drag λ. Which fit predicts best?")

    def _declare_controls(self) -> list[Control]:
        def using(method: str) -> Callable[[RegressionModel], bool]:
            return lambda model: has_result(model) and model.method == method

        return [
            dataset_control(),
            Choice(
                "method",
                _("Method"),
                _("How β(t) is kept from fitting the noise."),
                options=_methods,
            ),
            *lam_controls(using("penalized")),
            lam_rule_control(("gcv", "reml"), visible=_has_gcv, rare=True),
            *component_controls(rare=False, visible=using("components")),
            Number("seed", _("Seed"), _("Another seed draws other functions."), visible=using("projections")),
            Switch(
                "averaged",
                _("Averaged model"),
                _("Show a weighted average of all the subsets' β, in place of the best functions' model."),
                visible=using("projections"),
            ),
            shuffle_control(),
            *column_controls(),
            replace(curve_control(), rare=True),
            Switch(
                "band",
                _("95% band"),
                _("Show where the true β(t) may lie, at each t by itself."),
                rare=True,
                visible=_regresses,
            ),
            Switch(
                "centred",
                _("Area from the mean curve"),
                _("Shade β(t) times the curve minus the mean curve. That area adds to the mean of y."),
                visible=_regresses,
                rare=True,
            ),
            *basis_controls(rare=True),
            smoothing_control(),
            *fold_controls(),
        ]

    def _readout(self, result: RegressionResult | ClassResult) -> Readout:
        if isinstance(result, ClassResult):
            said = [classes.class_sentence(result), _origin(result), *self._remarks(result)]
            return Readout(said, classes.class_facts(result))
        fit, score = result.fit, result.score(result.shown)
        facts: list[tuple[str, str]] = [
            (_("R² in the sample"), text.fixed(fit.r2)),
            (_("cross-validated R²"), validated_text(result, result.shown)),
            (_("best single point, cross-validated"), validated_text(result, "point")),
            (_("degrees of freedom"), text.fixed(fit.df, 1)),
        ]
        sentences = [_origin(result)]
        if score is not None and score <= 0:
            sentences.append(
                _("On curves that it has not seen, the model does no better than the mean of y.")
            )
        elif score is not None:
            sentences.append(
                _(
                    "It explains {fitted} of the variance of y in the sample, and {validated} on new curves.",
                    fitted=text.percent(fit.r2),
                    validated=text.percent(score),
                )
            )
        return Readout([*sentences, *self._remarks(result)], facts)


def _origin(result: RegressionResult | ClassResult) -> str:
    """Say where the β on show comes from."""
    if result.shown == "components":
        return _("β(t) is a weighted sum of the leading components, which were found without y.")
    if result.shown != "penalized":
        return _("β(t) comes from a search, which cross-validation repeats in each fold.")
    lam = text.number(result.lam)
    if result.chosen_by == "average":
        return _("β(t) is an average over many penalties, about as free as at λ = {lam}.", lam=lam)
    if result.chosen_by == "given":
        return _("β(t) is the fit at λ = {lam}.", lam=lam)
    return _("β(t) is the fit at λ = {lam}, which {rule} chose.", lam=lam, rule=result.chosen_by.upper())
