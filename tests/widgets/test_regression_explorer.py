import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.models.regression import RegressionModel

STATES = [
    {},
    {"lam": 1e-4, "curve": 7, "shuffle": True},
    {"method": "components", "n_components": 4, "dataset": "tecator", "fold_seed": 2},
    {"method": "components", "n_components": None},
    {"method": "projections", "seed": 4},
    {"method": "projections", "averaged": True, "basis": "indicator", "size": 12},
]


@pytest.mark.parametrize("settings", STATES)
def test_the_snippet_gives_the_same_numbers_and_state(settings):
    widget, names = fw.RegressionExplorer(folds=4, **settings), {}
    exec(widget.code(), names)
    result = widget.model.result
    assert names["fit"].r2 == pytest.approx(result.fit.r2)
    assert names["prediction"] == pytest.approx(result.fit.fitted[widget.model.curve])
    assert names["validation"].r2 == pytest.approx(result.cv_r2[result.shown])
    assert names["widget"].model.settings == widget.model.settings


@pytest.mark.parametrize(("settings", "banded"), list(zip(STATES, [True] * 4 + [False] * 2, strict=True)))
def test_no_band_ignores_a_search(settings, banded):
    widget = fw.RegressionExplorer(panels=["beta"], folds=3, **settings)
    assert bool(len(widget.show("beta").weight.band.x)) == banded
    assert ("lower" in widget.tables()["beta"]) == banded
    assert ("No band" in widget.show("beta").note) != banded


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("method", ["penalized", "components", "projections"])
def test_the_shaded_area_is_the_prediction(method, centred):
    widget = fw.RegressionExplorer(panels=["product"], method=method, centred=centred, curve=11, folds=2)
    line, fit = widget.show("product").product, widget.model.result.fit
    base = fit.y.mean() if centred else fit.intercept
    assert base + np.trapezoid(line.y, line.x) == pytest.approx(fit.fitted[11])


def test_all_methods_share_the_folds_and_twins_share_a_fold():
    weather = datasets.canadian_weather()
    model = RegressionModel(
        arrays={"values": np.tile(weather.values, (2, 1)), "grid": weather.grid, "y": np.tile(weather.y, 2)}
    )
    assert set(model.result.validations) == {"penalized", "components", "final", "averaged"}
    for validation in model.result.validations.values():
        assert np.array_equal(validation.folds, np.tile(compute.assign_folds(model.curves)[:35], 2))


@pytest.mark.parametrize("method", ["penalized", "components", "projections"])
def test_the_present_model_lies_on_the_path(method):
    model = RegressionModel(method=method, compare=False, folds=5)
    position = {"penalized": 60, "components": 5, "projections": -1}[method]
    if setting := {"penalized": "lam", "components": "n_components"}.get(method):
        model.update(**{setting: model.result.path.settings[position]})
    result = model.result
    assert result.path.r2[position] == pytest.approx(result.fit.r2)
    assert result.path.cv_r2[position] == pytest.approx(result.cv_r2[result.shown])


def test_the_other_methods_are_fitted_only_for_the_table():
    assert list(fw.RegressionExplorer(panels=["beta", "r2"]).model.result.models) == ["penalized"]


def test_moving_lambda_leaves_the_other_work_alone():
    model = RegressionModel(folds=3)
    before = model.result
    model.lam = 1e-3
    assert model.result.path is before.path
    assert model.result.validations["final"] is before.validations["final"]
    assert model.result.df < before.df


def test_the_gcv_chart_belongs_to_the_penalty():
    widget = fw.RegressionExplorer(panels=["gcv"])
    assert len(widget.charts()) == 1
    widget.model.method = "components"
    assert (widget.charts(), widget.model.problem) == ([], "")


def test_the_summary_is_offered_and_withdrawn():
    widget = fw.RegressionExplorer(method="projections", folds=2)
    widget.folds.open("summary")
    (row, offer) = widget.folds.drawer.children[0].children[0].children
    row.children[0].click()
    assert "p-values are too small" in offer.value
    widget.model.method = "penalized"
    assert offer.value == ""
    row.children[0].click()
    assert "Only least squares" in offer.value
    with pytest.raises(fw.InputError, match="Only least squares"):
        widget.summary()
