"""The CurveSmoother widget."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.smoother import SmootherModel, SmootherResult
from fdawidgets.widgets.curve_smoother import takeaway
from fdawidgets.widgets.curve_smoother.panels import DerivativeChart, FitChart, ResidualChart
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Control, Switch
from fdawidgets.widgets.kit.curves import curve_control
from fdawidgets.widgets.kit.data_view import CurvesView, basis_controls, dataset_control
from fdawidgets.widgets.kit.gcv_chart import GcvChart
from fdawidgets.widgets.kit.smoothing import lam_controls, lam_sentence
from fdawidgets.widgets.kit.status import Readout


class CurveSmoother(CurvesView[SmootherModel]):
    """How do measurements become a curve, and what do its derivatives show?

    `data` is a `CurveData`, a DataFrame or a file; or give `values` (curves, points) and `grid` (points,).
    `options` are the settings of `SmootherModel`, and those of `View`.
    """

    MODEL = SmootherModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "fit": Card(_("Fit"), FitChart, main=True),
        "first_derivative": Card(_("Slope"), partial(DerivativeChart, order=1), main=True),
        "gcv": Card(_("GCV"), GcvChart),
        "second_derivative": Card(_("Bend"), partial(DerivativeChart, order=2)),
        "residuals": Card(_("Residuals"), ResidualChart),
    }

    def _prompt(self) -> str:
        return _("Raise the basis size. Which changes more, the curve or its slope?")

    def _declare_controls(self) -> list[Control]:
        lam, best_lam = lam_controls()
        return [
            dataset_control(),
            curve_control(),
            *basis_controls(rare=False),
            replace(lam, enabled=lambda model: model.lam != 0),
            best_lam,
            Switch(
                "no_penalty",
                _("No penalty (λ = 0)"),
                _("Fit by plain least squares, so that only the basis size limits the roughness."),
                read=lambda model: model.lam == 0,
                write=lambda model, on: model.update(lam=0.0 if on else None),
            ),
            Switch(
                "pieces",
                _("Show the basis functions"),
                _("Show each basis function times its coefficient."),
                rare=True,
            ),
        ]

    def _readout(self, result: SmootherResult) -> Readout:
        model = self.model
        sentences = [
            _(
                "The {points} measurements of {name} become a sum of {size} basis functions.",
                points=text.count(len(result.points)),
                name=result.name,
                size=model.functions.size,
            ),
            _("With no penalty, this is plain least squares.") if model.lam == 0 else lam_sentence(model),
        ]
        if len(result.curves) > 1 and model.lam != 0:
            sentences.append(_("One λ serves all {count} curves.", count=text.count(len(result.curves))))
        if not model.has_derivatives:
            sentences.append(_("Indicators give a step function, which has no derivative at its jumps."))
        elif result.spurt:
            age, velocity = (text.fixed(value, 1) for value in result.spurt)
            sentences.append(
                _("The growth spurt peaks at age {age}, at {velocity} cm a year.", age=age, velocity=velocity)
            )
        elif model.source.dataset == "growth":
            sentences.append(_("This fit shows no clear growth spurt."))
        facts = [
            ("λ", text.number(result.lam)),
            (_("degrees of freedom per curve"), text.fixed(result.df, 1)),
            (_("GCV, all curves"), text.number(result.gcv, 4)),
            (_("RMS residual, this curve"), text.number(result.rms_residual)),
        ]
        return Readout(sentences, facts)
