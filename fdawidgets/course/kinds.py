"""The kinds of exercise, and how each judges an answer. All their texts are Markdown with $maths$."""

from __future__ import annotations

import re
import string
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from fdawidgets.core.messages import InputError, _, localize, speaking
from fdawidgets.course import answers, states, units
from fdawidgets.course.exercise_base import Exercise
from fdawidgets.course.verdicts import Verdict

_LONGEST_MISTAKE = 100


@dataclass(frozen=True)
class Right:
    """The right option of a `Choice`."""

    answer: str


@dataclass(frozen=True)
class Wrong:
    """A usual wrong answer (an option's text, a number or a function) and the reply that it gets."""

    answer: Any
    reply: str


@dataclass(frozen=True, kw_only=True)
class Shortfall:
    """One way to fall short in a `Challenge`.

    Parameters
    ----------
    when : callable
        Takes the widget's model and says whether it falls short in this way.
    reply : str or callable
        The reply, or a function of the model that words it.
    example : callable, optional
        Takes a fresh model into such a state, so that the reply can be tested. None if it starts in one.
    """

    when: Callable[[Any], Any]
    reply: str | Callable[[Any], str]
    example: Callable[[Any], object] | None = None

    def reply_to(self, model: Any) -> str:
        return self.reply(model) if callable(self.reply) else self.reply


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """Pick one option.

    Parameters
    ----------
    options : sequence of Right and Wrong
        In the order shown. Exactly one is `Right`.
    """

    options: Sequence[Right | Wrong]

    KIND = "choice"

    def __post_init__(self) -> None:
        super().__post_init__()
        count = sum(isinstance(option, Right) for option in self.options)
        if count != 1 or not all(isinstance(option, Right | Wrong) for option in self.options):
            raise InputError("Give one option as Right(text) and each of the others as Wrong(text, reply).")

    def lettered_options(self) -> dict[str, str]:
        texts = [str(localize(option.answer)) for option in self.options]
        return dict(zip(string.ascii_uppercase, texts, strict=False))

    def judge(self, answer: int | str) -> Verdict:
        """Judge the option with the letter `answer`, or at that position, counted from 0."""
        for position, (letter, option) in enumerate(zip(string.ascii_uppercase, self.options, strict=False)):
            if str(answer).strip().upper() == letter or (isinstance(answer, Integral) and answer == position):
                if isinstance(option, Right):
                    return Verdict("right", self.praise)
                return Verdict("wrong", option.reply, f"{letter}. {_mistake(option.answer)}")
        return Verdict("open", _('Give the letter of one option, such as "A".'))


