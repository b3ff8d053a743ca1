"""The manual's pages, laid out as in the repository so that their links hold."""

from __future__ import annotations

import posixpath
import re
import shutil
from pathlib import Path

import fdawidgets
from fdawidgets.course.lessons import shipped
from fdawidgets.course.site.editions import Edition

ABOUT = "README.md"
_LINK = re.compile(r"```.*?```|(!?)\[([^\[\]]*)\]\((?!\w+:|#)([^()\s#]+)(#[^()\s]*)?\)", re.DOTALL)


def write(source: Path, edition: Edition) -> list[str]:
    """Write the pages and what they link to. Return the pages, in the order of the README's table."""
    names = sorted(page.name for page in shipped("docs").glob("*.md"))
    listed = _linked(shipped(ABOUT), names, "docs/")
    # A page that the README leaves out follows the page whose table lists it, or else comes last.
    below = {name: [n for n in _linked(shipped("docs") / name, names) if n not in listed] for name in listed}
    order = [each for name in listed for each in (name, *below[name])]
    pages = [f"docs/{name}" for name in dict.fromkeys([*order, *names])]
    for page in (ABOUT, *pages):
        _copy(page, source, edition)
    return pages


def _linked(page: Path, names: list[str], folder: str = "") -> list[str]:
    """Return those of `names` that begin a row of a table, or an item of a list, on `page`."""
    found = re.findall(
        rf"^[|-] \[[^\]]*\]\({folder}([^()]+)\)", page.read_text(encoding="utf-8"), re.MULTILINE
    )
    return [name for name in found if name in names]


def _copy(name: str, source: Path, edition: Edition) -> None:
    def relink(link: re.Match[str]) -> str:
        if link[3] is None:
            return link[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[3]))
        if target.endswith(".ipynb"):
            is_page = Path(target.removeprefix("lessons/")) in edition.notebooks and edition.language == "en"
            return link[0].replace(".ipynb", ".md") if is_page else link[2]
        if not _is_installed(target):
            return link[2]
        _copy(target, source, edition)
        return link[0]

    copy = source / name
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(_original(name), copy)
        if copy.suffix == ".md":
            copy.write_text(_LINK.sub(relink, copy.read_text(encoding="utf-8")), encoding="utf-8")


def _is_installed(name: str) -> bool:
    """Whether a wheel carries this file of the repository. A link to any other becomes plain text."""
    return name.startswith((ABOUT, "docs/", "fdawidgets/")) and _original(name).is_file()


def _original(name: str) -> Path:
    return Path(fdawidgets.__file__).parents[1] / name if name.startswith("fdawidgets/") else shipped(name)
