"""The course's exercises, and the parts from which a teacher builds more."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from fdawidgets.course import exercises
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.course.record import Record

if TYPE_CHECKING:
    from fdawidgets.course.views import ExerciseView, ProgressView

__all__ = ["Challenge", "Choice", "Function", "Number", "Right", "Shortfall", "Wrong", "exercise", "progress"]

# A kernel starts in its notebook's folder. Fixed now, so that a later os.chdir does not split the record.
_record = Record(Path.cwd())


def exercise(key: str, subject: Any = None) -> ExerciseView:
    """Show one of the course's exercises.

    Parameters
    ----------
    key : str
        Lesson and exercise, such as "2.1".
    subject : function or widget, optional
        The student's function, or the widget on which a challenge is judged.
    """
    from fdawidgets.course.views import view_of

    return view_of(exercises.find(key), subject, key=key, record=_record)


def progress(lesson: int | None = None) -> ProgressView:
    """Show which exercises are done, in one lesson or in all.

    Right answers are kept in fdawidgets-progress.json beside the notebooks. Delete it to start afresh.
    """
    from fdawidgets.course.views import ProgressView

    lessons = exercises.lesson_numbers() if lesson is None else [lesson]
    return ProgressView({number: list(exercises.declared(number)) for number in lessons}, _record)
