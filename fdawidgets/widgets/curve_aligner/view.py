"""The CurveAligner widget."""

import math
from typing import ClassVar

from fdawidgets.compute.functional.alignment import MOST_FLEXIBILITY
from fdawidgets.core.messages import _
from fdawidgets.models.aligner import METHODS, AlignerModel, AlignerResult
from fdawidgets.widgets.curve_aligner import takeaway
from fdawidgets.widgets.curve_aligner.panels import AlignedChart, BeforeChart, WarpChart
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Action, Choice, Control, Slider, Switch, seed_control
from fdawidgets.widgets.kit.curves import curve_control
from fdawidgets.widgets.kit.data_view import CurvesView, basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.status import Readout


class _PlaceSlider(Slider):
    """Its step suits the data's own units of time."""

    def _show(self, enabled: bool) -> None:
        self.step = self.box.step = 10.0 ** math.floor(math.log10(self.model.shown.basis.length / 100))
        super()._show(enabled)


class CurveAligner(CurvesView[AlignerModel]):
    """How much of the difference between curves is only timing?

    `data` is a `CurveData`, a DataFrame or a file; or give `values` (curves, points) and `grid` (points,).
    `options` are the settings of `AlignerModel`, and those of `View`.
    """

    MODEL = AlignerModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "aligned": Card(_("Lined up"), AlignedChart, main=True),
        "warps": Card(_("Warps"), WarpChart, main=True),
        "before": Card(_("Before lining up"), BeforeChart),
    }

    def _prompt(self) -> str:
        if self.model.method == "whole":
            return _("Move Flexibility from 0 to 2. Which peaks of the mean do you believe?")
        return _("Drag the peaks into line. Then try it on pure noise.")

    def _declare_controls(self) -> list[Control]:
        return [
            dataset_control(),
            Choice("method", _("Line up"), _("How each curve's warp of time is found."), options=METHODS),
            curve_control(lambda model: model.rows),
            _PlaceSlider(
                "peak",
                _("Its peak at"),
                _("Warp the picked curve so that its peak comes here, as dragging its dot does."),
                step=0.1,
                bounds=lambda model: model.peak_range,
                read=lambda model: model.result.places[model.result.curve],
                write=lambda model, place: model.move_peak(model.curve, place),
                visible=_can_move,
            ),
            Slider(
                "flexibility",
                _("Flexibility"),
                _("How much a clock may run fast or slow: 0.1 is about 10%, and 0 allows no warp."),
                step=0.02,
                bounds=lambda model: (0, MOST_FLEXIBILITY),
                read=_flexibility,
                visible=_as_wholes,
            ),
            Switch(
                "estimated",
                _("From the data"),
                _("Estimate the flexibility, and match only the features that stand clear of the noise."),
                read=lambda model: model.flexibility is None,
                write=lambda model, on: model.update(flexibility=None if on else _flexibility(model)),
                visible=_as_wholes,
            ),
            Slider(
                "count",
                _("How many curves"),
                _("So many curves, evenly spread through the data, are lined up."),
                bounds=lambda model: (2, len(model.data.names)),
                read=lambda model: len(model.result.curves),
                write=lambda model, count: model.update(
                    count=count if count < len(model.data.names) else None
                ),
                visible=lambda model: model.result is not None,
                rare=True,
            ),
            Switch("slopes", _("Use the slopes"), _("Line up the curves' first derivatives."), rare=True),
            Action("start_again", _("Start again"), _("Put every peak back where it was."), rare=True),
            seed_control(visible=lambda model: model.dataset == "noise"),
            *basis_controls(rare=True),
            smoothing_control(),
        ]

    def _readout(self, result: AlignerResult) -> Readout:
        share = text.percent(result.alignment.timing_share) if result.alignment else text.NOTHING
        facts = [
            (_("peak of the mean"), text.number(result.mean_peak)),
            (_("before lining up"), text.number(result.mean_peak_before)),
            (_("mean of the curves' own peaks"), text.number(result.own_peak)),
            (_("variance removed as timing"), share),
        ]
        return Readout([_sentence(self.model, result)], facts)


def _sentence(model: AlignerModel, result: AlignerResult) -> str:
    if result.alignment is None:
        return _("The warps have not been found yet, so the curves stand as they were.")
    if model.method != "whole" and result.places is None:
        return _("No curve here has a peak. Line them up as whole curves.")
    if not result.alignment.delays().any():
        if model.method == "whole" and model.flexibility is None:
            return _(
                "No shared timing stands clear of the noise, so nothing is warped. "
                "Raise the flexibility to force it."
            )
        return _("Nothing is warped yet. Where peaks come at different times, the mean flattens them.")
    if model.source.dataset == "noise":
        return _("These curves are pure noise, with nothing in common. The warps invent what the mean gains.")
    if model.method != "whole":
        return _(
            "A warp moves a peak and keeps its height. With all in line, the mean has their mean height."
        )
    if model.flexibility is None:
        return _("The warps match only the rises and falls that the curves clearly share.")
    return _("With the flexibility set by hand, the warps match every bump of the mean, real or not.")


def _as_wholes(model: AlignerModel) -> bool:
    return model.result is not None and model.method == "whole"


def _can_move(model: AlignerModel) -> bool:
    places = None if model.result is None else model.result.places
    return places is not None and not math.isnan(places[model.result.curve])


def _flexibility(model: AlignerModel) -> float:
    estimate = model.result.alignment and model.result.alignment.flexibility
    return min(estimate or 0.0, MOST_FLEXIBILITY) if model.flexibility is None else model.flexibility
