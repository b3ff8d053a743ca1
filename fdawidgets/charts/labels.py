"""Put each series' label beside it, clear of the other labels, the edges and, where it can, the ink."""

from __future__ import annotations

import textwrap
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fdawidgets.charts.drawing import Drawing, Size, Track
from fdawidgets.charts.series import Area, HeatMap, Line, Markers, Points, Series, Words
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import localize

FONT_PIXELS, LINE_PIXELS = 12, 14
_LETTERS_A_LINE, _MOST_LINES = 26, 3
_CELL, _GAP, _ANCHORS = 4, 4, 20
_FORBIDDEN = 1e6
# Which way a label lies from its anchor, and the cost of that, in pixels of covered line.
_WAYS = (-1, 1, 0), (-1, -1, 2), (1, 0, -2), (0, 1, 3), (0, -1, 5), (1, 1, 4), (1, -1, 6), (-1, 0, 3)
# From a crowd, a label steps back at a cost, and a thin leader joins it to its series.
_STEPS_BACK = (0, 0), (14, 24), (32, 48)
_ACROSS, _UP, _LEADER, _AWKWARDNESS = np.array(
    [(across, up, back, cost + more) for back, more in _STEPS_BACK for across, up, cost in _WAYS], dtype=float
).T
# Labels keep to the right end unless that costs them this much more, so they seldom jump.
_PULL_TO_THE_RIGHT = 24.0
_COST_OF_SHARING = 12.0


class Label(NamedTuple):
    """Text near the anchor (x, y), which is in shares of the plot. `across` and `up` are −1, 0 or 1."""

    series: Series
    lines: tuple[str, ...]
    x: float
    y: float
    across: int
    up: int
    gap: float  # pixels from the anchor, along each way that is not 0
    source: tuple[float, float] | None  # where on the series a leader starts, if the label stands back


def text_width(text: str) -> float:
    """Return pixels enough for `text` in a broad font."""
    return sum(map(_letter_width, text))


def place_labels(drawing: Drawing, size: Size) -> tuple[list[Label], list[Series]]:
    """Return the labels for a plot of at least `size` pixels, and the series whose label found no room."""
    shown = [series for series in drawing.visible_series() if not isinstance(series, HeatMap)]
    if not any(series.label for series in shown):
        return [], []
    tracks = {series: track for series in shown if len((track := drawing.track(series, size)).x)}
    ink = _Ink(tracks, size)
    labels, left_over = [], []
    taken = [box for series, track in tracks.items() for box in _boxes_of_words(series, track)]
    # What has least choice goes first: markers, then lines from the front to the back.
    front_first = list(tracks)[::-1]
    for series in sorted(front_first, key=lambda one: isinstance(one, Area) - isinstance(one, Markers)):
        if not series.label:
            continue
        lines, width = _wrapped(str(localize(series.label)))
        height, track = LINE_PIXELS * len(lines), tracks[series]
        gap = _GAP + (series.size / 2 if isinstance(series, Points) else 1)
        on_x, on_y = _anchors(series, track)
        x, y = on_x + _ACROSS * _LEADER, on_y + _UP * _LEADER
        left, bottom = x + _ACROSS * gap + (_ACROSS - 1) * width / 2, y + _UP * gap + (_UP - 1) * height / 2
        right, top = left + width, bottom + height
        cost = ink.within(left, bottom, right, top) + _AWKWARDNESS - _PULL_TO_THE_RIGHT * on_x / size[0]
        cost += _COST_OF_SHARING * ink.at(on_x, on_y)
        barred = (left < 0) | (bottom < 0) | (right > size[0]) | (top > size[1] + _GAP)
        for box in taken:
            barred |= (left < box[2] + 6) & (right > box[0] - 6) & (bottom < box[3]) & (top > box[1])
        best = anchor, way = divmod(int((cost + _FORBIDDEN * barred).argmin()), len(_UP))
        if barred[best]:
            left_over.append(series)
            continue
        taken.append((left[best], bottom[best], right[best], top[best]))
        place = x[best] / size[0], y[best] / size[1]
        source = (on_x[anchor, 0] / size[0], on_y[anchor, 0] / size[1]) if _LEADER[way] else None
        labels.append(Label(series, lines, *place, int(_ACROSS[way]), int(_UP[way]), gap, source))
    return labels, left_over


