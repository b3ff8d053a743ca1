"""Pictures of a classifier that the widget and `plot` share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.looks import CONTRASTING_ROLES
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _

if TYPE_CHECKING:
    from fdawidgets.compute import ClassValidation

_ABOVE = 0.07


class LogOddsPicture:
    """Each class's β(t). Those past the last colour are grey, and named on pointing."""

    def __init__(self, drawing: Drawing) -> None:
        drawing.title = _("What each t adds to the log odds of a class")
        self.zero = drawing.line("data")
        self.others = drawing.line("data", name="β(t)")
        self.lines = [drawing.line(role) for role in CONTRASTING_ROLES]

    def draw(self, t: Floats, betas: Floats, classes: Sequence[str]) -> None:
        """With two classes, the one β is the second's."""
        labels, coloured = classes[-len(betas) :], len(self.lines)
        self.zero.horizontal(0)
        self.others.set(t, betas[coloured:], labels[coloured:])
        for line, label, beta in zip(self.lines, labels, betas, strict=False):
            line.label = label
            line.set(t, beta)
        for line in self.lines[len(betas) :]:
            line.clear()


class CalibrationPicture:
    """Held-out probabilities, in bins, against how often they came true."""

    def __init__(self, drawing: Drawing) -> None:
        for axis, label in ((drawing.x, _("stated probability")), (drawing.y, _("how often it came true"))):
            axis.name(label)
            axis.cover(0, 1, pad=0.1)
        drawing.line("guide", _("perfect")).set([0, 1], [0, 1])
        self.bins = drawing.markers("validated")
        self.counts = drawing.words(align="middle")

    def draw(self, validation: ClassValidation | None) -> None:
        stated, happened, counts = validation.calibration() if validation else np.empty((3, 0))
        self.bins.set(stated, happened)
        self.counts.write(stated, happened + _ABOVE, [f"n = {count}" for count in counts])
