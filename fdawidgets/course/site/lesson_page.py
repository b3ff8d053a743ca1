"""A notebook with its outputs, as a page of Markdown."""

from __future__ import annotations

import base64
import hashlib
import io
import json
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PIL import Image

from fdawidgets.core.messages import _
from fdawidgets.course.site import outline, previews
from fdawidgets.course.site.mathml import mathml

_TITLE_LINE = re.compile(r"\A\s*# .*")
_NOTEBOOK_LINK = re.compile(r"(\]\((?!\w+:)[^()\s]+\.ipynb)(?:#[^()\s]*)?\)")
_SUMMARY = re.compile(r"<summary>.*</summary>")
_QUOTED = re.compile(r"<!-- quoted:.*?-->", re.DOTALL)


def write(notebook: Any, path: Path, live: str) -> None:
    """Write the page to `path`, and its pictures beside it. `live` leads from there to the live one."""
    title = outline.title(notebook)
    blocks = [
        f"# {title or path.stem}",
        f'<p class="fda-actions">{button(_("Open this lesson live"), live)}</p>',
    ]
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            text = _TITLE_LINE.sub("", cell.source) if title and not position else cell.source
            blocks.append(_prose(text, cell.get("attachments", {}), path.parent))
        elif cell.cell_type == "code" and cell.source.strip():
            blocks += _code(cell, path.parent, live)
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def button(label: str, address: str) -> str:
    return f'<a class="fda-button" href="{escape(address)}">▶ {escape(label)}</a>'


def save_picture(content: bytes, folder: Path, kind: str = "png") -> str:
    name = f"{hashlib.sha256(content).hexdigest()[:12]}.{kind}"
    (folder / name).write_bytes(content)
    return name


def _prose(text: str, attachments: dict[str, Any], folder: Path) -> str:
    for name, bundle in attachments.items():
        kind, encoded = next(iter(bundle.items()))
        saved = save_picture(base64.b64decode(encoded), folder, re.split(r"[/+]", kind)[1])
        text = text.replace(f"attachment:{name}", saved).replace(f"attachment:{quote(name)}", saved)
    # Markdown leaves a line of HTML alone, though Jupyter draws the formulas in it.
    text = _SUMMARY.sub(lambda line: re.sub(r"\$([^$]+)\$", lambda tex: mathml(tex[1]), line[0]), text)
    return _NOTEBOOK_LINK.sub(lambda link: link[1].removesuffix("ipynb") + "md)", _QUOTED.sub("", text))


def _code(cell: Any, folder: Path, live: str) -> list[str]:
    code = _fenced(cell.source, "ipython3")
    shown = [_output(output, folder, live) for output in cell.outputs]
    if not any(map(previews.role, cell.outputs)):
        return [code, *shown]
    if any(output.get("data", {}).get("text/markdown") for output in cell.outputs[:-1]):
        # The code of an exercise matters only where there is a function to complete.
        return _box("fda-exercise", [*shown[:-1], *([code] if "\n" in cell.source else []), shown[-1]])
    fold = f'<details class="fda-code"><summary>{escape(_("Show the code"))}</summary>'
    return _box("fda-still", [*shown, fold, code, "</details>"])


def _box(kind: str, blocks: list[str]) -> list[str]:
    return [f'<div class="{kind}">', *blocks, "</div>"]


def _output(output: Any, folder: Path, live: str) -> str:
    data = output.get("data", {})
    if previews.role(output) == previews.NOTICE:
        return f'<p class="fda-try"><a href="{escape(live)}">▶ {escape(_("Try it live"))}</a></p>'
    if png := previews.picture(output):
        words = json.dumps(" ".join(data.get("text/plain", "").split()), ensure_ascii=False)
        # Sphinx links a picture that has a width to its full size, which a phone needs.
        width = Image.open(io.BytesIO(png)).width
        return _fenced(f":alt: {words}\n:width: {width}px", f"{{image}} {save_picture(png, folder)}")
    if "text/markdown" in data:
        return _prose(data["text/markdown"], {}, folder)
    if markup := data.get("text/html") or data.get("image/svg+xml"):
        return _fenced(f'<div class="fda-table">{markup}</div>', "{raw} html")
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", ()))
    return _fenced(previews.without_colours(text).rstrip(), "text")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
