"""The class of a curve, by penalized logistic regression."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.compute.functional.curves import Curves, checked_curves
from fdawidgets.compute.regression.labels import numbered_labels
from fdawidgets.compute.regression.logistic import Logistic, Solution, contrasts, softmax
from fdawidgets.compute.regression.new_curves import smoothed_like
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.checks import Floats, as_lam, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_CLASSES = 20
_MOST_WEIGHTS = 1000
_FEWEST_DIRECTIONS = 30


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """The log odds of a class are an intercept plus ∫β(t)X(t)dt, and any covariates times their effects.

    Attributes
    ----------
    classes : (classes,)
        The sorted labels.
    slope : Curves
        With two classes, one β, for the log odds of the second. With more, one for each; they add up to 0.
    df : float
    chosen_by : "average" or "given"
    """

    classes: NDArray[Any]
    slope: Curves
    df: float
    chosen_by: str
    _lam: float | None
    _weights: Floats  # of the intercept and the covariates, (1 + covariates, slopes)
    _problem: ClassProblem

    has_band = False

    def __repr__(self) -> str:
        return f"Classifier({len(self.curves)} curves, {len(self.classes)} classes, df={self.df:.1f})"

    @property
    def curves(self) -> Curves:
        return self._problem.sample.curves

    @property
    def y(self) -> NDArray[Any]:
        return self.classes[self._problem.sample.y.astype(np.intp)]

    @property
    def intercept(self) -> Any:
        """One number, or one for each of more than two classes."""
        return self._weights[0].squeeze()[()]

    @property
    def lam(self) -> float:
        """λ. For the average, it is the λ at which the roughness penalty has about the same df."""
        log_lams, df = self._problem.path
        return float(10 ** np.interp(-self.df, -df, log_lams)) if self._lam is None else self._lam

    @property
    def log_lams(self) -> Floats:
        """A grid of log10 λ, outside which the fit hardly changes."""
        return self._problem.path[0]

    @cached_property
    def probabilities(self) -> Floats:
        """`predict_proba` of the curves that it was fitted to."""
        return frozen(self._chances(self.curves, self._problem.sample.covariates))

    @property
    def accuracy(self) -> float:
        """The share of those curves that it gets right, which flatters it: cross-validate."""
        return float(np.mean(self.probabilities.argmax(axis=1) == self._problem.sample.y))

    def with_lam(self, lam: float | None) -> Classifier:
        return self._problem.fit(lam)

    def beta(self, t: ArrayLike) -> Floats:
        """Return β at t; with more than two classes, a row for each."""
        return self.slope(t)[0] if len(self.slope) == 1 else self.slope(t)

    def predict_proba(
        self, curves: Curves | ArrayLike, *, grid: ArrayLike | None = None, covariates: Any = None
    ) -> Floats:
        """Return the (curves, classes) probabilities. Raw measurements are smoothed as its curves were."""
        new = smoothed_like(self.curves, curves, grid)
        return self._chances(new, self._problem.sample.coding.numbers(covariates, len(new)))

    def predict(
        self, curves: Curves | ArrayLike, *, grid: ArrayLike | None = None, covariates: Any = None
    ) -> NDArray[Any]:
        """Return each curve's most probable label."""
        return self.classes[self.predict_proba(curves, grid=grid, covariates=covariates).argmax(axis=1)]

    def to_frame(self) -> DataFrame:
        """Return each curve's label, its predicted label and its probabilities."""
        return class_frame(self.classes, self.y, self.probabilities, self.curves.names)

    def _chances(self, curves: Curves, scalars: Floats) -> Floats:
        scores = self._weights[0] + scalars @ self._weights[1:] + curves.inner(self.slope)
        return softmax(scores * [0, 1] if len(self.slope) == 1 else scores)


def fit_classifier(
    curves: Curves, labels: ArrayLike, *, lam: float | None = None, covariates: Any = None
) -> Classifier:
    """Fit a penalized logistic regression of two or more classes on the curves.

    Parameters
    ----------
    curves : Curves
    labels : (curves,)
        Text, numbers or booleans.
    lam : float, optional
        The weight of β's roughness beside the deviance, on the scale of `fit_penalized`. By default the fit
        is an average over λ and over penalties, by marginal likelihood.
    covariates : array or DataFrame, optional
        One row a curve. They have no penalty.
    """
    return ClassProblem(curves, labels, covariates=covariates).fit(lam)


