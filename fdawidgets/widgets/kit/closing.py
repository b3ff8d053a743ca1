"""Free a widget with everything that it is made of."""

from typing import Any

import ipywidgets


def close_parts(widget: ipywidgets.Widget) -> None:
    """Close all that `widget` refers to: children, layouts, styles, marks, scales and axes."""
    parts: dict[int, ipywidgets.Widget] = {}

    def gather(value: Any) -> None:
        if isinstance(value, ipywidgets.Widget):
            if id(value) not in parts:
                parts[id(value)] = value
                gather([getattr(value, key) for key in value.keys])
        elif isinstance(value, list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                gather(item)

    gather(widget)
    for part in parts.values():
        if part is not widget:
            part.close()
