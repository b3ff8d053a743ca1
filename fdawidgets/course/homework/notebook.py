"""A problem set as the teacher's notebook, from which nbgrader makes the students'."""

from __future__ import annotations

from typing import Any

import numpy as np

import fdawidgets as fw
from fdawidgets import compute, course, datasets
from fdawidgets.core.messages import _, current_language, plural
from fdawidgets.course.homework.problems import Judgement, Problem, ProblemSet, code, solution

EXAMPLE_STUDENT = "example"
Cell = dict[str, Any]


def teachers_notebook(
    problems: ProblemSet, course_key: str, student: str = EXAMPLE_STUDENT
) -> dict[str, Any]:
    """Return the notebook in the present language, with the answers that are right for `student` alone."""
    work = f'work = course.Homework("{problems.name}", student, course_key={course_key!r})'
    setup = f"{work}\n\n\ndef my_data():\n    return {problems.data}\n\n\ndata = my_data()"
    namespace = {"np": np, "fw": fw, "compute": compute, "course": course, "datasets": datasets}
    namespace |= {"student": student}  # type: ignore[dict-item]
    exec(setup, namespace)
    imports = (
        "import numpy as np\n\nimport fdawidgets as fw\nfrom fdawidgets import compute, course, datasets"
    )
    identifier = f'student = ""  # {_("your identifier")}\n{solution(f"student = {student!r}")}'
    cells = [
        _cell("markdown", "title", f"# {problems.title}\n\n{problems.introduction}\n\n{_rules(problems)}"),
        _cell("code", "identifier", identifier, solution=True),
        _cell("code", "setup", f'{imports}\n\nfw.set_language("{current_language()}")\n{setup}\nwork'),
    ]
    for number, problem in enumerate(problems.problems, 1):
        cells += _problem_cells(number, problem, namespace)
    cells += _judgement_cells(len(problems.problems) + 1, problems.judgement)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "fdawidgets": {"language": current_language()},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _rules(problems: ProblemSet) -> str:
    return _(
        "Type the identifier that your teacher gave you in the next cell, exactly, and run the cells in "
        "order. Your data, and the numbers printed under each question, come from it and are yours alone. "
        "Nothing here tells you whether an answer is right.\n\n"
        "When you have finished, restart the kernel, run all the cells and save. Unless your teacher says "
        "otherwise, hand in the notebook with your identifier before its name, as in `{file}`.",
        file=f"ab123_{problems.name}.ipynb",
    )


def _problem_cells(number: int, problem: Problem, namespace: dict[str, Any]) -> list[Cell]:
    opening, hidden = problem.opening(number), problem.hidden_exercise(number)
    exec(f"{opening}\n{hidden}", scope := namespace | {"print": lambda *words: None})
    values = {name: eval(draw, scope) for name, draw in problem.draws().items()}
    test = (
        f"# {_('This cell is used in marking. Leave it as it is.')}\n### BEGIN HIDDEN TESTS\n{hidden}\n\n\n"
        f"course.check(_exercise(), {problem.answer_name(number)})\n### END HIDDEN TESTS"
    )
    answer = problem.answer_cell(number, scope["_exercise"](), values)
    return [
        _cell("markdown", f"question-{number}", f"{_heading(number, problem.points)}\n\n{problem.text}"),
        _cell("code", f"given-{number}", opening),
        _cell("code", f"answer-{number}", answer, solution=True),
        _cell("code", f"test-{number}", test, grade=True, points=problem.points),
    ]


def _judgement_cells(number: int, judgement: Judgement) -> list[Cell]:
    points, guide = len(judgement.guide), "\n".join(f"- {line}" for line in judgement.guide)
    scheme = f"=== BEGIN MARK SCHEME ===\n\n{_('One point for each:')}\n\n{guide}\n\n=== END MARK SCHEME ==="
    answer = {"cell_type": "markdown", "id": f"answer-{number}", "metadata": {}}
    return [
        _cell("markdown", f"question-{number}", _heading(number, points)),
        _cell("code", f"given-{number}", code(judgement.widget)),
        _cell("markdown", f"judgement-{number}", f"{judgement.text}\n\n{scheme}", task=True, points=points),
        answer | {"source": _("Double-click here, and write your answer in at most 120 words.")},
    ]


def _heading(number: int, points: int) -> str:
    title = plural(
        "Question {number} ({count} point)", "Question {number} ({count} points)", number=number, count=points
    )
    return f"## {title}"


def _cell(kind: str, name: str, source: str, **role: Any) -> Cell:
    """Return a cell that nbgrader knows. Unless it is for an answer, marking puts its text back as it was."""
    usual = {"grade": False, "solution": False, "task": False, "locked": not role.get("solution")}
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **usual, **role}}
    cell = {"cell_type": kind, "id": name, "metadata": metadata, "source": source.splitlines(keepends=True)}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
