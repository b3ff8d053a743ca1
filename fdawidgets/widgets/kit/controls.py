"""Controls. Each is declared with its name, label and help, and builds its widgets when first shown."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from fdawidgets.core.messages import _, localize
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.theme import show, styled

_LOG_STOPS_A_DECADE = 20
_PAUSE_SECONDS = 1.0


def _always(model: Any) -> bool:
    return True


def _unchanged(value: float) -> float:
    return value


@dataclass(eq=False)
class Control:
    """`name` is what `controls=[...]` calls it: the setting that it changes, or the action that it takes."""

    name: str
    label: str
    help: str
    __: KW_ONLY
    rare: bool = False  # folded away under "More settings"
    visible: Callable[[Any], bool] = _always
    enabled: Callable[[Any], bool] = _always

    def build(self, model: Any) -> ipywidgets.Widget:
        self.model, self._syncing = model, False
        self.label, self.help = localize(self.label), localize(self.help)
        self.widget = styled(self._build(), "fda-control", f"fda-control-{self.name}")
        self.sync()
        return self.widget

    def sync(self) -> None:
        """Show the model's state."""
        self._syncing = True
        try:
            visible = self.visible(self.model)
            show(self.widget, visible)
            if visible:
                self._show(self.enabled(self.model))
        finally:
            self._syncing = False

    def _build(self) -> ipywidgets.Widget:
        raise NotImplementedError

    def _show(self, enabled: bool) -> None:
        raise NotImplementedError

    def _act(self, act: Callable[..., object], *arguments: Any, gesture: object = None) -> None:
        with self.model.lock:
            if not self._syncing:
                with self.model.interacting(gesture):
                    act(*arguments)

    def _on_value(self, widget: ipywidgets.Widget, act: Callable[[Any], object]) -> ipywidgets.Widget:
        widget.observe(lambda change: self._act(act, change.new), "value")
        return widget

    def _on_click(self, button: ipywidgets.Button, act: Callable[[], object]) -> ipywidgets.Button:
        button.on_click(lambda clicked: self._act(act))
        return button


@dataclass(eq=False, kw_only=True)
class Setting(Control):
    """A control with a value. `read` and `write` stand in where that is not simply the trait `name`."""

    read: Callable[[Any], Any] | None = None
    write: Callable[[Any, Any], object] | None = None

    @property
    def _value(self) -> Any:
        return self.read(self.model) if self.read else getattr(self.model, self.name)

    def _set(self, value: Any) -> None:
        if self.write:
            self.write(self.model, value)
        else:
            self.model.update(**{self.name: value})


@dataclass(eq=False, kw_only=True)
class Number(Setting):
    """A labelled box for a number. Its bounds are the trait's, unless `bounds` gives them.

    `shown` and `stored` convert to and from the units on screen, in which `step` is given.
    """

    step: float = 1
    bounds: Callable[[Any], tuple[float, float]] | None = None
    shown: Callable[[float], float] = _unchanged
    stored: Callable[[float], float] = _unchanged

    def _build(self) -> ipywidgets.Widget:
        # Unbounded, so that nothing is clamped behind the model's back when the bounds move.
        self.box = make(
            ipywidgets.FloatText, "fda-number", description=self.label, tooltip=self.help, step=self.step
        )
        return self._on_value(self.box, self._set_shown)

    def _bounds(self) -> tuple[float, float]:
        if self.bounds:
            return self.bounds(self.model)
        trait = self.model.traits()[self.name]
        return trait.min, trait.max

    def _set_shown(self, value: float) -> None:
        low, high = self._bounds()
        value = min(max(self.stored(value), low), high)
        self._set(round(value) if self._whole else value)

    @property
    def _whole(self) -> bool:
        trait = self.model.traits().get(self.name)
        return isinstance(self.step, int) and not isinstance(trait, traitlets.Float)

    def _show(self, enabled: bool) -> None:
        decimals = max(0, math.ceil(-math.log10(self.step))) + 1
        with self.box.hold_sync():
            self.box.value, self.box.disabled = round(self.shown(self._value), decimals), not enabled


