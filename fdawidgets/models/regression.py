"""The state of the RegressionExplorer."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import traitlets

from fdawidgets import compute
from fdawidgets.compute import PenalizedRegression, ProjectionSearch, Regression, RegressionPath
from fdawidgets.compute.regression.classical import PenalizedProblem
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.core.messages import InputError
from fdawidgets.models.curves import MOST_FUNCTIONS
from fdawidgets.models.picking import PickingModel
from fdawidgets.models.response import (
    QUICK_SECONDS,
    SEARCH_MODELS,
    Comparison,
    ResponseModel,
    Validated,
    gathered,
    milestones,
)
from fdawidgets.models.stages import Job, stage

if TYPE_CHECKING:
    import pandas as pd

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


class RegressionModel(PickingModel[RegressionResult], ResponseModel[RegressionResult]):
    """One of three regressions of y on the curves, with the others to compare."""

    WIDGET = "RegressionExplorer"

    method = traitlets.Enum(METHODS, "penalized")
    lam = traitlets.Float(None, allow_none=True, min=0, help="The penalty on β; None: by GCV.")
    n_components = traitlets.Int(3, allow_none=True, min=1, max=MOST_FUNCTIONS, help="None: by GCV.")
    averaged = traitlets.Bool(False, help="Show the search's averaged model, not its final one.")
    centred = traitlets.Bool(False, help="Multiply β by the curve's distance from the mean curve.")
    compare = traitlets.Bool(True, help="Fit and cross-validate the other methods too.")

    def _usual_settings(self) -> dict[str, Any]:
        return super()._usual_settings() | {"lam": None}

    @stage("curves", "y")
    def _penalized_problem(self) -> PenalizedProblem:
        return PenalizedProblem(self.curves, self.y, None)

    @stage("_penalized_problem", "lam")
    def _penalized(self) -> Regression:
        return self._penalized_problem.fit(self.lam)

    @stage("_component_problem")
    def _typical_r2(self) -> float:
        return self._component_problem.fit(None).r2

    @stage("curves", "y", "seed")
    def _search(self) -> ProjectionSearch:
        return compute.select_projections(self.curves, self.y, subsets=SUBSETS, **self._search_options)

    @property
    def _search_options(self) -> dict[str, Any]:
        return {"terms": min(3, self.size), "seed": self.seed}

    @stage("_fold_job", "lam")
    def _penalized_validation(self) -> Job[Validated]:
        return self._validate("penalized", partial(compute.fit_penalized, lam=self.lam))

    @property
    def _stops(self) -> tuple[int, ...]:
        return milestones(SUBSETS) if self.method == "projections" else (SUBSETS,)

    @stage("_fold_job", "seed", "_stops")
    def _search_validation(self) -> Job[Validated]:
        return self._validate_search(self._stops, **self._search_options)

    @stage("_fold_job", "method")
    def _classical_path(self) -> Job[RegressionPath | None]:
        trace = compute.penalized_path if self.method == "penalized" else compute.component_path
        return Job(
            partial(_trace, partial(trace, self.curves, self.y, folds=self.folds, seed=self.fold_seed))
        )

    @stage("_search")
    def _search_states(self) -> list[ProjectionSearch]:
        return self._search.along(milestones(SUBSETS))

    def _path(self, shown: str) -> RegressionPath | None:
        if self.method != "projections":
            # A path is one piece of work, so only a small one may hold the picture up.
            small = self.curves.coefficients.size <= _MOST_QUICK_COEFFICIENTS
            return self._outcome(self._classical_path, try_for=QUICK_SECONDS if small else 0)
        validated = self._search_validation.value
        if not validated or not validated.scores:
            return None
        fits = [getattr(state, shown) for state in self._search_states]
        df, r2 = np.transpose([(fit.df, fit.r2) for fit in fits])
        return RegressionPath("subsets", np.array(self._stops), df, r2, validated.along(shown, self._stops))

    def _regress(self, method: str) -> tuple[dict[str, Regression], Validated | None]:
        if method == "projections":
            models = {name: getattr(self._search, name) for name in SEARCH_MODELS}
            validated = self._outcome(self._search_validation)
            return models, validated.after(SUBSETS) if validated else None
        fit = self._penalized if method == "penalized" else self._components
        job = self._penalized_validation if method == "penalized" else self._component_validation
        return {method: fit}, self._outcome(job, try_for=QUICK_SECONDS if method == self.method else 0)

    def _compute(self) -> RegressionResult:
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
            by_gcv={"penalized": self.lam, "components": self.n_components}.get(self.method, 0) is None,
            typical_r2=self._typical_r2,
            search=self._search if "projections" in found else None,
            has_band=models[shown].has_band and not getattr(models[shown], "searched", False),
        )

    def _tables(self) -> dict[str, pd.DataFrame]:
        result: RegressionResult = self.result
        tables = self._comparison_tables()
        if not result.has_band:
            tables["beta"] = tables["beta"].drop(columns=["lower", "upper"], errors="ignore")
        return tables | ({"path": result.path.to_frame()} if result.path else {})

    def _code_lines(self) -> list[str]:
        options = ", ".join(f"{name}={value}" for name, value in self._search_options.items())
        search = f"compute.select_projections(curves, y, {options})"
        calls = {
            "penalized": f"compute.fit_penalized(curves, y, lam={self.lam!r})",
            "components": f"compute.fit_components(curves, y, n_components={self.n_components})",
            "final": f"{search}.final",
            "averaged": f"{search}.averaged",
        }
        return [
            *self._response_lines(),
            "",
            "def regress(curves, y):",
            f"    return {calls[self.result.shown]}",
            "",
            "fit = regress(curves, y)",
            f"prediction = fit.predict(curves[{self.curve}])[0]",
            *self._validation_lines("validation = compute.cross_validate(regress"),
        ]


def _trace(path: Callable[[], RegressionPath]) -> Generator[float, None, RegressionPath | None]:
    yield 0.0
    with suppress(InputError):  # the model's own cross-validation says why the folds fail
        return path()
    return None
