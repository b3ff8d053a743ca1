"""The RegressionExplorer's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdawidgets.export.code import covariate_keyword, response_lines, validation_lines
from fdawidgets.export.tables import comparison_tables
from fdawidgets.models.regression import RegressionModel

if TYPE_CHECKING:
    from pandas import DataFrame


def tables(model: RegressionModel) -> dict[str, DataFrame]:
    result = model.result
    return comparison_tables(model) | ({"path": result.path.to_frame()} if result.path else {})


def code_lines(model: RegressionModel) -> list[str]:
    options = ", ".join(f"{name}={value}" for name, value in dict(model.search_options).items())
    more, row = covariate_keyword(model), model.pick.curve
    its_own = more and f", covariates={{name: column[[{row}]] for name, column in covariates.items()}}"
    search = f"compute.select_projections(curves, y, {options}{more})"
    calls = {
        "penalized": f"compute.fit_penalized(curves, y, lam={model.lam!r}{more})",
        "components": f"compute.fit_components(curves, y, {model.response.n_components!r}{more})",
        "final": f"{search}.final",
        "averaged": f"{search}.averaged",
    }
    return [
        *response_lines(model),
        "",
        f"def regress(curves, y{more}):",
        f"    return {calls[model.result.shown]}",
        "",
        "fit = regress(curves, y)",
        f"prediction = fit.predict(curves[{row}]{its_own})[0]",
        f"interval = fit.prediction_interval(curves[{row}]{its_own})",
        *validation_lines(model, "validation = compute.cross_validate(regress"),
    ]
