"""Pictures of a search among projections that widgets and `plot` share. Set the R² axis before `draw`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.charts.drawing import Drawing
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _

if TYPE_CHECKING:
    from fdawidgets.compute import EliminationPath, ProjectionSearch

_DOTS_A_DECADE = 400


def floored(drawing: Drawing, values: ArrayLike) -> Floats:
    """Return R² values with those below the chart on its lower edge, and note that."""
    if np.any(np.less(values, drawing.y.limits[0])):
        drawing.note = _("Lower values are drawn on the bottom edge.")
    return np.maximum(values, drawing.y.value_at(0.01))


class SearchPicture:
    """Each subset's adjusted R², the best so far and the ceiling, on a drawing with `log_x`."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.scores = drawing.dots("data", name=_("each subset"), size=4.5, opacity=0.6)
        self.ceiling = drawing.line("truth", _("ceiling"))
        self.best = drawing.line("fit", _("best so far"))

    def draw(self, search: ProjectionSearch, ceiling: float) -> None:
        drawing, done, best = self._drawing, len(search), search.best_so_far
        # Even on the log axis, and the same whatever `done` is, so that no dot comes and goes.
        powers = np.arange(_DOTS_A_DECADE * np.log10(done) + 1) / _DOTS_A_DECADE
        drawn = np.unique(np.minimum((10**powers).round().astype(int), done))
        if len(drawn) < done:
            drawing.note = _("Later subsets are thinned.")
        self.scores.set(drawn, floored(drawing, search.subset_scores[drawn - 1]))
        records = np.flatnonzero(np.diff(best, prepend=-np.inf))
        self.best.set(np.append(records + 1, done).repeat(2)[1:-1], floored(drawing, best[records].repeat(2)))
        self.ceiling.horizontal(ceiling)


class EliminationPicture:
    """R² as the functions leave one by one."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.r2 = drawing.line("data", "R²", width=1.6)
        self.adjusted = drawing.line("fit", _("adjusted R²"))
        self.steps = drawing.markers("fit", name=_("adjusted R²"), size=7)
        self.stop = drawing.markers("chosen", _("the rule stops"), size=12)

    def draw(self, path: EliminationPath) -> None:
        steps = np.arange(len(path.r2))
        self._drawing.x.cover(steps, whole=True)
        self.r2.set(steps, path.r2)
        self.adjusted.set(steps, path.adjusted_r2)
        self.steps.set(steps, path.adjusted_r2)
        self.stop.set(path.chosen, floored(self._drawing, path.adjusted_r2[path.chosen]))
