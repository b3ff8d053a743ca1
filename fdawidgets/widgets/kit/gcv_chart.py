"""The GCV curve, for every widget that smooths. Its dot sets λ."""

from typing import Any

from fdawidgets.charts.fits import MOST_RISE, GcvPicture
from fdawidgets.core.messages import _
from fdawidgets.widgets.kit.clicks import on_drag
from fdawidgets.widgets.kit.panel import Chart


class GcvChart(Chart):
    def __init__(self, model: Any) -> None:
        super().__init__(model, _("GCV against λ"), "λ", "GCV", log_x=True)
        self.most_rise = MOST_RISE
        self.gcv = GcvPicture(self)
        on_drag(self, self.gcv.present, lambda _index, lam, _gcv: model.update(lam=float(f"{lam:.3g}")))

    def draw(self, result: Any) -> None:
        self.gcv.draw(result, self.most_rise)
