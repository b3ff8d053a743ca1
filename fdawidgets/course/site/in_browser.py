"""Runs in the browser's kernel: fetch a large package when it is first imported, wherever that happens.

Pyodide loads what a cell's own text imports, and does so asynchronously. An import inside one of our
functions, or in answer to a click, cannot wait for that. But the kernel is a web worker, where a request may
block, and a compiled module may be linked as it is imported.

This is a module of its own there: importing `fdawidgets.course` now would fix the wrong folder for progress.
"""

from __future__ import annotations

import hashlib
import importlib
import io
import json
import os
import re
import sys
import sysconfig
import zipfile
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

SETTINGS = "FDAWIDGETS_KERNEL"


class OnFirstImport:
    """The last finder of modules, so it hears only of those that are not installed.

    Only `offered` packages are fetched: libraries try many optional imports, and each would be a download.
    """

    def __init__(self, packages: dict[str, Any], offered: list[str], loaded: Any) -> None:
        self._packages, self._loaded = packages, loaded
        self._homes = {
            module: name for name in offered for module in packages.get(name, {}).get("imports", ())
        }

    def find_spec(self, module: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if module not in self._homes:
            return None
        self._install(self._homes[module])
        importlib.invalidate_caches()
        return PathFinder.find_spec(module)

    def _install(self, name: str) -> None:
        package = self._packages[re.sub(r"[-_.]+", "-", name).lower()]
        if hasattr(self._loaded, package["name"]):
            return
        for needed in package["depends"]:
            self._install(needed)
        content = _fetch(package["file_name"])
        if hashlib.sha256(content).hexdigest() != package["sha256"]:
            from fdawidgets.core.messages import InputError

            raise InputError(
                "{package} could not be downloaded. Check the connection, and try again.", package=name
            )
        is_library = package.get("install_dir") == "dynlib"
        zipfile.ZipFile(io.BytesIO(content)).extractall("/usr/lib" if is_library else _SITE_PACKAGES)
        setattr(self._loaded, package["name"], "default channel")


_SITE_PACKAGES = sysconfig.get_path("purelib")


def _fetch(address: str) -> bytes:
    """Return what lies at `address`, or nothing."""
    from js import XMLHttpRequest
    from pyodide.ffi import JsException

    request = XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except JsException:
        return b""
    return request.response.to_bytes() if request.status == 200 else b""


def start() -> None:
    import pyodide_js

    settings = json.loads(os.environ[SETTINGS])
    packages = pyodide_js.lockfile.packages.to_py()
    for package in packages.values():
        package["file_name"] = urljoin(pyodide_js.lockfileBaseUrl, package["file_name"])
    finder = OnFirstImport(packages | settings["shipped"], settings["offered"], pyodide_js.loadedPackages)
    sys.meta_path.append(finder)
    if not Path("/drive").exists():
        # Without HTTPS, the kernel's files last only until a reload. A folder in the way of the progress
        # file makes each exercise say that it could not save.
        Path(settings["progress"]).mkdir()
