"""The fold that hands results over: code, tables and pictures."""

import base64
from collections.abc import Callable
from typing import Any

import ipywidgets

from fdawidgets import datasets
from fdawidgets.core.messages import _, speaking
from fdawidgets.widgets.kit.controls import Control, set_options
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.picture import Picture
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import show

_MOST_DOWNLOAD_CELLS = 5_000_000


class Offer(Control):
    """Buttons whose `offer` is made on request and withdrawn on the next change, so none is ever stale."""

    buttons: dict[str, ipywidgets.Button]
    offer: ipywidgets.HTML
    _offered_for: dict[str, object] | None = None

    def _button(self, label: str, icon: str, act: Callable[[], None]) -> ipywidgets.Button:
        button = make(ipywidgets.Button, description=label, icon=icon)
        button.on_click(lambda clicked: act())
        return button

    def _show(self, enabled: bool) -> None:
        for button in self.buttons.values():
            button.disabled = self.model.result is None
        if self._offered_for != self.model.settings:
            self._withdraw()

    def _withdraw(self) -> None:
        self.offer.value = ""

    def _present(self, make: Callable[[], str]) -> None:
        with self.model.lock, speaking(self.model.language):
            self._withdraw()
            try:
                offer = make()
            except Exception as error:
                with self.model.interacting():
                    raise error
            else:
                self._offered_for, self.offer.value = self.model.settings, offer


class Takeaway(Offer):
    def __init__(self, view: Any) -> None:
        super().__init__("export", _("Take away"), "")
        self._view, self._charts = view, view.charts
        self.preview: Picture | None = None

    def _build(self) -> ipywidgets.Widget:
        self.offer = make(ipywidgets.HTML, "fda-offer")
        self.picture = make(ipywidgets.Dropdown, "fda-choice", "fda-control", description=_("Figure"))
        self.buttons = {
            "code": self._button(_("Show the code"), "code", lambda: self._present(self._code)),
            "csv": self._button(_("Results as CSV"), "table", lambda: self._present(self._links)),
            "figure": self._button(_("Save a figure"), "image", lambda: self._present(self._figure)),
            "png": self._button("PNG", "download", lambda: self._save("png")),
            "svg": self._button("SVG", "download", lambda: self._save("svg")),
        }
        self.picture.observe(self._on_choice, "value")
        code, csv, figure, png, svg = self.buttons.values()
        row = make(ipywidgets.Box, "fda-controls", children=[code, csv, figure])
        self._saving = make(ipywidgets.Box, "fda-controls", "fda-hidden", children=[self.picture, png, svg])
        self._frame = make(ipywidgets.Box, "fda-picture")
        return make(ipywidgets.VBox, children=[row, self.offer, self._saving, self._frame])

    def _show(self, enabled: bool) -> None:
        super()._show(enabled)
        titles = {position: chart.title for position, chart in enumerate(self._charts())}
        set_options(self.picture, titles, self.picture.value if self.picture.value in titles else 0)
        show(self.buttons["figure"], bool(titles))

    def _withdraw(self) -> None:
        super()._withdraw()
        if self.preview:
            show(self._saving, False)
            self._frame.children = ()
            self.preview.close()
            self.preview = None

    def _on_choice(self, change: object) -> None:
        if self.preview and not self._syncing:
            self._present(self._figure)

    def _figure(self) -> str:
        self.preview = Picture(self._charts()[self.picture.value])
        self._frame.children = (self.preview.figure,)
        show(self._saving, True)
        return ""

    def _code(self) -> str:
        return tag("pre", safe(self._view.code()))

    def _links(self) -> str:
        links = []
        for name, table in self._view.tables().items():
            if table.size > _MOST_DOWNLOAD_CELLS:
                advice = _("{name} is too large for a link: save widget.tables()[{name!r}].", name=name)
                links.append(tag("span", safe(advice)))
            else:
                content = base64.b64encode(datasets.to_csv(table)).decode()
                links.append(f'<a download="{name}.csv" href="data:text/csv;base64,{content}">{name}.csv</a>')
        return " ".join(links)

    def _save(self, kind: str) -> None:
        if self.preview:
            figure = self.preview.figure
            name = f"{type(self._view).__name__}-{self.picture.value + 1}.{kind}"
            figure.save_png(name, scale=3) if kind == "png" else figure.save_svg(name)
