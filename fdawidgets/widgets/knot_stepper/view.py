"""The KnotStepper widget."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult
from fdawidgets.models.knots import MOST_EVEN_KNOTS, KnotModel
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Action, Choice, Control, Slider, Switch, seed_control
from fdawidgets.widgets.kit.data_view import DataView, dataset_control
from fdawidgets.widgets.kit.player import Player
from fdawidgets.widgets.kit.smoothing import lam_controls
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.knot_stepper import takeaway
from fdawidgets.widgets.knot_stepper.fit_panels import FitChart, ResidualChart
from fdawidgets.widgets.knot_stepper.readout import knot_readout
from fdawidgets.widgets.knot_stepper.search_panels import (
    CandidateChart,
    ErrorChart,
    HistoryChart,
    KnotGcvChart,
    PlausibleChart,
)

_STARTS = {"none": (), "fixed": "fixed", "even": 10}


class KnotStepper(DataView[KnotModel]):
    """Where should a penalized spline's knots go, and how much should it be smoothed?

    `data` is PointData, a DataFrame or a file, with `x` and `y` naming its columns; or give `x` and `y` as
    arrays. `options` are the settings of `KnotModel`, and those of `View`.
    """

    MODEL = KnotModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "fit": Card(_("Fit"), FitChart, main=True),
        "candidates": Card(_("Candidates"), CandidateChart, main=True),
        "gcv": Card(_("GCV"), KnotGcvChart, main=True),
        "plausible": Card(_("Plausible knots"), PlausibleChart),
        "history": Card(_("Score"), HistoryChart),
        "error": Card(_("True error"), ErrorChart),
        "residuals": Card(_("Residuals"), ResidualChart),
    }

    def __init__(
        self,
        data: Any = None,
        *,
        x: Any = None,
        y: Any = None,
        panels: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        if panels is not None:
            if "history" not in panels and "error" not in panels:
                options.setdefault("look_ahead", int("candidates" in panels))
            options.setdefault("averaged", "plausible" in panels)
        super().__init__(data, arrays={"x": x, "y": y}, panels=panels, **options)

    def _prompt(self) -> str:
        return _("Press Step a few times, then Play. When do more knots stop helping?")

    def _declare_controls(self) -> list[Control]:
        return [*_search_controls(), *_fit_controls(), *_hand_controls(), *_sample_controls()]

    def _readout(self, result: KnotResult) -> Readout:
        return knot_readout(self.model, result)


def _search_controls() -> list[Control]:
    def starts(model: KnotModel) -> dict[str, str]:
        labels: dict[str, str] = {"none": _("no knots"), "fixed": _("fixed rule"), "even": _("even knots")}
        return labels | ({"given": _("given knots")} if _start(model) == "given" else {})

    return [
        dataset_control(),
        Choice(
            "method",
            _("Method"),
            _(
                "The published search takes the knot that correlates best, 100 times. The adaptive one "
                "charges GCV two degrees of freedom a knot, moves earlier knots, and stops by itself."
            ),
            options={"greedy": _("published (greedy)"), "adaptive": _("adaptive")},
        ),
        Choice(
            "start",
            _("Start from"),
            _("The knots before any step or edit."),
            options=starts,
            read=_start,
            write=lambda model, start: model.start_from(_STARTS[start]),
        ),
        Player(_("Add one knot after another.")),
        Action(
            "go_to_stop", _("Go to the stop"), _("Go to the step with the lowest charged GCV."), icon="flag"
        ),
        Slider(
            "knots",
            _("Even knots"),
            _("How many knots are spread evenly along x."),
            bounds=lambda model: (0, MOST_EVEN_KNOTS),
            write=KnotModel.start_from,
            visible=lambda model: _start(model) == "even",
        ),
    ]


def _start(model: KnotModel) -> str:
    if isinstance(model.knots, int):
        return "even"
    return "fixed" if isinstance(model.knots, str) else "given" if len(model.knots) else "none"


def _fit_controls() -> list[Control]:
    return [
        *lam_controls(),
        Switch("band", _("95% band"), _("A pointwise band that takes the knots and λ as given.")),
        Switch(
            "averaged",
            _("Average over knots"),
            _("Average many splines with plausible knots, and show where those knots fall."),
        ),
        Switch(
            "zoom", _("Zoom on GCV"), _("Show only GCV's valley, which may hold several minima."), rare=True
        ),
        Switch("fixed_rule", _("Fixed rule"), _("Compare with up to 35 knots at quantiles of x."), rare=True),
        Switch(
            "truth",
            _("True curve"),
            _("Show the curve behind simulated data, and the errors against it."),
            rare=True,
            enabled=lambda model: model.result is not None and model.result.error is not None,
        ),
        Choice(
            "degree",
            _("Degree"),
            _("The degree of the polynomial between two knots."),
            options={1: _("linear"), 2: _("quadratic"), 3: _("cubic")},
            rare=True,
        ),
        Slider(
            "steps",
            _("Steps"),
            _("How many steps the search has taken."),
            read=lambda model: model.result.step if model.result else model.steps,
            bounds=lambda model: (0, MOST_STEPS),
            rare=True,
        ),
    ]


@dataclass(eq=False, kw_only=True)
class _Position(Slider):
    """A slider along x, whose step follows the data."""

    def _show(self, enabled: bool) -> None:
        self.step = self.box.step = self.model.grain
        super()._show(enabled)


def _hand_controls() -> list[Control]:
    def fitted(model: KnotModel) -> bool:
        return model.result is not None

    def reach(model: KnotModel) -> tuple[float, float]:
        return model.snap(model.result.fit.points.low), model.snap(model.result.fit.points.high)

    return [
        Slider(
            "selected",
            _("Knot number"),
            _("The knot to move or remove, counted from the left."),
            bounds=lambda model: (1, max(len(model.places), 1)),
            write=KnotModel.select_knot,
            visible=fitted,
            rare=True,
        ),
        _Position(
            "position",
            _("Its position"),
            _("Move that knot along x, as dragging it does."),
            bounds=reach,
            read=lambda model: (model.places or reach(model))[model.selected - 1],
            write=KnotModel.move_knot,
            visible=fitted,
            enabled=lambda model: bool(model.places),
            rare=True,
        ),
        Action("add_knot", _("Add a knot"), _("Add a knot in the widest gap."), icon="plus", rare=True),
        Action("remove_knot", _("Remove it"), _("Remove the selected knot."), icon="minus", rare=True),
    ]


def _sample_controls() -> list[Control]:
    options: dict[str, Any] = {"rare": True, "visible": lambda model: model.simulated}
    return [
        Slider("n", _("Points n"), _("How many points are simulated."), log=True, **options),
        Slider("noise", _("Noise σ"), _("The standard deviation of the errors."), step=0.01, **options),
        Slider(
            "correlation",
            _("Noise correlation"),
            _("The correlation of neighbouring errors. GCV assumes that there is none."),
            step=0.05,
            **options,
        ),
        Switch("random_x", _("Random x"), _("Draw x at random instead of spacing it evenly."), **options),
        Action("redraw", _("New draw"), _("Draw another sample."), icon="random", **options),
        seed_control(),
    ]
