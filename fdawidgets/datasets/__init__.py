"""Data for the widgets: bundled, simulated, or read from the user's own files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fdawidgets.datasets.bundled import (
    canadian_stations,
    canadian_weather,
    cd4,
    engel,
    gasoline,
    growth,
    lake_huron,
    mcycle,
    tecator,
    titanium,
)
from fdawidgets.datasets.containers import CurveData, Origin, PointData
from fdawidgets.datasets.limits import MAX_CURVE_VALUES, MAX_FILE_BYTES, MAX_POINTS, MAX_UNPACKED_BYTES
from fdawidgets.datasets.notices import Notice
from fdawidgets.datasets.simulated import SIMULATED, pure_noise, simulate, waves

if TYPE_CHECKING:
    from fdawidgets.export.spreadsheet import to_csv
    from fdawidgets.reading.arguments import as_curves, as_points
    from fdawidgets.reading.attempts import Attempt
    from fdawidgets.reading.curves import LAYOUTS, curve_choices, read_curves
    from fdawidgets.reading.loading import read_table
    from fdawidgets.reading.points import read_points
    from fdawidgets.reading.problems import AmbiguousInputError
    from fdawidgets.reading.sources import sheet_names
    from fdawidgets.reading.table import Table

__all__ = [
    "LAYOUTS",
    "MAX_CURVE_VALUES",
    "MAX_FILE_BYTES",
    "MAX_POINTS",
    "MAX_UNPACKED_BYTES",
    "SIMULATED",
    "AmbiguousInputError",
    "Attempt",
    "CurveData",
    "Notice",
    "Origin",
    "PointData",
    "Table",
    "as_curves",
    "as_points",
    "canadian_stations",
    "canadian_weather",
    "cd4",
    "curve_choices",
    "engel",
    "gasoline",
    "growth",
    "lake_huron",
    "mcycle",
    "pure_noise",
    "read_curves",
    "read_points",
    "read_table",
    "sheet_names",
    "simulate",
    "tecator",
    "titanium",
    "to_csv",
    "waves",
]

# The readers and writers live in the layers above, and bring in pandas: they load on first use.
_HOMES = {
    "AmbiguousInputError": "reading.problems",
    "Attempt": "reading.attempts",
    "LAYOUTS": "reading.curves",
    "Table": "reading.table",
    "as_curves": "reading.arguments",
    "as_points": "reading.arguments",
    "curve_choices": "reading.curves",
    "read_curves": "reading.curves",
    "read_points": "reading.points",
    "read_table": "reading.loading",
    "sheet_names": "reading.sources",
    "to_csv": "export.spreadsheet",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"fdawidgets.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