@dataclass(frozen=True, kw_only=True)
class Number(Exercise):
    """Type a number. A decimal comma, a fraction, a per cent sign and the unit asked for are understood.

    Parameters
    ----------
    answer : float
    tolerance : float, optional
        How far off a right answer may be. By default 0 for an integer `answer`, and otherwise 1% of it.
    wrong : sequence of Wrong
        Usual wrong numbers, recognised within the same tolerance.
    unit : str, optional
        The only unit that may follow the number. By default, any that the question names.
    """

    answer: float
    tolerance: float | None = None
    wrong: Sequence[Wrong] = ()
    unit: str = ""

    KIND = "number"

    def judge(self, answer: str | float) -> Verdict:
        typed, unit = units.split_unit(str(answer.squeeze() if isinstance(answer, np.ndarray) else answer))
        readings = answers.read_number(typed)
        if not readings:
            return Verdict("open", _("Type one number, such as 0.25."))
        if not units.is_named(unit, localize(self.unit or self.question)):
            return Verdict("open", _("Type the number alone, or with the unit that the question asks for."))
        if any(self._is_near(value, self.answer) for value in readings):
            return Verdict("right", self.praise)
        for wrong in self.wrong:
            if any(self._is_near(value, wrong.answer) for value in readings):
                return Verdict("wrong", wrong.reply, f"{wrong.answer:.6g}")
        if abs(readings[0] - self.answer) <= 0.05 * abs(self.answer):
            reply = _("That is close. Check your rounding, and keep more digits as you work.")
        elif readings[0] > self.answer:
            reply = _("That is too large. The hint may help.")
        else:
            reply = _("That is too small. The hint may help.")
        return Verdict("wrong", reply, f"{readings[0]:.6g}")

    def _is_near(self, value: float, target: float) -> bool:
        tolerance = self.tolerance
        if tolerance is None:
            tolerance = 0 if isinstance(self.answer, Integral) else 0.01 * abs(target)
        # The margin lets in a value that is exactly at the tolerance in decimal but not in binary.
        return abs(value - target) <= tolerance * (1 + 1e-9)


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """Write a function. It is right if it returns what `answer` returns in every case.

    Parameters
    ----------
    answer : callable
        A right function, written with `def`. Its code ends the worked solution.
    cases : sequence of tuples
        The arguments of each call. Every call gets its own copy.
    wrong : sequence of Wrong
        Usual wrong functions. One that agrees with the student's in every case gives its reply.
    tolerance : float
        The error allowed, as a share of the largest expected value.
    summary : callable, optional
        Applied to every result before comparing, for instance `np.abs` where the sign is free.
    """

    answer: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    wrong: Sequence[Wrong] = ()
    tolerance: float = 1e-6
    summary: Callable[[Any], Any] | None = None

    KIND = "function"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.cases or not all(isinstance(case, tuple) for case in self.cases):
            raise InputError("Give cases as a list of tuples of arguments, such as [(1, 2), (3, 4)].")

    def judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return Verdict("open", _("Pass the function itself: its name, with no brackets after it."))
        try:
            results = self._results(answer)
        except answers.Unwritten:
            return Verdict("open", _("Your function returns nothing yet. Finish it and run the cell again."))
        except (Exception, SystemExit) as error:
            reply = _("Your function stopped with an error:") + answers.describe(error, answer)
            return Verdict("wrong", reply, type(error).__name__)
        expected = self._results(self.answer)
        failed = self._first_difference(results, expected)
        if failed is None:
            return Verdict("right", self.praise)
        for wrong in self.wrong:
            if self._first_difference(results, self._results(wrong.answer)) is None:
                return Verdict("wrong", wrong.reply, _mistake(wrong.reply))
        return Verdict(
            "wrong",
            _(
                "For {call} your function gives {result}, where {expected} is expected.",
                call=answers.call_as_code(answer, self.cases[failed]),
                result=answers.value_as_code(results[failed]),
                expected=answers.value_as_code(expected[failed]),
            ),
            "other results",
        )

    def worked_solution(self) -> str:
        return f"{super().worked_solution()}\n\n```python\n{answers.source_of(self.answer)}\n```"

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        results = [answers.call(function, case) for case in self.cases]
        return list(map(self.summary, results)) if self.summary else results

    def _first_difference(self, results: list[Any], expected: list[Any]) -> int | None:
        agreements = [answers.agree(*pair, self.tolerance) for pair in zip(results, expected, strict=True)]
        return None if all(agreements) else agreements.index(False)


@dataclass(frozen=True, kw_only=True)
class Challenge(Exercise):
    """Bring a widget to a goal. It is met when no shortfall applies.

    Parameters
    ----------
    start : callable
        Makes the widget, which is shown inside the exercise unless the student's own is passed.
    shortfalls : sequence of Shortfall
        The first that applies gives the reply.
    answer : callable, optional
        Takes a fresh model to the goal, so that a test can prove that it can be reached.
    adjustable : sequence of str, optional
        The only settings that count in an answer from `keep`, so that editing it cannot change the task.
    """

    start: Callable[[], Any]
    shortfalls: Sequence[Shortfall]
    answer: Callable[[Any], object] | None = None
    adjustable: Sequence[str] | None = None

    KIND = "challenge"

    def judge(self, answer: Any) -> Verdict:
        """Judge the widget `answer` by its `.model`. Settings from `keep` are judged on a fresh widget."""
        try:
            if not isinstance(answer, Mapping):
                return self._judge_model(answer.model)
            allowed = answer if self.adjustable is None else self.adjustable
            with closing(self.start()) as widget:
                states.restore(widget.model, {name: answer[name] for name in answer if name in allowed})
                return self._judge_model(widget.model)
        except Exception as error:
            return Verdict("open", _("This widget cannot be judged as it stands:") + answers.describe(error))

    def _judge_model(self, model: Any) -> Verdict:
        # A slider leaves slow parts of the result, such as cross-validation, to be finished later.
        model.wait()
        for shortfall in self.shortfalls:
            if shortfall.when(model):
                reply = shortfall.reply_to(model)
                return Verdict("wrong", reply, _mistake(reply, numbers=not callable(shortfall.reply)))
        return Verdict("right", self.praise)


def _mistake(text: Any, *, numbers: bool = True) -> str:
    """Return the start of `text` in English, so that a class's mistakes add up whatever its languages."""
    with speaking("en"):
        english = str(localize(text))
    if not numbers:
        english = re.sub(r"[-−]?\d+([.,]\d+)*(e[-+]\d+)?", "#", english)
    return textwrap.shorten(english, _LONGEST_MISTAKE, placeholder=" …")
