"""The benchmarks of the widgets reach every control, and their twin draws the same. No timing is asserted."""

import ipywidgets
import numpy as np
import pytest

import fdawidgets as fw
from benchmarks.sliders import WIDGETS, sliders, stops_ahead
from fdawidgets.widgets.kit.closing import parts_of


@pytest.fixture
def stage():
    pytest.importorskip("matplotlib").use("agg")
    from benchmarks.controls.stage import Stage

    return Stage()


@pytest.mark.parametrize("name", WIDGETS)
def test_every_slider_is_found(name):
    widget = getattr(fw, name)()
    found = {slider.track for slider in sliders(widget).values()}
    assert found == {part for part in parts_of(widget) if isinstance(part, ipywidgets.IntSlider)}


def test_moves_turn_back_at_an_end():
    assert stops_ahead(ipywidgets.IntSlider(2, 0, 3), 6) == [1, 0, 1, 2, 3, 2]


def test_a_hidden_slider_is_brought_out_on_the_larger_data(stage):
    assert stage.show_widget("KnotStepper", 10)["drags"] == ["fit", "gcv"]
    stage.begin("knots")
    assert (stage.widget.model.knots, len(stage.widget.model.data.x)) == (10, 1000)


def test_the_twin_draws_the_series_of_the_same_state(stage, monkeypatch):
    import matplotlib.pyplot as plt

    stage.show_widget("CurveSmoother", 1)
    stage.begin("size")
    stage.widget.controls["size"].track.value += 1
    assert len(stage.end()) == 1
    ours = [[series.y for series in c.visible_series()] for c in stage.widget.charts()]
    monkeypatch.setattr(plt, "show", lambda: None)
    stage.show_twin("size")
    stage.box.children[0].f(1)
    np.testing.assert_equal([[line.get_ydata() for line in axes.lines] for axes in plt.gcf().axes], ours)
    plt.close("all")
