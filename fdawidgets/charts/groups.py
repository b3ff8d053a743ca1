"""Pictures of groups of curves, and of effect curves."""

from collections.abc import Sequence

import numpy as np

from fdawidgets import compute
from fdawidgets.charts.curves import plot_points
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.looks import CONTRASTING_ROLES, Role
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _, localize

_COLOURS = len(CONTRASTING_ROLES)


class NamedLines:
    """A labelled line in a colour of its own for each name. With too many, pointing gives the names."""

    def __init__(
        self, drawing: Drawing, width: float = 2.6, roles: Sequence[Role] = CONTRASTING_ROLES
    ) -> None:
        self.lines = [drawing.line(role, width=width) for role in roles]

    def draw(self, t: Floats, rows: Floats, names: Sequence[object]) -> None:
        for colour, line in enumerate(self.lines):
            own = [str(localize(name)) for name in names[colour::_COLOURS]]
            line.label, line.name = own[0] if len(own) == 1 else None, _("curve")
            line.set(t, rows[colour::_COLOURS], own)


class DifferingStretches:
    """Shading over the stretches of t in which groups differ. Set the limits before drawing."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing, self.area = drawing, drawing.area("data", _("groups differ"), opacity=0.15)

    def draw(self, test: compute.GroupComparison, alpha: float = 0.05) -> None:
        half = (test.t[1] - test.t[0]) / 2
        ends = (np.reshape(test.where(alpha), (-1, 2)) + np.array([-half, half])).clip(*test.curves.domain)
        self.area.set(ends[:, [0, 0, 1, 1]], np.array(self._drawing.y.limits)[[0, 1, 1, 0]])


class EffectsPicture:
    """Every effect but the intercept, each with its band for the whole curve."""

    def __init__(self, drawing: Drawing, first_colour: int = 0) -> None:
        roles = CONTRASTING_ROLES[first_colour:] + CONTRASTING_ROLES[:first_colour]
        self._drawing, self._zero = drawing, drawing.line("guide")
        self.bands = [drawing.area(role, name=_("band for the whole curve")) for role in roles]
        self.effects = NamedLines(drawing, roles=roles)

    def draw(self, fit: compute.CurveEffects, names: Sequence[object], level: float = 0.95) -> None:
        t = plot_points(fit.curves.basis, 200)
        low, high = np.stack([fit.band(row, t, level) for row in range(1, len(fit.names))], axis=1)
        self._drawing.y.cover(0, low, high, pad=0.08)
        self._zero.horizontal(0)
        outlines = np.hstack([low, high[:, ::-1]])
        for colour, band in enumerate(self.bands):
            band.set(np.concatenate([t, t[::-1]]), outlines[colour::_COLOURS])
        self.effects.draw(t, fit.effects[1:](t), names)
