"""Exercises of lesson 10: when the noise is not plain."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Choice, Function, Number, Right, Wrong


def exercise_1() -> Choice:
    return Choice(
        question=_(
            "No household has an income between 2,900 and 4,900 francs. "
            "How much does GCV care what the curve does there?"
        ),
        options=[
            Wrong(
                _("A great deal: that stretch is nearly half of the axis."),
                _("GCV adds up over the points, not along the axis. How many points lie there?"),
            ),
            Right(_("Not at all.")),
            Wrong(
                _("It prefers a straight line across the gap."),
                _("You would. But GCV's formula holds only the residuals and the degrees of freedom."),
            ),
        ],
        praise=_("A score made of residuals is blind wherever there are no points. Look at the curve too."),
        hint=_("GCV is made of SSE, df and $n$. Where along $x$ is each measured?"),
        solution=_(
            "SSE and df both depend on the curve only at the data. Two curves that agree there, and used the "
            "same freedom, have the same GCV, whatever they do in between."
        ),
    )


def exercise_2() -> Number:
    quiet, loud = 40, 200
    return Number(
        question=_(
            "Say that the noise has a standard deviation of 40 francs among poor households, and of 200 "
            "among rich ones. How many rich households would you have to average, to know their level as "
            "precisely as one poor household tells you its own?"
        ),
        answer=(loud / quiet) ** 2,
        wrong=[
            Wrong(loud / quiet, _("Averaging five divides the standard deviation only by $\\sqrt{5}$.")),
            Wrong((quiet / loud) ** 2, _("That is a rich household's weight. How many add up to one?")),
        ],
        praise=_("So a point's weight is one over its *variance*."),
        hint=_("The mean of $n$ independent readings has the standard deviation $\\sigma/\\sqrt{n}$."),
        solution=_("$200/\\sqrt{n} = 40$ gives $\\sqrt{n} = 5$, so $n = 25$."),
    )


def exercise_3() -> Choice:
    return Choice(
        question=_("On your own data, the recommended fit sets one point aside. What do you do next?"),
        options=[
            Wrong(
                _("Delete it: the fit has shown that it is a mistake."),
                _("The fit shows only that it is unlike its neighbours. A discovery looks the same."),
            ),
            Wrong(
                _("Nothing: the fit has dealt with it."),
                _("The curve is safe from it. But your reader does not know that a point was left out."),
            ),
            Right(_("Look it up in the records, and report that it was set aside.")),
            Wrong(
                _("Use the textbook fit, which treats all points alike."),
                _("It does not: a point ten times as far off costs a hundred times as much."),
            ),
        ],
        praise=_("A method can find an odd point. Only the records can say why it is odd."),
        hint=_("Can the numbers alone tell a slip of the pen from a brief, real event?"),
        solution=_(
            "If it is a slip, mend it. If it is real, it may matter more than the curve. "
            "Either way, say what you did."
        ),
    )


def neighbour_correlation(residuals: Floats) -> float:
    return float(np.sum(residuals[1:] * residuals[:-1]) / np.sum(residuals**2))


def exercise_4() -> Function:
    return Function(
        question=_(
            "Write `neighbour_correlation(residuals)`. The residuals are in order of $x$, with a mean of "
            "zero. Multiply each by the next, add up these products, and divide by the sum of all the "
            "squared residuals."
        ),
        answer=neighbour_correlation,
        cases=[(np.array([2.0, 1.0, -1.0, -2.0]),), (np.array([1.0, -3.0, 2.0, -1.0, 1.0]),)],
        wrong=[
            Wrong(
                lambda residuals: np.sum(residuals[1:] * residuals[:-1]),
                _("That depends on the units of $y$. Divide by the sum of squares."),
            ),
            Wrong(
                lambda residuals: np.sum(residuals * np.roll(residuals, 1)) / np.sum(residuals**2),
                _("That also pairs the last with the first, which are not neighbours."),
            ),
            Wrong(
                lambda residuals: np.corrcoef(residuals[1:], residuals[:-1])[0, 1],
                _("Close, for a long series. But divide by the sum of *all* the squares, as asked."),
            ),
        ],
        praise=_("Give it the residuals of a stiff curve. A loose one has already swallowed the pattern."),
        hint=_("`residuals[:-1]` is all but the last, and `residuals[1:]` all but the first."),
        solution=_("Shift the array by one place, and multiply it with itself."),
    )


def exercise_5() -> Choice:
    return Choice(
        question=_(
            "We hide a few of the lake's years, picked at random, and predict them from the rest. "
            "Which curve will miss them by less?"
        ),
        options=[
            Right(_("The wiggly one.")),
            Wrong(
                _("The smooth one, because wiggles are overfitting."),
                _("Chasing independent errors never helps. But these errors are shared with the neighbours."),
            ),
            Wrong(
                _("Neither: hidden points are a fair test of any curve."),
                _("They are fair only if the points that remain know nothing of their errors."),
            ),
        ],
        praise=_("The year was hidden, but its error was not: the years on either side still carry it."),
        hint=_("The lake was low in 1933 and in 1935. What is your guess for 1934?"),
        solution=_(
            "A hidden year nearly always has its neighbours in view, and they are high or low with it. "
            "A curve that follows them predicts it well, without knowing anything more about the trend."
        ),
    )


def exercise_6() -> Number:
    n, correlation = 98, 0.8
    worth = n * (1 - correlation) / (1 + correlation)
    return Number(
        question=_(
            "For finding a level, how many independent readings are the lake's 98 years worth, if "
            "$\\rho = 0.8$? Give a whole number."
        ),
        answer=round(worth),
        tolerance=0.5,
        wrong=[
            Wrong(round(n * (1 - correlation)), _("Divide by $1 + \\rho$ too.")),
            Wrong(round(n * n / worth), _("Upside down: readings that repeat each other are worth less.")),
        ],
        praise=_("A ninth of the readings makes a band three times as wide."),
        hint=_("Use the last formula above."),
        solution=_("$98 \\times 0.2 / 1.8$ is about 11."),
    )
