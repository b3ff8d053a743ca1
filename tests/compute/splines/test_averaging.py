import numpy as np
import pytest

from fdawidgets import datasets
from fdawidgets.compute import KnotSearch, fit_curve, fit_spline, select_knots, watch_progress


def error(fit, data):
    return np.mean((fit.fitted - data.truth(data.x)) ** 2)


@pytest.mark.parametrize("name", ["bump", "doppler", "step"])
def test_beats_the_fixed_rule_on_uneven_curves(name):
    data = datasets.simulate(name, n=500, random_x=True)
    assert error(fit_curve(data.x, data.y), data) < 0.7 * error(fit_spline(data.x, data.y), data)


@pytest.mark.parametrize(("method", "degree"), [("greedy", 1), ("adaptive", 3)])
def test_the_average_of_any_search_is_the_recommended_curve(method, degree):
    data = datasets.simulate("bump")
    averaged = select_knots(data.x, data.y, method, degree, max_steps=0, seed=3).averaged
    expected = fit_curve(data.x, data.y, seed=3)
    for member in ("fitted", "candidates", "shares"):
        np.testing.assert_array_equal(getattr(averaged, member), getattr(expected, member))


def test_a_little_at_a_time_gives_the_same_curve_and_progress():
    data = datasets.simulate("bump")
    search, watched, yielded = KnotSearch(data.x, data.y), [], []
    with watch_progress(watched.append):
        whole = search.average(seed=2)
    work = search.averaging(seed=2)
    with pytest.raises(StopIteration) as stop:
        while True:
            yielded.append(next(work))
    np.testing.assert_array_equal(stop.value.value.fitted, whole.fitted)
    assert yielded == watched == sorted(watched)
    assert len(set(watched)) > 30
