"""One visual language: each role has a colour and a dash, so colour is never the only cue."""

from importlib.resources import files
from typing import Literal, NamedTuple

import ipywidgets

from fdawidgets.widgets.kit.making import make

Role = Literal["data", "fit", "truth", "baseline", "averaged", "chosen", "validated", "guide"]


class Look(NamedTuple):
    colour: str
    dash: str
    width: float


# After Okabe and Ito's colour-blind-safe set, in tones that read on both light and dark.
LOOKS: dict[Role, Look] = {
    "data": Look("#858c96", "solid", 1.2),
    "fit": Look("#1c7ed6", "solid", 2.6),
    "truth": Look("#009e73", "dashed", 2.0),
    "baseline": Look("#d99400", "dash_dotted", 2.0),
    "averaged": Look("#c567a0", "dashed", 2.4),
    "chosen": Look("#d9480f", "solid", 2.2),
    "validated": Look("#1fa8bd", "dashed", 2.6),
    "guide": Look("var(--jp-ui-font-color1, #222)", "dotted", 1.2),
}
# bqplot's own patterns, for the legend's samples.
DASHES = {"solid": "none", "dashed": "10,10", "dotted": "2,10", "dash_dotted": "10,5,2,5"}


def style_sheet() -> ipywidgets.HTML:
    """Return a hidden widget that carries the CSS."""
    css = "".join((files(__package__) / name).read_text("utf-8") for name in ("style.css", "charts.css"))
    return make(ipywidgets.HTML, "fda-hidden", value=f"<style>{css}</style>")


def styled(widget: ipywidgets.DOMWidget, *css_classes: str) -> ipywidgets.DOMWidget:
    with widget.hold_sync():
        for css_class in css_classes:
            widget.add_class(css_class)
    return widget


def is_shown(widget: ipywidgets.DOMWidget) -> bool:
    return "fda-hidden" not in widget._dom_classes


def show(widget: ipywidgets.DOMWidget, visible: bool) -> None:
    """Show or hide a widget. It stays in its box, where `close` will find it."""
    if visible != is_shown(widget):
        (widget.remove_class if visible else widget.add_class)("fda-hidden")
