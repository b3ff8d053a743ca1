"""A panel is one titled picture or table, which draws itself from a model's result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import bqplot
import ipywidgets

from fdawidgets.widgets.kit.axes import Axis
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.series import Area, Dots, Line, Markers, Series, Words
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import Role, is_shown

S = TypeVar("S", bound=Series)


class Panel:
    """Subclasses build their parts in `__init__(model)` and fill them in `draw(result)`."""

    def __init__(self, model: Any, title: str, *parts: ipywidgets.Widget) -> None:
        self.model = model
        self.description = ""
        self._heading = make(ipywidgets.HTML, "fda-title")
        self.retitle(title)
        self.box = make(ipywidgets.VBox, "fda-panel", children=[self._heading, *parts])

    def retitle(self, title: str) -> None:
        self.title = title
        self._heading.value = safe(title)

    def draw(self, result: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self.draw(self.model.result)

    def charts(self) -> Iterator[Chart]:
        """Yield the charts on show, for saving as pictures."""
        yield from ()


class Chart(Panel):
    """A figure with its legend below, clear of the data.

    `draw` sets the limits, then the series, and `description`: the picture in words, for screen readers.
    `note` is a visible remark, such as that the picture is thinned.
    """

    def __init__(
        self,
        model: Any,
        title: str,
        x_label: str = "",
        y_label: str = "",
        *,
        log_x: bool = False,
        log_y: bool = False,
        square: bool = False,
    ) -> None:
        """A `square` chart is a drawing: equal scales and no axes."""
        self.x = Axis("bottom", x_label, log=log_x, visible=not square)
        self.y = Axis("left", y_label, log=log_y, visible=not square)
        self._axes, self._square = (self.x, self.y), square
        self.series: list[Series] = []
        self.note = ""
        self.figure = bqplot.Figure(
            axes=[self.x.widget, self.y.widget],
            scale_x=self.x.scale,
            scale_y=self.y.scale,
            padding_y=0,
            display_toolbar=False,
            fig_margin=self._margins(),
            **({"min_aspect_ratio": 1, "max_aspect_ratio": 1} if square else {}),
        )
        self._legend = make(ipywidgets.HTML, "fda-legend")
        super().__init__(model, title, self.figure, self._legend)

    def line(self, role: Role, label: str | None = None, **look: Any) -> Line:
        return self._add(Line(self._axes, role, label, **look))

    def dots(self, role: Role, label: str | None = None, **look: Any) -> Dots:
        return self._add(Dots(self._axes, role, label, **look))

    def area(self, role: Role, label: str | None = None, **look: Any) -> Area:
        return self._add(Area(self._axes, role, label, **look))

    def markers(self, role: Role, label: str | None = None, **look: Any) -> Markers:
        return self._add(Markers(self._axes, role, label, **look))

    def words(self, **look: Any) -> Words:
        return self._add(Words(self._axes, **look))

    def refresh(self) -> None:
        self.note = ""
        super().refresh()
        if not self.figure.marks:
            self.figure.marks = [series.mark for series in self.series]
        self.figure.fig_margin = self._margins()
        entries = [series.legend() for series in self.series]
        if self.note:
            entries.append(tag("em", safe(self.note)))
        self._legend.value = "".join(entries) + tag("p", safe(self.description), "fda-spoken")

    def charts(self) -> Iterator[Chart]:
        if is_shown(self.box):
            yield self

    def _add(self, series: S) -> S:
        self.series.append(series)
        return series

    def _margins(self) -> dict[str, int]:
        if self._square:
            return dict.fromkeys(("top", "bottom", "left", "right"), 4)
        return {"top": 8, "bottom": 42, "left": self.y.room + 17, "right": 18}


class TablePanel(Panel):
    """A few rows of text and numbers."""

    def __init__(self, model: Any, title: str) -> None:
        self._body = make(ipywidgets.HTML, "fda-table")
        super().__init__(model, title, self._body)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> None:
        self._body.value = table_html(header, rows) + (tag("em", safe(note)) if note else "")


def table_html(header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    head = tag("tr", (tag("th", safe(cell)) for cell in header))
    body = (tag("tr", (tag("td", safe(cell)) for cell in row)) for row in rows)
    return tag("table", [tag("thead", head), tag("tbody", body)])
