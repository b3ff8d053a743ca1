"""The state of the ProjectionSelector."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import traitlets

from fdawidgets import compute
from fdawidgets.compute import CrossValidation, EliminationPath, FunctionRegression, ProjectionSearch
from fdawidgets.core.checks import Floats
from fdawidgets.core.frames import table
from fdawidgets.core.messages import _
from fdawidgets.models.base import action
from fdawidgets.models.curves import BASES, MOST_FUNCTIONS, fitting_size
from fdawidgets.models.presets import PRESETS
from fdawidgets.models.response import (
    QUICK_SECONDS,
    SEARCH_MODELS,
    Comparison,
    ResponseModel,
    Validated,
    gathered,
    milestones,
)
from fdawidgets.models.stages import Job, same, stage
from fdawidgets.models.stepping import SteppingModel

if TYPE_CHECKING:
    import pandas as pd

MOST_SUBSETS = 10_000
MOST_SUBSET_SIZE = 20
MOST_TERMS = 10
_FEWEST_LEADERS = 10
_GROWTH_A_TICK = 1.08
_POOL = ("pool_basis", "pool_basis_size", "terms", "combinations", "per_combination")
_DATA = ("dataset", "own_data", "basis", "size", "smoothing", "shuffle", "shuffle_seed")
_SEARCH = (*_DATA, *_POOL, "subsets", "subset_size", "rule", "seed")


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


class ProjectionModel(ResponseModel[ProjectionResult], SteppingModel[ProjectionResult]):
    """A projection search of `subsets` subsets, shown as it stood after `done` of them."""

    WIDGET = "ProjectionSelector"
    STEPPED = ("done", "picked", "subset")
    RESTARTS_ON = _SEARCH

    preset = traitlets.Enum(tuple(PRESETS), "none", help='It turns to "none" when its settings are left.')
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
        chosen = self._chosen
        self.remember()
        self.picked = tuple(f for f in chosen if f != function) if function in chosen else (*chosen, function)

    @action
    def unpick(self) -> None:
        """Return from functions picked by hand to the search's own."""
        if self.picked is not None:
            self.remember()
            self.picked = None

    @action
    def go_to(self, done: int) -> None:
        """Show the search after `done` subsets. `back` recovers functions picked by hand."""
        if self.picked is not None:
            self.remember()
        self.done = done

    @action
    def finish(self) -> None:
        """Go to the end of the search."""
        if self.can_step:
            self.remember()
            self.done = self.subsets

    @property
    def can_step(self) -> bool:
        return self.done < self.subsets

    @property
    def most_terms(self) -> int:
        return min(self.size if self.pool_basis == "same" else self.pool_basis_size, MOST_TERMS)

    @property
    def most_subset_size(self) -> int:
        sets = self.combinations or math.comb(self._pool_basis.size, self.terms)
        return min(self.most_predictors, sets * self.per_combination, MOST_SUBSET_SIZE)

    @property
    def _at_start(self) -> bool:
        return self.done == 1 and self.picked is None

    def _advance(self) -> None:
        self.done = (
            min(math.ceil(self.done * _GROWTH_A_TICK), self.subsets) if self.playing else self.done + 1
        )

    def _retreat(self) -> None:
        if self.picked is None:
            self.done -= 1
        self.picked = None

    def _rewind(self) -> None:
        self.done, self.picked, self.subset = 1, None, None

    def _adapt(self, changed: set[str]) -> None:
        before, preset = self._accepted, PRESETS[self.preset].settings
        if preset and "preset" in changed:
            self._restore("n_components", "subset_size")
            self._follow(**preset, done=self.subsets)
            self._given.update(preset)
            changed = changed | {"done"} | {name for name in preset if before[name] != getattr(self, name)}
        elif before["preset"] != "none" and self._data_changed(changed):
            self._restore("n_components", *_POOL)
        elif "subsets" in changed and before["done"] == before["subsets"] and self.revision:
            self._follow(done=self.subsets)
        super()._adapt(changed)
        if self.pool_basis != "same":
            self.pool_basis_size = fitting_size(
                self.pool_basis, self.pool_basis_size, before["pool_basis_size"]
            )
        self._limit("terms", self.most_terms)
        if self.subset_size is not None:
            self._limit("subset_size", self.most_subset_size)
        if not all(same(value, getattr(self, name)) for name, value in preset.items()):
            self.preset = "none"
        self.done = min(self.done, self.subsets)
        if not changed.isdisjoint(("done", *_SEARCH)):
            self._restore("picked")
        # Both rules see the same subsets, so one subset can be compared under them.
        if not (changed - {"rule"}).isdisjoint(("done", *_SEARCH)):
            self._restore("subset")
        self.subset = self.subset and min(self.subset, self.done)
        if self.picked is not None:
            self.picked = tuple(dict.fromkeys(self._whole.pool.as_members(self.picked).tolist()))

    def _restore(self, *names: str) -> None:
        for name in set(names) - self._given:
            setattr(self, name, self.trait_defaults(name))

    @stage("curve_basis", "pool_basis", "pool_basis_size")
    def _pool_basis(self) -> Any:
        if self.pool_basis == "same":
            return self.curve_basis
        return BASES[self.pool_basis](self.pool_basis_size, self.data.domain)

    @stage("_pool_basis", "terms", "combinations", "per_combination", "subset_size", "rule", "seed")
    def _options(self) -> dict[str, Any]:
        names = ("terms", "combinations", "per_combination", "subset_size", "rule", "seed")
        return {"basis": self._pool_basis} | {name: getattr(self, name) for name in names}

    @stage("curves", "y", "_options", "subsets")
    def _whole(self) -> ProjectionSearch:
        return compute.select_projections(self.curves, self.y, subsets=self.subsets, **self._options)

    @stage("_whole", "done")
    def _search(self) -> ProjectionSearch:
        return self._whole.after(self.done) if self.can_step else self._whole

    @property
    def _chosen(self) -> tuple[int, ...]:
        return tuple(self._search.chosen.tolist()) if self.picked is None else self.picked

    @stage("_whole", "_chosen")
    def _fit(self) -> FunctionRegression:
        return self._whole.regress(self._chosen)

    @stage("_whole", "_fold_job")
    def _milestone_validation(self) -> Job[Validated]:
        return self._validate_search(milestones(self.subsets), **self._options)

    @stage("_search", "_fold_job")
    def _exact_validation(self) -> Job[Validated]:
        return self._validate_search([self.done], **self._options)

    @stage("_fit", "_fold_job")
    def _leaky_validation(self) -> Job[Validated]:
        return self._validate("leaky", partial(compute.fit_functions, functions=self._fit.functions))

    def _compute(self) -> ProjectionResult:
        search, stops = self._search, milestones(self.subsets)
        shown = "final" if self.picked is None else "picked"
        models = {} if self.picked is None else {"final": search.final}
        leaky = gathered(self._outcome(self._leaky_validation, try_for=QUICK_SECONDS) if self.leaky else None)
        history = self._outcome(self._milestone_validation)
        components = self._outcome(self._component_validation)
        # Between milestones the last one stands in, during play and until the exact figure is ready.
        skipped = self.done in stops or (self.playing and self._defer_jobs)
        exact = None if skipped else self._outcome(self._exact_validation)
        after = self.done if exact else max(stop for stop in stops if stop <= self.done)
        found = exact or history
        validated = gathered(found.after(after) if found else None, components)
        numbers, scores = search.leaders(max(search.subset_size, _FEWEST_LEADERS))
        leaders: dict[int, float | None] = dict(zip(numbers.tolist(), scores.tolist(), strict=True))
        return ProjectionResult(
            models={shown: self._fit, **models, "averaged": search.averaged, "components": self._components},
            shown=shown,
            validations=validated.scores,
            validation_problem=validated.problem or leaky.problem,
            search=search,
            whole=self._whole,
            chosen=self._chosen,
            leaders=leaders | {number: None for number in self._chosen if number not in leaders},
            path=search.path((self.subset or self.done) - 1),
            validated_after=after,
            cv_history={
                name: history.along(name, stops) for name in SEARCH_MODELS if history and history.scores
            },
            leaky=leaky.scores.get("leaky"),
        )

    def _tables(self) -> dict[str, pd.DataFrame]:
        result: ProjectionResult = self.result
        search, stops = result.search, milestones(self.subsets)
        numbers, scores = search.leaders(search.examined)
        leaders = {
            "function": numbers,
            "formula": [search.pool.describe(number) for number in numbers],
            "score": scores,
            "chosen": [number in result.chosen for number in numbers],
        }
        history = search.to_frame()
        for name, values in result.cv_history.items():
            history[f"cv_r2_{name}"] = history["subset"].map(dict(zip(stops, values, strict=True)))
        functions = cast(FunctionRegression, result.fit).functions.to_frame()
        tables = self._comparison_tables()
        tables["models"]["ceiling"] = tables["models"]["model"].map({result.shown: result.ceiling})
        if result.leaky:
            tables["models"]["leaky_cv_r2"] = tables["models"]["model"].map({result.shown: result.leaky.r2})
        return tables | {
            "scores": table(leaders),
            "history": history,
            "functions": functions.set_axis(["t", *(f"#{number}" for number in result.chosen)], axis=1),
            "path": result.path.to_frame(),
        }

    def _code_lines(self) -> list[str]:
        options = {name: repr(value) for name, value in self._options.items() if value is not None}
        options["basis"] = "basis"
        if self.pool_basis != "same":
            options["basis"] = (
                f"compute.{type(self._pool_basis).__name__}({self.pool_basis_size}, data.domain)"
            )
        arguments = ", ".join(f"{name}={value}" for name, value in options.items())
        components = f"compute.fit_components(curves, y, n_components={self.n_components})"
        leaky = [
            "# " + _("Too hopeful: every curve had a part in choosing these functions."),
            *self._validation_lines(
                "leaky = compute.cross_validate(lambda c, y: compute.fit_functions(c, y, fit.functions)"
            ),
        ]
        return [
            *self._response_lines(),
            f"options = dict({arguments})",
            f"search = compute.select_projections(curves, y, subsets={self.subsets}, **options)"
            + (f".after({self.done})" if self.can_step else ""),
            "fit = search.final" if self.picked is None else f"fit = search.regress({list(self.picked)})",
            "ceiling = max(search.ceiling(), 0)",
            "",
            "def models(curves, y):",
            f"    search = compute.select_projections(curves, y, subsets={self.done}, **options)",
            f"    components = {components}",
            "    return {'final': search.final, 'averaged': search.averaged, 'components': components}",
            "",
            *self._validation_lines("validations = compute.cross_validate_many(models"),
            *(leaky if self.leaky else []),
        ]
