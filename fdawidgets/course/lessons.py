"""Finding the lessons and copying them to a working folder."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from fdawidgets.core.messages import LANGUAGES
from fdawidgets.course.record import PROGRESS_FILE

DEFAULT_FOLDER = "fdawidgets-lessons"
_PACKAGE = Path(__file__).parent.parent


def shipped(name: str) -> Path:
    """Return a file or folder that a wheel carries inside the package, and a checkout has beside it."""
    return _PACKAGE / name if (_PACKAGE / name).exists() else _PACKAGE.parent / name


LESSONS = shipped("lessons")


@dataclass(frozen=True)
class Copy:
    """A folder, the files that were written to it, and those that were there already."""

    folder: Path
    written: list[Path]
    kept: list[Path]

    def add(self, file: Path, content: bytes) -> None:
        """Write `file` below the folder, unless it is there."""
        (self.written if _create(self.folder / file, content) else self.kept).append(file)


def lesson_folder(language: str = "en") -> Path:
    return LESSONS if language == "en" else LESSONS / language


def course_files(folder: Path) -> list[Path]:
    """Return the notebooks of one language and the files that go with them, relative to `folder`."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        file
        for file in files
        if file.parts[0] not in LANGUAGES
        and file.name != PROGRESS_FILE
        and not any(part.startswith((".", "__")) for part in file.parts)
    )


def notebooks(language: str = "en") -> list[Path]:
    """Return the notebooks in course order."""
    return sorted(lesson_folder(language).glob("*.ipynb"))


def working_folder(folder: Path | None, language: str | None) -> tuple[Path, str]:
    """Fill in the folder and the language that a student did not name, from the lessons that they have."""
    if folder is None:
        here = Path.cwd()
        # Not any folder above: lessons left loose in a home folder should not claim all that is below it.
        above = [parent for parent in here.parents if parent.name == DEFAULT_FOLDER]
        folder = next(filter(_languages_in, [here, *above]), here / DEFAULT_FOLDER)
        if language and folder.name in LANGUAGES and _languages_in(folder.parent):
            folder = folder if language in _languages_in(folder) else folder.parent
    return folder, language or next(iter(_languages_in(folder)), "en")


def copy_lessons(folder: Path, language: str = "en") -> Copy:
    """Copy the course into `folder`, never replacing a file.

    The notebooks have the same names in every language, so if `folder` holds another language,
    the copy goes into a subfolder named after this one.
    """
    source = lesson_folder(language)
    if not notebooks(language):
        raise FileNotFoundError(f"there are no lessons in {source}; install fdawidgets again")
    while set(_languages_in(folder)) - {language}:
        folder = folder / language
    copy = Copy(folder, written=[], kept=[])
    for file in course_files(source):
        copy.add(file, (source / file).read_bytes())
    return copy


def _languages_in(folder: Path) -> list[str]:
    """Return the language of each lesson that `folder` holds."""
    found = (_language_of(folder / notebook.name) for notebook in notebooks())
    return [language for language in found if language in LANGUAGES]


def _language_of(notebook: Path) -> str | None:
    try:
        return json.loads(notebook.read_bytes())["metadata"]["fdawidgets"]["language"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _create(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        # Exclusive creation is one step for the system, and refuses a dangling link too.
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        # Half a notebook would pass for the student's own on every later run.
        path.unlink()
        raise
    return True
