"""Labels, pointing and colours, on plain descriptions."""

from itertools import combinations

import numpy as np
import pytest

from fdawidgets.charts import pointing
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.labels import LINE_PIXELS, place_labels, text_width
from fdawidgets.charts.looks import LOOKS, colour

SIZE = 340, 160
T = np.linspace(0, 1, 101)


def unit_drawing():
    drawing = Drawing("", "t", "height")
    drawing.x.fix(0, 1, {})
    drawing.y.fix(0, 1, {})
    return drawing


def box(label):
    width, height = max(map(text_width, label.lines)), LINE_PIXELS * len(label.lines)
    left = label.x * SIZE[0] + label.across * label.gap + (label.across - 1) * width / 2
    bottom = label.y * SIZE[1] + label.up * label.gap + (label.up - 1) * height / 2
    return left, bottom, left + width, bottom + height


def read(drawing, x, y):
    reading = pointing.read(drawing, SIZE, x, y)
    return reading and (reading.name, *reading.values)


@pytest.mark.parametrize("seed", range(30))
def test_every_label_is_placed_clear_of_the_others_or_handed_back(seed):
    rng, drawing = np.random.default_rng(seed), unit_drawing()
    for _line in range(rng.integers(1, 12)):
        line = drawing.line("fit", " ".join(["validação"] * rng.integers(1, 6)))
        line.set(T, rng.choice([0.5, rng.random()]) + rng.choice([0, 0.4]) * np.sin(9 * rng.random() * T))
    labels, left_over = place_labels(drawing, SIZE)
    assert len(labels) + len(left_over) == len(drawing.series)
    assert len(labels) >= min(3, len(drawing.series))
    boxes = [box(label) for label in labels]
    assert all(a >= 0 and b >= 0 and c <= SIZE[0] and d <= SIZE[1] + 4 for a, b, c, d in boxes)
    for a, b in combinations(boxes, 2):
        assert min(a[2] - b[0], b[2] - a[0], a[3] - b[1], b[3] - a[1]) < 1e-9
    for label in labels:
        x, y = label.source or (label.x, label.y)
        assert np.interp(x, T, label.series.y) == pytest.approx(y)


def test_a_line_with_room_is_labelled_at_its_end():
    drawing = unit_drawing()
    drawing.line("fit", "so far").set(T / 2, T / 2)
    (label,), _left_over = place_labels(drawing, SIZE)
    assert (label.x, label.source) == (pytest.approx(0.5, abs=0.02), None)


def test_pointing_finds_the_name_and_value_of_what_is_nearest():
    drawing = unit_drawing()
    drawing.line("data").set(T, np.array([T / 2, 1 - T / 4]), ["Ana", "Bo"])
    drawing.dots("data").set([0.2, np.nan, 0.5], [0.5, 0.5, 0.26], ["one", "two", "three"])
    drawing.line("guide", "stop").vertical(0.9)
    drawing.line("data").horizontal(0.6)
    assert read(drawing, 0.4, 0.9) == ("Bo", "t: 0.400", "height: 0.900")
    assert read(drawing, 0.5, 0.255) == ("three", "t: 0.500", "height: 0.260")
    assert read(drawing, 0.9, 0.1) == ("stop", "t: 0.900")
    assert read(drawing, 0.3, 0.6) is None


def test_spots_are_few_and_each_finds_something():
    drawing = unit_drawing()
    drawing.line("data", name="curve").set(T, np.random.default_rng(0).random((100, 1)) * T)
    x, y = pointing.spots(drawing, SIZE, 200)
    assert 100 < len(x) <= 200
    assert all(read(drawing, *spot) for spot in zip(x, y, strict=True))


def test_a_heat_map_gives_its_values_the_right_way_up():
    drawing = unit_drawing()
    surface = drawing.heat_map("covariance")
    surface.fill([0.25, 0.75], [0.25, 0.75], [[1, 2], [-4, 0]])
    assert read(drawing, 0.75, 0.25) == ("covariance", "2.00", "t: 0.750", "height: 0.250")
    assert surface.pixels()[..., 3].tolist() == [[255, 0], [63, 127]]


def test_a_stretch_set_apart_meets_the_rest():
    drawing = unit_drawing()
    solid, dashed = drawing.line("fit"), drawing.line("fit", dash="dashed")
    solid.set_apart(range(6), range(6), [0, 0, 1, 1, 0, 0], dashed)
    np.testing.assert_equal(solid.y, [0, 1, np.nan, np.nan, 4, 5])
    np.testing.assert_equal(dashed.y, [np.nan, 1, 2, 3, 4, np.nan])


def brightness(code):
    red, green, blue = (part / 255 for part in bytes.fromhex(code[1:]))
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in (red, green, blue)]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("paper", ["#ffffff", "#111111"])
@pytest.mark.parametrize(("tone", "least"), [("faint", 3), ("full", 3), ("text", 4.5)])
def test_every_colour_stands_out_from_jupyter_s_pages(paper, tone, least):
    for role in LOOKS:
        dim, bright = sorted(map(brightness, (paper, colour(role, tone, dark=paper != "#ffffff"))))
        assert bright / dim >= least, role
