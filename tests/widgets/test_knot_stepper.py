import numpy as np
import pandas as pd
import pytest

import fdawidgets as fw
from fdawidgets import compute, datasets
from fdawidgets.models.knots import KnotModel

SIX = (0.35, 0.42, 0.47, 0.53, 0.58, 0.65)


def test_it_opens_on_the_published_search_and_marks_its_winner():
    widget, data = fw.KnotStepper(), datasets.simulate("bump")
    step = compute.select_knots(data.x, data.y, "greedy", max_steps=5).steps[-1]
    np.testing.assert_allclose(widget.model.result.fit.fitted, step.fit.fitted)
    winner = widget.show("candidates").winner
    assert (winner.x[0], winner.y[0]) == pytest.approx((step.winner, step.scores.max()))


@pytest.mark.parametrize("method", compute.KNOT_METHODS)
def test_play_ends_on_the_answer_of_select_knots(method):
    data = datasets.mcycle()
    model, selection = KnotModel(data=data, method=method), compute.select_knots(data.x, data.y, method)
    model.play()
    while model.playing:
        model.tick()
    assert model.result.finished
    np.testing.assert_allclose(model.result.fit.fitted, selection.final.fitted)
    pd.testing.assert_frame_equal(model.tables()["history"], selection.to_frame())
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
    for position in (0.5, 0.6, 0.9):
        model.move_knot(position)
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
    assert len(widget.model.result.path) == 1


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


def test_the_band_owns_up_to_a_search():
    widget = fw.KnotStepper(knots="fixed", band=True, panels=["fit"])
    chart = widget.show("fit")
    assert len(chart.spline.band.x)
    assert not chart.note
    widget.model.step()
    assert "too narrow" in chart.note


def test_the_histogram_holds_the_averaged_splines_knots():
    widget = fw.KnotStepper(datasets.titanium(), panels=["fit", "plausible"], seed=4)
    data = widget.model.data
    averaged = compute.select_knots(data.x, data.y, "greedy", max_steps=0, seed=4).averaged
    np.testing.assert_allclose(widget.tables()["fit"]["averaged"], averaged.fitted)
    assert widget.show("plausible").bars.y[1::5].sum() == pytest.approx(averaged.shares.sum())


def test_a_control_draws_at_once_and_the_rest_of_the_run_catches_up():
    widget = fw.KnotStepper()
    widget.controls["dataset"].widget.value = "kink"
    assert (widget.model.result.pending, widget.model.result.step) == (True, 5)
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
        {"x": np.arange(12) + 1.7e9, "y": np.arange(12) % 5, "knots": 2},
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
    widget = fw.KnotStepper(x=x, y=y, method=method, band=True, averaged=True)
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
    model = fw.KnotStepper(x=x, y=x**5, by_hand=SIX).model
    model.dataset = "mcycle"
    model.load(x=x, y=x**6)
    assert model.by_hand is None
