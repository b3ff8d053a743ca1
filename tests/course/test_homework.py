"""The problem sets, and the whole path from handing out to marks with real nbgrader."""

import csv
import json
import re
import runpy
import shutil
import subprocess
import sys

import nbformat
import pytest
from traitlets.config import Config

from fdawidgets import cli
from fdawidgets.core.messages import speaking
from fdawidgets.course.homework.folder import KEY_FILE, problem_sets, write_course
from fdawidgets.course.homework.notebook import teachers_notebook

pytestmark = pytest.mark.slow
SETS = {problems.name: problems for problems in problem_sets()}
KEY = "test"


def sources(notebook):
    return {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}


def solved(name, student, course_key=KEY):
    return sources(teachers_notebook(SETS[name], course_key, student))


def without_solutions(cells):
    return {
        name: re.sub(r"(?s)### BEGIN SOLUTION.*### END SOLUTION", "", text) for name, text in cells.items()
    }


def passed(cells, answers):
    """Run the cells, with `answers` in place of their own, and say which of the three tests pass."""
    namespace, outcomes = {}, []
    for name in ("identifier", "setup"):
        exec(cells[name], namespace)
    for number in (1, 2, 3):
        exec(f"{cells[f'given-{number}']}\n{answers[f'answer-{number}']}", namespace)
        try:
            exec(cells[f"test-{number}"], namespace)
            outcomes.append(True)
        except AssertionError:
            outcomes.append(False)
    return outcomes, namespace


@pytest.mark.parametrize("name", SETS)
def test_only_a_students_own_answers_pass(name):
    own = solved(name, "ana")
    outcomes, namespace = passed(own, own)
    assert outcomes == [True] * 3
    for others in (without_solutions(own), solved(name, "li"), solved(name, "ana", "another course")):
        assert passed(own, others)[0] == [False] * 3
    evidence = eval(own["given-4"], namespace)
    assert evidence.model.result is not None and not evidence.model.problem
    evidence.close()


def test_the_command_writes_the_chosen_language_and_overwrites_nothing(tmp_path, capsys):
    cli.main(["homework", str(tmp_path), "--language", "es"])
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    edited, deleted, *others = sorted(tmp_path.glob("source/*/*.ipynb"))
    assert len(others) >= 2
    nbformat.validate(nbformat.read(deleted, 4))
    assert 'set_language("es")' in sources(nbformat.read(deleted, 4))["setup"]
    edited.write_text("mine")
    deleted.unlink()
    with speaking("es"):
        assert write_course(tmp_path).written == [deleted.relative_to(tmp_path)]
    assert {path: path.read_bytes() for path in files} == files | {edited: b"mine"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / KEY_FILE).write_text(KEY)
    write_course(folder)
    nbgrader(folder, "generate_assignment", "smoothing")
    return folder


def nbgrader(folder, *words):
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *words], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("ana_b_smoothing.ipynb", "ana_b"),
        ("all/ana.b_smoothing (2).ipynb", "ana.b"),
        ("all/ana_b/smoothing.ipynb", "ana_b"),
        ("smoothing.ipynb", None),
    ],
)
def test_collecting_finds_the_identifier_in_the_files_name(released, path, student):
    config = runpy.run_path(str(released / "nbgrader_config.py"), {"get_config": Config})["c"]
    found = re.match(config.FileNameCollectorPlugin.named_regexp, f"/my_course/smoothing/extracted/{path}")
    assert (found and found.group("student_id", "file_id")) == (student and (student, "smoothing"))


def test_from_handing_out_to_marks(released, tmp_path):
    (handout,) = (released / "release" / "smoothing").iterdir()
    text = "\n".join(sources(json.loads(handout.read_bytes())).values())
    hidden = [
        "BEGIN",
        "course.check",
        "_exercise",
        "np.sum",
        "'lam'",
        "example",
        *SETS["smoothing"].judgement.guide,
    ]
    assert [part for part in hidden if part in text] == []

    def filled(student):
        cells = solved("smoothing", student)
        state = re.search(r"answer_1 = (\{.*\})", cells["answer-1"])[1]
        answers = {name: cells[name] for name in ("identifier", "answer-2", "answer-3")}
        return answers | {"answer-1": f"answer_1 = course.keep(widget_1, {state})"}

    submissions = {
        "right": filled("right"),
        "half": filled("half") | {"answer-2": "answer_2 = 99", "test-2": "pass"},
        "blank": {},
        "copied": filled("right"),
    }
    for student, answers in submissions.items():
        notebook = nbformat.read(handout, 4)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        nbformat.write(notebook, tmp_path / f"{student}_smoothing.ipynb")
    shutil.make_archive(released / "downloaded" / "smoothing" / "archive" / "all", "zip", tmp_path)
    nbgrader(released, "zip_collect", "smoothing")
    nbgrader(released, "autograde", "smoothing")
    nbgrader(released, "export")
    with (released / "grades.csv").open() as file:
        marks = {row["student_id"]: (float(row["score"]), row["max_score"]) for row in csv.DictReader(file)}
    assert marks == {"right": (6, "9.0"), "half": (4, "9.0"), "blank": (0, "9.0"), "copied": (0, "9.0")}
    marked = (released / "autograded" / "copied" / "smoothing" / "smoothing.ipynb").read_text("utf-8")
    assert "names 'right', but was collected from 'copied'" in marked
    assert SETS["smoothing"].judgement.guide[0] in marked
