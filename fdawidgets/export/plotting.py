"""A matplotlib picture of any data or result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdawidgets.charts.results import drawing_of
from fdawidgets.export.figures import PANEL_INCHES, draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(result: object, ax: Axes | None = None) -> Axes:
    """Draw data, or any result of `compute`, with matplotlib.

    Parameters
    ----------
    result
        Such as `PointData`, `CurveData`, a fit, smoothed curves, components or a cross-validation.
    ax : matplotlib Axes, optional
        Where to draw; by default, on a new figure. Titles that it already has are kept.

    Returns
    -------
    matplotlib Axes
        In the data's units (for dates, days since the first), so that more can be drawn on it.
    """
    drawing = drawing_of(result)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=PANEL_INCHES, layout="constrained").add_subplot()
    draw(drawing, ax)
    return ax
