"""The frame that every widget shares: prompt, controls, pictures and readout around one model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import ipywidgets

from fdawidgets.core.checks import check_choice
from fdawidgets.core.messages import _, localize, speaking
from fdawidgets.export.code import script
from fdawidgets.models.base import Model
from fdawidgets.widgets.kit.board import Board, Card
from fdawidgets.widgets.kit.clock import Clock
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.controls import Control
from fdawidgets.widgets.kit.folds import Fold, Folds
from fdawidgets.widgets.kit.making import make, sharing
from fdawidgets.widgets.kit.panel import Chart, Panel
from fdawidgets.widgets.kit.player import back_control
from fdawidgets.widgets.kit.status import Progress, Readout, problem_html
from fdawidgets.widgets.kit.takeaway import Takeaway, figure_of_panels
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import show, style_sheet

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

M = TypeVar("M", bound=Model[Any])


class View(ipywidgets.VBox, Generic[M]):
    """A widget. Subclasses name their model and panels, and declare controls, prompt and readout.

    Parameters
    ----------
    panels : sequence of str, optional
        Which appear, in this order. By default the main ones do, and the others are a click away.
    controls : sequence of str, optional
        Which appear, in this order. By default all do, with the rarer ones folded away.
    prompt : str, optional
        The "try this" line; an empty one hides it.
    language : {"en", "es", "pt"}, optional
    layout : Layout or dict, optional
        As on any ipywidget.
    **settings
        Opening values of the model's traits.
    """

    MODEL: type[M]
    TAKEAWAY: ModuleType
    """Has `code_lines(model)`, the `compute` calls behind the result, and `tables(model)`."""
    PANELS: ClassVar[Mapping[str, Card]]

    def __init__(
        self,
        *,
        panels: Sequence[str] | None = None,
        controls: Sequence[str] | None = None,
        prompt: str | None = None,
        layout: Any = None,
        **settings: Any,
    ) -> None:
        self.model: M = self.MODEL(**settings)
        with speaking(self.model.language), sharing():
            declared = {control.name: control for control in self._declare_controls()}
            tools = self._declare_tools()
            names = _chosen(controls, [*declared, *tools], "controls")
            self.controls = {name: declared[name] for name in names if name in declared}
            self.board = Board(
                self.model, self.PANELS, panels if panels is None else _chosen(panels, self.PANELS, "panels")
            )
            self._built: list[Control] = []
            self._clock = Clock(self.model)
            rare = [control for control in self.controls.values() if control.rare and controls is None]
            folds: dict[str, Fold] = {}
            if rare:
                folds["settings"] = _("More settings"), lambda: self._control_row(rare)
            folds |= {name: tools[name] for name in self._offered_tools(names) if name in tools}
            if self.controls:
                folds["help"] = _("Help"), self._help
            self.folds = Folds(self.model, folds)
            super().__init__(
                self._lay_out(self._prompt() if prompt is None else prompt, rare), layout=layout or {}
            )
        self.add_class("fda")
        self._watching = {"revision": self._sync, "problem": self._sync_status, "progress": self._sync_status}
        for name, watcher in self._watching.items():
            self.model.observe(watcher, name)
        self._sync()

    @property
    def panels(self) -> dict[str, Panel]:
        """The panels on show, by name."""
        return self.board.panels

    def show(self, panel: str) -> Panel:
        """Show one more panel, as its button below the readout does, and return it."""
        check_choice(panel, "panel", (*self.panels, *self.board.buttons))
        if panel in self.board.buttons:
            self.board.buttons[panel].value = True
            self.model.wait()
        return self.panels[panel]

    def code(self) -> str:
        """Return Python that gives the present numbers and reopens this state."""
        self.model.require_result()
        with speaking(self.model.language):
            return script(type(self).__name__, self.model, self.TAKEAWAY.code_lines(self.model))

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the present results as DataFrames, by name."""
        self.model.require_result()
        return self.TAKEAWAY.tables(self.model)

    def charts(self) -> list[Chart]:
        """Return the charts on show; each has a bqplot `.figure` and a `.description`."""
        return [chart for panel in self.panels.values() for chart in panel.charts()]

    def plot(self, panels: Sequence[str] | None = None) -> Figure:
        """Return a matplotlib figure of the charts on show, or of the named panels, on show or not."""
        with self.model.lock, speaking(self.model.language):
            self.model.require_result()
            self.model.wait()
            names = list(self.panels) if panels is None else _chosen(panels, self.PANELS, "panels")
            return figure_of_panels(self.model, [self.PANELS[name] for name in names])

    def close(self) -> None:
        """Stop the widget and free everything that it made."""
        # ipywidgets also closes a widget whose constructor raised.
        if watching := vars(self).pop("_watching", None):
            with self.model.lock:
                self._clock.stop()
                for name, watcher in watching.items():
                    self.model.unobserve(watcher, name)
                close_parts(self)
            super().close()

    def __repr__(self) -> str:
        with speaking(self.model.language):
            lines = [self._problem_text(), *map(localize, self._notices())]
            if self.model.result is not None:
                lines.append(self._readout(self.model.result).text())
        return f"{type(self).__name__}: " + "\n".join(filter(None, lines))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # ipywidgets cuts the text short, but it is all that a host without widgets can show.
        return {**super()._repr_mimebundle_(**options), "text/plain": repr(self)}

    def _declare_controls(self) -> list[Control]:
        raise NotImplementedError

    def _prompt(self) -> str:
        raise NotImplementedError

    def _readout(self, result: Any) -> Readout:
        raise NotImplementedError

    def _problem_text(self) -> str:
        return self.model.problem

    def _notices(self) -> tuple[str, ...]:
        return ()

    def _declare_tools(self) -> dict[str, Fold]:
        """Return the folds that `controls=[...]` can name, with their labels and builders."""
        return {"export": (_("Take away"), lambda: self._mount(Takeaway(self)))}

    def _offered_tools(self, chosen: list[str]) -> list[str]:
        return chosen

    def _lay_out(self, prompt: str, rare: list[Control]) -> list[ipywidgets.Widget]:
        invitation = tag("b", safe(_("Try this:"))) + " " + safe(prompt) if prompt else ""
        self._problem = make(ipywidgets.HTML, "fda-problem")
        self._progress = Progress(self.model)
        lead = [make(ipywidgets.HTML, "fda-prompt", value=invitation), self._progress.box]
        back = [] if "play" in self.controls else [self._mount(back_control())]
        top = [make(ipywidgets.Box, "fda-lead", children=lead), *back, self.folds.bar]
        return [
            style_sheet(),
            make(ipywidgets.Box, "fda-top", children=top),
            self.folds.drawer,
            self._control_row([control for control in self.controls.values() if control not in rare]),
            self._problem,
            self.board.box,
        ]

    def _mount(self, control: Control) -> ipywidgets.Widget:
        self._built.append(control)
        return control.build(self.model)

    def _control_row(self, controls: list[Control]) -> ipywidgets.Widget:
        return make(ipywidgets.Box, "fda-controls", children=[self._mount(control) for control in controls])

    def _help(self) -> ipywidgets.Widget:
        entries = (tag("dt", safe(c.label)) + tag("dd", safe(c.help)) for c in self.controls.values())
        return make(ipywidgets.HTML, "fda-help", value=tag("dl", entries))

    def _sync(self, event: Any = None) -> None:
        model = self.model
        with model.lock, speaking(model.language):
            show(self.board.box, model.result is not None)
            if model.result is not None:
                self.board.draw(self._readout(model.result))
            for control in self._built:
                control.sync()
            self._sync_status()
            self._clock.wind()

    def _sync_status(self, event: Any = None) -> None:
        with speaking(self.model.language):
            self._problem.value = problem_html(self._problem_text(), self._notices())
            self._progress.sync()


def _chosen(names: Sequence[str] | None, known: Iterable[str], argument: str) -> list[str]:
    known = tuple(known)
    names = known if names is None else [names] if isinstance(names, str) else names
    for name in names:
        check_choice(name, argument, known)
    return list(dict.fromkeys(names))
