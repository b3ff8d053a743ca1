"""Exercises of lesson 4: functional principal components."""

from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.component_explorer.view import ComponentExplorer


def exercise_1() -> Choice:
    return Choice(
        question=_("Which shape will PC1 of the Canadian temperatures have?"),
        options=[
            Wrong(
                _("The seasons: cold in winter and warm in summer."),
                _("All the stations share that, so it goes into the mean. PC1 is how they *differ*."),
            ),
            Wrong(
                _("Warmer or colder by the same amount all year."),
                _("Close, but is the gap between the Pacific coast and the Yukon the same in every month?"),
            ),
            Right(_("Warmer or colder all year, and most of all in winter.")),
            Wrong(
                _("An earlier or a later summer."),
                _("That is one way to differ, but it moves the curves by only a degree or two."),
            ),
        ],
        praise=_("A component is largest where the curves are most spread out."),
        hint=_("Is it easier to guess where in Canada you are from the temperature in January, or in July?"),
        solution=_(
            "The seasons go into the mean. What is left is mostly that some places are colder than others, "
            "and the stations lie much further apart in winter than in summer."
        ),
    )


def exercise_2() -> Number:
    deviations = np.array([6.0, 3.0, 2.0])
    share = float(deviations[0] ** 2 / np.sum(deviations**2))
    return Number(
        question=_(
            "Some other curves have just three components, whose scores have standard deviations 6, 3 and "
            "2. What share of the variance does PC1 hold? Give a fraction of 1, to two decimals."
        ),
        answer=share,
        tolerance=0.01,
        wrong=[
            Wrong(
                deviations[0] / deviations.sum(),
                _("Standard deviations do not add up, but variances do. Square them first."),
            ),
            Wrong(1 - share, _("That is the share left over for PC2 and PC3.")),
            Wrong(100 * share, _("That is a percentage. Add a % sign, or divide by 100.")),
        ],
        praise=_("Squaring favours the leader: a component can have a small share and still be easy to see."),
        hint=_("The total variance is the sum of the three scores' variances."),
        solution=_(r"$6^2 / (6^2 + 3^2 + 2^2) = 36/49 = {share:.2f}$.", share=share),
    )


def exercise_3() -> Challenge:
    widest_gap = 0.7

    def is_off(model: Any, component: int, by: float) -> bool:
        own, built = model.result.standard_scores[model.curve], model.result.built_scores
        return bool(model.result.gap >= widest_gap and abs(built[component - 1] - own[component - 1]) > by)

    return Challenge(
        question=_(
            "Build Prince Rupert from the mean. Move the **Score** sliders, which count in standard "
            "deviations, until the RMS gap is below {gap} °C.",
            gap=widest_gap,
        ),
        start=lambda: ComponentExplorer(
            curve="Pr. Rupert", n_components=0, scores=(), panels=["curves"], controls=["scores"], prompt=""
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: is_off(model, 1, by=0.15),
                reply=_("The overall level is not right yet. Move **Score 1** to where the gap is smallest."),
            ),
            Shortfall(
                when=lambda model: is_off(model, 2, by=0.3),
                reply=_("The level is good. Now match the swing from winter to summer with **Score 2**."),
                example=lambda model: model.update(scores=(1.1,)),
            ),
            Shortfall(
                when=lambda model: model.result.gap >= widest_gap,
                reply=lambda model: _(
                    "The gap is {gap:.2f} °C. Match spring and autumn with **Score 3**, then fine-tune.",
                    gap=model.result.gap,
                ),
                example=lambda model: model.update(scores=(1.1, -2.0)),
            ),
        ],
        answer=lambda model: model.update(scores=(1.1, -2.0, -1.4)),
        praise=_("A few numbers now stand for 365."),
        hint=_("Take one slider at a time, from the first, and leave it where the gap is smallest."),
        solution=_(
            "Set the first three scores to 1.1, −2.0 and −1.4: warmer than the mean, with a much smaller "
            "swing, and an early year."
        ),
    )


