"""The buttons that step through a run."""

import ipywidgets

from fdawidgets.core.messages import _
from fdawidgets.widgets.kit.controls import Action, Control
from fdawidgets.widgets.kit.making import make


def back_control() -> Control:
    return Action("back", _("Back"), _("Undo the last change."), icon="undo")


class Player(Control):
    """Reset, back, play or pause, and step, for a model with a `Player` part.

    None is ever disabled: a button that greys out under the keyboard's focus drops that focus.
    """

    def __init__(self, help: str) -> None:
        super().__init__("play", _("Play"), help)

    def _build(self) -> ipywidgets.Widget:
        model = self.model

        def button(label: str, icon: str, tip: str, action: str) -> ipywidgets.Button:
            made = make(ipywidgets.Button, description=label, icon=icon, tooltip=tip)
            return self._on_click(made, getattr(model, action))

        # A toggle sends the state that the user asked for, so a late click on Pause cannot start a run.
        play = make(ipywidgets.ToggleButton, "fda-primary", tooltip=self.help)
        self.buttons = {
            "reset": button(_("Reset"), "fast-backward", _("Return to the start."), "reset"),
            "back": button(_("Back"), "undo", _("Undo the last change."), "back"),
            "play": self._on_value(play, lambda on: model.play() if on else model.pause()),
            "step": button(_("Step"), "step-forward", _("Take one step."), "step"),
        }
        return make(ipywidgets.HBox, "fda-player", children=list(self.buttons.values()))

    def _show(self, enabled: bool) -> None:
        play, playing = self.buttons["play"], self.model.playing
        with play.hold_sync():
            play.description, play.icon = (_("Pause"), "pause") if playing else (_("Play"), "play")
            play.value = playing
