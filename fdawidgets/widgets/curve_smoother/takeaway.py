"""The CurveSmoother's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdawidgets.compute.functional.curves import shown_places
from fdawidgets.core.frames import table
from fdawidgets.export.code import smoothing_lines
from fdawidgets.models.smoother import SmootherModel

if TYPE_CHECKING:
    from pandas import DataFrame


def code_lines(model: SmootherModel) -> list[str]:
    lines = [
        *smoothing_lines(model, model.lam),
        "lam, df, gcv = curves.lam, curves.df, curves.gcv",
        f"curve, residuals = curves[{model.pick.curve}], curves.residuals({model.pick.curve})",
        "fitted = curve(data.grid)[0]",
    ]
    if model.shows_band:
        lines.append("low, high = curve.band(0, data.grid)")
    if model.has_derivatives:
        lines.append("first, second = curve(data.grid, 1)[0], curve(data.grid, 2)[0]")
    return lines


def tables(model: SmootherModel) -> dict[str, DataFrame]:
    result = model.result
    t, curve, scan = result.points, result.curve, result.gcv_curve
    fitted = curve(t)[0]
    fit = {
        "t": shown_places(curve.basis, t),
        "measured": result.values,
        "fitted": fitted,
        "residual": result.values - fitted,
    }
    if model.has_derivatives:
        fit |= {"first_derivative": curve(t, 1)[0], "second_derivative": curve(t, 2)[0]}
    if model.shows_band:
        fit |= dict(zip(("low", "high"), curve.band(0, t), strict=True))
    coefficients = dict(zip(curve.basis.labels, result.curves.coefficients.T, strict=True))
    return {
        "fit": table(fit),
        "coefficients": table({"name": model.source.data.names, **coefficients}),
        "gcv": table({"lam": 10**scan.log_lams, "df": scan.df, "gcv": scan.gcv}),
    }
