"""The gettext catalogues: what belongs in each, and what a translation must keep from the English."""

from __future__ import annotations

import ast
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from notebook_text import CODE, FORMULA, LINK, ROOT, TAG, WORDS_IN_FORMULA, read, translate_cells

from fdawidgets.core.messages import LANGUAGES, PLACEHOLDER, Phrase

TRANSLATED = [language for language in LANGUAGES if language != "en"]

_THOUSANDS = re.compile(r"(?<=\d)[, \u00a0\u202f](?=\d{3}(?!\d))")
_KEPT = {
    "code": CODE,
    "formulas": FORMULA,
    "links": LINK,
    "HTML tags": TAG,
    "placeholders": PLACEHOLDER,
    "Markdown marks": re.compile(r"^[ \t]*(?:#+|[-*>]|\d+\.) |\*\*|\|", re.MULTILINE),
    "numbers": re.compile(r"[0-9]+(?:\.[0-9]+)*"),
}


@dataclass(frozen=True)
class Catalogue:
    """One .po file, and the English texts that it should hold, each with the place that it comes from."""

    path: Path
    texts: dict[Phrase, str]

    def read(self) -> Catalog:
        if not self.path.exists():
            return Catalog()
        with self.path.open("rb") as file:
            return read_po(file, abort_invalid=True)

    def write(self, entries: Catalog) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("wb") as file:
            # Babel's own header holds the time of writing and the blanks for a translator's name.
            file.write(
                b'msgid ""\nmsgstr ""\n"Language: %b\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
                b'"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n' % self.path.parent.name.encode()
            )
            write_po(file, entries, width=110, omit_header=True, ignore_obsolete=True, include_previous=True)

    def update(self) -> None:
        """Follow the English. The translation of a text that was reworded stays, marked fuzzy."""
        template = Catalog()
        for (text, plural, context), place in self.texts.items():
            template.add(
                (text, plural) if plural else text, auto_comments=[place] if place else [], context=context
            )
        entries = self.read()
        entries.update(template)
        for entry in entries:
            if entry.pluralizable:  # Babel adds a third form when it borrows from a singular entry.
                entry.string = tuple(entry.string[:2])
            # Babel takes "5% of" and LaTeX's braces for format strings.
            entry.flags &= {"fuzzy"} if any(_forms(entry.string)) else set()
        self.write(entries)

    def problems(self) -> list[str]:
        entries = {Phrase(*_forms(entry.id))._replace(context=entry.context): entry for entry in self.read()}
        found = [f"stale: {phrase.text!r}" for phrase in entries if phrase.text and phrase not in self.texts]
        for phrase in self.texts:
            entry = entries.get(phrase)
            if entry is None or not all(_forms(entry.string)):
                found.append(f"missing: {phrase.text!r}")
            elif entry.fuzzy:
                found.append(f"fuzzy: {phrase.text!r}")
            else:
                for text, translation in zip(_forms(entry.id), _forms(entry.string), strict=True):
                    found += [f"{fault}: {text!r}" for fault in differences(text, translation)]
        return found


def _forms(text: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def is_message(node: ast.AST) -> bool:
    """Whether `node` makes a text for people, or an error from one. Name every such error `...InputError`."""
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    wraps = name.endswith("InputError") and not (node.args and is_message(node.args[0]))
    return wraps or name in ("_", "plural", "in_context")


def phrase_of(call: ast.Call) -> Phrase | None:
    """Return the text of a message, or None if it is not spelled out in the call."""
    if not call.args or not all(isinstance(argument, ast.Constant) for argument in call.args):
        return None
    texts = [argument.value for argument in call.args]
    return Phrase(texts[1], context=texts[0]) if call.func.id == "in_context" else Phrase(*texts)


def catalogues(language: str, root: Path = ROOT) -> list[Catalogue]:
    """Return the three catalogues that are loaded at run time, then one for each notebook."""
    run_time = [
        Catalogue(root / "fdawidgets" / "locale" / language / f"{name}.po", texts)
        for name, texts in _source_texts(root / "fdawidgets").items()
    ]
    lessons = [
        Catalogue(lesson_catalogue(notebook, language), _notebook_texts(notebook))
        for notebook in sorted((root / "lessons").glob("*.ipynb"))
    ]
    return run_time + lessons


def lesson_catalogue(notebook: Path, language: str) -> Path:
    return notebook.parent.parent / "translations" / language / f"{notebook.stem}.po"


def differences(english: str, translation: str) -> list[str]:
    """Name what `translation` should have kept from `english` and did not."""
    found = []
    ours, theirs = _kept_parts(english), _kept_parts(translation)
    for kind in _KEPT:
        lost, added = list(ours[kind] - theirs[kind]), list(theirs[kind] - ours[kind])
        if lost or added:
            found.append(f"{kind} differ (lost {lost}, added {added})")
    return found


def _kept_parts(text: str) -> dict[str, Counter[str]]:
    parts = {}
    text = _THOUSANDS.sub("", text)
    for kind, pattern in _KEPT.items():
        # Words in \text{} may be translated, and lines may break elsewhere.
        found = (WORDS_IN_FORMULA.sub(r"\\text{}", match[0]) for match in pattern.finditer(text))
        parts[kind] = Counter(" ".join(part.split()) for part in found)
        text = pattern.sub("…", text)
    return parts


@cache
def _source_texts(package: Path) -> dict[str, dict[Phrase, str]]:
    texts: dict[str, dict[Phrase, str]] = {"widgets": {}, "errors": {}, "exercises": {}}
    for path in sorted(package.rglob("*.py")):
        labels = "exercises" if path.parent.name in ("exercises", "homework") else "widgets"
        calls = filter(is_message, ast.walk(ast.parse(path.read_bytes())))
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            # Run time looks in all three, so each text is translated in one only.
            if (phrase := phrase_of(call)) and not any(phrase in known for known in texts.values()):
                name = "errors" if call.func.id.endswith("InputError") else labels
                texts[name][phrase] = path.relative_to(package).as_posix()
    return texts


def _notebook_texts(path: Path) -> dict[Phrase, str]:
    texts: dict[Phrase, str] = {}

    def note(text: str) -> str:
        texts[Phrase(text)] = ""
        return text

    translate_cells(read(path), note)
    return texts
