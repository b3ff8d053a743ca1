from functools import partial

import numpy as np
import pytest
from walking import walk

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.charts.searches import floored
from fdawidgets.models.parts.presets import PRESETS
from fdawidgets.models.projections import ProjectionModel
from fdawidgets.models.stages import deferring
from fdawidgets.widgets.kit import text

QUICK = {"subsets": 40, "done": 20, "folds": 4}


def test_the_talks_second_example_gives_its_figures():
    result = ProjectionModel(preset="canada").result
    assert (len(result.search), result.search.pool.size) == (1000, 10_000)
    assert result.models["components"].adjusted_r2 == pytest.approx(0.6908, abs=5e-5)
    assert result.ceiling == pytest.approx(0.7894, abs=5e-5)
    assert result.cv_r2["final"] < 0.769 <= result.fit.adjusted_r2 <= result.ceiling


@pytest.mark.parametrize(
    ("preset", "basis", "pool"),
    [
        ("waves_1", compute.FourierBasis(11), 30_000),
        ("waves_2", compute.IndicatorBasis(10), 22_500),
        ("waves_3", compute.IndicatorBasis(25), 6_000),
    ],
)
def test_the_wave_presets_have_the_talks_pools(preset, basis, pool):
    model = ProjectionModel(**QUICK)
    model.preset = preset
    search = model.result.search
    assert (search.pool.basis, search.pool.size, search.pool.terms.shape[1]) == (basis, pool, 2)
    assert (len(model.curves), model.curves.basis, len(search)) == (865, compute.FourierBasis(21), 40)


def test_a_preset_lasts_until_one_of_its_own_settings_is_changed():
    model = ProjectionModel(preset="canada", **QUICK)
    model.update(rule="significance", seed=3, shuffle=True)
    assert model.preset == "canada"
    model.terms = 2
    assert (model.preset, model.size) == ("none", 5)
    model.preset = "canada"
    assert PRESETS["canada"].settings.items() <= model.settings.items()
    model.dataset = "tecator"
    assert model.settings == ProjectionModel(dataset="tecator", **QUICK).settings | {
        "terms": 2,
        "rule": "significance",
        "seed": 3,
        "shuffle": True,
    }


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"done": 13, "rule": "significance", "subset_size": 4, "shuffle": True, "shuffle_seed": 2},
        {"preset": "waves_2", "done": 40, "fold_seed": 5},
        {"dataset": "gasoline", "picked": (3, 17, 8), "n_components": 2, "seed": 9},
    ],
)
def test_the_snippet_gives_the_same_numbers_and_state(settings):
    widget, names = fw.ProjectionSelector(**QUICK | settings, leaky=True), {}
    exec(widget.code(), names)
    result = widget.model.result
    assert (names["fit"].adjusted_r2, names["ceiling"]) == (result.fit.adjusted_r2, result.ceiling)
    assert {name: found.r2 for name, found in names["validations"].items()} == pytest.approx(result.cv_r2)
    assert names["leaky"].r2 == result.leaky.r2
    assert names["widget"].model.settings == widget.model.settings


def test_play_shows_the_last_milestone_and_says_so_until_it_pauses():
    widget = fw.ProjectionSelector(**QUICK)
    model, at_twenty = widget.model, widget.model.result.cv_r2
    model.play()
    model.tick()
    assert (model.done, set(model.result.cv_r2)) == (22, {"components", "point"})
    assert f"final model, cross-validated: {at_twenty['final']:.3f} at subset 20" in repr(widget)
    model.pause()
    assert "at subset" not in repr(widget)
    search = partial(compute.select_projections, subsets=22)
    assert model.result.cv_r2["averaged"] == pytest.approx(
        compute.cross_validate(search, model.curves, model.y, folds=4).r2
    )


def test_no_axis_moves_during_play():
    widget = fw.ProjectionSelector(subsets=200, done=1, folds=3)
    charts = [widget.show(name) for name in ("search", "climb", "beta", "fit", "path", "curves")]
    widget.model.play()
    limits = [(chart.x.limits, chart.y.limits) for chart in charts]
    while widget.model.done < 180:
        widget.model.tick()
        assert [(chart.x.limits, chart.y.limits) for chart in charts] == limits


