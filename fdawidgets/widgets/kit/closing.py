"""Free a widget with everything that it is made of."""

from typing import Any

import ipywidgets


def parts_of(widget: ipywidgets.Widget) -> list[ipywidgets.Widget]:
    """Return all that `widget` refers to: children, layouts, styles, marks, scales and axes."""
    found: dict[int, ipywidgets.Widget] = {}

    def gather(value: Any) -> None:
        if isinstance(value, ipywidgets.Widget):
            if id(value) not in found:
                found[id(value)] = value
                gather([getattr(value, key) for key in value.keys])
        elif isinstance(value, list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                gather(item)

    gather(widget)
    return list(found.values())[1:]


def close_parts(widget: ipywidgets.Widget) -> None:
    for part in parts_of(widget):
        part.close()
