"""Draw charts with matplotlib, for paper and slides. Importing this module does not load matplotlib."""

from __future__ import annotations

import io
import math
import re
import textwrap
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from fdawidgets.charts import numbers
from fdawidgets.charts.axes import Axis
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.labels import FONT_PIXELS, place_labels
from fdawidgets.charts.looks import DASHES, colour
from fdawidgets.charts.series import Area, Dots, HeatMap, Line, Markers, Series, Words
from fdawidgets.core.messages import Message, localize

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PANEL_INCHES = 5.6, 3.5
_POINTS_A_PIXEL, _SCREEN_DPI = 0.75, 96
_FONT = FONT_PIXELS * _POINTS_A_PIXEL
_HAIRLINE = 0.6  # paper is finer than a screen, so a crowd of faint lines need not run together
_LETTER_PIXELS = 6.9
_INK, _SOFT, _RULE, _GRID = "#222222", "#555555", "#858c96", "#e8e9eb"
_MARKERS = {"circle": "o", "diamond": "D", "square": "s", "triangle-up": "^", "triangle-down": "v"}
# Users' text stays text, whatever dollars it holds.
_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def figure_of(drawings: Sequence[Drawing], figure: Figure | None = None) -> Figure:
    """Return a figure with a plot for each drawing: up to three in a row, and more in a grid."""
    from matplotlib.figure import Figure

    count = len(drawings)
    columns = max(1, 2 if count == 4 else min(count, 3))
    rows = max(1, math.ceil(count / columns))
    figure = figure or Figure()
    figure.set_size_inches(columns * PANEL_INCHES[0] * (0.75 if columns == 3 else 1), rows * PANEL_INCHES[1])
    figure.set_layout_engine("constrained")
    plots = [(drawing, figure.add_subplot(rows, columns, place)) for place, drawing in enumerate(drawings, 1)]
    for drawing, axes in plots:
        draw(drawing, axes)
    # A notebook shows a figure that pyplot does not know only if it can give its own picture.
    vars(figure)["_repr_png_"] = partial(file_of, figure, "png", dpi=_SCREEN_DPI)
    return figure


def file_of(figure: Figure, kind: Literal["png", "svg"], *, dpi: int = 200) -> bytes:
    """Return a figure as a file whose bytes are the same from run to run."""
    import matplotlib

    content = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "fdawidgets"}):
        metadata = {"Date": None} if kind == "svg" else {"Software": None}
        figure.savefig(content, format=kind, dpi=dpi, metadata=metadata, facecolor="white")
    return content.getvalue()


def draw(drawing: Drawing, axes: Axes) -> None:
    """Draw on `axes`, in the data's units, so that more can be added."""
    width, height = (_SCREEN_DPI * dots / axes.figure.dpi for dots in (axes.bbox.width, axes.bbox.height))
    limits = np.array([drawing.x.limits, drawing.y.limits])
    if axes.has_data():
        both = np.hstack([limits, [axes.get_xlim(), axes.get_ylim()]])
        limits = np.column_stack([both.min(axis=1), both.max(axis=1)])
    for name, axis in (("x", drawing.x), ("y", drawing.y)):
        _lay_out(axes, name, axis, width if name == "x" else height)
    for order, series in enumerate(drawing.visible_series()):
        _draw_series(axes, series, 2 + order / 100)
    axes.set(xlim=limits[0], ylim=limits[1])
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(_RULE)
    axes.tick_params(color=_RULE, labelcolor=_SOFT, labelsize=_FONT - 0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=_GRID, linewidth=0.7)
    axes.set_axisbelow(True)
    if drawing.square:
        axes.set_aspect("equal")
        axes.set_axis_off()
        width = height = min(width, height)
    title = _without_hint(drawing.title)
    if title and not axes.get_title() and not axes.get_title("left"):
        title = _wrapped(title, max(width, 260) * 0.95)
        axes.set_title(title, loc="left", fontsize=_FONT + 1, fontweight="bold", color=_INK, **_PLAIN)
    _write_labels(drawing, axes, (0.95 * width, 0.9 * height))


def _without_hint(title: str) -> str:
    """Drop a closing remark in brackets that says what to click or drag, which means nothing on paper."""
    hinted = isinstance(title, Message) and re.search(r"\((click|drag)[^()]*\)$", str(title.template))
    return re.sub(r" \([^()]*\)$", "", localize(title)) if hinted else title


def _wrapped(text: str, pixels: float) -> str:
    return textwrap.fill(localize(text), max(12, int(pixels / _LETTER_PIXELS)), max_lines=8, placeholder="…")


def _lay_out(axes: Axes, name: str, axis: Axis, pixels: float) -> None:
    from matplotlib.ticker import MaxNLocator

    if axis.log:
        axes.set(**{f"{name}scale": "log"})
    own = axes.xaxis if name == "x" else axes.yaxis
    if axis.plain:
        # Left to matplotlib, the ticks follow any limits that the user sets.
        own.set_major_locator(MaxNLocator(axis.most_steps + 1, steps=[1, 2, 5, 10], integer=axis.whole))
    else:
        places = [10.0**tick if axis.log else tick for tick in axis.ticks]
        own.set_ticks(places, labels=[localize(label) for label in axis.ticks.values()], **_PLAIN)
    own.set_ticks([], minor=True)
    if not own.get_label_text():
        own.set_label_text(_wrapped(axis.label, pixels), fontsize=_FONT, color=_INK, **_PLAIN)


