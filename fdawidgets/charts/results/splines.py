"""Pictures of points, of curves through them, and of knot searches."""

import textwrap

import numpy as np

from fdawidgets import compute
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.fits import FitPicture, GcvPicture, curve_points, scatter
from fdawidgets.charts.results.registry import drawing_of
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.compute.splines.curve import FittedCurve
from fdawidgets.core.messages import _
from fdawidgets.datasets import PointData

_RAIL_HEIGHT = 0.03  # of the chart's height
_LETTERS_A_LINE, _LINES = 62, 16


@drawing_of.register
def _points(data: PointData) -> Drawing:
    drawing = Drawing(data.title, y_label=data.y_label)
    drawing.x.name(data.x_label, data.x)
    drawing.x.cover(data.x)
    scatter(drawing, drawing.dots("data"), data.x, data.y)
    truth = drawing.line("truth", _("true curve"))
    if data.truth and len(data.x):
        grid = curve_points(data.x)
        truth.set(grid, data.truth(grid))
    drawing.y.cover(data.y, truth.y, pad=0.05)
    return drawing


@drawing_of.register
def _fit(fit: FittedCurve) -> Drawing:
    drawing, x, y = Drawing(y_label="y"), fit.points.x, fit.points.y
    drawing.x.name("x", x)
    drawing.x.cover(x, pad=0.02)
    drawing.y.cover(y, fit.fitted, pad=0.1)
    FitPicture(drawing).draw(fit)
    if isinstance(fit, compute.SplineFit):
        knots = drawing.markers("fit", _("knots"), shape="triangle-up", size=8)
        knots.set(fit.knots, drawing.y.value_at(_RAIL_HEIGHT))
    elif isinstance(fit, compute.AveragedSpline):
        rows = fit.found.outliers
        drawing.markers("chosen", _("outliers"), shape="diamond", size=7).set(x[rows], y[rows])
    return drawing


@drawing_of.register
def _selection(selection: compute.KnotSelection) -> Drawing:
    return drawing_of(selection.final)


@drawing_of.register
def _search(search: compute.KnotSearch) -> Drawing:
    return drawing_of(search.start())


@drawing_of.register
def _step(step: compute.KnotStep) -> Drawing:
    drawing = drawing_of(step.fit)
    if step.placed is not None:
        drawing.line("chosen", _("newest knot"), width=1.4).vertical(step.placed)
    return drawing


@drawing_of.register
def _gcv(curve: GcvCurve) -> Drawing:
    drawing = Drawing(_("GCV against λ"), "λ", "GCV", log_x=True)
    GcvPicture(drawing).draw_curve(curve)
    return drawing


@drawing_of.register
def _findings(found: compute.Findings) -> Drawing:
    drawing = Drawing(_("What the fit allowed for"))
    sentences = found.sentences() or [_("Nothing unusual was found in these data.")]
    lines = [line for sentence in sentences for line in textwrap.wrap(sentence, _LETTERS_A_LINE)]
    drawing.y.fix(-max(len(lines), _LINES), 1, {})
    drawing.words().write(0, -np.arange(len(lines)), lines)
    return drawing
