import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from fdawidgets import compute, datasets
from fdawidgets.compute import cross_validate, fit_penalized
from fdawidgets.core.messages import InputError


@pytest.fixture(scope="module")
def weather():
    data = datasets.canadian_weather()
    return data, compute.smooth(
        data.values, data.grid, compute.FourierBasis(21, data.domain), names=data.names
    )


@pytest.mark.parametrize(
    "fit", [fit_penalized, compute.fit_components, compute.fit_best_point, compute.select_projections]
)
def test_raw_measurements_predict_as_their_curves_do(weather, fit):
    data, curves = weather
    model = fit(curves, data.y)
    expected = model.predict(curves[:3])
    assert_allclose(model.predict(data.values[:3]), expected)
    assert_allclose(model.predict(data.values[0]), expected[:1])
    assert_allclose(model.predict(data.values[:3, 61::2], grid=data.grid[61::2]), expected, atol=0.15)


def test_one_station_without_two_months_barely_moves_the_cross_validation(weather):
    data, curves = weather
    values = data.values.copy()
    values[27, :61] = np.nan
    holed = compute.smooth(values, data.grid, curves.basis)
    expected = cross_validate(fit_penalized, curves, data.y).r2
    assert cross_validate(fit_penalized, holed, data.y, compute.assign_folds(curves)).r2 == pytest.approx(
        expected, abs=0.03
    )


def test_an_interval_allows_for_a_new_curves_holes():
    data = datasets.tecator()
    train = np.arange(len(data.y)) % 2 == 0
    model = fit_penalized(compute.smooth(data.values[train], data.grid), data.y[train])
    values, y = data.values[~train].copy(), data.y[~train]
    whole = np.ptp(model.prediction_interval(values), axis=0)
    values[:, 20:] = np.nan
    low, high = model.prediction_interval(values)
    assert np.mean((low < y) & (y < high)) >= 0.9
    assert np.mean(high - low) > 1.2 * whole.mean()


def test_tables_keep_names_and_dates(weather):
    data, curves = weather
    assert tuple(fit_penalized(curves, data.y).to_frame().index) == data.names
    assert tuple(cross_validate(fit_penalized, curves, data.y).to_frame().index) == data.names
    days = pd.date_range("2021-01-01", periods=365)
    dated = compute.smooth(data.values, days)
    model = fit_penalized(dated, data.y)
    assert model.beta_frame()["t"][0] == days[0]
    assert_allclose(model.band(days[[10, 20]]), model.band([10, 20]))
    assert "2021" in str(model.summary())
    assert_allclose(
        model.prediction_interval(data.values[:2, ::2], grid=days[::2]),
        model.prediction_interval(dated[:2]),
        0.05,
    )


def test_a_grid_is_asked_for_only_where_it_is_needed(random_curves):
    curves, y = random_curves()
    model, grid = fit_penalized(curves, y), np.linspace(2, 9, 30)
    assert_allclose(model.predict(curves(grid), grid=grid), model.fitted, atol=1e-3)
    with pytest.raises(InputError, match="giving their grid"):
        model.predict(curves(grid))
    with pytest.raises(InputError, match="smoothed already"):
        model.predict(curves, grid=grid)
