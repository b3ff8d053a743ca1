import math

import numpy as np
import pytest
from scipy import integrate, stats

from fdawidgets import InputError, compute
from fdawidgets.compute.sphere import trials as sphere_trials

THETA = math.pi / 8
CLOSED_FORMS = {
    2: lambda a: a / math.pi,
    3: lambda a: (1 - math.cos(a)) / 2,
    4: lambda a: (2 * a - math.sin(2 * a)) / (2 * math.pi),
    5: lambda a: (2 - 3 * math.cos(a) + math.cos(a) ** 3) / 4,
}


def finish(work):
    try:
        while True:
            assert 0 <= next(work) <= 1
    except StopIteration as stop:
        return stop.value


@pytest.mark.parametrize(
    ("dimension", "fraction", "size"),
    [(2, 0.125, 34), (3, 0.0380602337, 172), (4, 0.0124604605, 704), (5, 0.0042354775, 2581)],
)
def test_the_talks_table(dimension, fraction, size):
    assert compute.cap_fraction(dimension, THETA) == pytest.approx(fraction, abs=1e-10)
    assert compute.sample_size(dimension, THETA) == size


@pytest.mark.parametrize("dimension", CLOSED_FORMS)
@pytest.mark.parametrize("angle", [0.1, 1, math.pi / 2 - 1e-9, math.pi / 2, 2, math.pi])
def test_closed_forms_on_both_sides_of_a_right_angle(dimension, angle):
    assert compute.cap_fraction(dimension, angle) == pytest.approx(CLOSED_FORMS[dimension](angle), rel=1e-10)


@pytest.mark.parametrize("both", [False, True])
@pytest.mark.parametrize("dimension", [2, 3, 17, 100])
def test_the_density_integrates_to_the_fraction(dimension, both):
    area = integrate.quad(lambda a: compute.angle_density(dimension, a, both=both), 0, 1.4)[0]
    assert area == pytest.approx(compute.cap_fraction(dimension, 1.4, both=both), rel=1e-8)


def test_the_talks_bound_fails_on_the_circle():
    assert compute.miss_probability(2, THETA, 34) == pytest.approx(0.0107, abs=5e-5)


def test_both_ends():
    assert compute.sample_size(3, math.pi) == compute.sample_size(3, math.pi, miss=0.01) == 1
    assert (compute.miss_probability(3, math.pi, 1), compute.miss_probability(3, math.pi, 0)) == (0, 1)
    tiny = math.radians(1)
    assert 1e-177 < compute.cap_fraction(100, tiny) < 1e-175
    size = compute.sample_size(100, tiny, miss=0.5)
    assert compute.miss_probability(100, tiny, size) == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(20))
def test_a_chosen_miss_probability_takes_the_least_size(seed):
    rng = np.random.default_rng(seed)
    dimension, angle, miss = rng.integers(2, 9), rng.uniform(0.3, 3), rng.uniform(1e-4, 0.9)
    size = compute.sample_size(dimension, angle, miss)
    assert compute.miss_probability(dimension, angle, size) <= miss
    assert compute.miss_probability(dimension, angle, size - 1) > miss


def test_the_distance_bound_is_the_squared_chord():
    assert compute.distance_bound(0.7) == pytest.approx((1 - math.cos(0.7)) ** 2 + math.sin(0.7) ** 2)


def test_a_larger_sample_extends_a_smaller():
    assert np.array_equal(compute.sample_sphere(500, 7, 3)[:20], compute.sample_sphere(20, 7, 3))


def test_normal_directions_are_uniform_and_cube_directions_are_not():
    # Archimedes: on the sphere in three dimensions each coordinate is uniform.
    def p_value(source):
        return stats.kstest(compute.sample_sphere(20_000, 3, source=source)[:, 0], "uniform", (-1, 2)).pvalue

    assert p_value("normal") > 0.01
    assert p_value("cube") < 1e-6


@pytest.mark.parametrize(("dimension", "both"), [(2, False), (3, True), (6, False)])
def test_trials_agree_with_the_formula(dimension, both):
    trials = finish(
        sphere_trials.hit_trials(dimension, 0.5, 900, both=both, source="normal", seed=1, trials=4000)
    )
    counts = np.array([1, 5, 30, 200, 900])
    assert trials.share(counts) == pytest.approx(
        compute.hit_probability(dimension, 0.5, counts, both=both), abs=0.03
    )
    wilson = stats.binomtest(int(np.sum(trials.counts <= 5)), 4000).proportion_ci(method="wilson")
    assert trials.band(5) == pytest.approx(tuple(wilson))


def test_covered_probes_match_a_direct_count():
    points, probes = compute.sample_sphere(90, 3, 1), compute.sample_sphere(3000, 3, 2)
    covered = finish(sphere_trials.cover_probes(points, probes, THETA, both=False))
    for n in (1, 17, 90):
        assert covered.share(n) == np.mean((probes @ points[:n].T).max(axis=1) >= math.cos(THETA))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: compute.cap_fraction(1, 1), "dimension is 1"),
        (lambda: compute.cap_fraction(2.5, 1), "whole number"),
        (lambda: compute.cap_fraction(3, 22.5), "radians"),
        (lambda: compute.cap_fraction(3, math.nan), "angle is nan"),
        (lambda: compute.miss_probability(3, 1, -1), "n is -1"),
        (lambda: compute.sample_size(3, 1, miss=0), "between 0 and 1"),
        (lambda: compute.sample_size(1000, 0.01), "Lower the dimension"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
