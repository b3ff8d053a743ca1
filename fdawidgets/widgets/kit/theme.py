"""The style sheet, with the roles' colours for light and dark pages, and the showing and hiding of parts."""

from functools import cache
from importlib.resources import files
from typing import get_args

import ipywidgets

from fdawidgets.charts.looks import LOOKS, Role, Tone, colour
from fdawidgets.widgets.kit.making import make

_DARK_PAGE = ':is([data-jp-theme-light="false"], .vscode-dark, .theme-dark)'


def themed(role: Role, tone: Tone = "full") -> str:
    """Return a CSS colour that follows the page's theme."""
    return f"var(--fda-{role}-{tone}, {colour(role, tone)})"


def style_sheet() -> ipywidgets.HTML:
    """Return a hidden widget that carries the CSS."""
    return make(ipywidgets.HTML, "fda-hidden", value=f"<style>{_css()}</style>")


@cache
def _css() -> str:
    sheets = "".join((files(__package__) / name).read_text("utf-8") for name in ("style.css", "charts.css"))
    tones = (f"--fda-{r}-{tone}:{colour(r, tone, dark=True)};" for r in LOOKS for tone in get_args(Tone))
    return f"{sheets}{_DARK_PAGE} .fda {{{''.join(tones)}}}"


def styled(widget: ipywidgets.DOMWidget, *css_classes: str) -> ipywidgets.DOMWidget:
    with widget.hold_sync():
        for css_class in css_classes:
            widget.add_class(css_class)
    return widget


def is_shown(widget: ipywidgets.DOMWidget) -> bool:
    # ipywidgets can add and remove a class, but has no public way to ask for one.
    return "fda-hidden" not in widget._dom_classes


def show(widget: ipywidgets.DOMWidget, visible: bool) -> None:
    """Show or hide a widget. It stays in its box, where `close` will find it."""
    if visible != is_shown(widget):
        (widget.remove_class if visible else widget.add_class)("fda-hidden")
