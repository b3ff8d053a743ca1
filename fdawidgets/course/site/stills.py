"""An IPython extension that shows a widget as its picture, and an exercise as its question."""

from __future__ import annotations

from typing import Any

import ipywidgets
from IPython.display import publish_display_data

from fdawidgets.core.messages import _
from fdawidgets.course.site.previews import NOTICE, ROLE, STILL
from fdawidgets.export.figures import file_of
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
        return [_picture(widget)]
    question = (widget._repr_mimebundle_() or {}).get("text/markdown")
    inside = [still for child in getattr(widget, "children", ()) for still in _stills(child)]
    return [{"text/markdown": question}, *inside] if question else inside


def _picture(view: View[Any]) -> dict[str, Any]:
    view.model.wait()
    if view.model.result is None or not view.charts():
        return {"text/plain": repr(view)}
    png = file_of(view.plot(), "png", dpi=_PIXELS_AN_INCH)
    return {"image/png": png, "text/plain": " ".join(c.description for c in view.charts())}
