"""The default fits predict well, and their bands and intervals cover."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize

from fdawidgets import compute, datasets
from fdawidgets.compute import BSplineBasis, Curves, cross_validate, fit_components, fit_penalized
from fdawidgets.compute.regression.posterior import ANY_SHAPE, Posterior
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.messages import InputError


@pytest.fixture(scope="module")
def weather():
    """Canada as the widgets open it."""
    data = datasets.canadian_weather()
    return compute.smooth(data.values, data.grid, compute.FourierBasis(21, data.domain)), data.y


@pytest.mark.parametrize("fit", [fit_penalized, fit_components, compute.select_projections])
def test_canada_cross_validates_near_its_best(weather, fit):
    assert cross_validate(fit, *weather).r2 > 0.55


def test_gcv_by_name_still_fails_on_canada(weather):
    assert cross_validate(lambda *data: fit_penalized(*data, lam="gcv"), *weather).r2 == pytest.approx(
        0.34, abs=0.01
    )
    assert cross_validate(lambda *data: fit_components(*data, "gcv"), *weather).r2 < 0.3


def test_a_fit_says_how_it_was_chosen_and_the_average_has_a_place_on_the_path(weather):
    model = fit_penalized(*weather)
    assert [model.with_lam(lam).chosen_by for lam in (None, "gcv", "reml", 1)] == [
        "average",
        "gcv",
        "reml",
        "given",
    ]
    assert [fit_components(*weather, k).chosen_by for k in (None, "gcv", 2)] == ["average", "gcv", "given"]
    assert model.with_lam(model.lam).df == pytest.approx(model.df, abs=0.02)
    assert model.gcv == pytest.approx(np.sum(model.residuals**2) / (1 - model.df / 35) ** 2)
    for fit in (lambda: model.with_lam("aic"), lambda: fit_components(*weather, "reml")):
        with pytest.raises(InputError, match="choose one of"):
            fit()


def test_the_average_equals_a_naive_mixture_of_ridge_regressions(random_curves):
    curves, y = random_curves(count=7, size=9)
    priors = Sample.of(curves, y).priors(curves.basis)
    contrasts = linalg.helmert(7)
    x, centred = contrasts @ curves.inner(priors.functions), contrasts @ y
    logs, means, seconds = [], [], []
    for shape, scales, lams in zip(ANY_SHAPE, priors.scales, priors.lams, strict=True):
        _u, spreads, turn = np.linalg.svd(x * scales)
        root = scales[:, None] * turn.T
        if shape.levelled:
            root[:, :3] *= spreads[3] / spreads[:3]
        for lam in lams:
            prior = root @ root.T / lam
            marginal = np.eye(6) + x @ prior @ x.T
            gain, signal = prior @ np.linalg.solve(marginal, x).T, (np.trace(marginal) - 6) / 6
            squares = centred @ np.linalg.solve(marginal, centred)
            likelihood = -3 * np.log(squares) - np.linalg.slogdet(marginal)[1] / 2
            logs.append(
                likelihood / 2 + np.log(signal**0.5 / (1 + signal) ** 0.75 / (5 if shape.levelled else 1))
            )
            means.append(gain @ centred)
            seconds.append(np.diag(prior - gain @ x @ prior) * squares / 6 + means[-1] ** 2)
    weights = np.exp(logs - np.max(logs)) / np.exp(logs - np.max(logs)).sum()
    mean, posterior = weights @ means, Posterior(priors)
    assert_allclose(contrasts @ fit_penalized(curves, y).fitted, x @ mean)
    assert_allclose(posterior.variance(np.eye(9)), weights @ seconds - mean**2, rtol=1e-4)


def test_reml_maximises_the_restricted_likelihood(random_curves):
    curves, y = random_curves()
    spread = np.sqrt(np.sum(compute.fpca(curves).variances) / 7)
    design = np.column_stack([np.ones(40), curves.coefficients @ curves.basis.gram / 7 / spread])
    penalty = np.pad(curves.basis.penalty, (1, 0))

    def deviance(log_lam):
        normal = design.T @ design + np.exp(log_lam) * penalty
        squares = y @ y - y @ design @ np.linalg.solve(normal, design.T @ y)
        return (40 - 3) * np.log(squares) + np.linalg.slogdet(normal)[1] - 7 * log_lam

    best = optimize.minimize_scalar(deviance, bounds=(-25, 0)).x
    assert fit_penalized(curves, y, lam="reml").lam == pytest.approx(np.exp(best), rel=1e-3)


def test_a_response_that_hides_in_a_small_component_is_found():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(240, 30))
    curves = Curves(
        compute.FourierBasis(31), scores * 0.5 ** np.arange(30) @ np.linalg.qr(rng.normal(size=(31, 30)))[0].T
    )
    y = scores[:, 11] + 0.5 * rng.normal(size=240)
    assert np.mean((fit_penalized(curves[:40], y[:40]).predict(curves[40:]) - y[40:]) ** 2) < 0.6


def test_averaged_projections_do_not_underfit_a_precise_response():
    rng = np.random.default_rng(0)
    curves = Curves(BSplineBasis(25), rng.normal(size=(200, 25)).cumsum(axis=1))
    y = curves.coefficients @ rng.normal(size=25) + 0.1 * rng.normal(size=200)
    search = compute.select_projections(curves[:100], y[:100])
    averaged, plain = (
        np.mean((fit.predict(curves[100:]) - y[100:]) ** 2) for fit in (search, search.plain_average)
    )
    assert averaged < 2 * 0.1**2
    assert plain > 6 * averaged


@pytest.mark.parametrize("shape", [lambda u: np.sin(2 * np.pi * u), lambda u: np.exp(-100 * (u - 0.4) ** 2)])
@pytest.mark.parametrize(("load", "size"), [(datasets.canadian_weather, 21), (datasets.gasoline, 40)])
def test_every_band_covers_a_smooth_beta(load, size, shape):
    data = load()
    curves = compute.smooth(data.values, data.grid, BSplineBasis(size, data.domain))
    t, beta = np.linspace(*data.domain, 201), shape(np.linspace(0, 1, 201))
    signal, covered = np.trapezoid(curves(t) * beta, t), []
    for noise in np.random.default_rng(0).normal(size=(8, len(signal))):
        y = signal + noise * signal.std() / 3
        fits = [*map(fit_penalized(curves, y).with_lam, (None, "gcv", 10)), fit_components(curves, y, 3)]
        covered.append([np.abs(beta - fit.beta(t)) <= fit.band(t)[1] - fit.beta(t) for fit in fits])
    assert np.mean(covered, axis=(0, 2)).min() >= 0.9


def test_a_band_narrows_to_beta_when_the_data_determine_it():
    rng = np.random.default_rng(0)
    curves, t = Curves(BSplineBasis(20), rng.normal(size=(2000, 20))), np.linspace(0.1, 0.9, 50)
    grid = np.linspace(0, 1, 401)
    y = np.trapezoid(curves(grid) * np.sin(6 * grid), grid) + 0.02 * rng.normal(size=2000)
    low, high = fit_penalized(curves, y).band(t)
    assert np.mean((low < np.sin(6 * t)) & (np.sin(6 * t) < high)) >= 0.9
    assert (high - low).max() < 0.15


@pytest.mark.parametrize("related", [True, False])
def test_prediction_intervals_cover_without_waste_after_any_search(random_curves, related):
    covered, widths = [], []
    for seed in range(12):
        curves, y = random_curves(seed, count=130, size=20)
        y = y if related else np.random.default_rng(99 + seed).normal(size=130)
        search = compute.select_projections(curves[:30], y[:30], subsets=200)
        others = [fit(curves[:30], y[:30]) for fit in (fit_penalized, fit_components, compute.fit_best_point)]
        limits = [fit.prediction_interval(curves[30:]) for fit in (search, search.final, *others)]
        covered.append([(low < y[30:]) & (y[30:] < high) for low, high in limits])
        widths.append(np.mean(limits[2][1] - limits[2][0]))
    assert np.mean(covered, axis=(0, 2)).min() >= 0.9
    assert np.mean(widths) < (9 if related else 5)


def test_the_best_point_is_the_most_correlated_one(random_curves):
    curves, _y = random_curves()
    y = 3 * curves(4.1) + np.random.default_rng(1).normal(size=40) / 100
    model = compute.fit_best_point(curves, y)
    assert (model.place, model.df, model.has_band) == (pytest.approx(4.1), 2, False)
    assert model.r2 == pytest.approx(np.corrcoef(curves(4.1), y)[0, 1] ** 2)
    new = Curves(compute.FourierBasis(5, (2, 9)), np.eye(5))
    assert_allclose(model.predict(new), np.polyval(np.polyfit(curves(4.1), y, 1), new(4.1)))
    assert cross_validate(compute.fit_best_point, curves, y).r2 > 0.99
