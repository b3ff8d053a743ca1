"""The live lessons: JupyterLite, with a kernel that has our widgets from its start."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from copy import deepcopy
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID, PYODIDE_PYTHON_VERSION

from fdawidgets.course.record import PROGRESS_FILE
from fdawidgets.course.site import in_browser, previews, runtime, wheels
from fdawidgets.course.site.editions import Edition
from fdawidgets.course.site.generators import generate

# Browsers keep a student's work under this address. To change it would hide that work.
FOLDER = "live"
_FRONT_ENDS = ("bqplot", "bqscales", "jupyterlab-widgets", "jupyterlite-pyodide-kernel")
# As seen from the kernel's worker, which lies in extensions/@jupyterlite/pyodide-kernel-extension/static/.
_WHEELS_ADDRESS = "../../../../wheels/"
_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# One asks for icons that JupyterLite lacks; the other would label every lesson "Not Trusted".
_NOT_WANTED = ("tab-icon", "trusted")
_SETTINGS = {
    # Saving is only a write to the browser's storage, and a reload should lose nothing.
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyter-notebook/notebook-extension:scroll-output": {"autoScrollOutputs": False},
}


def notebook_address(edition: Edition, name: Path) -> str:
    return f"{FOLDER}/notebooks/index.html?path={quote(f'{edition.language}/{name.as_posix()}')}"


def files_address(edition: Edition) -> str:
    return f"{FOLDER}/tree/index.html?path={edition.language}"


def build(editions: Sequence[Edition], pyodide: Path | None, work: Path, site: Path) -> None:
    for edition in editions:
        _write_contents(edition, work / "files" / edition.language)
    options = {
        "apps": ["notebooks", "tree", "edit"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Other extensions that are installed here, such as nbgrader's, would ask for a server.
        "ignore_sys_prefix": True,
        "federated_extensions": [str(_front_end(name)) for name in _FRONT_ENDS],
    }
    _write_json(work / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    settings = {
        "appName": "fdawidgets",
        "appUrl": "./tree",
        "disabledExtensions": [f"@jupyter-notebook/notebook-extension:{name}" for name in _NOT_WANTED],
        "exposeAppInBrowser": True,
        "showLoadingIndicator": True,
        "settingsOverrides": _SETTINGS,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: _kernel_settings(work / "wheels", bool(pyodide))},
    }
    _write_json(
        work / "jupyter-lite.json", {"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}
    )
    generate("jupyterlite_core", "build", "--output-dir", site / FOLDER, folder=work)
    shutil.move(work / "wheels", site / FOLDER / "wheels")
    if pyodide:
        shutil.copytree(pyodide, site / FOLDER / "pyodide", copy_function=shutil.copyfile)


def _write_contents(edition: Edition, folder: Path) -> None:
    previews.copy_files(edition.files, folder)
    for name, notebook in deepcopy(edition.notebooks).items():
        notebook.metadata.kernelspec = _KERNEL
        _write_json(folder / name, notebook)


def _front_end(name: str) -> Path:
    files = distribution(name).files or ()
    manifests = (file for file in files if file.name == "package.json" and "labextensions" in file.parts)
    return Path(min(manifests, key=lambda file: len(file.parts)).locate()).resolve().parent


def _kernel_settings(folder: Path, hosts_pyodide: bool) -> dict[str, Any]:
    ours = {
        "shipped": wheels.on_use(folder, _WHEELS_ADDRESS),
        "offered": [*wheels.PYODIDE_ON_USE, *wheels.SHIPPED_ON_USE],
        "progress": PROGRESS_FILE,
    }
    options = {
        # The kernel would load the first three itself, but one after another.
        "packages": [
            *runtime.KERNEL_PACKAGES,
            *wheels.PYODIDE_AT_START,
            *(_WHEELS_ADDRESS + wheel.name for wheel in wheels.at_start(folder)),
        ],
        "env": {
            "PYTHONSTARTUP": f"/lib/python{PYODIDE_PYTHON_VERSION}/site-packages/{wheels.STARTUP_FILE}",
            in_browser.SETTINGS: json.dumps(ours),
        },
    }
    hosted = {"pyodideUrl": f"./pyodide/{runtime.ENTRY}"} if hosts_pyodide else {}
    return {"loadPyodideOptions": options, **hosted}


def _write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
