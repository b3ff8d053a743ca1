"""The RegressionExplorer's pictures and readout for a response that names classes."""

from __future__ import annotations

import numpy as np

from fdawidgets.charts.classes import CalibrationPicture, LogOddsPicture
from fdawidgets.charts.fits import scatter
from fdawidgets.core.messages import _, localize
from fdawidgets.models.parts.classifying import ClassResult
from fdawidgets.models.regression import RegressionModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import Chart, TablePanel
from fdawidgets.widgets.kit.response_panels import FunctionChart, point_label
from fdawidgets.widgets.kit.response_view import score_text

_GOLDEN = 0.618034  # steps of this size spread dots evenly across a lane
_LONGEST_TICK = 12


def held_out_text(result: ClassResult, name: str, score: str = "accuracy") -> str:
    validation = result.held_out(name)
    write = text.fixed if score == "log_loss" else text.percent
    return score_text(result, getattr(validation, score, None), write)


def class_facts(result: ClassResult) -> list[tuple[str, str]]:
    return [
        (_("right in the sample"), text.percent(result.fit.accuracy)),
        (_("right, cross-validated"), held_out_text(result, result.shown)),
        (_("best single point, cross-validated"), held_out_text(result, "point")),
        (_("always the commonest class"), held_out_text(result, result.shown, "baseline")),
    ]


def class_sentence(result: ClassResult) -> str:
    validation = result.validation
    if validation and validation.accuracy <= validation.baseline:
        return _("On new curves it does no better than always naming the commonest class.")
    return _("Logistic regression turns the area under β(t)X(t) into a probability.")


class LogOddsChart(FunctionChart):
    size = 430, 250

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, "", y_label="β(t)")
        self.odds = LogOddsPicture(self)

    def draw(self, result: ClassResult) -> None:
        t = self.span_domain()
        betas = result.fit.slope(t)
        self.cover_around_zero(result.typical.slope(t), betas)
        self.odds.draw(t, betas, result.classes)
        self.description = _(
            "A high value at t = {peak} speaks most for {name}, and one at t = {trough} least.",
            name=result.classes[-1],
            peak=self.x.say(t[betas[-1].argmax()]),
            trough=self.x.say(t[betas[-1].argmin()]),
        )


class CalibrationChart(Chart):
    size = 430, 250

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, _("On new curves, do its probabilities come true?"))
        self.calibration = CalibrationPicture(self)

    def draw(self, result: ClassResult) -> None:
        self.calibration.draw(result.validation)
        bins = self.calibration.bins
        pairs = (
            f"{text.percent(said)} → {text.percent(true)}" for said, true in zip(bins.x, bins.y, strict=True)
        )
        self.description = _(
            "Cross-validated accuracy is {accuracy}. Stated probabilities came true as follows: {pairs}.",
            accuracy=held_out_text(result, result.shown),
            pairs="; ".join(pairs) or text.NOTHING,
        )


class ProbabilityChart(Chart):
    """Each curve in its class's lane, at the held-out probability that it gave to that class."""

    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, _("How sure was it of the right class?"), _("cross-validated probability"))
        self.x.cover(0, 1)
        self.curves = self.dots("validated")
        self.marked = self.markers("chosen", shape="diamond")

    def draw(self, result: ClassResult) -> None:
        ticks = {float(code): str(localize(name))[:_LONGEST_TICK] for code, name in enumerate(result.classes)}
        self.y.fix(-0.6, len(ticks) - 0.4, ticks)
        self.description = _(
            "{accuracy} of the held-out curves were put in the right class.",
            accuracy=held_out_text(result, result.shown),
        )
        if not (validation := result.validation):
            self.curves.clear()
            self.marked.clear()
            return
        rows, row = np.arange(len(validation.y)), self.model.curve
        chances = validation.probabilities[rows, validation.y.astype(int)]
        lanes = validation.y + 0.6 * (rows * _GOLDEN % 1 - 0.5)
        scatter(self, self.curves, chances, lanes, self.model.data.names)
        self.marked.set(chances[row], lanes[row])
        self.marked.label = self.model.curve_name


class ClassTable(TablePanel):
    def __init__(self, model: RegressionModel) -> None:
        super().__init__(model, _("The models side by side, on the same folds"))

    def draw(self, result: ClassResult) -> None:
        header = [_("model"), _("df"), _("right in the sample"), _("right, cross-validated"), _("log loss")]
        rows = [
            [
                point_label(self.model, fit) if name == "point" else _("whole curve"),
                text.fixed(fit.df, 1),
                text.percent(fit.accuracy),
                held_out_text(result, name),
                held_out_text(result, name, "log_loss"),
            ]
            for name, fit in result.models.items()
        ]
        rows.append(
            [_("always the commonest class"), "", "", held_out_text(result, result.shown, "baseline"), ""]
        )
        self.fill(
            header, rows, _("Log loss is cross-validated, and punishes sure mistakes. Lower is better.")
        )
