"""Writing an nbgrader course."""

from __future__ import annotations

import json
import secrets
from pathlib import Path
from textwrap import indent

from fdawidgets.core.messages import InputError, _
from fdawidgets.course.homework import components, regression, searching, smoothing
from fdawidgets.course.homework.notebook import teachers_notebook
from fdawidgets.course.homework.problems import ProblemSet
from fdawidgets.course.lessons import Copy

KEY_FILE = "course_key.txt"

_CONFIG = r"""
from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "fdawidgets"
c.ClearSolutions.code_stub = {"python": ""}
c.OverwriteCells.add_missing_cells = True
c.Execute.timeout = 60
c.ZipCollectApp.strict = True
c.FileNameCollectorPlugin.named_regexp = (
    r".*[\\/](?!extracted[\\/][^\\/]*$)(?P<student_id>[^\\/]+)"
    r"[\\/_](?P<file_id>[^\\/_]+?)( ?\(\d+\))?\.ipynb$"
)
"""


def problem_sets() -> list[ProblemSet]:
    return [module.problem_set() for module in (smoothing, components, regression, searching)]


def write_course(folder: Path) -> Copy:
    """Write the course in the present language, never replacing a file."""
    copy = Copy(folder, written=[], kept=[])
    copy.add(Path(KEY_FILE), f"{secrets.token_hex(8)}\n".encode())
    course_key = (folder / KEY_FILE).read_text("utf-8-sig", errors="replace").strip()
    if not course_key:
        raise InputError("{file} is empty. Delete it to get a new key.", file=folder / KEY_FILE)
    copy.add(Path("nbgrader_config.py"), f"{indent(_steps(), '# ')}\n{_CONFIG}".encode())
    for problems in problem_sets():
        notebook = json.dumps(teachers_notebook(problems, course_key), indent=1, ensure_ascii=False)
        copy.add(Path("source", problems.name, f"{problems.name}.ipynb"), f"{notebook}\n".encode())
        (folder / "downloaded" / problems.name / "archive").mkdir(parents=True, exist_ok=True)
    return copy


def _steps() -> str:
    return _(
        "From handing out to marks, for the set `smoothing`. Run the commands in this folder, and keep it "
        "private.\n"
        '1. `pip install "fdawidgets[homework]"`\n'
        "2. `nbgrader generate_assignment smoothing`\n"
        "3. Give everyone `release/smoothing/smoothing.ipynb`, and tell each student their identifier.\n"
        "4. Put the work, loose or zipped, in `downloaded/smoothing/archive/`, named `ID_smoothing.ipynb` "
        "or\n   `ID/smoothing.ipynb`. If your platform names files otherwise, adapt `named_regexp` below.\n"
        "5. `nbgrader zip_collect smoothing`\n"
        "6. `nbgrader autograde smoothing`\n"
        "7. Mark the written answers: `jupyter lab`, then Formgrader in the Nbgrader menu.\n"
        "8. `nbgrader export` writes `grades.csv`."
    )
