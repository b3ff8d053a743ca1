"""The kinds of exercise, and how each judges an answer. All their texts are Markdown with $maths$."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

from fdawidgets.core.messages import InputError, _, localize
from fdawidgets.course import answers
from fdawidgets.course.verdicts import Verdict

if TYPE_CHECKING:
    from fdawidgets.course.views import ExerciseView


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
class Exercise(ABC):
    """What every exercise has. As the last line of a cell, it shows itself.

    Parameters
    ----------
    question : str
    hint, solution : str
        Each is folded away until the student opens it.
    praise : str
        Follows "Right." in the reply to a right answer: the point that the exercise makes.
    """

    question: str
    hint: str = ""
    solution: str = ""
    praise: str = ""

    KIND: ClassVar[str]

    @abstractmethod
    def judge(self, answer: Any) -> Verdict:
        """Judge an answer, without showing or recording anything."""

    def worked_solution(self) -> str:
        return localize(self.solution)

    def show(self, subject: Any = None) -> ExerciseView:
        """Return the exercise as a widget. `subject` is the student's function or widget, if it takes one."""
        from fdawidgets.course.views import view_of

        return view_of(self, subject)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.show()._repr_mimebundle_(**options)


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
        count = sum(isinstance(option, Right) for option in self.options)
        if count != 1 or not all(isinstance(option, Right | Wrong) for option in self.options):
            raise InputError("Give one option as Right(text) and each of the others as Wrong(text, reply).")

    def judge(self, answer: int) -> Verdict:
        """Judge the option at position `answer`, counted from 0."""
        option = self.options[answer]
        return Verdict("wrong", option.reply) if isinstance(option, Wrong) else Verdict("right", self.praise)


@dataclass(frozen=True, kw_only=True)
class Number(Exercise):
    """Type a number. A decimal comma, a fraction and a per cent sign are understood.

    Parameters
    ----------
    answer : float
    tolerance : float, optional
        How far off a right answer may be. By default 0 for an integer `answer`, and otherwise 1% of it.
    wrong : sequence of Wrong
        Usual wrong numbers, recognised within the same tolerance.
    """

    answer: float
    tolerance: float | None = None
    wrong: Sequence[Wrong] = ()

    KIND = "number"

    def judge(self, answer: str | float) -> Verdict:
        readings = answers.read_number(str(answer))
        if not readings:
            return Verdict("open", _("Type one number, such as 0.25."))
        if any(self._is_near(value, self.answer) for value in readings):
            return Verdict("right", self.praise)
        for wrong in self.wrong:
            if any(self._is_near(value, wrong.answer) for value in readings):
                return Verdict("wrong", wrong.reply)
        if abs(readings[0] - self.answer) <= 0.05 * abs(self.answer):
            return Verdict(
                "wrong", _("That is close. Check your rounding, and keep more digits as you work.")
            )
        if readings[0] > self.answer:
            return Verdict("wrong", _("That is too large. The hint may help."))
        return Verdict("wrong", _("That is too small. The hint may help."))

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
            return Verdict(
                "wrong", _("Your function stopped with an error:") + answers.describe(error, answer)
            )
        expected = self._results(self.answer)
        failed = self._first_difference(results, expected)
        if failed is None:
            return Verdict("right", self.praise)
        for wrong in self.wrong:
            if self._first_difference(results, self._results(wrong.answer)) is None:
                return Verdict("wrong", wrong.reply)
        return Verdict(
            "wrong",
            _(
                "For {call} your function gives {result}, where {expected} is expected.",
                call=answers.call_as_code(answer, self.cases[failed]),
                result=answers.value_as_code(results[failed]),
                expected=answers.value_as_code(expected[failed]),
            ),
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
    """

    start: Callable[[], Any]
    shortfalls: Sequence[Shortfall]
    answer: Callable[[Any], object] | None = None

    KIND = "challenge"

    def judge(self, answer: Any) -> Verdict:
        """Judge the widget `answer` by its `.model`."""
        try:
            # A slider leaves slow parts of the result, such as cross-validation, to be finished later.
            answer.model.wait()
            for shortfall in self.shortfalls:
                if shortfall.when(answer.model):
                    return Verdict("wrong", shortfall.reply_to(answer.model))
        except Exception as error:
            return Verdict("open", _("This widget cannot be judged as it stands:") + answers.describe(error))
        return Verdict("right", self.praise)
