"""The ProjectionSelector's pictures."""

from __future__ import annotations

from functools import partial
from typing import ClassVar, cast

import ipywidgets
import numpy as np

from fdawidgets.charts.searches import EliminationPicture, SearchPicture, floored
from fdawidgets.compute import FunctionRegression, ProjectionSearch
from fdawidgets.core.messages import _
from fdawidgets.models.parts.validation import milestones
from fdawidgets.models.projections import MOST_SUBSET_SIZE, ProjectionModel, ProjectionResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_drag
from fdawidgets.widgets.kit.controls import Action, Switch
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import Chart, Panel
from fdawidgets.widgets.kit.response_panels import (
    MODEL_LABELS,
    BetaChart,
    ComparisonTable,
    FunctionChart,
    cover_search,
    cover_subsets,
)
from fdawidgets.widgets.kit.response_view import score_text, validated_text

_MOST_LANE_LABELS = 12


class ClimbChart(Chart):
    """Each subset's score and the best so far, close up."""

    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(model, _("The climb, close up"), _("subsets searched"), _("adjusted R²"), log_x=True)
        self.search = SearchPicture(self)
        self.present = self.markers("chosen")
        on_drag(self, self.present, lambda _index, done, _score: model.go_to(max(round(done), 1)))

    def draw(self, result: ProjectionResult) -> None:
        search = result.search
        cover_subsets(self, len(result.whole))
        self._cover(result)
        self.search.draw(search, result.ceiling or 0.0)
        self.present.set(len(search), floored(self, result.best_score))
        self.description = _(
            "At subset {done} the best adjusted R² is {best}, under a ceiling of {ceiling}.",
            done=text.count(len(search)),
            best=text.fixed(result.best_score),
            ceiling=text.fixed(result.ceiling),
        )

    def _cover(self, result: ProjectionResult) -> None:
        """Set an axis on which the whole climb fills most of the height."""
        scores, top = result.whole.subset_scores, result.ceiling or 0.0
        self.y.hold(result.whole, lambda: [scores[0], np.quantile(scores, 0.1), top, top - 0.002], pad=0.08)


class SearchChart(ClimbChart):
    """The climb, above what cross-validation leaves of it."""

    size = 430, 250

    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(model)
        self.retitle(_("What the search finds, and what holds on new curves"))
        self.y.name(_("R² (adjusted, or cross-validated)"))
        self.validated = {
            "final": self.line("validated", _("final, cross-validated")),
            "averaged": self.line("averaged", _("averaged, cross-validated")),
        }
        self.baseline = self.line("baseline", _("components, cross-validated"))
        self.picked = self.line("chosen", MODEL_LABELS["picked"], width=1.4)

    def draw(self, result: ProjectionResult) -> None:
        super().draw(result)
        for name, line in self.validated.items():
            if known := result.cv_history(name):
                scores = list(known.values())
                # The first value reaches back to the axis, or a lone one would not show.
                line.set([self.x.limits[0], *known], floored(self, [scores[0], *scores]))
            else:
                line.clear()
        baseline = result.score("components")
        self.baseline.horizontal(floored(self, [] if baseline is None else baseline))
        self.picked.horizontal(floored(self, result.fit.adjusted_r2 if result.shown == "picked" else []))
        self.description = _(
            "{climb} Cross-validated, the final model has {final}, the averaged model {averaged}, and "
            "components {baseline}.",
            climb=self.description,
            final=latest_text(result, "final"),
            averaged=latest_text(result, "averaged"),
            baseline=validated_text(result, "components"),
        )

    def _cover(self, result: ProjectionResult) -> None:
        cover_search(self, result.whole, result.candidates["components"].fit.adjusted_r2)


def latest_text(result: ProjectionResult, name: str) -> str:
    """Format the end of a cross-validated line, and name its subset if that is not the present one."""
    known = result.cv_history(name)
    if not known or len(result.search) in known:
        return validated_text(result, name)
    last = max(known)
    return _("{score} at subset {number}", score=text.fixed(known[last]), number=text.count(last))


class SearchBetaChart(BetaChart):
    size = 430, 250

    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(model)
        self.rivals = {
            "components": self.line("baseline", MODEL_LABELS["components"], width=1.6),
            "averaged": self.line("averaged", MODEL_LABELS["averaged"]),
        }
        self._reach: tuple[ProjectionSearch, float] | None = None

    def draw(self, result: ProjectionResult) -> None:
        whole, t = result.whole, self.span_domain()
        beta = self.weight.draw(result.fit, t, band=False)
        self.weight.beta.label = MODEL_LABELS[result.shown]
        if self._reach is None or self._reach[0] is not whole:
            # Room for the models along the way, so that the axis holds still during play.
            models = [whole.averaged, *(state.final for state in whole.along(milestones(len(whole))))]
            self._reach = whole, max(float(np.abs(each.beta(t)).max()) for each in models)
        rivals = {name: result.candidates[name].fit.beta(t) for name in self.rivals}
        self.cover_around_zero(self._reach[1], rivals["components"], beta if result.shown == "picked" else 0)
        for name, line in self.rivals.items():
            line.set(t, rivals[name])
        if np.abs([beta, rivals["averaged"]]).max() > self.y.limits[1]:
            self.note = _("β(t) reaches beyond the chart.")


