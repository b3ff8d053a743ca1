"""The KnotStepper widget."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult
from fdawidgets.models.knots import FIRST_STEPS, MOST_EVEN_KNOTS, KnotModel
from fdawidgets.models.parts.source import OWN
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Action, Choice, Control, Slider, Switch, seed_control
from fdawidgets.widgets.kit.data_view import DataView, dataset_control
from fdawidgets.widgets.kit.player import Player
from fdawidgets.widgets.kit.smoothing import lam_controls, lam_rule_control
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.knot_stepper import takeaway
from fdawidgets.widgets.knot_stepper.fit_panels import FitChart, ResidualChart, position
from fdawidgets.widgets.knot_stepper.ranking import RankingTable
from fdawidgets.widgets.knot_stepper.readout import CRITERIA, knot_readout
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
        "gcv": Card(_("GCV"), KnotGcvChart, main=True),
        "candidates": Card(_("Candidates"), CandidateChart, main=True),
        "ranking": Card(_("Which fit is best?"), RankingTable),
        "error": Card(
            _("True error"), ErrorChart, applies=lambda model: model.truth and model.data.truth is not None
        ),
        "history": Card(_("Score"), HistoryChart),
        "plausible": Card(_("Plausible knots"), PlausibleChart),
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
        if data is x is panels is None and options.keys() <= {"language", "layout", "prompt"}:
            # A search's knots all earn their place, so only spare knots give GCV a valley to show.
            options["knots"] = "fixed"
        if panels is not None and "plausible" in panels:
            options.setdefault("averaged", True)
        super().__init__(data, arrays={"x": x, "y": y}, panels=panels, **options)
        if panels is None and self.model.source.dataset == OWN and self.model.result is not None:
            # As if by a click, so that the curve shows at once and the table catches up.
            self.board.buttons["ranking"].value = True

    def _prompt(self) -> str:
        if self.model.source.dataset == OWN:
            return _("Does the spline agree with the recommended curve?")
        if self.model.on_fixed_rule:
            return _("Drag the dot out of GCV's valley. Then choose another Method.")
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
                "The fixed rule spreads knots without looking at y. The published search takes the knot that "
                "scores best, 100 times. The adaptive one charges GCV two degrees of freedom a knot, moves "
                "earlier knots, and stops by itself."
            ),
            options={
                "fixed": _("fixed rule"),
                "greedy": _("greedy"),
                "adaptive": _("adaptive"),
            },
            read=lambda model: "fixed" if model.on_fixed_rule else model.method,
            write=_choose_method,
        ),
        Choice(
            "criterion",
            _("Greedy score"),
            _("What the greedy search ranks its candidates by."),
            options=CRITERIA,
            visible=lambda model: model.method == "greedy",
            rare=True,
        ),
        Choice(
            "start",
            _("Start from"),
            _("The knots before any step or edit."),
            options=starts,
            read=_start,
            write=lambda model, start: model.start_from(_STARTS[start]),
            rare=True,
        ),
        Player(_("Add one knot after another.")),
        Action(
            "go_to_stop",
            _("Go to the stop"),
            _("Go to the step with the lowest charged GCV."),
            icon="flag",
            rare=True,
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


def _choose_method(model: KnotModel, method: str) -> None:
    if method == "fixed":
        model.player.pause()
        model.update(knots="fixed", by_hand=None, steps=0)
    elif model.on_fixed_rule:
        model.update(method=method, knots=(), steps=FIRST_STEPS)
    else:
        model.update(method=method)


def _start(model: KnotModel) -> str:
    if isinstance(model.knots, int):
        return "even"
    return "fixed" if isinstance(model.knots, str) else "given" if len(model.knots) else "none"


def _fit_controls() -> list[Control]:
    return [
        *lam_controls(),
        lam_rule_control(rare=True),
        Switch("band", _("95% band"), _("At each x it holds the true curve 95 times in 100."), rare=True),
        Switch(
            "averaged",
            _("Recommended curve"),
            _("An average of many splines, which allows for unequal spread, outliers and correlated noise."),
            rare=True,
        ),
        Choice(
            "holdout",
            _("Hide points"),
            _("How the table of fits hides points. Correlated neighbours give a hidden point away."),
            options={"auto": _("as the noise requires"), "random": _("at random"), "blocks": _("in blocks")},
            rare=True,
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
        start = self.model.search.points.start
        self.box.description = (
            self.label if start is None else _("Days after {date}", date=position(self.model, 0))
        )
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
