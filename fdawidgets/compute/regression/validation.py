"""Cross-validation that repeats the whole method, search included, in every fold."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves, as_response
from fdawidgets.compute.regression.covariates import as_covariates, covariate_rows
from fdawidgets.compute.regression.folds import Folds, Split, as_data, split
from fdawidgets.compute.regression.linear import centre
from fdawidgets.core.checks import Floats, Indices, Seed, as_seed, as_vector, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked, watch_progress

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")


class Predictor(Protocol):
    def predict(self, data: Any, /) -> Floats: ...


FitMany = Callable[..., Mapping[str, Predictor]]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """Each curve's or point's prediction by a model that never saw it, after `done` of `total` folds.

    `folds` holds each one's fold, or -1 where a splitter never holds it out.
    """

    y: Floats
    folds: Indices
    done: int
    _filled: Floats  # later folds go on filling it
    names: tuple[Hashable, ...] = ()

    def __repr__(self) -> str:
        return f"CrossValidation({self.done} of {self.total} folds, R²={self.r2:.4f})"

    @property
    def total(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def predictions(self) -> Floats:
        """NaN in the folds still to come, which the scores leave out."""
        return frozen(np.where(self.folds < self.done, self._filled, np.nan))

    @property
    def mse(self) -> float:
        """The mean squared held-out error."""
        return float(np.mean((self.y - self._filled)[(self.folds >= 0) & (self.folds < self.done)] ** 2))

    @property
    def r2(self) -> float:
        """1 - `mse` over the variance of y; below 0 is worse than y's own mean."""
        variance = float(np.mean(centre(self.y) ** 2))
        return 1 - self.mse / variance if variance else 0.0

    def to_frame(self) -> DataFrame:
        frame = table({"observed": self.y, "predicted": self.predictions, "fold": self.folds})
        return frame.set_axis(list(self.names)) if self.names else frame


def shuffled(y: ArrayLike, seed: Seed = 0) -> Floats:
    """Return y in random order: a response with the same values that no curve can predict."""
    return frozen(np.random.default_rng(as_seed(seed)).permutation(as_vector(y, "y")))


def cross_validate(
    fit: Callable[..., Predictor],
    curves: Curves | ArrayLike,
    y: ArrayLike,
    folds: Folds = 10,
    seed: Seed = 0,
    *,
    groups: ArrayLike | None = None,
    covariates: Any = None,
    blocks: bool = False,
) -> CrossValidation:
    """Predict each fold of the curves, or of the points, from the others.

    Parameters
    ----------
    fit : callable
        `fit(curves, y)` is called anew for each fold, and returns something with `.predict(curves)`.
    curves : Curves, or the x of points
    y : (curves,)
    folds : int, (curves,) or splitter
        How many, each curve's fold, or an object with scikit-learn's `.split(X, y, groups)`. With fewer
        groups than folds, each is left out in turn.
    seed : int
    groups : (curves,), optional
        Labels; those with the same one share a fold. By default identical curves do, and near-identical
        curves with the same response.
    covariates : array or DataFrame, optional
        Each fold's rows go to `fit` and to `predict` as `covariates=`.
    blocks : bool
        Hold out stretches of x, not points at random.
    """

    def named(*data: Any, **options: Any) -> dict[str, Predictor]:
        return {"model": fit(*data, **options)}

    return cross_validate_many(
        named, curves, y, folds, seed, groups=groups, covariates=covariates, blocks=blocks
    )["model"]


def cross_validate_many(
    fit: FitMany,
    curves: Curves | ArrayLike,
    y: ArrayLike,
    folds: Folds = 10,
    seed: Seed = 0,
    *,
    groups: ArrayLike | None = None,
    covariates: Any = None,
    blocks: bool = False,
) -> dict[str, CrossValidation]:
    """Cross-validate several models at once: `fit(curves, y)` returns them by name.

    One search in each fold can so serve both its final and its averaged model.
    """
    results = generate_folds(fit, curves, y, folds, seed, groups=groups, covariates=covariates, blocks=blocks)
    return deque(results, maxlen=1).pop()


def generate_folds(
    fit: FitMany,
    curves: Curves | ArrayLike,
    y: ArrayLike,
    folds: Folds = 10,
    seed: Seed = 0,
    *,
    groups: ArrayLike | None = None,
    covariates: Any = None,
    blocks: bool = False,
) -> Iterator[dict[str, CrossValidation]]:
    """Yield the results of `cross_validate_many` so far, after each fold."""
    data, response = as_data(
        curves, as_response(y, curves) if isinstance(curves, Curves) else as_vector(y, "y")
    )
    scalars = None if covariates is None else as_covariates(covariates, len(response))
    plan = split(data, response, folds, seed, groups, blocks)
    filled: dict[str, Floats] = {}
    names = data.names if isinstance(data, Curves) else ()

    def predict(train: Indices, test: Indices) -> None:
        models, new = fit(data[train], response[train], **covariate_rows(scalars, train)), data[test]
        for name, model in models.items():
            if name not in filled:
                filled[name] = np.full(len(response), np.nan)
            filled[name][test] = np.ravel(model.predict(new, **covariate_rows(scalars, test)))

    for done, _nothing in enumerate(
        each_fold(predict, plan, of_points=not isinstance(data, Curves)), start=1
    ):
        yield {
            name: CrossValidation(response, plan.folds, done, values, names)
            for name, values in filled.items()
        }


def each_fold(work: Callable[[Indices, Indices], T], plan: Split, *, of_points: bool = False) -> Iterator[T]:
    """Yield `work(rows to fit, rows to predict)` for each fold."""
    for fold in tracked(range(len(plan))):
        train, test = plan.rows(fold)
        try:
            # The folds are the progress to report, not the loops inside each.
            with watch_progress(lambda _share: None):
                found = work(train, test)
        except InputError as error:
            facts: dict[str, Any] = {"kept": len(train), "count": len(plan.folds), "cause": error.message}
            if of_points:
                raise InputError(
                    "Cross-validation fits {kept} of the {count} points at a time, and that failed: {cause}",
                    **facts,
                ) from error
            raise InputError(
                "Cross-validation fits {kept} of the {count} curves at a time, and that failed: {cause}",
                **facts,
            ) from error
        yield found
