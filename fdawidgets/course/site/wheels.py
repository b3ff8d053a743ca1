"""The wheels that the browser's kernel needs and Pyodide lacks, made from what is installed here.

So nothing is downloaded, and each widget package matches its front end, which comes from here too.
"""

from __future__ import annotations

import hashlib
import re
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import fdawidgets
from fdawidgets.core.messages import LANGUAGES
from fdawidgets.course.site import in_browser

# bqplot imports both as it loads.
PYODIDE_AT_START = ("numpy", "pandas")
# Beautiful Soup tells the encoding of a file with charset-normalizer, as it does on a desktop.
PYODIDE_ON_USE = (
    "beautifulsoup4",
    "charset-normalizer",
    "matplotlib",
    "scikit-learn",
    "scipy",
    "statsmodels",
)
SHIPPED_AT_START = ("bqplot", "bqscales", "comm", "ipywidgets", "traittypes")
# Each with those that it needs.
SHIPPED_ON_USE = {"babel": [], "et-xmlfile": [], "openpyxl": ["et-xmlfile"]}

STARTUP_FILE = "fdawidgets_startup.py"
_STARTUP = b'__import__("fdawidgets_in_browser").start()\n'
# Babel knows a thousand locales. We need our own languages, and those whose month names are read in files.
_LOCALES = "|".join(["root", "de", "fr", "it", *LANGUAGES])
_UNUSED = re.compile(
    r"^\.\./|/(__pycache__|tests)/|/map_data/(?!WorldMap)|/(lab|nb)extension/.*(?<!\.py)$"
    r"|/(RECORD|direct_url\.json)$"
    rf"|^babel/locale-data/(?!({_LOCALES})[._]|LICENSE)"
    r"|^fdawidgets/(docs|lessons|course/site)/"
)


def at_start(folder: Path) -> list[Path]:
    return [*(_repack(name, folder) for name in SHIPPED_AT_START), _pack_ourselves(folder)]


def on_use(folder: Path, address: str) -> dict[str, Any]:
    """Write the wheels that wait for their first import, and describe them as a Pyodide lock file would."""
    wheels = {name: _repack(name, folder) for name in SHIPPED_ON_USE}
    return {
        name: {
            "name": name,
            "file_name": address + wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "imports": [name.replace("-", "_")],
            "depends": SHIPPED_ON_USE[name],
        }
        for name, wheel in wheels.items()
    }


def _repack(name: str, folder: Path) -> Path:
    installed = distribution(name)
    files = {file.as_posix(): Path(file.locate()) for file in installed.files or ()}
    return _write(folder, name, installed.version, _contents(files))


def _pack_ourselves(folder: Path) -> Path:
    package, version = Path(fdawidgets.__file__).parent, fdawidgets.__version__
    files = {path.relative_to(package.parent).as_posix(): path for path in package.rglob("*")}
    metadata = f"Metadata-Version: 2.1\nName: fdawidgets\nVersion: {version}\n"
    added = {
        f"fdawidgets-{version}.dist-info/METADATA": metadata.encode(),
        "fdawidgets_in_browser.py": Path(in_browser.__file__).read_bytes(),
        STARTUP_FILE: _STARTUP,
    }
    return _write(folder, "fdawidgets", version, _contents(files) | added)


def _contents(files: dict[str, Path]) -> dict[str, bytes]:
    return {
        name: path.read_bytes() for name, path in files.items() if path.is_file() and not _UNUSED.search(name)
    }


def _write(folder: Path, name: str, version: str, contents: dict[str, bytes]) -> Path:
    path = folder / f"{name.replace('-', '_')}-{version}-py3-none-any.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for file, content in sorted(contents.items()):
            # A bare ZipInfo has no date, so a rebuilt wheel matches the one that a browser has cached.
            wheel.writestr(zipfile.ZipInfo(file), content, zipfile.ZIP_DEFLATED)
    return path
