"""Exercises of lesson 5: regression on a curve."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.regression_explorer.view import RegressionExplorer


def exercise_1() -> Number:
    spring, autumn = -0.001 * 2 * 60, 0.002 * 2 * 90
    return Number(
        question=_(
            r"Suppose that $\beta(t)$ is −0.001 on 60 days of spring, 0.002 on 90 days of autumn, and zero "
            "on all other days. A station is 2 °C warmer than the mean all year. How far above the mean of "
            "$y$ is its prediction? Give two decimals."
        ),
        answer=spring + autumn,
        tolerance=0.005,
        wrong=[
            Wrong(
                autumn - spring, _("Spring's slope is negative, so a warm spring *lowers* the prediction.")
            ),
            Wrong(autumn, _("That is autumn's area alone. Spring has one too.")),
            Wrong((spring + autumn) / 2, _("That is the area under β alone. Multiply by the 2 °C.")),
            Wrong(2 * (0.002 - 0.001), _("Each slope counts once for every day on which it applies.")),
        ],
        praise=_("The slopes look tiny because each is for one degree on one day."),
        hint=_("There are two rectangles. The area of each is slope × degrees × days."),
        solution=_(
            r"$-0.001 \times 2 \times 60 + 0.002 \times 2 \times 90 = {area:.2f}$.", area=spring + autumn
        ),
    )


def exercise_2() -> Choice:
    return Choice(
        question=_(r"You lower $\lambda$ from very large to nearly zero. What happens to the two $R^2$?"),
        options=[
            Wrong(
                _("Both keep rising."),
                _("A freer β can always fit the stations that it sees. Why should it fit one left out?"),
            ),
            Right(_("In the sample it keeps rising; cross-validated, it rises and then falls.")),
            Wrong(
                _("Both rise and then fall."),
                _("A smaller penalty leaves the fit freer to cut its residuals, so they can never grow."),
            ),
            Wrong(
                _("In the sample it keeps rising; cross-validated, it falls from the start."),
                _("A very large λ makes β flat, blind to spring and autumn. Some freedom must help."),
            ),
        ],
        praise=_("Find the turning point in the widget below."),
        hint=_("A flat β is too simple, and a wild one fits noise. Which $R^2$ can notice the second fault?"),
        solution=_(
            "The first degrees of freedom go to the real pattern, which helps everywhere. Later ones go to "
            "the noise of the stations in the fit, which helps only those stations."
        ),
    )


def cv_r2(y: Floats, predictions: Floats) -> float:
    errors = np.sum((y - predictions) ** 2)
    total = np.sum((y - y.mean()) ** 2)
    return float(1 - errors / total)


def exercise_3() -> Function:
    return Function(
        question=_(
            "Write `cv_r2(y, predictions)`, given each station's prediction from the model that left it "
            "out. It is 1 minus a ratio: the sum of squared errors over the sum of squares of `y` about its "
            "mean."
        ),
        answer=cv_r2,
        cases=[
            (np.array([1.0, 2.0, 3.0]), np.array([1.5, 2.0, 3.5])),
            (np.array([1.0, 2.0, 3.0, 6.0]), np.array([5.0, 6.0, 7.0, 9.0])),
        ],
        wrong=[
            Wrong(
                lambda y, predictions: np.corrcoef(y, predictions)[0, 1] ** 2,
                _(
                    "The squared correlation is $R^2$ only for least squares in the sample. It would give "
                    "full marks to predictions that are all 100 too high."
                ),
            ),
            Wrong(
                lambda y, predictions: 1 - np.var(y - predictions) / np.var(y),
                _("`np.var` removes the mean error, which forgives predictions that are all too high."),
            ),
            Wrong(
                lambda y, predictions: 1 - np.sum((y - predictions) ** 2) / np.sum(y**2),
                _("Subtract the mean of `y` in the denominator: guessing the mean is the model to beat."),
            ),
            Wrong(
                lambda y, predictions: 1 - cv_r2(y, predictions),
                _("That is the share left unexplained. Take it from 1."),
            ),
        ],
        praise=_("It can be negative: the model then predicts worse than the mean of $y$."),
        hint=_("`np.sum((a - b) ** 2)` is a sum of squares. You need two of them."),
        solution=_("Compare the model's squared errors with those of always guessing the mean."),
    )


def exercise_4() -> Challenge:
    goal = 0.9
    return Challenge(
        question=_(
            "Reach a cross-validated $R^2$ above {goal} with as few components as you can.", goal=goal
        ),
        start=lambda: RegressionExplorer(
            dataset="gasoline",
            method="components",
            n_components=1,
            panels=["fit", "beta"],
            controls=["n_components"],
            prompt="",
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: model.n_components == 3,
                reply=_("That is the rule of thumb's choice, and it predicts almost nothing. Go on."),
                example=lambda model: model.update(n_components=3),
            ),
            Shortfall(
                when=lambda model: (model.result.path.cv_r2[: model.n_components - 1] > goal).any(),
                reply=_("Fewer components are enough. Step back until the score drops."),
                example=lambda model: model.update(n_components=9),
            ),
            Shortfall(
                when=lambda model: model.result.cv_r2["components"] <= goal,
                reply=lambda model: _(
                    "The cross-validated $R^2$ is {score:.2f}. Add a component.",
                    score=model.result.cv_r2["components"],
                ),
            ),
        ],
        answer=lambda model: model.update(n_components=4),
        praise=_("One small component made nearly all the difference."),
        hint=_("Raise **Components q** one at a time, and watch the dots close in on the diagonal."),
        solution=_("Set **Components q** to 4. The fourth is the one that follows the octane number."),
    )


def exercise_5() -> Choice:
    return Choice(
        question=_(
            "The curves were smoothed with 5 Fourier functions, whose fastest wave has two cycles a year. "
            r"What does the new wave in $\beta$ do to the predictions?"
        ),
        options=[
            Wrong(
                _("They become about a hundred times as large."),
                _("They would if you multiplied β by 100. Here something of another *shape* is added."),
            ),
            Wrong(
                _("They all shift by the same large amount."),
                _("The wave has as much area below zero as above, so even a constant curve gains nothing."),
            ),
            Wrong(
                _("They become noisy: some far too high, some far too low."),
                _("That needs curves that contain some of this wave. What are these curves made of?"),
            ),
            Right(_("Nothing at all.")),
        ],
        praise=_("The wave is orthogonal to every one of the curves."),
        hint=_("What is the integral of the product of two waves with different whole numbers of cycles?"),
        solution=_(
            "A prediction changes by the integral of the wave times the curve. Each curve is a sum of 5 "
            "Fourier functions, and the wave times any of them integrates to zero over the year."
        ),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_("With the rest of the year the same, does a hotter July point to a drier climate?"),
        options=[
            Right(_("These fits do not settle it.")),
            Wrong(
                _("Yes: the model with the higher cross-validated $R^2$ says so."),
                _("Its lead is smaller than the change from one deal into folds to another."),
            ),
            Wrong(
                _("No: components need no penalty, so their β is the true one."),
                _("Keeping three components reins β in just as a penalty does. Its band holds zero in July."),
            ),
            Wrong(
                _("July has no effect, since the two estimates cancel."),
                _("Not knowing the sign of an effect is different from knowing that it is zero."),
            ),
        ],
        praise=_("Good predictions do not vouch for each detail of β."),
        hint=_("Do the data give a clear reason to prefer one of the two models?"),
        solution=_(
            "Two models predict about equally well and disagree about July, so the sign there comes from "
            "the method as much as from the data. Both bands hold zero there."
        ),
    )
