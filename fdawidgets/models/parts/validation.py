"""Cross-validation of a model's regressions, all on the same folds."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import traitlets

from fdawidgets import compute
from fdawidgets.compute import CrossValidation, Curves, ProjectionSearch, Regression
from fdawidgets.compute.regression import FitMany, Predictor
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import SeedSetting
from fdawidgets.models.parts.part import Part
from fdawidgets.models.stages import Job, stage

MOST_FOLDS = 100
QUICK_SECONDS = 0.025
SEARCH_MODELS = ("final", "averaged")


class Validated(NamedTuple):
    """Cross-validations by name, or why there are none: too few curves for the folds is no failure."""

    scores: Mapping[str, CrossValidation]
    problem: str = ""

    def after(self, subsets: int) -> Validated:
        """Return a search's two models as they stood after so many subsets."""
        names = SEARCH_MODELS if self.scores else ()
        return Validated({name: self.scores[f"{name} {subsets}"] for name in names}, self.problem)

    def along(self, name: str, stops: Sequence[int]) -> Floats:
        return np.array([self.scores[f"{name} {subsets}"].r2 for subsets in stops])


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Regressions by name, each beside its cross-validation on the same folds."""

    models: Mapping[str, Regression]
    shown: str
    validations: Mapping[str, CrossValidation]  # without those still running, or impossible
    validation_problem: str
    search: ProjectionSearch | None

    @property
    def ceiling(self) -> float | None:
        """The adjusted R² that no functions from the search's basis can pass; the mean alone has 0."""
        return None if self.search is None else max(self.search.ceiling(), 0.0)

    @property
    def fit(self) -> Regression:
        """The model on show."""
        return self.models[self.shown]

    @property
    def cv_r2(self) -> dict[str, float]:
        return {name: validation.r2 for name, validation in self.validations.items()}

    def _validated(self) -> str:
        score = self.cv_r2.get(self.shown)
        return "not cross-validated" if score is None else f"cross-validated R²={score:.4f}"


def milestones(subsets: int) -> tuple[int, ...]:
    """Return 1, 2, 5, 10, ... up to `subsets`, which is the last."""
    rounds = (digit * 10**power for power in range(len(str(subsets))) for digit in (1, 2, 5))
    return (*(count for count in rounds if count < subsets), subsets)


def gathered(*parts: Validated | None) -> Validated:
    """Join the cross-validations that have finished."""
    ready = [part for part in parts if part is not None]
    problem = next((part.problem for part in ready if part.problem), "")
    return Validated({name: score for part in ready for name, score in part.scores.items()}, problem)


@dataclass(frozen=True, eq=False)
class Folds:
    """Curves and their responses, dealt into folds."""

    curves: Curves
    y: Floats
    count: int
    seed: int

    @cached_property
    def sizes(self) -> list[int]:
        return np.bincount(compute.assign_folds(self.curves, self.count, self.seed)).tolist()

    @property
    def most_predictors(self) -> int:
        """How many functions a regression can take in every fold."""
        return max(1, len(self.curves) - max(self.sizes) - 2)

    def validate(self, name: str, fit: Callable[[Curves, Floats], Predictor]) -> Job[Validated]:
        return Job(partial(self._run, lambda curves, y: {name: fit(curves, y)}), patience=QUICK_SECONDS)

    def validate_search(self, stops: Sequence[int], **options: Any) -> Job[Validated]:
        """Repeat the whole search in each fold, and score its models after each of `stops` subsets."""

        def fit(curves: Curves, y: Floats) -> dict[str, Predictor]:
            states = compute.select_projections(curves, y, subsets=stops[-1], **options).along(stops)
            return {
                f"{name} {len(state)}": getattr(state, name) for state in states for name in SEARCH_MODELS
            }

        return Job(partial(self._run, fit))

    def _run(self, fit: FitMany) -> Generator[float, None, Validated]:
        try:
            for scores in compute.generate_folds(fit, self.curves, self.y, self.count, self.seed):
                first = next(iter(scores.values()))
                if first.done < first.total:
                    yield first.done / first.total
        except InputError as error:
            return Validated({}, error.message)
        return Validated(scores)


class Validation(Part):
    folds = traitlets.Int(10, min=2, max=MOST_FOLDS)
    fold_seed = SeedSetting()

    @stage
    @staticmethod
    def folding(curves: Curves, y: Floats, folds: int, fold_seed: int) -> Folds:
        return Folds(curves, y, folds, fold_seed)
