"""A chart as it is saved: bqplot saves only the figure, so its title and legend are drawn inside it."""

import re

import bqplot
import numpy as np

from fdawidgets.core.messages import localize
from fdawidgets.widgets.kit.closing import parts_of
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.series import Area, Line, Series
from fdawidgets.widgets.kit.theme import LOOKS

# In pixels.
_PLOT_WIDTH, _PLOT_HEIGHT, _TITLE_HEIGHT, _ROW_HEIGHT, _CHARACTER_WIDTH = 480, 300, 40, 22, 7
_SAMPLE_LEFT, _SAMPLE_RIGHT, _WORDS_LEFT = 16, 46, 54
_LOOK = (
    *("colors", "opacities", "stroke_width", "line_style"),
    *("fill", "fill_colors", "fill_opacities", "marker", "default_size"),
)


class Picture:
    """A second figure that shows a chart's own marks, with the legend on its right."""

    def __init__(self, chart: Chart) -> None:
        source = chart.figure
        width = _PLOT_WIDTH if chart.x.widget.visible else _PLOT_HEIGHT
        # Pixels, rightwards from the plot's right edge and downwards from its top.
        self._scales = {
            "x": bqplot.LinearScale(min=-width, max=0, allow_padding=False),
            "y": bqplot.LinearScale(min=-_PLOT_HEIGHT, max=0, allow_padding=False),
        }
        entries = [series for series in chart.series if series.legend()]
        labels = [str(localize(series.label)) for series in entries]
        rows = -_ROW_HEIGHT * (np.arange(len(entries)) + 0.5)
        margin = source.fig_margin | {
            "top": _TITLE_HEIGHT,
            "right": _WORDS_LEFT + _CHARACTER_WIDTH * max([10, *map(len, labels)]),
        }
        marks = [*source.marks, *map(self._sample, entries, rows), self._words(_WORDS_LEFT, rows, labels)]
        if chart.note:
            below = -(_PLOT_HEIGHT + margin["bottom"] + _ROW_HEIGHT / 2)
            marks.append(self._words(-width, np.array([below]), [str(localize(chart.note))]))
            margin["bottom"] += _ROW_HEIGHT
        self.figure = bqplot.Figure(
            # A closing remark in brackets says what to click, which means nothing on paper.
            title=re.sub(r" \([^()]*\)$", "", str(localize(chart.title))),
            title_style={"font-size": "14px", "font-weight": "600", "fill": LOOKS["guide"].colour},
            marks=marks,
            axes=source.axes,
            scale_x=source.scale_x,
            scale_y=source.scale_y,
            padding_y=0,
            display_toolbar=False,
            fig_margin=margin,
            layout={
                "width": f"{margin['left'] + width + margin['right']}px",
                "height": f"{margin['top'] + _PLOT_HEIGHT + margin['bottom']}px",
            },
        )
        self._borrowed = {id(part) for part in parts_of(source)}

    def close(self) -> None:
        """Free the figure, and leave the chart's parts alone."""
        for part in [self.figure, *parts_of(self.figure)]:
            if id(part) not in self._borrowed:
                part.close()

    def _sample(self, series: Series, row: float) -> bqplot.Mark:
        if isinstance(series, Area):
            x, y = np.repeat([_SAMPLE_LEFT, _SAMPLE_RIGHT], 2), row + np.array([-6, 6, 6, -6])
        elif isinstance(series, Line):
            x, y = np.array([_SAMPLE_LEFT, _SAMPLE_RIGHT]), np.full(2, row)
        else:
            x, y = np.array([(_SAMPLE_LEFT + _SAMPLE_RIGHT) / 2]), np.array([row])
        look = {name: getattr(series.mark, name) for name in _LOOK if series.mark.has_trait(name)}
        return type(series.mark)(x=x, y=y, scales=self._scales, apply_clip=False, **look)

    def _words(self, left: float, rows: np.ndarray, words: list[str]) -> bqplot.Mark:
        return bqplot.Label(
            x=np.full(len(rows), left),
            y=rows,
            text=np.array(words, dtype=str),
            scales=self._scales,
            colors=[LOOKS["guide"].colour],
            default_size=12,
            font_weight="normal",
            apply_clip=False,
        )
