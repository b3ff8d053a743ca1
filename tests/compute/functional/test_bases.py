import numpy as np
import pytest
from scipy.integrate import quad_vec
from scipy.interpolate import BSpline

from fdawidgets.compute import BSplineBasis, FourierBasis, IndicatorBasis
from fdawidgets.core.messages import InputError

DOMAIN = (2.0, 9.0)
BASES = [
    FourierBasis(7, DOMAIN),
    BSplineBasis(8, DOMAIN),
    BSplineBasis(9, DOMAIN, 5),
    IndicatorBasis(3, DOMAIN),
]
BREAKS = np.unique([2 + 7 * k / pieces for pieces in (3, 4, 5) for k in range(1, pieces)])


def integral(function):
    return quad_vec(function, *DOMAIN, points=BREAKS, epsrel=1e-11)[0]


@pytest.mark.parametrize("left", BASES, ids=repr)
@pytest.mark.parametrize("right", BASES, ids=repr)
def test_inner_products_are_integrals(left, right):
    np.testing.assert_allclose(left.inner(right), integral(lambda t: left(t).T @ right(t)), atol=1e-10)


@pytest.mark.parametrize("basis", BASES[:3], ids=repr)
def test_the_penalty_is_the_squared_second_derivative_on_the_unit_interval(basis):
    expected = integral(lambda t: basis(t, 2).T @ basis(t, 2)) * 7**3
    np.testing.assert_allclose(basis.penalty, expected, atol=1e-9 * expected.max())


@pytest.mark.parametrize(("size", "degree"), [(3, 2), (4, 3), (11, 3), (12, 7)])
@pytest.mark.parametrize("order", range(5))
def test_b_splines_match_scipy_inside_and_past_the_domain(size, degree, order):
    knots = np.pad(np.linspace(*DOMAIN, size - degree + 1), degree, mode="edge")
    t = np.append(np.random.default_rng(0).uniform(1.8, 9.2, 200), DOMAIN)
    expected = BSpline(knots, np.eye(size), degree)(t, order) if order <= degree else np.zeros((len(t), size))
    np.testing.assert_allclose(BSplineBasis(size, DOMAIN, degree)(t, order), expected, atol=1e-11)


def test_the_indicator_penalty_sums_squared_differences():
    levels = np.array([1.0, 4.0, 2.0])
    assert levels @ BASES[3].penalty @ levels == 3**2 + 2**2


@pytest.mark.parametrize("basis", BASES, ids=repr)
@pytest.mark.parametrize("order", [1, 2])
def test_derivatives_match_differences(basis, order):
    t, h = np.array([2.3, 4.1, 8.8]), 1e-6
    expected = (basis(t + h, order - 1) - basis(t - h, order - 1)) / (2 * h)
    np.testing.assert_allclose(basis(t, order), expected, atol=1e-6)


@pytest.mark.parametrize("basis", BASES, ids=repr)
def test_the_orthonormalizer_is_symmetric_and_orthonormalizes(basis):
    root = basis.orthonormalizer
    np.testing.assert_allclose(root, root.T, atol=1e-12)
    np.testing.assert_allclose(root @ basis.gram @ root, np.eye(basis.size), atol=1e-10)
    assert len(basis.labels) == basis.size


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (0.1, 1.7e9)])
def test_a_point_on_a_break_stays_in_its_interval_in_any_units(scale, shift):
    t = np.arange(11) * scale + shift
    assert IndicatorBasis(10, (t[0], t[-1]))(t).argmax(axis=1).tolist() == [*range(10), 9]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: FourierBasis(6, DOMAIN), "Try 5 or 7"),
        (lambda: BSplineBasis(3, DOMAIN), "at least 4"),
        (lambda: IndicatorBasis(2.5, DOMAIN), "whole number"),
        (lambda: IndicatorBasis(10**6, DOMAIN), "at most 1000"),
        (lambda: IndicatorBasis(3, (1, 1)), "lower one first"),
        (lambda: BASES[0].inner(FourierBasis(7, (0, 1))), "domains"),
    ],
)
def test_bad_bases_are_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
