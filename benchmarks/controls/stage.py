"""The kernel's side: put a widget, or what it is compared with, on show."""

import time
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np

import fdawidgets as fw
from benchmarks.controls.twin import bare_bqplot, matplotlib_twin
from benchmarks.sliders import sliders, stops_ahead, usable
from fdawidgets.widgets.kit.clicks import Handles, Pan
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.controls import Choice
from fdawidgets.widgets.kit.view import View


class Stage:
    def __init__(self) -> None:
        self.box = ipywidgets.VBox()
        self._paths: dict[str, list[dict[str, Any]]] = {}
        self._panels: dict[str, str | None] = {}  # the further panel that a control needs

    def show_bare(self) -> None:
        self._show(bare_bqplot())

    def show_widget(self, name: str, times: int) -> dict[str, list[str]]:
        """Open a widget on `times` its usual data. Return its sliders, and its panels that take drags."""
        self.widget = getattr(fw, name)()
        model = self.widget.model
        if times > 1:
            model.update(**_enlarged(model, times))
        self._opening, self._sliders = model.settings, sliders(self.widget)
        self._show(self.widget)
        drags = [name for name, panel in self.widget.panels.items() if any(map(_takes_drags, panel.charts()))]
        for panel in drags:
            self.widget.panels[panel].box.add_class(f"dragged-{panel}")
        return {"sliders": list(self._sliders), "drags": drags}

    def begin(self, control: str) -> None:
        """Return to the opening state or, for a slider that is hidden there, the first that shows it."""
        self._show_also(control, None)
        self.widget.model.update(**self._opening)
        if control in self._sliders and not usable(self._sliders[control]):
            self._reveal(control)
        self._path = self._paths[control] = [self.widget.model.settings]
        self._changed_at: list[float] = []
        self.widget.model.observe(self._note, "revision")

    def keys(self, slider: str, count: int) -> list[str]:
        track = self._sliders[slider].track
        steps = np.diff([track.value, *stops_ahead(track, count)])
        return ["ArrowRight" if step > 0 else "ArrowLeft" for step in steps]

    def end(self) -> list[float]:
        """Return the clock's time at each new state since `begin`."""
        model = self.widget.model
        model.unobserve(self._note, "revision")
        if model.problem:
            raise RuntimeError(model.problem)
        return self._changed_at

    def show_twin(self, control: str) -> None:
        self._show_also(control, self._panels[control])
        self._show(matplotlib_twin(self.widget, self._paths[control]))

    def _note(self, change: Any) -> None:
        if change.owner.settings != self._path[-1]:
            self._path.append(change.owner.settings)
            self._changed_at.append(time.time())

    def _show_also(self, control: str, panel: str | None) -> None:
        self._panels[control] = panel
        for name, button in self.widget.board.buttons.items():
            button.value = name == panel

    def _reveal(self, slider: str) -> None:
        model = self.widget.model
        for panel in (*self.widget.board.buttons, None):
            self._show_also(slider, panel)
            if usable(self._sliders[slider]):
                model.wait()
                return
        menus = [control for control in self.widget.controls.values() if isinstance(control, Choice)]
        # Other data would undo an enlargement, so the menus that bring them come last.
        for menu in sorted(menus, key=lambda menu: menu.name in ("dataset", "preset")):
            for index in range(len(menu.widget.options)):
                menu.widget.index = index
                if usable(self._sliders[slider]):
                    model.wait()
                    return
            model.update(**self._opening)
        raise RuntimeError(f"No panel or menu brings out the slider {slider}.")

    def _show(self, widget: ipywidgets.Widget) -> None:
        before, self.box.children = self.box.children, [widget]
        for old in before:
            if not isinstance(old, View):
                close_parts(old)
            old.close()


def _takes_drags(chart: Any) -> bool:
    return any(isinstance(tool, Handles | Pan) for tool in chart.canvas.tools)


def _enlarged(model: Any, times: int) -> dict[str, Any]:
    """Return settings with `times` the points, or the curves: copies of the usual ones, with noise."""
    if "n" in model.settings:
        return {"n": times * model.n}
    data, rng = model.data, np.random.default_rng(0)
    values = np.tile(data.values, (times, 1))
    values += 0.1 * values.std() * rng.standard_normal(values.shape)
    y = None if data.y is None else np.tile(data.y, times) + rng.normal(0, 0.1 * data.y.std(), len(values))
    own = replace(data, values=values, y=y, names=())
    # Own data would otherwise open on other settings.
    more = {"count": times * model.count} if "count" in model.settings else {}
    return model.settings | {"dataset": "own", "own_data": own} | more
