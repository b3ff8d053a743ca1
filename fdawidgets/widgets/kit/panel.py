"""A panel is one titled picture or table, which draws itself from a model's result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic

import bqplot
import ipywidgets

from fdawidgets.charts.drawing import Drawing, Size
from fdawidgets.widgets.kit.canvas import Canvas
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import is_shown

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    M = TypeVar("M", default=Any)
else:
    from typing import TypeVar

    M = TypeVar("M")


class Panel(Generic[M]):
    """Subclasses build their parts in `__init__(model)` and fill them in `draw(result)`."""

    def __init__(self, model: M, title: str, *parts: ipywidgets.Widget) -> None:
        self.model, self.title, self.description = model, title, ""
        self._heading = make(ipywidgets.HTML, "fda-title", value=safe(title))
        self.box = make(ipywidgets.VBox, "fda-panel", children=[self._heading, *parts])

    def retitle(self, title: str) -> None:
        self.title = title
        self._heading.value = safe(title)

    def draw(self, result: Any) -> None:
        raise NotImplementedError

    def describe(self) -> None:
        """Bring the panel up to date with the model. For a chart, that sends nothing yet."""
        model: Any = self.model
        self.draw(model.result)

    def refresh(self) -> None:
        self.describe()

    def charts(self) -> Iterator[Chart]:
        """Yield the charts on show."""
        yield from ()


class Chart(Drawing, Panel[M]):
    """A `Drawing` that follows a model, live. Its figure is made when it is first on show."""

    size: Size = (345, 170)
    """Labels are placed for a plot of these pixels: the least that it gets on a laptop."""

    def __init__(self, model: M, title: str, x_label: str = "", y_label: str = "", **kind: bool) -> None:
        Drawing.__init__(self, title, x_label, y_label, **kind)
        self.model = model
        self.canvas = Canvas(self, model)
        self.box = self.canvas.box

    @property
    def figure(self) -> bqplot.Figure:
        """The live bqplot figure, with axes of its own for use outside the widget."""
        return self.canvas.with_axes()

    def retitle(self, title: str) -> None:
        self.title = title

    def describe(self) -> None:
        self.note = ""
        super().describe()

    def refresh(self) -> None:
        self.describe()
        if is_shown(self.box):
            self.canvas.paint(self.size)

    def charts(self) -> Iterator[Chart]:
        if is_shown(self.box):
            yield self


class TablePanel(Panel[M]):
    """A few rows of text and numbers."""

    def __init__(self, model: M, title: str) -> None:
        self._body = make(ipywidgets.HTML, "fda-table")
        super().__init__(model, title, self._body)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> None:
        self._body.value = table_html(header, rows) + (tag("em", safe(note)) if note else "")


def table_html(header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    head = tag("tr", (tag("th", safe(cell)) for cell in header))
    body = (tag("tr", (tag("td", safe(cell)) for cell in row)) for row in rows)
    return tag("table", [tag("thead", head), tag("tbody", body)])
