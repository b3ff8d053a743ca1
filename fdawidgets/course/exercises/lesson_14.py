"""Exercises of lesson 14: which class is it?"""

import math

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Choice, Function, Number, Right, Wrong


def exercise_1() -> Number:
    odds = math.exp(2)
    return Number(
        question=_(
            "For one child, the intercept plus the area under $\\beta(t)X(t)$ comes to 2. What probability "
            "does the model give that this is a girl, to two decimals?"
        ),
        answer=odds / (1 + odds),
        tolerance=0.006,
        wrong=[
            Wrong(2 / 3, _("That takes 2 as the odds. It is their *logarithm*.")),
            Wrong(odds, _("Those are the odds. A probability cannot pass 1.")),
            Wrong(1 / (1 + odds), _("That is the probability of a boy.")),
        ],
        praise=_("Log odds of 0 mean a toss-up, and each further unit multiplies the odds by about 2.7."),
        hint=_("The odds are $p/(1 - p) = e^2$. Solve for $p$."),
        solution=_("The odds are {odds:.2f} to 1, so $p$ is {p:.2f}.", odds=odds, p=odds / (1 + odds)),
    )


def exercise_2() -> Choice:
    return Choice(
        question=_("With almost no penalty, the model gets all 93 children right. What has it shown?"),
        options=[
            Wrong(
                _("That a growth curve always gives the sex away."),
                _("It was told the answers. Only children that it has not seen can test that."),
            ),
            Right(_("Only that β has enough freedom to separate these 93 children.")),
            Wrong(
                _("That the penalty was holding it back."),
                _("In the sample, yes. Look at what happens to the held-out score."),
            ),
        ],
        praise=_("Held out, that same fit is among the worst."),
        hint=_("Which children is that score measured on?"),
        solution=_(
            "With many coefficients and few curves, some β separates the classes. The likelihood then keeps "
            "rising as β is scaled up, so the probabilities run to 0 and 1. The penalty stops that."
        ),
    )


def log_loss(p: Floats, is_girl: Floats) -> float:
    return float(-np.mean(np.log(np.where(is_girl, p, 1 - p))))


def exercise_3() -> Function:
    return Function(
        question=_(
            "Write `log_loss(p, is_girl)`: the mean of minus the natural logarithm of the probability given "
            "to the *true* class. `p` holds each child's probability of being a girl, and `is_girl` 1 or 0."
        ),
        answer=log_loss,
        cases=[
            (np.array([0.9, 0.2, 0.6]), np.array([1, 0, 0])),
            (np.array([0.5, 0.99, 0.3, 0.7]), np.array([1, 0, 1, 1])),
        ],
        wrong=[
            Wrong(
                lambda p, is_girl: -np.mean(np.log(p)),
                _("For a boy, the probability of the true class is `1 - p`."),
            ),
            Wrong(lambda p, is_girl: -log_loss(p, is_girl), _("The sign is reversed: a loss is positive.")),
            Wrong(lambda p, is_girl: len(p) * log_loss(p, is_girl), _("That is the sum. Take the mean.")),
        ],
        praise=_("One confident mistake outweighs many hesitant successes."),
        hint=_("`np.where(is_girl, p, 1 - p)` is the probability given to the true class."),
        solution=_("Pick each true class's probability, take minus its logarithm, and average."),
    )


def exercise_4() -> Choice:
    return Choice(
        question=_(
            "A well-calibrated model gives each of ten children a probability of 0.7 of being a girl. Three "
            "turn out to be boys. What should you conclude?"
        ),
        options=[
            Wrong(
                _("It failed three times, and needs mending."),
                _("It said that about three in ten would be boys."),
            ),
            Wrong(
                _("It should have said 0.5, since it could not tell."),
                _("Then seven girls in ten would show that it was too timid."),
            ),
            Right(_("Nothing is amiss: that is just what 0.7 means.")),
        ],
        praise=_("Had all ten been girls, time after time, *that* would have been the fault."),
        hint=_("Of all the days with a 70% chance of rain, how many should be dry?"),
        solution=_(
            "A probability is judged over many cases: what is given 0.7 should happen 70% of the time."
        ),
    )


def exercise_5() -> Number:
    return Number(
        question=_(
            "One person in 50 has a disease. A classifier is advertised as 97% accurate. What accuracy, in "
            "per cent, do you get by telling everyone that they are healthy?"
        ),
        answer=98,
        wrong=[
            Wrong(50, _("That would hold if the two classes were equally common.")),
            Wrong(2, _("That is how often you would be wrong.")),
        ],
        praise=_("The advertised model is less accurate than no model, though it may still find the ill."),
        hint=_("You are wrong only about those who are ill."),
        solution=_("You are right about 49 people in 50, which is 98%. Always ask for the baseline."),
    )
