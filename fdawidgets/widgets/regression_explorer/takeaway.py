"""The RegressionExplorer's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdawidgets.export.code import response_lines, validation_lines
from fdawidgets.export.tables import comparison_tables
from fdawidgets.models.regression import RegressionModel

if TYPE_CHECKING:
    from pandas import DataFrame


def tables(model: RegressionModel) -> dict[str, DataFrame]:
    result = model.result
    tables = comparison_tables(model)
    if not result.has_band:
        tables["beta"] = tables["beta"].drop(columns=["lower", "upper"], errors="ignore")
    return tables | ({"path": result.path.to_frame()} if result.path else {})


def code_lines(model: RegressionModel) -> list[str]:
    options = ", ".join(f"{name}={value}" for name, value in dict(model.search_options).items())
    search = f"compute.select_projections(curves, y, {options})"
    calls = {
        "penalized": f"compute.fit_penalized(curves, y, lam={model.lam!r})",
        "components": f"compute.fit_components(curves, y, n_components={model.response.n_components})",
        "final": f"{search}.final",
        "averaged": f"{search}.averaged",
    }
    return [
        *response_lines(model),
        "",
        "def regress(curves, y):",
        f"    return {calls[model.result.shown]}",
        "",
        "fit = regress(curves, y)",
        f"prediction = fit.predict(curves[{model.pick.curve}])[0]",
        *validation_lines(model, "validation = compute.cross_validate(regress"),
    ]
