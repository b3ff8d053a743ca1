"""The frame that every widget shares: prompt, controls, pictures and readout around one model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import ipywidgets

from fdawidgets.core.checks import check_choice
from fdawidgets.core.messages import _, localize, speaking
from fdawidgets.models.base import Model
from fdawidgets.widgets.kit.clock import Clock
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.controls import Control
from fdawidgets.widgets.kit.folds import Fold, Folds
from fdawidgets.widgets.kit.making import make, sharing
from fdawidgets.widgets.kit.panel import Chart, Panel
from fdawidgets.widgets.kit.status import Progress, Readout, problem_html
from fdawidgets.widgets.kit.takeaway import Takeaway
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import show, style_sheet, styled

if TYPE_CHECKING:
    import pandas as pd


class View(ipywidgets.VBox):
    """A widget. Subclasses name their model and panels, and declare controls, prompt and readout.

    Parameters
    ----------
    panels, controls : sequence of str, optional
        Which appear, in this order. By default all do, with the rarer controls folded away.
    prompt : str, optional
        The "try this" line; an empty one hides it.
    language : {"en", "es", "pt"}, optional
    **settings
        Opening values of the model's traits.
    """

    MODEL: ClassVar[type[Model[Any]]]
    PANELS: ClassVar[Mapping[str, Callable[[Any], Panel]]]
    MAIN_PANELS: ClassVar[int] = 2
    """How many of the first panels stand above the readout. Of three, the first is the tall one."""

    def __init__(
        self,
        *,
        panels: Sequence[str] | None = None,
        controls: Sequence[str] | None = None,
        prompt: str | None = None,
        **settings: Any,
    ) -> None:
        self.model: Any = self.MODEL(**settings)
        with speaking(self.model.language), sharing():
            declared = {control.name: control for control in self._declare_controls()}
            tools = self._declare_tools()
            panel_names = _chosen(panels, self.PANELS, "panels")
            names = _chosen(controls, [*declared, *tools], "controls")
            self.controls = {name: declared[name] for name in names if name in declared}
            self.panels = {name: self.PANELS[name](self.model) for name in panel_names}
            self._built: list[Control] = []
            self._drawn = None
            self._clock = Clock(self.model)
            rare = [control for control in self.controls.values() if control.rare and controls is None]
            folds: dict[str, Fold] = {}
            if rare:
                folds["settings"] = _("More settings"), lambda: self._control_row(rare)
            folds |= {name: tools[name] for name in names if name in tools}
            if self.controls:
                folds["help"] = _("Help"), self._help
            self.folds = Folds(self.model, folds)
            super().__init__(self._lay_out(self._prompt() if prompt is None else prompt, rare))
        self.add_class("fda")
        self.model.observe(self._sync, "revision")
        self.model.observe(self._sync_progress, "progress")
        self._sync()

    def code(self) -> str:
        """Return Python that gives the present numbers and reopens this state."""
        return self.model.code()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the present results as DataFrames, by name."""
        return self.model.tables()

    def charts(self) -> list[Chart]:
        """Return the charts on show; each has a bqplot `.figure` and a `.description`."""
        return [chart for panel in self.panels.values() for chart in panel.charts()]

    def close(self) -> None:
        """Stop the widget and free everything that it made."""
        if self._trait_values.get("comm") is not None:
            with self.model.lock:
                self._clock.stop()
                self.model.unobserve(self._sync, "revision")
                self.model.unobserve(self._sync_progress, "progress")
                close_parts(self)
        super().close()

    def __repr__(self) -> str:
        with speaking(self.model.language):
            lines = [self.model.problem, *map(localize, self._notices())]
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

    def _notices(self) -> tuple[str, ...]:
        return ()

    def _declare_tools(self) -> dict[str, Fold]:
        """Return the folds that `controls=[...]` can name, with their labels and builders."""
        return {"export": (_("Take away"), lambda: self._mount(Takeaway(self.charts)))}

    def _lay_out(self, prompt: str, rare: list[Control]) -> list[ipywidgets.Widget]:
        invitation = tag("b", safe(_("Try this:"))) + " " + safe(prompt) if prompt else ""
        self._problem = make(ipywidgets.HTML, "fda-problem")
        self._progress = Progress(self.model)
        self._words = make(ipywidgets.HTML, "fda-readout")
        boxes = [panel.box for panel in self.panels.values()]
        self._pictures = make(
            ipywidgets.VBox,
            children=[
                make(ipywidgets.Box, "fda-panels", "fda-main", children=boxes[: self.MAIN_PANELS]),
                self._words,
                make(ipywidgets.Box, "fda-panels", children=boxes[self.MAIN_PANELS :]),
            ],
        )
        if len(boxes[: self.MAIN_PANELS]) == 3:
            styled(self._pictures, "fda-three")
        top = [make(ipywidgets.HTML, "fda-prompt", value=invitation), self.folds.bar, self._progress.box]
        return [
            style_sheet(),
            make(ipywidgets.Box, "fda-top", children=top),
            self.folds.drawer,
            self._control_row([control for control in self.controls.values() if control not in rare]),
            self._problem,
            self._pictures,
        ]

    def _mount(self, control: Control) -> ipywidgets.Widget:
        self._built.append(control)
        return control.build(self.model)

    def _control_row(self, controls: list[Control]) -> ipywidgets.Widget:
        return make(ipywidgets.Box, "fda-controls", children=[self._mount(control) for control in controls])

    def _help(self) -> ipywidgets.Widget:
        entries = (tag("dt", safe(c.label)) + tag("dd", safe(c.help)) for c in self.controls.values())
        return make(ipywidgets.HTML, "fda-help", value=tag("dl", entries))

    def _sync(self, change: Any = None) -> None:
        model = self.model
        with model.lock, speaking(model.language):
            try:
                if model.result is not self._drawn:
                    self._drawn = model.result
                    self._draw(model.result)
                for control in self._built:
                    control.sync()
            except Exception as error:  # Jupyter would hide it
                model.report(error)
            show(self._pictures, model.result is not None)
            self._problem.value = problem_html(model.problem, self._notices())
            self._progress.sync()
            self._clock.wind()

    def _sync_progress(self, change: Any) -> None:
        with speaking(self.model.language):
            self._progress.sync()

    def _draw(self, result: Any) -> None:
        for panel in self.panels.values():
            panel.refresh()
        self._words.value = self._readout(result).html()


def _chosen(names: Sequence[str] | None, known: Iterable[str], argument: str) -> list[str]:
    known = tuple(known)
    names = known if names is None else [names] if isinstance(names, str) else names
    for name in names:
        check_choice(name, argument, known)
    return list(dict.fromkeys(names))
