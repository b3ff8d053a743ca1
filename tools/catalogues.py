"""The gettext catalogues: what belongs in each, and what a translation must keep from the English."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from notebook_text import CODE, FORMULA, LINK, ROOT, TAG, WORDS_IN_FORMULA, read, translate_cells

from fdawidgets.messages import LANGUAGES, PLACEHOLDER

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
    texts: dict[str, str]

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
                b'msgid ""\nmsgstr ""\n"Language: %b\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n\n'
                % self.path.parent.name.encode()
            )
            write_po(file, entries, width=110, omit_header=True, ignore_obsolete=True, include_previous=True)

    def update(self) -> None:
        """Follow the English. The translation of a text that was reworded stays, marked fuzzy."""
        template = Catalog()
        for text, place in self.texts.items():
            template.add(text, auto_comments=[place] if place else [])
        entries = self.read()
        entries.update(template)
        for entry in entries:
            # Babel takes "5% of" and LaTeX's braces for format strings.
            entry.flags &= {"fuzzy"} if entry.string else set()
        self.write(entries)

    def problems(self) -> list[str]:
        entries = {entry.id: entry for entry in self.read() if entry.id}
        found = [f"stale: {text!r}" for text in entries if text not in self.texts]
        for text in self.texts:
            entry = entries.get(text)
            if entry is None or not entry.string:
                found.append(f"missing: {text!r}")
            elif entry.fuzzy:
                found.append(f"fuzzy: {text!r}")
            else:
                found += [f"{fault}: {text!r}" for fault in differences(text, entry.string)]
        return found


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
def _source_texts(package: Path) -> dict[str, dict[str, str]]:
    texts: dict[str, dict[str, str]] = {"widgets": {}, "errors": {}, "exercises": {}}
    for path in sorted(package.rglob("*.py")):
        labels = "exercises" if path.match("exercises/lesson_*.py") else "widgets"
        for keyword, name in (("_", labels), ("InputError", "errors")):
            for _line, text, *_rest in extract_from_file("python", path, keywords={keyword: None}):
                # Run time looks in all three, so each text is translated in one only.
                if not any(text in known for known in texts.values()):
                    texts[name][text] = path.relative_to(package).as_posix()
    return texts


def _notebook_texts(path: Path) -> dict[str, str]:
    texts: dict[str, str] = {}

    def note(text: str) -> str:
        texts[text] = ""
        return text

    translate_cells(read(path), note)
    return texts
