"""What the two regression widgets share: the response, the baseline on components, and the folds."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import traitlets

from fdawidgets import compute
from fdawidgets.compute import CrossValidation, Curves, ProjectionSearch, Regression
from fdawidgets.compute.regression.classical import ComponentProblem
from fdawidgets.compute.regression.validation import FitMany, Predictor
from fdawidgets.core.checks import Floats
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import MOST_SEED, R
from fdawidgets.models.curves import MOST_FUNCTIONS, SmoothedCurvesModel
from fdawidgets.models.stages import Job, stage

if TYPE_CHECKING:
    import pandas as pd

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


class ResponseModel(SmoothedCurvesModel[R]):
    """Regressions of `y` on the curves. The result is a `Comparison`."""

    shuffle = traitlets.Bool(False, help="Deal the responses out to the curves at random.")
    shuffle_seed = traitlets.Int(0, min=0, max=MOST_SEED)
    seed = traitlets.Int(0, min=0, max=MOST_SEED, help="Of the projection search.")
    n_components = traitlets.Int(None, allow_none=True, min=1, max=MOST_FUNCTIONS, help="None: by GCV.")
    folds = traitlets.Int(10, min=2, max=MOST_FOLDS)
    fold_seed = traitlets.Int(0, min=0, max=MOST_SEED)

    @stage("data", "shuffle", "shuffle_seed")
    def y(self) -> Floats:
        return compute.shuffled(self.response, self.shuffle_seed) if self.shuffle else self.response

    @stage("curves", "folds", "fold_seed")
    def fold_sizes(self) -> list[int]:
        return np.bincount(compute.assign_folds(self.curves, self.folds, self.fold_seed)).tolist()

    @property
    def most_predictors(self) -> int:
        """How many functions a regression can take in every fold."""
        return max(1, len(self.curves) - max(self.fold_sizes) - 2)

    @property
    def most_components(self) -> int:
        return min(self._component_problem.most, self.most_predictors)

    def summary(self) -> Any:
        """Return the statsmodels table of the model on show."""
        self._require_result()
        return self.result.fit.summary()

    def code(self) -> str:
        self.wait()  # only a finished cross-validation can tell whether the folds work
        return super().code()

    def _adapt(self, changed: set[str]) -> None:
        super()._adapt(changed)
        if self.n_components is not None:
            self._limit("n_components", self.most_components)

    def _limit(self, name: str, most: int) -> None:
        """Lower a setting that other changes have put out of reach."""
        if getattr(self, name) > most:
            self._follow(**{name: most})

    @stage("curves", "y")
    def _component_problem(self) -> ComponentProblem:
        return ComponentProblem(self.curves, self.y)

    @stage("_component_problem", "n_components")
    def _components(self) -> Regression:
        return self._component_problem.fit(self.n_components)

    @stage("_fold_job", "n_components")
    def _component_validation(self) -> Job[Validated]:
        return self._validate("components", partial(compute.fit_components, n_components=self.n_components))

    @stage("curves", "y", "folds", "fold_seed")
    def _fold_job(self) -> Callable[[FitMany], Job[Validated]]:
        """What cross-validates any models, all on the same folds."""
        arguments = self.curves, self.y, self.folds, self.fold_seed
        return lambda fit: Job(partial(_run_folds, fit, *arguments))

    def _validate(self, name: str, fit: Callable[[Curves, Floats], Predictor]) -> Job[Validated]:
        return self._fold_job(lambda curves, y: {name: fit(curves, y)})

    def _validate_search(self, stops: Sequence[int], **options: Any) -> Job[Validated]:
        """Repeat the whole search in each fold, and score its models after each of `stops` subsets."""

        def fit(curves: Curves, y: Floats) -> dict[str, Predictor]:
            whole = compute.select_projections(curves, y, subsets=stops[-1], **options)
            states = whole.along(stops)
            return {
                f"{name} {len(state)}": getattr(state, name) for state in states for name in SEARCH_MODELS
            }

        return self._fold_job(fit)

    def _response_lines(self) -> list[str]:
        return [
            *self._smoothing_lines(self.smoothing),
            f"y = compute.shuffled(data.y, seed={self.shuffle_seed})" if self.shuffle else "y = data.y",
        ]

    def _validation_lines(self, call: str) -> list[str]:
        if self.result.validation_problem:
            return []
        return [f"{call}, curves, y, folds={self.folds}, seed={self.fold_seed})"]

    def _comparison_tables(self) -> dict[str, pd.DataFrame]:
        result: Comparison = self.result
        fit = result.fit.to_frame()
        fit.insert(0, "name", [str(name) for name in self.data.names])
        if held_out := result.validations.get(result.shown):
            fit = fit.assign(cross_validated=held_out.predictions, fold=held_out.folds + 1)
        beta = result.fit.beta_frame()
        others = {
            name: model.beta(beta["t"]) for name, model in result.models.items() if name != result.shown
        }
        models = result.models.values()
        scores = {
            "model": list(result.models),
            "df": [model.df for model in models],
            "r2": [model.r2 for model in models],
            "adjusted_r2": [model.adjusted_r2 for model in models],
            "cv_r2": [result.cv_r2.get(name, np.nan) for name in result.models],
        }
        return {"beta": beta.assign(**others), "fit": fit, "models": table(scores)}


def _run_folds(
    fit: FitMany, curves: Curves, y: Floats, folds: int, seed: int
) -> Generator[float, None, Validated]:
    try:
        for scores in compute.generate_folds(fit, curves, y, folds, seed):
            first = next(iter(scores.values()))
            if first.done < first.total:
                yield first.done / first.total
    except InputError as error:
        return Validated({}, error.message)
    return Validated(scores)
