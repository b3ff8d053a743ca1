"""The installed lessons run, give the stored figures, and quote no others."""

import ast
import os
import re
import subprocess
import sys
from copy import deepcopy
from decimal import Decimal

import nbformat
import pytest
import refresh_lessons
from notebook_text import LINK, TAG, is_compared, read, sources

from fdawidgets.core.messages import LANGUAGES
from fdawidgets.course import exercises
from fdawidgets.course.lessons import copy_lessons, course_files, lesson_folder, notebooks

each_lesson = pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?")


def nbval(notebook):
    # A pytest of its own: nbval starts the kernel in the notebook's folder, and these are throwaway copies.
    options = ["-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=300", "-qx"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *options, notebook.name],
        cwd=notebook.parent,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
    )


def unbacked_figures(notebook):
    """Return the decimal figures in the prose that no compared output rounds to and no code holds.

    Figures from elsewhere are listed in their cell: <!-- quoted: 0.769 0.05 -->.
    """
    printed = " ".join(out.text for cell in notebook.cells if is_compared(cell) for out in cell.outputs)
    computed = [Decimal(number) for number in NUMBER.findall(printed)]
    code = re.sub(r"#.*", "", "\n".join(sources(notebook, "code")))
    given = {Decimal(number) for number in NUMBER.findall(code)}
    unbacked = []
    for text in sources(notebook, "markdown"):
        quoted = " ".join(re.findall(r"<!-- quoted:(.*?)-->", text, re.DOTALL)).replace(",", " ").split()
        prose = TAG.sub("", LINK.sub("", text))
        for figure, percent in re.findall(r"(?<![\w.])(\d+\.\d+)(?!\.?\d)( ?\\?%)?", prose):
            value, scales = Decimal(figure), (1, 100) if percent else (1,)
            slack = Decimal("0.5").scaleb(value.as_tuple().exponent)
            is_printed = any(abs(number * scale - value) <= slack for number in computed for scale in scales)
            if not (is_printed or figure in quoted or any(value / scale in given for scale in scales)):
                unbacked.append(figure)
    return unbacked


def test_the_lessons_are_numbered_from_0_to_14():
    assert [path.name[:2] for path in notebooks() if path.name[0].isdigit()] == [
        f"{n:02d}" for n in range(15)
    ]


@pytest.mark.slow
@each_lesson
def test_runs_under_nbval(path, tmp_path):
    run = nbval(copy_lessons(tmp_path, "en").folder / path.name)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.slow
def test_a_widget_that_cannot_draw_fails_its_lesson(tmp_path):
    (path,) = copy_lessons(tmp_path, "en").folder.glob("02_*.ipynb")
    notebook = read(path)
    setup = next(cell for cell in notebook.cells if cell.cell_type == "code")
    setup.source += "\nfrom fdawidgets.widgets.kit.board import Board\nBoard.draw = lambda *arguments: 1 / 0"
    nbformat.write(notebook, path)
    run = nbval(path)
    assert run.returncode == 1
    assert "ZeroDivisionError" in run.stdout


def program(path):
    """Return a lesson's code without its comments, prompts and choice of language."""
    cells = []
    for source in sources(read(path), "code"):
        tree = ast.parse(source)
        tree.body = [line for line in tree.body if not ast.unparse(line).startswith("fw.set_language(")]
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword) and node.arg == "prompt":
                node.value = ast.Constant(None)
        cells.append(ast.dump(tree))
    return cells


@each_lesson
@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_translation_has_the_code_that_was_run_in_english(path, language):
    assert program(lesson_folder(language) / path.name) == program(path)


@each_lesson
def test_is_stored_as_the_refresh_tool_leaves_it(path):
    notebook = read(path)
    tidied = deepcopy(notebook)
    refresh_lessons.tidy(tidied)
    assert notebook == tidied, "run tools/refresh_lessons.py"
    assert "import fdawidgets as fw" in sources(notebook, "code")[0]
    assert not path.name[0].isdigit() or any(map(is_compared, notebook.cells))


@each_lesson
def test_a_preview_has_every_picture_and_question_but_no_answer(path):
    shown = 0
    for cell in (cell for cell in read(path).cells if cell.cell_type == "code"):
        last = ast.unparse(ast.parse(cell.source).body[-1])
        data = {kind: value for output in cell.outputs for kind, value in output.get("data", {}).items()}
        if re.match(r"fw\.[A-Z]", last):
            assert data.keys() & {"image/png", "text/html"}, last
        elif key := re.match(r"course\.exercise\('([\d.]+)'", last):
            words = " ".join(output.get("data", {}).get("text/markdown", "") for output in cell.outputs)
            exercise = exercises.find(key[1])
            assert key[1] in words
            assert exercise.question[:30] in words
            assert exercise.solution not in words
        shown += bool(data)
    assert shown > 2
    assert "widget-view" not in path.read_text(encoding="utf-8")


@each_lesson
def test_figures_in_the_prose_are_compared(path):
    assert unbacked_figures(read(path)) == []


@each_lesson
def test_links_work_in_a_copied_folder_in_any_language(path):
    files = {file.as_posix() for file in course_files(lesson_folder())}
    links = LINK.findall("\n".join(sources(read(path), "markdown")))
    assert [link for link in links if not link.startswith("https://") and link not in files] == []


@each_lesson
def test_prints_no_sentences_since_outputs_are_not_translated(path):
    calls = [node for code in sources(read(path), "code") for node in ast.walk(ast.parse(code))]
    prints = [node for node in calls if isinstance(node, ast.Call) and ast.unparse(node.func) == "print"]
    texts = [str(node.value) for call in prints for node in ast.walk(call) if isinstance(node, ast.Constant)]
    assert [text for text in texts if re.search(r"[A-Za-z]{2,} [a-z]{2,} [a-z]{2,}", text)] == []


@pytest.fixture
def refreshed(tmp_path):
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [
        nbformat.v4.new_markdown_cell("0.69, 69.1% and 0.25 but 0.68; 0.769 too. <!-- quoted: 0.769 -->"),
        nbformat.v4.new_code_cell("share = 0.25\nopen('litter', 'w').close()\nprint(68 / 100)  # 0.68"),
        nbformat.v4.new_code_cell("print(6908 / 10000)", metadata={"tags": ["nbval-check-output"]}),
    ]
    refresh_lessons.execute(notebook, tmp_path)
    refresh_lessons.tidy(notebook)
    return notebook


@pytest.mark.slow
def test_these_checks_catch_a_wrong_figure(refreshed, tmp_path):
    assert list(tmp_path.iterdir()) == []
    assert [(cell.execution_count, len(cell.outputs)) for cell in refreshed.cells[1:]] == [(None, 0), (2, 1)]
    assert unbacked_figures(refreshed) == ["0.68"]
    refreshed.cells[2].outputs[0].text = "0.7\n"
    nbformat.write(refreshed, tmp_path / "lesson.ipynb")
    assert "1 failed, 1 passed" in nbval(tmp_path / "lesson.ipynb").stdout
