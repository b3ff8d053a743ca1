"""The mathematics: arrays in, frozen results out."""

from fdawidgets.compute.averaging import AveragedSpline
from fdawidgets.compute.bases import Basis, BSplineBasis, FourierBasis, IndicatorBasis
from fdawidgets.compute.classical import (
    ComponentRegression,
    PenalizedRegression,
    fit_components,
    fit_penalized,
)
from fdawidgets.compute.components import Components, fpca
from fdawidgets.compute.curves import Curves
from fdawidgets.compute.elimination import RULES, EliminationPath, eliminate
from fdawidgets.compute.features import response_shares, rms_gap, steepest_rise
from fdawidgets.compute.knots import (
    KNOT_METHODS,
    KnotSearch,
    KnotSelection,
    KnotStep,
    select_knots,
    steps_frame,
    stopping_step,
)
from fdawidgets.compute.pool import Pool
from fdawidgets.compute.progress import watch_progress
from fdawidgets.compute.projections import ProjectionSearch, generate_projections, select_projections
from fdawidgets.compute.regression import FunctionRegression, Regression, fit_functions
from fdawidgets.compute.smoothing import SmoothedCurves, smooth
from fdawidgets.compute.sphere import (
    angle_density,
    cap_fraction,
    distance_bound,
    hit_probability,
    miss_probability,
    sample_size,
    sample_sphere,
)
from fdawidgets.compute.sphere_trials import target_angles
from fdawidgets.compute.splines import SplineFit, fit_spline, fixed_knots
from fdawidgets.compute.truth import true_error, truly_best_lam
from fdawidgets.compute.validation import (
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
from fdawidgets.compute.waves import Waves, cut_waves

__all__ = [
    "KNOT_METHODS",
    "RULES",
    "AveragedSpline",
    "BSplineBasis",
    "Basis",
    "ComponentRegression",
    "Components",
    "CrossValidation",
    "Curves",
    "EliminationPath",
    "FourierBasis",
    "FunctionRegression",
    "IndicatorBasis",
    "KnotSearch",
    "KnotSelection",
    "KnotStep",
    "PenalizedRegression",
    "Pool",
    "ProjectionSearch",
    "Regression",
    "RegressionPath",
    "SmoothedCurves",
    "SplineFit",
    "Waves",
    "angle_density",
    "assign_folds",
    "cap_fraction",
    "component_path",
    "cross_validate",
    "cross_validate_many",
    "cut_waves",
    "distance_bound",
    "eliminate",
    "fit_components",
    "fit_functions",
    "fit_penalized",
    "fit_spline",
    "fixed_knots",
    "fpca",
    "generate_folds",
    "generate_projections",
    "hit_probability",
    "miss_probability",
    "penalized_path",
    "response_shares",
    "rms_gap",
    "sample_size",
    "sample_sphere",
    "select_knots",
    "select_projections",
    "shuffled",
    "smooth",
    "steepest_rise",
    "steps_frame",
    "stopping_step",
    "target_angles",
    "true_error",
    "truly_best_lam",
    "watch_progress",
]
