import numpy as np
import pytest

from fdawidgets import compute, datasets

T = np.linspace(0, 1, 50)
SHAPES = np.sqrt(2) * np.sin(np.pi * np.outer([1, 2, 3], T))


@pytest.fixture(scope="module")
def sparse():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1000, 3)) * [2, 1, 0.5] @ SHAPES + rng.normal(0, 0.7, (1000, 50))
    return compute.smooth(compute.thin(values, 3), T)


def test_three_points_a_curve_give_the_true_variances(sparse):
    shrunk = compute.fpca(compute.Curves(sparse.basis, sparse.coefficients)).variances
    assert compute.fpca(sparse).variances[:3] == pytest.approx([4, 1, 0.25], rel=0.2)
    assert shrunk[1] < 0.75


def test_curves_and_components_give_one_covariance_and_rebuild_exactly(sparse):
    pca = compute.fpca(sparse)
    assert pca.covariance(T) == pytest.approx(sparse.covariance(T), abs=1e-8)
    assert pca.rebuild(pca.rank)(T) == pytest.approx(sparse(T), abs=1e-5)
    assert pca.scores_of(sparse) == pytest.approx(pca.scores, abs=1e-8)


def test_response_shares_add_up_where_scores_are_correlated(sparse):
    pca, y = compute.fpca(sparse[:30]), sparse[:30](0.3) + np.cos(np.arange(30))
    squares = np.linalg.lstsq(np.column_stack([np.ones(30), pca.scores[:, :3]]), y)[1][0]
    assert compute.response_shares(pca, y)[:3].sum() == pytest.approx(1 - squares / (30 * y.var()))
    few = compute.response_shares(compute.fpca(sparse[:4]), y[:4])
    assert few.sum() == pytest.approx(1, abs=1e-3)


def test_the_gap_between_covariances_is_that_of_their_surfaces():
    data = datasets.canadian_weather()
    curves = compute.smooth(data.values, data.grid, compute.FourierBasis(9, data.domain))
    some, whole = compute.fpca(curves[:9]), compute.fpca(curves)
    gaps = some.covariance(data.grid) - whole.covariance(data.grid)
    expected = np.linalg.norm(gaps) / np.linalg.norm(whole.covariance(data.grid))
    assert compute.covariance_gap(some, whole) == pytest.approx(expected)
    assert whole.covariance(T, n_components=2) == pytest.approx(compute.fpca(curves, 2).covariance(T))


def test_thinning_keeps_real_measurements_and_is_nested():
    values = np.arange(40.0).reshape(4, 10)
    values[0, 2:] = np.nan
    few, more = (~np.isnan(compute.thin(values, points, seed=1)) for points in (3, 6))
    assert few.sum(axis=1).tolist() == [2, 3, 3, 3]
    assert more[few].all()
    assert np.array_equal(compute.thin(values, 99), values, equal_nan=True)
