"""Sentences on a reading that one of the readers' keywords can change."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fdawidgets.core.messages import Message, _

_MOST_CHOICES = 8


class Notice(Message):
    """What was assumed. The sentence holds no Python: `arguments` are the keywords that override it."""

    arguments: tuple[str, ...]
    choices: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return overridable, (Message(self.template, **self.values), self.arguments, self.choices)


def overridable(message: Message, arguments: Iterable[str], choices: Iterable[Any] = ()) -> Notice:
    notice = Notice(message.template, **message.values)
    assert isinstance(notice, Notice)
    notice.arguments, notice.choices = tuple(arguments), tuple(choices)
    return notice


def with_keywords(sentence: str, arguments: tuple[str, ...], choices: tuple[Any, ...]) -> str:
    """Return the sentence as it is said in Python: ending with the keywords, and the first one's choices."""
    values = " | ".join(map(repr, choices)) if len(choices) <= _MOST_CHOICES else ""
    keywords = ", ".join(f"{name}={'' if place else values}" for place, name in enumerate(arguments))
    return f"{sentence} {_('Choose one with {keywords}.', keywords=keywords)}" if arguments else sentence