def test_a_control_draws_first_and_never_shows_the_previous_cross_validation():
    widget = fw.ProjectionSelector(**QUICK)
    widget.controls["shuffle"].widget.set_state({"value": True})
    assert widget.model.busy
    assert widget.board._words.value.count("<dd>…</dd>") >= 2
    while widget.model.busy:
        widget.model.work()
    assert widget.model.result.cv_r2 == ProjectionModel(**QUICK, shuffle=True).result.cv_r2


def test_after_stop_no_row_shows_an_earlier_subsets_figure():
    widget = fw.ProjectionSelector(**QUICK)
    table, earlier = widget.show("models"), text.fixed(widget.model.result.score("final"))
    widget.controls["done"].box.set_state({"value": 33})
    widget.model.stop()
    assert "<td>…</td>" in table._body.value
    assert earlier not in table._body.value
    assert f"{earlier} at subset 20" in widget.board._words.value


@pytest.mark.parametrize("settings", [{}, {"shuffle": True, "rule": "significance"}])
def test_the_live_figure_never_falls(settings):
    widget = fw.ProjectionSelector(subsets=100, done=1, folds=2, panels=["climb"], **settings)
    figures = []
    widget.model.play()
    while widget.model.playing:
        figures.append(float(widget._readout(widget.model.result).facts[0][1]))
        assert figures[-1] == pytest.approx(widget.show("climb").search.best.y[-1], abs=5e-4)
        widget.model.tick()
    assert figures == sorted(figures)


def test_the_published_examples_climb_fills_its_chart():
    chart = fw.ProjectionSelector(preset="canada", panels=["climb"], folds=2).show("climb")
    assert np.ptp(chart.y.share(chart.search.best.y)) > 0.4


def test_leaving_an_example_brings_back_what_it_replaced():
    model = ProjectionModel(**QUICK, terms=4, subset_size=6, n_components=2)
    opening = model.settings
    for preset in ("waves_3", "canada", "none"):
        model.preset = preset
    assert model.settings == opening
    model.back()
    model.dataset = "gasoline"
    assert (model.terms, model.per_combination, model.done) == (4, 100, 20)
    model.update(n_components=None, terms=3)
    model.dataset = "tecator"
    assert (model.n_components, model.terms) == (None, 3)


def tells_one_story(widget):
    result, panels = widget.model.result, widget.panels
    facts, chart = dict(widget._readout(result).facts), panels["search"]
    if result.shown == "final":
        assert f"best adjusted R² is {facts['best adjusted R² so far']}," in chart.description
    assert chart.search.best.y[-1] == floored(chart, result.best_score)
    for name, line in chart.validated.items():
        if (score := result.score(name)) is not None:
            assert (line.x[-1], line.y[-1]) == (widget.model.done, floored(chart, score))
            assert f"<td>{text.fixed(score)}</td></tr>" in panels["models"]._body.value
    assert f"the averaged model {facts['averaged, cross-validated']}," in chart.description
    assert chart.description.endswith(f"components {facts['components, cross-validated']}.")
    if (baseline := result.score("components")) is not None:
        assert chart.baseline.y[0] == floored(chart, baseline)


@pytest.mark.slow
def test_every_state_tells_one_story():
    widget = fw.ProjectionSelector(**QUICK)
    for _step in walk(widget, 40, seed=1):
        with deferring(list(widget.model._jobs)):  # read what is on screen, and leave slow work undone
            widget._sync()
            tells_one_story(widget)
        assert isinstance(widget.model.error, fw.InputError | None)


def test_a_box_switches_a_function_out_and_back_undoes_it():
    widget = fw.ProjectionSelector(**QUICK)
    model, before = widget.model, widget.model.result
    row = list(before.leaders).index(before.chosen[0])
    box = widget.show("leaders").switches[row].widget
    box.set_state({"value": False})
    assert model.picked == before.chosen[1:]
    assert model.result.fit.r2 == before.search.regress(before.chosen[1:]).r2 < before.fit.r2
    assert "picked" not in model.result.cv_r2
    assert "no honest cross-validation" in repr(widget)
    model.back()
    assert (model.picked, box.value, model.result.fit.r2) == (None, True, before.fit.r2)


@pytest.mark.parametrize("move", ["step", "finish", "unpick"])
def test_back_recovers_functions_picked_by_hand(move):
    model = ProjectionModel(**QUICK, picked=(1, 2))
    getattr(model, move)()
    assert model.picked is None
    model.back()
    assert (model.done, model.picked) == (20, (1, 2))


