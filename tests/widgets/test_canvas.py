"""What a live chart sends, and what it makes of the mouse's messages."""

import base64
import io
import re
import threading
from contextlib import contextmanager

import ipywidgets
import numpy as np
import pytest
from matplotlib.image import imread

from fdawidgets.widgets.kit.clicks import on_drag
from fdawidgets.widgets.kit.panel import Chart


class Beads:
    """The least that a chart needs of a model."""

    language, result = "en", None

    def __init__(self):
        self.lock, self.places, self.gestures = threading.RLock(), [2.0, 5.0, 5.1], set()
        self.chart = BeadChart(self)
        self.chart.refresh()

    @contextmanager
    def interacting(self, gesture=None):
        self.gestures.add(gesture)
        yield
        self.chart.refresh()


class BeadChart(Chart):
    def __init__(self, model):
        super().__init__(model, "Beads", "<b>t</b>")
        self.string, self.beads, self.surface = self.line("data"), self.markers("fit"), self.heat_map()
        self.handles = on_drag(
            self, self.beads, lambda i, x, _y: model.places.__setitem__(i, x), click=model.places.pop
        )

    def draw(self, result):
        self.x.fix(0, 10, {})
        self.y.fix(0, 1, {})
        self.string.set([0, np.nan, 10], 0.5)
        self.beads.set(self.model.places, 0.5)


def mouse(model, event, index, x):
    message = {"event": event, "index": index, "point": {"x": x / 10, "y": 0.5}}
    model.chart.handles.grips._handle_custom_msg(message, [])


def drag(model, index, start, end):
    mouse(model, "drag_start", index, start)
    mouse(model, "drag_end", index, end)


def test_only_what_changed_is_sent(monkeypatch):
    model, sent = Beads(), []
    monkeypatch.setattr(
        ipywidgets.Widget, "_send", lambda part, *args, **named: sent.append(type(part).__name__)
    )
    model.chart.refresh()
    assert sent == []
    model.places[0] = 3.0
    model.chart.refresh()
    assert sent == ["Scatter", "HTML"]


def test_a_drag_of_one_pixel_moves_and_a_far_one_stops_at_the_axis():
    model = Beads()
    drag(model, 0, 2, 2.02)
    drag(model, 2, 5.1, 99)
    assert model.places == pytest.approx([2.02, 5, 10])
    assert model.chart.handles.grips.x == pytest.approx([0.202, 0.5, 1])


def test_a_drag_is_one_gesture_even_if_it_ends_where_it_began():
    model = Beads()
    mouse(model, "drag_start", 0, 2)
    model.chart.handles.grips.x = np.array([0.3, 0.5, 0.51])
    assert model.places[0] == pytest.approx(3)
    mouse(model, "drag_end", 0, 2)
    assert (model.places, len(model.gestures)) == (pytest.approx([2, 5, 5.1]), 1)


def test_a_double_click_is_one_click(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 1.0)
    model = Beads()
    drag(model, 1, 5, 5)
    drag(model, 1, 5.1, 5.1)
    assert model.places == [2, 5.1]


def test_late_messages_about_a_handle_that_has_gone_do_nothing():
    model = Beads()
    drag(model, 0, 2, 2)
    drag(model, 0, 2, 8)
    model.chart.handles.grips.x = np.array([0.8, 0.5, 0.51])
    assert model.places == [5, 5.1]
    assert model.chart.handles.grips.x == pytest.approx([0.5, 0.51])


def test_a_heat_map_travels_as_a_picture_and_words_as_text():
    chart = Beads().chart
    chart.surface.fill([1, 5, 9], [0.25, 0.75], [[1, 2, 3], [-3, 0, np.nan]])
    chart.refresh()
    frame = chart.box.children[0].value
    png = base64.b64decode(re.search('base64,([^"]*)', frame)[1])
    np.testing.assert_equal((255 * imread(io.BytesIO(png))).round(), chart.surface.pixels())
    assert "&lt;b&gt;t" in frame


def test_the_documented_figure_has_axes_of_its_own():
    assert [axis.label for axis in Beads().chart.figure.axes] == ["<b>t</b>", ""]
