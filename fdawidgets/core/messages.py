"""Text for people, in their language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

LANGUAGES = ("en", "es", "pt")
LOCALE = Path(__file__).parents[1] / "locale"
PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)[\w.\[\]]*(?:![rsa])?(?::[^{}]*)?\}")

_default_language = "en"
_local_language: ContextVar[str | None] = ContextVar("language", default=None)


class Phrase(NamedTuple):
    """An English text as a catalogue knows it."""

    text: str
    plural: str | None = None
    context: str | None = None


class Message(str):
    """Text that remembers its English template, so it can be said again in another language.

    Only the placeholders named in `values` are filled. Other braces, such as those of LaTeX, stay as typed.
    """

    template: str | Phrase
    values: dict[str, Any]

    def __new__(cls, template: str | Phrase, /, **values: Any) -> Message:
        said = {name: localize(value) for name, value in values.items()}
        pattern = _translate(Phrase(template) if isinstance(template, str) else template, values.get("count"))
        text = PLACEHOLDER.sub(lambda match: _fill(match[0], said) if match[1] in said else match[0], pattern)
        message = super().__new__(cls, text)
        message.template, message.values = template, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, **self.values), (self.template,)


_ = Message


def plural(one: str, other: str, /, **values: Any) -> Message:
    """Return the form that suits the value named `count`."""
    return Message(Phrase(one, plural=other), **values)


def in_context(context: str, template: str, /, **values: Any) -> Message:
    """Return a short text, such as "none", whose translation depends on what it refers to."""
    return Message(Phrase(template, context=context), **values)


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, the cure."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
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


def _fill(placeholder: str, values: dict[str, Any]) -> str:
    text = placeholder.format(**values)
    # In Spanish and Portuguese, 12,345 would be read as a decimal.
    return text.replace(",", "\u202f") if ":," in placeholder and current_language() != "en" else text


def _known(language: str) -> str:
    if language not in LANGUAGES:
        raise InputError(
            "language is {language!r}; choose one of {known}.", language=language, known=", ".join(LANGUAGES)
        )
    return language


def _translate(phrase: Phrase, count: Any) -> str:
    # All three languages have one form for exactly 1, and another for the rest.
    form = int(phrase.plural is not None and count != 1)
    for path in _catalogue_paths(current_language()):
        if translations := _loaded(path).get(phrase):
            return translations[form]
    return phrase.plural if phrase.plural and form else phrase.text


@cache
def _catalogue_paths(language: str) -> list[Path]:
    # Smallest first: the long exercise texts are read only when a message is in none of the others.
    return sorted((LOCALE / language).glob("*.po"), key=lambda path: path.stat().st_size)


def read_catalogue(path: Path) -> dict[Phrase, tuple[str, ...]]:
    """Return a .po file's finished translations. Nothing is compiled, so a correction just works."""
    from babel.messages.pofile import read_po

    with path.open("rb") as source:
        entries: Any = read_po(source)
    found = {}
    for entry in entries:
        english, forms = (entry.id, entry.string) if entry.pluralizable else ([entry.id], [entry.string])
        if entry.id and all(forms) and not entry.fuzzy:
            found[Phrase(*english)._replace(context=entry.context)] = tuple(forms)
    return found


_loaded = cache(read_catalogue)
