"""The course's exercises, and the parts from which a teacher builds more."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fdawidgets.course import exercises
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.course.marking import Homework, check, keep, question

if TYPE_CHECKING:
    from fdawidgets.course.views import ExerciseView, ProgressView

__all__ = [
    "Challenge",
    "Choice",
    "Function",
    "Homework",
    "Number",
    "Right",
    "Shortfall",
    "Wrong",
    "check",
    "exercise",
    "keep",
    "progress",
    "question",
]


def exercise(key: str, subject: Any = None, *, solution_after: int | None = 0) -> ExerciseView:
    """Show one of the course's exercises.

    Parameters
    ----------
    key : str
        Lesson and exercise, such as "2.1".
    subject : function or widget, optional
        The student's function, or the widget on which a challenge is judged.
    solution_after : int or None
        How many attempts it takes to be offered the solution. None withholds it.
    """
    from fdawidgets.course.views import view_of

    return view_of(replace(exercises.find(key), solution_after=solution_after), subject, key)


def progress(lesson: int | None = None) -> ProgressView:
    """Show which exercises are done, in one lesson or in all.

    Attempts are kept in fdawidgets-progress.json beside the notebooks. Delete it to start afresh.
    """
    from fdawidgets.course.views import ProgressView

    lessons = exercises.lesson_numbers() if lesson is None else [lesson]
    return ProgressView(
        {number: list(exercises.declared(number)) for number in lessons}, others=lesson is None
    )
