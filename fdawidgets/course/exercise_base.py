"""What every kind of exercise has."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from fdawidgets.core.checks import as_count
from fdawidgets.core.messages import InputError, localize
from fdawidgets.course.verdicts import Verdict

if TYPE_CHECKING:
    from fdawidgets.course.views import ExerciseView


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    """As the last line of a cell, an exercise shows itself.

    Parameters
    ----------
    question : str
    hint, solution : str
        Each is folded away until the student opens it.
    praise : str
        Follows "Right." in the reply to a right answer: the point that the exercise makes.
    key : str, optional
        The name under which attempts are recorded, such as "week2.1".
    solution_after : int or None
        How many attempts it takes to be offered the solution; a right answer is enough. None withholds it.
    """

    question: str
    hint: str = ""
    solution: str = ""
    praise: str = ""
    key: str | None = None
    solution_after: int | None = 0

    KIND: ClassVar[str]

    def __post_init__(self) -> None:
        if self.solution_after is not None:
            as_count(self.solution_after, "solution_after", 0)
        if self.key is not None and not (
            isinstance(self.key, str) and re.fullmatch(r"(?!\d+\.\d+$)\w[\w .:/-]*", self.key)
        ):
            raise InputError(
                'The key is {key!r}. Give a short name such as "week2.1": keys like "2.1" are the '
                "lessons' own.",
                key=self.key,
            )

    @abstractmethod
    def judge(self, answer: Any) -> Verdict:
        """Judge an answer, without showing or recording anything."""

    def lettered_options(self) -> dict[str, str]:
        return {}

    def markdown(self) -> str:
        """Return the question and the options, and nothing that tells the answer."""
        options = (f"**{letter}.** {text}" for letter, text in self.lettered_options().items())
        return "\n\n".join([localize(self.question), *options])

    def worked_solution(self) -> str:
        return localize(self.solution)

    def show(self, subject: Any = None) -> ExerciseView:
        """Return the exercise as a widget. `subject` is the student's function or widget, if it takes one."""
        from fdawidgets.course.views import view_of

        return view_of(self, subject, self.key)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.show()._repr_mimebundle_(**options)
