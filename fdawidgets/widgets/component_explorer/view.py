"""The ComponentExplorer widget."""

import math
from typing import ClassVar

import numpy as np

from fdawidgets.core.messages import _
from fdawidgets.models.components import ComponentModel, ComponentResult
from fdawidgets.widgets.component_explorer import takeaway
from fdawidgets.widgets.component_explorer.panels import (
    BuiltChart,
    ModeChart,
    ResponseChart,
    ScoreChart,
    ScreeChart,
    ShareTable,
)
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Action, Control, Group, Slider, Switch
from fdawidgets.widgets.kit.curves import curve_control
from fdawidgets.widgets.kit.data_view import CurvesView, basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.status import Readout

_SCORE_SLIDERS = 4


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
        "scree": Card(_("Variance"), ScreeChart),
        "modes": Card(_("Components"), ModeChart),
        "shares": Card(_("Shares"), ShareTable),
        "response": Card(_("Response"), ResponseChart),
    }

    def _prompt(self) -> str:
        return _("Click a far-out point. How large a K rebuilds its curve?")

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
                "n_components", _("Components K"), _("How many components rebuild the picked curve."), least=0
            ),
            _component_slider("component", _("Show PC"), _("The component that is shown around the mean.")),
            Group(
                "scores",
                _("Scores"),
                _("Build a curve: the mean, plus so many standard deviations (SD) of each component."),
                parts=[*map(_score_slider, range(1, _SCORE_SLIDERS + 1)), mean, own],
                visible=_has_result,
            ),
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
        count, kept, shares = result.n_components, text.percent(result.kept_variance), result.response_shares
        whole = self.model.scores is None and count == result.components.rank
        sentences: list[str]
        if whole:
            sentences = [_("With all the components, every smooth curve is rebuilt exactly.")]
        elif self.model.scores is not None:
            sentences = [_("The built curve is the mean plus each component times the score that you set.")]
        elif count == 0:
            sentences = [_("With no components, every curve is rebuilt as the mean.")]
        else:
            sentences = [
                _(
                    "{name} is rebuilt as the mean plus its components up to PC{count}, which hold {share} "
                    "of the variance of all the curves.",
                    name=result.name,
                    count=count,
                    share=kept,
                )
            ]
        facts = [
            (_("components K"), _("{count} of {rank}", count=count, rank=result.components.rank)),
            (_("their share of the variance"), kept),
            (_("RMS gap to {name}", name=result.name), text.number(0 if whole else result.gap)),
        ]
        if shares is not None and shares.any():
            facts.append((_("R² of the response on them, in sample"), text.fixed(shares[:count].sum())))
            sentences.append(_response_sentence(result, int(shares.argmax()), shares.max()))
        return Readout(sentences, facts)


def _response_sentence(result: ComponentResult, row: int, share: float) -> str:
    return _(
        "PC{number}, with {variance} of the variance, explains the most of the response in this "
        "sample: {share}.",
        number=row + 1,
        variance=text.percent(result.components.variance_ratio[row]),
        share=text.percent(share),
    )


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
