import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from fdawidgets import compute, datasets, estimators
from fdawidgets.estimators import (
    FunctionalClassifier,
    FunctionalPCA,
    FunctionalRegressor,
    ProjectionRegressor,
    SplineRegressor,
)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", estimators.__all__)
def test_it_passes_the_checks_of_scikit_learn(name):
    outcomes = check_estimator(getattr(estimators, name)(), on_fail=None)
    assert {
        each["check_name"]: repr(each["exception"]) for each in outcomes if each["status"] == "failed"
    } == {}
    assert sum(each["status"] == "passed" for each in outcomes) > 35


@pytest.fixture(scope="module")
def growth():
    data = datasets.growth()
    frame = pd.DataFrame(data.values, index=data.names, columns=[f"age {age}" for age in data.grid])
    return frame, data.grid, compute.smooth(data.values, data.grid)


def test_the_estimators_give_the_numbers_of_compute(growth):
    (frame, grid, curves), y = growth, datasets.growth().y
    for estimator, fit in (
        (FunctionalRegressor(grid=grid), compute.fit_penalized),
        (FunctionalRegressor(n_components=3, grid=grid), lambda *data: compute.fit_components(*data, 3)),
        (ProjectionRegressor(grid=grid), compute.select_projections),
        (FunctionalClassifier(grid=grid), compute.fit_classifier),
    ):
        np.testing.assert_allclose(
            estimator.fit(frame, y).predict(frame), fit(curves, y).predict(curves), atol=1e-7
        )


def test_components_in_a_pipeline_are_the_regression_on_components(growth):
    (frame, grid, curves), y = growth, datasets.growth().y
    pipeline = make_pipeline(FunctionalPCA(3, grid=grid), LinearRegression()).set_output(transform="pandas")
    np.testing.assert_allclose(
        pipeline.fit(frame, y).predict(frame), compute.fit_components(curves, y, 3).fitted, atol=1e-7
    )
    scores = pipeline[0].transform(frame)
    assert (list(scores.columns), scores.index[0]) == ([f"functionalpca{k}" for k in range(3)], "Boy 1")
    assert np.abs(pipeline[0].inverse_transform(scores) - frame.to_numpy()).mean() < 1.5


def test_a_grid_search_takes_a_dataframe_with_holes_and_text_labels(growth):
    frame, grid, _curves = growth
    holed, sex = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1), frame.index.str[0]
    search = GridSearchCV(FunctionalClassifier(grid=grid), {"lam": [1e-6, 1e3]}, cv=3, error_score="raise")
    assert (search.fit(holed, sex).best_params_, search.best_score_ > 0.9) == ({"lam": 1e-6}, True)


def test_a_spline_cross_validates_as_in_compute():
    data, folds = datasets.mcycle(), KFold(3, shuffle=True, random_state=0)
    frame = pd.DataFrame({"other": 0, "time": data.x})
    held_out = cross_val_predict(SplineRegressor("spline", column=1), frame, data.y, cv=folds)
    np.testing.assert_allclose(
        held_out, compute.cross_validate(compute.fit_spline, data.x, data.y, folds).predictions
    )
