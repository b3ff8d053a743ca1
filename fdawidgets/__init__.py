"""Jupyter widgets and a course for data that are curves."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fdawidgets.core.messages import InputError, set_language

if TYPE_CHECKING:
    from fdawidgets.datasets import read_curves, read_points
    from fdawidgets.export.plotting import plot
    from fdawidgets.widgets.component_explorer.view import ComponentExplorer
    from fdawidgets.widgets.curve_aligner.view import CurveAligner
    from fdawidgets.widgets.curve_smoother.view import CurveSmoother
    from fdawidgets.widgets.group_explorer.view import GroupExplorer
    from fdawidgets.widgets.knot_stepper.view import KnotStepper
    from fdawidgets.widgets.projection_selector.view import ProjectionSelector
    from fdawidgets.widgets.regression_explorer.view import RegressionExplorer
    from fdawidgets.widgets.sphere_sampler.view import SphereSampler

__version__ = "0.2.0"
__all__ = [
    "ComponentExplorer",
    "CurveAligner",
    "CurveSmoother",
    "GroupExplorer",
    "InputError",
    "KnotStepper",
    "ProjectionSelector",
    "RegressionExplorer",
    "SphereSampler",
    "plot",
    "read_curves",
    "read_points",
    "set_language",
]

# Loaded on first use, so that `fdawidgets.compute` brings in neither the widget toolkit nor pandas.
_HOMES = {
    "ComponentExplorer": "widgets.component_explorer.view",
    "CurveAligner": "widgets.curve_aligner.view",
    "CurveSmoother": "widgets.curve_smoother.view",
    "GroupExplorer": "widgets.group_explorer.view",
    "KnotStepper": "widgets.knot_stepper.view",
    "ProjectionSelector": "widgets.projection_selector.view",
    "RegressionExplorer": "widgets.regression_explorer.view",
    "SphereSampler": "widgets.sphere_sampler.view",
    "plot": "export.plotting",
    "read_curves": "datasets",
    "read_points": "datasets",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in ("compute", "course", "datasets"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