def test_with_no_function_the_model_is_the_mean():
    widget = fw.ProjectionSelector(**QUICK, picked=(), leaky=True)
    assert widget.model.problem == ""
    assert widget.model.result.fit.fitted == pytest.approx(widget.model.y.mean())
    assert "mean of y" in widget.show("functions").note
    assert list(widget.tables()["functions"]) == ["t"]


def test_a_function_outside_the_pool_is_refused():
    model = ProjectionModel(**QUICK)
    model.toggle(10**6)
    assert "at most" in model.problem
    assert model.picked is None


def test_in_noise_only_the_leaky_figure_is_fooled():
    result = ProjectionModel(shuffle=True, done=1000, leaky=True).result
    assert result.fit.adjusted_r2 > result.leaky.r2 > 0.2
    assert max(result.cv_r2["final"], result.cv_r2["averaged"]) < 0


def test_the_tables_hold_the_present_state():
    widget = fw.ProjectionSelector(**QUICK)
    tables, result = widget.tables(), widget.model.result
    assert tables["beta"]["beta"].to_numpy() == pytest.approx(result.fit.beta(tables["beta"]["t"]))
    assert "lower" not in tables["beta"]
    assert tuple(tables["scores"].query("chosen")["function"]) == result.chosen
    assert len(tables["history"]) == 20
    assert tables["history"]["cv_r2_final"].iloc[-1] == result.cv_r2["final"]
    assert np.array_equal(tables["fit"]["cross_validated"], result.validations["final"].predictions)
    assert "p-values are too small" in str(widget.summary())


def test_other_data_lowers_the_settings_that_it_cannot_bear():
    rng, model = np.random.default_rng(0), ProjectionModel(**QUICK, subset_size=15, terms=9, n_components=12)
    model.load(values=rng.normal(size=(8, 6)), y=rng.normal(size=8))
    assert (model.problem, model.subset_size, model.terms, model.n_components) == ("", 4, 6, 4)
    assert set(model.result.cv_r2) == {"final", "averaged", "components", "point"}


@pytest.mark.parametrize("kind", [fw.ProjectionSelector, fw.RegressionExplorer])
class TestAwkwardData:
    @pytest.mark.parametrize("case", ["tiny", "constant", "gaps", "exact"])
    def test_it_draws_and_hands_over(self, kind, case):
        rng = np.random.default_rng(1)
        values = rng.normal(size=(5, 6) if case == "tiny" else (20, 12))
        y = {"constant": np.full(20, 2.0), "exact": np.arange(20.0)}.get(case, rng.normal(size=len(values)))
        if case == "gaps":
            values[rng.random(values.shape) < 0.1] = np.nan
        if case == "exact":
            values = np.outer(y, np.ones(12))
        widget, names = kind(values=values, y=y), {}
        assert widget.model.problem == ""
        assert "nan" not in repr(widget)
        assert len(widget.tables()["fit"]) == len(y)
        exec(widget.code(), names)
        assert names["fit"].fitted == pytest.approx(widget.model.result.fit.fitted)

    def test_least_squares_on_classes_is_named_or_refused(self, kind):
        options = {"method": "components"} if kind is fw.RegressionExplorer else QUICK
        widget = kind(dataset="growth", **options)
        assert "not a probability" in repr(widget)
        widget = kind(values=datasets.growth().values, y=list("abc") * 31, **options)
        assert "3 classes" in widget.model.problem

    def test_curves_without_a_response_are_explained(self, kind):
        widget = kind(values=datasets.growth().values)
        for fold in widget.folds.buttons:
            widget.folds.open(fold)
        assert "no response" in widget.model.problem
        widget.model.dataset = "growth"
        assert widget.model.problem == ""


def test_too_few_curves_for_folds_still_gives_a_search():
    widget = fw.ProjectionSelector(values=np.random.default_rng(0).normal(size=(3, 8)), y=[1, 2, 4])
    assert (widget.model.problem, widget.model.result.cv_r2) == ("", {})
    assert "fits 2 of the 3 curves" in repr(widget)


def test_one_subset_can_be_followed_under_both_rules():
    model = fw.ProjectionSelector(subsets=10, done=10, subset=3, panels=[]).model
    model.rule = "significance"
    assert model.subset == 3
    model.seed = 1
    assert model.subset is None
