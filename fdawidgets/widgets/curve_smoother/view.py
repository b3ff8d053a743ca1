"""The CurveSmoother widget."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from fdawidgets.core.messages import _, plural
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
                rare=True,
            ),
            Switch(
                "band",
                _("Show the 95% band"),
                _("Show how sure the curve is at each place. It is widest where the curve is filled in."),
                read=lambda model: model.shows_band,
                visible=lambda model: model.result is not None,
                rare=True,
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
        penalty = (
            _("With no penalty, this is plain least squares.") if model.lam == 0 else lam_sentence(model)
        )
        facts = [
            ("λ", text.number(result.lam)),
            (_("degrees of freedom per curve"), text.fixed(result.df, 1)),
            (_("GCV, all curves"), text.number(result.gcv, 4)),
            (_("RMS residual, this curve"), text.number(result.rms_residual)),
        ]
        return Readout([_curve_sentence(model, result), penalty], facts)


def _curve_sentence(model: SmootherModel, result: SmootherResult) -> str:
    """Say the one thing about the picked curve that matters most."""
    if result.swing:
        return _(
            "Between two measurements this fit swings to about {value}: an artefact of too many basis "
            "functions for so small a penalty.",
            value=text.number(float(f"{result.swing[1]:.2g}"), 2),
        )
    if result.filled and len(result.curves) > 1:
        return _(
            "Where it is dashed, {name} has no measurements, and is filled in from the other curves.",
            name=result.name,
        )
    if result.filled:
        return _("Where it is dashed, {name} has no measurements, and is a guess.", name=result.name)
    if not model.has_derivatives:
        return _("Indicators give a step function, which has no derivative at its jumps.")
    if result.spurt:
        age, velocity = (text.fixed(value, 1) for value in result.spurt)
        return _(
            "In this fit the growth spurt peaks at age {age}, at {velocity} cm a year.",
            age=age,
            velocity=velocity,
        )
    if model.source.dataset == "growth":
        return _("This fit shows no clear growth spurt that the measurements bear out.")
    return plural(
        "The {count} measurement of {name} becomes a sum of {size} basis functions.",
        "The {count} measurements of {name} become a sum of {size} basis functions.",
        count=len(result.points),
        name=result.name,
        size=model.functions.size,
    )
