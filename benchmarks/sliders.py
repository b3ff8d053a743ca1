"""The widgets and their sliders, found by looking, so that a new one is measured too."""

from collections.abc import Iterable, Iterator

import ipywidgets

import fdawidgets as fw
from fdawidgets.widgets.kit.controls import Control, Group, Slider
from fdawidgets.widgets.kit.view import View

WIDGETS = [name for name in fw.__all__ if name[0].isupper() and name != "InputError"]


def open_all() -> list[View]:
    return [getattr(fw, name)() for name in WIDGETS]


def sliders(widget: View) -> dict[str, Slider]:
    """Return every slider by name, hidden ones included. This opens the fold of rarer settings."""
    if "settings" in widget.folds.buttons:
        widget.folds.open("settings")
    return {part.name: part for part in _parts(widget.controls.values()) if isinstance(part, Slider)}


def usable(slider: Slider) -> bool:
    return slider.visible(slider.model) and not slider.track.disabled


def stops_ahead(track: ipywidgets.IntSlider, count: int) -> list[int]:
    """Return `count` stops, each beside the last: towards the farther end, and back if it is reached."""
    stops, stop = [], track.value
    step = 1 if track.max - stop >= stop - track.min else -1
    for _move in range(count):
        step = step if track.min <= stop + step <= track.max else -step
        stop += step
        stops.append(stop)
    return stops


def use(widget: View, count: int) -> int:
    """Move each slider on show `count` times, as a browser would, and return the number of moves."""
    moves = 0
    for slider in filter(usable, sliders(widget).values()):
        for stop in stops_ahead(slider.track, count):
            slider.track.set_state({"value": stop})
            moves += 1
        widget.model.wait()
    return moves


def _parts(controls: Iterable[Control]) -> Iterator[Control]:
    for control in controls:
        yield from _parts(control.parts) if isinstance(control, Group) else [control]
