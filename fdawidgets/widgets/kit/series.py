"""What a chart draws. Each series is one bqplot mark, built once and then given new numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bqplot
import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.widgets.kit.axes import Axis
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import DASHES, LOOKS, Role

MOST_DOTS = 2000
MOST_CURVES = 100
MOST_POINTS_A_CURVE = 200

_SHAPES = {
    "circle": '<circle cx="14" cy="6" r="4.5"/>',
    "diamond": '<path d="M14 0l4.5 6-4.5 6-4.5-6z"/>',
    "square": '<path d="M10 2h8v8h-8z"/>',
    "triangle-up": '<path d="M14 1l5.5 10h-11z"/>',
    "triangle-down": '<path d="M14 11l5.5-10h-11z"/>',
}


def thinned(size: int, most: int) -> np.ndarray:
    """Return at most `most` evenly spread positions out of `size`, both ends included."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(int)


def joined(rows: ArrayLike) -> np.ndarray:
    """Join rows into one path with a gap after each: one mark draws far faster than many."""
    rows = np.atleast_2d(np.asarray(rows, dtype=float))
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def joined_where(kept: np.ndarray, x: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return x and y of one path through the `kept` points of `rows`, with a gap after each row."""
    sent = joined(kept) != 0
    return joined(np.broadcast_to(x, rows.shape))[sent], joined(rows)[sent]


class Series:
    """A mark with its entry in the legend, which shows while the mark has something to draw."""

    def __init__(self, axes: tuple[Axis, Axis], mark: bqplot.Mark, label: str | None, sample: str) -> None:
        self._axes, self.mark, self.label, self._sample = axes, mark, label, sample

    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw y against x. If either has rows, each row is a piece of its own."""
        x, y = np.broadcast_arrays(self._axes[0].place(x), self._axes[1].place(y))
        self._send(*((joined(x), joined(y)) if x.ndim == 2 else (x, y)))

    def clear(self) -> None:
        self._send(np.empty(0), np.empty(0))

    def legend(self) -> str:
        if self.label is None or not len(self.mark.x):
            return ""
        sample = f'<svg width="28" height="12" aria-hidden="true">{self._sample}</svg>'
        return tag("span", [sample, safe(self.label)])

    def _send(self, x: np.ndarray, y: np.ndarray) -> None:
        with self.mark.hold_sync():
            for name, values in (("x", x), ("y", y)):
                # bqplot would send an unchanged array again if it holds a gap.
                if not np.array_equal(getattr(self.mark, name), values, equal_nan=True):
                    setattr(self.mark, name, np.array(values))


def _scales(axes: tuple[Axis, Axis]) -> dict[str, bqplot.Scale]:
    return {"x": axes[0].scale, "y": axes[1].scale}


class Line(Series):
    """One curve, many curves, or straight rules."""

    def __init__(
        self,
        axes: tuple[Axis, Axis],
        role: Role,
        label: str | None,
        *,
        width: float | None = None,
        dash: str | None = None,
        opacity: float = 1.0,
    ) -> None:
        look = LOOKS[role]
        width, dash = width or look.width, dash or look.dash
        mark = bqplot.Lines(
            scales=_scales(axes),
            colors=[look.colour],
            stroke_width=width,
            line_style=dash,
            opacities=[opacity],
        )
        sample = (
            f'<path d="M1 6h26" style="stroke:{look.colour}" stroke-width="{max(width, 1.5)}" '
            f'stroke-linecap="round" stroke-dasharray="{DASHES[dash]}" opacity="{max(opacity, 0.6)}"/>'
        )
        super().__init__(axes, mark, label, sample)

    def vertical(self, x: ArrayLike) -> None:
        """Draw a rule across the chart at each x. Set the limits first."""
        self.set(np.reshape(x, (-1, 1)), self._axes[1].limits)

    def horizontal(self, y: ArrayLike) -> None:
        self.set(self._axes[0].limits, np.reshape(y, (-1, 1)))


class Dots(Series):
    """A cloud of points, drawn as round-capped strokes of no length: many times faster than a Scatter."""

    def __init__(
        self,
        axes: tuple[Axis, Axis],
        role: Role,
        label: str | None,
        *,
        size: float = 5.5,
        opacity: float = 0.8,
    ) -> None:
        colour = LOOKS[role].colour
        mark = bqplot.Lines(scales=_scales(axes), colors=[colour], stroke_width=size, opacities=[opacity])
        sample = f'<circle cx="14" cy="6" r="{min(size, 11) / 2}" style="fill:{colour}" opacity="{opacity}"/>'
        super().__init__(axes, mark, label, sample)

    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        super().set(np.reshape(x, (-1, 1)), np.reshape(y, (-1, 1)))


class Area(Series):
    """Filled shapes. `set` takes their outlines; where they overlap, the colour stays even."""

    def __init__(
        self, axes: tuple[Axis, Axis], role: Role, label: str | None, *, opacity: float = 0.2
    ) -> None:
        colour = LOOKS[role].colour
        mark = bqplot.Lines(
            scales=_scales(axes),
            colors=[colour],
            stroke_width=0,
            fill="inside",
            fill_colors=[colour],
            fill_opacities=[opacity],
        )
        sample = f'<rect x="5" width="18" height="12" style="fill:{colour}" opacity="{opacity + 0.08}"/>'
        super().__init__(axes, mark, label, sample)

    def between(self, x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        known = np.isfinite(low) & np.isfinite(high)
        x, low, high = x[known], low[known], high[known]
        self.set(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))

    def bars(self, x: ArrayLike, heights: ArrayLike, width: float, base: float = 0.0) -> None:
        corners_x = np.reshape(x, (-1, 1)) + width / 2 * np.array([-1, -1, 1, 1])
        self.set(corners_x, np.where([False, True, True, False], np.reshape(heights, (-1, 1)), base))


class Markers(Series):
    """A few points with a shape. Their `mark` is a Scatter, which can be clicked and dragged."""

    def __init__(
        self,
        axes: tuple[Axis, Axis],
        role: Role,
        label: str | None,
        *,
        shape: str = "circle",
        size: int = 90,
        **scatter: Any,
    ) -> None:
        colour = LOOKS[role].colour
        mark = bqplot.Scatter(
            scales=_scales(axes),
            colors=[colour],
            marker=shape,
            default_size=size,
            apply_clip=False,
            **scatter,
        )
        super().__init__(axes, mark, label, f'<g style="fill:{colour}">{_SHAPES[shape]}</g>')

    def set(self, x: ArrayLike, y: ArrayLike) -> None:
        """Place the markers; one without a finite position is left out."""
        x, y = np.broadcast_arrays(self._axes[0].place(x), self._axes[1].place(y))
        known = ~np.isnan(x + y)
        self._send(x[known], y[known])


class Words(Series):
    """Short texts at points of the chart."""

    def __init__(
        self, axes: tuple[Axis, Axis], *, align: str = "start", shift: tuple[int, int] = (0, 0)
    ) -> None:
        mark = bqplot.Label(
            scales=_scales(axes),
            colors=[LOOKS["guide"].colour],
            default_size=12,
            font_weight="normal",
            align=align,
            x_offset=shift[0],
            y_offset=shift[1],
            apply_clip=False,
        )
        super().__init__(axes, mark, None, "")

    def write(self, x: ArrayLike, y: ArrayLike, words: Sequence[str]) -> None:
        with self.mark.hold_sync():
            self.set(x, y)
            self.mark.text = np.array(words, dtype=str)
