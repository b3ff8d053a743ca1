"""The KnotStepper's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets import compute
from fdawidgets.core.frames import table
from fdawidgets.models.knot_ranking import Ranking
from fdawidgets.models.knots import KnotModel

if TYPE_CHECKING:
    from pandas import DataFrame

_MS_A_DAY = 86_400_000


def tables(model: KnotModel) -> dict[str, DataFrame]:
    result = model.result
    fit, history = result.fit.to_frame(), compute.steps_frame(result.path)
    fit["fixed_rule"] = result.fixed.fitted
    if model.band:
        fit["lower"], fit["upper"] = result.fit.band()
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
    if result.validating.done and (ranking := result.ranking) and ranking.scores:
        tables["ranking"] = table(
            {"fit": list(ranking.scores), "held_out_mse": list(ranking.scores.values())}
        )
    if (start := result.fit.points.start) is not None:
        for frame in tables.values():
            for name in frame.columns.intersection(["x", "knot", "candidate"]):
                frame["date"] = start + (frame[name].to_numpy() * _MS_A_DAY).round().astype("m8[ms]")
    return tables


def code_lines(model: KnotModel) -> list[str]:
    result, points, degree = model.result, "data.x, data.y", f"degree={model.degree}"
    start = model.knots if model.by_hand is None else model.by_hand
    lines = [f"knots = {list(start) if isinstance(start, tuple) else start!r}"]
    if model.steps:
        criterion = f", criterion={model.criterion!r}" if model.method == "greedy" else ""
        lines.append(f"search = compute.KnotSearch({points}, {model.method!r}, {degree}{criterion})")
        lines.append(f"path = [search.start(knots), *search.steps(knots, max_steps={result.step})]")
    if result.finished:
        lines.append("fit = search.final(path)" + (f".with_lam({model.lam!r})" * (model.lam is not None)))
    else:
        lam = "gcv" if model.lam is None and not model.guarded else model.lam
        knots = "path[-1].knots" if model.steps else "knots"
        lines.append(f"fit = compute.fit_spline({points}, {knots}, {degree}, lam={lam!r})")
    lines.append(f"fixed = compute.fit_spline({points}, 'fixed', {degree}, lam='gcv')")
    if model.band:
        lines.append("lower, upper = fit.band()")
    if model.simulated:
        lines.append("error = compute.true_error(fit, data.truth)")
    if model.averaged:
        lines.append(f"averaged = compute.fit_curve({points}, seed={model.simulation.seed})")
    if result.validating.done and (ranking := result.ranking) and ranking.scores:
        lines += _ranking_lines(model, ranking)
    return lines


def _ranking_lines(model: KnotModel, ranking: Ranking) -> list[str]:
    degree, seed = f"degree={model.degree}", f"seed={model.simulation.seed}"
    greedy = f"'greedy', {degree}, criterion={model.criterion!r}"
    return [
        f"folds = compute.assign_folds(data.x, {ranking.stretches}, blocks=True) % {ranking.folds}"
        if ranking.stretches
        else f"folds = compute.assign_folds(data.x, {ranking.folds}, {seed}, y=data.y)",
        "methods = {",
        f"    'fixed': lambda x, y: compute.fit_spline(x, y, 'fixed', {degree}, lam='gcv'),",
        f"    'greedy': lambda x, y: compute.select_knots(x, y, {greedy}),",
        f"    'adaptive': lambda x, y: compute.select_knots(x, y, {degree}),",
        f"    'recommended': lambda x, y: compute.fit_curve(x, y, {seed}),",
        "}",
        "mse = {name: compute.cross_validate(f, data.x, data.y, folds).mse for name, f in methods.items()}",
    ]
