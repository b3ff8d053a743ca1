"""What pictures of curves share: where to evaluate them, and their cloud."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fdawidgets import compute
from fdawidgets.charts import numbers
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.looks import Role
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
        return basis.domain[0] + basis.length * np.interp(ends, np.arange(basis.size + 1), basis.breaks)
    count = min(max(_POINTS_A_FUNCTION * basis.size, 120), most)
    if not (isinstance(basis, compute.BSplineBasis) and basis.knots):
        return np.linspace(*basis.domain, count)
    # Half the places go by length and half by pieces, so that crowded knots get their share.
    reached = basis.breaks + np.linspace(0, 1, len(basis.breaks))
    return basis.domain[0] + basis.length * np.interp(np.linspace(0, 2, count), reached, basis.breaks)


def filled_in(curves: compute.Curves, t: Floats) -> np.typing.NDArray[np.bool_]:
    """Return, for each curve, the places at which it borrows from the others."""
    filled = np.zeros((len(curves), len(t)), bool)
    if isinstance(curves, compute.SmoothedCurves):
        for row in np.flatnonzero(np.isnan(curves.values).any(axis=1)).tolist():
            starts, ends = np.reshape(curves.filled(row), (-1, 2)).T
            filled[row] = np.searchsorted(starts, t, "right") > np.searchsorted(ends, t)
    return filled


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
    """All the curves in grey, dotted where they are filled in, and thinned where they are many.

    Make it before the series that lie over it.
    """

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.line = drawing.line("data", name=_("curve"), width=1, faint=True)
        self.filled = drawing.line("data", name=_("filled in"), width=1.2, faint=True, dash="dotted")
        self._drawn: tuple[compute.Curves, bool] | None = None

    def draw(self, curves: compute.Curves, names: Sequence[object] = (), *, centred: bool = False) -> Floats:
        """Draw `curves`, perhaps less their mean, unless they are on show, and return the values drawn."""
        if self._drawn != (curves, centred):
            self._drawn, self.rows = (curves, centred), thinned(len(curves), MOST_CURVES)
            t, some = plot_points(curves.basis, MOST_POINTS_A_CURVE), curves[self.rows]
            self._values = some(t) - (curves.mean()(t) if centred else 0)
            names = names or curves.names
            shown = [str(names[row]) for row in self.rows if names] or None
            if (filled := filled_in(some, t)).any():
                self.line.set_apart(t, self._values, filled, self.filled, shown)
            else:
                self.line.set(*simplified(t, self._values), shown)
                self.filled.clear()
        _note_thinning(self._drawing, len(curves))
        return self._values


class PickedCurve:
    """One curve, dashed where it is filled in, and perhaps with its band."""

    def __init__(self, drawing: Drawing, role: Role, label: str | None = None, **look: Any) -> None:
        self.band = drawing.area(role, name=_("95% band"), opacity=0.16)
        self.filled = drawing.line(role, _("filled in"), width=1.8, dash="dashed")
        self.line = drawing.line(role, label, **look)

    def draw(
        self, curve: compute.Curves, t: Floats, *, band: bool = False, less: Floats | float = 0.0
    ) -> Floats:
        """Draw a set of one curve, with `less` taken from it, and return the values drawn."""
        values = curve(t) - less
        self.line.set_apart(t, values[0], filled_in(curve, t)[0], self.filled)
        if not (band and isinstance(curve, compute.SmoothedCurves)):
            self.band.clear()
            return values
        ends = np.array(curve.band(0, t)) - less
        self.band.between(t, *ends)
        return np.vstack([values, ends])
