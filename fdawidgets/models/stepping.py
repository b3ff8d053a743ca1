"""Step, back, reset and play, for models that show a method at work."""

from __future__ import annotations

from collections import deque
from typing import Any, ClassVar

import traitlets

from fdawidgets.models.base import Model, R, action

_MOST_REMEMBERED = 1000


class SteppingModel(Model[R]):
    """A model whose `STEPPED` settings say where a run stands."""

    STEPPED: ClassVar[tuple[str, ...]]
    """The settings that `back` restores."""
    RESTARTS_ON: ClassVar[tuple[str, ...]] = ()
    """The settings that begin another run, in which the earlier places mean nothing."""
    SECONDS_A_STEP: ClassVar[float] = 0.12

    playing = traitlets.Bool(read_only=True)

    def __init__(self, **settings: Any) -> None:
        self._history: deque[dict[str, Any]] = deque(maxlen=_MOST_REMEMBERED)
        super().__init__(**settings)

    @property
    def can_step(self) -> bool:
        raise NotImplementedError

    @action
    def step(self) -> None:
        """Take the next step, if there is one."""
        if self.result is not None and self.can_step:
            self.remember()
            self._advance()

    @action
    def back(self) -> None:
        """Undo the last step or edit."""
        self.set_trait("playing", False)
        if self._history:
            self.update(**self._history.pop())
        elif not self._at_start:
            self._retreat()

    @action
    def reset(self) -> None:
        """Return to the start of the run."""
        self.set_trait("playing", False)
        self._history.clear()
        self._rewind()

    @action
    def play(self) -> None:
        """Step on until `pause` or the end; from the end, start again."""
        if self.result is not None:
            if not self.can_step:
                self.reset()
            self.set_trait("playing", True)

    @action
    def pause(self) -> None:
        self.set_trait("playing", False)

    def tick(self) -> None:
        """Play one step. The view's timer calls this."""
        with self.lock:
            if self.playing:
                with self.changing(defer_jobs=True):
                    self.step()

    def remember(self) -> None:
        """Note the present place for `back`. Call it before an edit by hand."""
        place = {name: getattr(self, name) for name in self.STEPPED}
        if not self._history or self._history[-1] != place:
            self._history.append(place)

    @property
    def _at_start(self) -> bool:
        raise NotImplementedError

    def _advance(self) -> None:
        raise NotImplementedError

    def _retreat(self) -> None:
        """Go one step back where there is no history, as after opening in the middle of a run."""
        raise NotImplementedError

    def _rewind(self) -> None:
        raise NotImplementedError

    def _recompute(self) -> None:
        before = self._accepted
        super()._recompute()
        if any(before[name] != getattr(self, name) for name in self.RESTARTS_ON):
            self._history.clear()
        if self.playing and not self.can_step:
            self.set_trait("playing", False)

    def _undo(self) -> None:
        super()._undo()
        self.set_trait("playing", False)
        # A failed step or edit left its note behind, which would make `back` do nothing once.
        if self._history and self._history[-1] == {name: getattr(self, name) for name in self.STEPPED}:
            self._history.pop()
