import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path, PurePosixPath

import pytest
from packaging.requirements import Requirement

from fdawidgets.core.messages import LANGUAGES

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parent.parent
LITTER = [
    "lessons/.ipynb_checkpoints/00-checkpoint.ipynb",
    "lessons/fdawidgets-progress.json",
    "fdawidgets/__pycache__/cli.pyc",
    "fdawidgets-lessons/mine.ipynb",
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The wheel of a checkout that has been worked in, unpacked."""
    checkout, unpacked = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("wheel")
    for folder in ("fdawidgets", "lessons", "licenses", "docs"):
        shutil.copytree(ROOT / folder, checkout / folder)
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "gallery.ipynb"):
        shutil.copy(ROOT / file, checkout)
    for file in LITTER:
        (checkout / file).parent.mkdir(exist_ok=True)
        (checkout / file).touch()
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=checkout, check=True)
    (built,) = checkout.glob("dist/*.whl")
    assert built.stat().st_size < 5_000_000
    with zipfile.ZipFile(built) as archive:
        archive.extractall(unpacked)
    return unpacked


def files_in(folder):
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {file.as_posix() for file in files if "__pycache__" not in file.parts}


def test_the_wheel_carries_the_code_data_and_catalogues(wheel):
    carried = files_in(wheel / "fdawidgets")
    assert files_in(ROOT / "fdawidgets") <= carried
    assert any(file.startswith("datasets/") and ".csv" in file for file in carried)
    assert {f"locale/{language}/widgets.po" for language in LANGUAGES[1:]} <= carried


def test_the_wheel_declares_and_ships_the_terms_of_its_data(wheel):
    (about,) = wheel.glob("*.dist-info")
    assert "License-Expression: MIT AND GPL-2.0-only" in (about / "METADATA").read_text(encoding="utf-8")
    shipped = {path.name for path in (about / "licenses").rglob("*.*")}
    assert shipped == {"GPL-2.0.txt", "GPL-3.0.txt", "CREDITS.md"}
    credits = (ROOT / "fdawidgets/datasets/files/CREDITS.md").read_text(encoding="utf-8")
    assert all(f"## {path.name}" in credits for path in wheel.glob("fdawidgets/datasets/files/*.csv"))


def test_the_wheel_carries_nothing_else(wheel):
    assert {path.name.partition("-")[0] for path in wheel.iterdir()} == {"fdawidgets"}
    kinds = {".py", ".typed", ".css", ".po", ".ipynb", ".csv", ".gz", ".md", ".txt", ".html", ".png", ".gif"}
    files = [PurePosixPath(path.relative_to(wheel)) for path in (wheel / "fdawidgets").rglob("*.*")]
    assert [file for file in files if file.suffix not in kinds or "checkpoint" in file.name] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_command_copies_the_lessons_out_of_the_wheel(wheel, language, tmp_path):
    code = "import fdawidgets.cli as cli; print(cli.__file__); cli.main()"
    command = [sys.executable, "-B", "-c", code, "lessons", tmp_path, "--language", language]
    assert subprocess.check_output(command, cwd=wheel).startswith(bytes(wheel))
    names = sorted(path.name for path in (ROOT / "lessons").glob("*.ipynb"))
    assert sorted(path.name for path in tmp_path.glob("*.ipynb")) == names


def test_binder_pins_every_dependency_within_its_declared_range():
    lines = (ROOT / "binder" / "requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if "==" in line)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in map(Requirement, project["dependencies"]):
        assert pins[requirement.name] in requirement.specifier
    assert lines[-1] == "."
