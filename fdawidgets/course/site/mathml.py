"""A Sphinx extension that writes mathematics as MathML, which browsers draw with no script or download."""

from __future__ import annotations

from html import escape
from typing import Any

from docutils.nodes import SkipNode
from latex2mathml.converter import convert
from sphinx.util.logging import getLogger


def setup(app: Any) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (_inline, None), (_displayed, None))
    return {"parallel_read_safe": True}


def _inline(writer: Any, node: Any) -> None:
    writer.body.append(mathml(node.astext()))
    raise SkipNode


def _displayed(writer: Any, node: Any) -> None:
    formula = mathml(node.astext(), "block")
    writer.body.append(f'<div class="fda-formula" tabindex="0">{formula}</div>')
    raise SkipNode


def mathml(latex: str, display: str = "inline") -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # The converter's errors have no common base.
        getLogger(__name__).warning("This formula is shown as typed: %s", latex)
        return f"<code>{escape(latex)}</code>"
