"""The state of the ProjectionSelector."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute import CrossValidation, EliminationPath, FunctionRegression, ProjectionSearch
from fdawidgets.core.checks import Floats
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import action
from fdawidgets.models.parts.player import Player
from fdawidgets.models.parts.presets import Presets
from fdawidgets.models.parts.response import Response
from fdawidgets.models.parts.smoothing import (
    BASES,
    CURVE_EXAMPLES,
    MOST_FUNCTIONS,
    CurveBasis,
    Smoothing,
    fitting_size,
    usual_basis,
)
from fdawidgets.models.parts.source import Source
from fdawidgets.models.parts.validation import (
    SEARCH_MODELS,
    Comparison,
    Folds,
    Validated,
    Validation,
    gathered,
    milestones,
)
from fdawidgets.models.stages import Job, stage

MOST_SUBSETS = 10_000
MOST_SUBSET_SIZE = 20
MOST_TERMS = 10
_FEWEST_LEADERS = 10
_GROWTH_A_TICK = 1.08
_POOL = ("pool_basis", "pool_basis_size", "terms", "combinations", "per_combination")
_DATA = ("dataset", "own_data", "basis", "size", "smoothing", "shuffle", "shuffle_seed")
_SEARCH = (*_DATA, *_POOL, "subsets", "subset_size", "seed")


@dataclass(frozen=True, eq=False, repr=False)
class ProjectionResult(Comparison):
    """A search part of the way through. The models are "final", "averaged", "components" and "picked"."""

    search: ProjectionSearch  # after `done` subsets
    whole: ProjectionSearch
    chosen: tuple[int, ...]  # the pool functions of the model on show
    leaders: Mapping[int, float | None]  # the best functions with their scores, then any others picked
    path: EliminationPath
    validated_after: int  # the subsets that cross-validation repeats: `done`, or fewer while it catches up
    cv_history: Mapping[str, Floats]  # of "final" and "averaged", at `milestones(subsets)`
    leaky: CrossValidation | None  # of the model on show, its functions held fixed: too hopeful

    def __repr__(self) -> str:
        return (
            f"ProjectionResult({len(self.search)} of {len(self.whole)} subsets, "
            f"{len(self.chosen)} functions, adjusted R²={self.fit.adjusted_r2:.4f}, "
            f"ceiling={self.ceiling:.4f}, {self._validated()})"
        )


class ProjectionModel(Model[ProjectionResult]):
    """A projection search of `subsets` subsets, shown as it stood after `done` of them."""

    presets = Presets()
    source = Source(datasets.CurveData, CURVE_EXAMPLES, "canadian_weather", usual=usual_basis)
    functions = CurveBasis()
    smoother = Smoothing()
    validation = Validation()
    response = Response()
    player = Player()

    seed = SeedSetting("Of the search.")
    pool_basis = traitlets.Enum(("same", *BASES), "same", help='"same" is the basis of the curves.')
    pool_basis_size = traitlets.Int(11, min=2, max=MOST_FUNCTIONS)
    terms = traitlets.Int(3, min=1, max=MOST_TERMS)
    combinations = traitlets.Int(None, allow_none=True, min=1, max=2000, help="None: all, or at most 200.")
    per_combination = traitlets.Int(100, min=1, max=10_000)
    subsets = traitlets.Int(1000, min=1, max=MOST_SUBSETS, help="M.")
    subset_size = traitlets.Int(None, allow_none=True, min=1, max=MOST_SUBSET_SIZE, help="K; None: up to 10.")
    rule = traitlets.Enum(compute.RULES, "adjusted_r2")
    done = traitlets.Int(50, min=1, max=MOST_SUBSETS, help="How many of the subsets have been searched.")
    subset = traitlets.Int(None, allow_none=True, min=1, max=MOST_SUBSETS, help="Whose path; None: the last.")
    picked: Any = traitlets.Tuple(default_value=None, allow_none=True, help="Pool functions picked by hand.")
    leaky = traitlets.Bool(False, help="Also cross-validate with the functions held fixed.")

    @action
    def toggle(self, function: int) -> None:
        """Switch one pool function in or out of the model by hand."""
        chosen = self.chosen
        self.picked = tuple(f for f in chosen if f != function) if function in chosen else (*chosen, function)

    def unpick(self) -> None:
        """Return from functions picked by hand to the search's own."""
        self.update(picked=None)

    def go_to(self, done: int) -> None:
        """Show the search after `done` subsets."""
        self.update(done=done)

    def finish(self) -> None:
        """Go to the end of the search."""
        self.update(done=self.subsets)

    @property
    def can_step(self) -> bool:
        return self.done < self.subsets

    @property
    def most_terms(self) -> int:
        return min(self.pool_functions.size, MOST_TERMS)

    @property
    def most_subset_size(self) -> int:
        sets = self.combinations or math.comb(self.pool_functions.size, self.terms)
        return min(self.validation.folding.most_predictors, sets * self.per_combination, MOST_SUBSET_SIZE)

    def advance(self) -> None:
        self.done = (
            min(math.ceil(self.done * _GROWTH_A_TICK), self.subsets) if self.player.playing else self.done + 1
        )

    def retreat(self) -> None:
        if self.picked is None:
            self.done = max(self.done - 1, 1)
        self.picked = None

    def rewind(self) -> None:
        self.done, self.picked, self.subset = 1, None, None

    def settle(self, change: Change) -> None:
        before = change.before
        if change.touches("subsets") and before["done"] == before["subsets"] and not change.opening:
            change.suggest(done=self.subsets)
        if self.pool_basis != "same":
            self.pool_basis_size = fitting_size(
                self.pool_basis, self.pool_basis_size, before["pool_basis_size"]
            )
        change.limit("terms", self.most_terms)
        if self.subset_size is not None:
            change.limit("subset_size", self.most_subset_size)
        self.presets.leave_if_departed()
        self.done = min(self.done, self.subsets)
        if change.touches("done", "rule", *_SEARCH):
            change.reset("picked")
        # Both rules see the same subsets, so one subset can be compared under them.
        if change.touches("done", *_SEARCH):
            change.reset("subset")
        self.subset = self.subset and min(self.subset, self.done)
        if self.picked is not None:
            self.picked = tuple(dict.fromkeys(self.whole.pool.as_members(self.picked).tolist()))

    @stage
    @staticmethod
    def pool_functions(curve_basis: compute.Basis, pool_basis: str, pool_basis_size: int) -> compute.Basis:
        return curve_basis if pool_basis == "same" else BASES[pool_basis](pool_basis_size, curve_basis.domain)

    @property
    def pool_settings(self) -> tuple[tuple[str, Any], ...]:
        names = ("terms", "combinations", "per_combination", "subset_size", "rule", "seed")
        return tuple((name, getattr(self, name)) for name in names)

    @stage
    @staticmethod
    def options(pool_functions: compute.Basis, pool_settings: tuple[tuple[str, Any], ...]) -> dict[str, Any]:
        return {"basis": pool_functions, **dict(pool_settings)}

    @stage
    @staticmethod
    def whole(curves: compute.Curves, y: Floats, options: dict[str, Any], subsets: int) -> ProjectionSearch:
        return compute.select_projections(curves, y, subsets=subsets, **options)

    @stage
    @staticmethod
    def search(whole: ProjectionSearch, done: int) -> ProjectionSearch:
        return whole.after(done) if done < len(whole) else whole

    @property
    def chosen(self) -> tuple[int, ...]:
        return tuple(self.search.chosen.tolist()) if self.picked is None else self.picked

    @stage
    @staticmethod
    def fit(whole: ProjectionSearch, chosen: tuple[int, ...]) -> FunctionRegression:
        return whole.regress(chosen)

    @stage
    @staticmethod
    def milestone_validation(folding: Folds, subsets: int, options: dict[str, Any]) -> Job[Validated]:
        return folding.validate_search(milestones(subsets), **options)

    @stage
    @staticmethod
    def exact_validation(folding: Folds, done: int, options: dict[str, Any]) -> Job[Validated]:
        return folding.validate_search([done], **options)

    @stage
    @staticmethod
    def leaky_validation(folding: Folds, fit: FunctionRegression) -> Job[Validated]:
        return folding.validate("leaky", partial(compute.fit_functions, functions=fit.functions))

    def compute(self) -> ProjectionResult:
        search, stops = self.search, milestones(self.subsets)
        shown = "final" if self.picked is None else "picked"
        models = {} if self.picked is None else {"final": search.final}
        leaky = gathered(self.leaky_validation.value if self.leaky else None)
        history = self.milestone_validation.value
        components = self.response.component_validation.value
        # Between milestones the last one stands in, during play and until the exact figure is ready.
        skipped = self.done in stops or self.player.playing
        exact = None if skipped else self.exact_validation.value
        after = self.done if exact else max(stop for stop in stops if stop <= self.done)
        found = exact or history
        validated = gathered(found.after(after) if found else None, components)
        numbers, scores = search.leaders(max(search.subset_size, _FEWEST_LEADERS))
        leaders: dict[int, float | None] = dict(zip(numbers.tolist(), scores.tolist(), strict=True))
        return ProjectionResult(
            models={
                shown: self.fit,
                **models,
                "averaged": search.averaged,
                "components": self.response.on_components,
            },
            shown=shown,
            validations=validated.scores,
            validation_problem=validated.problem or leaky.problem,
            search=search,
            whole=self.whole,
            chosen=self.chosen,
            leaders=leaders | {number: None for number in self.chosen if number not in leaders},
            path=search.path((self.subset or self.done) - 1),
            validated_after=after,
            cv_history={
                name: history.along(name, stops) for name in SEARCH_MODELS if history and history.scores
            },
            leaky=leaky.scores.get("leaky"),
        )
