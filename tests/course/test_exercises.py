"""Every exercise of the course: its solution passes, and each listed wrong answer gets its own reply."""

import math
import re
from collections import Counter

import numpy as np
import pytest
from notebook_text import read, sources

from fdawidgets import compute
from fdawidgets.core.messages import Message
from fdawidgets.course import Challenge, Choice, Function, Number, Wrong, exercises
from fdawidgets.course.lessons import notebooks
from fdawidgets.course.states import changes, state_of
from fdawidgets.course.verdicts import Verdict

KEYS = [key for lesson in exercises.lesson_numbers() for key in exercises.declared(lesson)]


def try_choice(exercise):
    wrong = [(at, option.reply) for at, option in enumerate(exercise.options) if isinstance(option, Wrong)]
    (right,) = set(range(len(exercise.options))) - {at for at, _reply in wrong}
    assert len({option.answer for option in exercise.options}) == len(exercise.options)
    return exercise.judge(right), [(exercise.judge(at), reply) for at, reply in wrong]


def try_number(exercise):
    def typed(value):
        return exercise.judge(f"{value:.6g}".replace(".", ",") if value % 1 else f"{value:.0f}")

    return typed(exercise.answer), [(typed(wrong.answer), wrong.reply) for wrong in exercise.wrong]


def try_function(exercise):
    # The code as the student reads it, with only the imports that the lessons make.
    namespace = {"np": np, "math": math, "compute": compute}
    exec(re.findall(r"```python\n(.*?)```", exercise.worked_solution(), re.DOTALL)[-1], namespace)
    wrong = [(exercise.judge(wrong.answer), wrong.reply) for wrong in exercise.wrong]
    return exercise.judge(namespace[exercise.answer.__name__]), wrong


def try_challenge(exercise):
    def attempt(action, shortfall=None):
        widget = exercise.start()
        opening = state_of(widget.model)
        if action:
            action(widget.model)
        if action is exercise.answer:
            assert exercise.judge(changes(state_of(widget.model), opening)).state == "right", "lost when kept"
        outcome = exercise.judge(widget), shortfall and shortfall.reply_to(widget.model)
        widget.close()
        return outcome

    assert attempt(None)[0].state == "wrong", "the widget opens with the challenge already met"
    return attempt(exercise.answer)[0], [attempt(each.example, each) for each in exercise.shortfalls]


@pytest.mark.parametrize("key", KEYS, ids=lambda key: f"lesson_{int(key.split('.')[0]):02d}-{key}")
def test_the_solution_passes_and_each_wrong_answer_gets_its_reply(key):
    exercise = exercises.find(key)
    trials = {Choice: try_choice, Number: try_number, Function: try_function, Challenge: try_challenge}
    right, wrong = trials[type(exercise)](exercise)
    assert right.state == "right", right.reply
    replies = [reply for _verdict, reply in wrong]
    assert replies and len(set(replies)) == len(replies)
    assert [verdict for verdict, _reply in wrong] == [Verdict("wrong", reply) for reply in replies]
    texts = [exercise.question, exercise.hint, exercise.solution, *replies, *filter(None, [exercise.praise])]
    texts += [
        option.answer for option in getattr(exercise, "options", []) if re.search("[a-z]{3}", option.answer)
    ]
    assert [text for text in texts if not isinstance(text, Message)] == [], "missing, or not inside _()"


@pytest.mark.parametrize("lesson", exercises.lesson_numbers(), ids="lesson_{:02d}".format)
def test_a_lesson_shows_each_of_its_exercises_once_and_in_order(lesson):
    (path,) = [path for path in notebooks() if path.name.startswith(f"{lesson:02d}_")]
    code = "\n".join(sources(read(path), "code"))
    assert re.findall(r'course\.exercise\(\s*"([\d.]+)"', code) == list(exercises.declared(lesson))


def test_the_course_has_forty_exercises_and_four_in_each_main_lesson():
    counts = Counter(int(key.split(".")[0]) for key in KEYS)
    assert len(KEYS) >= 40
    assert min(counts[lesson] for lesson in range(1, 9)) >= 4