class FunctionsChart(FunctionChart):
    """Each function of the model in a lane of its own."""

    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(model, _("The chosen functions"), y_label=_("pool function"))
        self.functions = self.line("chosen", _("each scaled to its lane"), width=1.6)

    def draw(self, result: ProjectionResult) -> None:
        t, count = self.span_domain(), len(result.chosen)
        values = cast(FunctionRegression, result.fit).functions(t)
        names = [f"#{number}" for number in result.chosen]
        # Padded to the longest number there can be, so that the margin holds still.
        width, blank = len(f"#{result.whole.members.size}"), "\N{FIGURE SPACE}"
        labels = [name.rjust(width, blank) for name in names] if count <= _MOST_LANE_LABELS else []
        ticks: dict[float, str] = dict(zip(range(count, 0, -1), labels, strict=False))
        self.y.fix(0.4, max(count, 1) + 0.6, ticks or {1: blank * width})
        lanes = np.arange(count, 0, -1)[:, None]
        self.functions.set(t, lanes + 0.45 * values / np.abs(values).max(axis=1, keepdims=True))
        if count:
            self.description = _("The model projects each curve onto {names}.", names=", ".join(names))
        else:
            self.description = self.note = _("No function is chosen, so the model is the mean of y.")


class PathChart(Chart):
    """Backward elimination in one subset."""

    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(model, "", _("functions dropped"), "R²")
        self.elimination = EliminationPicture(self)

    def draw(self, result: ProjectionResult) -> None:
        path, subset = result.path, text.count(result.subset)
        self.retitle(_("Elimination in subset {number}", number=subset))
        whole, poor = result.whole, np.quantile(result.whole.subset_scores, 0.02)
        self.y.hold(whole, lambda: [2 * poor - whole.full_r2 - 0.002, whole.full_r2], snap=True, pad=0.02)
        self.elimination.draw(path)
        self.description = _(
            "Subset {number} keeps {kept} of {size}, with adjusted R² {score}. Order of leaving: {order}.",
            number=subset,
            kept=len(path.kept),
            size=len(path.dropped),
            score=text.fixed(path.adjusted_r2[path.chosen]),
            order=", ".join(f"#{number}" for number in path.dropped[: path.chosen]) or text.NOTHING,
        )


class LeadersPanel(Panel):
    """The best-scoring functions, each with a box that switches it in or out of the model."""

    def __init__(self, model: ProjectionModel) -> None:
        self._numbers: list[int] = []
        self.switches = [self._switch(row) for row in range(MOST_SUBSET_SIZE)]
        rows = make(
            ipywidgets.VBox, "fda-checklist", children=[switch.build(model) for switch in self.switches]
        )
        self._unpick = Action(
            "unpick",
            _("Return to the search's choice"),
            _("Drop the functions picked by hand."),
            icon="undo",
        )
        title = _("Leading functions by score: tick to switch one in or out")
        super().__init__(model, title, rows, make(ipywidgets.HBox, children=[self._unpick.build(model)]))

    def draw(self, result: ProjectionResult) -> None:
        self._numbers = list(result.leaders)[: len(self.switches)]
        for switch, (number, score) in zip(self.switches, result.leaders.items(), strict=False):
            formula = result.search.pool.describe(number)
            with switch.widget.hold_sync():
                switch.widget.description = f"{text.fixed(score, 4)}\u2003#{number} = {formula}"
                switch.sync()
        for switch in self.switches[len(self._numbers) :]:
            switch.sync()

    def _switch(self, row: int) -> Switch:
        ticked = partial(self._is_ticked, row)
        return Switch(
            "function",
            "",
            _("A function scores the best adjusted R² of the subsets that kept it."),
            read=ticked,
            write=lambda model, on: model.toggle(self._numbers[row]),
            visible=lambda model: row < len(self._numbers),
            enabled=lambda model: ticked(model) or len(model.result.chosen) < model.folding.most_predictors,
        )

    def _is_ticked(self, row: int, model: ProjectionModel) -> bool:
        return self._numbers[row] in model.result.chosen


class SearchTable(ComparisonTable):
    LABELS: ClassVar = MODEL_LABELS

    def _last_rows(self, result: ProjectionResult) -> list[list[str]]:
        rows = super()._last_rows(result)
        if self.model.leaky:
            rows.append([_("leaky, too hopeful"), "", "", "", leaky_text(result)])
        return rows


def leaky_text(result: ProjectionResult) -> str:
    return score_text(result, result.leaky.r2 if result.leaky else None)
