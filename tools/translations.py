"""Keep the Spanish and Portuguese course in step with the English.

python tools/translations.py update     # bring the catalogues up to date with the source and the lessons
python tools/translations.py generate   # write lessons/es/ and lessons/pt/
python tools/translations.py check      # list what is missing, stale or unlike the English
"""

from __future__ import annotations

import argparse
import ast
import sys
from pathlib import Path

import nbformat
from catalogues import TRANSLATED, catalogues, lesson_catalogue
from notebook_text import ROOT, as_text, read, translate_cells

from fdawidgets.core.messages import Phrase, read_catalogue
from fdawidgets.course.lessons import course_files

GENERATED = {
    "es": "Cuaderno generado a partir del original en inglés y de `{catalogue}`.",
    "pt": "Notebook gerado a partir do original em inglês e de `{catalogue}`.",
}
MACHINE_MADE = {
    "es": "Este curso es una traducción automática. Para corregirla, consulta `docs/translating.md` en el "
    "repositorio. Los números llevan punto decimal, como en Python.",
    "pt": "Este curso é uma tradução automática. Para corrigi-la, veja `docs/translating.md` no "
    "repositório. Os números usam ponto decimal, como em Python.",
}


def generated_files(language: str, root: Path = ROOT) -> dict[Path, bytes]:
    """Return all that belongs in lessons/<language>/. Files other than notebooks are copied."""
    lessons = root / "lessons"
    return {
        lessons / language / file: (
            _translated(lessons / file, language)
            if file.suffix == ".ipynb"
            else (lessons / file).read_bytes()
        )
        for file in course_files(lessons)
    }


def _translated(path: Path, language: str) -> bytes:
    catalogue = lesson_catalogue(path, language)
    translations = read_catalogue(catalogue) if catalogue.exists() else {}
    notebook = read(path)
    translate_cells(notebook, lambda text: translations.get(Phrase(text), [text])[0])
    setup = next(cell for cell in notebook.cells if cell.cell_type == "code")
    setup.source = _with_language(setup.source, language)
    note = GENERATED[language].format(catalogue=catalogue.relative_to(path.parent.parent).as_posix())
    if path.name.startswith("00"):
        note += " " + MACHINE_MADE[language]
    notebook.cells.append(nbformat.v4.new_markdown_cell(f"---\n\n<small>{note}</small>", id="generated"))
    notebook.metadata["fdawidgets"] = {"language": language, "generated_by": "tools/translations.py"}
    return as_text(notebook).encode()


def _with_language(source: str, language: str) -> str:
    if "import fdawidgets as fw" not in source:
        raise ValueError(f"A notebook's first code cell must hold `import fdawidgets as fw`:\n{source}")
    imports = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
    lines = source.split("\n")
    lines.insert(imports[-1].end_lineno, f'\nfw.set_language("{language}")')
    return "\n".join(lines)


def leftovers(language: str, root: Path = ROOT) -> list[Path]:
    """Return the catalogues and generated files whose English original is gone."""
    folder = root / "lessons" / language
    present = [folder / file for file in course_files(folder)]
    present += (root / "translations" / language).glob("*.po")
    wanted = {catalogue.path for catalogue in catalogues(language, root)} | set(
        generated_files(language, root)
    )
    return [path for path in present if path not in wanted]


def out_of_date(language: str, root: Path = ROOT) -> list[Path]:
    files = generated_files(language, root).items()
    return [path for path, content in files if not path.exists() or path.read_bytes() != content]


def update(language: str, root: Path = ROOT) -> None:
    for catalogue in catalogues(language, root):
        catalogue.update()


def generate(language: str, root: Path = ROOT) -> None:
    for path, content in generated_files(language, root).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def check(language: str, root: Path = ROOT) -> list[str]:
    return [
        *(f"{each.path}: {problem}" for each in catalogues(language, root) for problem in each.problems()),
        *(f"{path}: out of date; run generate" for path in out_of_date(language, root)),
        *(f"{path}: has no English original; rename or delete it" for path in leftovers(language, root)),
    ]


def main() -> None:
    commands = {"update": update, "generate": generate, "check": check}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=commands)
    parser.add_argument("--language", choices=TRANSLATED, help="default: all")
    arguments = parser.parse_args()
    problems = []
    for language in [arguments.language] if arguments.language else TRANSLATED:
        problems += commands[arguments.command](language) or []
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
