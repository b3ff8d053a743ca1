"""Samples of curves: bases, smoothing and components."""

from fdawidgets.compute.functional.alignment import Alignment, align
from fdawidgets.compute.functional.alignment_landmarks import peak_times
from fdawidgets.compute.functional.bases import Basis, BSplineBasis, FourierBasis, IndicatorBasis
from fdawidgets.compute.functional.choice import make_basis
from fdawidgets.compute.functional.components import Components, fpca
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.smoothed import SmoothedCurves
from fdawidgets.compute.functional.smoothing import default_basis, smooth
from fdawidgets.compute.functional.summaries import covariance_gap, rms_gap, steepest_rise
from fdawidgets.compute.functional.thinning import thin
from fdawidgets.compute.functional.waves import Waves, cut_waves

__all__ = [
    "Alignment",
    "BSplineBasis",
    "Basis",
    "Components",
    "Curves",
    "FourierBasis",
    "IndicatorBasis",
    "SmoothedCurves",
    "Waves",
    "align",
    "covariance_gap",
    "cut_waves",
    "default_basis",
    "fpca",
    "make_basis",
    "peak_times",
    "rms_gap",
    "smooth",
    "steepest_rise",
    "thin",
]
