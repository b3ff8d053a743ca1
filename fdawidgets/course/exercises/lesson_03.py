"""Exercises of lesson 3: where should the knots go?"""

import numpy as np

from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.knot_stepper.view import KnotStepper


def exercise_1() -> Number:
    times = datasets.mcycle().x
    points, distinct, count = len(times), len(np.unique(times)), len(compute.fixed_knots(times))
    return Number(
        question=_(
            "The motorcycle crash has {points} readings, taken at {distinct} distinct times. "
            "How many knots does the fixed rule give it?",
            points=points,
            distinct=distinct,
        ),
        answer=count,
        wrong=[
            Wrong(points // 4, _("That counts every reading. A repeated time gives no new place to bend.")),
            Wrong(35, _("That is the most that the rule ever gives. These data do not reach it.")),
            Wrong(count + 1, _("Round down, not up.")),
        ],
        praise=_("You needed no acceleration to answer: the rule cannot know where the jolt is."),
        hint=_("Divide the number of distinct times by four."),
        solution=_(
            "{distinct} divided by 4 and rounded down is {count}, which is below the limit of 35.",
            distinct=distinct,
            count=count,
        ),
    )


def exercise_2() -> Challenge:
    most = 6
    return Challenge(
        question=_(
            "Beat the fixed rule with six knots. It uses 25 here; get a lower true error with six or fewer."
        ),
        start=lambda: KnotStepper(
            knots=most,
            panels=["fit", "residuals"],
            controls=["selected", "position", "add_knot", "remove_knot"],
            prompt="",
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: len(model.result.knots) > most,
                reply=_("There are more than six knots. Click a triangle to remove one."),
                example=lambda model: model.add_knot(),
            ),
            Shortfall(
                when=lambda model: (
                    not model.result.beats_fixed_rule and np.sum(np.abs(model.result.knots - 0.5) < 0.2) < 5
                ),
                reply=_("Too few knots stand on the bump or close beside it. Bring more of them in."),
            ),
            Shortfall(
                when=lambda model: not model.result.beats_fixed_rule,
                reply=lambda model: _(
                    "Your true error is {ratio:.2f} times the fixed rule's. Try one knot under the peak, "
                    "and two close together at each foot.",
                    ratio=model.result.ratio_to_fixed_rule,
                ),
                example=lambda model: model.update(by_hand=(0.32, 0.38, 0.46, 0.54, 0.62, 0.68)),
            ),
        ],
        answer=lambda model: model.update(by_hand=(0.38, 0.42, 0.5, 0.58, 0.62)),
        praise=_(
            "The gain is not in having few knots. The curve now spends its degrees of freedom on the bump, "
            "and none on the noise of the straight stretches."
        ),
        hint=_("A straight stretch needs no knots. The curve turns sharply at the peak and at its two feet."),
        solution=_(
            "Five are enough. Remove one knot, and move the others to 0.38, 0.42, 0.50, 0.58 and 0.62. "
            "The true error is then about half of the fixed rule's."
        ),
    )


def next_knot(x: Floats, y: Floats, knots: list[float], candidates: list[float]) -> float:
    fits = [compute.fit_spline(x, y, [*knots, new], lam="gcv") for new in candidates]
    return candidates[np.argmax([fit.correlation for fit in fits])]


