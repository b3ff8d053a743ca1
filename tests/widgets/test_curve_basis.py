"""Every widget on curves smooths own data as the library does."""

from pathlib import Path

import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets import compute
from fdawidgets.charts.curves import Cloud, PickedCurve, plot_points
from fdawidgets.charts.drawing import Drawing

INPUTS = Path(__file__).parents[1] / "compute" / "functional" / "inputs"
UNEVEN = np.array([0, 0.25, 0.5, 1, 2, 4, 8, 12, 24, 48])
DATES = np.arange("2021-01", "2023-01", dtype="M8[M]")


def waves(count):
    rng = np.random.default_rng(0)
    return rng.normal(size=(12, 1)) * np.sin(np.arange(count) / 2) + rng.normal(0, 0.1, (12, count))


def test_january_is_not_december():
    curve = fw.CurveSmoother(INPUTS / "fourier.csv", basis="fourier", size=3, lam=0).tables()["fit"]["fitted"]
    assert (curve.iloc[0], curve.iloc[-1]) == pytest.approx((14, 10), abs=1e-3)


def test_curves_that_stop_early_borrow_from_the_others():
    result = fw.ComponentExplorer(INPUTS / "dropout.csv").model.result
    values = result.curves(np.linspace(0, 12, 200))
    assert result.components.variances[0] == pytest.approx(18, abs=0.3)
    assert (values.min(), values.max()) == pytest.approx((20, 33.5), abs=0.02)
    assert result.curves.names[2] == "mc"


@pytest.mark.parametrize("widget", ["CurveSmoother", "ComponentExplorer"])
@pytest.mark.parametrize(
    ("grid", "options"),
    [(UNEVEN, {}), (DATES, {}), (DATES, {"period": 365.25}), (np.arange(30), {"basis": "fourier"})],
)
def test_the_widget_its_code_and_the_library_agree(widget, grid, options):
    values, names = waves(len(grid)), {}
    view = getattr(fw, widget)(values=values, grid=grid, **options)
    exec(view.code(), names)
    expected = compute.smooth(values, grid, **options)
    assert view.model.result.curves(grid) == pytest.approx(expected(grid))
    assert names["curves"].coefficients == pytest.approx(expected.coefficients)
    assert names["widget"].model.curve_basis == expected.basis


def test_the_period_can_be_typed_and_left_again():
    widget = fw.CurveSmoother(INPUTS / "fourier.csv", basis="fourier", size=3)
    widget.folds.open("settings")
    box = widget.controls["period"].box
    for typed, period in ((6, 6), (0, 12), (24, 24)):
        box.value = typed
        assert widget.model.curve_basis.length == box.value == period
    widget.model.period = -1
    assert "above 0" in widget.model.problem
    widget.model.dataset = "canadian_weather"
    assert widget.model.period is None


def test_filled_stretches_are_drawn_apart():
    data, drawing = fw.read_curves(INPUTS / "dropout.csv"), Drawing()
    curves = compute.smooth(data.values, data.grid, names=data.names)
    cloud, picked, t = Cloud(drawing), PickedCurve(drawing, "fit"), plot_points(curves.basis)
    cloud.draw(curves)
    dotted = np.flatnonzero(~np.isnan(cloud.filled.y))
    assert {cloud.filled.names[cloud.filled.piece(index)[0]] for index in dotted} == {"mc", "mf"}
    assert picked.draw(curves["mc"], t, band=True).shape == (3, len(t))
    assert t[~np.isnan(picked.line.y)].max() == pytest.approx(3, abs=0.2)
    picked.draw(curves["ma"], t)
    assert len(picked.filled.x) == len(picked.band.x) == 0
