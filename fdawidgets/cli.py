"""The `fdawidgets` command."""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fdawidgets.core.messages import LANGUAGES, _, speaking
from fdawidgets.course.lessons import copy_lessons, notebooks

DEFAULT_FOLDER = Path("fdawidgets-lessons")

SERVER_LIMITS: dict[str, dict[str, Any]] = {
    # An upload is one message. Twice the largest file, so that one a little too big gets a reply in words.
    "ServerApp": {"tornado_settings": {"websocket_max_message_size": 100 * 2**20}},
    # Past this rate the server drops messages, and a widget's picture would fall out of step.
    "ZMQChannelsWebsocketConnection": {"iopub_msg_rate_limit": 100_000},
}
# JupyterLab's offer of news would cover a corner of the first lesson.
_NO_NEWS = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}


def main(argv: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if argv is None else argv)
    jupyter_options: list[str] = []
    if words[:1] == ["lab"]:
        words, jupyter_options = _split_options(words)
    arguments = _parser().parse_args(words)
    with speaking(arguments.language):
        folder = _copy(arguments.folder.expanduser(), arguments.language)
    if arguments.command == "lab":
        _run_lab(folder / notebooks(arguments.language)[0].name, jupyter_options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fdawidgets", description="A course on data that are curves.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a working folder and open JupyterLab on the first",
        epilog="Further options, such as --port 8890 or --no-browser, are passed to JupyterLab.",
    )
    lab.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        default=DEFAULT_FOLDER,
        help="working folder (default: %(default)s); no file in it is overwritten",
    )
    lessons = commands.add_parser("lessons", help="only copy the lessons")
    lessons.add_argument("folder", metavar="DIR", type=Path, help="no file in it is overwritten")
    for command in (lab, lessons):
        command.add_argument("--language", choices=LANGUAGES, default="en", help="default: %(default)s")
    return parser


def _split_options(words: list[str]) -> tuple[list[str], list[str]]:
    """Part our words from Jupyter's. argparse alone would take the 8890 of `--port 8890` for DIR."""
    from jupyter_server.serverapp import flags as server_flags
    from jupyterlab.labapp import LabApp

    switches = {"h", "help", *server_flags, *LabApp.flags}
    ours: list[str] = []
    theirs: list[str] = []
    awaiting_value = None
    for word in words:
        if not word.startswith("-"):
            (awaiting_value or ours).append(word)
            awaiting_value = None
        elif word != "--":
            name, equals, _value = word.lstrip("-").partition("=")
            owner = ours if name in ("h", "help", "language") else theirs
            owner.append(word)
            awaiting_value = None if equals or name in switches else owner
    return ours, theirs


def _copy(folder: Path, language: str) -> Path:
    try:
        copy = copy_lessons(folder, language)
    except OSError as error:
        sys.exit(_("The lessons could not be copied to {folder}: {cause}", folder=folder, cause=error))
    if copy.folder != folder:
        print(_("{folder} holds the lessons in another language, so these go in a subfolder.", folder=folder))
    print(
        _(
            "The lessons are in {folder}. New files: {written}. Files left as they were: {kept}.",
            folder=copy.folder,
            written=len(copy.written),
            kept=len(copy.kept),
        ),
        flush=True,
    )
    return copy.folder


def _run_lab(notebook: Path, options: list[str]) -> None:
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    # A settings file, because Jupyter refuses an option given twice and the user's must win.
    settings = SERVER_LIMITS | {
        "ServerApp": SERVER_LIMITS["ServerApp"]
        | {"ip": "127.0.0.1", "allow_root": True, "root_dir": str(notebook.parent.resolve())},
        # The usual extension manager would go to the network.
        "LabApp": {"default_url": f"/lab/tree/{notebook.name}", "extension_manager": "readonly"},
    }
    with tempfile.TemporaryDirectory(prefix="fdawidgets-") as overlay:
        Path(overlay, "jupyter_server_config.json").write_text(json.dumps(settings), encoding="utf-8")
        Path(overlay, "labconfig").mkdir()
        Path(overlay, "labconfig", "page_config.json").write_text(json.dumps(_NO_NEWS), encoding="utf-8")
        # A "python3" kernel registered by another environment would not have this package.
        write_kernel_spec(Path(overlay, "kernels", "python3"))
        for variable in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):
            os.environ[variable] = os.pathsep.join(filter(None, [overlay, os.environ.get(variable)]))
        LabApp.launch_instance(options)  # type: ignore[no-untyped-call]
