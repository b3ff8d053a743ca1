"""Python that gives a widget's numbers, and opens it again as it is."""

from __future__ import annotations

from typing import Any

from fdawidgets.core.messages import _
from fdawidgets.datasets import CurveData, PointData
from fdawidgets.models.base import Model
from fdawidgets.models.parts.source import OWN, Source
from fdawidgets.models.stages import same

_MOST_NUMBERS_SPELLED_OUT = 400


def script(widget: str, model: Model[Any], lines: list[str]) -> str:
    """Return a widget's own `lines` of `compute` calls, between those that define `data` and reopen it."""
    settings = {
        name: value
        for name, value in model.settings.items()
        if name in model.suggested or name == "dataset" or not same(value, model.trait_defaults(name))
    }
    arguments = []
    if isinstance(source := getattr(model, "source", None), Source):
        settings.pop("own_data", None)
        if source.dataset == OWN:
            del settings["dataset"]
            arguments, lines = ["data"], [*_data_lines(source.data), *lines]
        else:
            example, options = source.example_call
            call = ", ".join([*map(repr, example.arguments), *keywords(dict(options))])
            lines = [f"data = datasets.{example.make.__name__}({call})", *lines]
    reopening = f"widget = fw.{widget}({', '.join([*arguments, *keywords(settings)])})"
    imports = ["import fdawidgets as fw", "from fdawidgets import compute, datasets"]
    return "\n".join([*imports, "", *lines, "", reopening, "widget"])


def keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


def smoothing_lines(model: Any, lam: float | None, values: str = "data.values") -> list[str]:
    """Return the lines that define `curves`, for a model with a `CurveBasis`."""
    if model.basis_options is None:
        call = f"{type(model.curve_basis).__name__}({model.size}, data.domain)"
    else:
        arguments = [repr(model.basis), str(model.size), "data.grid", *keywords(dict(model.basis_options))]
        call = f"make_basis({', '.join(arguments)})"
    return [
        f"basis = compute.{call}",
        f"curves = compute.smooth({values}, data.grid, basis, lam={lam!r}, names=data.names)",
    ]


def response_lines(model: Any) -> list[str]:
    """Return the lines that define `curves`, `y` and any `covariates`, for a model with a `Response`."""
    y = f"compute.shuffled(data.y, seed={model.shuffle_seed})" if model.shuffle else "data.y"
    covariates = f"covariates = {{name: data.covariates[name] for name in {list(model.covariates)!r}}}"
    return [*smoothing_lines(model, model.smoothing), f"y = {y}", *([covariates] if model.covariates else [])]


def covariate_keyword(model: Any) -> str:
    """Return what passes the covariates on, in a call or in a definition."""
    return ", covariates=covariates" if model.covariates else ""


def validation_lines(model: Any, call: str) -> list[str]:
    """Complete the opening of a call that cross-validates, unless the folds do not work."""
    if model.result.validation_problem:
        return []
    groups = "" if model.groups is None else f", groups=data.covariates[{model.groups!r}]"
    return [
        f"{call}, curves, y, folds={model.folds}, seed={model.fold_seed}{groups}{covariate_keyword(model)})"
    ]


def _data_lines(data: PointData | CurveData) -> list[str]:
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
            return [f"data = {reader}('data.csv', x=0, y=1, decimal='.', missing='')  # {advice}"]
        fields = data.x.tolist(), data.y.tolist(), str(data.x_label), str(data.y_label)
        return [f"data = datasets.PointData{fields!r}"]
    shape = f"domain={data.domain!r}, periodic={data.periodic}"
    shape += f", classes={data.classes!r}" if data.classes else ""
    if data.values.size > _MOST_NUMBERS_SPELLED_OUT:
        response = "" if data.y is None else ", response='response'"
        return [
            f"saved = {reader}('data.csv', layout='rows', decimal='.', missing=''{response})  # {advice}",
            f"data = datasets.CurveData(saved.values, saved.grid, saved.y, saved.names, {shape}"
            + (", covariates=saved.covariates)" if data.covariates else ")"),
        ]
    values = _listed(data.values)
    if data.covariates:
        shape += f", covariates={ {name: _listed(column) for name, column in data.covariates.items()} }"
    y = None if data.y is None else data.y.tolist()
    return [f"data = datasets.CurveData({values}, {data.grid.tolist()}, {y}, {data.names!r}, {shape})"]


def _listed(values: Any) -> Any:
    """Return nested lists whose `repr` is Python, so with None for a gap."""
    cells = values.astype(object)
    cells[values != values] = None
    return cells.tolist()
