import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from fdawidgets import compute
from fdawidgets.compute import (
    BSplineBasis,
    Curves,
    FourierBasis,
    fit_components,
    fit_functions,
    fit_penalized,
)
from fdawidgets.core.messages import InputError

METHODS = {
    "components": fit_components,
    "penalized": fit_penalized,
    "reml": lambda curves, y: fit_penalized(curves, y, lam="reml"),
    "point": compute.fit_best_point,
    "final": lambda curves, y: compute.select_projections(curves, y, subsets=60, subset_size=3).final,
    "averaged": lambda curves, y: compute.select_projections(curves, y, subsets=60, subset_size=3).averaged,
}
every_method = pytest.mark.parametrize("fit", METHODS.values(), ids=METHODS)
T = np.linspace(2, 9, 2001)


def test_canadas_adjusted_r2(canada):
    found = [fit_components(*canada, count).adjusted_r2 for count in range(1, 6)]
    assert_allclose(found, [0.5033, 0.5397, 0.6908, 0.7285, 0.7604], atol=5e-5)


@pytest.mark.parametrize("by_components", [True, False])
def test_least_squares_matches_statsmodels(random_curves, by_components):
    curves, y = random_curves()
    functions = Curves(FourierBasis(3, curves.domain), np.eye(3))
    model = fit_components(curves, y, 3) if by_components else fit_functions(curves, y, functions)
    reference = sm.OLS(y, sm.add_constant(curves.inner(model.functions))).fit()
    assert_allclose([model.intercept, *model.weights], reference.params)
    assert_allclose([model.r2, model.adjusted_r2], [reference.rsquared, reference.rsquared_adj])
    assert_allclose(model.statsmodels.pvalues[list(model.labels)], reference.pvalues[1:])
    assert "too small" not in str(model.summary())


@pytest.mark.parametrize("seed", range(4))
def test_the_number_of_components_minimises_gcv_within_half_the_curves(random_curves, seed):
    curves, y = random_curves(seed, count=16, size=20)
    scores = [np.sum(fit_components(curves, y, k).residuals ** 2) / (16 - k - 1) ** 2 for k in range(1, 8)]
    assert fit_components(curves, y, "gcv").n_components == np.argmin(scores) + 1


