"""The ProjectionSelector's pictures."""

from __future__ import annotations

from functools import partial
from typing import ClassVar, cast

import ipywidgets
import numpy as np

from fdawidgets.compute import FunctionRegression, ProjectionSearch
from fdawidgets.core.messages import _
from fdawidgets.models.parts.validation import milestones
from fdawidgets.models.projections import MOST_SUBSET_SIZE, ProjectionModel, ProjectionResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.controls import Action, Switch
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import Chart, Panel
from fdawidgets.widgets.kit.response_panels import (
    MODEL_LABELS,
    BetaChart,
    ComparisonTable,
    FunctionChart,
    components_label,
    cover_search,
    cover_subsets,
    floored,
)

_DOTS_A_DECADE = 400
_MOST_LANE_LABELS = 12


def _cover_scores(chart: Chart, result: ProjectionResult) -> None:
    cover_search(chart, result.whole, result.models["components"].adjusted_r2)


def validation_sentence(model: ProjectionModel) -> str:
    """Say which state of the search the cross-validated figures refer to."""
    return _(
        "Cross-validation repeats the search up to subset {number} in each of {folds} folds.",
        number=text.count(model.result.validated_after),
        folds=len(model.validation.folding.sizes),
    )


class SearchChart(Chart):
    """The live R²."""

    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(
            model, _("What the search finds, and what holds on new curves"), _("subsets searched"), log_x=True
        )
        self.y.name(_("R² (adjusted, or cross-validated)"))
        self.scores = self.dots("data", _("each subset"), size=4.5, opacity=0.6)
        self.ceiling = self.line("truth", _("ceiling"))
        self.baseline = self.line("baseline")
        self.best = self.line("fit", _("best so far"))
        self.validated = {
            "final": self.line("validated", _("final, cross-validated")),
            "averaged": self.line("averaged", _("averaged, cross-validated"), dash="solid", width=1.6),
        }
        self.present = self.dots("chosen", size=11, opacity=1)
        self.picked = self.line("chosen", MODEL_LABELS["picked"], width=1.4)

    def draw(self, result: ProjectionResult) -> None:
        search, done, planned = result.search, len(result.search), len(result.whole)
        cover_subsets(self, planned)
        _cover_scores(self, result)
        # Even on the log axis, and the same whatever `done` is, so that no dot comes and goes.
        powers = np.arange(_DOTS_A_DECADE * np.log10(done) + 1) / _DOTS_A_DECADE
        drawn = np.unique(np.minimum((10**powers).round().astype(int), done))
        if len(drawn) < done:
            self.note = _("Later subsets are thinned.")
        self.scores.set(drawn, floored(self, search.subset_scores[drawn - 1]))
        best = search.best_so_far
        records = np.flatnonzero(np.diff(best, prepend=-np.inf))
        self.best.set(np.append(records + 1, done).repeat(2)[1:-1], floored(self, best[records].repeat(2)))
        self.ceiling.horizontal(result.ceiling or 0.0)
        components = result.models["components"]
        self.baseline.horizontal(floored(self, components.adjusted_r2))
        self.baseline.label = components_label(components)
        self._draw_validation(result)
        subset = self.model.subset or done
        self.present.set(subset, floored(self, search.subset_scores[subset - 1]))
        self.present.label = _("subset {number}", number=text.count(subset))
        if result.shown == "picked":
            self.picked.horizontal(floored(self, result.fit.adjusted_r2))
        else:
            self.picked.clear()
        self.description = _(
            "At subset {done} the best adjusted R² is {best}, under a ceiling of {ceiling}. "
            "Components reach {baseline}. The final model's cross-validated R² is {validated}.",
            done=text.count(done),
            best=text.fixed(best[-1]),
            ceiling=text.fixed(result.ceiling),
            baseline=text.fixed(components.adjusted_r2),
            validated=text.fixed(result.cv_r2.get("final")),
        )

    def _draw_validation(self, result: ProjectionResult) -> None:
        last = result.validated_after
        stops = [stop for stop in milestones(len(result.whole)) if stop < last]
        for name, line in self.validated.items():
            if name in result.cv_history and name in result.validations:
                values = [*result.cv_history[name][: len(stops)], result.cv_r2[name]]
                # The first value reaches back to the axis, or a lone one would not show.
                line.set([self.x.limits[0], *stops, last], floored(self, [values[0], *values]))
            else:
                line.clear()


class SearchBetaChart(BetaChart):
    def __init__(self, model: ProjectionModel) -> None:
        super().__init__(model)
        self.rivals = {
            "components": self.line("baseline", MODEL_LABELS["components"], width=1.6),
            "averaged": self.line("averaged", MODEL_LABELS["averaged"], dash="solid", width=1.6),
        }
        self._reach: tuple[ProjectionSearch, float] | None = None

    def draw(self, result: ProjectionResult) -> None:
        whole, t = result.whole, self.span_domain()
        beta = self.weight.draw(result.fit, t, band=False)
        self.weight.beta.label = MODEL_LABELS[result.shown]
        if self._reach is None or self._reach[0] is not whole:
            # Room for the models along the way, so that the axis holds still during play.
            finals = (state.final for state in whole.along(milestones(len(whole))))
            self._reach = whole, max(float(np.abs(final.beta(t)).max()) for final in finals)
        rivals = {name: result.models[name].beta(t) for name in self.rivals}
        self.cover_around_zero(self._reach[1], beta, *rivals.values())
        for name, line in self.rivals.items():
            line.set(t, rivals[name])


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
        self.r2 = self.line("data", "R²", width=1.6)
        self.adjusted = self.line("fit", _("adjusted R²"))
        self.steps = self.dots("fit", size=7, opacity=1)
        self.stop = self.dots("chosen", _("the rule stops"), size=12, opacity=1)

    def draw(self, result: ProjectionResult) -> None:
        path, subset = result.path, text.count(self.model.subset or self.model.done)
        self.retitle(_("Elimination in subset {number}", number=subset))
        steps = np.arange(len(path.r2))
        self.x.cover(steps, whole=True)
        _cover_scores(self, result)
        self.r2.set(steps, path.r2)
        self.adjusted.set(steps, path.adjusted_r2)
        self.steps.set(steps, path.adjusted_r2)
        self.stop.set(path.chosen, floored(self, path.adjusted_r2[path.chosen]))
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
            leaky = text.fixed(result.leaky.r2 if result.leaky else None)
            rows.append([_("leaky, too hopeful"), "", "", "", leaky])
        return rows

    def _note(self, result: ProjectionResult) -> str:
        return validation_sentence(self.model)
