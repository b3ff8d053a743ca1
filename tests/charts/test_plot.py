"""`fw.plot` and `widget.plot`: every result has a picture, and the files are stable and open anywhere."""

import inspect
import io
import shutil
import subprocess
import sys
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from ipywidgets.widgets.widget import _instances
from matplotlib import pyplot

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.charts.results import drawing_of
from fdawidgets.export.figures import file_of

WIDGETS = [name for name in fw.__all__ if hasattr(getattr(fw, name), "PANELS")]
POINTS, WEATHER = datasets.simulate("bump"), datasets.canadian_weather()


def weather():
    return compute.smooth(WEATHER.values, WEATHER.grid, compute.FourierBasis(15, WEATHER.domain))


def with_a_hole():
    values = WEATHER.values.copy()
    values[3, 120:240] = np.nan
    return compute.smooth(values, WEATHER.grid, names=WEATHER.names)[3]


def search():
    return compute.select_projections(weather(), WEATHER.y, subsets=60)


def waves():
    time = np.arange(0, 200, 0.2)
    return compute.cut_waves(np.sin(time) * (2 + np.sin(time / 7)), time)


EXAMPLES = {
    "points": lambda: POINTS,
    "measurements": lambda: WEATHER,
    "classes": lambda: replace(WEATHER, y=np.where(WEATHER.y > 2.8, "wet", "dry")),
    "spline": lambda: compute.fit_spline(POINTS.x, POINTS.y),
    "gcv": lambda: compute.fit_spline(POINTS.x, POINTS.y).gcv_curve,
    "averaged": lambda: compute.fit_curve(POINTS.x, POINTS.y + 3 * (np.arange(len(POINTS.x)) == 20)),
    "findings": lambda: compute.fit_curve(POINTS.x, POINTS.y).found,
    "selection": lambda: compute.select_knots(POINTS.x, POINTS.y, max_steps=8),
    "step": lambda: compute.select_knots(POINTS.x, POINTS.y, max_steps=3).steps[-1],
    "knot search": lambda: compute.KnotSearch(POINTS.x, POINTS.y),
    "curves": weather,
    "few curves": lambda: weather()[:3].derivative(),
    "one curve": with_a_hole,
    "basis": lambda: compute.BSplineBasis(9, (0, 1)),
    "components": lambda: compute.fpca(weather(), 3),
    "waves": waves,
    "alignment": lambda: compute.align(weather()),
    "penalized": lambda: compute.fit_penalized(weather(), WEATHER.y),
    "best point": lambda: compute.fit_best_point(weather(), WEATHER.y),
    "validation": lambda: compute.cross_validate(compute.fit_best_point, weather(), WEATHER.y, 5),
    "component path": lambda: compute.component_path(weather(), WEATHER.y),
    "penalized path": lambda: compute.penalized_path(weather(), WEATHER.y),
    "groups": lambda: compute.compare_groups(weather(), WEATHER.y > 2.8),
    "effects": lambda: compute.fit_effects(weather(), datasets.canadian_stations().covariates),
    "search": search,
    "final": lambda: search().final,
    "elimination": lambda: search().path(0),
    "pool": lambda: search().pool,
}


@pytest.fixture(autouse=True)
def without_a_screen():
    matplotlib.use("agg")
    yield
    pyplot.close("all")


def test_every_public_result_has_a_picture():
    kinds = [getattr(compute, name) for name in compute.__all__]
    unknown = drawing_of.dispatch(object)
    assert [kind for kind in kinds if inspect.isclass(kind) and drawing_of.dispatch(kind) is unknown] == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_result_is_drawn_inside_its_axes(name):
    result = EXAMPLES[name]()
    drawing, axes = drawing_of(result), fw.plot(result)
    assert any(len(drawing.track(series, (400, 250)).x) for series in drawing.visible_series())
    assert (axes.get_xlim(), axes.get_ylim()) == (drawing.x.limits, drawing.y.limits)
    written = " ".join(text.get_text().replace("\n", " ") for text in axes.texts)
    assert all(series.label in written for series in drawing.visible_series() if series.label)


def test_a_fit_is_drawn_in_the_data_s_units_on_the_axes_given():
    fit, axes = compute.fit_spline(POINTS.x, POINTS.y), pyplot.subplot()
    fw.plot(replace(POINTS, x_label="dose"), axes)
    assert fw.plot(fit, ax=axes) is axes
    (line,) = (line for line in axes.lines if line.get_label() == "fit")
    np.testing.assert_allclose(line.get_ydata(), fit.predict(line.get_xdata()))
    assert axes.get_xlabel() == "dose"


def test_dates_stay_dates():
    days = np.arange("2021-01-01", "2024-01-01", 10, dtype="M8[D]")
    axes = fw.plot(compute.fit_spline(days, np.sin(np.arange(len(days)) / 9)))
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ["2021", "2022", "2023", "2024"]


def test_users_text_is_never_mathtext():
    words = r"$\nothing{$ and $5"
    labels = dict.fromkeys(("grid_label", "value_label", "title"), words)
    axes = fw.plot(replace(WEATHER, y=np.where(WEATHER.y > 2.8, words, "_b"), **labels))
    axes.legend()
    assert file_of(axes.figure, "svg").decode().count(words) >= 4


def test_something_else_gets_a_clear_error_and_no_empty_figure():
    with pytest.raises(fw.InputError, match="no picture of a list"):
        fw.plot([1, 2])
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("name", WIDGETS)
def test_a_widget_plots_what_is_on_show_or_what_is_named_and_is_left_as_it_was(name):
    widget = getattr(fw, name)()
    before = set(_instances)
    for axes, chart in zip(widget.plot().axes, widget.charts(), strict=False):
        assert (axes.get_xlim(), axes.get_ylim()) == (chart.x.limits, chart.y.limits)
    assert len(widget.plot(list(widget.PANELS)).axes) >= len(widget.charts()) > 0
    assert set(_instances) == before
    widget.close()


def test_a_notebook_shows_a_widget_s_figure_without_pyplot():
    shown, _metadata = DisplayFormatter().format(fw.CurveSmoother().plot("gcv"))
    assert shown["image/png"].startswith(b"\x89PNG")
    assert not pyplot.get_fignums()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["png", "svg"])
def test_files_are_small_and_the_same_each_time(kind):
    first, second = (file_of(fw.KnotStepper().plot("fit"), kind, dpi=96) for _time in range(2))
    assert first == second
    assert len(first) < 80_000


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs rsvg-convert")
def test_the_svg_looks_like_the_png_outside_a_browser():
    figure = fw.KnotStepper(steps=5).plot("fit")
    png = pyplot.imread(io.BytesIO(file_of(figure, "png", dpi=100)))[..., :3]
    command = ["rsvg-convert", f"--width={png.shape[1]}", f"--height={png.shape[0]}"]
    drawn = subprocess.run(command, input=file_of(figure, "svg"), capture_output=True, check=True).stdout
    svg = pyplot.imread(io.BytesIO(drawn))[..., :3]
    assert svg.mean() > 0.9
    assert np.abs(svg - png).mean() < 0.04
    # The axis titles, at the left and at the bottom.
    assert max(svg[:, :20].min(), svg[-20:].min()) < 0.5


@pytest.mark.slow
def test_matplotlib_loads_only_when_asked_for():
    code = "import sys, fdawidgets as fw\nfw.plot, fw.CurveSmoother()\nassert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
