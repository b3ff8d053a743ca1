"""The ProjectionSelector widget."""

from typing import ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.parts.presets import PRESETS
from fdawidgets.models.parts.smoothing import MOST_FUNCTIONS, SMALLEST_SIZE
from fdawidgets.models.projections import ProjectionModel, ProjectionResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Choice, Control, Slider, Switch, seed_control
from fdawidgets.widgets.kit.data_view import BASIS_LABELS, basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.player import Player
from fdawidgets.widgets.kit.response_panels import CurvesChart, FitChart
from fdawidgets.widgets.kit.response_view import (
    ResponseView,
    column_controls,
    component_controls,
    fold_controls,
    has_result,
    shuffle_control,
    validated_text,
)
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.projection_selector import takeaway
from fdawidgets.widgets.projection_selector.panels import (
    ClimbChart,
    FunctionsChart,
    LeadersPanel,
    PathChart,
    SearchBetaChart,
    SearchChart,
    SearchTable,
    latest_text,
    leaky_text,
)


class ProjectionSelector(ResponseView[ProjectionModel]):
    """Which random functions predict y best, and how much of their R² is real?

    Give `data` (CurveData, a DataFrame or a file), or the arrays `values`, `grid` and `y`. `options` are the
    settings of `ProjectionModel`, and those of `View`. The widget opens early in the search: `model.finish()`
    goes to its end.
    """

    MODEL = ProjectionModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "search": Card(_("Search"), SearchChart, main=True),
        "beta": Card(_("Weights"), SearchBetaChart, main=True),
        "climb": Card(_("Climb"), ClimbChart),
        "leaders": Card(_("Best functions"), LeadersPanel),
        "functions": Card(_("Chosen functions"), FunctionsChart),
        "models": Card(_("All methods"), SearchTable),
        "fit": Card(_("Predictions"), FitChart),
        "path": Card(_("Elimination"), PathChart),
        "curves": Card(_("Curves"), CurvesChart),
    }

    def _prompt(self) -> str:
        return _("Press Play and watch R² climb. Then shuffle y.")

    def _declare_controls(self) -> list[Control]:
        return [
            dataset_control(),
            Choice(
                "preset",
                _("Example"),
                _("Take the data and the pool of a published experiment. The waves are simulated."),
                options={name: preset.label for name, preset in PRESETS.items()},
                rare=True,
            ),
            Choice(
                "rule",
                _("Eliminate by"),
                _("Keep the best adjusted R², or drop functions until every p-value is at most 0.05."),
                options={"adjusted_r2": _("adjusted R²"), "significance": _("significance")},
                rare=True,
            ),
            Slider(
                "subset_size",
                _("Subset size S"),
                _("How many pool functions each subset starts with."),
                read=lambda model: model.result.search.subset_size,
                bounds=lambda model: (1, model.most_subset_size),
                visible=has_result,
                rare=True,
            ),
            Slider(
                "subsets", _("Subsets M"), _("How many subsets the whole search has."), log=True, rare=True
            ),
            Player(_("Search more and more subsets.")),
            Slider(
                "done",
                _("Subsets searched"),
                _("How far the search has got."),
                log=True,
                bounds=lambda model: (1, model.subsets),
                write=lambda model, done: model.go_to(done),
            ),
            shuffle_control(),
            Switch(
                "leaky",
                _("Leaky cross-validation"),
                _("Also cross-validate with the functions held fixed, though all curves chose them."),
                rare=True,
            ),
            *column_controls(),
            *_pool_controls(),
            seed_control(),
            Slider(
                "subset",
                _("Elimination in subset"),
                _("The subset whose elimination is drawn."),
                read=lambda model: model.subset or model.done,
                write=lambda model, subset: model.update(subset=None if subset == model.done else subset),
                bounds=lambda model: (1, model.done),
                rare=True,
            ),
            *basis_controls(rare=True),
            smoothing_control(),
            *component_controls(rare=True),
            *fold_controls(),
        ]

    def _readout(self, result: ProjectionResult) -> Readout:
        model, search, picked = self.model, result.search, result.shown == "picked"
        found = _("best adjusted R² so far"), text.fixed(result.best_score)
        facts = [
            (_("adjusted R², by hand"), text.fixed(result.fit.adjusted_r2)) if picked else found,
            (_("final model, cross-validated"), latest_text(result, "final")),
            (_("averaged, cross-validated"), latest_text(result, "averaged")),
            (_("components, cross-validated"), validated_text(result, "components")),
        ]
        sentences: list[str] = [
            _(
                "Subset {done} of {planned}: {examined} of the pool's {pool} functions examined, and {count} "
                "in the model.",
                done=text.count(len(search)),
                planned=text.count(len(result.whole)),
                examined=text.count(search.examined),
                pool=text.count(search.pool.size),
                count=len(result.chosen),
            )
        ]
        if picked:
            del facts[1]
            sentences.append(
                _("Functions picked by hand have no honest cross-validation: no fold can repeat your choice.")
            )
        elif not (result.validation_problem or model.leaky or model.response.shuffle):
            sentences.append(
                _("Cross-validation repeats the whole search without the curves that it predicts.")
            )
        if model.leaky:
            facts.insert(1, (_("leaky, too hopeful"), leaky_text(result)))
            sentences.append(
                _("The leaky figure refits only the weights: the held-out curves helped to choose.")
            )
        return Readout([*sentences, *self._remarks(result)], facts)


def _pool_controls() -> list[Control]:
    return [
        Choice(
            "pool_basis",
            _("Pool's basis"),
            _("The functions that the random functions are built from."),
            options={"same": _("as the curves'"), **BASIS_LABELS},
            rare=True,
        ),
        Slider(
            "pool_basis_size",
            _("Its size"),
            _("How many functions the pool's basis has."),
            bounds=lambda model: (SMALLEST_SIZE[model.pool_basis], MOST_FUNCTIONS),
            visible=lambda model: model.pool_basis != "same",
            rare=True,
        ),
        Slider(
            "terms",
            _("Terms"),
            _("How many basis functions each random function combines."),
            bounds=lambda model: (1, model.most_terms),
            rare=True,
        ),
        Slider(
            "combinations",
            _("Sets of terms"),
            _("How many sets of basis functions the pool draws on."),
            log=True,
            read=lambda model: model.result.search.pool.size // model.per_combination,
            visible=has_result,
            rare=True,
        ),
        Slider(
            "per_combination",
            _("Functions a set N"),
            _("How many random functions each set gives. The pool's size is this times the sets."),
            log=True,
            rare=True,
        ),
    ]
