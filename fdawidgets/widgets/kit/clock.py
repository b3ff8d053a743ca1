"""Keep a model playing, and its slow work going, between the kernel's messages."""

import asyncio
import math
import time
import weakref
from contextlib import suppress
from typing import Any

from fdawidgets.models.base import Model
from fdawidgets.models.parts.player import Player

# Slow work waits this long after a change, so that it does not get in the way of a drag.
_SETTLE_SECONDS = 0.15


class Clock:
    """Short timers on the kernel's event loop. Outside a kernel there is none, and nothing runs."""

    def __init__(self, model: Model[Any]) -> None:
        # Weak, so that a timer still waiting cannot keep a closed widget's numbers alive.
        self._model = weakref.ref(model)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._armed = self._beating = False
        self._step_due = self._work_due = 0.0
        # Taken now: a control's handler may run on another thread, whose loop runs no timers.
        with suppress(RuntimeError):
            self._loop = asyncio.get_running_loop()

    def wind(self) -> None:
        """Arrange the next beat, if the model has anything to do."""
        if not self._beating:
            self._work_due = time.perf_counter() + _SETTLE_SECONDS
        model = self._model()
        playing, busy = _playing(model), model is not None and model.busy
        due = min(self._step_due if playing else math.inf, self._work_due if busy else math.inf)
        if self._loop and not self._armed and due < math.inf:
            self._armed = True
            delay = max(due - time.perf_counter(), 0.002)
            self._loop.call_soon_threadsafe(self._loop.call_later, delay, self._beat)

    def stop(self) -> None:
        self._loop = None

    def _beat(self) -> None:
        if (model := self._model()) is None:
            return
        with model.lock:
            if not self._loop:
                return
            self._beating, started = True, time.perf_counter()
            try:
                if (player := _playing(model)) and started >= self._step_due:
                    player.tick()
                    # A slow step leaves as long again for the browser and for the Pause button.
                    self._step_due = started + max(player.seconds_a_step, 2 * (time.perf_counter() - started))
                elif started >= self._work_due:
                    model.work()
            finally:
                self._armed = False
                self.wind()
                self._beating = False


def _playing(model: Model[Any] | None) -> Player | None:
    player = getattr(model, "player", None)
    return player if player and player.playing else None
