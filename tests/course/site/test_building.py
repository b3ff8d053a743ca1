"""What a build refuses, and what it leaves alone. tests/browser/site has the builds that succeed."""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from fdawidgets import InputError, cli
from fdawidgets.course import lessons
from fdawidgets.course.site import build, editions, replacing, runtime, wheels


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != replacing.MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def notebook(code):
    return nbformat.writes(new_notebook(cells=[new_code_cell(code)]))


@pytest.fixture
def earlier(tmp_path):
    replacing.replace(
        tmp_path / "site", write(tmp_path / "first", {"index.html": "1", "es/a.html": "1", "docs/b": "1"})
    )
    return tmp_path / "site"


def test_a_new_site_replaces_our_files_and_keeps_all_others(earlier, tmp_path):
    own = {"CNAME": "example.org", ".git/HEAD": "main", "es/notes.txt": "mine", "docs/notes.txt": "mine"}
    write(earlier, own)
    for edition in "23":
        new = {"index.html": edition, "docs/c": edition}
        replacing.replace(earlier, write(tmp_path / edition, new))
        assert contents(earlier) == own | new


def test_a_file_of_the_users_is_never_replaced(earlier, tmp_path):
    before = contents(write(earlier, {"search.html": "mine"}))
    with pytest.raises(InputError, match="a file of yours"):
        replacing.replace(earlier, write(tmp_path / "new", {"search.html": "2"}))
    assert contents(earlier) == before


def test_a_failure_while_replacing_is_undone(earlier, tmp_path, monkeypatch):
    before, rename = contents(earlier), Path.rename

    def refuse_one(path, target):
        if path.match("new/index.html"):
            raise PermissionError(path)
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refuse_one)
    with pytest.raises(PermissionError):
        replacing.replace(earlier, write(tmp_path / "second", {"index.html": "2", "docs/c": "2"}))
    assert contents(earlier) == before


@pytest.mark.parametrize("target", [".", "index.html"])
def test_anything_but_our_site_is_refused(tmp_path, target):
    write(tmp_path, {"index.html": "mine"})
    with pytest.raises(SystemExit, match="left alone"):
        cli.main(["site", str(tmp_path / target)])
    assert contents(tmp_path) == {"index.html": "mine"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"mine.ipynb": notebook("1 / 0")}, r"(?s)mine\.ipynb does not run.*ZeroDivisionError"),
        ({"mine.ipynb": "half a noteb"}, r"mine\.ipynb is not a notebook"),
        ({"mine.txt": ""}, "no notebooks"),
    ],
)
def test_a_failed_build_says_why_and_leaves_the_earlier_site(earlier, tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(lessons, "LESSONS", tmp_path / "no lessons")
    before = contents(earlier)
    with pytest.raises(InputError, match=cause):
        build.build_site(earlier, languages=["en"], notebooks=write(tmp_path / "own", files))
    assert contents(earlier) == before


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "furo", None)
    with pytest.raises(InputError, match=r"fdawidgets\[site\]"):
        build.build_site(tmp_path)


def test_a_teachers_files_go_beside_or_in_place_of_the_lessons(tmp_path):
    first = lessons.notebooks()[0].name
    names = [first, "mine.ipynb", "es/mio.ipynb", "site/live/old.ipynb", ".hidden.ipynb"]
    write(tmp_path, dict.fromkeys(names, notebook("1")) | {"fdawidgets-progress.json": "{}"})
    course = english, spanish = editions.gather(["en", "es"], tmp_path, tmp_path / "site")

    def own(edition):
        return {name.as_posix() for name, source in edition.files.items() if source.is_relative_to(tmp_path)}

    assert (own(english), own(spanish)) == ({first, "mine.ipynb"}, {"mio.ipynb"})
    assert len(english.notebooks) == len(lessons.notebooks()) + 1
    assert (english, Path(first)) in editions.to_run(course)


def distribution(folder, python="3.14.2", without=None):
    names = ["ipython", "jedi", "micropip", "numpy", "pandas", "scipy"]
    lock = {"info": {"python": python}, "packages": {name: {"file_name": f"{name}.whl"} for name in names}}
    files = {f"{name}.whl": "" for name in names if name != without}
    return write(folder, files | {"pyodide.mjs": "", "pyodide-lock.json": json.dumps(lock)})


def test_pyodide_comes_as_a_folder_or_an_archive(tmp_path):
    folder = distribution(tmp_path / "pyodide")
    with tarfile.open(tmp_path / "pyodide.tar.bz2", "w:bz2") as archive:
        archive.add(folder, "pyodide")
    assert runtime.unpack(folder, tmp_path / "unused") == folder
    assert contents(runtime.unpack(tmp_path / "pyodide.tar.bz2", tmp_path / "unpacked")) == contents(folder)


def test_a_pyodide_that_cannot_serve_is_refused(tmp_path):
    causes = {
        distribution(tmp_path / "old", python="3.12.1"): "has Python 3.12.1",
        distribution(tmp_path / "core", without="scipy"): "lacks scipy",
        tmp_path / "old/pyodide.mjs": "not a Pyodide distribution",
        tmp_path / "absent": "not a Pyodide distribution",
    }
    for given, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            runtime.unpack(given, tmp_path / "scratch")


@pytest.mark.slow
def test_the_trimmed_babel_knows_our_catalogues_months_and_units(tmp_path):
    code = (
        "import shutil, sys; shutil.unpack_archive(sys.argv[1], sys.argv[2], 'zip')\n"
        "sys.path.insert(0, sys.argv[2])\n"
        "import babel; assert babel.__file__.startswith(sys.argv[2])\n"
        "from fdawidgets.core.messages import LANGUAGES, _, set_language\n"
        "from fdawidgets.course.units import _unit_names\n"
        "from fdawidgets.reading.vocabulary import month_number\n"
        "for language in LANGUAGES: set_language(language); _('Help'); _unit_names(language)\n"
        "assert month_number('Dezember') == 12"
    )
    wheel = tmp_path / wheels.on_use(tmp_path, "")["babel"]["file_name"]
    subprocess.run([sys.executable, "-c", code, wheel, tmp_path / "unpacked"], check=True)
