import numpy as np
import pytest

from fdawidgets import compute
from fdawidgets.core.messages import InputError

TIME = np.arange(1600) / 20
SWELL = 3 + 2 * np.cos(2 * np.pi * TIME / 8)


def test_a_sinusoid_gives_its_period_shape_and_energy():
    waves = compute.cut_waves(SWELL, TIME)
    assert waves.values.shape == (9, 101)
    np.testing.assert_allclose(waves.periods, 8)
    np.testing.assert_allclose(waves.starts, 2 + 8 * np.arange(9))
    np.testing.assert_allclose(waves.energy, 2**2 / 2 * 8, rtol=1e-6)
    np.testing.assert_allclose(waves.values[4], -2 * np.sin(2 * np.pi * waves.grid), atol=1e-6)


@pytest.mark.parametrize("time", [0.05, TIME + 1.7e9])
def test_spacing_and_time_stamps_give_the_same_waves(time):
    np.testing.assert_allclose(
        compute.cut_waves(SWELL, time).values, compute.cut_waves(SWELL, TIME).values, atol=1e-5
    )


@pytest.mark.parametrize("seed", range(3))
def test_waves_of_a_rough_record_end_at_zero_and_hold_their_energy(seed):
    waves = compute.cut_waves(np.random.default_rng(seed).normal(size=300), 0.5, points=2001)
    np.testing.assert_allclose(waves.values[:, [0, -1]], 0, atol=1e-10)
    np.testing.assert_allclose(
        waves.energy, np.trapezoid(waves.values**2, waves.grid) * waves.periods, rtol=1e-6
    )


@pytest.mark.parametrize(
    ("elevation", "time", "cause"),
    [
        (np.ones(20), 1, "no whole wave"),
        ([], 1, "no whole wave"),
        (SWELL, TIME[:-1], "must match"),
        (SWELL, TIME[::-1], "must rise"),
        (SWELL, 0, "must rise"),
        ([1, np.nan, -1], 1, r"elevation\[1\]"),
    ],
)
def test_bad_records_are_refused(elevation, time, cause):
    with pytest.raises(InputError, match=cause):
        compute.cut_waves(elevation, time)