def exercise_4() -> Choice:
    return Choice(
        question=_(
            "PC1 holds over 98% of the variance of the spectra. What does that tell you about how well its "
            "score predicts fat?"
        ),
        options=[
            Wrong(
                _("It explains about 98% of the variance of fat."),
                _("The 98% is a share of the variance of the *spectra*. Fat had no part in working it out."),
            ),
            Wrong(
                _("It may not explain that much, but it beats every other component."),
                _("Many people expect so. Compare the bars in the widget below, then answer again."),
            ),
            Wrong(
                _("It predicts badly, because large components are mostly noise."),
                _("There is no such rule either. Try the simulated waves in the widget below."),
            ),
            Right(_("Nothing: any component could be the best predictor.")),
        ],
        praise=_("Find the best one in the widget below."),
        hint=_("Would the components change if the response were protein in place of fat?"),
        solution=_(
            "The components come from the spectra alone, and would be the same for any response. Nor does "
            "a small variance hold a predictor back: divide a score by 1,000 and its regression coefficient "
            "grows by 1,000, with the same $R^2$."
        ),
    )


def scores(values: Floats, component: Floats, step: float) -> Floats:
    centred = values - values.mean(axis=0)
    return centred @ component * step


def exercise_5() -> Function:
    rng = np.random.default_rng(0)
    return Function(
        question=_(
            "Write `scores(values, component, step)`, which returns each curve's score. `values` has a row "
            "for each curve and a column for each grid point, `component` holds the component's values at "
            "those points, and `step` is the distance between them."
        ),
        answer=scores,
        cases=[
            (np.array([[1.0, 2.0], [3.0, 8.0], [2.0, 2.0]]), np.array([1.0, 1.0]), 0.5),
            (rng.normal(5, 1, size=(4, 6)), rng.normal(size=6), 2.0),
        ],
        wrong=[
            Wrong(
                lambda values, component, step: values @ component * step,
                _("A score measures a departure from the mean. Subtract the mean curve first."),
            ),
            Wrong(
                lambda values, component, step: (values - values.mean(axis=0)) @ component,
                _("That is the sum. Multiply by `step` to make it an integral."),
            ),
            Wrong(
                lambda values, component, step: (values - values.mean()) @ component * step,
                _("`values.mean()` is a single number. The mean *curve* is `values.mean(axis=0)`."),
            ),
            Wrong(
                lambda values, component, step: (values - values.mean(axis=1)[:, None]) @ component * step,
                _("That subtracts each curve's own level. Average over the curves instead, with `axis=0`."),
            ),
        ],
        praise=_("Because the mean is subtracted, the scores of each component add up to zero."),
        hint=_("`matrix @ vector` multiplies each row by the vector, point by point, and sums it."),
        solution=_("Subtract the mean curve, multiply by the component, sum, and multiply by the step."),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_("What will that one faulty month do to the components?"),
        options=[
            Wrong(
                _("Very little: 34 good stations outvote it."),
                _("They would in a vote. But an error of over 100 °C counts by its *square*."),
            ),
            Right(_("It will become one of the leading components.")),
            Wrong(
                _("Nothing, because smoothing removes it first."),
                _("Smoothing evens out single days. A whole month is wide enough for the curve to follow."),
            ),
            Wrong(
                _("It will end up in the last components, with the rest of the noise."),
                _("The last components hold what is *small*, whether or not it is noise. This is large."),
            ),
        ],
        praise=_("The method cannot tell a fault from a climate."),
        hint=_("Compare 31 days that are 120 °C off with 365 days that are 7 °C off, in squares."),
        solution=_(
            r"The fault adds about $31 \times 120^2$, or 450,000, to the sum of squares. An ordinary station "
            r"adds about $365 \times 7^2$, or 18,000. One month thus weighs as much as some 25 stations."
        ),
    )
