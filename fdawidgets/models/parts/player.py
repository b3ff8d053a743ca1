"""Step, reset and play, for models that show a method at work."""

from collections.abc import Callable
from typing import Any, Protocol, cast

import traitlets

from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part, action


class Run(Protocol):
    """What a model with a `Player` provides."""

    @property
    def can_step(self) -> bool: ...

    def advance(self) -> None: ...

    def rewind(self) -> None: ...


class Player(Part):
    playing = traitlets.Bool(read_only=True)

    def __init__(self, seconds_a_step: float = 0.12, *, replay: Callable[[Any], None] | None = None) -> None:
        """`replay(model)` goes back for Play at the end, where a reset would clear the user's work."""
        super().__init__()
        self._replay = replay or (lambda model: model.rewind())
        self.seconds_a_step = seconds_a_step

    @action
    def step(self) -> None:
        """Take the next step, if there is one."""
        if self._can_step:
            cast(Run, self.model).advance()

    @action
    def reset(self) -> None:
        """Return to the start of the run."""
        self.pause()
        cast(Run, self.model).rewind()

    @action
    def play(self) -> None:
        """Step on until `pause` or the end; from the end, start again."""
        if self.model.result is not None:
            if not self._can_step:
                self._replay(self.model)
            self.model.set_trait("playing", True)

    @action
    def pause(self) -> None:
        self.model.set_trait("playing", False)

    def tick(self) -> None:
        """Play one step. The view's timer calls this."""
        with self.model.lock:
            if self.playing:
                with self.model.interacting():
                    self.step()

    def conclude(self, change: Change) -> None:
        if change.failed or change.undoing or not self._can_step:
            self.model.set_trait("playing", False)

    @property
    def _can_step(self) -> bool:
        return self.model.result is not None and cast(Run, self.model).can_step
