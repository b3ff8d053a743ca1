import bqplot
import numpy as np
import pytest
from walking import walk, words_on_screen

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.widgets.kit import text


def click(chart, x, y):
    (left, right), (bottom, top) = chart.x.limits, chart.y.limits
    where = {"click_x": (x - left) / (right - left), "click_y": (y - bottom) / (top - bottom)}
    chart.canvas.last_click = None
    sheet = next(mark for mark in chart.canvas.figure.marks if isinstance(mark, bqplot.Image))
    sheet._handle_custom_msg({"event": "element_click", "data": where}, [])


def test_the_shares_are_those_of_r():
    shares = fw.ComponentExplorer(size=5, smoothing=0).tables()["shares"]
    assert list(shares["variance_share"]) == pytest.approx(
        [0.89209, 0.08487, 0.01796, 0.00425, 0.00083], abs=2e-5
    )


def test_a_small_component_predicts_fat_best():
    widget = fw.ComponentExplorer(dataset="tecator", n_components=4, panels=["scree"])
    result = widget.model.result
    assert "PC3, with 0.30% of the variance, explains the most" in repr(widget)
    assert f"{compute.fit_components(result.curves, datasets.tecator().y, 4).r2:.3f}" in repr(widget)
    assert widget.show("scree").response.y[1::5] == pytest.approx(result.response_shares[:8])


def test_more_components_close_the_gap():
    model, gaps = fw.ComponentExplorer(curve="Resolute").model, []
    for count in range(22):
        model.n_components = count
        gaps.append(model.result.gap)
    assert (np.diff(gaps) < 0).all()
    assert gaps[-1] == pytest.approx(0, abs=1e-10)


def test_score_sliders_edit_the_rebuilt_curve():
    widget = fw.ComponentExplorer(n_components=2)
    widget.folds.open("settings")
    model, t = widget.model, np.arange(365.0)
    before, pca = model.result.built(t)[0], model.result.components
    widget.controls["scores"].parts[2].track.value = 15
    added = 1.5 * np.sqrt(pca.variances[2]) * pca.components(t)[2]
    assert model.result.built(t)[0] == pytest.approx(before + added)
    model.start_from_mean()
    assert model.result.built(t) == pytest.approx(pca.mean(t))
    model.rebuild()
    assert model.result.built(t)[0] == pytest.approx(before)
    model.scores = np.array([1, 2])
    model.scores = np.array([2, 0])
    assert model.result.built(t)[0] == pytest.approx(pca.mode(0)(t)[0])
    model.update(scores=[np.nan])
    assert "nan" in model.problem
    model.curve = 3
    assert model.scores is None


def test_a_click_and_a_number_pick_any_of_10_000_curves():
    values = np.random.default_rng(0).normal(size=(10_000, 8))
    widget = fw.ComponentExplorer(values=values, grid=np.arange(8), smoothing=0)
    chart = widget.show("scores")
    assert "Thinned" in chart.note
    click(chart, *widget.model.result.standard_scores[7776, :2])
    menu, number = widget.controls["curve"].parts
    assert (widget.model.curve, number.box.value, menu.widget.options) == (7776, 7777, ())
    number.box.value = 10_000
    assert widget.show("curves").picked.label == "Curve 10000"


def test_a_click_on_the_scree_plot_shows_that_component():
    widget = fw.ComponentExplorer(centred=True)
    click(widget.show("scree"), 3.2, 0.5)
    drawn, pca = widget.show("modes").plus, widget.model.result.components
    assert drawn.y == pytest.approx(2 * np.sqrt(pca.variances[2]) * pca.components(drawn.x)[2])


@pytest.mark.parametrize(("count", "y"), [(2, [0, 1]), (5, None), (5, [3] * 5), (3, [1, 5, 2])])
def test_few_curves_cut_the_settings_down_to_their_rank(count, y):
    values = np.random.default_rng(1).normal(size=(count, 6))
    widget = fw.ComponentExplorer(
        values=values, grid=np.arange(6), y=y, n_components=9, component=9, smoothing=0
    )
    result = widget.model.result
    assert widget.model.problem == ""
    assert result.n_components == result.component == count - 1
    widget.show("scree")
    assert ("explains the most" in repr(widget)) == (count == 3)
    assert all(chart.description for chart in widget.charts())


