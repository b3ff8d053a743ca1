"""Cross-validation that repeats the whole method, search included, in every fold."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.compute.functional.curves import Curves, as_response
from fdawidgets.compute.regression.covariates import as_covariates, covariate_rows
from fdawidgets.compute.regression.folds import Folds, Split, as_data, split
from fdawidgets.compute.regression.labels import numbered_labels
from fdawidgets.compute.regression.scores import ClassValidation, CrossValidation
from fdawidgets.core.checks import Floats, Indices, Seed, as_seed, as_vector, frozen
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked, watch_progress

if TYPE_CHECKING:
    pass

T = TypeVar("T")


class Predictor(Protocol):
    def predict(self, data: Any, /) -> Floats: ...


FitMany = Callable[..., Mapping[str, Predictor]]


def shuffled(y: ArrayLike, seed: Seed = 0) -> NDArray[Any]:
    """Return y in random order: a response with the same values that no curve can predict."""
    return frozen(np.random.default_rng(as_seed(seed)).permutation(_numbers_or_labels(y)))


def _numbers_or_labels(y: ArrayLike) -> NDArray[Any]:
    array = np.asarray(y)
    is_text = array.dtype.kind in "OU" and array.size and isinstance(array.flat[0], str)
    return array.ravel() if is_text else as_vector(y, "y")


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
        If that has `.predict_proba` too, y holds labels and the result is a `ClassValidation`.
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
    given = as_response(y, curves) if y is None and isinstance(curves, Curves) else _numbers_or_labels(y)
    labels = cache(lambda: numbered_labels(given, len(given)))
    numbers = given if given.dtype == float else labels()[1]
    data, response = as_data(curves, as_response(numbers, curves) if isinstance(curves, Curves) else numbers)
    scalars = None if covariates is None else as_covariates(covariates, len(response))
    plan = split(data, response, folds, seed, groups, blocks)
    filled: dict[str, Floats] = {}
    names = data.names if isinstance(data, Curves) else ()

    def predict(train: Indices, test: Indices) -> None:
        models, new = fit(data[train], given[train], **covariate_rows(scalars, train)), data[test]
        model: Any
        for name, model in models.items():
            classes = labels()[0] if hasattr(model, "predict_proba") else None
            if name not in filled:
                filled[name] = np.full(
                    len(response) if classes is None else (len(response), len(classes)), np.nan
                )
            if classes is None:
                filled[name][test] = np.ravel(model.predict(new, **covariate_rows(scalars, test)))
            else:
                # A class that this fold's fit never saw has probability 0.
                known = np.unique(given[train])[:, None] == classes
                filled[name][test] = model.predict_proba(new, **covariate_rows(scalars, test)) @ known

    def result(values: Floats, done: int) -> CrossValidation:
        if values.ndim == 1:
            return CrossValidation(response, plan.folds, done, values, names)
        return ClassValidation(
            labels()[1].astype(float), plan.folds, done, values, names, classes=labels()[0]
        )

    for done, _nothing in enumerate(
        each_fold(predict, plan, of_points=not isinstance(data, Curves)), start=1
    ):
        yield {name: result(values, done) for name, values in filled.items()}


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
