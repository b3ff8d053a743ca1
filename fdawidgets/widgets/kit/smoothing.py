"""The λ slider and its "best λ" switch, for every widget that smooths.

The model has a trait `lam`, None for GCV's choice. Its result has `.lam`, `.df` and `.gcv` of the fit on
show, and `.gcv_curve`.
"""

import math
from collections.abc import Callable
from typing import Any

from fdawidgets.charts.fits import lam_range
from fdawidgets.core.messages import _
from fdawidgets.widgets.kit.controls import Control, Slider, Switch


def lam_controls(visible: Callable[[Any], bool] = lambda model: True) -> list[Control]:
    def shown(model: Any) -> bool:
        return model.result is not None and visible(model)

    return [
        Slider(
            "lam",
            _("Penalty log₁₀ λ"),
            _("A larger λ gives a smoother fit with fewer degrees of freedom."),
            step=0.1,
            shown=math.log10,
            stored=lambda exponent: 10 ** min(exponent, 300),
            bounds=lambda model: lam_range(model.result),
            read=lambda model: model.result.lam or lam_range(model.result)[0],
            visible=shown,
        ),
        Switch(
            "best_lam",
            _("Best λ"),
            _("Let generalized cross-validation (GCV) choose λ."),
            read=lambda model: model.lam is None,
            write=lambda model, best: model.update(lam=None if best else model.result.lam),
            visible=shown,
        ),
    ]


def lam_sentence(model: Any) -> str:
    """Say how the λ on show stands to GCV's choice."""
    curve, lam = model.result.gcv_curve, model.result.lam
    if model.lam is None or 0.8 < lam / curve.best_lam < 1.25:
        if curve.at_end:
            return _("GCV is lowest at an end of the range of λ, so the exact λ means little.")
        return _("λ is at the lowest point of GCV.")
    if lam < curve.best_lam:
        return _("λ is smaller than GCV's choice, so the fit is rougher.")
    return _("λ is larger than GCV's choice, so the fit is smoother.")
