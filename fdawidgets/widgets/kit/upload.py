"""The fold that takes the user's file, shows what was understood, and lets them correct it."""

import re
from collections.abc import Mapping
from typing import Any

import ipywidgets

from fdawidgets import datasets
from fdawidgets.core.messages import _, localize
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.controls import Choice, Control
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import table_html
from fdawidgets.widgets.kit.text import safe, tag

# A drop-down takes None to mean that nothing is selected.
_AUTOMATIC = ()
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 3, 8, 18
_MOST_OPTIONS = 500

_MENUS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": (_("Sheet"), {}),
    "x": ("x", {}),
    "y": ("y", {}),
    "layout": (
        _("Curves are"),
        {"rows": _("in rows"), "columns": _("in columns"), "long": _("in long form")},
    ),
    "response": (_("Response"), {"": _("none")}),
    "curve": (_("Curve's name"), {}),
    "argument": (_("Argument"), {}),
    "value": (_("Value"), {}),
    "header": (_("Header row"), {True: _("yes"), False: _("no")}),
    "decimal": (_("Decimal mark"), {".": _("point"), ",": _("comma")}),
    "dayfirst": (_("Dates"), {True: _("day first"), False: _("month first")}),
    "encoding": (
        _("Encoding"),
        {
            name: name
            for name in ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gbk")
        },
    ),
}


class Uploader(Control):
    def __init__(self) -> None:
        super().__init__("upload", _("Your data"), "")

    def _build(self) -> ipywidgets.Widget:
        label = _("Upload a file")
        self.button = ipywidgets.FileUpload(
            description=label, tooltip=label, accept=".csv,.tsv,.txt,.dat,.prn,.xlsx"
        )
        self.button.observe(self._on_file, "value")
        self.menus = {keyword: _menu(keyword) for keyword in _MENUS}
        self.preview = make(ipywidgets.HTML, "fda-preview")
        advice = _(
            "CSV, TSV, text or xlsx, up to {limit} MB. Some hosts drop an upload over 10 MB: if nothing "
            "happens, put the file beside the notebook and give its name to the widget.",
            limit=datasets.MAX_FILE_BYTES // 2**20,
        )
        top = make(
            ipywidgets.HBox,
            "fda-upload",
            children=[self.button, make(ipywidgets.HTML, value=tag("em", safe(advice)))],
        )
        menus = make(
            ipywidgets.Box, "fda-controls", children=[menu.build(self.model) for menu in self.menus.values()]
        )
        return make(ipywidgets.VBox, children=[top, self.preview, menus])

    def _on_file(self, change: Any) -> None:
        if change.new:
            file = change.new[0]
            self._act(self.model.read_file, file["name"], bytes(file["content"]))
            # Frees the browser's copy, and lets the same file be sent again once it is corrected.
            self.button.value = ()

    def _show(self, enabled: bool) -> None:
        for menu in self.menus.values():
            menu.sync()
        upload = self.model.upload
        self.preview.value = tag("p", _summary(self.model)) + _first_rows(upload.table) if upload else ""


def _menu(keyword: str) -> Choice:
    label, fixed = _MENUS[keyword]

    def options(model: Any) -> dict[Any, str]:
        upload = model.upload
        names = upload.sheets if keyword == "sheet" else upload.columns.get(keyword, ())
        known = {name: name for name in names[:_MOST_OPTIONS]} | dict(fixed)
        understood = upload.data.origin.understood.get(keyword) if upload.data else None
        guessed = keyword not in upload.choices and understood in known
        return {
            _AUTOMATIC: _("automatic: {choice}", choice=known[understood]) if guessed else _("automatic"),
            **known,
        }

    return Choice(
        f"upload-{keyword}",
        label,
        _("The same as {keyword}= when the file is read in Python.", keyword=keyword),
        options=options,
        read=lambda model: model.upload.choices.get(keyword, _AUTOMATIC),
        write=lambda model, value: model.reread(**{keyword: None if value == _AUTOMATIC else value}),
        visible=lambda model: model.upload is not None and _applies(keyword, model.upload),
    )


def _applies(keyword: str, upload: Any) -> bool:
    if keyword == "sheet":
        return len(upload.sheets or ()) > 1
    if keyword == "encoding":
        return not upload.sheets
    if keyword in ("header", "decimal", "dayfirst"):
        return True
    if keyword in ("argument", "value") and upload.data:
        return keyword in upload.choices or upload.data.origin.understood.get("layout") == "long"
    return keyword in upload.columns


def _summary(model: Any) -> str:
    """Return HTML that says what was understood, and whether the widget uses it."""
    upload, data = model.upload, model.upload.data
    if data is None:
        # The problem names the keyword that settles it; here that is a menu.
        menus = [localize(_MENUS[name][0]) for name in re.findall(r"(\w+)=", model.problem) if name in _MENUS]
        if asked := ", ".join(dict.fromkeys(menus)):
            return safe(_("To read {file}, choose below: {menus}.", file=upload.name, menus=asked))
        return safe(_("{file} cannot be read with the choices below.", file=upload.name))
    if upload.points:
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
            response=_("none") if data.y is None else data.y_label,
        )
    unused = (
        ""
        if model.result is not None and model.data is data
        else " " + safe(_("The widget is not using it."))
    )
    return f"{tag('b', safe(upload.name))} {safe(words)}{unused}"


def _first_rows(table: Any) -> str:
    if table is None:
        return ""

    def cut(cells: Any) -> list[str]:
        short = [
            cell if len(cell) <= _PREVIEW_CHARACTERS else cell[:_PREVIEW_CHARACTERS] + "…" for cell in cells
        ]
        return short[:_PREVIEW_COLUMNS] + ["…"] * (len(table.names) > _PREVIEW_COLUMNS)

    rows = [table.body[row][:_PREVIEW_COLUMNS].texts() for row in range(min(len(table.rows), _PREVIEW_ROWS))]
    return table_html(cut(table.names[:_PREVIEW_COLUMNS]), [cut(row) for row in rows])
