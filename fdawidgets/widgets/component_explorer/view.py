"""The ComponentExplorer widget."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from fdawidgets.core.messages import _
from fdawidgets.models.components import ComponentModel, ComponentResult
from fdawidgets.widgets.component_explorer import takeaway
from fdawidgets.widgets.component_explorer.covariance_panels import SliceChart, SurfaceChart
from fdawidgets.widgets.component_explorer.panels import (
    BuiltChart,
    ModeChart,
    ResponseChart,
    ScoreChart,
    ScreeChart,
    ShareTable,
)
from fdawidgets.widgets.component_explorer.readout import covariance_readout, readout
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Action, Control, Group, Number, Slider, Switch, seed_control
from fdawidgets.widgets.kit.curves import curve_control
from fdawidgets.widgets.kit.data_view import CurvesView, basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.status import Readout

_SCORE_SLIDERS = 4
_COVARIANCE_PANELS = "covariance", "rebuilt_covariance", "slice"


class ComponentExplorer(CurvesView[ComponentModel]):
    """In which few ways do curves differ from their mean?

    `data` is a `CurveData`, a DataFrame or a file; or give `values` (curves, points), `grid` (points,) and
    perhaps a response `y` (curves,). `options` are the settings of `ComponentModel`, and those of `View`.
    """

    MODEL = ComponentModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "scores": Card(_("Scores"), ScoreChart, main=True),
        "curves": Card(_("Curves"), BuiltChart, main=True),
        "modes": Card(_("Components"), ModeChart),
        "scree": Card(_("Variance"), ScreeChart),
        "covariance": Card(_("Covariance"), partial(SurfaceChart, rebuilt=False)),
        "rebuilt_covariance": Card(_("Rebuilt covariance"), partial(SurfaceChart, rebuilt=True)),
        "slice": Card(_("Slice"), SliceChart),
        "shares": Card(_("Shares"), ShareTable),
        "response": Card(
            _("Response"), ResponseChart, applies=lambda model: model.result.response_shares is not None
        ),
    }

    def _prompt(self) -> str:
        return _("Click a far-out point. How many components rebuild its curve?")

    def _declare_controls(self) -> list[Control]:
        mean = Action("start_from_mean", _("All zero"), _("Set every score to zero, which builds the mean."))
        own = Action(
            "rebuild",
            _("Own scores"),
            _("Return to the picked curve's own scores."),
            enabled=lambda model: model.scores is not None,
        )
        return [
            dataset_control(),
            curve_control(),
            _component_slider(
                "n_components",
                _("Components q"),
                _("How many components rebuild the picked curve and the covariance."),
                least=0,
            ),
            replace(
                _component_slider(
                    "component", _("Show PC"), _("The component that is shown around the mean.")
                ),
                visible=self._serves("modes", "scree", "shares", "response"),
            ),
            Slider(
                "points",
                _("Points a curve"),
                _("Keep only so many measurements of each curve, at random, and fill in the rest."),
                log=True,
                # A little past the end, because the track's round stops may fall short of all the points.
                bounds=lambda model: (2, 1.1 * len(model.data.grid)),
                read=lambda model: model.points or len(model.data.grid),
                visible=_has_result,
            ),
            Group(
                "scores",
                _("Scores"),
                _("Build a curve: the mean, plus so many standard deviations (SD) of each component."),
                parts=[*map(_score_slider, range(1, _SCORE_SLIDERS + 1)), mean, own],
                visible=_has_result,
                rare=True,
            ),
            Number(
                "slice_at",
                _("Slice at"),
                _("The place whose covariance with all the others is drawn. Dates count in days."),
                step=0.1,
                bounds=lambda model: model.curve_basis.domain,
                read=lambda model: model.result.slice_at,
                visible=self._serves(*_COVARIANCE_PANELS),
                rare=True,
            ),
            seed_control(visible=lambda model: model.points is not None),
            Switch(
                "centred",
                _("Subtract the mean"),
                _("Draw differences from the mean curve, so that small components can be seen."),
                rare=True,
            ),
            _component_slider(
                "x_component", _("PC across"), _("The score plot's horizontal axis."), rare=True
            ),
            _component_slider("y_component", _("PC up"), _("The score plot's vertical axis."), rare=True),
            *basis_controls(rare=True),
            smoothing_control(),
        ]

    def _readout(self, result: ComponentResult) -> Readout:
        with_response = self.board.shows_any("scree", "shares", "response")
        if self.board.shows_any(*_COVARIANCE_PANELS) and not self.board.shows_any("curves"):
            return covariance_readout(result)
        return readout(result, by_hand=self.model.scores is not None, with_response=with_response)

    def _serves(self, *panels: str) -> Callable[[ComponentModel], bool]:
        """Hide a control until a panel that it changes is on show, unless the panels were chosen by name."""
        return lambda model: _has_result(model) and (not self.board.buttons or self.board.shows_any(*panels))


def _has_result(model: ComponentModel) -> bool:
    return model.result is not None


def _component_slider(name: str, label: str, help: str, *, least: int = 1, rare: bool = False) -> Control:
    return Slider(
        name,
        label,
        help,
        bounds=lambda model: (least, model.result.components.rank),
        read=lambda model: getattr(model.result, name),
        visible=_has_result,
        rare=rare,
    )


def _score_slider(number: int) -> Control:
    def bounds(model: ComponentModel) -> tuple[float, float]:
        reach = max(3, math.ceil(np.abs(model.result.standard_scores[:, number - 1]).max()))
        return -reach, reach

    return Slider(
        f"score_{number}",
        _("Score {number}", number=number),
        _("How many standard deviations of PC{number} are added to the mean.", number=number),
        step=0.1,
        bounds=bounds,
        read=lambda model: model.result.built_scores[number - 1],
        write=lambda model, deviations: model.set_score(number, deviations),
        visible=lambda model: number <= model.result.components.rank,
    )
