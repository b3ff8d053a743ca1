"""Pictures of samples of curves, their bases and their components."""

from typing import Any

import numpy as np

from fdawidgets import compute
from fdawidgets.charts import numbers
from fdawidgets.charts.curves import Cloud, draw_rows, over_domain, plot_points
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.fits import scatter
from fdawidgets.charts.looks import CONTRASTING_ROLES
from fdawidgets.charts.results.registry import drawing_of
from fdawidgets.charts.series import MOST_CURVES, thinned
from fdawidgets.core.messages import _
from fdawidgets.datasets import CurveData

_MOST_COMPONENTS = 4


@drawing_of.register
def _measurements(data: CurveData) -> Drawing:
    drawing = Drawing(data.title, y_label=data.value_label)
    drawing.x.name(data.grid_label, data.grid)
    drawing.x.cover(data.domain, pad=0.02)
    drawing.y.cover(data.values)
    groups: dict[str | None, Any] = {None: slice(None)}
    if data.y is not None and 1 < len(data.classes) <= len(CONTRASTING_ROLES):
        groups = {name: data.y == code for code, name in enumerate(data.classes)}
    for role, (name, rows) in zip(CONTRASTING_ROLES, groups.items(), strict=False):
        line = drawing.line(role if name else "data", name, width=1, dash="solid", faint=name is None)
        draw_rows(drawing, line, data.grid, data.values[rows], len(data.values))
    return drawing


@drawing_of.register
def _waves(waves: compute.Waves) -> Drawing:
    drawing = Drawing("", _("share of the wave's period"), _("elevation"))
    drawing.x.cover(waves.grid, pad=0.02)
    drawing.y.cover(waves.values)
    draw_rows(drawing, drawing.line("data", width=1, faint=True), waves.grid, waves.values, len(waves.values))
    return drawing


@drawing_of.register
def _curves(curves: compute.Curves) -> Drawing:
    drawing, t = over_domain(curves.basis, "X(t)"), plot_points(curves.basis)
    if len(curves) > len(CONTRASTING_ROLES):
        drawing.y.cover(Cloud(drawing).draw(curves))
        drawing.line("fit", _("mean")).set(t, curves.mean()(t)[0])
        return drawing
    values = curves(t)
    names = curves.names or [row + 1 if len(curves) > 1 else "" for row in range(len(curves))]
    for role, name, row in zip(CONTRASTING_ROLES, names, values, strict=False):
        drawing.line(role, str(name), width=2).set(t, row)
    drawing.y.cover(values)
    return drawing


@drawing_of.register
def _smoothed(curves: compute.SmoothedCurves) -> Drawing:
    if len(curves) != 1:
        return _curves(curves)
    drawing, t = over_domain(curves.basis, "X(t)"), plot_points(curves.basis)
    drawing.title = str(curves.names[0]) if curves.names else ""
    band, (points, values) = curves.band(0, t), curves.measured(0)
    drawing.area("fit", _("95% band"), opacity=0.18).between(t, *band)
    scatter(drawing, drawing.dots("data"), points, values)
    filled = np.zeros(len(t), bool)
    for start, end in curves.filled(0):
        filled |= (start < t) & (t < end)
    dashed = drawing.line("fit", _("filled in"), width=1.6, dash="dashed")
    drawing.line("fit", _("smooth curve")).set_apart(t, curves(t)[0], filled, dashed)
    drawing.y.cover(values, *band)
    return drawing


@drawing_of.register
def _basis(basis: compute.Basis) -> Drawing:
    drawing, t = over_domain(basis, _("basis function")), plot_points(basis)
    values = basis(t).T[thinned(basis.size, MOST_CURVES)]
    for first, role in enumerate(CONTRASTING_ROLES):
        drawing.line(role, width=1.4, dash="solid").set(t, values[first :: len(CONTRASTING_ROLES)])
    drawing.y.cover(values)
    return drawing


@drawing_of.register
def _components(pca: compute.Components) -> Drawing:
    drawing, t = over_domain(pca.mean.basis, _("component")), plot_points(pca.mean.basis)
    drawing.title = _("Components, with their shares of the variance")
    values = pca.components(t)[:_MOST_COMPONENTS]
    drawing.line("data", width=1).horizontal(0)
    for index, (role, row) in enumerate(zip(CONTRASTING_ROLES, values, strict=False)):
        drawing.line(role, f"PC{index + 1}: {numbers.percent(pca.variance_ratio[index])}", width=2).set(
            t, row
        )
    drawing.y.cover(0, values, pad=0.08)
    return drawing
