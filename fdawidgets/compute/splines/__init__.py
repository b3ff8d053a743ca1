"""Curves through points: the penalized spline, the knot searches and the recommended fit."""

from fdawidgets.compute.splines.averaging import AveragedSpline, fit_curve
from fdawidgets.compute.splines.findings import Findings
from fdawidgets.compute.splines.fit import SplineFit, fit_spline
from fdawidgets.compute.splines.knots import fixed_knots
from fdawidgets.compute.splines.search import (
    KNOT_METHODS,
    KnotSearch,
    KnotSelection,
    KnotStep,
    select_knots,
    steps_frame,
    stopping_step,
)
from fdawidgets.compute.splines.truth import true_error, truly_best_lam

__all__ = [
    "KNOT_METHODS",
    "AveragedSpline",
    "Findings",
    "KnotSearch",
    "KnotSelection",
    "KnotStep",
    "SplineFit",
    "fit_curve",
    "fit_spline",
    "fixed_knots",
    "select_knots",
    "steps_frame",
    "stopping_step",
    "true_error",
    "truly_best_lam",
]
