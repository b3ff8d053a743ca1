"""Run English lessons and store them as they are committed: with previews, compared figures and slides.

python tools/refresh_lessons.py [NOTEBOOK ...]
"""

from __future__ import annotations

import argparse
import hashlib
import re
import subprocess
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from notebook_text import LESSONS, as_text, is_compared, read

from fdawidgets.course.lessons import course_files
from fdawidgets.course.site import previews

METADATA = {
    "fdawidgets": {"language": "en"},
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_SECTION = re.compile(r"```.*?```|<details.*?</details>|(\n## )", re.DOTALL)
# A passage this short shares its slide with the picture or question that follows.
_LEAD_IN_LETTERS = 250


def execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    """Run `notebook` among copies of the files in `folder`, with previews in the place of widgets."""
    previews.run(notebook, {file: folder / file for file in course_files(folder)})
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise ValueError(f"This cell warns:\n{cell.source}\n{output.text}")


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Strip all that varies from run to run. A cell's id and its place in the slides are derived."""
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    seen: Counter[str] = Counter()
    count = 0
    notebook.cells = [part for cell in notebook.cells for part in _by_section(cell)]
    for previous, cell in pairwise([None, *notebook.cells]):
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            count += 1
            cell.outputs = [_printed(cell)] if is_compared(cell) else _shown(cell)
            # nbval refuses outputs in a cell that has no count.
            cell.execution_count = count if cell.outputs else None
        cell.metadata["slideshow"] = {"slide_type": _slide_type(cell, previous)}


def _by_section(cell: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """Split a text cell before each heading, since a slide can start only with a cell."""
    if cell.cell_type != "markdown":
        return [cell]
    cuts = [found.start() for found in _SECTION.finditer(cell.source) if found[1]]
    if not cuts:
        return [cell]
    texts = (cell.source[start:end].strip() for start, end in pairwise([0, *cuts, None]))
    return [nbformat.from_dict({**cell, "source": text}) for text in texts if text]


def _shown(cell: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """Return the previews of widgets and exercises, and any figures."""
    return [
        nbformat.v4.new_output("display_data", output.data, metadata=output.metadata)
        for output in cell.outputs
        if previews.role(output) or previews.picture(output)
    ]


def _slide_type(cell: nbformat.NotebookNode, previous: nbformat.NotebookNode | None) -> str:
    """A section is a column of slides, one for each passage, picture or question."""
    if cell.cell_type == "code":
        if not cell.outputs:
            return "skip"
        if is_compared(cell):
            # The prose quotes the figures; the speaker may want to see where they come from.
            return "notes"
        is_led_in = previous and previous.cell_type == "markdown" and len(previous.source) <= _LEAD_IN_LETTERS
        return "fragment" if is_led_in else "subslide"
    if cell.source.startswith("Next:"):
        return "skip"
    return "slide" if cell.source.startswith("#") else "subslide"


def _printed(cell: nbformat.NotebookNode) -> nbformat.NotebookNode:
    # Plain text shows in a notebook that is not yet trusted, and does not depend on a library's repr.
    if {output.output_type for output in cell.outputs} != {"stream"}:
        raise ValueError(f"A compared cell must print its figures and show nothing else:\n{cell.source}")
    return nbformat.v4.new_output("stream", text="".join(output.text for output in cell.outputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebooks", nargs="*", type=Path, default=sorted(LESSONS.glob("*.ipynb")))
    paths = parser.parse_args().notebooks
    for path in paths:
        subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
        notebook, started = read(path), time.perf_counter()
        try:
            execute(notebook, path.parent)
            tidy(notebook)
        except (CellExecutionError, ValueError) as error:
            sys.exit(f"{path}: {error}")
        path.write_text(as_text(notebook), encoding="utf-8", newline="\n")
        print(f"{path}: ran in {time.perf_counter() - started:.1f} s", flush=True)
    sys.exit(subprocess.run([sys.executable, "-m", "ruff", "check", "--quiet", *paths]).returncode)


if __name__ == "__main__":
    main()
