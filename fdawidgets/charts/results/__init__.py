"""The picture of each kind of data and result. To add one, put `@drawing_of.register` on a function."""

from fdawidgets.charts.results import alignment, functional, groups, regression, splines
from fdawidgets.charts.results.registry import drawing_of

__all__ = ["alignment", "drawing_of", "functional", "groups", "regression", "splines"]
