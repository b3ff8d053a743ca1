"""What the ComponentExplorer says of the curve on show."""

import numpy as np

from fdawidgets.core.messages import _, plural
from fdawidgets.models.components import ComponentResult, Thinning
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.status import Readout

_MOST_TERMS = 4


def readout(result: ComponentResult, *, by_hand: bool, with_response: bool) -> Readout:
    sentence, facts = _own_scores(result) if by_hand else _rebuilt(result)
    sentences, shares = [sentence], result.response_shares
    if result.thinning:
        sentences.append(_cost(result.thinning))
    if with_response and shares is not None and shares.any():
        sentences.append(
            _(
                "PC{number}, with {variance} of the variance, explains the most of the response in this "
                "sample: {share}.",
                number=int(shares.argmax()) + 1,
                variance=text.percent(result.components.variance_ratio[shares.argmax()]),
                share=text.percent(shares.max()),
            )
        )
        if not by_hand:
            r2 = text.fixed(shares[: result.n_components].sum())
            facts.append((_("R² of the response on them, in sample"), r2))
    return Readout(sentences, facts)


def covariance_readout(result: ComponentResult) -> Readout:
    (whole,), (rebuilt,) = result.slices(np.array([result.slice_at]))
    sentence = _(
        "Where the slice crosses the diagonal lies a variance: the covariance of a place with itself."
    )
    facts = [
        *_kept_facts(result),
        (_("variance at the slice"), text.number(whole)),
        (_("of which they rebuild"), text.number(rebuilt)),
    ]
    return Readout([sentence, *([_cost(result.thinning)] if result.thinning else [])], facts)


def _kept_facts(result: ComponentResult) -> list[tuple[str, str]]:
    return [
        (_("components q"), _("{count} of {rank}", count=result.n_components, rank=result.components.rank)),
        (_("their share of the variance"), text.percent(result.kept_variance)),
    ]


def _rebuilt(result: ComponentResult) -> tuple[str, list[tuple[str, str]]]:
    count, rank, kept = result.n_components, result.components.rank, text.percent(result.kept_variance)
    if count == rank:
        sentence = _("With all the components, every smooth curve is rebuilt exactly.")
    elif count == 0:
        sentence = _("With no components, every curve is rebuilt as the mean.")
    else:
        sentence = plural(
            "{name} is rebuilt from the mean and {count} component, which holds {share} of the variance of "
            "all the curves.",
            "{name} is rebuilt from the mean and {count} components, which hold {share} of the variance of "
            "all the curves.",
            count=count,
            name=result.name,
            share=kept,
        )
    return sentence, [
        *_kept_facts(result),
        (_("RMS gap to {name}", name=result.name), text.number(0 if count == rank else result.gap)),
    ]


def _own_scores(result: ComponentResult) -> tuple[str, list[tuple[str, str]]]:
    scores = result.built_scores
    used = np.flatnonzero(scores).tolist()
    if not used:
        sentence = _("Every score is zero, so your curve is the mean.")
    elif len(used) > _MOST_TERMS:
        sentence = _("Your curve is the mean plus each component times the score that you set.")
    else:
        terms = (f"{'+' if scores[k] > 0 else '−'} {text.fixed(abs(scores[k]), 2)} × PC{k + 1}" for k in used)
        sentence = _("Your curve is the mean {terms}, in standard deviations.", terms=" ".join(terms))
    return sentence, [
        (_("components in your curve"), _("{count} of {rank}", count=len(used), rank=len(scores))),
        (_("its distance from the mean, in SD"), text.fixed(float(np.linalg.norm(scores)), 1)),
        (_("RMS gap to {name}", name=result.name), text.number(result.gap)),
    ]


def _cost(thinning: Thinning) -> str:
    return _(
        "With {points} points each, the curves are off by {error} (RMS) and the covariance by {share}, "
        "against what all the points give.",
        points=text.count(thinning.points),
        error=text.number(thinning.curve_error, 2),
        share=text.percent(thinning.covariance_error),
    )
