"""The ProjectionSelector's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from fdawidgets.compute import FunctionRegression
from fdawidgets.core.frames import table
from fdawidgets.core.messages import _
from fdawidgets.export.code import covariate_keyword, response_lines, validation_lines
from fdawidgets.export.tables import comparison_tables
from fdawidgets.models.parts.validation import SEARCH_MODELS
from fdawidgets.models.projections import ProjectionModel

if TYPE_CHECKING:
    from pandas import DataFrame


def tables(model: ProjectionModel) -> dict[str, DataFrame]:
    result = model.result
    search = result.search
    numbers, scores = search.leaders(search.examined)
    leaders = {
        "function": numbers,
        "formula": [search.pool.describe(number) for number in numbers],
        "score": scores,
        "chosen": [number in result.chosen for number in numbers],
    }
    history = search.to_frame()
    for name in SEARCH_MODELS:
        history[f"cv_r2_{name}"] = history["subset"].map(result.cv_history(name))
    functions = cast(FunctionRegression, result.fit).functions.to_frame()
    tables = comparison_tables(model)
    tables["models"]["ceiling"] = tables["models"]["model"].map({result.shown: result.ceiling})
    if result.leaky:
        tables["models"]["leaky_cv_r2"] = tables["models"]["model"].map({result.shown: result.leaky.r2})
    return tables | {
        "scores": table(leaders),
        "history": history,
        "functions": functions.set_axis(["t", *(f"#{number}" for number in result.chosen)], axis=1),
        "path": result.path.to_frame(),
    }


def code_lines(model: ProjectionModel) -> list[str]:
    options = {name: repr(value) for name, value in model.options.items() if value is not None}
    options["basis"] = "basis"
    if model.pool_basis != "same":
        options["basis"] = (
            f"compute.{type(model.pool_functions).__name__}({model.pool_basis_size}, basis.domain)"
        )
    arguments = ", ".join(f"{name}={value}" for name, value in options.items())
    more = covariate_keyword(model)
    held = f"lambda curves, y{more}: compute.fit_functions(curves, y, fit.functions{more})"
    leaky = [
        "# " + _("Too hopeful: every curve had a part in choosing these functions."),
        *validation_lines(model, f"leaky = compute.cross_validate({held}"),
    ]
    return [
        *response_lines(model),
        f"options = dict({arguments})",
        f"search = compute.select_projections(curves, y, subsets={model.subsets}{more}, **options)"
        + (f".after({model.done})" if model.can_step else ""),
        "fit = search.final" if model.picked is None else f"fit = search.regress({list(model.picked)})",
        "ceiling = max(search.ceiling(), 0)",
        "",
        f"def models(curves, y{more}):",
        f"    search = compute.select_projections(curves, y, subsets={model.done}{more}, **options)",
        f"    components = compute.fit_components(curves, y, {model.response.n_components!r}{more})",
        f"    point = compute.fit_best_point(curves, y{more})",
        "    return dict(final=search.final, averaged=search.averaged, components=components, point=point)",
        "",
        *validation_lines(model, "validations = compute.cross_validate_many(models"),
        *(leaky if model.leaky else []),
    ]
