"""The fold that takes the user's file, shows what was understood, and lets them correct it."""

from collections.abc import Mapping
from typing import Any

import ipywidgets

from fdawidgets import datasets
from fdawidgets.core.messages import _, in_context, localize
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.controls import Choice, Control
from fdawidgets.widgets.kit.file_button import FileButton
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import table_html
from fdawidgets.widgets.kit.text import safe, tag

# A drop-down takes None to mean that nothing is selected.
_AUTOMATIC = ()
_PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 8, 18
_MOST_OPTIONS = 500
_NO_COLUMN = {"": in_context("column", "none")}

# Each keyword of the readers, with its menu's label and those of the values that are not the file's own.
_MENUS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": (_("Sheet"), {}),
    "table": (_("Table"), {}),
    "x": ("x", {}),
    "y": ("y", {}),
    "layout": (
        _("Curves are"),
        {"rows": _("in rows"), "columns": _("in columns"), "long": _("in long form")},
    ),
    "response": (_("Response"), _NO_COLUMN),
    "curve": (_("Curve's name"), _NO_COLUMN),
    "argument": (_("Argument"), _NO_COLUMN),
    "value": (_("Value"), {}),
    "header": (_("Header row"), {True: _("yes"), False: _("no")}),
    "decimal": (_("Decimal mark"), {".": _("point"), ",": _("comma")}),
    "dayfirst": (_("Dates"), {True: _("day first"), False: _("month first")}),
    "missing": (_("Code for missing"), {"": in_context("code", "none")}),
    "encoding": (_("Encoding"), {}),
}


def pointing_to_menus(message: str, about: object, upload: datasets.Attempt | None) -> str:
    """End a reader's message with the menus that settle it, where `about` names keywords that have one."""
    keywords = [name for name in getattr(about, "arguments", ()) if upload and name in upload.options]
    if not keywords:
        return message
    menus = ", ".join(localize(_MENUS[name][0]) for name in keywords)
    return _("{message} Choose under Your data: {menus}.", message=message, menus=menus)


class Uploader(Control):
    def __init__(self) -> None:
        super().__init__("upload", _("Your data"), "")

    def _build(self) -> ipywidgets.Widget:
        self.button = FileButton(
            self.model, lambda name, content: self._act(self.model.read_file, name, content)
        )
        self.menus = {keyword: _menu(keyword) for keyword in _MENUS}
        self.preview = make(ipywidgets.HTML, "fda-preview")
        menus = make(
            ipywidgets.Box, "fda-controls", children=[menu.build(self.model) for menu in self.menus.values()]
        )
        return make(ipywidgets.VBox, children=[self.button.box, self.preview, menus])

    def _show(self, enabled: bool) -> None:
        for menu in self.menus.values():
            menu.sync()
        upload = self.model.upload
        self.preview.value = tag("p", _summary(self.model)) + _first_rows(upload) if upload else ""


def _menu(keyword: str) -> Choice:
    label, labels = _MENUS[keyword]

    def label_of(value: Any) -> str:
        return labels.get(value) or (" + ".join(value) if isinstance(value, tuple) else str(value))

    def options(model: Any) -> dict[Any, str]:
        upload = model.upload
        understood = None if keyword in upload.choices else upload.understood.get(keyword)
        automatic = (
            _("automatic") if understood is None else _("automatic: {choice}", choice=label_of(understood))
        )
        chosen = [upload.choices[keyword]] if keyword in upload.choices else []
        values = [*upload.options[keyword][:_MOST_OPTIONS], *chosen]
        return {_AUTOMATIC: automatic} | {value: label_of(value) for value in values}

    return Choice(
        f"upload-{keyword}",
        label,
        _("The same as {keyword}= when the file is read in Python.", keyword=keyword),
        options=options,
        read=lambda model: model.upload.choices.get(keyword, _AUTOMATIC),
        write=lambda model, value: model.reread(**{keyword: None if value == _AUTOMATIC else value}),
        visible=lambda model: model.upload is not None and keyword in model.upload.options,
    )


def _summary(model: Any) -> str:
    """Return HTML that says what was understood, and whether the widget uses it."""
    data, name = model.upload.data, model.upload_name
    if data is None:
        return safe(_("{file} cannot be read with the choices below.", file=name))
    if isinstance(data, datasets.PointData):
        words = _(
            "Points: {count}. x is {x}, from {left} to {right}. y is {y}, from {low} to {high}.",
            count=text.count(len(data.x)),
            x=data.x_label,
            left=format(data.x.min(), ".10g"),
            right=format(data.x.max(), ".10g"),
            y=data.y_label,
            low=format(data.y.min(), ".6g"),
            high=format(data.y.max(), ".6g"),
        )
    else:
        words = _(
            "Curves: {count}, on {points} points from {left} to {right}. Response: {response}.",
            count=text.count(len(data.values)),
            points=text.count(len(data.grid)),
            left=format(data.grid[0], ".10g"),
            right=format(data.grid[-1], ".10g"),
            response=_NO_COLUMN[""] if data.y is None else data.y_label,
        )
    unused = (
        ""
        if model.result is not None and model.data is data
        else " " + safe(_("The widget is not using it."))
    )
    return f"{tag('b', safe(name))} {safe(words)}{unused}"


def _first_rows(upload: datasets.Attempt) -> str:
    names, rows = upload.preview(columns=_PREVIEW_COLUMNS)

    def cut(cells: Any) -> list[str]:
        short = [
            cell if len(cell) <= _PREVIEW_CHARACTERS else cell[:_PREVIEW_CHARACTERS] + "…" for cell in cells
        ]
        return short + ["…"] * (len(names) > _PREVIEW_COLUMNS)

    return table_html(cut(names[:_PREVIEW_COLUMNS]), [cut(row) for row in rows]) if names else ""
