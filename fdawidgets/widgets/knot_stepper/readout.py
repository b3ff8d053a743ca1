"""What the KnotStepper's pictures show, in words and numbers."""

from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.smoothing import lam_sentence
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.knot_stepper.fit_panels import position


def knot_readout(model: KnotModel, result: KnotResult) -> Readout:
    facts = [
        (_("knots"), text.count(len(result.knots))),
        (_("degrees of freedom"), text.fixed(result.df, 1)),
        ("λ", text.number(result.lam, 2) if len(result.knots) else text.NOTHING),
        ("GCV", text.number(result.gcv, 4)),
        (_("correlation"), text.fixed(result.fit.correlation, 4)),
    ]
    sentences = [_search_sentence(model, result)]
    if len(result.knots):
        sentences.append(lam_sentence(model))
    known = model.truth and result.error is not None
    if known:
        facts.append((_("true error"), text.number(result.error)))
    if model.fixed_rule:
        facts.append(
            (_("fixed rule's true error"), text.number(result.fixed_error))
            if known
            else (_("fixed rule's GCV"), text.number(result.fixed.gcv, 4))
        )
        if model.knots != "fixed" or model.searched or model.lam is not None:
            sentences += _comparison(model, result)
    if known and model.averaged:
        facts.append((_("averaged true error"), text.number(result.averaged_error)))
    return Readout(sentences, facts)


def _search_sentence(model: KnotModel, result: KnotResult) -> str:
    winner, step = result.scored.winner, result.step
    if result.finished and model.method == "greedy":
        return _("The search ended at step {step}, dropped its repeated knots and refitted.", step=step)
    if result.finished:
        return _(
            "The search ended at step {step} and went back to its best, step {stop}.",
            step=step,
            stop=result.stop,
        )
    if not step or winner is None:
        if not len(result.knots):
            return _("With no knot the fit is one polynomial, and λ has nothing to penalize.")
        return _(
            "Of this spline's {count} coefficients, the penalty leaves {df} degrees of freedom.",
            count=len(result.knots) + model.degree + 1,
            df=text.fixed(result.df, 1),
        )
    where = position(model, winner)
    if model.method == "adaptive":
        return _(
            "Step {step} put a knot at {position}, then moved any others to their best places.",
            step=step,
            position=where,
        )
    if winner in result.path[step - 1].knots:
        return _(
            "Step {step} took the knot at {position} again, which lightens its penalty.",
            step=step,
            position=where,
        )
    return _(
        "Step {step} put a knot at {position}, where the fit correlates best with the data.",
        step=step,
        position=where,
    )


def _comparison(model: KnotModel, result: KnotResult) -> list[str]:
    if result.error is not None and not model.truth:
        return []
    figures = {"ratio": text.number(result.ratio_to_fixed_rule), "count": len(result.fixed.knots)}
    if figures["ratio"] == text.NOTHING:
        return []
    if result.error is not None:
        return [_("The true error is {ratio} times that of the fixed rule (knots: {count}).", **figures)]
    sentences: list[str] = [_("GCV is {ratio} times that of the fixed rule (knots: {count}).", **figures)]
    if model.searched:
        sentences.append(_("GCV flatters knots that were chosen from the data."))
    return sentences
