"""The course in one language: its lessons, a teacher's additions, and the outputs of both."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import ValidationError

from fdawidgets.core.messages import InputError
from fdawidgets.course.lessons import course_files, lesson_folder
from fdawidgets.course.site import outline, previews

_MOST_KERNELS = 4


@dataclass(frozen=True)
class Edition:
    """`files` gives the source of each file in the student's folder; `notebooks` has the notebooks."""

    language: str
    is_main: bool
    files: dict[Path, Path]
    notebooks: dict[Path, Any]

    @property
    def home(self) -> str:
        """The address of its front page, from the top of the site."""
        return "" if self.is_main else f"{self.language}/"

    @property
    def top(self) -> str:
        """The address of the top of the site, from its front page."""
        return "" if self.is_main else "../"


def gather(languages: Sequence[str], own: Path | None, site: Path) -> list[Edition]:
    """Read the lessons, with the files of `own` beside or in place of them. `site` may lie inside `own`."""
    if own and not any(own.rglob("*.ipynb")):
        raise InputError("There are no notebooks in {folder}. Name the folder that holds yours.", folder=own)
    editions = []
    for language in languages:
        is_main = language == languages[0]
        folders = [lesson_folder(language)]
        if own:
            folders += [own, own / language] if is_main else [own / language]
        files = {
            name: folder / name
            for folder in folders
            for name in course_files(folder)
            if not (folder / name).is_relative_to(site)
        }
        notebooks = {name: _read(files[name]) for name in sorted(files) if name.suffix == ".ipynb"}
        editions.append(Edition(language, is_main, files, notebooks))
    return editions


def _read(path: Path) -> Any:
    try:
        return outline.read(path)
    except (ValueError, AttributeError, ValidationError) as error:
        raise InputError("{path} is not a notebook. Mend it, or take it away.", path=path) from error


def to_run(editions: Sequence[Edition]) -> list[tuple[Edition, Path]]:
    """Return all notebooks but our own that have their previews stored. An edited copy's would be stale."""
    return [
        (edition, name)
        for edition in editions
        for name, notebook in edition.notebooks.items()
        if edition.files[name] != lesson_folder(edition.language) / name
        or not any(map(previews.role, previews.outputs(notebook)))
    ]


def run(notebooks: Sequence[tuple[Edition, Path]]) -> None:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS)) as pool:
        # At the first failure, `map` cancels those that have not started.
        list(pool.map(lambda job: _run(*job), notebooks))


def _run(edition: Edition, name: Path) -> None:
    try:
        previews.run(edition.notebooks[name], edition.files, name.parent)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise InputError(
            "{path} does not run to its end. Mend it, or tag the cell `raises-exception` or "
            "`skip-execution`.\n{cause}",
            path=edition.files[name],
            cause=previews.without_colours(str(error)),
        ) from error
