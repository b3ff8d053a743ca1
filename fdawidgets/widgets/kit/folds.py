"""Drawers that open from a row of buttons."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from fdawidgets.core.messages import speaking
from fdawidgets.models.base import Model
from fdawidgets.widgets.kit.making import make, sharing
from fdawidgets.widgets.kit.theme import show

Fold = tuple[str, Callable[[], ipywidgets.Widget]]  # a label, and what builds the content


class Folds:
    """At most one is open, and each is built on first opening, which keeps the first picture quick.

    Made of buttons because ipywidgets' Accordion cannot be opened from the keyboard.
    """

    def __init__(self, model: Model[Any], folds: dict[str, Fold]) -> None:
        self._model, self._folds = model, folds
        self._built: dict[str, ipywidgets.Widget] = {}
        self.opened: str | None = None
        self.buttons = {}
        for name, (label, _build) in folds.items():
            self.buttons[name] = make(ipywidgets.Button, description=label, icon="caret-right")
            self.buttons[name].on_click(
                lambda clicked, name=name: self.open(None if self.opened == name else name)
            )
        self.bar = make(ipywidgets.HBox, "fda-fold-bar", children=list(self.buttons.values()))
        self.drawer = make(ipywidgets.VBox)

    def open(self, name: str | None) -> None:
        """Open the fold `name`, and close the others."""
        with self._model.lock, speaking(self._model.language), sharing():
            self.opened = name
            if name and name not in self._built:
                # A box of its own, because a control shows itself again on every change.
                self._built[name] = make(ipywidgets.VBox, "fda-fold", children=[self._folds[name][1]()])
                self.drawer.children = list(self._built.values())
            for other, content in self._built.items():
                show(content, other == name)
                self.buttons[other].icon = "caret-down" if other == name else "caret-right"
