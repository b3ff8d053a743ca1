"""A small Pyodide distribution for tests: the real runtime from npm, and real wheels from PyPI.

PyPI has no SciPy or pandas for this runtime, so the caller gives stand-ins. Never publish a site with it.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name

from fdawidgets.course.site.runtime import KERNEL_PACKAGES

_COMPILED = ("numpy", "contourpy")
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "fdawidgets-tests"


def downloads() -> Path:
    """Return the cached folder of the runtime, its standard lock file, and the wheels."""
    cached = _CACHE / f"pyodide-{PYODIDE_VERSION}"
    if not cached.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_CACHE) as scratch:
            _download(Path(scratch)).rename(cached)
    return cached


def _download(scratch: Path) -> Path:
    quietly = {"cwd": scratch, "check": True, "capture_output": True}
    subprocess.run([shutil.which("npm") or "npm", "pack", f"pyodide@{PYODIDE_VERSION}"], **quietly)
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        archive.extractall(scratch, filter="data")
    folder = scratch / "package"
    lock = standard_lock(folder)
    pure = _with_needs(lock["packages"], KERNEL_PACKAGES)
    wanted = [*_COMPILED, *(f"{name}=={lock['packages'][name]['version']}" for name in pure)]
    platform = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
    target = ["--only-binary=:all:", "--platform", platform, "--python-version", PYODIDE_PYTHON_VERSION]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "--no-deps", "-d", folder, *target, *wanted], **quietly
    )
    return folder


def standard_lock(folder: Path) -> dict:
    return json.loads((folder / "pyodide-lock.json").read_bytes())


def _with_needs(packages: dict, names: list[str]) -> set[str]:
    names = set(map(canonicalize_name, names))
    return names.union(*(_with_needs(packages, packages[name]["depends"]) for name in names))


def assemble(folder: Path, stand_ins: Path) -> Path:
    """Write the distribution in `folder`. Each package in `stand_ins` takes the place of the real one."""
    shutil.copytree(downloads(), folder)
    lock = standard_lock(folder)
    standard, lock["packages"] = lock["packages"], {}
    for package in stand_ins.glob("[!_]*"):
        with zipfile.ZipFile(folder / f"{package.name}-0-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{package.name}-0.dist-info/METADATA", f"Name: {package.name}\nVersion: 0\n")
            for module in package.glob("*.py"):
                wheel.write(module, module.relative_to(stand_ins))
        standard[package.name]["depends"] = list(_COMPILED) if package.name == "scipy" else []
    for wheel in folder.glob("*.whl"):
        name, version = wheel.name.split("-")[:2]
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        found = {"file_name": wheel.name, "version": version, "sha256": digest}
        lock["packages"][canonicalize_name(name)] = standard[canonicalize_name(name)] | found
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    return folder