@pytest.mark.parametrize("basis", [BSplineBasis(7, (2, 9)), FourierBasis(5, (2, 9))], ids=repr)
def test_the_penalized_fit_solves_equation_5_on_unit_scales(random_curves, basis):
    curves, y = random_curves()
    spread = np.sqrt(np.trapezoid(curves(T).var(axis=0, ddof=1), T) / 7)
    design = sm.add_constant(curves.coefficients @ curves.basis.inner(basis) / 7 / spread)
    inverse = np.linalg.inv(design.T @ design + 1e-4 * np.pad(basis.penalty, (1, 0)))
    hat = design @ inverse @ design.T
    model = fit_penalized(curves, y, basis).with_lam(1e-4)
    assert_allclose(model.fitted, hat @ y, atol=1e-5)
    assert_allclose(model.df, np.trace(hat), rtol=1e-6)
    assert_allclose(model.beta(T), basis(T) @ (inverse @ design.T @ y)[1:] / 7 / spread, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_more_basis_functions_than_curves_never_interpolate_silently(random_curves, seed):
    curves, y = random_curves(seed, count=12, size=30)
    assert fit_penalized(curves, y).df < 11.5
    model = fit_penalized(curves, y, lam="gcv")
    assert model.df <= 6
    assert model.gcv <= model.gcv_curve.gcv.min() * (1 + 1e-9)
    assert model.with_lam(10 ** model.gcv_curve.log_lams[0]).r2 < 1
    assert fit_components(curves, y, "gcv").df <= 6
    with pytest.raises(InputError, match="Raise λ"):
        fit_penalized(curves, y, lam=0)
    with pytest.raises(InputError, match="at most 10"):
        fit_components(curves, y, 11)
    with pytest.raises(InputError, match="at most 10"):
        fit_functions(curves, y, Curves(curves.basis, np.eye(30)))


def test_curves_with_equal_integrals_leave_the_level_of_beta_at_zero():
    rng = np.random.default_rng(0)
    grid = (np.arange(50) + 0.5) / 50
    values = rng.normal(size=(30, 50))
    curves = compute.smooth(300 + values - values.mean(axis=1, keepdims=True), grid, FourierBasis(7), lam=0)
    for lam in (None, "gcv"):
        assert abs(fit_penalized(curves, rng.normal(size=30), lam=lam).slope.coefficients[0, 0]) < 1e-6


@every_method
def test_the_area_under_the_product_is_the_prediction(random_curves, fit):
    model, new = fit(*random_curves()), random_curves(1, count=3)[0]
    expected = model.predict(new)
    assert_allclose(model.intercept + np.trapezoid(model.product(new, T), T), expected, atol=1e-3)
    assert_allclose(
        model.y.mean() + np.trapezoid(model.product(new, T, centred=True), T), expected, atol=1e-3
    )
    assert_allclose(model.to_frame()["fitted"], model.fitted)
    assert ("lower" in model.beta_frame()) == model.has_band
    assert len(repr(model)) < 100


@every_method
@pytest.mark.parametrize(
    ("domain", "scale", "shift"),
    [((2e4, 9e4), 1e6, 0), ((0, 1e-6), 1e-4, 0.7072), ((1.7e9, 1.7e9 + 7), 1, 0)],
)
def test_units_change_nothing(random_curves, fit, domain, scale, shift):
    curves, y = random_curves()
    plain = fit(curves, y)
    moved = fit(Curves(BSplineBasis(9, domain), curves.coefficients * scale + shift), y * scale + shift)
    assert moved.df == pytest.approx(plain.df, rel=1e-5)
    assert_allclose((moved.fitted - shift) / scale, plain.fitted, atol=1e-5)


@every_method
def test_shuffled_rows_and_a_series_give_the_same_fit_in_input_order(random_curves, fit):
    curves, y = random_curves()
    order = np.random.default_rng(0).permutation(40)
    assert_allclose(fit(curves[order], pd.Series(y)[order]).fitted, fit(curves, y).fitted[order], atol=1e-6)


@every_method
def test_a_constant_y_is_predicted_and_nothing_is_explained(random_curves, fit):
    model = fit(random_curves()[0], np.full(40, 0.1))
    assert_allclose(model.fitted, 0.1)
    assert model.r2 == 0


@every_method
@pytest.mark.parametrize(
    ("y", "cause"),
    [([1.0] * 39, "must match"), ([1.0] * 39 + [np.nan], r"y\[39\] is nan"), (None, "response")],
)
def test_a_bad_response_is_refused(random_curves, fit, y, cause):
    with pytest.raises(InputError, match=cause):
        fit(random_curves()[0], y)


def test_a_search_gets_no_band_and_a_warning_under_its_table(random_curves):
    search = compute.select_projections(*random_curves(), subsets=50)
    assert "p-values are too small" in str(search.final.summary())
    assert "p-values are too small" in search.final.summary().as_html()
    for model in (search.final, search.averaged, search.regress([0, 1])):
        with pytest.raises(InputError, match="too narrow"):
            model.band(T)
    assert "no p-values" in str(search.averaged.summary())


@every_method
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rank", [1, 2])
def test_curves_of_low_rank_get_no_degrees_of_freedom_from_rounding(fit, seed, rank):
    rng = np.random.default_rng(seed)
    amounts = rng.normal(size=(20, rank))
    curves = Curves(BSplineBasis(9), 5 + 1e-3 * amounts @ rng.normal(size=(rank, 9)))
    y = amounts[:, 0] + rng.normal(size=20)
    model = fit(curves, y)
    assert model.df <= rank + 1 + 1e-9
    assert 0 <= model.r2 <= sm.OLS(y, sm.add_constant(amounts)).fit().rsquared + 1e-9


def test_a_summary_keeps_the_digits_of_a_tiny_beta(random_curves):
    curves, y = random_curves()
    model = fit_penalized(curves, y * 1e-9)
    assert f"{model.beta(2):.4g}" in str(model.summary())


def test_a_basis_that_cannot_tell_the_curves_apart_is_refused():
    curves = Curves(FourierBasis(5), np.outer(np.arange(6), [0, 0, 0, 1, 1]))
    for fit in (fit_penalized, compute.select_projections):
        with pytest.raises(InputError, match="larger basis"):
            fit(curves, np.arange(6), FourierBasis(3))
