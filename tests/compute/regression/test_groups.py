"""`compare_groups`: against a naive twin, by simulation, and on awkward input."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from fdawidgets import InputError, compute, datasets

BASIS = compute.BSplineBasis(8, (0, 1))


def noise(count, seed=0):
    return compute.Curves(BASIS, np.random.default_rng(seed).normal(size=(count, BASIS.size)))


def naive_evidence(groups):
    def statistic(mean):
        return sum((len(x) - 1.5) * np.log(np.mean((x - mean) ** 2) / x.var()) for x in groups)

    means = [x.mean() for x in groups]
    return optimize.minimize_scalar(statistic, bounds=(min(means), max(means))).fun ** 0.5


def test_the_evidence_is_a_likelihood_ratio_for_the_real_labels_and_for_each_shuffle():
    curves = noise(60)
    test = compute.compare_groups(curves, np.repeat(list("abc"), [10, 20, 30]))
    rows = [(test.codes, test.evidence), *((test.shuffle(k), test.shuffled_evidence[k]) for k in (0, 998))]
    for codes, evidence in rows:
        assert np.bincount(codes).tolist() == [10, 20, 30]
        naive = [naive_evidence([x[codes == code] for code in range(3)]) for x in curves(test.t[::10]).T]
        np.testing.assert_allclose(evidence[::10], naive, atol=0.01)


def test_for_two_large_groups_it_is_welchs_t():
    first = np.arange(500) < 200
    curves = noise(500) * np.where(first, 3, 1)
    test = compute.compare_groups(curves, first)
    welch = stats.ttest_ind(curves(test.t)[first], curves(test.t)[~first], equal_var=False)
    np.testing.assert_allclose(test.evidence, np.abs(welch.statistic), atol=0.03)
    np.testing.assert_allclose(test.pointwise_p_values, welch.pvalue, atol=0.06)


def test_three_against_three_can_never_be_significant():
    curves = noise(6) + np.repeat([0, 100], 3)
    dealings = len(list(combinations(range(6), 3)))
    assert compute.compare_groups(curves, list("aaabbb")).p_value == pytest.approx(2 / dealings, abs=0.03)


def test_it_finds_a_local_difference_and_only_there():
    first = np.arange(60) < 30
    curves = noise(60) + compute.Curves(BASIS, 4 * np.outer(first, np.eye(8)[-1]))
    test = compute.compare_groups(curves, first)
    ((start, end),) = test.where()
    assert test.p_value == 0.001 and 0.8 < start < 0.95 and end == 1
    np.testing.assert_array_equal(test.to_frame()["p_value"] <= 0.05, test.evidence > test.limit())
    np.testing.assert_array_equal(test.pointwise_p_values <= 0.05, test.evidence > test.pointwise_limit())


def test_projections_find_a_change_of_shape_that_no_place_shows():
    first, rng = np.arange(40) < 20, np.random.default_rng(0)
    tilt = compute.Curves(BASIS, np.outer(first, np.linspace(-1, 1, 8)))
    test = compute.compare_groups(noise(40) * 0.3 + tilt + rng.normal(0, 10, 40), first)
    assert test.p_value < 0.02 and test.pointwise_p_values.min() > 0.05 and not test.where()


@pytest.mark.slow
def test_the_level_holds_where_plain_shuffling_fails():
    small = np.arange(36) < 6
    tests = [compute.compare_groups(noise(36, k) * np.where(small, 4, 1), small, seed=k) for k in range(100)]
    assert np.mean([test.p_value <= 0.1 for test in tests]) <= 0.14
    assert np.mean([test.pointwise_p_values.min() <= 0.1 for test in tests]) > 0.4


def test_boys_and_girls_differ_late_in_growth_even_with_holes():
    data = datasets.growth()
    values = data.values.copy()
    values[::3, 24:] = np.nan
    start, end = compute.compare_groups(compute.smooth(values, data.grid), data.y).where()[-1]
    assert 13 < start < 15 and end == 18


def test_labels_of_any_type_and_units_change_nothing():
    curves, codes = noise(20), np.arange(20) % 2
    words = np.array(["a", "b"])[codes]
    expected = compute.compare_groups(curves, codes).p_value
    for labels in (words, list(words), pd.Categorical(words), pd.DataFrame(words), codes == 1, [7, "b"] * 10):
        assert compute.compare_groups(curves * 1e-9 + 1e-5, labels).p_value == pytest.approx(
            expected, abs=0.005
        )
    assert compute.compare_groups(curves, words, seed=np.random.default_rng(0)).means.names == ("a", "b")


def test_places_where_all_curves_agree_are_no_evidence():
    same = compute.Curves(BASIS, np.full((10, 8), 0.1))
    assert compute.compare_groups(same, np.arange(10) < 3).p_value == 1
    pinned = compute.Curves(BASIS, noise(10).coefficients * (np.arange(8) > 0) + 0.1)
    assert compute.compare_groups(pinned, np.arange(10) < 3).evidence[0] == 0


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("aabb", "one label for each"),
        (list("aab"), "one label for each"),
        (list("aaaa"), "one group"),
        (list("aaab"), "group b has only one curve"),
        *((["a", "a", gap, "b"], "Curve 3 has no group") for gap in (None, np.nan, pd.NA, pd.NaT, "")),
    ],
)
def test_bad_labels_are_explained(labels, cause):
    with pytest.raises(InputError, match=cause):
        compute.compare_groups(noise(4), labels)
