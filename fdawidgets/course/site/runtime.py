"""A Pyodide distribution that is hosted with the site."""

from __future__ import annotations

import json
import tarfile
from collections.abc import Iterable
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

from fdawidgets.core.messages import InputError
from fdawidgets.course.site import wheels

ENTRY = "pyodide.mjs"
_LOCK = "pyodide-lock.json"
KERNEL_PACKAGES = ("ipython", "jedi", "micropip")
_NEEDED = (*KERNEL_PACKAGES, *wheels.PYODIDE_AT_START, "scipy")


def unpack(given: Path, scratch: Path) -> Path:
    """Return the folder of the distribution `given`, which is a folder or an archive, if it is whole."""
    folder = given
    if given.is_file():
        folder = scratch
        try:
            with tarfile.open(given) as archive:
                archive.extractall(folder, filter="data")
        except (tarfile.TarError, EOFError):
            raise _not_pyodide(given) from None
    lock = next(folder.rglob(_LOCK), None)
    if not (lock and lock.with_name(ENTRY).exists()):
        raise _not_pyodide(given)
    python = json.loads(lock.read_bytes())["info"]["python"]
    if not python.startswith(f"{PYODIDE_PYTHON_VERSION}."):
        raise InputError(
            "{path} has Python {found}, and the kernel needs {needed}. Give Pyodide {version}.",
            path=given,
            found=python,
            needed=PYODIDE_PYTHON_VERSION,
            version=PYODIDE_VERSION,
        )
    if absent := lacking(lock.parent, _NEEDED):
        raise InputError(
            "{path} lacks {packages}. Give the full distribution, pyodide-{version}.tar.bz2.",
            path=given,
            packages=", ".join(absent),
            version=PYODIDE_VERSION,
        )
    return lock.parent


def _not_pyodide(given: Path) -> InputError:
    return InputError(
        "{path} is not a Pyodide distribution. Give pyodide-{version}.tar.bz2, or its unpacked folder.",
        path=given,
        version=PYODIDE_VERSION,
    )


def lacking(folder: Path, names: Iterable[str]) -> list[str]:
    packages = json.loads((folder / _LOCK).read_bytes())["packages"]
    return [
        name for name in names if not (name in packages and (folder / packages[name]["file_name"]).exists())
    ]
