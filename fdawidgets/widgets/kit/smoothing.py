"""The λ slider and its "best λ" switch, for every widget that smooths.

The model has a trait `lam`: a number, None for the method's own choice, or the name of a rule. Its result
has `.lam` and `.gcv_curve` of the fit on show, and `.chosen_by` unless that choice is always GCV's.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from fdawidgets.charts.fits import lam_range
from fdawidgets.core.messages import _, in_context
from fdawidgets.widgets.kit.controls import Choice, Control, Slider, Switch

_RULES = {"gcv": _("GCV"), "reml": _("likelihood (REML)")}
_CHOSEN = {
    "average": _("The fit is an average over many λ; the λ on show has about the same freedom."),
    "reml": _("λ was chosen by likelihood (REML), which is steadier than GCV."),
    "steadiness": _("λ was raised until the curve no longer swung between the points."),
}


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
            _("Let the data choose λ."),
            read=lambda model: not _is_by_hand(model),
            write=lambda model, best: model.update(lam=None if best else model.result.lam),
            visible=shown,
        ),
    ]


def lam_rule_control(rules: Sequence[str] = ("gcv",), **options: Any) -> Control:
    """Return a menu of the ways to choose λ, for a model whose `lam` takes the names in `rules`."""
    labels = {
        "default": _("the safe default"),
        **{rule: _RULES[rule] for rule in rules},
        "hand": in_context("chosen by", "hand"),
    }

    def choose(model: Any, rule: str) -> None:
        model.update(lam=model.result.lam if rule == "hand" else None if rule == "default" else rule)

    return Choice(
        "lam_rule",
        _("λ chosen by"),
        _("Generalized cross-validation (GCV) is the textbook's rule. It can smooth too little."),
        options=labels,
        read=lambda model: "hand" if _is_by_hand(model) else model.lam or "default",
        write=choose,
        enabled=lambda model: model.result is not None,
        **options,
    )


def _is_by_hand(model: Any) -> bool:
    return isinstance(model.lam, int | float)


def lam_sentence(model: Any) -> str:
    """Say what chose the λ on show, or how it stands to GCV's choice."""
    if (rule := getattr(model.result, "chosen_by", "gcv")) in _CHOSEN:
        return _CHOSEN[rule]
    curve, lam = model.result.gcv_curve, model.result.lam
    if 0.8 < lam / curve.best_lam < 1.25:
        if curve.at_end:
            return _("GCV is lowest at an end of the range of λ, so the exact λ means little.")
        return _("λ is at the lowest point of GCV.")
    if lam < curve.best_lam:
        return _("λ is smaller than GCV's choice, so the fit is rougher.")
    return _("λ is larger than GCV's choice, so the fit is smoother.")
