"""scikit-learn estimators over `compute`. They need the extra `sklearn`."""

from fdawidgets.estimators.curves import (
    FunctionalClassifier,
    FunctionalPCA,
    FunctionalRegressor,
    ProjectionRegressor,
)
from fdawidgets.estimators.points import SplineRegressor

__all__ = [
    "FunctionalClassifier",
    "FunctionalPCA",
    "FunctionalRegressor",
    "ProjectionRegressor",
    "SplineRegressor",
]
