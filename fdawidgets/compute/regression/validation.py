"""Cross-validation that repeats the whole method, search included, in every fold."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import Curves, as_response, checked_curves
from fdawidgets.compute.regression.classical import ComponentProblem, PenalizedProblem
from fdawidgets.compute.regression.linear import r_squared
from fdawidgets.core.checks import Floats, Indices, Seed, as_count, as_lam, as_seed, as_vector, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked, watch_progress

if TYPE_CHECKING:
    from pandas import DataFrame

# Smoothing may round two equal rows differently, by about this share of their size at most.
_SAME_CURVE = 1e-12


class Predictor(Protocol):
    def predict(self, curves: Curves, /) -> Floats: ...


FitMany = Callable[[Curves, Floats], Mapping[str, Predictor]]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """Each curve's prediction by a model that never saw it, after `done` of `total` folds.

    `folds` holds each curve's fold. `predictions` is NaN in the folds still to come, which `r2` leaves out.
    """

    y: Floats
    predictions: Floats
    folds: Indices
    done: int

    def __repr__(self) -> str:
        return f"CrossValidation({self.done} of {self.total} folds, R²={self.r2:.4f})"

    @property
    def total(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def r2(self) -> float:
        """1 - the mean squared error over the variance of y; below 0 is worse than y's own mean."""
        seen = self.folds < self.done
        # Filling in y for the folds to come, then scaling up the loss, compares with the variance of all y.
        whole = float(r_squared(self.y, np.where(seen, self.predictions, self.y)))
        return 1 - (1 - whole) / float(seen.mean())

    def to_frame(self) -> DataFrame:
        return table({"observed": self.y, "predicted": self.predictions, "fold": self.folds})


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


def assign_folds(curves: Curves, folds: int = 10, seed: Seed = 0) -> Indices:
    """Return each curve's fold, the same for every method and row order. Identical curves share a fold.

    With fewer distinct curves than `folds`, each is left out in turn.
    """
    folds = as_count(folds, "folds", 2)
    coefficients = checked_curves(curves).coefficients
    # Along an irregular direction, only identical curves are sure to be neighbours.
    order = np.argsort(coefficients @ np.sin(np.arange(1, curves.basis.size + 1) ** 2))
    ordered = coefficients[order]
    steps = np.abs(np.diff(ordered, axis=0)).max(axis=1)
    groups = np.append(0, np.cumsum(steps > _SAME_CURVE * np.abs(ordered[1:]).max(axis=1)))
    if not groups[-1]:
        raise InputError("Cross-validation needs at least 2 different curves.")
    shuffled = np.random.default_rng(as_seed(seed)).permutation(groups[-1] + 1)
    assigned = np.empty(len(curves), np.intp)
    assigned[order] = shuffled[groups] % folds
    return frozen(assigned)


def shuffled(y: ArrayLike, seed: Seed = 0) -> Floats:
    """Return y in random order: a response with the same values that no curve can predict."""
    return frozen(np.random.default_rng(as_seed(seed)).permutation(as_vector(y, "y")))


def cross_validate(
    fit: Callable[[Curves, Floats], Predictor], curves: Curves, y: ArrayLike, folds: int = 10, seed: Seed = 0
) -> CrossValidation:
    """Predict each fold of the curves from the others.

    Parameters
    ----------
    fit : callable
        `fit(curves, y)` is called anew for each fold, and returns something with `.predict(curves)`.
    curves : Curves
    y : (curves,)
    folds, seed : int
        As in `assign_folds`.
    """
    return cross_validate_many(lambda *data: {"model": fit(*data)}, curves, y, folds, seed)["model"]


def cross_validate_many(
    fit: FitMany, curves: Curves, y: ArrayLike, folds: int = 10, seed: Seed = 0
) -> dict[str, CrossValidation]:
    """Cross-validate several models at once: `fit(curves, y)` returns them by name.

    One search in each fold can so serve both its final and its averaged model.
    """
    return deque(generate_folds(fit, curves, y, folds, seed), maxlen=1).pop()


