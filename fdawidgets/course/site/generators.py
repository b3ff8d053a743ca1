"""Running Sphinx and JupyterLite, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

from fdawidgets.core.messages import InputError

_LAST_LINES = 25


def generate(module: str, *arguments: str | Path, folder: Path) -> str:
    """Run `python -m module` in `folder`, and return what it printed."""
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", module, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if done.returncode:
        ending = "\n".join(done.stdout.splitlines()[-_LAST_LINES:])
        raise InputError("{program} failed. Its last words:\n{cause}", program=module, cause=ending)
    return done.stdout