def _draw_series(axes: Axes, series: Series, order: float) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    x, y, tone = series.x, series.y, colour(series.role)
    # matplotlib keeps a label for a legend that the user may ask for, and would read its dollars.
    common: dict[str, Any] = {"zorder": order, "label": localize(series.label or "").replace("$", r"\$")}
    if isinstance(series, Line):
        dashes = tuple(length / series.width for length in DASHES[series.pattern])
        look: dict[str, Any] = {"linestyle": (0, dashes) if dashes else "-", "dash_capstyle": "round"}
        tone, width = colour(series.role, "faint" if series.faint else "full"), series.width * _POINTS_A_PIXEL
        if series.faint and not dashes:
            width *= _HAIRLINE
        axes.plot(x, y, color=tone, linewidth=width, solid_capstyle="round", **look, **common)
    elif isinstance(series, Dots):
        size = series.size * _POINTS_A_PIXEL
        axes.plot(x, y, "o", color=tone, markersize=size, markeredgewidth=0, alpha=series.opacity, **common)
    elif isinstance(series, Markers):
        inside = np.maximum(
            *(np.abs(axis.share(v) - 0.5) for axis, v in zip(series.axes, (x, y), strict=True))
        )
        look = {
            "markersize": series.size * _POINTS_A_PIXEL,
            "markeredgecolor": "white",
            "markeredgewidth": 0.6,
        }
        x, y, common["zorder"] = x[inside < 0.501], y[inside < 0.501], order + 1
        axes.plot(x, y, _MARKERS[series.shape], color=tone, clip_on=False, in_layout=False, **look, **common)
    elif isinstance(series, Area):
        known = np.isfinite(x + y)
        codes = np.where(np.append(False, known[:-1]), Path.LINETO, Path.MOVETO)[known]
        outline = Path(np.column_stack([x, y])[known], codes)
        look = {"facecolor": (tone, series.opacity), "edgecolor": tone}
        axes.add_artist(PathPatch(outline, linewidth=series.outline * _POINTS_A_PIXEL, **look, **common))
    elif isinstance(series, HeatMap):
        axes.imshow(series.pixels(), extent=(x[0], x[1], y[0], y[1]), aspect="auto", zorder=order)
        _add_colour_key(axes, series)
    elif isinstance(series, Words):
        align = {"start": "left", "middle": "center", "end": "right"}[series.align]
        look = {"ha": align, "va": "center", "fontsize": _FONT, "color": colour(series.role, "text")}
        for across, up, words in zip(x, y, series.names or (), strict=False):
            axes.text(across, up, localize(words), zorder=4, in_layout=False, **look, **_PLAIN)


def _add_colour_key(axes: Axes, series: HeatMap) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, Normalize

    signed = bool((series.values < 0).any())
    tones = [colour(series.below), "white", colour(series.role)][not signed :]
    ends = [-series.reach * signed, series.reach]
    scale = ScalarMappable(Normalize(ends[0], ends[1]), LinearSegmentedColormap.from_list("", tones))
    key = axes.figure.colorbar(scale, ax=axes)
    key.set_ticks(ends, labels=[numbers.number(end) for end in ends], fontsize=_FONT - 0.5)
    key.set_label(localize(series.label or ""), fontsize=_FONT, labelpad=-12, **_PLAIN)


def _write_labels(drawing: Drawing, axes: Axes, size: tuple[float, float]) -> None:
    from matplotlib.patches import Polygon

    labels, left_over = place_labels(drawing, size)
    backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.5}
    for label in labels:
        shift, tone = label.gap * _POINTS_A_PIXEL, colour(label.series.role, "text")
        place = drawing.x.value_at(label.x), drawing.y.value_at(label.y)
        if label.source:
            source = drawing.x.value_at(label.source[0]), drawing.y.value_at(label.source[1])
            axes.add_artist(Polygon([source, place], closed=False, color=tone, linewidth=0.6, zorder=2.9))
        axes.annotate(
            "\n".join(label.lines),
            place,
            (label.across * shift, label.up * shift),
            textcoords="offset points",
            ha=("right", "center", "left")[label.across + 1],
            va=("top", "center", "bottom")[label.up + 1],
            color=tone,
            fontsize=_FONT,
            bbox=backing,
            zorder=4,
            in_layout=False,
            annotation_clip=False,
            **_PLAIN,
        )
    remarks = [(f"— {localize(series.label)}", colour(series.role, "text")) for series in left_over]
    above: Any = axes if drawing.square else axes.xaxis.label
    for words, tone in [*remarks, (drawing.note, _SOFT)]:
        if words:
            look: dict[str, Any] = {
                "va": "top",
                "fontsize": _FONT - 1,
                "color": tone,
                "textcoords": "offset points",
            }
            under = ("axes fraction", above)
            above = axes.annotate(_wrapped(words, 1.15 * size[0]), (0, 0), (0, -4), under, **look, **_PLAIN)
