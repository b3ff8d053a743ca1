"""The words of a chart, with its ticks, markers and heat maps, as HTML that lies around and over the plot.

Places are given in per cent of the plot, so they hold at any size.
"""

from __future__ import annotations

import base64
import math
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from fdawidgets.charts.axes import Axis
from fdawidgets.charts.drawing import Drawing, Size
from fdawidgets.charts.labels import FONT_PIXELS, Label, place_labels, text_width
from fdawidgets.charts.looks import LOOKS
from fdawidgets.charts.pointing import Reading
from fdawidgets.charts.series import HeatMap, Line, Markers, Series, Words
from fdawidgets.widgets.kit.text import number, safe, tag
from fdawidgets.widgets.kit.theme import themed

_LEAST_GUTTER, _GUTTER_STEP = 50, 20


def margins(drawing: Drawing) -> dict[str, int]:
    """Return the pixels around the plot. They change in steps, since bqplot is slow to follow them."""
    if drawing.square:
        return dict.fromkeys(("top", "right", "bottom", "left"), 4)
    needed = 0.92 * max(map(text_width, drawing.y.ticks.values()), default=0) + 6
    steps = max(0, math.ceil((needed - _LEAST_GUTTER) / _GUTTER_STEP))
    return {"top": 8, "right": 12, "bottom": 20, "left": _LEAST_GUTTER + _GUTTER_STEP * steps}


def html(drawing: Drawing, size: Size) -> tuple[str, str]:
    """Return the frame, which seldom changes, and what lies over the plot and moves with the series."""
    labels, left_over = place_labels(drawing, size)
    shown = drawing.visible_series()
    surfaces = [series for series in shown if isinstance(series, HeatMap)]
    under = [_surface(drawing, series) for series in surfaces]
    foot = [*map(_key, left_over), *map(_colour_key, surfaces), tag("em", safe(drawing.note))]
    head = tag("div", safe(drawing.title), "fda-title")
    if not drawing.square:
        under += [*_ticks(drawing.x, "fda-x-tick", "left"), *_ticks(drawing.y, "fda-y-tick", "bottom")]
        head += tag("div", safe(drawing.y.label), "fda-y-title")
        foot.append(tag("span", safe(drawing.x.label), "fda-x-title"))
    frame = (
        head + tag("div", _on_plot(drawing, "fda-under", under), "fda-layer") + tag("div", foot, "fda-foot")
    )
    over = [*(part for series in shown for part in _points(drawing, series)), *map(_label, labels)]
    fitting = f"--fda-fitting:min({100 * FONT_PIXELS / size[0]:.2f}cqw,{100 * FONT_PIXELS / size[1]:.2f}cqh)"
    spoken = tag("p", safe(drawing.description), "fda-spoken")
    return frame, _on_plot(drawing, "fda-labels", over, fitting) + spoken


def tip(drawing: Drawing, reading: Reading) -> str:
    """Return the card that says what is pointed at. One curve among many is also traced."""
    series = reading.series
    across, up = (min(max(share, 0), 1) for share in _shares(drawing, reading.x, reading.y))
    place = f"{_at(across, up)};color:{themed(series.role, 'text')}"
    lines = [tag("b", safe(reading.name)), *(tag("span", safe(value)) for value in reading.values)]
    shift = f"{-100 * across:.0f}% {'calc(100% + 12px)' if up > 0.55 else '-12px'}"
    parts = [
        f'<div class="fda-ring" style="{place}"></div>',
        f'<div class="fda-tip" style="{place};translate:{shift}">{"".join(lines)}</div>',
    ]
    if isinstance(series, Line) and series.names is not None:
        x, y = drawing.x.share(series.x[reading.piece]), drawing.y.share(series.y[reading.piece])
        known = ~np.isnan(x + y)
        moves = np.where(np.append(False, known[:-1]), "L", "M")[known]
        path = "".join(f"{m}{u:.4f} {1 - v:.4f}" for m, u, v in zip(moves, x[known], y[known], strict=True))
        parts.insert(0, _path(path, "stroke:var(--fda-ink);stroke-width:2"))
    return _on_plot(drawing, "fda-pointed", parts)


