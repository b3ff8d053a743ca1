"""The GroupExplorer: one story in every state, and groups from wherever users keep them."""

import numpy as np
import pandas as pd
import pytest
from walking import walk, words_on_screen

import fdawidgets as fw
from fdawidgets import compute
from fdawidgets.widgets.kit import text

GRID = np.linspace(0, 1, 12)
LABELS = ["<b>treated</b>", "control"] * 8
VALUES = np.random.default_rng(0).normal(size=(16, 12)) + np.outer([6, 0] * 8, GRID > 0.6)
FRAME = pd.DataFrame(VALUES, columns=GRID.round(3))


def tells_one_story(widget):
    result, panels, words, tables = widget.model.result, widget.panels, repr(widget), widget.tables()
    evidence, alarms, places = panels["evidence"], panels["alarms"], tables["places"]
    np.testing.assert_array_equal(evidence.real.y, places.evidence)
    assert f"real labels: {text.fixed(result.p_value)}" in words
    assert evidence.whole.y[0] == places.limit[0]
    shaded = len(panels["curves"].differing.area.x) > 0
    assert shaded == (places.p_value <= widget.model.alpha).any()
    assert shaded == ("groups differ at" in words or "stretches" in words)
    assert len(tables["shuffles"]) == result.shuffles
    if result.shuffles:
        last = tables["shuffles"].iloc[-1]
        for line, rate in ((alarms.pointwise, last.pointwise_rate), (alarms.whole, last.whole_rate)):
            assert (
                line.y[-1] == rate
                and text.percent(rate) in words
                and text.percent(rate) in alarms.description
            )
        assert evidence.shuffled.y.max() == last.peak
        fooled = (evidence.shuffled.y > evidence.pointwise.y).any()
        assert fooled == bool(len(evidence.alarm.x)) == ("no alarm" not in words)
        assert (last.peak > evidence.whole.y[0]) == ("crosses even" in words)


def gives_its_numbers(widget):
    result, names = widget.model.result, {}
    exec(widget.code(), names)
    for name in ("p_value", "where", "pointwise_rate", "whole_rate"):
        assert names[name] == getattr(result, name) == getattr(names["widget"].model.result, name)


@pytest.mark.slow
def test_every_state_tells_one_story():
    widget = fw.GroupExplorer()
    for _step in walk(widget, 60):
        tells_one_story(widget)


def test_it_opens_on_a_false_alarm_and_play_shows_that_they_are_common():
    widget = fw.GroupExplorer()
    assert "fools the pointwise tests" in repr(widget) and widget.model.result.names == ("boys", "girls")
    limits, test = [(chart.x.limits, chart.y.limits) for chart in widget.charts()], widget.model.result.test
    widget.model.shuffles = 998
    widget.model.play()
    widget.model.tick()
    result = widget.model.result
    assert not widget.model.playing and result.test is test
    assert result.whole_rate <= 0.05 and result.pointwise_rate > 0.5
    assert limits == [(chart.x.limits, chart.y.limits) for chart in widget.charts()]


@pytest.mark.parametrize(
    "given",
    [
        {"values": VALUES, "grid": GRID, "groups": LABELS},
        {"values": VALUES, "grid": GRID, "y": np.arange(16.0), "groups": pd.Series(LABELS, name="arm")},
        {"values": VALUES, "grid": GRID, "y": LABELS},
        {"values": VALUES, "grid": GRID, "y": [0, 1] * 8},
        {"data": FRAME.assign(arm=LABELS), "groups": "arm"},
        {"data": FRAME.assign(arm=LABELS)},
        {"data": FRAME.assign(arm=[1, 2] * 8), "groups": "arm"},
        {"data": FRAME.assign(arm=LABELS), "y": "arm", "groups": "arm"},
    ],
)
def test_own_groups_give_what_the_library_gives(given):
    widget = fw.GroupExplorer(**given)
    result = widget.model.require_result()
    expected = compute.compare_groups(compute.smooth(VALUES, widget.model.data.grid), LABELS)
    assert (result.p_value, result.where) == (expected.p_value, expected.where()) and result.where
    tells_one_story(widget)
    gives_its_numbers(widget)


def test_curves_with_no_label_are_left_out_with_a_notice():
    widget = fw.GroupExplorer(values=VALUES, grid=GRID, groups=[None, *LABELS[1:]])
    assert widget.model.result.test.sizes.tolist() == [7, 8]
    assert "1 curve has no group" in words_on_screen(widget) and "<b>treated</b>" in words_on_screen(widget)
    gives_its_numbers(widget)


def test_a_number_with_many_values_is_split_at_its_median():
    widget = fw.GroupExplorer(dataset="canadian_weather")
    assert widget.model.result.names == ("Arctic", "Atlantic", "Continental", "Pacific")
    widget.model.groups = "latitude"
    assert widget.model.result.test.sizes.tolist() == [18, 17]
    gives_its_numbers(widget)


def test_missing_or_useless_groups_are_explained():
    assert "no groups" in fw.GroupExplorer(values=VALUES).model.problem
    assert "only one curve" in fw.GroupExplorer(values=VALUES, groups=["a"] * 15 + ["b"]).model.problem
    assert "no column colour" in fw.GroupExplorer(groups="colour").model.problem
