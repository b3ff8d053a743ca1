"""`fit_effects`: against statsmodels and Student's t, by simulation, and on awkward input."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fdawidgets import InputError, compute, datasets

BASIS, T = compute.BSplineBasis(8, (0, 1)), np.linspace(0, 1, 40)
STATIONS = datasets.canadian_stations()


def noise(count, seed=0):
    return compute.Curves(BASIS, np.random.default_rng(seed).normal(size=(count, BASIS.size)))


def test_at_each_t_it_is_least_squares():
    from statsmodels.regression.linear_model import OLS

    curves, frame = compute.smooth(STATIONS.values, STATIONS.grid), pd.DataFrame(dict(STATIONS.covariates))
    design = np.column_stack([np.ones(35), pd.get_dummies(frame.region, drop_first=True), frame.latitude])
    reference = OLS(curves(20.0), design).fit()
    for covariates in (STATIONS.covariates, frame, design[:, 1:]):
        fit = compute.fit_effects(curves, covariates)
        np.testing.assert_allclose(fit.effects(20.0), reference.params)
        np.testing.assert_allclose(fit.residuals(20.0), reference.resid, atol=1e-9)
        np.testing.assert_allclose(fit.predict(covariates)(20.0), reference.fittedvalues)
    fit = compute.fit_effects(curves, frame)
    assert fit.names == (
        "intercept",
        "region: Atlantic",
        "region: Continental",
        "region: Pacific",
        "latitude",
    )
    one = fit.predict({"latitude": frame.latitude[0], "region": "Atlantic"})
    np.testing.assert_allclose(one(20.0), reference.fittedvalues[:1])
    rows = fit.to_frame([20, 30]).query("effect == 'latitude'")
    np.testing.assert_allclose([rows.lower, rows.upper], fit.band("latitude", [20, 30]))


def test_for_flat_curves_the_band_is_students_interval():
    first, heights = np.arange(12) < 6, np.tile([-1.0, 1.0], 6) + np.repeat([3, 0], 6)
    fit = compute.fit_effects(compute.Curves(BASIS, np.outer(heights, np.ones(8))), first)
    interval = stats.ttest_ind(heights[first], heights[~first]).confidence_interval(0.9)
    np.testing.assert_allclose(np.ravel(fit.band(1, 0.3, 0.9)), interval, rtol=1e-5)
    assert fit.where("z1") == [(0, 1)]
    assert fit.r2 == pytest.approx(np.corrcoef(first, heights)[0, 1] ** 2)


def test_the_band_holds_the_whole_curve_with_a_small_noisy_group():
    small = np.arange(40) < 8
    fits = (compute.fit_effects(noise(40, seed) * np.where(small, 3, 1), small) for seed in range(200))
    assert 0.93 <= np.mean([not fit.where(1) for fit in fits]) < 1


def test_rounding_is_no_effect():
    fit = compute.fit_effects(compute.Curves(BASIS, np.full((9, 8), 0.1)), np.arange(9.0))
    assert (fit.r2, fit.where(1)) == (0, [])


def test_holes_do_not_shrink_an_effect():
    rng, first = np.random.default_rng(0), np.arange(300) < 150
    values = noise(300)(T) + 2 * np.outer(first, BASIS(T)[:, -1]) + rng.normal(0, 0.05, (300, 40))
    values[rng.uniform(size=300) < 0.6, 25:] = np.nan
    curves = compute.smooth(values, T, BASIS)
    low, high = compute.fit_effects(curves, first).band(1, 1.0)
    assert curves(1.0)[first].mean() - curves(1.0)[~first].mean() < low[0] < 2 < high[0]


@pytest.mark.parametrize(
    ("covariates", "cause"),
    [
        (None, "no covariates"),
        ([1, 2], "must match"),
        ({"dose": np.ones(6)}, "dose is constant"),
        ({"a": np.arange(6), "b": 2 * np.arange(6)}, "b is constant, or follows"),
        ({"site": list("aaaaab")}, "Curve 6 alone"),
        ({"site": list("abcdef")}, "at least 8 curves"),
        ({"site": np.array(["a", "", "a", "b", "b", "b"])}, "no value for curve 2"),
    ],
)
def test_bad_covariates_are_explained(covariates, cause):
    with pytest.raises(InputError, match=cause):
        compute.fit_effects(noise(6), covariates)
