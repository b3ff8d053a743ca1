"""Exercises of lesson 0: start here."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Choice, Function, Right, Wrong


def exercise_1() -> Choice:
    return Choice(
        question=_(
            "You want to predict a station's yearly precipitation from its temperature curve. You have "
            "35 stations, with 365 temperatures each. How many observations does that regression have?"
        ),
        options=[
            Wrong("365", _("Those are the points along one curve. Together they describe a single station.")),
            Right("35"),
            Wrong("35 × 365", _("That counts the temperatures. How many values of precipitation are there?")),
        ],
        praise=_("One curve is one observation. With so few, it is easy to fool yourself, as you will see."),
        hint=_("A regression has one observation for each value that it tries to predict."),
        solution=_(
            "Each station gives one curve and one yearly precipitation, so there are 35 observations."
        ),
    )


def residuals(y: Floats, fitted: Floats) -> Floats:
    return y - fitted


def exercise_2() -> Function:
    return Function(
        question=_(
            "A residual is a measurement minus the fitted value. Write `residuals(y, fitted)`, "
            "which takes two numpy arrays and returns all the residuals."
        ),
        answer=residuals,
        cases=[(np.array([3.0, 5.0]), np.array([2.0, 7.0])), (np.arange(4.0), np.full(4, 1.5))],
        wrong=[
            Wrong(
                lambda y, fitted: fitted - y,
                _("The signs are reversed. A point above the curve has a positive residual."),
            ),
            Wrong(
                lambda y, fitted: np.abs(y - fitted),
                _("Keep the signs: they tell on which side of the curve each point lies."),
            ),
        ],
        praise=_("The table at the foot of this page now shows this exercise as done."),
        hint=_("Subtracting one numpy array from another works entry by entry. You need no loop."),
        solution=_("Subtract the fitted values from the measurements."),
    )
