"""The KnotStepper's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets import compute
from fdawidgets.core.frames import table
from fdawidgets.models.knots import KnotModel

if TYPE_CHECKING:
    from pandas import DataFrame


def tables(model: KnotModel) -> dict[str, DataFrame]:
    result = model.result
    fit, history = result.fit.to_frame(), compute.steps_frame(result.path)
    fit["fixed_rule"] = result.fixed.fitted
    if model.band:
        fit["lower_given_knots"], fit["upper_given_knots"] = result.fit.band()
    if model.source.data.truth:
        fit["truth"], history["true_error"] = model.source.data.truth(model.source.data.x), result.errors
    knots, repeats = np.unique(result.fit.knots, return_counts=True)
    curve, step = result.gcv_curve, result.scored
    tables = {
        "fit": fit,
        "knots": table({"knot": knots, "times": repeats}),
        "history": history,
        "candidates": table({"candidate": step.candidates, "score": step.scores}),
        "gcv": table({"lam": 10**curve.log_lams, "gcv": curve.gcv, "df": curve.df}),
    }
    if averaged := result.averaged:
        fit["averaged"] = averaged.fitted
        tables["plausible"] = table({"candidate": averaged.candidates, "share": averaged.shares})
    return tables


def code_lines(model: KnotModel) -> list[str]:
    result = model.result
    lines = []
    if model.steps or model.averaged:
        lines.append(f"search = compute.KnotSearch(data.x, data.y, {model.method!r}, degree={model.degree})")
    fixed = model.knots == "fixed" and model.by_hand is None
    lines.append(f"knots = {'compute.fixed_knots(data.x)' if fixed else result.path[0].knots.tolist()}")
    if model.steps:
        lines.append(f"path = [search.start(knots), *search.steps(knots, max_steps={result.step})]")
        lines.append(f"knots = {'search.final(path)' if result.finished else 'path[-1]'}.knots")
    lines.append(f"fit = compute.fit_spline(data.x, data.y, knots, degree={model.degree}, lam={model.lam!r})")
    lines.append(f"fixed = compute.fit_spline(data.x, data.y, degree={model.degree})")
    if model.band:
        lines.append("lower, upper = fit.band()")
    if model.simulated:
        lines.append("error = compute.true_error(fit, data.truth)")
    if model.averaged:
        lines.append(f"averaged = search.average(seed={model.simulation.seed})")
    return lines
