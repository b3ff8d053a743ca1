"""How a part lends its settings, stages and actions to the model that holds it."""

from __future__ import annotations

import copy
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self

import traitlets

from fdawidgets.models.change import Change

if TYPE_CHECKING:
    # A part's settings are stored in its model, but are typed as the traits that they are.
    from traitlets import HasTraits as Holder

    from fdawidgets.models.base import Model
else:
    Holder = object

P = ParamSpec("P")


class Part(Holder):
    """One concern of a model, declared in its class: `smoother = Smoothing(size=12)`.

    The model takes over all that the part's class defines, under the same names: a user writes `model.size`,
    and typed code `model.smoother.size`. Keywords are other defaults for the part's settings.
    """

    model: Model[Any]

    def __init__(self, **defaults: Any) -> None:
        self._defaults = defaults

    def __init_subclass__(cls) -> None:
        members = {name: value for name, value in vars(cls).items() if not hasattr(Part, name)}
        cls._members = {name: value for name, value in members.items() if not name.startswith("_")}  # type: ignore[attr-defined]
        for name, value in members.items():
            if isinstance(value, traitlets.TraitType):
                setattr(cls, name, _setting_of_model(name))

    def __set_name__(self, owner: type, label: str) -> None:
        self._label = label
        for name, member in self._members.items():  # type: ignore[attr-defined]
            if hasattr(owner, name):
                raise TypeError(f"{owner.__name__}.{name} is defined twice.")
            if isinstance(member, traitlets.TraitType):
                member = copy.copy(member)
                member.default_value = self._defaults.get(name, member.default_value)
                member.class_init(owner, name)
            else:
                member = _member_of_part(label, name)
            setattr(owner, name, member)

    def __get__(self, model: Any, owner: type | None = None) -> Self:
        if model is None:
            return self
        part = vars(model)[self._label] = copy.copy(self)
        part.model = model
        return part

    def prepare(self, arguments: dict[str, Any]) -> None:
        """Set up this model's own copy of the part. It may take or add arguments of the constructor."""

    def settle(self, change: Change) -> None:
        """Bring settings into line with a change, before the result is computed."""

    def conclude(self, change: Change) -> None:
        """React to a change that is over, whether it failed or not."""


def action(method: Callable[Concatenate[Any, P], None]) -> Callable[Concatenate[Any, P], None]:
    """Make a method of a model or a part one change: a single new result, or the state as it was."""

    @wraps(method)
    def act(holder: Any, /, *args: P.args, **kwargs: P.kwargs) -> None:
        with holder.model.changing():
            method(holder, *args, **kwargs)

    return act


def _setting_of_model(name: str) -> property:
    return property(
        lambda part: getattr(part.model, name), lambda part, value: setattr(part.model, name, value)
    )


def _member_of_part(label: str, name: str) -> property:
    return property(lambda model: getattr(getattr(model, label), name))
