import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets import compute, datasets


def test_it_opens_on_a_plain_growth_spurt():
    widget = fw.CurveSmoother()
    age, peak = widget.model.result.spurt
    first, second = (widget.show(name).derivative for name in ("first_derivative", "second_derivative"))
    assert 12 < age < 15
    assert peak > 1.8 * first.y[(first.x > 8) & (first.x < age)].min()
    assert np.interp(age - 1, second.x, second.y) > 2 > -2 > np.interp(age + 1, second.x, second.y)
    assert "growth spurt peaks at age 13.3" in repr(widget)
    widget.model.lam = 0.01
    assert "no clear growth spurt" in repr(widget)


@pytest.mark.parametrize("basis", ["bspline", "fourier", "indicator"])
def test_the_drawn_pieces_add_up_to_the_drawn_curve(basis):
    chart = fw.CurveSmoother(dataset="canadian_weather", basis=basis, size=9).panels["fit"]
    pieces, total = chart.pieces, chart.total
    assert [pieces.y[pieces.x == t].sum() for t in total.x] == pytest.approx(total.y)


def test_no_penalty_is_least_squares_and_can_be_left_again():
    widget, data = fw.CurveSmoother(), datasets.growth()
    widget.controls["no_penalty"].widget.value = True
    design = compute.BSplineBasis(12, data.domain)(data.grid)
    assert widget.model.result.curve.coefficients[0] == pytest.approx(
        np.linalg.lstsq(design, data.values[2])[0]
    )
    assert widget.model.result.df == pytest.approx(12)
    widget.model.size = 40
    assert "Lower the basis size" in widget.model.problem
    assert widget.model.size == 12
    widget.controls["best_lam"].widget.value = True
    assert widget.model.lam is None
    assert not widget.controls["no_penalty"].widget.value


def test_indicators_draw_no_derivative_and_say_so():
    widget = fw.CurveSmoother(basis="indicator")
    for name in ("first_derivative", "second_derivative"):
        assert not len(widget.show(name).derivative.x)
        assert "no derivative" in widget.show(name).description
    assert "first_derivative" not in widget.tables()["fit"]


def test_a_curve_is_picked_by_name_or_row():
    model = fw.CurveSmoother(dataset="canadian_weather", curve="Resolute").model
    assert model.curve == datasets.canadian_weather().names.index("Resolute")
    for wrong, cause in (("Paris", "No curve is named 'Paris'"), (35, "at most 34"), (-1, "at least 0")):
        model.curve = wrong
        assert cause in model.problem
        assert model.result.name == "Resolute"


def test_gaps_are_smoothed_over():
    t = np.linspace(0, 1, 12)
    values = np.array([2 * t + 1, t**2])
    values[0, [3, 4]] = np.nan
    widget = fw.CurveSmoother(values=values, grid=t)
    assert len(widget.tables()["fit"]) == 10
    assert widget.model.result.curve(t)[0] == pytest.approx(2 * t + 1, abs=0.02)


def test_a_long_curve_is_thinned_on_screen_but_fitted_whole():
    t = np.linspace(0, 1, 30_000)
    widget = fw.CurveSmoother(values=np.sin(9 * t)[None] + np.cos(1e4 * t), grid=t)
    assert "Thinned" in widget.show("fit").note
    assert widget.model.result.rms_residual == pytest.approx(np.sqrt(0.5), abs=1e-3)


@pytest.mark.parametrize("values", [np.zeros((2, 6)), np.ones((1, 2)), np.eye(5, 6), np.eye(3)])
@pytest.mark.parametrize("basis", ["bspline", "fourier", "indicator"])
def test_tiny_and_flat_data_draw(values, basis):
    widget = fw.CurveSmoother(values=values, grid=np.arange(values.shape[1]), basis=basis)
    assert widget.model.problem == ""
    assert "nan" not in repr(widget)


def test_bad_data_is_explained_and_other_data_can_follow():
    widget = fw.CurveSmoother(values=np.ones((3, 4)), size=9, lam=0)
    assert isinstance(widget.model.error, fw.InputError)
    widget.model.dataset = "growth"
    assert widget.model.result.name == "Boy 3"


@pytest.mark.parametrize(
    "settings",
    [{}, {"lam": 0, "curve": 0}, {"dataset": "canadian_weather", "basis": "indicator", "size": 12, "lam": 3}],
)
def test_the_code_gives_the_same_numbers_and_state(settings):
    widget, names = fw.CurveSmoother(**settings), {}
    exec(widget.code(), names)
    result, fit = widget.model.result, widget.tables()["fit"]
    assert (names["lam"], names["df"], names["gcv"]) == pytest.approx((result.lam, result.df, result.gcv))
    assert names["residuals"] == pytest.approx(fit["residual"].to_numpy())
    if "second" in names:
        assert names["second"] == pytest.approx(fit["second_derivative"].to_numpy())
    assert names["widget"].model.settings == widget.model.settings
