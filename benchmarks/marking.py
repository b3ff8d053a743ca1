"""How long nbgrader takes to mark a class. `python -m benchmarks.marking 3` times a smaller one."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import figure, table

CLASS_SIZE = 60


def run(students: int = CLASS_SIZE) -> str:
    from fdawidgets.course.homework.folder import KEY_FILE, problem_sets, write_course
    from fdawidgets.course.homework.notebook import teachers_notebook

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_course(Path(scratch)).folder
        course_key = (folder / KEY_FILE).read_text().strip()
        for problems in problem_sets():
            _nbgrader(folder, "generate_assignment", problems.name)
            for student in (f"s{number}" for number in range(students)):
                work = folder / "submitted" / student / problems.name / f"{problems.name}.ipynb"
                work.parent.mkdir(parents=True)
                work.write_text(json.dumps(teachers_notebook(problems, course_key, student)))
            started, before = time.perf_counter(), os.times()
            _nbgrader(folder, "autograde", problems.name)
            elapsed, after = time.perf_counter() - started, os.times()
            used = sum(after[2:4]) - sum(before[2:4])
            right = _with_full_marks(folder, problems.name, sum(each.points for each in problems.problems))
            rows.append((problems.name, f"{right} of {students}", figure(elapsed), figure(used)))
    return table(("Problem set", "Marked right", "Elapsed (s)", "Processor (s)"), rows)


def _nbgrader(folder: Path, *words: str) -> None:
    subprocess.run([sys.executable, "-m", "nbgrader", *words], cwd=folder, check=True, capture_output=True)


def _with_full_marks(folder: Path, name: str, points: int) -> int:
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}", "fdawidgets") as marks:
        return sum(each.score == points for each in marks.assignment_submissions(name))


if __name__ == "__main__":
    print(run(*map(int, sys.argv[1:])))
