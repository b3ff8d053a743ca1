"""An IPython extension that shows a widget as its picture, and an exercise as its question."""

from __future__ import annotations

from typing import Any

import ipywidgets
from IPython.display import publish_display_data

from fdawidgets.core.messages import _
from fdawidgets.course.site.previews import NOTICE, ROLE, STILL
from fdawidgets.export.figures import file_of
from fdawidgets.widgets.kit.theme import is_shown
from fdawidgets.widgets.kit.view import View

_PIXELS_AN_INCH = 100


def load_ipython_extension(shell: Any) -> None:
    shell.display_formatter.ipython_display_formatter.for_type(ipywidgets.Widget, _show)


def _show(widget: ipywidgets.Widget) -> None:
    if stills := _stills(widget):
        for data in stills:
            _publish(data, STILL)
        notice = _("This is a preview. Run the cell to make it live.")
        _publish({"text/markdown": f"<small>▶ *{notice}*</small>"}, NOTICE)


def _publish(data: dict[str, Any], role: str) -> None:
    publish_display_data(data, {ROLE: role})  # type: ignore[no-untyped-call]


def _stills(widget: ipywidgets.Widget) -> list[dict[str, Any]]:
    if isinstance(widget, View):
        return _of_view(widget)
    question = (widget._repr_mimebundle_() or {}).get("text/markdown")
    inside = [still for child in getattr(widget, "children", ()) for still in _stills(child)]
    return [{"text/markdown": question}, *inside] if question else inside


def _of_view(view: View[Any]) -> list[dict[str, Any]]:
    """Return the charts as one picture, then the tables; failing both, the readout."""
    view.model.wait()
    stills: list[dict[str, Any]] = []
    if view.model.result is not None:
        if charts := view.charts():
            png = file_of(view.plot(), "png", dpi=_PIXELS_AN_INCH)
            stills.append({"image/png": png, "text/plain": " ".join(chart.description for chart in charts)})
        stills += [{"text/html": table} for panel in view.panels.values() for table in _tables(panel.box)]
    return stills or [{"text/plain": repr(view)}]


def _tables(part: ipywidgets.Widget) -> list[str]:
    if not is_shown(part):
        return []
    if isinstance(part, ipywidgets.HTML):
        return [part.value] if part.value.startswith("<table") else []
    return [table for child in getattr(part, "children", ()) for table in _tables(child)]