def generate_folds(
    fit: FitMany, curves: Curves, y: ArrayLike, folds: int = 10, seed: Seed = 0
) -> Iterator[dict[str, CrossValidation]]:
    """Yield the results of `cross_validate_many` so far, after each fold."""
    response, assigned = as_response(y, curves), assign_folds(curves, folds, seed)

    def predict(train: Curves, known: Floats, test: Curves) -> dict[str, Floats]:
        return {name: model.predict(test) for name, model in fit(train, known).items()}

    for done, predictions in enumerate(_held_out(predict, curves, response, assigned), start=1):
        yield {
            name: CrossValidation(response, frozen(values.copy()), assigned, done)
            for name, values in predictions.items()
        }


def component_path(curves: Curves, y: ArrayLike, *, folds: int = 10, seed: Seed = 0) -> RegressionPath:
    """Return R² for 1, 2, ... components, up to the most that `fit_components` takes.

    Components are refitted in each fold, and a fold too small for a number uses as many as it can.
    """
    whole = ComponentProblem(curves, y)
    counts = np.arange(1, whole.most + 1)
    scores = _path_scores(lambda *data: ComponentProblem(*data).slopes(counts), curves, whole.y, folds, seed)
    return RegressionPath("n_components", frozen(counts), frozen(counts + 1.0), *scores)


def penalized_path(
    curves: Curves,
    y: ArrayLike,
    basis: Basis | None = None,
    *,
    lams: ArrayLike | None = None,
    folds: int = 10,
    seed: Seed = 0,
) -> RegressionPath:
    """Return R² of `fit_penalized` at each of `lams`, by default those of its GCV curve."""
    whole = PenalizedProblem(curves, y, basis)
    settings = frozen(10**whole.gcv_curve.log_lams) if lams is None else as_vector(lams, "lams")
    as_count(len(settings), "len(lams)", 1)
    whole.fit(as_lam(float(settings.min())))  # refuses a λ that interpolates
    scores = _path_scores(
        lambda train, known: PenalizedProblem(train, known, basis).slopes(settings),
        curves,
        whole.y,
        folds,
        seed,
    )
    return RegressionPath("lam", settings, frozen(whole.solver.df_and_sse(settings)[0]), *scores)


def _path_scores(
    slopes: Callable[[Curves, Floats], Curves], curves: Curves, y: Floats, folds: int, seed: Seed
) -> tuple[Floats, Floats]:
    def predict(train: Curves, known: Floats, test: Curves) -> dict[str, Floats]:
        centred = Curves(test.basis, test.coefficients - train.mean().coefficients)
        return {"path": known.mean() + centred.inner(slopes(train, known))}

    *_earlier, held_out = _held_out(predict, curves, y, assign_folds(curves, folds, seed))
    fitted = predict(curves, y, curves)
    return frozen(r_squared(y, fitted["path"].T)), frozen(r_squared(y, held_out["path"].T))


def _held_out(
    predict: Callable[[Curves, Floats, Curves], dict[str, Floats]], curves: Curves, y: Floats, folds: Indices
) -> Iterator[dict[str, Floats]]:
    """Fill in the held-out predictions fold by fold, yielding the same arrays each time."""
    predictions: dict[str, Floats] = {}
    for fold in tracked(range(folds.max() + 1)):
        test = folds == fold
        try:
            # The folds are the progress to report, not the loops inside each.
            with watch_progress(lambda _share: None):
                found = predict(curves[~test], y[~test], curves[test])
        except InputError as error:
            raise InputError(
                "Cross-validation fits {kept} of the {count} curves at a time, and that failed: {cause}",
                kept=np.count_nonzero(~test),
                count=len(y),
                cause=error.message,
            ) from error
        for name, values in found.items():
            if name not in predictions:
                predictions[name] = np.full((len(y), *np.shape(values)[1:]), np.nan)
            predictions[name][test] = values
        yield predictions
