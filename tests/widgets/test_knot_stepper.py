from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from walking import walk, words_on_screen

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.knot_stepper.fit_panels import position

SIX = (0.35, 0.42, 0.47, 0.53, 0.58, 0.65)


def tells_one_story(widget):
    model, panels, said = widget.model, widget.panels, repr(widget)
    model.wait()
    result, chart, gcv = model.result, panels["fit"], panels["gcv"].gcv
    assert f"knots: {len(chart.handles.x)}\n" in said
    assert len(set(zip(chart.handles.x, chart.handles.y, strict=True))) == len(result.knots)
    assert f"degrees of freedom: {text.fixed(result.df, 1)}" in said
    assert text.fixed(result.df, 1) in chart.description
    curve, (bottom, top) = result.fit.predict(chart.spline.curve.x), chart.y.limits
    np.testing.assert_allclose(chart.spline.curve.y.clip(bottom, top), curve.clip(bottom, top))
    assert gcv.present.y[0] == np.clip(result.gcv, *panels["gcv"].y.limits)
    if "history" in panels:
        assert panels["history"].present.y[0] == result.score
    if error := panels.get("error"):
        assert error.present.y[0] == result.error
        assert all(text.number(result.error) in words for words in (said, error.description))
        if "times the fixed rule's" in said:
            assert f"is {text.number(error.present.y[0] / error.fixed.y[0])} times" in said
    if result.error is None:
        assert "times the fixed rule" not in said
    if result.step and not result.finished:
        assert result.scored.placed in result.knots
        assert position(model, result.scored.placed) in said


def showing(widget, *panels):
    for name in panels:
        widget.show(name)
    return widget


def test_it_opens_in_a_valley_of_gcv_and_a_method_starts_from_no_knots():
    widget, data = fw.KnotStepper(), datasets.simulate("bump")
    chart, result = widget.panels["gcv"], widget.model.result
    assert chart.y.share(result.gcv_curve.gcv[[0, -1]]).min() > chart.y.share(result.gcv)[0] + 0.1
    assert not any(job.done for job in (result.looking_ahead, result.recommending, result.validating))
    widget.controls["method"].widget.value = "greedy"
    step = compute.select_knots(data.x, data.y, "greedy", max_steps=5).steps[-1]
    np.testing.assert_allclose(widget.model.result.fit.fitted, step.fit.fitted)
    assert widget.panels["candidates"].winner.x[0] == step.winner


def test_the_first_knot_is_not_given_away():
    chart = fw.KnotStepper(steps=0, panels=["candidates"]).panels["candidates"]
    assert not chart.visible_series()


@pytest.mark.parametrize(
    "settings",
    [
        {"steps": 100},
        {"steps": 9, "lam": 1e-3},
        {"method": "adaptive", "steps": 2},
        {"method": "adaptive", "steps": 100},
        {"method": "adaptive", "steps": 100, "dataset": "smooth"},
        {"dataset": "mcycle", "steps": 8, "criterion": "bic"},
    ],
)
def test_pictures_and_words_agree(settings):
    widget = showing(fw.KnotStepper(**settings), "history")
    widget.board.buttons["error"].value = True
    tells_one_story(widget)


@pytest.mark.slow
def test_pictures_and_words_agree_along_a_random_walk():
    widget = fw.KnotStepper(panels=["fit", "gcv", "candidates", "history", "error"], n=40)
    del widget.controls["n"]
    for _done in walk(widget, 30, seed=3):
        widget.model.wait()
        tells_one_story(widget)


def test_axes_hold_still_during_play():
    widget = showing(fw.KnotStepper(steps=0), "history", "error", "residuals")
    widget.model.play()
    widget.model.tick()
    widget.model.wait()
    seen = set()
    for _step in range(12):
        seen.add(tuple((chart.x.limits, chart.y.limits) for chart in widget.charts()))
        widget.model.tick()
    assert (len(seen), widget.model.steps) == (1, 13)


def test_gcvs_axes_hold_still_while_a_knot_is_dragged():
    widget = fw.KnotStepper(by_hand=SIX, panels=["gcv"])
    chart, seen = widget.panels["gcv"], set()
    for place in (0.1, 0.3, 0.6, 0.9):
        widget.model.move_knot(place)
        seen.add((chart.x.limits, chart.y.limits))
    assert len(seen) == 1


@pytest.mark.parametrize("criterion", ["aic", "bic", "gcv"])
def test_the_greedy_criterion_is_a_choice(criterion):
    data = datasets.titanium()
    expected = compute.select_knots(data.x, data.y, "greedy", max_steps=12, criterion=criterion).steps[-1]
    result = KnotModel(data=data, steps=12, criterion=criterion).result
    assert (result.fit.knots.tolist(), result.score) == (expected.knots.tolist(), expected.score)


