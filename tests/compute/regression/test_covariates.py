from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from fdawidgets import compute
from fdawidgets.compute import cross_validate, fit_components, fit_penalized
from fdawidgets.compute.regression import sample
from fdawidgets.core.messages import InputError

FITS = [fit_penalized, fit_components, partial(compute.select_projections, subsets=50)]


@pytest.fixture
def data(random_curves):
    curves, y = random_curves(count=60)
    rng = np.random.default_rng(5)
    frame = pd.DataFrame({"age": curves(4.0) + rng.normal(size=60), "site": rng.choice(["a", "b", "c"], 60)})
    return curves, y + 4 * frame["age"].to_numpy() + 10 * (frame["site"] == "c").to_numpy(), frame


def test_least_squares_models_match_statsmodels(data):
    curves, y, frame = data
    numbers = pd.get_dummies(frame, drop_first=True).to_numpy(float)
    search = compute.select_projections(curves, y, subsets=30, covariates=frame)
    point = compute.fit_best_point(curves, y, covariates=frame)
    for model in (fit_components(curves, y, 3, covariates=frame), search.final, point):
        reference = sm.OLS(y, sm.add_constant(np.hstack([curves.inner(model.functions), numbers]))).fit()
        assert_allclose(
            [model.intercept, *model.weights, *model.covariate_effects.values()], reference.params
        )
        assert_allclose(model.adjusted_r2, reference.rsquared_adj)
        assert_allclose(model.predict(curves, covariates=frame[["site", "age"]]), reference.fittedvalues)
        assert list(model.statsmodels.params.index[-3:]) == ["age", "site: b", "site: c"]
    assert search.subset_scores[0] == pytest.approx(
        search.regress(search.members[0][search.kept[0]]).adjusted_r2
    )
    whole = fit_penalized(curves, y, lam=0, covariates=frame)
    assert (whole.df, whole.r2) == pytest.approx((13, search.full_r2))


@pytest.mark.parametrize("fit", FITS)
def test_covariates_reach_every_fold_and_interval(data, fit):
    curves, y, frame = data
    frame.loc[0, "site"] = "rare"
    assert cross_validate(fit, curves, y, covariates=frame).mse < cross_validate(fit, curves, y).mse / 5
    low, high = fit(curves[:40], y[:40], covariates=frame[:40]).prediction_interval(
        curves[40:], covariates=frame[40:]
    )
    assert np.mean((low < y[40:]) & (y[40:] < high)) >= 0.85
    assert np.mean(high - low) < 8


def test_effects_have_intervals_and_a_place_in_the_summary(data):
    curves, y, frame = data
    model = fit_penalized(curves, y, covariates=frame)
    effects = model.covariate_frame()
    assert ((effects["lower"] < [4, 0, 10]) & (effects["upper"] > [4, 0, 10])).all()
    assert "site: c" in str(model.summary())
    assert model.statsmodels is None
    for row in (frame.iloc[3], frame.iloc[3:4], list(frame.iloc[3]), dict(frame.iloc[3])):
        assert model.predict(curves[3], covariates=row) == pytest.approx(model.fitted[3])


def test_constant_and_repeated_covariates_cost_nothing(data):
    curves, y, frame = data
    age = frame["age"].to_numpy()
    alone = fit_penalized(curves, y, covariates=age)
    padded = fit_penalized(curves, y, covariates=np.column_stack([age, 1e6 * age, np.full(60, 0.1)]))
    assert_allclose([padded.df, *padded.fitted], [alone.df, *alone.fitted])


@pytest.mark.parametrize(
    ("path", "fit"), [(compute.component_path, fit_components), (compute.penalized_path, fit_penalized)]
)
def test_paths_take_covariates_and_groups(data, path, fit):
    curves, y, frame = data
    options = {"covariates": frame, "groups": np.arange(60) // 4}
    found = path(curves, y, **options)
    one = partial(fit, **{found.parameter: found.settings[3]})
    assert found.cv_r2[3] == pytest.approx(cross_validate(one, curves, y, **options).r2)
    assert found.df[3] == pytest.approx(one(curves, y, covariates=frame).df)


@pytest.mark.parametrize("fit", [*FITS, partial(fit_penalized, lam="gcv")])
def test_a_tall_sample_is_condensed_without_loss(random_curves, monkeypatch, fit):
    (curves, y), covariates = random_curves(count=300), np.sin(np.arange(300))
    direct = fit(curves, y, covariates=covariates).prediction_interval(curves, covariates=covariates)
    monkeypatch.setattr(sample, "_TALL", 0)
    monkeypatch.setattr(sample, "_BLOCK", 1)
    assert_allclose(
        fit(curves, y, covariates=covariates).prediction_interval(curves, covariates=covariates), direct
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda frame: None, "needs these covariates for each curve: age, site"),
        (lambda frame: frame[["age"]], "needs these covariates"),
        (lambda frame: frame[:5], "5 rows"),
        (lambda frame: frame.assign(site="d"), "knows only a, b, c"),
        (lambda frame: frame.assign(age="old"), "age must hold numbers"),
        (lambda frame: frame.assign(age=np.nan), "age has no value for curve 1"),
    ],
)
def test_bad_covariates_are_refused(data, change, cause):
    curves, y, frame = data
    with pytest.raises(InputError, match=cause):
        fit_penalized(curves, y, covariates=frame).predict(curves, covariates=change(frame))


def test_a_covariate_that_names_each_curve_is_refused(data):
    with pytest.raises(InputError, match="fewer covariates"):
        fit_penalized(*data[:2], covariates=[f"id{k}" for k in range(60)])
