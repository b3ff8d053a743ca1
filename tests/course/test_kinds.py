from types import SimpleNamespace

import numpy as np
import pytest

from fdawidgets import InputError
from fdawidgets.core.messages import speaking
from fdawidgets.course import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.course.answers import agree


@pytest.mark.parametrize(
    ("answer", "typed", "state"),
    [
        *((0.25, typed, "right") for typed in ("0.25", " 0,25 ", ",25", "1/4", "25 %", "2.5e-1", "0.251")),
        *((1250, typed, "right") for typed in ("1250", "1,250", "1 250", "1250.0")),
        (1.25, "1,250", "right"),
        (-3.0, "−3", "right"),
        (1250, "1251", "wrong"),
        (1250, "1.250", "wrong"),
        (250, "0,250", "wrong"),
        (0.25, "0.26", "wrong"),
        (1e-9, "0", "wrong"),
        *((0.25, typed, "open") for typed in ("", "a", "nan", "inf", "1/0", "1,2,3", "1e999", "1/")),
    ],
)
def test_numbers_as_people_type_them(answer, typed, state):
    assert Number(question="?", answer=answer).judge(typed).state == state


@pytest.mark.parametrize(
    ("question", "typed", "state"),
    [
        *(("How tall, in whole centimetres?", typed, "right") for typed in ("135 cm", "135cm", "1.35e2 CM")),
        ("How tall, in cm?", "135 centimeters", "right"),
        ("How tall, in cm?", "140 cm", "wrong"),
        ("How fast, in cm a year?", "135 cm/year", "right"),
        ("At what angle, in degrees?", "135°", "right"),
        ("How many knots?", "135 knots", "right"),
        (r"What area, in $\mathrm{m}^2$?", "135 m^2", "right"),
        *(
            ("How tall is $k$, in cm?", typed, "open")
            for typed in ("135 m", "135 mm", "135k", "135 in 2", "cm")
        ),
    ],
)
def test_a_number_may_carry_the_unit_that_is_asked_for(question, typed, state):
    assert Number(question=question, answer=135).judge(typed).state == state


def test_a_stated_unit_is_the_only_one_and_units_follow_the_language():
    exercise = Number(question="A child of 1.35 m is how many cm?", answer=135, unit="cm")
    assert [exercise.judge(typed).state for typed in ("135 cm", "135 m")] == ["right", "open"]
    with speaking("es"):
        assert Number(question="¿Cuánto mide, en centímetros?", answer=135).judge("135 cm").state == "right"


def test_a_point_may_group_thousands_in_portuguese():
    with speaking("pt"):
        assert Number(question="?", answer=1250.5).judge("1.250,5").state == "right"


def test_a_wrong_number_gets_its_own_reply_or_a_direction():
    exercise = Number(question="?", answer=0.3, tolerance=0.1, wrong=[Wrong(3, "Divide by n.")])
    assert exercise.judge("0.4").state == "right"
    assert exercise.judge("3,05").reply == "Divide by n."
    assert "too large" in exercise.judge(9).reply
    assert "too small" in exercise.judge(0).reply


@pytest.mark.parametrize("options", [[Wrong("a", "no")], [Right("a"), Right("b")], [Right("a"), "b"]])
def test_a_choice_needs_one_right_option(options):
    with pytest.raises(InputError, match="Right"):
        Choice(question="?", options=options)


def centre(values: np.ndarray) -> np.ndarray:
    return values - values.mean()


@pytest.fixture
def centring():
    return Function(
        question="?",
        answer=centre,
        cases=[(np.array([1.0, 2.0, 3.0]),), (np.array([1.0, 2.0, 6.0]),)],
        wrong=[Wrong(lambda values: values - np.median(values), "That is the median.")],
    )


def test_a_function_is_judged_by_its_results(centring):
    assert centring.judge(lambda v: [each - sum(v) / len(v) for each in v]).state == "right"
    assert centring.judge(lambda v: v - sorted(v)[1]).reply == "That is the median."
    reply = centring.judge(lambda v: v - 2 * v[0] ** 2 + (v[2] > 3) * 9).reply
    assert "array([1., 2., 6.])" in reply and "array([-2., -1., 3.])" in reply


def test_a_function_that_changes_its_argument_spoils_no_later_try(centring):
    centring.judge(lambda values: values.fill(0) or values)
    assert centring.cases[0][0].tolist() == [1, 2, 3]


def unwritten(values):
    raise NotImplementedError


@pytest.mark.parametrize("function", [None, 3.0, lambda values: None, lambda values: ..., unwritten])
def test_an_unwritten_function_is_not_wrong(centring, function):
    assert centring.judge(function).state == "open"


def test_an_error_is_quoted_with_its_line(centring):
    def broken(values):
        return values[7]

    verdict = centring.judge(broken)
    assert verdict.state == "wrong"
    assert "return values[7]\nIndexError" in verdict.reply
    assert "SystemExit" in centring.judge(lambda values: __import__("sys").exit()).reply
    assert "TypeError" in centring.judge(lambda: 0).reply


def test_the_worked_solution_shows_the_answer_without_annotations(centring):
    assert (
        "```python\ndef centre(values):\n    return values - values.mean()\n```" in centring.worked_solution()
    )


def test_a_summary_frees_the_sign():
    exercise = Function(question="?", answer=centre, cases=[(np.arange(3.0),)], summary=np.abs)
    assert exercise.judge(lambda values: 1 - values).state == "right"


@pytest.mark.parametrize(
    ("result", "expected", "same"),
    [
        (0.0, np.zeros(3), False),
        (np.ones((3, 1)), np.ones(3), False),
        (0.0, 1e-12, False),
        (1e-15, 0.0, True),
        (np.nan, 1.0, False),
        ("1", 1.0, False),
        ({}, 1.0, False),
        (np.array([1 + 1j]), np.ones(1), False),
        ([1, [2, 3]], (1.0, np.array([2.0, 3.0])), True),
        ((1,), (1, 2), False),
    ],
)
def test_agreement(result, expected, same):
    assert agree(result, expected, 1e-6) == same


def test_a_challenge_gives_the_first_shortfall():
    def widget(knots):
        return SimpleNamespace(model=SimpleNamespace(knots=knots, wait=lambda: None))

    exercise = Challenge(
        question="?",
        start=lambda: widget(0),
        shortfalls=[
            Shortfall(when=lambda model: model.knots > 6, reply=lambda model: f"{model.knots} is too many."),
            Shortfall(when=lambda model: model.knots != 6, reply="Use six."),
        ],
    )
    assert [exercise.judge(widget(knots)).reply for knots in (9, 2)] == ["9 is too many.", "Use six."]
    assert exercise.judge(widget(6)).state == "right"
    assert exercise.judge("not a widget").state == "open"
