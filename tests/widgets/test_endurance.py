"""What must hold for every widget, whatever is done to it."""

import gc
import re
import weakref

import bqplot
import ipywidgets
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances
from walking import show_all, use_at_random, walk, words_on_screen

import fdawidgets as fw
from fdawidgets.widgets.kit.closing import parts_of

WIDGETS = [name for name in fw.__all__ if name[0].isupper() and name != "InputError"]
pytestmark = pytest.mark.parametrize("name", WIDGETS)


def picture(widget):
    charts = widget.charts()
    return {
        "marks": [[(series.x, series.y) for series in chart.series] for chart in charts],
        "limits": [(chart.x.limits, chart.y.limits) for chart in charts],
        "words": [(chart.title, chart.description, chart.note) for chart in charts],
        "readout": repr(widget),
    }


@pytest.mark.slow
def test_a_random_walk_always_shows_what_the_model_holds(name):
    widget = getattr(fw, name)()
    model = widget.model
    for done in walk(widget, 500):
        assert model.error is None or isinstance(model.error, fw.InputError), (done, model.settings)
        words = words_on_screen(widget)
        assert model.problem in words
        assert not re.search(r"\b(nan|inf|None)\b|NaN", words.replace(model.problem, "")), (done, words)
        if done % 50 == 0:
            model.wait()
            fresh = getattr(fw, name)(**model.settings)
            show_all(fresh)
            np.testing.assert_equal(picture(widget), picture(fresh))
            assert all(chart.description for chart in widget.charts())
            fresh.close()
    widget.close()


def test_two_widgets_share_nothing(name):
    one, other, rng = getattr(fw, name)(), getattr(fw, name)(), np.random.default_rng(1)
    settings, drawn = other.model.settings, picture(other)
    one.folds.open("settings")
    for _action in range(20):
        use_at_random(one, rng)
    assert one.model.settings != settings == other.model.settings
    np.testing.assert_equal(picture(other), drawn)
    assert not set(parts_of(one)) & set(parts_of(other))


def test_use_makes_no_new_models_and_close_frees_all(name):
    before, rng = set(_instances), np.random.default_rng(2)
    widget = getattr(fw, name)()
    for fold in widget.folds.buttons:
        widget.folds.open(fold)
    show_all(widget)
    opened = set(_instances)
    for _action in range(60):
        use_at_random(widget, rng)
    # A chart makes its figure when it is first on show.
    late = [p for p in parts_of(widget) if isinstance(p, bqplot.Figure) and p.model_id not in opened]
    assert set(_instances) == opened | {part.model_id for one in late for part in (one, *parts_of(one))}
    del late
    model = weakref.ref(widget.model)
    widget.close()
    del widget
    gc.collect()
    assert set(_instances) == before
    assert model() is None


def test_each_panel_and_control_works_alone(name):
    whole = getattr(fw, name)()
    for panel in whole.PANELS:
        alone = getattr(fw, name)(panels=[panel], controls=[], prompt="")
        assert (list(alone.panels), alone.model.problem) == (
            [panel] * whole.PANELS[panel].applies(alone.model),
            "",
        )
        alone.close()
    controls_alone = getattr(fw, name)(panels=[], controls=list(whole.controls))
    assert (list(controls_alone.controls), controls_alone.model.problem) == (list(whole.controls), "")
    with pytest.raises(fw.InputError, match="choose one of"):
        getattr(fw, name)(panels=["no such panel"])
    with pytest.raises(TypeError, match="no setting 'colour'"):
        getattr(fw, name)(colour="red")


def test_a_host_without_widgets_gets_the_key_numbers(name):
    shown = getattr(fw, name)()._repr_mimebundle_()["text/plain"]
    assert shown.startswith(name)
    assert len(re.findall(r"\n  .*: .*\d", shown)) >= 3


def test_back_retraces_a_random_walk_to_the_opening(name):
    widget, rng = getattr(fw, name)(), np.random.default_rng(3)
    settings = widget.model.settings
    widget.folds.open("settings")
    widget.controls.pop("play", None)  # its Back would step past the opening
    for _action in range(30):
        use_at_random(widget, rng)
    assert widget.model.settings != settings
    while widget.model.can_undo:
        widget.model.back()
    lasting = settings.keys() - widget.model.trait_names(passing=True)
    assert {key: widget.model.settings[key] for key in lasting} == {key: settings[key] for key in lasting}


def test_a_bug_in_drawing_raises_in_python_and_is_shown_after_a_control(name, monkeypatch):
    widget = getattr(fw, name)()
    monkeypatch.setattr(type(widget), "_readout", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        getattr(fw, name)()
    with pytest.raises(ZeroDivisionError):
        widget.model.update()
    widget.model.resume()
    assert "ZeroDivisionError" in words_on_screen(widget)


def test_layout_works_as_on_any_ipywidget(name):
    assert getattr(fw, name)(panels=[], layout={"width": "500px"}).layout.width == "500px"
    layout = ipywidgets.Layout(border="1px solid")
    assert getattr(fw, name)(panels=[], layout=layout).layout is layout
