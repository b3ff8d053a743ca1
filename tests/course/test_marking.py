import sys
from collections import Counter

import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets import course, datasets
from fdawidgets.course import Challenge, Function, Homework, Shortfall, exercises, record, states


def test_numbers_depend_on_the_student_the_set_and_the_course_and_on_nothing_else():
    seeds = [Homework(*each[:2], course_key=each[2]).seed for each in ("abc", "xbc", "axc", "abx")]
    assert len(set(seeds)) == 4
    assert Homework("a", " B ", course_key="c").seed == seeds[0]
    # Work handed out by one release may be marked by the next.
    assert seeds[0] == 1545050398
    with pytest.raises(fw.InputError, match="identifier"):
        Homework("a", " ", course_key="c")


def test_a_number_covers_its_range_evenly():
    counts = Counter(
        Homework("a", str(n), course_key="c").number("x", 0.1, 0.5, decimals=1) for n in range(2000)
    )
    assert sorted(counts) == [0.1, 0.2, 0.3, 0.4, 0.5]
    assert max(abs(count - 400) for count in counts.values()) < 60


def test_a_sample_keeps_each_curve_with_its_response():
    whole = datasets.gasoline()
    part = Homework("a", "b", course_key="c").sample(whole, 20)
    rows = [int(np.flatnonzero((whole.values == curve).all(axis=1))[0]) for curve in part.values]
    assert len(set(rows)) == 20 and part.y.tolist() == whole.y[rows].tolist()


@pytest.mark.parametrize("typed", ["ana", ""])
def test_marking_uses_the_identifier_under_which_the_work_was_collected(typed, tmp_path, monkeypatch):
    own = Homework("set", "li", course_key="c").seed
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    monkeypatch.setattr(record, "here", record.Record(tmp_path / "autograded" / "Li" / "set"))
    work = Homework("set", typed, course_key="c")
    assert work.seed == own
    assert f"{typed!r}, but was collected from 'li'" in repr(work)


def test_the_courses_own_exercises_serve_as_tests_and_record_nothing(progress):
    course.check("0.1", "b")
    course.check("0.2", lambda y, fitted: y - fitted)
    for key, answer in [("0.1", "A"), ("0.1", None), ("0.1", -2), ("0.1", ""), ("0.2", None)]:
        with pytest.raises(AssertionError):
            course.check(key, answer)
    assert not progress.path.exists()
    assert course.question("0.1").data == exercises.find("0.1").markdown()


def test_a_right_answer_that_warns_prints_nothing_that_nbgrader_would_punish(capsys):
    course.check(
        Function(question="?", answer=abs, cases=[(-2,)]), lambda x: print("!", file=sys.stderr) or 2
    )
    assert capsys.readouterr().err == ""


def test_a_kept_state_is_judged_on_a_fresh_widget_and_cannot_change_the_task():
    likely = Shortfall(when=lambda model: model.result.miss_probability > 0.01, reply="More.")
    challenge = Challenge(
        question="?", start=lambda: fw.SphereSampler(n=5), shortfalls=[likely], adjustable=["n"]
    )
    course.check(challenge, {"n": 200})
    for state in ({}, {"n": 20}, {"angle": 3.0}, {"n": "many"}, {"verdict": "right"}, None):
        with pytest.raises(AssertionError):
            course.check(challenge, state)


@pytest.mark.parametrize(
    "move",
    [
        lambda model: model.update(knots=(np.float64(0.3), 0.6), steps=2),
        lambda model: (model.add_knot(0.123), model.update(lam=1e-6)),
    ],
    ids=["one setting resets another", "a knot placed by hand"],
)
def test_a_state_comes_back(move):
    moved, fresh = (fw.KnotStepper(steps=2, panels=["fit"]) for _ in range(2))
    move(moved.model)
    changed = states.changes(states.state_of(moved.model), states.state_of(fresh.model))
    states.restore(fresh.model, eval(repr(changed), {}))
    assert fresh.model.result.knots.tolist() == moved.model.result.knots.tolist()
    assert fresh.model.result.df == moved.model.result.df
    moved.close()
    fresh.close()
