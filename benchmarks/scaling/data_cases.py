"""Data sets, readers and export, at their usual sizes and at the largest."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

from benchmarks.scaling import inputs
from benchmarks.scaling.case import LONG_CURVES, Case, at_a_million, given
from benchmarks.scaling.inputs import csv, curve_frame, measured, point_frame, points
from fdawidgets import datasets


def _read(reader: Callable[..., object]) -> Callable[[bytes], object]:
    return lambda content: reader(BytesIO(content))


def _curve_file(count: int, layout: str = "rows") -> tuple[bytes]:
    return (csv(curve_frame(count, layout=layout)),)


def _bundled(_size: int) -> object:
    names = ("mcycle", "titanium", "canadian_weather", "growth", "tecator", "gasoline", "waves")
    loaders = (getattr(datasets, name) for name in names)
    return [getattr(load, "__wrapped__", load)() for load in loaders]  # past their caches


_simulate = Case(
    "`simulate`, correlated errors",
    500,
    "points",
    given,
    lambda n: datasets.simulate("doppler", n, random_x=True, correlation=0.5),
)
_point_file = Case(
    "`read_points`, CSV", 1_000, "points", lambda n: (csv(point_frame(n)),), _read(datasets.read_points)
)
_date_file = Case(
    "`read_points`, dates and decimal commas",
    1_000,
    "points",
    lambda n: (csv(point_frame(n, dates=True), comma=True),),
    _read(datasets.read_points),
)

USUAL = [
    Case(
        "`mcycle`, `titanium`, `canadian_weather`, `growth`, `tecator`, `gasoline`, `waves`",
        0,
        "",
        given,
        _bundled,
    ),
    _simulate,
    Case("`as_points`", 1_000, "points", points, lambda x, y: datasets.as_points(x=x, y=y)),
    Case(
        "`as_curves`",
        200,
        "curves",
        partial(measured, length=100, gaps=0.05),
        lambda values, grid, y: datasets.as_curves(values=values, grid=grid, y=y),
    ),
    _point_file,
    _date_file,
    Case(
        "`read_points`, xlsx",
        1_000,
        "points",
        lambda n: (inputs.workbook(point_frame(n)),),
        _read(datasets.read_points),
    ),
    Case(
        "`sheet_names`",
        1_000,
        "points",
        lambda n: (inputs.workbook(point_frame(n)),),
        _read(datasets.sheet_names),
    ),
    *(
        Case(
            f"`read_curves`, {layout}",
            100,
            "curves",
            partial(_curve_file, layout=layout),
            _read(datasets.read_curves),
        )
        for layout in datasets.LAYOUTS
    ),
    Case(
        "`read_table`, `curve_choices`",
        100,
        "curves",
        _curve_file,
        _read(lambda file: datasets.curve_choices(datasets.read_table(file))),
    ),
    Case("`to_csv`", 1_000, "points", lambda n: (point_frame(n),), datasets.to_csv),
]
LARGEST = [
    *at_a_million(_simulate, _point_file, _date_file),
    # One decimal keeps the file within the readers' limit.
    Case(
        "`read_curves`, CSV",
        10_000,
        LONG_CURVES,
        lambda count: (csv(curve_frame(count, 1_000), decimals=1),),
        _read(datasets.read_curves),
    ),
]
