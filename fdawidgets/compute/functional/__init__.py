"""Samples of curves: bases, smoothing and components."""

from fdawidgets.compute.functional.bases import Basis, BSplineBasis, FourierBasis, IndicatorBasis
from fdawidgets.compute.functional.components import Components, fpca
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.smoothing import SmoothedCurves, smooth
from fdawidgets.compute.functional.summaries import rms_gap, steepest_rise
from fdawidgets.compute.functional.waves import Waves, cut_waves

__all__ = [
    "BSplineBasis",
    "Basis",
    "Components",
    "Curves",
    "FourierBasis",
    "IndicatorBasis",
    "SmoothedCurves",
    "Waves",
    "cut_waves",
    "fpca",
    "rms_gap",
    "smooth",
    "steepest_rise",
]
