"""Text for people, in their language."""

from __future__ import annotations

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "es", "pt")
LOCALE = Path(__file__).parent / "locale"

_default_language = "en"
_local_language: ContextVar[str | None] = ContextVar("language", default=None)


class Message(str):
    """Text that remembers its English template, so it can be said again in another language."""

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: Any) -> Message:
        text = _catalogue(current_language()).gettext(template)
        if values:
            text = text.format(**{name: localize(value) for name, value in values.items()})
        message = super().__new__(cls, text)
        message.template, message.values = template, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, **self.values), (self.template,)


_ = Message


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, the cure."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = Message(template, **values)
        super().__init__(self.message)


def localize(text: Any) -> Any:
    """Say a `Message` in the present language. Anything else, such as a user's label, is left alone."""
    return Message(text.template, **text.values) if isinstance(text, Message) else text


def current_language() -> str:
    return _local_language.get() or _default_language


def set_language(language: str) -> None:
    """Choose the language ("en", "es" or "pt") of the widgets and exercises made from now on."""
    global _default_language
    _default_language = _known(language)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use `language` inside the block, whatever the default is."""
    token = _local_language.set(_known(language))
    try:
        yield
    finally:
        _local_language.reset(token)


def _known(language: str) -> str:
    if language not in LANGUAGES:
        raise InputError(
            "language is {language!r}; choose one of {known}.", language=language, known=", ".join(LANGUAGES)
        )
    return language


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    catalogue = gettext.NullTranslations()
    # Compiled in memory: a corrected .po file takes effect with no build step.
    for path in sorted((LOCALE / language).glob("*.po")):
        from babel.messages import mofile, pofile

        compiled = io.BytesIO()
        with path.open("rb") as source:
            mofile.write_mo(compiled, pofile.read_po(source))
        compiled.seek(0)
        catalogue.add_fallback(gettext.GNUTranslations(compiled))
    return catalogue
