"""A curve through points, as an estimator."""

from typing import Any, Self

from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fdawidgets import compute
from fdawidgets.core.checks import Floats, as_count, check_choice


class SplineRegressor(RegressorMixin, BaseEstimator):
    """y as a smooth function of one column of X. After `fit`, `model_` is `compute`'s result.

    Parameters
    ----------
    method : {"recommended", "spline", "adaptive", "greedy"}
        `fit_curve`, `fit_spline`, or a search of `select_knots`.
    column : int
        The position of x among the columns of X.
    knots, lam
        Those of `fit_spline`, for "spline".
    degree : {1, 2, 3}
        For all but "recommended".
    """

    def __init__(
        self,
        method: str = "recommended",
        *,
        column: int = 0,
        knots: Any = None,
        degree: int = 3,
        lam: Any = None,
    ) -> None:
        self.method, self.column, self.knots, self.degree, self.lam = method, column, knots, degree, lam

    def fit(self, X: Any, y: Any) -> Self:
        check_choice(self.method, "method", ("recommended", "spline", *compute.KNOT_METHODS))
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=3)
        x = X[:, as_count(self.column, "column", 0, X.shape[1] - 1)]
        self.model_: compute.AveragedSpline | compute.SplineFit
        if self.method == "recommended":
            self.model_ = compute.fit_curve(x, y)
        elif self.method == "spline":
            self.model_ = compute.fit_spline(x, y, self.knots, self.degree, self.lam)
        else:
            self.model_ = compute.select_knots(x, y, self.method, self.degree).final
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.model_.predict(validate_data(self, X, reset=False)[:, self.column])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # on data that spread their signal over many columns
        return tags
