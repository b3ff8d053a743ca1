"""A number predicted from a curve, and its cross-validation."""

from fdawidgets.compute.regression.classical import ComponentProblem as ComponentProblem
from fdawidgets.compute.regression.classical import (
    ComponentRegression,
    PenalizedRegression,
    fit_components,
    fit_penalized,
    response_shares,
)
from fdawidgets.compute.regression.classical import PenalizedProblem as PenalizedProblem
from fdawidgets.compute.regression.linear import FunctionRegression, Regression, fit_functions
from fdawidgets.compute.regression.projections.elimination import RULES, EliminationPath, eliminate
from fdawidgets.compute.regression.projections.pool import Pool
from fdawidgets.compute.regression.projections.search import (
    ProjectionSearch,
    generate_projections,
    select_projections,
)
from fdawidgets.compute.regression.validation import (
    CrossValidation,
    RegressionPath,
    assign_folds,
    component_path,
    cross_validate,
    cross_validate_many,
    generate_folds,
    penalized_path,
    shuffled,
)
from fdawidgets.compute.regression.validation import FitMany as FitMany
from fdawidgets.compute.regression.validation import Predictor as Predictor

__all__ = [
    "RULES",
    "ComponentRegression",
    "CrossValidation",
    "EliminationPath",
    "FunctionRegression",
    "PenalizedRegression",
    "Pool",
    "ProjectionSearch",
    "Regression",
    "RegressionPath",
    "assign_folds",
    "component_path",
    "cross_validate",
    "cross_validate_many",
    "eliminate",
    "fit_components",
    "fit_functions",
    "fit_penalized",
    "generate_folds",
    "generate_projections",
    "penalized_path",
    "response_shares",
    "select_projections",
    "shuffled",
]
