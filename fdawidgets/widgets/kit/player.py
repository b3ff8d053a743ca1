"""The buttons that step through a run."""

import ipywidgets

from fdawidgets.core.messages import _
from fdawidgets.widgets.kit.controls import Control
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.theme import styled


class Player(Control):
    """Reset, back, play or pause, and step, for a `SteppingModel`.

    None is ever disabled: a button that greys out under the keyboard's focus drops that focus.
    """

    def __init__(self, help: str) -> None:
        super().__init__("play", _("Play"), help)

    def _build(self) -> ipywidgets.Widget:
        model = self.model
        self.buttons = {
            name: self._on_click(make(ipywidgets.Button, description=label, icon=icon, tooltip=tip), act)
            for name, label, icon, tip, act in (
                ("reset", _("Reset"), "fast-backward", _("Return to the start."), model.reset),
                ("back", _("Back"), "step-backward", _("Undo the last step or edit."), model.back),
                ("play", _("Play"), "play", self.help, self._toggle),
                ("step", _("Step"), "step-forward", _("Take one step."), model.step),
            )
        }
        styled(self.buttons["play"], "fda-primary")
        return make(ipywidgets.HBox, "fda-player", children=list(self.buttons.values()))

    def _toggle(self) -> None:
        (self.model.pause if self.model.playing else self.model.play)()

    def _show(self, enabled: bool) -> None:
        play = self.buttons["play"]
        with play.hold_sync():
            play.description, play.icon = (_("Pause"), "pause") if self.model.playing else (_("Play"), "play")
