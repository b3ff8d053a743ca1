"""One change of a model's settings, while it is being made."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fdawidgets.models.stages import same

if TYPE_CHECKING:
    from fdawidgets.models.base import Model


@dataclass(eq=False)
class Change:
    """What the settings were, and which the caller asked for. Rules adjust the others through it."""

    model: Model[Any]
    before: dict[str, Any]
    opening: bool  # the model's first change, which touches every setting
    live: bool  # made by a control or a timer, so slow work may catch up later
    gesture: object = None  # changes in a row with one gesture are undone together
    undoing: bool = False
    failed: bool = False
    asked: set[str] = field(default_factory=set)

    def touches(self, *names: str) -> bool:
        """Whether any of these settings now differs from before."""
        return self.opening or any(not same(self.before[name], getattr(self.model, name)) for name in names)

    def asks(self, *names: str) -> bool:
        """Whether the caller gave any of these settings a new value."""
        return any(name in self.asked and self.touches(name) for name in names)

    def suggest(self, **settings: Any) -> None:
        """Set each of `settings`, unless the caller asked for a value."""
        for name, value in settings.items():
            if not same(value, self.model.trait_defaults(name)):
                self.model.suggested.add(name)
            if name not in self.asked:
                setattr(self.model, name, value)

    def reset(self, *names: str) -> None:
        """Return settings to their defaults, unless the caller asked for a value."""
        for name in set(names) - self.asked:
            setattr(self.model, name, self.model.trait_defaults(name))

    def limit(self, name: str, most: int) -> None:
        """Lower a setting that other changes have put out of reach."""
        if (getattr(self.model, name) or 0) > most:
            self.suggest(**{name: most})
