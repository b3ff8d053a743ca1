"""The states that a model has been in, so that Back undoes anything."""

from collections import deque
from typing import Any

from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part

_MOST_REMEMBERED = 1000


class History(Part):
    """A setting tagged `passing`, such as which knot is selected, is restored but is no step of its own."""

    def prepare(self, arguments: dict[str, Any]) -> None:
        self._states: deque[dict[str, Any]] = deque(maxlen=_MOST_REMEMBERED)
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._states)

    def back(self) -> None:
        """Undo the last change. With none to undo, a run goes one step back."""
        with self.model.changing() as change:
            change.undoing = True
            if self._states:
                self.model.update(**self._states.pop())
            else:
                self.model.retreat()

    def conclude(self, change: Change) -> None:
        if change.opening or change.failed or not change.touches(*change.before):
            return
        lasting = change.before.keys() - self.model.trait_names(passing=True)
        is_step = change.touches(*lasting) and not change.undoing
        if is_step and (change.gesture is None or change.gesture != self._gesture):
            self._states.append(change.before)
        self._gesture = change.gesture if is_step else None
