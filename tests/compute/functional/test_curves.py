"""Names, arithmetic and derivatives of curves."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from fdawidgets import compute
from fdawidgets.compute import BSplineBasis, Curves, FourierBasis, IndicatorBasis
from fdawidgets.core.messages import InputError

T = np.linspace(2, 7, 23)
BASES = [FourierBasis(7, (2, 7)), BSplineBasis(7, (2, 7), knots=[2.1, 3, 6]), IndicatorBasis(7, (2, 7))]


def some(basis, count=4):
    coefficients = np.random.default_rng(0).normal(size=(count, 7))
    return Curves(basis, coefficients, names=[f"c{row}" for row in range(count)])


@pytest.mark.parametrize("basis", BASES, ids=repr)
@pytest.mark.parametrize("order", range(5))
def test_a_derivative_is_exact(basis, order):
    curves = some(basis)
    assert_allclose(curves.derivative(order)(T), curves(T, order), atol=1e-7)
    assert curves.derivative(order).names == curves.names


@pytest.mark.parametrize("basis", BASES[:2], ids=repr)
@pytest.mark.parametrize("order", [1, 2, 3])
def test_derivatives_have_components_and_predict(basis, order):
    slopes = some(basis, 40).derivative(order)
    y = compute.fpca(slopes).scores[:, 0]
    assert compute.fit_components(slopes, y, 1).r2 == pytest.approx(1)
    assert compute.fit_penalized(slopes, y).r2 > 0.99


@pytest.mark.parametrize("basis", BASES, ids=repr)
def test_arithmetic_acts_on_the_values_and_keeps_the_names(basis):
    curves, weights = some(basis), np.arange(4.0)
    values = curves(T)
    for found, expected in [
        (curves - curves.mean(), values - values.mean(axis=0)),
        (curves[0] + curves, values[0] + values),
        (3 - np.float64(2) * curves / 4, 3 - values / 2),
        (weights * -curves + 1, 1 - weights[:, None] * values),
    ]:
        assert_allclose(found(T), expected, atol=1e-12)
        assert found.names == curves.names


def test_a_frames_labels_name_the_curves_everywhere():
    frame = pd.DataFrame(some(BASES[0])(T), index=list("wxyz"), columns=T).astype("Float64")
    frame.iloc[1, 3] = pd.NA
    curves = compute.smooth(frame)
    assert_allclose(curves.grid, T)
    assert curves[["z", "w"]].names == curves[[3, 0]].with_lam(1).names == ("z", "w")
    assert len(curves[1:].measured("x")[0]) == len(T) - 1
    assert list(curves.to_frame().columns) == list("twxyz")
    assert compute.fpca(curves).to_frame().index.equals(frame.index)
    assert compute.fpca(curves).rebuild(1).names == curves.names


def test_the_covariance_surface_is_that_of_the_values():
    curves = some(BASES[1], 9)
    expected = np.cov(curves(T).T)
    assert_allclose(curves.covariance(T), expected, atol=1e-12)
    assert_allclose(compute.fpca(curves).covariance(T[:3], T), expected[:3], atol=1e-10)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda curves: curves["nobody"], "No curve is named nobody"),
        (lambda curves: curves + curves[:2], "cannot be paired"),
        (lambda curves: curves + some(BASES[1]), "one basis"),
        (lambda curves: curves / 0, "zero"),
        (lambda curves: Curves(curves.basis, curves.coefficients, names=["a"]), "1 names for 4"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call(some(BASES[0]))
