from functools import partial

import numpy as np
import pytest
from walking import show_all, walk, words_on_screen

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.charts.searches import floored
from fdawidgets.models.regression import RegressionModel
from fdawidgets.models.stages import deferring
from fdawidgets.widgets.kit import text

STATES = [
    {},
    {"lam": 1e-4, "curve": 7, "shuffle": True},
    {"method": "components", "n_components": 4, "dataset": "tecator", "fold_seed": 2},
    {"method": "components"},
    {"method": "components", "n_components": "gcv"},
    {"lam": "reml"},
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


@pytest.mark.parametrize(("settings", "banded"), list(zip(STATES, [True] * 6 + [False] * 2, strict=True)))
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
    assert set(model.result.validations) == {"penalized", "components", "final", "averaged", "point"}
    for validation in model.result.validations.values():
        assert np.array_equal(
            validation.folds, np.tile(compute.assign_folds(model.curves, y=model.y)[:35], 2)
        )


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
    assert list(fw.RegressionExplorer(panels=["beta", "r2"]).model.result.models) == ["penalized", "point"]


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
    assert "no p-values" in offer.value


@pytest.mark.parametrize(
    ("method", "setting", "rule", "fit"),
    [
        ("penalized", "lam", None, compute.fit_penalized),
        ("penalized", "lam", "gcv", compute.fit_penalized),
        ("penalized", "lam", "reml", compute.fit_penalized),
        ("components", "n_components", None, compute.fit_components),
        ("components", "n_components", "gcv", compute.fit_components),
    ],
)
def test_each_automatic_choice_is_the_librarys(method, setting, rule, fit):
    model = RegressionModel(method=method, **({setting: rule} if rule else {}))
    regress = partial(fit, **{setting: rule})
    assert model.result.chosen_by == (rule or "average")
    assert model.result.fit.fitted == pytest.approx(regress(model.curves, model.y).fitted)
    assert model.result.score(method) == pytest.approx(
        compute.cross_validate(regress, model.curves, model.y).r2
    )


def test_hidden_panels_cost_nothing(monkeypatch):
    monkeypatch.setattr(compute, "select_projections", None)
    monkeypatch.setattr(compute.Regression, "prediction_interval", None)
    assert "best single point" in words_on_screen(fw.RegressionExplorer())


@pytest.fixture(scope="module")
def patients():
    """Three unlike scans of each of 15 patients, whose response depends on their age and ward alone."""
    rng = np.random.default_rng(0)
    age, ward = np.repeat(rng.normal(size=15), 3), np.repeat(list("abc") * 5, 3)
    values = np.repeat(rng.normal(size=(15, 16)), 3, axis=0) + 0.5 * rng.normal(size=(45, 16))
    y = 2 * age + (ward == "b") + 0.05 * rng.normal(size=45)
    columns = {"patient": np.repeat(np.arange(15), 3), "age": age, "ward": ward, "note": ["", *"x" * 44]}
    return datasets.CurveData(values, np.arange(16.0), y, covariates=columns)


@pytest.mark.parametrize("kind", [fw.RegressionExplorer, fw.ProjectionSelector])
def test_columns_give_groups_and_covariates(kind, patients, tmp_path, monkeypatch):
    widget = kind(patients, folds=3, groups="patient")
    model = widget.model
    for validation in model.result.validations.values():
        assert np.ptp(validation.folds.reshape(15, 3), axis=1).max() == 0
    menu = widget.controls["covariates"].widget
    for name in ("age", "ward"):
        menu.set_state({"index": [label for label, _value in menu.options].index(f"add {name}")})
    show_all(widget)
    assert model.covariates == ("age", "ward")
    assert model.result.cv_r2["components"] > 0.98
    assert widget.tables()["covariates"]["effect"].tolist() == pytest.approx([2, 1, 0], abs=0.15)
    monkeypatch.chdir(tmp_path)
    widget.tables()["data"].to_csv("data.csv", index=False)
    exec(widget.code(), names := {})
    found = names["validation"] if "validation" in names else names["validations"]["final"]
    assert found.r2 == pytest.approx(model.result.score(model.result.shown))
    model.groups = "note"
    assert (model.groups, "is empty for curve 1" in model.problem) == ("patient", True)
    model.dataset = "gasoline"
    assert (model.groups, model.covariates, model.problem) == (None, (), "")


def test_predictions_come_with_their_intervals():
    widget = fw.RegressionExplorer(panels=["product", "fit"], curve=4)
    fit, table = widget.model.result.fit, widget.tables()["fit"]
    low, high = fit.prediction_interval(fit.curves)
    assert (table["lower"].tolist(), table["upper"].tolist()) == (low.tolist(), high.tolist())
    assert f"(95%: {low[4]:.4g} to {high[4]:.4g})" in widget.show("product").note
    assert widget.show("fit").intervals.y[12:14] == pytest.approx([low[4], high[4]])


@pytest.mark.parametrize("settings", [{}, {"lam": 1e-4, "shuffle": True}])
def test_two_classes_get_the_librarys_classifier(settings):
    widget = fw.RegressionExplorer(dataset="growth", folds=3, panels=["beta", "r2"], **settings)
    exec(widget.code(), names := {})
    result = widget.model.result
    assert list(widget.panels) == ["log_odds", "calibration"]
    assert isinstance(names["fit"], compute.Classifier)
    assert result.validation.probabilities == pytest.approx(names["validation"].probabilities)
    assert widget.panels["calibration"].calibration.bins.y == pytest.approx(
        names["validation"].calibration()[1]
    )
    assert (result.validation.accuracy > 0.9) != widget.model.shuffle
    widget.model.dataset = "gasoline"
    assert list(widget.panels) == ["beta", "r2"]


def test_the_best_point_for_classes_is_where_they_part():
    rng, t = np.random.default_rng(0), np.linspace(0, 1, 30)
    codes = np.arange(90) % 3
    values = rng.normal(size=(90, 30)) + 6 * np.outer(codes, np.exp(-(((t - 0.7) / 0.08) ** 2)))
    widget = fw.RegressionExplorer(values=values, grid=t, y=np.array(["oak", "<elm>", "ash"])[codes], folds=3)
    show_all(widget)
    result, tables = widget.model.result, widget.tables()
    assert result.models["point"].place == pytest.approx(0.7, abs=0.04)
    assert result.held_out("point").accuracy > 0.9
    assert list(tables["beta"]) == ["t", "beta(<elm>)", "beta(ash)", "beta(oak)"]
    assert list(tables["fit"]["observed"][:3]) == ["oak", "<elm>", "ash"]
    assert (tables["fit"]["cv_predicted"] == tables["fit"]["observed"]).mean() == result.validation.accuracy
    assert len(widget.controls["method"].widget.options) == 1


def tells_one_story(widget):
    result, panels = widget.model.result, widget.panels
    if widget.model.classifies:
        accuracy = dict(widget._readout(result).facts)["right, cross-validated"]
        assert accuracy == (text.percent(result.validation.accuracy) if result.validation else "…")
        assert all(accuracy in panels[name].description for name in ("calibration", "probabilities"))
        assert f"<td>{accuracy}</td>" in panels["classifiers"]._body.value
        return
    facts, score = dict(widget._readout(result).facts), result.score(result.shown)
    fitted, validated = facts["R² in the sample"], facts["cross-validated R²"]
    assert f"R² is {fitted} in the sample and {validated} cross-validated" in panels["r2"].description
    chart = panels["r2"]
    drawn = np.concatenate([chart.present.y, chart.end.y])
    assert drawn == pytest.approx(
        floored(chart, [result.fit.r2] if score is None else [result.fit.r2, score])
    )
    assert f"<td>{fitted}</td><td>{text.fixed(result.fit.adjusted_r2)}</td><td>{validated}</td>" in (
        panels["models"]._body.value
    )
    assert bool(len(panels["beta"].weight.band.x)) == (result.fit.has_band and widget.model.band)


@pytest.mark.slow
@pytest.mark.parametrize("dataset", ["canadian_weather", "growth"])
def test_every_state_tells_one_story(dataset):
    widget = fw.RegressionExplorer(dataset=dataset, folds=3)
    for _step in walk(widget, 40, seed=1):
        with deferring(list(widget.model._jobs)):  # read what is on screen, and leave slow work undone
            widget._sync()
            tells_one_story(widget)
        assert isinstance(widget.model.error, fw.InputError | None)
