"""The KnotStepper's pictures of the search: its candidates, its history, and the choice of λ."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.charts.fits import MOST_RISE
from fdawidgets.charts.looks import Role
from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.gcv_chart import GcvChart
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.theme import show
from fdawidgets.widgets.knot_stepper.fit_panels import AlongX, position

_SCORES = {"greedy": _("correlation"), "adaptive": _("charged GCV")}
_BARS = 33
_ZOOMED_RISE = 1.15


class CandidateChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, "")
        self.size, self.y.most_steps = (330, 112), 4
        self.scores = self.dots("fit", name=_("candidates"), size=4)
        self.winner = self.markers("chosen", shape="diamond")

    def draw(self, result: KnotResult) -> None:
        step, method = result.scored, self.model.method
        self.retitle(
            _("Candidates at step {step}", step=result.step)
            if result.step
            else _("Candidates for one more knot")
        )
        self.set_x_axis(result)
        self.y.name(_SCORES[method])
        self.scores.set(step.candidates, step.scores)
        if step.winner is None:
            self.winner.clear()
            waiting = _("Take a step to see the candidates' scores.")
            self.note = self.description = waiting if self.model.can_step else _("No knot can be added.")
            if not result.pending:
                self.y.cover(0, 1)
            return
        score = step.scores[step.candidates == step.winner][0]
        # Late in a run the scores differ only in digits that no axis has room for.
        self.y.cover(step.scores, score * (0.9999 if method == "greedy" else 1.001), snap=True, pad=0.06)
        self.winner.set(step.winner, score)
        where = position(self.model, step.winner)
        self.winner.label = (
            _("highest at {position}", position=where)
            if method == "greedy"
            else _("lowest at {position}", position=where)
        )
        self.description = _(
            "Of {count} candidates, the one at {position} wins, with a score of {score}.",
            count=len(step.candidates),
            position=where,
            score=text.number(score, 4),
        )


class KnotGcvChart(GcvChart):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model)
        self.size, self.y.most_steps = (330, 112), 4
        self.true = self.line("truth", _("truly best λ"))

    def draw(self, result: KnotResult) -> None:
        self.most_rise = _ZOOMED_RISE if self.model.zoom else MOST_RISE
        super().draw(result)
        if not len(result.knots):
            self.gcv.best.clear()
            self.note = _("Without knots, λ has no effect.")
        if result.true_lam is None or not self.model.truth:
            self.true.clear()
        else:
            self.true.vertical(result.true_lam)
            self.description += " " + _("The truly best λ is {lam}.", lam=text.number(result.true_lam, 2))


class PathChart(Chart):
    """One figure of each step, against the number of knots placed."""

    def __init__(self, model: KnotModel, title: str, role: Role, **options: Any) -> None:
        super().__init__(model, title, _("knots placed"), **options)
        self.ahead = self.line(role, _("to come"), width=1.4, dash="solid", faint=True)
        self.taken = self.line(role, _("so far"), dash="solid", width=2.6)
        self.fixed = self.line("baseline", _("fixed rule"))
        self.stop = self.line("guide", _("stop"), width=2)
        self.present = self.markers("chosen", _("present"))

    def draw(self, result: KnotResult) -> None:
        # Drawing nothing while a knot is dragged leaves the time to the pictures that follow it.
        if result.pending and not result.step:
            self.blank(_("The steps from these knots have not been computed yet."))
        else:
            self.draw_run(result)

    def draw_run(self, result: KnotResult) -> None:
        raise NotImplementedError

    def blank(self, reason: str) -> None:
        for series in self.series:
            series.clear()
        self.note = self.description = reason

    def draw_path(self, result: KnotResult, values: ArrayLike, fixed: float) -> None:
        counts, values = np.array([len(step.knots) for step in result.path]), np.asarray(values)
        # The axes wait for the rest of the run, so that they move once.
        if not result.pending:
            last = counts[0] + MOST_STEPS if self.model.method == "greedy" else counts[-1]
            self.x.cover(0, max(last, 1), whole=True, pad=0.02)
            self.y.cover(values, fixed, snap=True)
        self.ahead.set(counts, values) if len(counts) > result.step + 1 else self.ahead.clear()
        self.taken.set(counts[: result.step + 1], values[: result.step + 1])
        self.fixed.horizontal(fixed) if self.model.fixed_rule else self.fixed.clear()
        self.stop.clear() if result.pending else self.stop.vertical(counts[result.stop])
        self.note = _("The stop is where GCV, charged for each chosen knot, is lowest.")
        self.present.set(counts[result.step], np.clip(values[result.step], *self.y.limits))


class HistoryChart(PathChart):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Score, knot by knot"), "fit")

    def draw_run(self, result: KnotResult) -> None:
        greedy = self.model.method == "greedy"
        self.y.name(_SCORES[self.model.method])
        scores = [step.score for step in result.path]
        # The fixed rule's knots were not chosen with y in view, so they carry no charge.
        self.draw_path(result, scores, result.fixed.correlation if greedy else result.fixed.gcv)
        self.description = _(
            "The score is {score} at step {step}. The charged GCV is lowest at step {stop}.",
            score=text.number(scores[result.step], 4),
            step=result.step,
            stop=text.NOTHING if result.pending else result.stop,
        )


class ErrorChart(PathChart):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("True error, knot by knot"), "truth", y_label=_("true error"), log_y=True)

    def draw(self, result: KnotResult) -> None:
        show(self.box, result.fixed_error is not None and self.model.truth)
        super().draw(result)

    def draw_run(self, result: KnotResult) -> None:
        if result.fixed_error is None:
            self.x.cover(0, 1)
            self.y.cover(1)
            self.blank(_("The true curve is not known."))
            return
        self.draw_path(result, result.errors, result.fixed_error)
        self.description = _(
            "The true error is {error} at step {step}; the fixed rule's is {fixed}.",
            error=text.number(result.errors[result.step]),
            step=result.step,
            fixed=text.number(result.fixed_error),
        )


class PlausibleChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Where knots are plausible"), "", _("effective knots"))
        self.bars = self.area("averaged", _("knots of the averaged splines"), opacity=0.7)
        self.knots = self.markers("fit", _("present knots"), shape="triangle-up", size=9)

    def draw(self, result: KnotResult) -> None:
        show(self.box, self.model.averaged)
        self.set_x_axis(result)
        averaged, points = result.averaged, result.fit.points
        if averaged is None:
            self.y.cover(0, 1, pad=0)
            self.bars.clear()
            self.knots.clear()
            self.note = self.description = _("The average over knots has not been computed yet.")
            return
        heights, edges = np.histogram(
            averaged.candidates, _BARS, (points.low, points.high), weights=averaged.shares
        )
        centres = (edges[:-1] + edges[1:]) / 2
        self.y.cover(0, 1, heights, snap=True, pad=0)
        self.bars.bars(centres, heights, 0.9 * (edges[1] - edges[0]))
        self.knots.set(result.knots, 0)
        self.note = _("A knot counts by the degrees of freedom that it uses.")
        self.description = _(
            "The averaged splines have {count} effective knots on average, most often near {position}.",
            count=text.fixed(averaged.shares.sum(), 1),
            position=position(self.model, centres[heights.argmax()]) if heights.any() else text.NOTHING,
        )
