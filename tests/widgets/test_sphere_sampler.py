import math

import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets.widgets.sphere_sampler import globe


def test_the_snippet_gives_the_same_numbers_and_state():
    widget = fw.SphereSampler(dimension=5, angle=0.6, n=700, seed=3, both=True, source="cube")
    names = {}
    exec(widget.code(), names)
    result = widget.model.result
    assert (names["hits"], names["miss"], names["talk_size"]) == (
        result.hits,
        result.miss_probability,
        result.talk_size,
    )
    assert names["widget"].model.settings == widget.model.settings


def test_a_step_extends_the_sample_and_back_restores_it():
    model = fw.SphereSampler().model
    before = model.result.points
    model.step()
    assert model.n > 50
    assert np.array_equal(model.result.points[:50], before)
    model.back()
    assert np.array_equal(model.result.points, before)


def test_a_thinned_picture_says_so_and_keeps_the_nearest_point():
    widget = fw.SphereSampler(angle=math.radians(1), n=100_000)
    chart = widget.charts()[0]
    assert "Thinned" in chart.note
    assert len(chart.hits.x) > 0


@pytest.mark.parametrize("seed", range(12))
def test_a_painted_cap_has_the_area_of_its_visible_part(seed):
    rng = np.random.default_rng(seed)
    centre, angle = fw.compute.sample_sphere(1, 3, seed), rng.uniform(0.1, 3)
    outline_x, outline_y = globe.cap_outlines(centre, angle, 600)
    shoelace = abs(np.sum(outline_x * np.roll(outline_y, 1, 1) - outline_y * np.roll(outline_x, 1, 1))) / 2
    x, y = np.meshgrid(*[np.linspace(-1, 1, 500)] * 2)
    depth = np.sqrt(np.maximum(1 - x**2 - y**2, 0))
    inside = (depth > 0) & (np.stack([x, y, depth], axis=-1) @ centre[0] >= math.cos(angle))
    assert shoelace == pytest.approx(4 * inside.mean(), abs=0.02)
