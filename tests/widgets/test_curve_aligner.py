"""The CurveAligner: its picture, words, tables and code tell one story."""

import numpy as np
import pytest
from walking import walk

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.widgets.kit import text


@pytest.fixture
def widget():
    widget = fw.CurveAligner()
    yield widget
    widget.close()


def tells_one_story(widget):
    widget.model.wait()
    result, tables = widget.model.result, widget.tables()
    aligned, warps = widget.panels["aligned"], widget.panels["warps"]
    for height in (result.mean_peak, result.mean_peak_before):
        assert text.number(height) in repr(widget) and text.number(height) in aligned.description
    assert text.percent(result.alignment.timing_share) in repr(widget)
    mean = aligned.picture.after
    np.testing.assert_allclose(mean.y, result.aligned(mean.x).mean(axis=0), atol=1e-8)
    np.testing.assert_allclose(tables["aligned"].iloc[:, 1:].T, result.aligned(tables["aligned"]["t"]))
    t = warps.picked.x
    np.testing.assert_allclose(warps.picked.y, result.alignment.warps(t)[result.curve] - t)
    assert text.number(tables["timing"]["delay"][result.curve]) in warps.description
    assert tables["timing"]["name"][result.curve] == widget.model.data.names[widget.model.curve]
    assert (np.diff(tables["warps"].iloc[:, 1:], axis=0) > 0).all()


@pytest.mark.slow
def test_a_random_walk_tells_one_story(widget):
    for _step in walk(widget, 50):
        assert "That did not work" not in widget.model.problem
        tells_one_story(widget)


def test_dragging_every_peak_into_line_gives_the_mean_their_height(widget):
    model = widget.model
    assert model.result.mean_peak < 0.85 * model.result.own_peak
    for row in model.result.rows:
        model.move_peak(row, 12.5)
    assert widget.panels["aligned"].handles.x.tolist() == [12.5] * len(model.result.rows)
    assert model.result.mean_peak == pytest.approx(model.result.own_peak, rel=0.005)
    model.start_again()
    assert model.result.alignment.timing_share == 0
    model.back()
    assert len(model.moved) == len(model.result.rows)


def test_a_drag_leaves_the_other_peaks_where_they_are_shown(widget):
    widget.model.method = "peaks"
    before = widget.model.result.places
    widget.model.move_peak(0, 10)
    assert widget.model.result.places.tolist() == [10, *before[1:]]


def test_noise_is_left_alone_until_warping_is_forced(widget):
    widget.model.dataset = "noise"
    assert "nothing is warped" in repr(widget)
    widget.model.flexibility = 1
    assert "invent" in repr(widget)
    assert widget.model.result.mean_peak > 2 * widget.model.result.mean_peak_before


@pytest.mark.parametrize(
    "settings",
    [
        {"moved": {0: 11.0}},
        {"method": "peaks"},
        {"flexibility": 0.2},
        {"dataset": "canadian_weather", "method": "peaks"},
        {"dataset": "noise", "seed": 3, "flexibility": 1},
    ],
)
def test_the_code_gives_the_numbers_on_show(widget, settings):
    widget.model.update(**settings)
    names = {}
    exec(widget.code(), names)
    for found in (names["alignment"], names["widget"].model.result.alignment):
        np.testing.assert_allclose(found.delays(), widget.model.result.alignment.delays(), atol=1e-8)
    names["widget"].close()


def test_own_data_get_the_library_s_defaults(widget):
    data = datasets.growth()
    widget.model.load(values=data.values[:20], grid=data.grid)
    expected = compute.align(compute.smooth(data.values[:20], data.grid))
    np.testing.assert_allclose(widget.model.result.alignment.delays(), expected.delays(), atol=1e-8)
