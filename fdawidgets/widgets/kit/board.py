"""A widget's pictures: the main ones above the readout, and the others a click away."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from typing import Any, NamedTuple

import ipywidgets

from fdawidgets.core.messages import _, localize
from fdawidgets.models.base import Model
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import Panel
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.kit.text import safe
from fdawidgets.widgets.kit.theme import show


class Card(NamedTuple):
    """A panel that a widget offers. `label` is a word or two, for the button that shows it."""

    label: str
    make: Callable[[Any], Panel]
    main: bool = False  # on show from the start
    applies: Callable[[Any], bool] = lambda model: True  # whether the model has anything for it


class Board:
    """A panel is built when first shown, and drawn only while on show. Of three, the first is tall."""

    def __init__(self, model: Model[Any], cards: Mapping[str, Card], chosen: Sequence[str] | None) -> None:
        self._model, self._cards = model, cards
        # Later panels share the layouts of the first.
        self._making = copy_context()
        self._made: dict[str, Panel] = {}
        main = [name for name, card in cards.items() if card.main]
        self._open = list(main if chosen is None else chosen)
        self._main = main if chosen is None else self._open[: max(len(main), 2)]
        self.buttons = {name: self._button(name) for name in cards if chosen is None and name not in main}
        self._upper = make(ipywidgets.Box, "fda-panels", "fda-main")
        self._lower = make(ipywidgets.Box, "fda-panels")
        self._words = make(ipywidgets.HTML, "fda-readout")
        label = [make(ipywidgets.HTML, value=safe(_("Also show:")))] if self.buttons else []
        more = make(ipywidgets.Box, "fda-more", children=[*label, *self.buttons.values()])
        self.box = make(ipywidgets.VBox, "fda-board", children=[self._upper, self._words, more, self._lower])

    @property
    def panels(self) -> dict[str, Panel]:
        """The panels on show."""
        return {
            name: self._made[name] for name in self._open if self._is_on_show(name) and name in self._made
        }

    def shows_any(self, *names: str) -> bool:
        """Whether one of these panels is on show, or will be at the next `draw`."""
        return any(map(self._is_on_show, names))

    def draw(self, readout: Readout) -> None:
        for name in self._open:
            if name not in self._made and self._is_on_show(name):
                self._build(name)
        for name, panel in self._made.items():
            show(panel.box, self._is_on_show(name))
            if self._is_on_show(name):
                panel.refresh()
        for name, button in self.buttons.items():
            show(button, self._cards[name].applies(self._model))
        self._words.value = readout.html()

    def _is_on_show(self, name: str) -> bool:
        return name in self._open and self._cards[name].applies(self._model)

    def _build(self, name: str) -> None:
        self._made[name] = self._making.run(self._cards[name].make, self._model)
        order = [*self._main, *(self.buttons or self._open[len(self._main) :])]
        boxes = {other: self._made[other].box for other in order if other in self._made}
        self._upper.children = [box for other, box in boxes.items() if other in self._main]
        self._lower.children = [box for other, box in boxes.items() if other not in self._main]

    def _button(self, name: str) -> ipywidgets.ToggleButton:
        def toggled(event: Any) -> None:
            with self._model.interacting():
                self._open = [other for other in self._open if other != name] + [name] * event.new

        button = make(
            ipywidgets.ToggleButton, f"fda-show-{name}", description=localize(self._cards[name].label)
        )
        button.observe(toggled, "value")
        return button
