"""In-sample and cross-validated R² as λ or the number of components moves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.regression.covariates import as_covariates, covariate_rows
from fdawidgets.compute.regression.folds import Folds, split
from fdawidgets.compute.regression.on_components import ComponentProblem
from fdawidgets.compute.regression.penalized import PenalizedProblem
from fdawidgets.compute.regression.sample import condense
from fdawidgets.compute.regression.validation import each_fold
from fdawidgets.core.checks import Floats, Indices, Seed, as_count, as_lam, as_vector, frozen
from fdawidgets.core.frames import table

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_LAMS = 10_000
_Problem = ComponentProblem | PenalizedProblem


@dataclass(frozen=True, eq=False, repr=False)
class RegressionPath:
    """In-sample and cross-validated R² at each of the `settings`: values of λ, or numbers of components."""

    parameter: str
    settings: Floats | Indices
    df: Floats
    r2: Floats
    cv_r2: Floats

    def __repr__(self) -> str:
        best = self.cv_r2.argmax()
        return (
            f"RegressionPath({len(self.settings)} settings, best cross-validated "
            f"R²={self.cv_r2[best]:.4f} at {self.parameter}={self.settings[best]:.3g})"
        )

    def to_frame(self) -> DataFrame:
        return table({self.parameter: self.settings, "df": self.df, "r2": self.r2, "cv_r2": self.cv_r2})


def component_path(
    curves: Curves,
    y: ArrayLike,
    *,
    folds: Folds = 10,
    seed: Seed = 0,
    groups: ArrayLike | None = None,
    covariates: Any = None,
) -> RegressionPath:
    """Return R² for 1, 2, ... components, up to the most that `fit_components` takes.

    Components are refitted in each fold, and a fold too small for a number uses as many as it can.
    """
    whole = ComponentProblem(curves, y, covariates=covariates)
    counts = np.arange(1, whole.most + 1)
    scores = _scores(ComponentProblem, whole, counts, folds, seed, groups, covariates)
    return RegressionPath(
        "n_components", frozen(counts), frozen(counts + float(whole.sample.base_df)), *scores
    )


def penalized_path(
    curves: Curves,
    y: ArrayLike,
    basis: Basis | None = None,
    *,
    lams: ArrayLike | None = None,
    folds: Folds = 10,
    seed: Seed = 0,
    groups: ArrayLike | None = None,
    covariates: Any = None,
) -> RegressionPath:
    """Return R² of `fit_penalized` at each of `lams`, by default those of its GCV curve."""
    whole = PenalizedProblem(curves, y, basis, covariates=covariates)
    settings = frozen(10**whole.gcv_curve.log_lams) if lams is None else as_vector(lams, "lams")
    as_count(len(settings), "len(lams)", 1, _MOST_LAMS)
    whole.fit(as_lam(float(settings.min())))  # refuses a λ that interpolates
    scores = _scores(partial(PenalizedProblem, basis=basis), whole, settings, folds, seed, groups, covariates)
    return RegressionPath("lam", settings, frozen(whole.solver.df_and_sse(settings)[0]), *scores)


def _scores(
    pose: Callable[..., _Problem],
    whole: _Problem,
    settings: ArrayLike,
    folds: Folds,
    seed: Seed,
    groups: ArrayLike | None,
    covariates: Any,
) -> tuple[Floats, Floats]:
    sample = whole.sample
    basis, coefficients, y = sample.curves.basis, sample.curves.coefficients, sample.y
    scalars = None if covariates is None else as_covariates(covariates, len(y))
    plan = split(sample.curves, y, folds, seed, groups)

    def held_out_sse(train: Indices, test: Indices) -> Floats:
        problem = pose(Curves(basis, coefficients[train]), y[train], **covariate_rows(scalars, train))
        known, slopes = problem.sample, problem.slopes(settings)
        weights = [basis.inner(slopes.basis) @ slopes.coefficients.T, known.completed(slopes)[1]]
        # A few rows stand for the whole fold, so that no array has curves by settings.
        shift = np.concatenate([known.mean.coefficients[0], known.covariate_mean, [known.y.mean()]])
        rows = condense(coefficients[test], sample.covariates[test], y[test], shift=shift)
        return np.sum((rows[:, -1:] - rows[:, :-1] @ np.vstack(weights)) ** 2, axis=0)

    held_out = sum(each_fold(held_out_sse, plan)) / np.mean(plan.folds >= 0)
    errors = np.array([sample.sse(whole.slopes(settings)), held_out])
    r2, cv_r2 = 1 - errors / sample.total if sample.total else np.zeros_like(errors)
    return frozen(r2), frozen(cv_r2)
