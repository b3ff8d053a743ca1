import numpy as np
import pytest
from walking import walk

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.widgets.kit import text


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
    widget.folds.open("settings")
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


def tells_one_story(widget):
    widget.model.wait()
    result, panels, said, fit = widget.model.result, widget.panels, repr(widget), widget.tables()["fit"]
    chart, slope = panels["fit"], panels["first_derivative"]
    solid = ~np.isnan(chart.total.y)
    assert chart.total.y[solid] == pytest.approx(result.curve(chart.total.x[solid])[0])
    assert chart.measured.y == pytest.approx(fit["measured"].to_numpy())
    assert panels["residuals"].residuals.y == pytest.approx(fit["residual"].to_numpy())
    assert result.rms_residual == pytest.approx(np.sqrt(np.mean(fit["residual"] ** 2)))
    assert text.number(result.rms_residual) in said
    assert result.name in chart.title
    assert result.name in chart.description
    assert bool(len(chart.picked.band.x)) == ("low" in fit)
    assert ("spurt peaks" in said) == bool(len(slope.spurt.x))
    if "spurt peaks" in said:
        assert f"age {slope.spurt.x[0]:.1f}, at {slope.spurt.y[0]:.1f} cm" in said


@pytest.mark.slow
def test_one_story_along_a_random_walk():
    widget = fw.CurveSmoother()
    for _step in walk(widget, 80):
        tells_one_story(widget)


def test_artefacts_are_not_called_spurts():
    widget = fw.CurveSmoother(size=29, lam=0)
    assert "swings to about −1200" in repr(widget)
    assert not len(widget.panels["first_derivative"].spurt.x)
    widget.model.update(size=12, lam=None, curve="Boy 35")
    assert "no clear growth spurt" in repr(widget)
    widget.model.size = 20
    assert "peaks at age 14.1" in repr(widget)
    widget.model.update(basis="fourier", size=11, lam=0)
    assert widget.model.result.spurt is None


@pytest.mark.parametrize("lam", [0, 1e-4])
def test_settings_with_no_control_survive_a_change_of_data(lam):
    widget = fw.CurveSmoother(size=11, lam=lam, controls=["dataset", "basis"])
    for dataset in ("canadian_weather", "tecator", "growth"):
        widget.model.dataset = dataset
        assert (widget.model.size, widget.model.lam) == (11, lam)


def test_a_curve_that_stops_early_shows_its_band_and_says_so():
    data = datasets.growth()
    values = data.values.copy()
    values[0, data.grid > 8] = np.nan
    widget, names = fw.CurveSmoother(values=values, grid=data.grid), {}
    picked = widget.panels["fit"].picked
    assert "filled in from the other curves" in repr(widget)
    assert picked.filled.x[~np.isnan(picked.filled.y)].min() == pytest.approx(8, abs=0.3)
    exec(
        "\n".join(widget.TAKEAWAY.code_lines(widget.model)),
        {"compute": compute, "data": widget.model.data},
        names,
    )
    assert names["low"][-1] < data.values[0, -1] < names["high"][-1]
    widget.model.band = False
    assert not len(picked.band.x)
