"""The RegressionExplorer's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.compute.functional.curves import shown_places, table_points
from fdawidgets.compute.regression.classes import class_frame
from fdawidgets.core.frames import table
from fdawidgets.export.code import covariate_keyword, response_lines, validation_lines
from fdawidgets.export.tables import comparison_tables
from fdawidgets.models.parts.classifying import ClassResult
from fdawidgets.models.regression import RegressionModel

if TYPE_CHECKING:
    from pandas import DataFrame

_SCORES = ("accuracy", "baseline", "log_loss")


def tables(model: RegressionModel) -> dict[str, DataFrame]:
    result = model.result
    if isinstance(result, ClassResult):
        return _class_tables(model, result)
    return comparison_tables(model) | ({"path": result.path.to_frame()} if result.path else {})


def _class_tables(model: RegressionModel, result: ClassResult) -> dict[str, DataFrame]:
    fit, names = result.fit, np.array([str(name) for name in result.classes])
    t, labels = table_points(fit.slope.basis, None), names[fit.classes.searchsorted(fit.y)]
    betas = dict(zip([f"beta({name})" for name in names[-len(fit.slope) :]], fit.slope(t), strict=True))
    fitted = class_frame(names, labels, fit.probabilities, ())
    fitted.insert(0, "name", [str(name) for name in model.source.data.names])
    scores = [
        (name, each.df, each.accuracy, *(getattr(result.held_out(name), score, np.nan) for score in _SCORES))
        for name, each in result.models.items()
    ]
    columns = ("model", "df", "accuracy", *(f"cv_{score}" for score in _SCORES))
    tables = {
        "beta": table({"t": shown_places(fit.slope.basis, t), **betas}),
        "fit": fitted,
        "models": table(dict(zip(columns, zip(*scores, strict=True), strict=True))),
    }
    if validation := result.validation:
        held_out = class_frame(names, labels, validation.probabilities, ()).drop(columns="observed")
        tables["fit"] = fitted.join(held_out.add_prefix("cv_")).assign(fold=validation.folds + 1)
        tables["calibration"] = table(
            dict(zip(("stated", "happened", "count"), validation.calibration(), strict=True))
        )
    return tables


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
    outcome = f"interval = fit.prediction_interval(curves[{row}]{its_own})"
    if model.classifies:
        calls["penalized"] = f"compute.fit_classifier(curves, y, lam={model.lam!r}{more})"
        outcome = f"probabilities = fit.predict_proba(curves[{row}]{its_own})[0]"
    return [
        *response_lines(model),
        "",
        f"def regress(curves, y{more}):",
        f"    return {calls[model.result.shown]}",
        "",
        "fit = regress(curves, y)",
        f"prediction = fit.predict(curves[{row}]{its_own})[0]",
        outcome,
        *validation_lines(model, "validation = compute.cross_validate(regress"),
    ]
