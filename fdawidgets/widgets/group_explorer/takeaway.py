"""The GroupExplorer's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.core.frames import table
from fdawidgets.export.code import smoothing_lines
from fdawidgets.models.groups import RESPONSE, GroupModel

if TYPE_CHECKING:
    from pandas import DataFrame


def code_lines(model: GroupModel) -> list[str]:
    grouping, data, name = model.grouping, model.source.data, model.grouped_by
    column = "data.y" if name == RESPONSE else "data.names"
    lines = smoothing_lines(model, model.smoother.smoothing)
    lines += ["curves = curves.derivative()"] * model.derivative
    lines.append(f"groups = data.covariates[{name!r}]" if name in data.covariates else f"groups = {column}")
    if not grouping.known.all():
        known = 'groups != ""' if grouping.column.dtype == object else "groups == groups"
        lines += [f"known = {known}", "curves, groups = curves[known], groups[known]"]
    groups = "groups" if grouping.median is None else f"groups > {grouping.median!r}"
    lines += [
        f"test = compute.compare_groups(curves, {groups}, seed={model.seed})",
        f"p_value, where = test.p_value, test.where({model.alpha})",
    ]
    if model.shuffles:
        lines += [
            f"shuffled = test.shuffled_evidence[:{model.shuffles}]",
            f"pointwise_rate = (shuffled > test.pointwise_limit({model.alpha})).any(axis=1).mean()",
            f"whole_rate = (shuffled > test.limit({model.alpha})).any(axis=1).mean()",
        ]
    return lines


def tables(model: GroupModel) -> dict[str, DataFrame]:
    result = model.result
    alarms, shown = result.alarms, slice(result.shuffles)
    places = result.test.to_frame()
    means = [f"mean: {name}" for name in result.names]
    places = places.set_axis([*places.columns[: -len(means)], *means], axis=1)
    shuffles = {
        "shuffle": np.arange(result.shuffles) + 1,
        "peak": alarms.peaks[shown],
        "pointwise_rate": alarms.pointwise_rates[shown],
        "whole_rate": alarms.whole_rates[shown],
    }
    return {
        "places": places.assign(pointwise_limit=alarms.pointwise_limit, limit=alarms.limit),
        "shuffles": table(shuffles),
    }