def test_identical_curves_are_explained():
    widget = fw.ComponentExplorer(values=np.ones((4, 6)), grid=np.arange(6))
    widget.folds.open("settings")
    assert "all the same" in widget.model.problem


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scores": ()},
        {"points": 4, "seed": 3, "slice_at": 20},
        {"dataset": "growth", "curve": 50, "component": 2, "scores": (1, 0, -2)},
    ],
)
def test_the_code_gives_the_same_numbers_and_state(settings):
    widget, names = fw.ComponentExplorer(**settings), {}
    exec(widget.code(), names)
    result = widget.model.result
    assert names["built"].coefficients == pytest.approx(result.built.coefficients)
    assert names["gap"] == pytest.approx(result.gap)
    assert names["response_shares"] == pytest.approx(widget.tables()["shares"]["response_share"].to_numpy())
    assert names["rebuilt_slice"] == pytest.approx(result.slices(widget.model.data.grid)[1])
    if result.thinning:
        assert names["curve_error"] == pytest.approx(result.thinning.curve_error)
        assert names["covariance_error"] == pytest.approx(result.thinning.covariance_error)
    assert names["widget"].model.settings == widget.model.settings


def tells_one_story(widget):
    model, panels, said, tables = widget.model, widget.panels, repr(widget), widget.tables()
    result, built, cut = model.result, panels["curves"].built, panels["slice"]
    pca, t = result.components, built.x
    scores = result.built_scores * np.sqrt(pca.variances)
    assert built.y == pytest.approx(scores @ pca.components(t) + pca.mean(t)[0] * (not model.centred))
    diamond = panels["scores"].built
    assert [*diamond.x, *diamond.y] == [
        result.built_scores[k - 1] for k in (result.x_component, result.y_component)
    ]
    if model.scores is not None or result.n_components < pca.rank:
        assert text.number(result.gap) in said
        assert text.number(result.gap) in panels["curves"].description
    assert (
        ("share of the variance" in said) == (model.scores is None) == ("rebuilt" in panels["curves"].title)
    )
    assert ("points each" in said) == (model.points is not None)
    assert panels["covariance"].surface.values.ravel() == pytest.approx(
        tables["covariance"]["covariance"].to_numpy()
    )
    assert panels["rebuilt_covariance"].surface.values.ravel() == pytest.approx(
        tables["covariance"]["rebuilt"].to_numpy()
    )
    assert cut.whole.y == pytest.approx(result.curves.covariance([result.slice_at], cut.whole.x)[0], abs=1e-8)
    assert panels["covariance"].cut.y[0] == cut.variance.x[0]


@pytest.mark.slow
def test_one_story_along_a_random_walk():
    widget = fw.ComponentExplorer()
    for _step in walk(widget, 60):
        tells_one_story(widget)


def test_scores_set_by_hand_are_what_the_readout_describes():
    widget = fw.ComponentExplorer(n_components=3, scores=(1.1, 0, -2))
    widget.show("scree")
    assert "the mean + 1.10 × PC1 − 2.00 × PC3" in repr(widget)
    assert "2 of 21" in repr(widget)
    assert "R²" not in repr(widget)


def test_a_click_picks_a_slice_that_all_components_rebuild():
    widget = fw.ComponentExplorer(n_components=21)
    click(widget.show("covariance"), 100, 15.2)
    cut, values = widget.show("slice"), widget.model.result.curves([15.0])
    assert cut.variance.y == pytest.approx(values.var(ddof=1))
    assert cut.rebuilt.y == pytest.approx(cut.whole.y)


def test_thinning_shows_the_kept_points_and_its_cost():
    widget = fw.ComponentExplorer()
    complete, slider = widget.model.result.curves, widget.controls["points"]
    slider.box.value = 5
    result, chart, t = widget.model.result, widget.panels["curves"], np.arange(365) + 0.5
    assert len(chart.kept.x) == 5
    assert len(chart.own.band.x)
    assert result.thinning.curve_error == pytest.approx(
        np.sqrt(np.mean((result.curves(t) - complete(t)) ** 2))
    )
    slider.track.value = slider.track.max
    assert widget.model.points is None
    assert widget.model.result.curves is complete


def test_the_readout_speaks_of_the_panels_on_show():
    assert "variance at the slice" in words_on_screen(fw.ComponentExplorer(panels=["covariance", "slice"]))
    widget = fw.ComponentExplorer()
    assert "of the response" not in words_on_screen(widget)
    widget.board.buttons["scree"].value = True
    assert "most of the response" in words_on_screen(widget)
