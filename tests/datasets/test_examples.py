import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets import InputError, datasets
from fdawidgets.datasets import CurveData, PointData, simulate


def test_bundled_points():
    crash, titanium = datasets.mcycle(), datasets.titanium()
    assert (len(crash.x), crash.x[0], crash.x[-1], crash.y.min()) == (133, 2.4, 57.6, -134)
    assert_array_equal(titanium.x, np.arange(595, 1076, 10))


@pytest.mark.parametrize(
    ("name", "shape", "domain", "first_y"),
    [
        ("canadian_weather", (35, 365), (0, 365), np.log10(1480.8)),
        ("growth", (93, 31), (1, 18), 0),
        ("tecator", (193, 100), (850, 1050), 22.5),
        ("gasoline", (60, 401), (900, 1700), 85.3),
    ],
)
def test_bundled_curves(name, shape, domain, first_y):
    data = getattr(datasets, name)()
    assert (data.values.shape, data.domain, data.y[0]) == (shape, domain, first_y)
    assert len(np.unique(data.values, axis=0)) == len(set(data.names)) == shape[0]
    assert len(repr(data)) < 160


def test_growth_names_tell_sex():
    data = datasets.growth()
    assert_array_equal([name.startswith("Girl") for name in data.names], data.y)
    assert data.y.sum() == 54


def test_every_file_is_credited():
    credits = (datasets.bundled.FILES / "CREDITS.md").read_text("utf-8")
    assert all(f"## {path.name}" in credits for path in datasets.bundled.FILES.glob("*.csv"))
    assert "as long as this permission note is attached" in credits


@pytest.mark.parametrize("name", datasets.SIMULATED)
def test_simulations_are_seeded_and_know_their_truth(name):
    exact = simulate(name, noise=0, random_x=True)
    assert_array_equal(exact.y, pickle.loads(pickle.dumps(exact)).truth(exact.x))
    assert np.diff(exact.x).min() > 0 and np.diff(exact.x).std() > 1e-3
    assert_array_equal(simulate(name, seed=1).y, simulate(name, seed=1).y)
    assert (simulate(name, seed=1).y != simulate(name, seed=2).y).all()


@pytest.mark.parametrize("correlation", [0, 0.8, -0.5])
def test_noise_has_the_size_and_correlation_asked_for(correlation):
    data = simulate("smooth", 50_000, 0.3, correlation=correlation)
    errors = data.y - np.sin(2 * np.pi * data.x)
    assert_allclose(
        [errors.std(), np.corrcoef(errors[1:], errors[:-1])[0, 1]], [0.3, correlation], atol=0.015
    )


@pytest.mark.parametrize(
    "wrong", [{"name": "wiggle"}, {"n": 1}, {"noise": -1}, {"correlation": 1}, {"seed": 0.5}]
)
def test_bad_simulations(wrong):
    with pytest.raises(InputError, match=f"^{next(iter(wrong))} is"):
        simulate(**{"name": "bump", **wrong})


def test_waves_run_from_one_down_crossing_to_the_next():
    sea = datasets.waves()
    assert sea.values.shape == (865, 101) and "simulated" in sea.title
    assert_allclose(sea.values[:, [0, -1]], 0, atol=1e-6)
    assert sea.values[:, 25].mean() < 0 < sea.values[:, 75].mean() and sea.y.min() > 0
    heights = np.sort(np.ptp(sea.values, axis=1))
    assert heights[-865 // 3 :].mean() == pytest.approx(2, rel=0.1)


def test_containers_hold_locked_copies_and_hash_by_identity():
    x = np.arange(3.0)
    data = PointData(x, x)
    x[0] = 9
    assert data.x[0] == 0 and not data.x.flags.writeable
    assert len({data, data, PointData(data.x, data.y)}) == 2
    assert CurveData([[1, 2]], [3, 4]).domain == (3, 4)
    for wrong in ({"grid": [4, 3]}, {"names": ("a", "b")}, {"domain": (3.5, 5)}):
        with pytest.raises(InputError):
            CurveData(**{"values": [[1, 2]], "grid": [3, 4], **wrong})


def test_examples_load_without_pandas():
    code = "import sys, fdawidgets.datasets as d; d.growth(); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_cd4_is_sparse():
    data = datasets.cd4()
    assert (data.values.shape, data.domain, data.y) == ((366, 61), (-18, 42), None)
    assert np.count_nonzero(~np.isnan(data.values)) == 1888
    assert (np.nanmin(data.values), np.nanmax(data.values)) == (10, 3184)
