"""The state of the ProjectionSelector."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute import CrossValidation, EliminationPath, ProjectionSearch, Regression
from fdawidgets.core.checks import Floats
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.comparison import Candidate, Comparison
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
    Folds,
    Scalars,
    Validated,
    Validation,
    after,
    milestones,
)
from fdawidgets.models.stages import Job, stage

MOST_SUBSETS = 10_000
MOST_SUBSET_SIZE = 20
MOST_TERMS = 10
_FEWEST_LEADERS = 10
_GROWTH_A_TICK = 1.08
_POOL = ("pool_basis", "pool_basis_size", "terms", "combinations", "per_combination")
_DATA = (
    "dataset",
    "own_data",
    "basis",
    "size",
    "period",
    "smoothing",
    "shuffle",
    "shuffle_seed",
    "covariates",
)
_SEARCH = (*_DATA, *_POOL, "subsets", "subset_size", "seed")


@dataclass(frozen=True, eq=False, repr=False)
class ProjectionResult(Comparison):
    """A search part of the way through.

    The models are "final", "averaged", "components", "point" and "picked". A score in `cv_r2` is always that
    of the present state; `cv_history` has the earlier ones.
    """

    whole: ProjectionSearch
    chosen: tuple[int, ...]  # the pool functions of the model on show
    subset: int  # the one whose elimination is drawn, counted from 1
    _search: ProjectionSearch
    _history: Job[Validated]
    _leaky: Candidate[Regression] | None

    @property
    def search(self) -> ProjectionSearch:
        """The search after `done` subsets."""
        return self._search

    @property
    def best_score(self) -> float:
        """The highest adjusted R² of any subset so far."""
        return float(self.search.subset_scores.max())

    @cached_property
    def leaders(self) -> dict[int, float | None]:
        """The best functions with their scores, then any others picked."""
        numbers, scores = self.search.leaders(max(self.search.subset_size, _FEWEST_LEADERS))
        leaders: dict[int, float | None] = dict(zip(numbers.tolist(), scores.tolist(), strict=True))
        return leaders | {number: None for number in self.chosen if number not in leaders}

    @cached_property
    def path(self) -> EliminationPath:
        return self.search.path(self.subset - 1)

    @property
    def leaky(self) -> CrossValidation | None:
        """Of the model on show, its functions held fixed: too hopeful."""
        return self._leaky.validation if self._leaky else None

    @property
    def validation_problem(self) -> str:
        jobs = self._history.value, self.candidates["components"], self._leaky
        return next((job.problem for job in jobs if job and job.problem), "")

    def cv_history(self, name: str) -> dict[int, float]:
        """Return the cross-validated R² of "final" or "averaged" by subset, as far as it is known."""
        history, done = self._history.value, len(self.search)
        stops = [stop for stop in milestones(len(self.whole)) if stop < done and history and history.scores]
        known = dict(zip(stops, history.along(name, stops).tolist(), strict=True)) if history else {}
        return known if (present := self.score(name)) is None else known | {done: present}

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
    subset_size = traitlets.Int(None, allow_none=True, min=1, max=MOST_SUBSET_SIZE, help="S; None: up to 10.")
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
    def whole(
        curves: compute.Curves, y: Floats, scalars: Scalars, options: dict[str, Any], subsets: int
    ) -> ProjectionSearch:
        return compute.select_projections(curves, y, subsets=subsets, covariates=scalars, **options)

    @stage
    @staticmethod
    def search(whole: ProjectionSearch, done: int) -> ProjectionSearch:
        return whole.after(done) if done < len(whole) else whole

    @property
    def chosen(self) -> tuple[int, ...]:
        return tuple(self.search.chosen.tolist()) if self.picked is None else self.picked

    @stage
    @staticmethod
    def fit(whole: ProjectionSearch, chosen: tuple[int, ...]) -> compute.FunctionRegression:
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
    def held_fixed(folding: Folds, fit: compute.FunctionRegression) -> Candidate[Regression]:
        return Candidate(
            lambda: fit, folding.validate(partial(compute.fit_functions, functions=fit.functions))
        )

    def compute(self) -> ProjectionResult:
        self.response.require_amounts()
        search, fit, history = self.search, self.fit, self.milestone_validation
        # Play would outrun any cross-validation but that of the milestones.
        outrun = self.player.playing and self._change and self._change.live
        between = None if outrun else self.exact_validation
        job = history if self.done in milestones(self.subsets) else between
        candidates: dict[str, Candidate[Regression]] = {
            name: Candidate(partial(getattr, search, name), job, after(name, self.done))
            for name in SEARCH_MODELS
        }
        candidates |= {"components": self.response.on_components, "point": self.response.at_best_point}
        if self.picked is None:
            candidates["final"] = Candidate(lambda: fit, job, after("final", self.done))
        else:
            candidates = {"picked": Candidate(lambda: fit), **candidates}
        return ProjectionResult(
            candidates,
            shown="final" if self.picked is None else "picked",
            whole=self.whole,
            chosen=self.chosen,
            subset=self.subset or self.done,
            _search=search,
            _history=history,
            _leaky=self.held_fixed if self.leaky else None,
        )
