import math

import numpy as np
import pytest
from walking import walk

import fdawidgets as fw
from fdawidgets.widgets.kit import text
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


def test_it_gives_the_size_for_a_chosen_chance():
    widget = fw.SphereSampler(dimension=5, angle=math.radians(30))
    assert "N for a 95% chance: 232" in repr(widget)
    widget.model.use_needed_size()
    assert widget.model.result.hit_probability >= 0.95 > fw.compute.hit_probability(5, math.radians(30), 231)


@pytest.mark.parametrize("action", ["use_talk_size", "use_needed_size"])
def test_a_size_that_cannot_be_drawn_is_refused_in_words(action):
    model = fw.SphereSampler(dimension=10, panels=[]).model
    getattr(model, action)()
    assert (model.n, "at most 100,000 can be drawn" in model.problem) == (50, True)


@pytest.mark.parametrize(("n", "degrees"), [(172, 22.5), (600, 14), (5000, 6), (100_000, 2)])
def test_no_covered_test_direction_looks_bare(n, degrees):
    from matplotlib.path import Path

    widget = fw.SphereSampler(n=n, angle=math.radians(degrees), paint=True, panels=["sphere"])
    (chart,), result = widget.charts(), widget.model.result
    probes = result.probes @ globe.rotation(widget.model.turn, widget.model.tilt)
    front = probes[:, 2] > 0.3
    covered, bare = probes[front & ~result.bare, :2], probes[front & result.bare, :2]
    if n <= 600:
        outlines = np.column_stack([chart.caps.x, chart.caps.y])
        pieces = np.split(outlines, np.flatnonzero(np.isnan(outlines[:, 0])))[:-1]
        painted = [Path(piece[~np.isnan(piece[:, 0])]).contains_points(covered) for piece in pieces]
        assert np.any(painted, axis=0).all()
    else:
        assert not len(chart.caps.x)
        assert np.isfinite(chart.painted.x).sum() > 500
        assert not np.isin(chart.bare.x, covered[:, 0]).any()
    assert len(bare) > 100 or np.isin(bare[:, 0], chart.bare.x).all()


def tells_one_story(widget):
    model, result, said = widget.model, widget.model.result, repr(widget)
    coverage, dimension, tables = widget.panels["coverage"], widget.panels["dimension"], widget.tables()
    assert (coverage.present.x[0], coverage.present.y[0]) == (
        model.n,
        pytest.approx(1 - result.miss_probability),
    )
    assert dimension.present.y[0] == tables["required"]["n"][model.dimension - 2] == float(result.needed_size)
    needed = text.count(result.needed_size)
    assert all(
        needed in words for words in (coverage.description, coverage.needed.label, dimension.description)
    )
    assert model.paint or needed in said
    hits = f"{text.count(tables['points']['hit'].sum())} of {text.count(model.n)}"
    assert hits in said
    assert hits in widget.charts()[0].description


@pytest.mark.slow
def test_every_state_tells_one_story():
    widget = fw.SphereSampler()
    for done in walk(widget, 100, seed=4):
        if done % 5 == 0:
            widget.model.wait()
            tells_one_story(widget)
