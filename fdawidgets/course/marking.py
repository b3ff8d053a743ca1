"""What a notebook for nbgrader calls: each student's own numbers, and the test of an answer."""

from __future__ import annotations

import hashlib
import io
import os
import unicodedata
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fdawidgets.core.checks import as_count
from fdawidgets.core.messages import InputError, _, localize
from fdawidgets.course import exercises, record
from fdawidgets.course.exercise_base import Exercise
from fdawidgets.course.kinds import Challenge, Number

if TYPE_CHECKING:
    from IPython.display import Markdown

    from fdawidgets.datasets import CurveData


def _collected_under() -> str | None:
    """Return the student whose work nbgrader is marking: it runs it in autograded/STUDENT/ASSIGNMENT."""
    return record.here.path.parents[1].name if os.environ.get("NBGRADER_EXECUTION") == "autograde" else None


def _tidy(identifier: object) -> str:
    return unicodedata.normalize("NFKC", str(identifier)).strip().casefold()


class Homework:
    """One student's own numbers and data for one problem set.

    Parameters
    ----------
    name : str
        The problem set.
    student : str
        The student's identifier, in either case. When nbgrader marks the notebook, the identifier under
        which it was collected takes its place.
    course_key : str
        Any text that is particular to the course, so that another year's answers are of no use.
    """

    def __init__(self, name: str, student: str, *, course_key: str) -> None:
        self._typed = _tidy(student)
        self._parts = course_key, name, _tidy(_collected_under() or student)
        if not self.student:
            raise InputError("Type your identifier between the quotes after `student =`, and run that cell.")

    @property
    def student(self) -> str:
        return self._parts[-1]

    @property
    def seed(self) -> int:
        """A seed for `datasets.simulate`, or for numpy."""
        return self._draw() % 2**32

    def number(self, name: str, low: float, high: float, *, decimals: int = 0) -> float:
        """Return this student's value of `name`, from `low` to `high`; an int if there are no decimals."""
        first, last = sorted(round(end * 10**decimals) for end in (low, high))
        steps = first + self._draw(name) % (last - first + 1)
        return steps / 10**decimals if decimals else steps

    def sample(self, data: CurveData, size: int) -> CurveData:
        """Return `size` of the curves, chosen and ordered for this student, and numbered from 1."""
        size = as_count(size, "size", 1, len(data.values))
        rows = sorted(range(len(data.values)), key=self._draw)[:size]
        y = None if data.y is None else data.y[rows]
        return replace(data, values=data.values[rows], y=y, names=())

    def _draw(self, *purpose: object) -> int:
        # A hash, because numpy's streams may differ between the student's version and the teacher's.
        return int.from_bytes(hashlib.sha256(repr((*self._parts, *purpose)).encode()).digest())

    def __repr__(self) -> str:
        if self._typed != self.student:
            return _(
                "This notebook names {typed!r}, but was collected from {student!r}, whose data are used.",
                typed=self._typed,
                student=self.student,
            )
        return _(
            "These are the data of {student!r}. If that is not your identifier, correct it before you go on.",
            student=self.student,
        )


def check(exercise: Exercise | str, answer: Any) -> None:
    """Raise AssertionError unless `answer` is right: a test for an nbgrader cell. Nothing is recorded.

    Parameters
    ----------
    exercise : str or exercise
        The key of one of the course's exercises, or your own.
    answer
        An option's letter, a number, a function, or what `keep` returned.
    """
    # nbgrader gives no marks to a cell that prints a warning, even if the answer is right.
    with redirect_stderr(io.StringIO()):
        exercise = _found(exercise)
        verdict = exercise.judge(answer)
    if verdict.state != "right":
        reply = localize(verdict.reply)
        if isinstance(exercise, Number) and _collected_under():
            reply = _("The answer is {right:.6g}; yours is {given}.", right=exercise.answer, given=answer)
        raise AssertionError(reply)


def question(exercise: Exercise | str) -> Markdown:
    """Show an exercise's question and options alone, for marked work."""
    from IPython.display import Markdown

    return Markdown(_found(exercise).markdown())  # type: ignore[no-untyped-call]


def keep(start: Callable[[], Any] | Challenge | str, state: dict[str, Any] | None = None) -> dict[str, Any]:
    """Show a widget whose state is an answer, and return the settings that the student has changed.

    Running the cell again writes them into the cell itself, as `state`. So they are saved with the notebook,
    come back after a restart, and are what `check` judges.

    Parameters
    ----------
    start : callable, Challenge or str
        Makes the widget. Or a challenge, or the key of one.
    """
    if _collected_under():
        return state or {}
    from fdawidgets.course.keeping import show_and_keep

    found = _found(start) if isinstance(start, str) else start
    make = found.start if isinstance(found, Challenge) else found
    if not callable(make):
        raise InputError(
            "Give `keep` a challenge, or a function that makes the widget: not the widget itself."
        )
    return show_and_keep(make, state or {})


def _found(exercise: Exercise | str) -> Exercise:
    return exercise if isinstance(exercise, Exercise) else exercises.find(exercise)
