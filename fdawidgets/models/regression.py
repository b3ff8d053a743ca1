"""The state of the RegressionExplorer."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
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
from fdawidgets.models.change import Change
from fdawidgets.models.parts.classifying import Classifying, ClassResult
from fdawidgets.models.parts.comparison import Candidate, Comparison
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
    SEARCH_MODELS,
    Folds,
    Scalars,
    Validated,
    Validation,
    after,
    milestones,
)
from fdawidgets.models.stages import Job, stage

METHODS = ("penalized", "components", "projections")
SUBSETS = 1000
_pose_penalized = partial(PenalizedProblem, basis=None)


@dataclass(frozen=True, eq=False, repr=False)
class RegressionResult(Comparison):
    """The models are "penalized", "components", a search's "final" and "averaged", and "point"."""

    typical: Regression  # on the default components: a yardstick that no slider moves
    _path: Callable[[], RegressionPath | None]
    _search: Callable[[], ProjectionSearch]

    def __repr__(self) -> str:
        return f"RegressionResult({self.shown}, df={self.df:.1f}, R²={self.fit.r2:.4f}, {self._validated()})"

    def check(self) -> None:
        """Compute what every view of the model on show needs."""
        attrgetter("gcv_curve" if self.shown == "penalized" else "fit")(self)

    @property
    def path(self) -> RegressionPath | None:
        """R² as the method's own setting moves; None while that is computed."""
        return self._path()

    @property
    def search(self) -> ProjectionSearch | None:
        with suppress(InputError):
            return self._search() if "final" in self.candidates else None
        return None

    @property
    def chosen_by(self) -> str:
        """How λ or the number of components came about: "given", "average", "gcv" or "reml"."""
        return getattr(self.fit, "chosen_by", "given")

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
        return cast(PenalizedRegression, self.candidates["penalized"].fit)


class RegressionModel(Model[RegressionResult | ClassResult]):
    """One of three regressions of y on the curves, with the others to compare.

    For a response of classes, the penalized method is logistic.
    """

    source = Source(datasets.CurveData, CURVE_EXAMPLES, "canadian_weather", usual=usual_basis)
    functions = CurveBasis()
    smoother = Smoothing()
    pick = Pick()
    validation = Validation()
    response = Response()
    classifying = Classifying()

    method = traitlets.Enum(METHODS, "penalized")
    lam: Any = traitlets.Union(
        [traitlets.Float(min=0), traitlets.Enum(["gcv", "reml"])],
        default_value=None,
        allow_none=True,
        help="The penalty on β; None averages over penalties, as `fit_penalized` does.",
    ).tag(**SUITS_DATA)
    seed = SeedSetting("Of the projection search.")
    averaged = traitlets.Bool(False, help="Show the search's averaged model, not its final one.")
    band = traitlets.Bool(True, help="Draw β's band, where it has one.")
    centred = traitlets.Bool(False, help="Multiply β by the curve's distance from the mean curve.")
    compare = traitlets.Bool(True, help="Offer the other methods too, in the result and its table.")

    @property
    def classifies(self) -> bool:
        """Whether the result is a `ClassResult`."""
        return isinstance(self.result, ClassResult)

    def settle(self, change: Change) -> None:
        if self.response.classes and change.touches("dataset", "own_data"):
            change.reset("method")

    @stage
    @staticmethod
    def penalized_problem(curves: compute.Curves, y: Floats, scalars: Scalars) -> PenalizedProblem:
        return _pose_penalized(curves, y, covariates=scalars)

    @stage
    @staticmethod
    def penalized(
        penalized_problem: PenalizedProblem, folding: Folds, lam: float | str | None
    ) -> Candidate[Regression]:
        return Candidate(partial(penalized_problem.fit, lam), folding.validate_setting(_pose_penalized, lam))

    @stage
    @staticmethod
    def typical(component_problem: ComponentProblem) -> Regression:
        return component_problem.fit(None)

    @stage
    @staticmethod
    def search_options(size: int, seed: int) -> dict[str, Any]:
        return {"terms": min(3, size), "seed": seed}

    @property
    def stops(self) -> tuple[int, ...]:
        return milestones(SUBSETS) if self.method == "projections" else (SUBSETS,)

    @stage
    @staticmethod
    def searching(
        curves: compute.Curves, y: Floats, scalars: Scalars, search_options: dict[str, Any]
    ) -> Callable[[], ProjectionSearch]:
        options = {"subsets": SUBSETS, "covariates": scalars, **search_options}
        return cache(lambda: compute.select_projections(curves, y, **options))

    @stage
    @staticmethod
    def search_validation(
        folding: Folds, stops: tuple[int, ...], search_options: dict[str, Any]
    ) -> Job[Validated]:
        return folding.validate_search(stops, **search_options)

    @stage
    @staticmethod
    def classical_path(folding: Folds, method: str) -> Job[RegressionPath | None]:
        return folding.trace(compute.penalized_path if method == "penalized" else compute.component_path)

    @stage
    @staticmethod
    def search_path(
        searching: Callable[[], ProjectionSearch], search_validation: Job[Validated], averaged: bool
    ) -> Callable[[], RegressionPath | None]:
        name, stops = SEARCH_MODELS[averaged], milestones(SUBSETS)

        @cache
        def in_sample() -> Floats:
            fits = [getattr(state, name) for state in searching().along(stops)]
            return np.transpose([(fit.df, fit.r2) for fit in fits])

        def path() -> RegressionPath | None:
            validated = search_validation.value
            if not validated or not validated.scores:
                return None
            df, r2 = in_sample()
            return RegressionPath("subsets", np.array(stops), df, r2, validated.along(name, stops))

        return path

    def _candidates(self, method: str) -> dict[str, Candidate[Regression]]:
        if method != "projections":
            return {method: self.penalized if method == "penalized" else self.response.on_components}
        searching, job = self.searching, self.search_validation
        return {
            "final": Candidate(lambda: searching().final, job, after("final", SUBSETS)),
            "averaged": Candidate(lambda: searching().averaged, job, after("averaged", SUBSETS)),
        }

    def compute(self) -> RegressionResult | ClassResult:
        if self.response.classes and self.method == "penalized":
            return self.classifying.classified
        self.response.require_amounts()
        candidates: dict[str, Candidate[Regression]] = {}
        rivals = METHODS[1:] if self.response.classes else METHODS
        for method in rivals if self.compare else [self.method]:
            candidates |= self._candidates(method)
        searched = self.method == "projections"
        result = RegressionResult(
            candidates | {"point": self.response.at_best_point},
            shown=SEARCH_MODELS[self.averaged] if searched else self.method,
            typical=self.typical,
            _path=self.search_path if searched else partial(getattr, self.classical_path, "value"),
            _search=self.searching,
        )
        # What the data cannot bear is refused now, while the change can still be undone.
        result.check()
        return result