class ClassProblem:
    """The classifiers of some curves, at every λ."""

    def __init__(self, curves: Curves, labels: ArrayLike, *, covariates: Any = None) -> None:
        self.classes, codes = numbered_labels(labels, len(checked_curves(curves)))
        count = len(self.classes)
        if not 2 <= count <= min(MOST_CLASSES, len(curves) - 1):
            raise InputError(
                "A classifier needs 2 to {most} classes, and more curves than classes. These {curves} curves "
                "have {count} different labels.",
                most=MOST_CLASSES,
                curves=len(curves),
                count=count,
            )
        if (count - 1) * curves.basis.size > _MOST_WEIGHTS:
            raise InputError(
                "With {count} classes, the basis may have at most {most} functions.",
                count=count,
                most=_MOST_WEIGHTS // (count - 1),
            )
        self.sample = Sample.of(curves, codes, covariates)
        self._scales = self.sample.covariates.std(axis=0)
        self._scales[self._scales == 0] = 1

    def fit(self, lam: float | None) -> Classifier:
        lam = None if lam is None else as_lam(lam)
        if lam is None:
            functions, solution = self._average
        else:
            functions, precision = self._roughness
            solution = self._logistic(self.sample, functions).penalized(lam * precision)
        weights = (
            solution.weights @ contrasts(len(self.classes)) if len(self.classes) > 2 else solution.weights
        )
        sample = self.sample
        slope = Curves(functions.basis, weights[-len(functions) :].T @ functions.coefficients)
        effects = weights[1 : -len(functions)] / self._scales[:, None]
        intercept = weights[0] - sample.mean.inner(slope)[0] - sample.covariate_mean @ effects
        chosen_by = "average" if lam is None else "given"
        return Classifier(
            self.classes, slope, solution.df, chosen_by, lam, np.vstack([intercept, effects]), self
        )

    @cached_property
    def path(self) -> tuple[Floats, Floats]:
        """Values of log10 λ, and their df at the curvature of the average fit."""
        (functions, solution), (rough, precision) = self._average, self._roughness
        free, each = len(precision) - len(rough), np.eye(len(self.classes) - 1)
        single = np.eye(len(precision))
        single[free:, free:] = functions.inner(rough)
        change = np.kron(single, each)
        curvature, penalized = change.T @ solution.curvature @ change, precision.repeat(len(each)) > 0
        across = curvature[~penalized][:, penalized]
        given = np.linalg.pinv(curvature[~penalized][:, ~penalized], hermitian=True) @ across
        sizes = np.linalg.eigvalsh(curvature[penalized][:, penalized] - across.T @ given).clip(0)
        top = math.log10(sizes.max(initial=1e-30))
        low = math.log10(sizes[sizes > 10 ** (top - 12)].min(initial=10**top))
        log_lams = np.linspace(low - 2, top + 2, 61)
        df = np.count_nonzero(~penalized) + (sizes / (sizes + 10 ** log_lams[:, None])).sum(axis=1)
        return frozen(log_lams), df

    @cached_property
    def _average(self) -> tuple[Curves, Solution]:
        # Repeated measurements of one specimen would pass for evidence.
        specimens, priors = self.sample.specimens, self.sample.priors(self.sample.curves.basis)
        roots = priors.scales[..., None] * priors.turns.mT * priors.damping[:, None]
        # Weaker directions than these could not be learnt from so few labels.
        roots = roots[..., : max(_FEWEST_DIRECTIONS, len(specimens.y) // 5)]
        spreads = np.linalg.norm(priors.loadings @ roots, axis=(1, 2)) / math.sqrt(len(specimens.y))
        logistic, free = self._logistic(specimens, priors.functions), 1 + len(self._scales)
        return priors.functions, logistic.averaged(free, roots / spreads[:, None, None], priors.log_odds)

    @cached_property
    def _roughness(self) -> tuple[Curves, Floats]:
        """Functions whose weights have a ridge penalty or none, and which of all the columns have it."""
        basis = self.sample.curves.basis
        free, penalized = basis.ridge_form
        precision = np.repeat([0.0, 1.0], [1 + len(self._scales) + free.shape[1], penalized.shape[1]])
        return Curves(basis, np.hstack([free, penalized]).T / self.sample.unit), precision

    def _logistic(self, rows: Sample, functions: Curves) -> Logistic:
        scalars = (rows.covariates - self.sample.covariate_mean) / self._scales
        projections = rows.curves.inner(functions)
        projections -= self.sample.mean.inner(functions)
        columns = np.column_stack([np.ones(len(rows.y)), scalars, projections])
        return Logistic(columns, rows.y.round().astype(np.intp))


def class_frame(classes: NDArray[Any], labels: NDArray[Any], chances: Floats, names: Any) -> DataFrame:
    predicted = np.where(np.isnan(chances[:, 0]), None, classes[chances.argmax(axis=1)])
    columns = {f"P({label})": column for label, column in zip(classes.tolist(), chances.T, strict=True)}
    frame = table({"observed": labels, "predicted": predicted, **columns}).infer_objects()
    return frame.set_axis(list(names)) if names else frame
