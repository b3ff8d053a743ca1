"""How code that a widget hands out gets hold of the user's data."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.core.messages import _
from fdawidgets.datasets import CurveData, PointData

if TYPE_CHECKING:
    import pandas as pd

_MOST_NUMBERS_SPELLED_OUT = 400


def data_lines(data: PointData | CurveData) -> list[str]:
    """Return lines that define `data`. Names appear only as `repr`s, so they stay text."""
    points = isinstance(data, PointData)
    reader = "fw.read_points" if points else "fw.read_curves"
    if data.origin and data.origin.source:
        arguments = "".join(f", {name}={value!r}" for name, value in data.origin.arguments.items())
        advice = _("An uploaded file must first be put beside the notebook.")
        return [f"data = {reader}({str(data.origin.source)!r}{arguments})  # {advice}"]
    advice = _("Download data.csv from the widget, and put it beside the notebook.")
    if isinstance(data, PointData):
        if 2 * len(data.x) > _MOST_NUMBERS_SPELLED_OUT:
            return [f"data = {reader}('data.csv', decimal='.')  # {advice}"]
        fields = data.x.tolist(), data.y.tolist(), str(data.x_label), str(data.y_label)
        return [f"data = datasets.PointData{fields!r}"]
    shape = f"domain={data.domain!r}, periodic={data.periodic}"
    if data.values.size > _MOST_NUMBERS_SPELLED_OUT:
        response = "" if data.y is None else ", response='response'"
        return [
            f"saved = {reader}('data.csv', layout='rows', decimal='.'{response})  # {advice}",
            f"data = datasets.CurveData(saved.values, saved.grid, saved.y, saved.names, {shape})",
        ]
    values = np.where(np.isnan(data.values), None, data.values).tolist()  # type: ignore[call-overload]
    y = None if data.y is None else data.y.tolist()
    return [f"data = datasets.CurveData({values}, {data.grid.tolist()}, {y}, {data.names!r}, {shape})"]


def data_table(data: PointData | CurveData) -> pd.DataFrame:
    """Return the table that `data_lines` reads back."""
    import pandas as pd

    if isinstance(data, PointData):
        return pd.DataFrame(np.column_stack([data.x, data.y]), columns=[str(data.x_label), str(data.y_label)])
    about = {"name": data.names} | ({} if data.y is None else {"response": data.y})
    return pd.concat(
        [pd.DataFrame(about), pd.DataFrame(data.values, columns=[repr(t) for t in data.grid.tolist()])],
        axis=1,
    )
