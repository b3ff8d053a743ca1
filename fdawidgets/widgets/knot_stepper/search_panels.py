"""The KnotStepper's pictures of the search: its candidates, its history, and the choice of λ."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.charts.fits import lam_range
from fdawidgets.charts.looks import Role
from fdawidgets.compute import SplineFit
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.gcv_chart import GcvChart
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.knot_stepper.fit_panels import AlongX, position
from fdawidgets.widgets.knot_stepper.readout import score_name

_BARS = 33
# How far above its lowest point GCV is shown. The valley's left wall is low, so more would hide it.
_RISE, _ZOOMED_RISE = 1.5, 1.15


class CandidateChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, "")
        self.size, self.y.most_steps = (330, 112), 4
        self.scores = self.dots("fit", name=_("candidates"), size=4)
        self.winner = self.markers("chosen", shape="diamond")

    def draw(self, result: KnotResult) -> None:
        model = self.model
        self.retitle(
            _("Candidates at step {step}", step=result.step)
            if result.step
            else _("Candidates for one more knot")
        )
        self.set_x_axis(result)
        self.y.name(score_name(model))
        # From step to step the scores' range shrinks a thousandfold, so the axis runs from worst to best.
        self.y.fix(-0.1, 1.15, {0: _("worst"), 1: _("best")})
        if not result.step and not len(result.knots):
            self._blank(_("Where will the first knot go? Guess, then take a step."))
        elif (step := result.scored).winner is None:
            waiting = _("Take a step to see the candidates' scores.")
            self._blank(_("No knot can be added.") if result.first_step.done else waiting)
        else:
            self._draw_scores(step.candidates, step.scores, step.winner)

    def _blank(self, reason: str) -> None:
        self.scores.clear()
        self.winner.clear()
        self.note = self.description = reason

    def _draw_scores(self, candidates: Floats, scores: Floats, winner: float) -> None:
        best, finite = scores[candidates == winner][0], np.isfinite(scores)
        behind = np.abs(scores[finite] - best)
        worst, where = scores[finite][behind.argmax()], position(self.model, winner)
        self.scores.set(candidates[finite], 1 - behind / (behind.max() or 1))
        self.winner.set(winner, 1)
        self.winner.label = _("best at {position}", position=where)
        self.note = _("Worst {worst}, best {best}.", worst=text.number(worst, 4), best=text.number(best, 4))
        self.description = _(
            "Of {count} candidates, the one at {position} wins, with a score of {score}.",
            count=len(candidates),
            position=where,
            score=text.number(best, 4),
        )


class KnotGcvChart(GcvChart):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model)
        self.size, self.y.most_steps = (330, 112), 4
        self.true = self.line("truth", _("truly best λ"))

    def draw(self, result: KnotResult) -> None:
        model = self.model
        self.most_rise = _ZOOMED_RISE if model.zoom else _RISE
        super().draw(result)
        if not model.zoom and result.kept_step and not result.pending:
            self._hold_for(result, result.looking_ahead, [step.fit for step in result.path])
        elif not model.zoom and model.by_hand is not None:
            self._hold_for(result, result.fixed, [result.fixed], result.fixed.gcv_curve.gcv[-1])
        if not len(result.knots):
            self.gcv.best.clear()
            self.note = _("Without knots, λ has no effect.")
        if result.true_lam is None or not self.model.truth:
            self.true.clear()
        else:
            self.true.vertical(result.true_lam)
            self.description += " " + _("The truly best λ is {lam}.", lam=text.number(result.true_lam, 2))

    def _hold_for(self, result: KnotResult, key: object, fits: list[SplineFit], *heights: float) -> None:
        """Redraw on axes that hold the valleys of all `fits`, so that Play or a drag does not move them."""
        curve, picture = result.gcv_curve, self.gcv
        self.x.hold(key, lambda: map(lam_range, fits), curve.best_lam, pad=0.02)
        self.y.hold(
            key,
            lambda: [0, *heights, *(self.most_rise * fit.gcv for fit in fits)],
            curve.gcv.min(),
            snap=True,
        )
        picture.curve.set(10**curve.log_lams, np.minimum(curve.gcv, self.y.value_at(2)))
        picture.best.vertical(curve.best_lam)
        picture.present.set(np.clip(result.lam, *self.x.limits), np.clip(result.gcv, *self.y.limits))
        if result.lam and result.gcv <= self.y.limits[1]:
            self.note = ""


class PathChart(Chart[KnotModel]):
    """One figure of each step, against the number of knots placed."""

    def __init__(self, model: KnotModel, title: str, role: Role, **options: Any) -> None:
        super().__init__(model, title, _("knots placed"), **options)
        self.ahead = self.line(role, name=_("to come"), width=1.4, dash="solid", faint=True)
        self.taken = self.line(role, name=_("so far"), dash="solid", width=2.6)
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

    def draw_path(self, result: KnotResult, values: ArrayLike, present: float, *others: float) -> None:
        """`present` is the figure of the fit on show, which another λ or a last refit takes off the path."""
        counts, values = np.array([len(step.knots) for step in result.path]), np.asarray(values)
        last = counts[0] + MOST_STEPS if self.model.method == "greedy" else counts[-1]
        self.x.cover(0, max(last, 1), whole=True, pad=0.02)
        self.y.cover(values, present, others, snap=True)
        self.ahead.set(counts, values) if len(counts) > result.step + 1 else self.ahead.clear()
        self.taken.set(counts[: result.step + 1], values[: result.step + 1])
        self.stop.clear() if result.pending else self.stop.vertical(counts[result.stop])
        self.note = _("The stop is where GCV, charged for each chosen knot, is lowest.")
        self.present.set(counts[result.step if result.kept_step is None else result.kept_step], present)


class HistoryChart(PathChart):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Score, knot by knot"), "fit")

    def draw_run(self, result: KnotResult) -> None:
        self.y.name(score_name(self.model))
        self.draw_path(result, [step.score for step in result.path], result.score)
        self.description = _(
            "The fit on show scores {score}. The charged GCV is lowest at step {stop}.",
            score=text.number(result.score, 4),
            stop=result.stop,
        )


class ErrorChart(PathChart):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("True error, knot by knot"), "truth", y_label=_("true error"), log_y=True)
        self.fixed = self.line("baseline", _("fixed rule"))

    def draw_run(self, result: KnotResult) -> None:
        if result.error is None or result.fixed_error is None:
            self.blank(_("The true curve is not known."))
            return
        self.draw_path(result, result.errors, result.error, result.fixed_error)
        self.fixed.horizontal(result.fixed_error) if self.model.fixed_rule else self.fixed.clear()
        self.description = _(
            "The true error is {error} at step {step}; the fixed rule's is {fixed}.",
            error=text.number(result.error),
            step=result.step,
            fixed=text.number(result.fixed_error),
        )


class PlausibleChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Where knots are plausible"), "", _("degrees of freedom"))
        self.bars = self.area("averaged", name=_("degrees of freedom"), opacity=0.7)
        self.knots = self.markers("fit", _("present knots"), shape="triangle-up", size=9)

    def draw(self, result: KnotResult) -> None:
        self.set_x_axis(result)
        if (curve := result.recommended) is None:
            self.y.cover(0, 1, pad=0)
            self.bars.clear()
            self.knots.clear()
            self.note = self.description = _("The recommended curve has not been computed yet.")
            return
        heights, centres = curve.shares.reshape(_BARS, -1).sum(1), curve.candidates.reshape(_BARS, -1).mean(1)
        self.y.cover(0, 0.1, heights, snap=True, pad=0)
        self.bars.bars(centres, heights, 0.9 * (centres[1] - centres[0]))
        self.knots.set(result.knots, 0)
        self.note = _("Where the recommended curve spends its freedom.")
        self.description = _(
            "The recommended curve spends {count} degrees of freedom on bends, most near {position}.",
            count=text.fixed(curve.shares.sum(), 1),
            position=position(self.model, centres[heights.argmax()]) if heights.any() else text.NOTHING,
        )
