import numpy as np
import pytest

from fdawidgets.charts.axes import Axis
from fdawidgets.core.dates import as_axis


@pytest.mark.parametrize("seed", range(40))
def test_an_axis_holds_its_values_with_distinct_ticks(seed):
    rng = np.random.default_rng(seed)
    spread = 10.0 ** rng.integers(-9, 9)
    values = spread * (rng.normal(size=5) + rng.choice([0, 1e3, -1e7]))
    axis = Axis(upright=bool(rng.integers(2)))
    axis.cover(values, snap=bool(seed % 2))
    low, high = axis.limits
    assert low <= values.min() < values.max() <= high
    assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 9


@pytest.mark.parametrize("ends", [(2, 7), (0.5, 30), (1e-3, 1e4), (1e-15, 1), (1, 1e45), (5, 5)])
def test_a_log_axis_always_has_ticks_to_read(ends):
    axis = Axis(log=True)
    axis.cover(ends)
    assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 8


@pytest.mark.parametrize("seed", range(40))
def test_date_ticks_name_the_moments_at_which_they_stand(seed):
    rng = np.random.default_rng(seed)
    start = np.datetime64("1900-01-01T00:00:00") + rng.integers(4e9)
    days = as_axis(np.array([start, start + int(10 ** rng.uniform(1.5, 10))]), "x")
    axis = Axis()
    axis.name("when", days)
    axis.cover(days)
    assert 1 <= len(axis.ticks) <= 7
    for place, label in axis.ticks.items():
        moment = start + round(place * 86_400)
        assert str(moment)[11:].startswith(label) if ":" in label else np.datetime64(label) == moment


def test_a_held_axis_is_still_and_the_same_as_a_fresh_one():
    run, calls = np.arange(10.0), []

    def limits(axis, present):
        axis.hold((run, "greedy"), lambda: calls.append(axis) or [run], present)
        return axis.limits

    used = Axis()
    assert len({limits(used, present) for present in run}) == len(calls) == 1
    assert limits(used, 50)[1] > 50
    assert limits(used, 3) == limits(Axis(), 3)
    run = run / 10
    assert limits(used, 0)[1] < 1