def engel():
    from statsmodels.datasets import engel

    return engel.load_pandas().data


def test_own_data_open_on_safe_fits_and_the_recipes_stay_exact_by_name():
    widget = fw.KnotStepper(engel())
    model, data = widget.model, widget.model.data
    assert "ranking" in widget.panels
    assert "The spread is unequal" in words_on_screen(widget)
    for curve in (widget.panels["fit"].spline.curve, widget.panels["fit"].averaged):
        assert 200 < curve.y.min() < curve.y.max() < 2500
    widget.board.buttons["ranking"].value = False
    np.testing.assert_array_equal(model.result.averaged.fitted, compute.fit_curve(data.x, data.y).fitted)
    model.knots = 30
    np.testing.assert_allclose(model.result.fit.fitted, compute.fit_spline(data.x, data.y, 30).fitted)
    model.lam = "gcv"
    assert model.result.gcv == compute.fit_spline(data.x, data.y, 30, lam="gcv").gcv
    model.update(knots="fixed", lam=None)
    assert model.result.gcv == compute.fit_spline(data.x, data.y, "fixed", lam="gcv").gcv


def test_an_upload_opens_on_the_safe_method_too():
    model = fw.KnotStepper().model
    model.read_file("engel.csv", engel().to_csv(index=False).encode())
    assert (model.method, model.result.finished, model.knots) == ("adaptive", True, ())


def test_dates_are_dates():
    widget = fw.KnotStepper(Path(__file__).parents[1] / "reading/inputs/downloads/dates.csv", panels=["fit"])
    day = np.array(["2023-05-10"], "M8[D]")
    assert widget.model.result.fit.predict(day) == pytest.approx(5.60, abs=0.05)
    widget.model.knots = day
    widget.model.add_knot(day[0] + 3)
    assert "2023-05-10; 2023-05-13" in widget.panels["fit"].description
    assert widget.tables()["knots"]["date"][0] == day[0]


@pytest.mark.slow
@pytest.mark.parametrize(("correlation", "in_blocks"), [(0.0, False), (0.8, True)])
def test_the_ranking_is_computes_cross_validation_and_minds_correlation(correlation, in_blocks):
    widget, names = fw.KnotStepper(dataset="smooth", n=50, correlation=correlation, panels=["ranking"]), {}
    ranking = widget.model.result.ranking
    assert bool(ranking.stretches) == in_blocks
    exec(widget.code().rpartition("widget =")[0], names)
    assert list(ranking.scores) == sorted(names["mse"], key=names["mse"].get)
    assert ranking.scores == pytest.approx(names["mse"])
    assert text.number(min(ranking.scores.values()) ** 0.5) in words_on_screen(widget)


def test_too_few_points_for_the_ranking_are_no_failure():
    widget = fw.KnotStepper(x=np.arange(5), y=[1, 3, 2, 5, 4])
    widget.show("ranking")
    assert widget.model.problem == ""
    assert "fits 4 of the 5 points" in words_on_screen(widget)


@pytest.mark.parametrize(
    "act",
    [
        lambda widget: widget.controls["method"].widget.set_state({"index": 0}),
        lambda widget: widget.controls["method"].widget.set_state({"index": 2}),
        lambda widget: widget.model.redraw(),
        lambda widget: widget.model.update(steps=40),
    ],
)
def test_back_brings_hand_placed_knots_back(act):
    widget = fw.KnotStepper(by_hand=SIX, panels=["fit"])
    act(widget)
    widget.model.back()
    assert tuple(widget.model.places) == SIX


def test_play_at_the_end_starts_again_from_hand_placed_knots():
    model = KnotModel(by_hand=SIX, method="adaptive", steps=100)
    model.play()
    assert (tuple(model.places), model.playing) == (SIX, True)


def test_a_knot_dropped_on_another_stays_in_sight():
    widget = fw.KnotStepper(knots=(0.2, 0.5), panels=["fit"])
    widget.model.move_knot(0.5)
    handles = widget.panels["fit"].handles
    assert handles.x.tolist() == [0.5, 0.501]
    assert handles.y[1] > handles.y[0]


@pytest.mark.parametrize("method", compute.KNOT_METHODS)
def test_play_ends_on_the_answer_of_select_knots(method):
    data = datasets.mcycle()
    widget = fw.KnotStepper(data, method=method, panels=[])
    model, selection = widget.model, compute.select_knots(data.x, data.y, method)
    model.play()
    while model.playing:
        model.tick()
    assert model.result.finished
    np.testing.assert_allclose(model.result.fit.fitted, selection.final.fitted)
    pd.testing.assert_frame_equal(widget.tables()["history"], selection.to_frame())
    model.go_to_stop()
    assert model.result.step == selection.stop


