"""Starting JupyterLab and Voilà with the settings that the widgets need."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fdawidgets.core.messages import InputError
from fdawidgets.course.lessons import shipped

SERVER_LIMITS: dict[str, dict[str, Any]] = {
    # An upload is one message. Twice the largest file, so that one a little too big gets a reply in words.
    "ServerApp": {"tornado_settings": {"websocket_max_message_size": 100 * 2**20}},
    # Past this rate the server drops messages, and a widget's picture would fall out of step.
    "ZMQChannelsWebsocketConnection": {"iopub_msg_rate_limit": 100_000},
}
_SERVER = SERVER_LIMITS["ServerApp"] | {"ip": "127.0.0.1"}
# JupyterLab's offer of news would cover a corner of the first lesson.
_NO_NEWS = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}


def lab_switches() -> set[str]:
    """Return JupyterLab's options that take no value."""
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    return {*flags, *LabApp.flags}


def run_lab(notebook: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    settings = SERVER_LIMITS | {
        "ServerApp": _SERVER | {"allow_root": True, "root_dir": str(notebook.parent)},
        # The usual extension manager would go to the network.
        "LabApp": {"default_url": f"/lab/tree/{notebook.name}", "extension_manager": "readonly"},
    }
    with _configured({"jupyter_server_config.json": settings, "labconfig/page_config.json": _NO_NEWS}):
        LabApp.launch_instance(options)  # type: ignore[no-untyped-call]


def voila_switches() -> set[str]:
    """Return Voilà's options that take no value."""
    return set(_voila().flags)


def run_gallery(notebook: Path | None, language: str, options: list[str]) -> None:
    """Serve `notebook`, or else the gallery in `language`, as a page without code."""
    if notebook and not notebook.exists():
        raise InputError("There is no notebook {path}.", path=notebook)
    # Voilà has a settings file of its own, and does not read the Jupyter server's.
    with _configured({"voila.json": SERVER_LIMITS | {"Voila": _SERVER}}) as scratch:
        if notebook is None:
            text = shipped("gallery.ipynb").read_text(encoding="utf-8")
            notebook = scratch / "gallery" / "gallery.ipynb"
            notebook.parent.mkdir()
            notebook.write_text(text.replace(r"language(\"en\")", rf"language(\"{language}\")"), "utf-8")
        _voila().launch_instance([str(notebook), *options])


def _voila() -> Any:
    if find_spec("voila") is None:
        raise InputError("The gallery is served by Voilà. Install it with: pip install voila")
    from voila.app import Voila

    return Voila


@contextmanager
def _configured(files: dict[str, Any]) -> Iterator[Path]:
    """Put settings files on Jupyter's path: it refuses an option given twice, and the user's must win."""
    from ipykernel.kernelspec import write_kernel_spec

    with tempfile.TemporaryDirectory(prefix="fdawidgets-") as overlay:
        for name, settings in files.items():
            Path(overlay, name).parent.mkdir(exist_ok=True)
            Path(overlay, name).write_text(json.dumps(settings), encoding="utf-8")
        # A "python3" kernel registered by another environment would not have this package.
        write_kernel_spec(Path(overlay, "kernels", "python3"))
        for variable in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):
            os.environ[variable] = os.pathsep.join(filter(None, [overlay, os.environ.get(variable)]))
        yield Path(overlay)
