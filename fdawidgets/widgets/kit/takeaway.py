"""The fold that hands results over: code, tables and pictures."""

from __future__ import annotations

import base64
import html
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import ipywidgets

from fdawidgets import datasets
from fdawidgets.charts.drawing import Drawing
from fdawidgets.core.messages import InputError, _, localize, speaking
from fdawidgets.export.figures import figure_of, file_of
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.controls import Control, set_options
from fdawidgets.widgets.kit.making import make, sharing
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import is_shown, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_DOWNLOAD_CELLS = 5_000_000


def figure_of_panels(model: Any, cards: Sequence[Card]) -> Figure:
    """Describe the panels afresh, with no live figure, and draw their charts with matplotlib."""
    charts: list[Drawing] = []
    for card in cards:
        if card.applies(model):
            with sharing():
                panel = card.make(model)
            try:
                panel.describe()
                charts += panel.charts()
            finally:
                close_parts(panel.box)
                panel.box.close()
    if not charts:
        raise InputError("There is no chart to draw: these panels are tables, or do not apply to these data.")
    return figure_of(charts)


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

    def _build(self) -> ipywidgets.Widget:
        self.offer = make(ipywidgets.HTML, "fda-offer")
        self.picture = make(ipywidgets.Dropdown, "fda-choice", "fda-control", description=_("Figure"))
        self.buttons = {
            "code": self._button(_("Show the code"), "code", lambda: self._present(self._code)),
            "csv": self._button(_("Results as CSV"), "table", lambda: self._present(self._links)),
            "figure": self._button(_("Save a figure"), "image", lambda: self._present(self._figure)),
        }
        self.picture.observe(self._on_choice, "value")
        row = make(ipywidgets.Box, "fda-controls", children=list(self.buttons.values()))
        self._saving = make(ipywidgets.Box, "fda-controls", "fda-hidden", children=[self.picture])
        return make(ipywidgets.VBox, children=[row, self._saving, self.offer])

    def _show(self, enabled: bool) -> None:
        super()._show(enabled)
        titles = {position: chart.title for position, chart in enumerate(self._charts())}
        set_options(self.picture, titles, self.picture.value if self.picture.value in titles else 0)
        show(self.buttons["figure"], bool(titles))

    def _withdraw(self) -> None:
        super()._withdraw()
        show(self._saving, False)

    def _on_choice(self, change: object) -> None:
        if is_shown(self._saving) and not self._syncing:
            self._present(self._figure)

    def _figure(self) -> str:
        chart, name = (
            self._charts()[self.picture.value],
            f"{type(self._view).__name__}-{self.picture.value + 1}",
        )
        figure = figure_of([chart])
        png = _address("image/png", file_of(figure, "png", dpi=300))
        svg = _address("image/svg+xml", file_of(figure, "svg"))
        show(self._saving, True)
        preview = f'<img class="fda-saved" src="{svg}" alt="{html.escape(localize(chart.description))}">'
        return f"{_link(f'{name}.png', png)} {_link(f'{name}.svg', svg)}{preview}"

    def _code(self) -> str:
        return tag("pre", safe(self._view.code()))

    def _links(self) -> str:
        links = []
        for name, table in self._view.tables().items():
            if table.size > _MOST_DOWNLOAD_CELLS:
                advice = _("{name} is too large for a link: save widget.tables()[{name!r}].", name=name)
                links.append(tag("span", safe(advice)))
            else:
                links.append(_link(f"{name}.csv", _address("text/csv", datasets.to_csv(table))))
        return " ".join(links)


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _link(name: str, address: str) -> str:
    return f'<a download="{name}" href="{address}">{name}</a>'