def exercise_3() -> Function:
    x = np.linspace(0, 1, 11)
    y = np.array([0.0, 0, 1, 3, 8, 9, 4, 1, 1, 0, 1])
    bump = datasets.simulate("bump")
    candidates = [0.2, 0.37, 0.49, 0.61, 0.73]
    return Function(
        question=_(
            "Write one greedy step. `next_knot(x, y, knots, candidates)` returns the candidate that scores "
            "highest when added to the list `knots`. The score of a list of knots is "
            '`compute.fit_spline(x, y, knots, lam="gcv").correlation`.'
        ),
        answer=next_knot,
        cases=[
            (x, y, [], [0.2, 0.5, 0.8]),
            (bump.x, bump.y, [0.49], candidates),
            (bump.x, bump.y, [0.49, 0.73], candidates),
        ],
        wrong=[
            Wrong(
                lambda x, y, knots, candidates: next_knot(x, y, [], candidates),
                _("That tries each candidate alone. Keep the earlier knots in every fit."),
            ),
            Wrong(
                lambda x, y, knots, candidates: candidates.index(next_knot(x, y, knots, candidates)),
                _("That is the winner's index in the list. Return the candidate itself."),
            ),
            Wrong(
                lambda x, y, knots, candidates: min(
                    candidates, key=lambda new: compute.fit_spline(x, y, [*knots, new], lam="gcv").correlation
                ),
                _("That is the worst candidate. Unlike GCV, a correlation is better when it is higher."),
            ),
        ],
        praise=_("Call it 100 times, adding each winner to the list, and you have the paper's search."),
        hint=_(
            "`[*knots, new]` is a new list with one more knot. `np.argmax` finds the highest score's index."
        ),
        solution=_("Fit once for each candidate, without changing `knots`, and return the best."),
    )


def exercise_4() -> Choice:
    return Choice(
        question=_(
            "One fit correlates with the noisy $y$ much more highly than the true curve itself does. "
            "What does that tell you about the fit?"
        ),
        options=[
            Wrong(
                _("It is very close to the true curve."),
                _("Then its correlation would be close to the true curve's, not far above it."),
            ),
            Wrong(
                _("Nothing can beat the true curve, so there is a bug."),
                _("Join the dots, and you have a correlation of 1. The true curve misses them."),
            ),
            Right(_("It has followed the noise.")),
            Wrong(
                _("It will predict new points better than the true curve."),
                _("New points come with new errors. On average, the truth predicts them best."),
            ),
        ],
        praise=_("The highest correlation goes to the curve that joins the dots."),
        hint=_("$y$ is the true curve plus noise. What must a fit contain to resemble $y$ more closely?"),
        solution=_(
            "The true curve already accounts for everything in $y$ but the noise. A fit can correlate more "
            "highly only by copying some of that noise, which takes it away from the truth."
        ),
    )


def exercise_5() -> Number:
    digits, exponent = 16, 6
    return Number(
        question=_(
            r"Forming $X^\top X + \lambda D$ *squares* the condition number of the stacked matrix. "
            "Take a milder case than ours, where the stacked matrix has a condition number of $10^6$. "
            r"How many of the 16 digits can you count on if you invert $X^\top X + \lambda D$?"
        ),
        answer=digits - 2 * exponent,
        wrong=[
            Wrong(digits - exponent, _("That is what a condition number of $10^6$ leaves. Square it first.")),
            Wrong(2 * exponent, _("That many may be lost. How many are left?")),
            Wrong(0, _("In our case none are safe, but this one is milder. Squaring doubles the exponent.")),
        ],
        praise=_("At step 60 the exponent is 8, and doubling it leaves no digit safe."),
        hint=_("What is the square of $10^6$, as a power of ten?"),
        solution=_(
            "The square of $10^6$ is $10^{12}$, so 12 digits may be lost and 4 remain. "
            "Least squares on the stacked matrix never forms that product."
        ),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_(
            "A colleague's search puts a knot at a temperature of 800, and she concludes that titanium "
            "changes its nature there. What is the best reply?"
        ),
        options=[
            Wrong(
                _("She is right if that knot lowered the charged GCV."),
                _("That shows that a knot helps somewhere near there, not that its place is special."),
            ),
            Right(_("Other knots may give almost the same curve, so interpret the curve.")),
            Wrong(
                _("She is right if a second run finds the same knot."),
                _("The search is not random: the same data always give the same knots. New data need not."),
            ),
            Wrong(
                _("If the knots are uncertain, the whole curve is useless."),
                _("Draw again and watch the curve. It keeps its shape while the knots move."),
            ),
        ],
        praise=_(
            "Knots are scaffolding. The simulated bump has no joints at all, yet every search finds some."
        ),
        hint=_("Does the true curve in the widget have any knots?"),
        solution=_(
            "Knots gather where a cubic needs help, and their exact places depend on the noise. "
            "Ask about features of the curve, such as the place and height of its peak."
        ),
    )