class _Ink:
    """How much is drawn in any box of the plot."""

    def __init__(self, tracks: dict[Series, Track], size: Size) -> None:
        self._shape = int(size[0] // _CELL) + 2, int(size[1] // _CELL) + 2
        cells = np.zeros(self._shape[0] * self._shape[1])
        for series, track in tracks.items():
            columns, rows = self._cell(track.x, track.y)
            cells[columns * self._shape[1] + rows] += _weight(series)
        self._sums = np.zeros((self._shape[0] + 1, self._shape[1] + 1))
        self._sums[1:, 1:] = cells.reshape(self._shape).cumsum(0).cumsum(1)

    def within(self, left: Floats, bottom: Floats, right: Floats, top: Floats) -> Floats:
        (a, b), (c, d), sums = self._cell(left, bottom + 1), self._cell(right, top - 1), self._sums
        return sums[c + 1, d + 1] - sums[a, d + 1] - sums[c + 1, b] + sums[a, b]

    def at(self, x: Floats, y: Floats) -> Floats:
        """Return the number of lines that pass close by, where a label could be taken for another's."""
        return self.within(x - _CELL, y - _CELL, x + _CELL, y + _CELL) / 12

    def _cell(self, x: Floats, y: Floats) -> tuple[np.ndarray, np.ndarray]:
        columns = np.minimum(np.maximum(x / _CELL, 0), self._shape[0] - 1)
        return columns.astype(int), np.minimum(np.maximum(y / _CELL, 0), self._shape[1] - 1).astype(int)


def _weight(series: Series) -> float:
    if isinstance(series, Line):
        return 3.5 if series.faint else 7.0
    return (
        2.0
        if isinstance(series, Area)
        else max(8.0, series.size**2 / 3)
        if isinstance(series, Points)
        else 0.0
    )


def _anchors(series: Series, track: Track) -> tuple[Floats, Floats]:
    """Return a column of places on a series: evenly spread, and of a crowd, also its rim."""
    if isinstance(series, Area):
        # Where a band has shrunk to nothing, or a bar is low, a label would seem to name something else.
        other_side = np.roll(series.y, -2) if series.is_bars else series.y[::-1]
        depth = np.nan_to_num(np.abs(series.y - other_side))[track.points]
        track = Track(*(part[depth >= 0.25 * depth.max()] for part in track))
    count = len(track.x)
    chosen = np.arange(count - 1, -1, -max(1, count // _ANCHORS))
    if count > _ANCHORS and (isinstance(series, Points) or np.isnan(series.x[:-1]).any()):
        slopes = np.array([[-1.0], [-0.3], [0], [0.3], [1]])
        tilted = track.y + slopes * track.x
        chosen = np.concatenate([chosen, tilted.argmax(axis=1), tilted.argmin(axis=1)])
    return track.x[chosen, None], track.y[chosen, None]


def _boxes_of_words(series: Series, track: Track) -> list[tuple[float, float, float, float]]:
    if not isinstance(series, Words) or not series.names:
        return []
    boxes = []
    for x, y, point in zip(*track, strict=True):
        width = text_width(str(localize(series.names[point])))
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[series.align]
        boxes.append((left, y - LINE_PIXELS / 2, left + width, y + LINE_PIXELS / 2))
    return boxes


@lru_cache(512)
def _wrapped(text: str) -> tuple[tuple[str, ...], float]:
    count = -(-len(text) // _LETTERS_A_LINE)
    even = min(_LETTERS_A_LINE, len(text) // count + 5)
    lines = textwrap.wrap(text, _LETTERS_A_LINE, max_lines=_MOST_LINES, placeholder="…")
    if len(balanced := textwrap.wrap(text, even)) == len(lines):
        lines = balanced
    return tuple(lines), max(map(text_width, lines), default=0)


@lru_cache(1024)
def _letter_width(letter: str) -> float:
    if letter in " ijlíI.,:;'|!\u202f":
        return 3.9
    if letter in "frt()-/":
        return 4.9
    if letter in "mwMW%@—…×+−=<>#" or unicodedata.east_asian_width(letter) in "WF":
        return 12.0
    return 9.2 if letter.isupper() else 7.6