def _on_plot(drawing: Drawing, css_class: str, parts: list[str], style: str = "") -> str:
    inset = " ".join(f"{pixels}px" for pixels in margins(drawing).values())
    attributes = f'class="fda-plot {css_class}" style="inset:{inset};{style}" aria-hidden="true"'
    return f"<div {attributes}>{''.join(parts)}</div>"


def _shares(drawing: Drawing, x: float, y: float) -> tuple[float, float]:
    return float(drawing.x.share(x)[0]), float(drawing.y.share(y)[0])


def _at(across: float, up: float) -> str:
    return f"left:{100 * across:.2f}%;bottom:{100 * up:.2f}%"


def _ticks(axis: Axis, css_class: str, side: str) -> Iterator[str]:
    low, high = axis.ends
    for tick, label in axis.ticks.items():
        share = (tick - low) / (high - low)
        # A long label at the right end leans inwards, or it would leave the panel.
        leaning = " fda-last" if side == "left" and text_width(label) / 2 > 12 + 280 * (1 - share) else ""
        words = tag("b", safe(label))
        yield f'<div class="{css_class}{leaning}" style="{side}:{100 * share:.2f}%">{words}</div>'


def _points(drawing: Drawing, series: Series) -> Iterator[str]:
    if not isinstance(series, Markers | Words):
        return
    for x, y, point in zip(*drawing.track(series, (1e4, 1e4)), strict=True):
        place = _at(x / 1e4, y / 1e4)
        if isinstance(series, Markers):
            style = f"{place};width:{series.size}px;background:{themed(series.role)}"
            yield f'<div class="fda-marker fda-{series.shape}" style="{style}"></div>'
        elif series.names is not None:
            shift = {"start": 0, "middle": -50, "end": -100}[series.align]
            style = f"{place};translate:{shift}% 50%;color:{themed(series.role, 'text')}"
            yield f'<div class="fda-label" style="{style}">{safe(series.names[point])}</div>'


def _label(label: Label) -> str:
    gap = label.gap / FONT_PIXELS  # in em, so that it shrinks with the label
    across = f"calc({50 * (label.across - 1)}% + {label.across * gap:.2f}em)"
    down = f"calc({50 * (1 - label.up)}% - {label.up * gap:.2f}em)"
    place = f"{_at(label.x, label.y)};color:{themed(label.series.role, 'text')}"
    style = f"{place};translate:{across} {down};text-align:{('right', 'center', 'left')[label.across + 1]}"
    words = f'<div class="fda-label" style="{style}">{" <br>".join(map(safe, label.lines))}</div>'
    if label.source is None:
        return words
    (x, y), colour = label.source, themed(label.series.role, "text")
    return _path(f"M{x:.4f} {1 - y:.4f}L{label.x:.4f} {1 - label.y:.4f}", f"stroke:{colour}") + words


def _path(steps: str, style: str) -> str:
    """Draw an SVG path whose units are shares of the plot, from its top left."""
    return f'<svg viewBox="0 0 1 1" preserveAspectRatio="none"><path d="{steps}" style="{style}"/></svg>'


def _key(series: Series) -> str:
    """Return an entry for the foot of the chart, for a label that found no room."""
    sign = "—" if isinstance(series, Line) else "●"
    return f'<span style="color:{themed(series.role, "text")}">{sign} {safe(series.label)}</span>'


def _colour_key(series: HeatMap) -> str:
    below, above = (LOOKS[role].colour for role in (series.below, series.role))
    signed = (series.values < 0).any()
    stops = f"{below},{below}00 50%,{above}00 50%,{above}" if signed else f"{above}00,{above}"
    bar = f'<span class="fda-colours" style="background:linear-gradient(90deg,{stops})"></span>'
    low = number(-series.reach if signed else 0)
    return tag("span", f"{safe(series.label or '')} {low}{bar}{number(series.reach)}")


def _surface(drawing: Drawing, series: HeatMap) -> str:
    (left, right), (bottom, top) = drawing.x.share(series.x), drawing.y.share(series.y)
    style = f"{_at(left, bottom)};width:{100 * (right - left):.2f}%;height:{100 * (top - bottom):.2f}%"
    source = base64.b64encode(_png(series.pixels())).decode()
    return tag("div", f'<img alt="" style="{style}" src="data:image/png;base64,{source}">', "fda-surface")


def _png(pixels: np.ndarray) -> bytes:
    height, width, _channels = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND"
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
