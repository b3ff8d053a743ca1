"""The state of the RegressionExplorer."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute import PenalizedRegression, ProjectionSearch, Regression, RegressionPath
from fdawidgets.compute.regression import ComponentProblem, PenalizedProblem
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.parts.pick import Pick
from fdawidgets.models.parts.response import Response
from fdawidgets.models.parts.smoothing import (
    CURVE_EXAMPLES,
    CurveBasis,
    Smoothing,
    usual_basis,
)
from fdawidgets.models.parts.source import SUITS_DATA, Source
from fdawidgets.models.parts.validation import (
    QUICK_SECONDS,
    SEARCH_MODELS,
    Comparison,
    Folds,
    Validated,
    Validation,
    gathered,
    milestones,
)
from fdawidgets.models.stages import Job, stage

METHODS = ("penalized", "components", "projections")
SUBSETS = 1000
_MOST_QUICK_COEFFICIENTS = 30_000


@dataclass(frozen=True, eq=False, repr=False)
class RegressionResult(Comparison):
    """The models are "penalized", "components", and a search's "final" and "averaged"."""

    path: RegressionPath | None  # R² as the method's own setting moves; None while that is computed
    by_gcv: bool  # GCV chose λ or the number of components
    typical_r2: float  # of components by GCV: a yardstick that no slider moves
    has_band: bool  # False wherever a band would ignore a search

    def __repr__(self) -> str:
        return f"RegressionResult({self.shown}, df={self.df:.1f}, R²={self.fit.r2:.4f}, {self._validated()})"

    @property
    def df(self) -> float:
        return self.fit.df

    @property
    def lam(self) -> float:
        return self._penalized.lam

    @property
    def gcv(self) -> float:
        return self._penalized.gcv

    @property
    def gcv_curve(self) -> GcvCurve:
        return self._penalized.gcv_curve

    @property
    def _penalized(self) -> PenalizedRegression:
        return cast(PenalizedRegression, self.models["penalized"])


class RegressionModel(Model[RegressionResult]):
    """One of three regressions of y on the curves, with the others to compare."""

    source = Source(datasets.CurveData, CURVE_EXAMPLES, "canadian_weather", usual=usual_basis)
    functions = CurveBasis()
    smoother = Smoothing()
    pick = Pick()
    validation = Validation()
    response = Response(n_components=3)

    method = traitlets.Enum(METHODS, "penalized")
    lam = traitlets.Float(None, allow_none=True, min=0, help="The penalty on β; None chooses it.").tag(
        **SUITS_DATA
    )
    seed = SeedSetting("Of the projection search.")
    averaged = traitlets.Bool(False, help="Show the search's averaged model, not its final one.")
    centred = traitlets.Bool(False, help="Multiply β by the curve's distance from the mean curve.")
    compare = traitlets.Bool(True, help="Fit and cross-validate the other methods too.")

    @stage
    @staticmethod
    def penalized_problem(curves: compute.Curves, y: Floats) -> PenalizedProblem:
        return PenalizedProblem(curves, y, None)

    @stage
    @staticmethod
    def penalized(penalized_problem: PenalizedProblem, lam: float | None) -> Regression:
        return penalized_problem.fit(lam)

    @stage
    @staticmethod
    def typical_r2(component_problem: ComponentProblem) -> float:
        return component_problem.fit(None).r2

    @stage
    @staticmethod
    def search_options(size: int, seed: int) -> dict[str, Any]:
        return {"terms": min(3, size), "seed": seed}

    @stage
    @staticmethod
    def search(curves: compute.Curves, y: Floats, search_options: dict[str, Any]) -> ProjectionSearch:
        return compute.select_projections(curves, y, subsets=SUBSETS, **search_options)

    @stage
    @staticmethod
    def penalized_validation(folding: Folds, lam: float | None) -> Job[Validated]:
        return folding.validate("penalized", partial(compute.fit_penalized, lam=lam))

    @property
    def stops(self) -> tuple[int, ...]:
        return milestones(SUBSETS) if self.method == "projections" else (SUBSETS,)

    @stage
    @staticmethod
    def search_validation(
        folding: Folds, stops: tuple[int, ...], search_options: dict[str, Any]
    ) -> Job[Validated]:
        return folding.validate_search(stops, **search_options)

    @stage
    @staticmethod
    def classical_path(folding: Folds, method: str) -> Job[RegressionPath | None]:
        trace = compute.penalized_path if method == "penalized" else compute.component_path
        path = partial(trace, folding.curves, folding.y, folds=folding.count, seed=folding.seed)
        # A path is one piece of work, so only a small one may hold the picture up.
        small = folding.curves.coefficients.size <= _MOST_QUICK_COEFFICIENTS
        return Job(partial(_trace, path), patience=QUICK_SECONDS if small else 0)

    @stage
    @staticmethod
    def search_states(search: ProjectionSearch) -> list[ProjectionSearch]:
        return search.along(milestones(SUBSETS))

    def _path(self, shown: str) -> RegressionPath | None:
        if self.method != "projections":
            return self.classical_path.value
        validated = self.search_validation.value
        if not validated or not validated.scores:
            return None
        fits = [getattr(state, shown) for state in self.search_states]
        df, r2 = np.transpose([(fit.df, fit.r2) for fit in fits])
        return RegressionPath("subsets", np.array(self.stops), df, r2, validated.along(shown, self.stops))

    def _regress(self, method: str) -> tuple[dict[str, Regression], Validated | None]:
        if method == "projections":
            models = {name: getattr(self.search, name) for name in SEARCH_MODELS}
            validated = self.search_validation.value
            return models, validated.after(SUBSETS) if validated else None
        if method == "penalized":
            return {method: self.penalized}, self.penalized_validation.value
        return {method: self.response.on_components}, self.response.component_validation.value

    def compute(self) -> RegressionResult:
        shown = SEARCH_MODELS[self.averaged] if self.method == "projections" else self.method
        found = {self.method: self._regress(self.method)}
        path = self._path(shown)
        for method in METHODS:
            if self.compare and method not in found:
                with suppress(InputError):  # a rival that these curves cannot bear is left out
                    found[method] = self._regress(method)
        models = {
            name: fit for method in METHODS if method in found for name, fit in found[method][0].items()
        }
        validated = gathered(*(validation for _models, validation in found.values()))
        return RegressionResult(
            models=models,
            shown=shown,
            validations=validated.scores,
            validation_problem=gathered(found[self.method][1]).problem,
            path=path,
            by_gcv={"penalized": self.lam, "components": self.response.n_components}.get(self.method, 0)
            is None,
            typical_r2=self.typical_r2,
            search=self.search if "projections" in found else None,
            has_band=models[shown].has_band and not getattr(models[shown], "searched", False),
        )


def _trace(path: Callable[[], RegressionPath]) -> Generator[float, None, RegressionPath | None]:
    yield 0.0
    with suppress(InputError):  # the model's own cross-validation says why the folds fail
        return path()
    return None
