import sys

import ipywidgets
import pytest

from fdawidgets import InputError, course
from fdawidgets.core import messages
from fdawidgets.course import exercises
from fdawidgets.course.record import Entry
from fdawidgets.widgets.kit.closing import parts_of

LESSON = r"""
import fdawidgets as fw
from fdawidgets.course import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.core.messages import _

def exercise_1():
    return Choice(question="Which?", options=[Wrong("More", _("Too wiggly.")), Right("Fewer")], hint="Look.")

def exercise_2():
    return Number(question="How many? " * 20, answer=0.5, solution="Half.")

def double(x):
    return 2 * x

def exercise_3():
    return Function(question="Double it.", answer=double, cases=[(3,)])

def exercise_10():
    shortfall = Shortfall(when=lambda model: model.n != 6, reply="No.")
    return Challenge(question="Six.", start=fw.SphereSampler, shortfalls=[shortfall])
"""


@pytest.fixture(autouse=True)
def lesson(tmp_path, monkeypatch):
    (tmp_path / "lesson_42.py").write_text(LESSON)
    monkeypatch.setattr(exercises, "__path__", [str(tmp_path)])
    yield
    sys.modules.pop(f"{exercises.__name__}.lesson_42", None)


def test_a_choice_replies_to_a_click_and_each_attempt_is_recorded_once(progress):
    view = course.exercise("42.1")
    view.buttons[0].click()
    assert "Too wiggly." in view.feedback.text
    view.buttons[0].click()
    view.buttons[1].click()
    assert "Right." in view.feedback.text
    view.buttons[0].click()
    assert progress.entries() == {"42.1": Entry(True, 2, False, {"A. More": 1})}
    assert "✓ done" in repr(course.exercise("42.1"))


def test_a_number_is_judged_on_enter_and_on_the_button():
    view = course.exercise("42.2")
    view.button.click()
    assert "Type one number" in view.feedback.text
    view.entry.set_state({"value": "0,5"})
    assert view.verdict.state == "right"


def test_a_function_is_judged_when_the_cell_runs():
    functions = [None, lambda x: 1 / 0, lambda x: x + x]
    assert [course.exercise("42.3", each).verdict.state for each in functions] == ["open", "wrong", "right"]


def test_a_challenge_shows_its_own_widget_or_judges_the_students():
    own = course.exercise("42.10")
    assert own.widget in own.children
    view = course.exercise("42.10", own.widget)
    assert own.widget not in view.children
    view.button.click()
    assert view.verdict.reply == "No."
    own.widget.model.n = 6
    view.button.click()
    assert view.verdict.state == "right"
    view.close()
    assert own.widget.comm is not None
    own.close()
    assert own.widget.comm is None


def test_progress_follows_the_answers():
    progress = course.progress()
    assert "0 of 4" in repr(progress)
    course.exercise("42.2").submit("1/2")
    course.exercise("42.1").submit(0)
    assert progress.done == ["42.2"]
    assert "| 42 | 42.2 | 42.1 (1), 42.3, 42.10 |" in repr(progress)


def test_the_student_is_told_of_a_damaged_file(progress):
    progress.path.write_text("damaged")
    assert "damaged-1" in course.exercise("42.3", lambda x: 2 * x).feedback.text
    progress.path.write_text("")
    assert "damaged-2" in repr(course.progress())


def test_the_printable_form_has_the_question_and_options_alone():
    view = course.exercise("42.1")
    view.submit(1)
    assert (
        view._repr_mimebundle_()["text/markdown"]
        == "**Exercise 42.1**\n\nWhich?\n\n**A.** More\n\n**B.** Fewer"
    )


def sent_to_browser(view):
    return repr([view._repr_mimebundle_(), *(part.get_state() for part in parts_of(view))])


def triple(x):
    return 3 * x


@pytest.mark.parametrize("key", [None, "week2.1"])
@pytest.mark.parametrize(
    ("after", "shown"), [(0, [1, 1, 1, 1]), (2, [0, 0, 1, 1]), (9, [0, 0, 0, 1]), (None, [0, 0, 0, 0])]
)
def test_a_solution_is_withheld_or_comes_after_some_attempts(key, after, shown):
    task = course.Function(question="?", answer=triple, cases=[(2,)], key=key, solution_after=after)
    tries = [lambda x: None, lambda x: 1, lambda x: 2, lambda x: 6]
    assert ["3 * x" in sent_to_browser(task.show(function)) for function in tries] == shown


def test_the_courses_own_solution_can_be_withheld():
    assert "Half." in sent_to_browser(course.exercise("42.2"))
    assert "Half." not in sent_to_browser(course.exercise("42.2", solution_after=None))


def test_a_teachers_exercise_with_a_key_is_recorded_like_ours(progress):
    view = course.Number(question="2 + 2?", answer=4, key="week2.1").show()
    assert "| Others | – | week2.1 |" in repr(course.progress())
    for typed in ("", "5", "5.0", "6", "4"):
        view.submit(typed)
    assert progress.entries() == {"week2.1": Entry(True, 3, False, {"5": 1, "6": 1})}
    assert course.progress().done == ["week2.1"] and course.progress(42).done == []


@pytest.mark.parametrize("field", [{"key": "2.1"}, {"key": 3}, {"key": "a|b"}, {"solution_after": -1}])
def test_a_key_that_would_clash_or_a_bad_count_is_refused(field):
    with pytest.raises(InputError, match=next(iter(field))):
        course.Number(question="?", answer=4, **field)


def test_the_text_form_has_the_whole_question_and_no_solution():
    assert repr(course.exercise("42.1")) == "Exercise 42.1\n\nWhich?\n  A. More\n  B. Fewer"
    text = course.exercise("42.2")._repr_mimebundle_()["text/plain"]
    assert text.count("How many?") == 20 and "Half." not in text


def test_replies_stay_in_the_language_that_the_exercise_was_shown_in(monkeypatch):
    monkeypatch.setattr(
        messages, "_translate", lambda phrase, count: f"{messages.current_language()}:{phrase.text}"
    )
    with messages.speaking("es"):
        view = course.exercise("42.1")
    view.buttons[0].click()
    assert "es:✗ **Not yet.** es:Too wiggly." in view.feedback.text


def test_a_teachers_exercise_shows_itself_and_without_a_key_is_not_recorded(progress):
    exercise = course.Number(question="2 + 2?", answer=4)
    assert "application/vnd.jupyter.widget-view+json" in exercise._repr_mimebundle_()
    view = exercise.show()
    view.submit("4")
    assert view.verdict.state == "right" and not progress.path.exists()


@pytest.mark.parametrize(("key", "cure"), [(42.1, "in quotes"), ("42.9", "42.1, 42.2"), ("7.1", "some: 42")])
def test_an_unknown_exercise_is_refused_with_the_cure(key, cure):
    with pytest.raises(InputError, match=cure):
        course.exercise(key)


@pytest.mark.parametrize("key", ["42.1", "42.2", "42.3"])
def test_closing_frees_every_part(key):
    living = ipywidgets.widgets.widget._instances
    before = set(living)
    course.exercise(key).close()
    assert set(living) <= before
