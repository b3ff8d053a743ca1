"""The course's exercises. The function `exercise_3` of the module `lesson_02` makes exercise "2.3"."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable
from importlib import import_module

from fdawidgets.core.messages import InputError
from fdawidgets.course.exercise_base import Exercise


def lesson_numbers() -> list[int]:
    """Return the lessons that have exercises."""
    return sorted(_numbered("lesson", [module.name for module in pkgutil.iter_modules(__path__)]))


def declared(lesson: int) -> dict[str, Callable[[], Exercise]]:
    """Return the makers of one lesson's exercises by key. Nothing is computed until one is called."""
    if lesson not in lesson_numbers():
        raise InputError(
            "Lesson {lesson!r} has no exercises. These lessons have some: {known}.",
            lesson=lesson,
            known=", ".join(map(str, lesson_numbers())),
        )
    module = import_module(f"{__name__}.lesson_{lesson:02d}")
    names = _numbered("exercise", dir(module))
    return {f"{lesson}.{number}": getattr(module, names[number]) for number in sorted(names)}


def find(key: str) -> Exercise:
    parts = re.fullmatch(r"(\d+)\.\d+", key) if isinstance(key, str) else None
    if parts is None:
        raise InputError('Name the exercise in quotes, such as "2.1"; got {key!r}.', key=key)
    makers = declared(int(parts[1]))
    if key not in makers:
        raise InputError(
            "There is no exercise {key}. That lesson has {known}.", key=key, known=", ".join(makers)
        )
    return makers[key]()


def _numbered(prefix: str, names: list[str]) -> dict[int, str]:
    return {int(match[1]): name for name in names if (match := re.fullmatch(rf"{prefix}_(\d+)", name))}
