"""The GCV curve, for every widget that smooths."""

import math
from typing import Any

import numpy as np

from fdawidgets.core.messages import _
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_drag
from fdawidgets.widgets.kit.panel import Chart

# GCV soars as the fit nears interpolation; cutting that off keeps its valley in sight.
MOST_RISE = 4.0


class GcvChart(Chart):
    def __init__(self, model: Any) -> None:
        super().__init__(model, _("GCV against λ"), "λ", "GCV", log_x=True)
        self.most_rise = MOST_RISE
        self.curve = self.line("fit", name="GCV")
        self.best = self.line("guide", _("lowest GCV"))
        self.present = self.markers("chosen", _("present λ"))
        on_drag(self, self.present, lambda _index, lam, _gcv: model.update(lam=float(f"{lam:.3g}")))

    def draw(self, result: Any) -> None:
        curve = result.gcv_curve
        lams = 10**curve.log_lams
        finite = curve.gcv[np.isfinite(curve.gcv)]
        lowest = finite.min() if len(finite) else 0.0
        low, high = lam_range(result)
        self.x.cover(low, high, pad=0.02)
        self.y.cover(np.minimum(finite, self.most_rise * lowest or np.inf), snap=True)
        bottom, top = self.y.limits
        self.curve.set(lams, np.where(np.isinf(curve.gcv), np.nan, np.minimum(curve.gcv, 2 * top - bottom)))
        self.best.vertical(curve.best_lam)
        self.present.set(np.clip(result.lam, low, high), np.clip(result.gcv, bottom, top))
        if result.gcv > top:
            self.note = _("The present GCV is above the chart.")
        elif result.lam == 0:
            self.note = _("λ = 0 is marked at the left edge.")
        self.description = _(
            "GCV is lowest at λ = {best}. The present λ = {lam} has GCV {gcv} and {df} degrees of freedom.",
            best=text.number(curve.best_lam),
            lam=text.number(result.lam),
            gcv=text.number(result.gcv, 4),
            df=text.fixed(result.df, 1),
        )


def lam_range(result: Any) -> tuple[float, float]:
    log_lams = result.gcv_curve.log_lams
    return 10.0 ** math.floor(log_lams[0]), 10.0 ** math.ceil(log_lams[-1])