@dataclass(eq=False, kw_only=True)
class Slider(Number):
    """A track under a `Number`, whose box names it, takes exact values and serves screen readers."""

    log: bool = False

    def _build(self) -> ipywidgets.Widget:
        # Whole-numbered stops: the browser rounds a fractional value and sends it back as if moved.
        self.track = make(ipywidgets.IntSlider, readout=False)
        self.track.observe(self._on_move, "value")
        self._drag, self._moved_at = object(), 0.0
        return make(ipywidgets.VBox, "fda-slider", children=[super()._build(), self.track])

    def _on_move(self, event: Any) -> None:
        # The browser does not say when a drag ends, so a pause ends it.
        if time.monotonic() - self._moved_at > _PAUSE_SECONDS:
            self._drag = object()
        self._act(self._set_shown, self._at(event.new), gesture=self._drag)
        self._moved_at = time.monotonic()

    def _stop(self, value: float) -> int:
        shown = self.shown(value)
        return round(_LOG_STOPS_A_DECADE * math.log10(shown) if self.log else shown / self.step)

    def _at(self, stop: int) -> float:
        if not self.log:
            return round(stop * self.step, 12)
        return float(f"{10 ** (stop / _LOG_STOPS_A_DECADE):.2g}")

    def _show(self, enabled: bool) -> None:
        super()._show(enabled)
        value = self._value
        low, high = map(self._stop, self._bounds())
        # Neighbouring stops of a log track can mean one whole number; leave the handle on either.
        stays = self.log and self._whole and round(self._at(self.track.value)) == value
        stop = self.track.value if stays else self._stop(value)
        # Widen, move, narrow: given all at once, the browser clamps to the old range and sends that back.
        with self.track.hold_sync():
            self.track.min, self.track.max = min(low, self.track.min), max(high, low + 1, self.track.max)
        self.track.value = min(max(stop, low), high)
        with self.track.hold_sync():
            self.track.min, self.track.max = low, max(high, low + 1)
            self.track.disabled = not enabled or low == high


@dataclass(eq=False, kw_only=True)
class Choice(Setting):
    """A drop-down. `options` maps values to labels, or is a function of the model that does."""

    options: Mapping[Any, str] | Callable[[Any], Mapping[Any, str]]

    def _build(self) -> ipywidgets.Widget:
        menu = make(ipywidgets.Dropdown, "fda-choice", description=self.label, tooltip=self.help)
        return self._on_value(menu, self._set)

    def _show(self, enabled: bool) -> None:
        options = self.options(self.model) if callable(self.options) else self.options
        set_options(self.widget, options, self._value)
        self.widget.disabled = not enabled


def set_options(menu: ipywidgets.Dropdown, options: Mapping[Any, str], value: Any) -> None:
    pairs = tuple((str(localize(label)), key) for key, label in options.items())
    with menu.hold_sync():
        if pairs != menu.options:
            menu.options = pairs
        menu.index = list(options).index(value) if value in options else None


@dataclass(eq=False, kw_only=True)
class Switch(Setting):
    def _build(self) -> ipywidgets.Widget:
        box = make(ipywidgets.Checkbox, "fda-switch", description=self.label, tooltip=self.help, indent=False)
        return self._on_value(box, self._set)

    def _show(self, enabled: bool) -> None:
        self.widget.value, self.widget.disabled = bool(self._value), not enabled


@dataclass(eq=False, kw_only=True)
class Action(Control):
    """A button that calls the model's method `name`."""

    icon: str = ""

    def _build(self) -> ipywidgets.Widget:
        button = make(ipywidgets.Button, description=self.label, tooltip=self.help, icon=self.icon)
        return self._on_click(button, getattr(self.model, self.name))

    def _show(self, enabled: bool) -> None:
        self.widget.disabled = not enabled


@dataclass(eq=False, kw_only=True)
class Group(Control):
    """Several controls that come and go under one name."""

    parts: list[Control]

    def _build(self) -> ipywidgets.Widget:
        # A part may read what exists only while the group is visible.
        for part in self.parts:
            part.visible = partial(_both, self.visible, part.visible)
        return make(ipywidgets.Box, "fda-controls", children=[part.build(self.model) for part in self.parts])

    def _show(self, enabled: bool) -> None:
        for part in self.parts:
            part.sync()


def _both(first: Callable[[Any], bool], second: Callable[[Any], bool], model: Any) -> bool:
    return first(model) and second(model)


def seed_control(**options: Any) -> Control:
    return Number("seed", _("Seed"), _("The same seed gives the same random numbers."), rare=True, **options)
