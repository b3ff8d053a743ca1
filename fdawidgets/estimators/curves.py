"""Estimators whose X is curves by points, with NaN for holes.

Each takes `grid` (by default evenly spaced), and `basis`, `smoothing` (its `lam`) and `period` for
`compute.smooth`. New curves are smoothed with what `fit` learnt. `curves_` and `model_` are its results.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fdawidgets import compute
from fdawidgets.core.checks import Floats


class _OnCurves(BaseEstimator):
    def __init__(self, grid: Any, basis: Any, smoothing: float | None, period: Any) -> None:
        self.grid, self.basis, self.smoothing, self.period = grid, basis, smoothing, period

    def _learn_curves(self, X: Any, y: Any = "no_validation", **checks: Any) -> Any:
        """Smooth X into `curves_`, and return y, checked."""
        checks |= {"ensure_all_finite": "allow-nan", "ensure_min_samples": 3, "ensure_min_features": 2}
        checked = validate_data(self, X, y, **checks)
        X, y = checked if isinstance(checked, tuple) else (checked, None)
        grid = np.arange(X.shape[1]) if self.grid is None else self.grid
        self.curves_ = compute.smooth(X, grid, self.basis, self.smoothing, period=self.period)
        return y

    def _new_curves(self, X: Any) -> compute.Curves:
        check_is_fitted(self)
        return self.curves_.smooth_new(validate_data(self, X, reset=False, ensure_all_finite="allow-nan"))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class FunctionalPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _OnCurves):
    """The scores of `compute.fpca`; by default of all components."""

    def __init__(
        self,
        n_components: int | None = None,
        *,
        grid: Any = None,
        basis: Any = None,
        smoothing: float | None = None,
        period: Any = None,
    ) -> None:
        super().__init__(grid, basis, smoothing, period)
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        self._learn_curves(X)
        self.model_ = compute.fpca(self.curves_, self.n_components)
        self.explained_variance_ratio_ = self.model_.variance_ratio
        return self

    def transform(self, X: Any) -> Floats:
        curves = self._new_curves(X)
        return self.model_.scores_of(curves)

    def inverse_transform(self, X: Any) -> Floats:
        """Return the curves with these scores, on the grid."""
        check_is_fitted(self)
        return self.model_.build(X)(self.curves_.grid)

    @property
    def _n_features_out(self) -> int:
        return len(self.model_.components)


class _Regressor(RegressorMixin, _OnCurves):
    def fit(self, X: Any, y: Any) -> Self:
        y = self._learn_curves(X, y, y_numeric=True)
        self.model_ = self._regress(self.curves_, y)
        return self

    def predict(self, X: Any) -> Floats:
        curves = self._new_curves(X)
        return self.model_.predict(curves)

    def _regress(self, curves: compute.Curves, y: Floats) -> compute.Regression:
        raise NotImplementedError


class FunctionalRegressor(_Regressor):
    """`compute.fit_penalized` with `lam` or, if `n_components` is given, `compute.fit_components`."""

    def __init__(
        self,
        lam: float | str | None = None,
        *,
        n_components: int | str | None = None,
        grid: Any = None,
        basis: Any = None,
        smoothing: float | None = None,
        period: Any = None,
    ) -> None:
        super().__init__(grid, basis, smoothing, period)
        self.lam, self.n_components = lam, n_components

    def _regress(self, curves: compute.Curves, y: Floats) -> compute.Regression:
        if self.n_components is None:
            return compute.fit_penalized(curves, y, lam=self.lam)
        return compute.fit_components(curves, y, self.n_components)


class ProjectionRegressor(_Regressor):
    """The averaged model of `compute.select_projections`, or else its final one."""

    def __init__(
        self,
        *,
        terms: int = 3,
        subsets: int = 1000,
        subset_size: int | None = None,
        rule: str = "adjusted_r2",
        averaged: bool = True,
        random_state: Any = 0,
        grid: Any = None,
        basis: Any = None,
        smoothing: float | None = None,
        period: Any = None,
    ) -> None:
        super().__init__(grid, basis, smoothing, period)
        self.terms, self.subsets, self.subset_size, self.rule = terms, subsets, subset_size, rule
        self.averaged, self.random_state = averaged, random_state

    def _regress(self, curves: compute.Curves, y: Floats) -> compute.Regression:
        legacy = isinstance(self.random_state, np.random.RandomState)
        search = compute.select_projections(
            curves,
            y,
            terms=self.terms,
            subsets=self.subsets,
            subset_size=self.subset_size,
            rule=self.rule,
            seed=self.random_state.randint(2**31 - 1) if legacy else self.random_state,
        )
        return search.averaged if self.averaged else search.final


class FunctionalClassifier(ClassifierMixin, _OnCurves):
    """`compute.fit_classifier`."""

    def __init__(
        self,
        lam: float | None = None,
        *,
        grid: Any = None,
        basis: Any = None,
        smoothing: float | None = None,
        period: Any = None,
    ) -> None:
        super().__init__(grid, basis, smoothing, period)
        self.lam = lam

    def fit(self, X: Any, y: Any) -> Self:
        y = self._learn_curves(X, y)
        check_classification_targets(y)
        self.model_ = compute.fit_classifier(self.curves_, y, lam=self.lam)
        self.classes_ = self.model_.classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        curves = self._new_curves(X)
        return self.model_.predict_proba(curves)

    def predict(self, X: Any) -> NDArray[Any]:
        curves = self._new_curves(X)
        return self.model_.predict(curves)
