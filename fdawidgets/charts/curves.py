"""What pictures of curves share: where to evaluate them, and their cloud."""

from collections.abc import Sequence

import numpy as np

from fdawidgets import compute
from fdawidgets.charts import numbers
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.series import MOST_CURVES, MOST_POINTS_A_CURVE, Line, joined_where, thinned
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _

_POINTS_A_FUNCTION = 5
# Of a chart's height: about a quarter of a pixel.
_UNSEEN_SHARE = 0.001


def plot_points(basis: compute.Basis, most: int = 500) -> Floats:
    """Return places at which straight lines give a true picture of curves in `basis`."""
    if isinstance(basis, compute.IndicatorBasis):
        ends = np.add.outer(np.arange(basis.size), [0.001, 0.999]).ravel()
        return basis.domain[0] + ends * basis.length / basis.size
    return np.linspace(*basis.domain, min(max(_POINTS_A_FUNCTION * basis.size, 120), most))


def over_domain(basis: compute.Basis, y_label: str) -> Drawing:
    """Return a drawing whose x axis is the domain of `basis`."""
    drawing = Drawing("", "t", y_label)
    drawing.x.start = basis.start
    drawing.x.cover(basis.domain, pad=0.02)
    return drawing


def draw_rows(drawing: Drawing, line: Line, grid: Floats, values: Floats, total: int) -> None:
    """Join each row's measurements across its gaps. The rows are some or all of `total`, thinned alike."""
    rows = values[thinned(len(values), max(1, round(MOST_CURVES * len(values) / max(total, 1))))]
    line.set(*joined_where(~np.isnan(rows), grid, rows))
    _note_thinning(drawing, total)


def _note_thinning(drawing: Drawing, total: int) -> None:
    if total > MOST_CURVES:
        count = numbers.count(total)
        drawing.note = _("Thinned: {shown} of {count} curves drawn.", shown=MOST_CURVES, count=count)


def simplified(t: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """Return a path through curves, less the points that a straight line passes too near to tell.

    The browser's time goes with the number of points.
    """
    unseen = _UNSEEN_SHARE * np.ptp(rows)
    kept = np.ones(rows.shape, bool)
    for stride in (2, 4, 8):
        starts = np.arange(0, len(t) - stride, stride)[:, None]
        inner, ends = starts + np.arange(1, stride), starts + stride
        along = (t[inner] - t[starts]) / (t[ends] - t[starts])
        chords = rows[:, starts] + along * (rows[:, ends] - rows[:, starts])
        kept[:, inner] &= (np.abs(rows[:, inner] - chords) > unseen).any(axis=2, keepdims=True)
    return joined_where(kept, t, rows)


class Cloud:
    """All the curves in grey, thinned where they are many. Make it before the series that lie over it."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.line = drawing.line("data", name=_("curve"), width=1, faint=True)
        self._curves: compute.Curves | None = None

    def draw(self, curves: compute.Curves, names: Sequence[object] = ()) -> Floats:
        """Draw `curves`, unless they are those on show, and return the values drawn."""
        if curves is not self._curves:
            self._curves, self.rows = curves, thinned(len(curves), MOST_CURVES)
            t = plot_points(curves.basis, MOST_POINTS_A_CURVE)
            self._values = curves[self.rows](t)
            names = names or curves.names
            shown = [str(names[row]) for row in self.rows if names]
            self.line.set(*simplified(t, self._values), shown or None)
        _note_thinning(self._drawing, len(curves))
        return self._values
