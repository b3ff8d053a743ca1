"""The picture of curves that have been lined up."""

from fdawidgets import compute
from fdawidgets.charts.curves import Cloud, over_domain, plot_points
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.results.registry import drawing_of
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _


class AlignedPicture:
    """The aligned curves, with their mean and the mean that they had before."""

    def __init__(self, drawing: Drawing) -> None:
        self.cloud = Cloud(drawing)
        self.before = drawing.line("baseline", _("mean before"))
        self.after = drawing.line("fit", _("mean"), width=3)

    def draw(self, curves: compute.Curves, aligned: compute.Curves) -> Floats:
        """Return the values of the curves drawn."""
        t = plot_points(aligned.basis, 300)
        self.before.set(t, curves.mean()(t)[0])
        self.after.set(t, aligned.mean()(t)[0])
        return self.cloud.draw(aligned)


@drawing_of.register
def _alignment(alignment: compute.Alignment) -> Drawing:
    drawing = over_domain(alignment.curves.basis, "X(h(t))")
    drawing.y.cover(AlignedPicture(drawing).draw(alignment.curves, alignment.aligned))
    return drawing
