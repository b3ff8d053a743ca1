"""What the KnotStepper's pictures show, in words and numbers."""

from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.smoothing import lam_sentence
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.knot_stepper.fit_panels import position

CRITERIA = {"correlation": _("correlation"), "aic": _("AIC"), "bic": _("BIC"), "gcv": _("GCV")}


def score_name(model: KnotModel) -> str:
    return CRITERIA[model.criterion] if model.method == "greedy" else _("charged GCV")


def knot_readout(model: KnotModel, result: KnotResult) -> Readout:
    known = model.truth and result.error is not None
    searching = result.step > 0 and (model.method == "greedy" or not result.finished)
    facts = [
        (_("knots"), text.count(len(result.knots))),
        (_("degrees of freedom"), text.fixed(result.df, 1)),
        (score_name(model), text.number(result.score, 4))
        if searching
        else ("GCV", text.number(result.gcv, 4)),
        (_("true error"), text.number(result.error))
        if known
        else ("λ", text.number(result.lam, 2) if len(result.knots) else text.NOTHING),
    ]
    if known and model.averaged:
        facts.append((_("recommended curve's true error"), text.number(result.averaged_error)))
    sentences = [_end_sentence(model, result) if result.finished else _step_sentence(model, result)]
    if result.fit.degree < model.degree:
        sentences.append(
            _("Its degree was lowered to {degree}, which is steadier here.", degree=result.fit.degree)
        )
    if len(result.knots) and not (result.step and result.chosen_by == "gcv"):
        sentences.append(lam_sentence(model))
    # Without the truth only held-out points can name a winner, and that is the table's business.
    ratio = text.number(result.ratio_to_fixed_rule)
    if known and model.compares_with_fixed_rule and ratio != text.NOTHING:
        sentences.append(
            _(
                "The true error is {ratio} times the fixed rule's {error}.",
                ratio=ratio,
                error=text.number(result.fixed_error),
            )
        )
    if result.averaged:
        found = result.averaged.found.sentences()
        sentences += (
            [_("What the recommended fit found:"), *found]
            if found
            else [_("The recommended fit found nothing unusual.")]
        )
    return Readout(sentences, facts)


def _end_sentence(model: KnotModel, result: KnotResult) -> str:
    if model.method == "greedy":
        return _(
            "The search ended at step {step}, dropped its repeated knots and refitted.", step=result.step
        )
    if result.kept_step is None:
        return _("The search's own knots did not hold up, so the spline's knots are spread along x.")
    return _("The search ended at step {step} and kept step {kept}.", step=result.step, kept=result.kept_step)


def _step_sentence(model: KnotModel, result: KnotResult) -> str:
    if not result.step:
        if not len(result.knots):
            return _("With no knot the fit is one polynomial, and λ has nothing to penalize.")
        return _(
            "Of this spline's {count} coefficients, the penalty leaves {df} degrees of freedom.",
            count=len(result.knots) + result.fit.degree + 1,
            df=text.fixed(result.df, 1),
        )
    step = result.scored
    taken, placed = (position(model, place or 0.0) for place in (step.winner, step.placed))
    if taken != placed:
        return _(
            "Step {step} took the candidate at {taken}, then moved the knots: it now stands at {position}.",
            step=result.step,
            taken=taken,
            position=placed,
        )
    if model.method == "greedy" and step.winner in result.run.path[result.step - 1].knots:
        return _(
            "Step {step} took the knot at {position} again, which lightens its penalty.",
            step=result.step,
            position=placed,
        )
    return _(
        "Step {step} put a knot at {position}, the best of the candidates.", step=result.step, position=placed
    )
