"""Finding the lessons and copying them to a working folder."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from fdawidgets.core.messages import LANGUAGES
from fdawidgets.course.record import PROGRESS_FILE

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the lessons inside the package; a checkout has them beside it.
LESSONS = _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "lessons"


@dataclass(frozen=True)
class Copy:
    """Where the lessons went, which files were written there, and which were there already."""

    folder: Path
    written: list[Path]
    kept: list[Path]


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


def copy_lessons(folder: Path, language: str = "en") -> Copy:
    """Copy the course into `folder`, never replacing a file.

    The notebooks have the same names in every language, so if `folder` holds another language,
    the copy goes into a subfolder named after this one.
    """
    source = lesson_folder(language)
    names = [notebook.name for notebook in notebooks(language)]
    if not names:
        raise FileNotFoundError(f"there are no lessons in {source}; install fdawidgets again")
    while any(_language_of(folder / name) not in (language, None) for name in names):
        folder = folder / language
    copy = Copy(folder, written=[], kept=[])
    for file in course_files(source):
        is_new = _create(folder / file, (source / file).read_bytes())
        (copy.written if is_new else copy.kept).append(file)
    return copy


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
