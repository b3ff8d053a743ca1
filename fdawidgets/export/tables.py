"""The tables that several widgets hand out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from fdawidgets.core.frames import table
from fdawidgets.datasets import CurveData, PointData
from fdawidgets.models.parts.comparison import Comparison

if TYPE_CHECKING:
    import pandas as pd


def data_table(data: PointData | CurveData) -> pd.DataFrame:
    """Return the table that a widget's code reads back."""
    import pandas as pd

    if isinstance(data, PointData):
        return pd.DataFrame(np.column_stack([data.x, data.y]), columns=[str(data.x_label), str(data.y_label)])
    about = {"name": data.names} | ({} if data.y is None else {"response": data.y})
    about |= {name: column for name, column in data.covariates.items() if name not in about}
    return pd.concat(
        [pd.DataFrame(about), pd.DataFrame(data.values, columns=[repr(t) for t in data.grid.tolist()])],
        axis=1,
    )


def comparison_tables(model: Any) -> dict[str, pd.DataFrame]:
    """Return β, the fit and the scores of a model whose result is a `Comparison`."""
    result: Comparison = model.result
    lower, upper = result.fit.prediction_interval(result.fit.curves, covariates=model.scalars)
    fit = result.fit.to_frame().reset_index(drop=True).assign(lower=lower, upper=upper)
    fit.insert(0, "name", [str(name) for name in model.data.names])
    if held_out := result.candidates[result.shown].validation:
        fit = fit.assign(cross_validated=held_out.predictions, fold=held_out.folds + 1)
    beta = result.fit.beta_frame()
    rivals = {name: other for name, other in result.models.items() if name not in (result.shown, "point")}
    others = {name: other.beta(beta["t"]) for name, other in rivals.items()}
    models = result.models.values()
    scores = {
        "model": list(result.models),
        "df": [each.df for each in models],
        "r2": [each.r2 for each in models],
        "adjusted_r2": [each.adjusted_r2 for each in models],
        "cv_r2": np.array([result.score(name) for name in result.models], dtype=float),
    }
    tables = {"beta": beta.assign(**others), "fit": fit, "models": table(scores)}
    if model.scalars:
        tables["covariates"] = result.fit.covariate_frame().reset_index(names="covariate")
    return tables
