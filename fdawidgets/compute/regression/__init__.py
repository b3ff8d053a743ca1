"""A number predicted from a curve, and its cross-validation."""

from fdawidgets.compute.regression.best_point import PointRegression, fit_best_point
from fdawidgets.compute.regression.classes import Classifier, fit_classifier
from fdawidgets.compute.regression.classes import ClassProblem as ClassProblem
from fdawidgets.compute.regression.effects import CurveEffects, fit_effects
from fdawidgets.compute.regression.folds import assign_folds
from fdawidgets.compute.regression.functions import FunctionRegression, fit_functions
from fdawidgets.compute.regression.groups import GroupComparison, compare_groups
from fdawidgets.compute.regression.model import Regression
from fdawidgets.compute.regression.on_components import ComponentProblem as ComponentProblem
from fdawidgets.compute.regression.on_components import ComponentRegression, fit_components, response_shares
from fdawidgets.compute.regression.paths import RegressionPath, component_path, penalized_path
from fdawidgets.compute.regression.penalized import PenalizedProblem as PenalizedProblem
from fdawidgets.compute.regression.penalized import PenalizedRegression, fit_penalized
from fdawidgets.compute.regression.projections.elimination import RULES, EliminationPath, eliminate
from fdawidgets.compute.regression.projections.pool import Pool
from fdawidgets.compute.regression.projections.search import (
    ProjectionSearch,
    generate_projections,
    select_projections,
)
from fdawidgets.compute.regression.scores import ClassValidation, CrossValidation
from fdawidgets.compute.regression.validation import FitMany as FitMany
from fdawidgets.compute.regression.validation import Predictor as Predictor
from fdawidgets.compute.regression.validation import (
    cross_validate,
    cross_validate_many,
    generate_folds,
    shuffled,
)

__all__ = [
    "RULES",
    "ClassValidation",
    "Classifier",
    "ComponentRegression",
    "CrossValidation",
    "CurveEffects",
    "EliminationPath",
    "FunctionRegression",
    "GroupComparison",
    "PenalizedRegression",
    "PointRegression",
    "Pool",
    "ProjectionSearch",
    "Regression",
    "RegressionPath",
    "assign_folds",
    "compare_groups",
    "component_path",
    "cross_validate",
    "cross_validate_many",
    "eliminate",
    "fit_best_point",
    "fit_classifier",
    "fit_components",
    "fit_effects",
    "fit_functions",
    "fit_penalized",
    "generate_folds",
    "generate_projections",
    "penalized_path",
    "response_shares",
    "select_projections",
    "shuffled",
]