@pytest.mark.parametrize(
    ("knots", "expected"),
    [
        ("fixed", compute.fixed_knots(np.linspace(0, 1, 100))),
        (3, [0.25, 0.5, 0.75]),
        (np.int64(0), []),
        ([], []),
        (np.array([0.7, 0.2]), [0.2, 0.7]),
    ],
)
def test_it_opens_on_the_knots_asked_for(knots, expected):
    result = KnotModel(knots=knots).result
    assert result.step == 0
    np.testing.assert_allclose(result.knots, expected)


@pytest.mark.parametrize(
    ("knots", "words"), [([2.0], "range of x"), ("even", "fixed"), (101, "100"), ([np.nan], "knots")]
)
def test_bad_knots_are_explained_and_change_nothing(knots, words):
    model = KnotModel()
    settings, result = model.settings, model.result
    model.knots = knots
    assert words in model.problem
    assert (model.settings, model.result) == (settings, result)


def test_stepping_goes_on_from_edits_and_back_undoes_each():
    model = KnotModel(knots=2)
    seen = []
    for act in (model.step, model.add_knot, lambda: model.move_knot(0.9), model.remove_knot, model.step):
        seen.append((model.settings, model.result.fit.fitted))
        act()
    data = model.data
    expected = next(compute.KnotSearch(data.x, data.y, "greedy").steps(model.by_hand))
    np.testing.assert_array_equal(model.result.fit.knots, expected.knots)
    for settings, fitted in reversed(seen):
        model.back()
        assert model.settings == settings
        np.testing.assert_array_equal(model.result.fit.fitted, fitted)


def test_reset_returns_to_the_opening_knots():
    model = KnotModel(knots=SIX)
    model.remove_knot()
    model.step()
    model.reset()
    assert tuple(model.places) == SIX


def test_a_moved_knot_stays_selected_as_it_passes_others():
    model = KnotModel(knots=(0.2, 0.5, 0.8))
    for place in (0.5, 0.6, 0.9):
        model.move_knot(place)
    assert (model.places, model.selected) == ([0.5, 0.8, 0.9], 3)


def test_hand_placed_knots_outlive_a_new_sample_but_not_other_data():
    model = KnotModel(knots=(), lam=1e-6)
    model.add_knot(0.4)
    model.redraw()
    model.update(method="adaptive", degree=1)
    assert (model.places, model.lam) == ([0.4], 1e-6)
    model.dataset = "mcycle"
    assert (model.places, model.lam, model.problem) == ([], None, "")


def test_the_even_slider_adds_knots_but_few_degrees_of_freedom():
    widget = fw.KnotStepper(datasets.mcycle(), knots=20, panels=["fit"], controls=["knots"])
    before = widget.model.result.df
    widget.controls["knots"].track.set_state({"value": 80})
    assert len(widget.model.result.knots) == 80
    assert widget.model.result.df == pytest.approx(before, abs=0.5)
    assert len(widget.model.run.path) == 1


def test_correlated_noise_leads_gcv_below_the_truly_best_lam():
    widget = fw.KnotStepper(dataset="smooth", correlation=0.8, knots="fixed")
    result = widget.model.result
    assert result.lam < result.true_lam / 100
    assert result.df > 2 * KnotModel(dataset="smooth", knots="fixed").result.df
    assert widget.show("gcv").true.x[0] == pytest.approx(result.true_lam)
    widget.model.lam = result.true_lam
    assert widget.model.result.error < result.error


def test_zooming_narrows_the_gcv_axis_to_its_valley():
    widget = fw.KnotStepper(dataset="smooth", knots="fixed", zoom=True, panels=["gcv"])
    bottom, top = widget.show("gcv").y.limits
    assert bottom < widget.model.result.gcv < top < 1.4 * bottom


def test_six_good_knots_beat_the_fixed_rule_and_six_even_ones_do_not():
    assert KnotModel(knots=SIX).result.beats_fixed_rule
    assert not KnotModel(knots=6).result.beats_fixed_rule
    assert not KnotModel(knots="fixed").result.beats_fixed_rule


def test_the_band_on_show_is_the_fits_own():
    widget = fw.KnotStepper(steps=7, band=True, averaged=True, panels=["fit"])
    data, picture = widget.model.data, widget.panels["fit"].spline
    fit = compute.fit_spline(data.x, data.y, widget.model.result.fit.knots, lam="gcv")
    np.testing.assert_allclose(
        picture.band.y[: len(picture.curve.x)], fit.band(picture.curve.x)[0], atol=1e-6
    )


