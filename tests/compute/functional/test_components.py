import numpy as np
import pytest
from numpy.testing import assert_allclose

from fdawidgets.compute import BSplineBasis, Curves, FourierBasis, fpca, smooth
from fdawidgets.core.messages import InputError


def test_canadas_shares_of_variance(canada):
    assert_allclose(
        fpca(canada[0], 5).variance_ratio, [0.89209, 0.08487, 0.01796, 0.00425, 0.00083], atol=5e-6
    )


@pytest.mark.parametrize("seed", range(3))
def test_components_are_orthonormal_and_their_scores_uncorrelated(random_curves, seed):
    curves, _y = random_curves(seed)
    found = fpca(curves, 4)
    assert_allclose(found.components.inner(found.components), np.eye(4), atol=1e-12)
    assert_allclose(np.cov(found.scores.T), np.diag(found.variances), atol=1e-10)
    assert_allclose(found.scores_of(curves), found.scores, atol=1e-10)
    assert (found.components.coefficients @ curves.basis.integrals > 0).all()


def test_row_order_changes_nothing_even_where_integrals_and_sizes_tie():
    rng = np.random.default_rng(0)
    curves = Curves(FourierBasis(3), rng.normal(size=(20, 1)) * [0, 1, -1])
    expected = fpca(curves).components.coefficients
    for _trial in range(10):
        assert_allclose(fpca(curves[rng.permutation(20)]).components.coefficients, expected, atol=1e-12)


def test_rebuilding_runs_from_the_mean_to_the_curves(random_curves):
    curves, _y = random_curves()
    found = fpca(curves)
    assert_allclose(found.rebuild(0).coefficients[7], curves.coefficients.mean(axis=0))
    assert_allclose(found.rebuild(found.rank).coefficients, curves.coefficients)
    assert_allclose(found.scores_of(found.build([1, -2]))[0, :3], [1, -2, 0], atol=1e-10)
    assert_allclose(found.scores_of(found.mode(1))[:, 1], np.array([2, -2]) * found.scores[:, 1].std(ddof=1))
    assert_allclose(found.to_frame()["PC2"], found.scores[:, 1])


def test_scores_of_curves_in_another_basis(canada):
    curves, t = canada[0], np.linspace(0, 365, 400)
    found = fpca(curves, 3)
    assert_allclose(
        found.scores_of(smooth(curves(t), t, BSplineBasis(60, (0, 365)), 0)), found.scores, atol=1e-4
    )


def test_few_curves_have_few_components(random_curves):
    curves, _y = random_curves(count=4)
    assert repr(fpca(curves)) == "Components(3 of 3, 100.0% of the variance)"
    with pytest.raises(InputError, match="at most 3"):
        fpca(curves, 4)
    with pytest.raises(InputError, match="all the same"):
        fpca(curves[[0, 0, 0]])
    with pytest.raises(InputError, match=r"compute\.smooth"):
        fpca(curves.coefficients)


@pytest.mark.parametrize("decades", [0, 2, 2.9, 3.1, 5, 8])
def test_many_curves_keep_their_smallest_variances(decades):
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(9, 9)))[0]
    coefficients = rng.normal(size=(200, 9)) * np.logspace(0, -decades, 9) @ turn
    spreads = np.linalg.svd(coefficients - coefficients.mean(axis=0), compute_uv=False)
    components = fpca(Curves(FourierBasis(9), coefficients))
    assert_allclose(components.variances, spreads**2 / 199, rtol=1e-7)
    assert_allclose(np.corrcoef(components.scores.T), np.eye(9), atol=1e-9)
