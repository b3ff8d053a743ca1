"""One site for all these tests: the English course, one Spanish lesson, and a teacher's notebook."""

import base64
import io
import os
import shutil
import subprocess
from pathlib import Path

import live_site
import nbformat
import pyodide_trial
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from fdawidgets.course import lessons
from fdawidgets.course.site.build import build_site

SPANISH = [
    new_markdown_cell("# 0. Empieza aquí\n\n**¿Qué es una curva?**"),
    new_code_cell('import fdawidgets as fw\nfrom fdawidgets import course\n\nfw.set_language("es")'),
    new_code_cell('fw.KnotStepper(panels=["fit"])'),
    new_code_cell('course.exercise("0.1")'),
]


def write_own(folder, ending):
    dot = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(dot, "png")
    attached = {"dot.png": {"image/png": base64.b64encode(dot.getvalue()).decode()}}
    fold = r"<details><summary>Why $\lambda$?</summary>" + "\n\nBecause $$x^2$$\n\n</details>"
    cells = [
        new_markdown_cell(
            f"# Herons & <tides>\n\n![A dot](attachment:dot.png)\n\n{fold}", attachments=attached
        ),
        new_code_cell('print(open("tides.txt").read())'),
        new_markdown_cell(f"[The data](tides.txt). {ending}"),
    ]
    folder.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), folder / "week 1.ipynb")
    (folder / "tides.txt").write_text("<b>high water</b>")


@pytest.fixture(scope="session")
def standard_packages():
    """What Pyodide's standard distribution holds."""
    try:
        return pyodide_trial.standard_lock(pyodide_trial.downloads())["packages"]
    except (OSError, subprocess.CalledProcessError) as error:
        reason = f"Pyodide could not be fetched with npm and pip: {error} {getattr(error, 'stderr', '')}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def build(standard_packages, tmp_path_factory):
    """Return a function that builds the site, always in the same folder."""
    work = tmp_path_factory.mktemp("site")
    pyodide = pyodide_trial.assemble(work / "pyodide", Path(__file__).with_name("stand_ins"))
    shutil.copytree(lessons.LESSONS, work / "lessons", ignore=shutil.ignore_patterns("es", "pt"))
    (work / "lessons/es").mkdir()
    nbformat.write(new_notebook(cells=SPANISH), work / "lessons/es" / lessons.notebooks()[0].name)

    def build(languages, ending):
        said = []
        write_own(work / "own", ending)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(lessons, "LESSONS", work / "lessons")
            options = {"languages": languages, "notebooks": work / "own", "pyodide": pyodide}
            build_site(work / "www/course", **options, say=said.append)
        assert [line for line in said if "WARNING" in line or "ERROR" in line] == []
        return work / "www/course"

    return build


@pytest.fixture(scope="session")
def site(build):
    return build(["en", "es"], "First edition.")


@pytest.fixture(scope="session")
def served(site):
    with live_site.serve(site) as served:
        yield served
