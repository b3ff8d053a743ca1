"""Cross-validation of a model's regressions, all on the same folds."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute import CrossValidation, Curves
from fdawidgets.compute.regression import FitMany, Predictor
from fdawidgets.compute.regression.covariates import Coding
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import SeedSetting
from fdawidgets.models.parts.part import Part
from fdawidgets.models.parts.source import REFERS_TO_DATA
from fdawidgets.models.stages import Job, stage

MOST_FOLDS = 100
SEARCH_MODELS = ("final", "averaged")
ONLY_MODEL = "model"
_QUICK_SECONDS = 0.025
_MOST_SMALL_COEFFICIENTS = 300_000  # in all the folds together

Scalars = dict[str, Any] | None


class Validated(NamedTuple):
    """Cross-validations by name, or why there are none: too few curves for the folds is no failure."""

    scores: Mapping[str, CrossValidation]
    problem: str = ""

    def along(self, name: str, stops: Sequence[int]) -> Floats:
        """Return the R² of one of a search's models after each of `stops` subsets."""
        return np.array([self.scores[after(name, subsets)].r2 for subsets in stops])


def after(name: str, subsets: int) -> str:
    """Return the name under which `validate_search` scores a model after so many subsets."""
    return f"{name} {subsets}"


def milestones(subsets: int) -> tuple[int, ...]:
    """Return 1, 2, 5, 10, ... up to `subsets`, which is the last."""
    rounds = (digit * 10**power for power in range(len(str(subsets))) for digit in (1, 2, 5))
    return (*(count for count in rounds if count < subsets), subsets)


def column(data: datasets.CurveData, name: str) -> Any:
    """Return one of the further facts about the curves, which must be known for each."""
    if name not in data.covariates:
        raise InputError("These data have no column named {name!r}.", name=name)
    values = data.covariates[name]
    missing = values == "" if values.dtype == object else np.isnan(values)
    if missing.any():
        raise InputError(
            "The column {name} is empty for curve {curve}. Fill it in, or leave that curve out.",
            name=name,
            curve=data.names[int(missing.argmax())],
        )
    return values


class Folds:
    """Curves, their responses and any covariates, dealt into folds once."""

    def __init__(self, curves: Curves, y: Floats, scalars: Scalars, assigned: Any) -> None:
        # Bare curves, so that no fold copies their names and measurements.
        self.curves, self.y, self.scalars = Curves(curves.basis, curves.coefficients), y, scalars
        self.assigned = assigned
        self.sizes: list[int] = np.bincount(assigned).tolist()
        covariates = len(Coding.of(scalars, len(y)).labels)
        self.most_predictors = max(1, len(y) - max(self.sizes) - covariates - 2)
        """How many functions a regression can take in every fold."""
        self._small = len(self.sizes) * curves.coefficients.size <= _MOST_SMALL_COEFFICIENTS
        self.patience = _QUICK_SECONDS if self._small else 0.0
        """How long a picture may wait. A fold is one piece of work, so only small ones may hold it up."""
        self._problems: dict[tuple[object, int], Any] = {}

    def validate(self, fit: Callable[..., Any]) -> Job[Validated]:
        def named(*data: Any, **covariates: Any) -> dict[str, Predictor]:
            return {ONLY_MODEL: fit(*data, **covariates)}

        return Job(partial(self._run, named), patience=self.patience)

    def validate_setting(self, pose: Callable[..., Any], setting: object) -> Job[Validated]:
        """Cross-validate `pose(curves, y).fit(setting)`. Small folds stay posed while a slider moves."""

        def start() -> Generator[float, None, Validated]:
            folds = itertools.count()

            def fit(*data: Any, **covariates: Any) -> dict[str, Predictor]:
                key, problems = (pose, next(folds)), self._problems if self._small else {}
                if key not in problems:
                    problems[key] = pose(*data, **covariates)
                return {ONLY_MODEL: problems[key].fit(setting)}

            return self._run(fit)

        return Job(start, patience=self.patience)

    def validate_search(self, stops: Sequence[int], **options: Any) -> Job[Validated]:
        """Repeat the whole search in each fold, and score its models after each of `stops` subsets."""

        def fit(curves: Curves, y: Floats, **covariates: Any) -> dict[str, Predictor]:
            search = compute.select_projections(curves, y, subsets=stops[-1], **options, **covariates)
            states = search.along(stops)
            return {
                after(name, len(state)): getattr(state, name) for state in states for name in SEARCH_MODELS
            }

        return Job(partial(self._run, fit))

    def trace(self, path: Callable[..., compute.RegressionPath]) -> Job[compute.RegressionPath | None]:
        """Score a whole path of settings."""

        def start() -> Generator[float, None, compute.RegressionPath | None]:
            yield 0.0
            try:
                return path(self.curves, self.y, folds=self.assigned, covariates=self.scalars)
            except InputError:  # the model's own cross-validation says why the folds fail
                return None

        return Job(start, patience=self.patience)

    def _run(self, fit: FitMany) -> Generator[float, None, Validated]:
        try:
            for scores in compute.generate_folds(
                fit, self.curves, self.y, self.assigned, covariates=self.scalars
            ):
                first = next(iter(scores.values()))
                if first.done < first.total:
                    yield first.done / first.total
        except InputError as error:
            return Validated({}, error.message)
        return Validated(scores)


class Validation(Part):
    folds = traitlets.Int(10, min=2, max=MOST_FOLDS)
    fold_seed = SeedSetting()
    groups = traitlets.Unicode(None, allow_none=True, help="A column whose equal values share a fold.").tag(
        **REFERS_TO_DATA
    )

    @stage
    @staticmethod
    def group_labels(data: datasets.CurveData, groups: str | None) -> Any:
        return None if groups is None else column(data, groups)

    @stage
    @staticmethod
    def folding(
        curves: Curves, y: Floats, scalars: Scalars, group_labels: Any, folds: int, fold_seed: int
    ) -> Folds:
        return Folds(
            curves, y, scalars, compute.assign_folds(curves, folds, fold_seed, y=y, groups=group_labels)
        )
