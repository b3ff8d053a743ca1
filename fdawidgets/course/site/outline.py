"""What a notebook is about, read from the notebook itself, and so in its language."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import nbformat

import fdawidgets
from fdawidgets.core.messages import current_language
from fdawidgets.course.lessons import notebooks

_TITLE = re.compile(r"\A\s*# +(.+)")
_QUESTION = re.compile(r"\*\*([^*]+\?)\*\*")


def read(path: Path) -> Any:
    return nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]


def title(notebook: Any) -> str | None:
    found = _TITLE.match(_opening(notebook))
    return found[1].strip() if found else None


def question(notebook: Any) -> str:
    """Return the question in bold with which a lesson opens."""
    found = _QUESTION.search(_opening(notebook))
    return found[1] if found else ""


def _opening(notebook: Any) -> str:
    return notebook.cells[0].source if notebook.cells and notebook.cells[0].cell_type == "markdown" else ""


def widget_headings() -> dict[str, str]:
    """Return each widget's name, in course order, with the title of the lesson that uses it most."""
    lessons = [read(path) for path in notebooks(current_language())]
    codes = ["".join(cell.source for cell in lesson.cells if cell.cell_type == "code") for lesson in lessons]
    placed = []
    for name in fdawidgets.__all__:
        if hasattr(getattr(fdawidgets, name), "PANELS"):
            uses = [code.count(f"fw.{name}(") for code in codes]
            place = uses.index(max(uses)) if any(uses) else len(uses)
            heading = title(lessons[place]) if any(uses) else None
            placed.append((place, name, re.sub(r"^\d+\. ", "", heading or name)))
    return {name: heading for _place, name, heading in sorted(placed)}
