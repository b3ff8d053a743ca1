import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets import compute, datasets


def click(chart, x, y):
    (left, right), (bottom, top) = chart.x.limits, chart.y.limits
    where = {"click_x": (x - left) / (right - left), "click_y": (y - bottom) / (top - bottom)}
    chart.canvas.last_click = None
    chart.canvas.figure.marks[-2]._handle_custom_msg({"event": "element_click", "data": where}, [])


def test_the_shares_are_those_of_r():
    shares = fw.ComponentExplorer(size=5, smoothing=0).tables()["shares"]
    assert list(shares["variance_share"]) == pytest.approx(
        [0.89209, 0.08487, 0.01796, 0.00425, 0.00083], abs=2e-5
    )


def test_a_small_component_predicts_fat_best():
    widget = fw.ComponentExplorer(dataset="tecator", n_components=4)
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
    assert "scores[0] is nan" in model.problem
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
    assert ("explains the most" in repr(widget)) == (count == 3)
    assert all(chart.description for chart in widget.charts())


def test_identical_curves_are_explained():
    widget = fw.ComponentExplorer(values=np.ones((4, 6)), grid=np.arange(6))
    widget.folds.open("settings")
    assert "all the same" in widget.model.problem


@pytest.mark.parametrize(
    "settings", [{}, {"scores": ()}, {"dataset": "growth", "curve": 50, "component": 2, "scores": (1, 0, -2)}]
)
def test_the_code_gives_the_same_numbers_and_state(settings):
    widget, names = fw.ComponentExplorer(**settings), {}
    exec(widget.code(), names)
    result = widget.model.result
    assert names["built"].coefficients == pytest.approx(result.built.coefficients)
    assert names["gap"] == pytest.approx(result.gap)
    assert names["response_shares"] == pytest.approx(widget.tables()["shares"]["response_share"].to_numpy())
    assert names["widget"].model.settings == widget.model.settings