def test_the_histogram_holds_the_averaged_splines_knots():
    widget = fw.KnotStepper(datasets.titanium(), panels=["fit", "plausible"], seed=4)
    data = widget.model.data
    averaged = compute.select_knots(data.x, data.y, "greedy", max_steps=0, seed=4).averaged
    np.testing.assert_allclose(widget.tables()["fit"]["averaged"], averaged.fitted)
    bars = widget.show("plausible").bars.y
    assert bars[1::5].sum() == pytest.approx(averaged.shares.sum())
    widget.model.method = "adaptive"
    np.testing.assert_array_equal(widget.show("plausible").bars.y, bars)


def test_a_control_draws_at_once_and_the_rest_of_the_run_catches_up():
    widget = fw.KnotStepper(panels=["fit", "error"])
    widget.controls["dataset"].widget.value = "kink"
    assert (widget.model.busy, widget.model.result.step) == (True, 5)
    while widget.model.busy:
        widget.model.work()
    assert len(widget.model.result.path) == 101


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"steps": 100, "dataset": "kink", "correlation": 0.5, "random_x": True},
        {"dataset": "mcycle", "method": "adaptive", "steps": 100, "averaged": True},
        {"knots": "fixed", "lam": 1e-4, "degree": 1, "band": True},
        {"knots": 7, "by_hand": (0.31, 0.5), "steps": 2},
        {"x": np.arange(12) + 1.7e9, "y": np.arange(12) % 5, "knots": 2, "panels": []},
    ],
)
def test_the_snippet_gives_the_same_numbers_and_state(settings):
    widget, names = fw.KnotStepper(**settings), {}
    exec(widget.code(), names)
    result, reopened = widget.model.result, names["widget"].model
    np.testing.assert_allclose(names["fit"].fitted, widget.tables()["fit"]["fitted"], atol=1e-6)
    assert names["fit"].df == pytest.approx(result.df, rel=1e-4)
    assert names["fixed"].gcv == result.fixed.gcv
    assert reopened.settings | {"own_data": None} == widget.model.settings | {"own_data": None}
    np.testing.assert_array_equal(reopened.result.fit.fitted, result.fit.fitted)


@pytest.mark.parametrize("method", compute.KNOT_METHODS)
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.arange(5), [1, 3, 2, 5, 4]),
        (np.arange(12), np.full(12, 7)),
        (np.arange(30) * 1e-9, np.arange(30) ** 3),
        (np.arange(30) // 3 + 1.7e9, np.sin(np.arange(30))),
    ],
)
def test_awkward_data_go_through_every_action(x, y, method):
    widget = fw.KnotStepper(x=x, y=y, method=method, steps=5, panels=["fit", "gcv", "candidates"])
    widget.folds.open("settings")
    model = widget.model
    for act in (model.step, model.add_knot, model.step, model.go_to_stop, model.back, model.reset):
        act()
        assert model.problem == ""
        assert "nan" not in repr(widget)
    assert np.isfinite(widget.tables()["fit"].to_numpy()).all()


def test_too_few_points_are_explained_and_a_lower_degree_mends_it():
    widget = fw.KnotStepper(x=[1, 2, 3, 4], y=[1, 3, 2, 4])
    widget.folds.open("settings")
    assert "degree=1" in widget.model.problem
    widget.controls["degree"].widget.value = 1
    assert (widget.model.problem, widget.model.result.fit.degree) == ("", 1)


def test_many_points_are_thinned_on_screen_but_all_fitted():
    widget = fw.KnotStepper(n=30_000, panels=["fit", "residuals"])
    assert widget.model.result.fit.points.n == 30_000
    assert all("Thinned" in chart.note for chart in widget.charts())


def test_knots_placed_by_hand_come_back_with_their_data_set():
    model = KnotModel(by_hand=SIX)
    model.dataset = "mcycle"
    assert model.by_hand is None
    model.add_knot(20.0)
    model.dataset = "bump"
    assert model.result.fit.knots.tolist() == pytest.approx(SIX)
    model.reset()
    model.dataset = "mcycle"
    assert model.by_hand == (20.0,)
    model.dataset = "bump"
    assert model.by_hand is None


def test_knots_placed_by_hand_do_not_pass_to_another_file():
    x = np.linspace(0, 1, 30)
    model = fw.KnotStepper(x=x, y=x**5, by_hand=SIX, panels=[]).model
    model.dataset = "mcycle"
    model.load(x=x, y=x**6)
    assert model.by_hand is None
