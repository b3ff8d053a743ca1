"""The parts of a problem set. Their code is text, which goes into a notebook for the teacher to edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import Any

from fdawidgets.core.messages import _
from fdawidgets.course.states import changes, state_of


def code(text: str, depth: int = 0) -> str:
    return indent(dedent(text).strip("\n").rstrip(), "    " * depth)


def solution(text: str, depth: int = 0) -> str:
    return code(f"### BEGIN SOLUTION\n{code(text)}\n### END SOLUTION", depth)


@dataclass(frozen=True, kw_only=True)
class Problem(ABC):
    """A question that nbgrader marks by itself.

    `given` has the numbers that differ between students: the least value, the greatest, and the decimals.
    `exercise` is code that returns the exercise which judges the answer. It may use those numbers and `data`.
    """

    text: str
    given: Mapping[str, tuple[float, float, int]]
    exercise: str
    points: int = 2

    def draws(self) -> dict[str, str]:
        """Return the call that gives each of the student's numbers."""
        return {
            name: f'work.number("{name}", {low}, {high}{f", decimals={decimals}" if decimals else ""})'
            for name, (low, high, decimals) in self.given.items()
        }

    def opening(self, number: int) -> str:
        return "\n".join(f'print("{name} =", {draw})' for name, draw in self.draws().items())

    def hidden_exercise(self, number: int) -> str:
        """Return a function that makes the exercise. It neither reads nor changes a student's variables."""
        lines = ["data = my_data()"] if "data." in self.exercise else []
        lines += [f"{name} = {draw}" for name, draw in self.draws().items()]
        body = "\n".join([*lines, self._exercise_code(number)])
        return f"def _exercise():\n{code(body, 1)}"

    def answer_name(self, number: int) -> str:
        return f"answer_{number}"

    @abstractmethod
    def answer_cell(self, number: int, exercise: Any, values: Mapping[str, float]) -> str:
        """Return the cell as one student would rightly fill it in. It holds no method for another's data."""

    def _exercise_code(self, number: int) -> str:
        return code(self.exercise)


@dataclass(frozen=True, kw_only=True)
class WidgetProblem(Problem):
    """`widget` is code that returns the widget. In `exercise`, `start` makes it."""

    widget: str

    def opening(self, number: int) -> str:
        return f"def widget_{number}():\n{code(self.widget, 1)}\n\n\n{super().opening(number)}"

    def answer_cell(self, number: int, exercise: Any, values: Mapping[str, float]) -> str:
        with closing(exercise.start()) as widget:
            opening = state_of(widget.model)
            exercise.answer(widget.model)
            state = changes(state_of(widget.model), opening)
        name = self.answer_name(number)
        return f"{name} = course.keep(widget_{number})\n{solution(f'{name} = {state!r}')}"

    def _exercise_code(self, number: int) -> str:
        return code(self.exercise).replace("start=start", f"start=widget_{number}")


@dataclass(frozen=True, kw_only=True)
class NumberProblem(Problem):
    def answer_cell(self, number: int, exercise: Any, values: Mapping[str, float]) -> str:
        name, comment = self.answer_name(number), _("Work it out here, and put the result in place of None.")
        return f"# {comment}\n{name} = None\n{solution(f'{name} = {exercise.answer:.4f}')}"


@dataclass(frozen=True, kw_only=True)
class FunctionProblem(Problem):
    """`signature` and `body` make the right function, which `exercise` knows by its name."""

    signature: str
    body: str

    def answer_name(self, number: int) -> str:
        return self.signature.partition("(")[0]

    def answer_cell(self, number: int, exercise: Any, values: Mapping[str, float]) -> str:
        lines = [*(f"{name} = {value!r}" for name, value in values.items()), code(self.body)]
        body, task = solution("\n".join(lines), 1), _("Write your code below this line.")
        return f'def {self.signature}:\n    """{task}"""\n{body}'

    def _exercise_code(self, number: int) -> str:
        return f"\ndef {self.signature}:\n{code(self.body, 1)}\n\n{code(self.exercise)}"


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """A written answer, marked by hand: a point for each line of `guide`. `widget` shows the evidence."""

    text: str
    widget: str
    guide: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class ProblemSet:
    """`data` is an expression for the student's own data."""

    name: str
    title: str
    introduction: str
    data: str
    problems: Sequence[Problem]
    judgement: Judgement
