"""Data for the widgets: bundled, simulated, or read from the user's own files."""

from fdawidgets.datasets.bundled import canadian_weather, gasoline, growth, mcycle, tecator, titanium
from fdawidgets.datasets.containers import CurveData, Origin, PointData
from fdawidgets.datasets.limits import MAX_CURVE_VALUES, MAX_FILE_BYTES, MAX_POINTS, MAX_UNPACKED_BYTES
from fdawidgets.datasets.simulated import SIMULATED, simulate, waves

__all__ = [
    "MAX_CURVE_VALUES",
    "MAX_FILE_BYTES",
    "MAX_POINTS",
    "MAX_UNPACKED_BYTES",
    "SIMULATED",
    "CurveData",
    "Origin",
    "PointData",
    "canadian_weather",
    "gasoline",
    "growth",
    "mcycle",
    "simulate",
    "tecator",
    "titanium",
    "waves",
]
