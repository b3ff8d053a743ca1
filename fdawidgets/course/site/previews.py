"""Running a notebook so that its outputs can be read without a kernel."""

from __future__ import annotations

import base64
import io
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from PIL import Image

# The key in an output's metadata that tells a widget's stand-in, and the line that asks to run the cell.
ROLE, STILL, NOTICE = "fdawidgets", "still", "notice"
_COLOURS = 48
_CELL_SECONDS = 600


def role(output: Any) -> str | None:
    return output.get("metadata", {}).get(ROLE)


def picture(output: Any) -> bytes | None:
    encoded = output.get("data", {}).get("image/png")
    return base64.b64decode(encoded) if encoded else None


def outputs(notebook: Any) -> list[Any]:
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def run(notebook: Any, files: Mapping[Path, Path], subfolder: Path = Path()) -> None:
    """Fill in `notebook`'s outputs, with stills for widgets.

    It runs in a scratch folder, so that what it writes is thrown away. `files` says what to copy there:
    the source of each relative path.
    """
    # With no folders to search, "python3" is this Python, and not one registered by another environment.
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        kernel,
        store_widget_state=False,
        record_timing=False,
        timeout=_CELL_SECONDS,
        startup_timeout=_CELL_SECONDS,
        extra_arguments=[f"--ext={__package__}.stills", "--log-level=ERROR"],
    )
    with tempfile.TemporaryDirectory() as scratch:
        copy_files(files, Path(scratch))
        client.execute(cwd=Path(scratch, subfolder), cleanup_kc=True)
    for output in outputs(notebook):
        if png := picture(output):
            output.data["image/png"] = base64.b64encode(_with_palette(png)).decode()


def copy_files(files: Mapping[Path, Path], folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


def _with_palette(png: bytes) -> bytes:
    """Return the picture at about a third of the size, and without the name of the library that drew it."""
    drawn = Image.open(io.BytesIO(png)).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB")
    # This method keeps a colour that covers few pixels, such as that of one thin line.
    small = flat.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    small.info.clear()
    file = io.BytesIO()
    small.save(file, "png", optimize=True)
    return file.getvalue()
