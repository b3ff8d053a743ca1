"""Exercises of lesson 8: is that R² real?"""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.projection_selector.view import ProjectionSelector

_SHUFFLES = 39
_NOISE_GOAL = 0.6


def exercise_1() -> Choice:
    return Choice(
        question=_("You run the whole search on the shuffled data. What adjusted $R^2$ does it report?"),
        options=[
            Wrong(
                _("About 0: adjusted $R^2$ corrects for useless predictors."),
                _("It does for predictors fixed in advance. These were picked to fit this very $y$."),
            ),
            Right(_("Well above 0, but well below 0.9.")),
            Wrong(
                _("About 0.9 again: a search can fit anything."),
                _("Not anything. It keeps at most 10 functions for 35 stations, and real signal helps it."),
            ),
            Wrong(
                _("Below 0: each useless function is charged for."),
                _("Elimination can drop them all and score 0, so the search never has to accept less."),
            ),
        ],
        praise=_("The best of many chance fits is a good fit."),
        hint=_("A thousand people each toss ten coins. How many heads does the best of them get?"),
        solution=_(
            "One model of noise scores about 0, give or take a good deal. The search reports the best of "
            "thousands, so it lands in the upper tail every time."
        ),
    )


def exercise_2() -> Number:
    return Number(
        question=_(
            "The real score is the highest of {scores}: itself and {shuffles} shuffles. If the curves said "
            "nothing about $y$, what would be the chance of that? This is a permutation test's p-value.",
            scores=_SHUFFLES + 1,
            shuffles=_SHUFFLES,
        ),
        answer=1 / (_SHUFFLES + 1),
        tolerance=0.0002,
        wrong=[
            Wrong(0.0, _("No shuffle won, but a few shuffles cannot show that none ever would.")),
            Wrong(1 / _SHUFFLES, _("Nearly. Count the real order too: it is one of the contestants.")),
            Wrong(_SHUFFLES / (_SHUFFLES + 1), _("That is the chance that some shuffle comes first.")),
        ],
        praise=_("That is evidence of a signal. It does not say how strong the signal is."),
        hint=_("With no link between curves and $y$, the real order is just one more shuffle."),
        solution=_(
            "Each of the {scores} orders is equally likely to come first, so $p = 1/{scores}$. The test "
            "is fair because every shuffle gets the same search as the real data.",
            scores=_SHUFFLES + 1,
        ),
    )


def exercise_3() -> Choice:
    return Choice(
        question=_("Each of these is done once, on all the stations, before the folds. Which one leaks?"),
        options=[
            Wrong(
                _("Drawing the pool of random functions."),
                _("The pool is drawn without a look at the data, so it can carry nothing into a fold."),
            ),
            Wrong(
                _("Taking the logarithm of each station's precipitation."),
                _("That uses $y$, but one station at a time. No station learns anything of another."),
            ),
            Right(_("Keeping the 100 pool functions that correlate best with $y$.")),
            Wrong(
                _("Smoothing each curve with a basis and a λ fixed in advance."),
                _("Each curve is smoothed by itself and without $y$, just as a new station's would be."),
            ),
        ],
        praise=_("Screening is already a search, even if the main search then runs inside each fold."),
        hint=_("Change one held-out station's $y$. Which step could then change the model that predicts it?"),
        solution=_(
            "The correlations use every station's $y$, so the 100 survivors already suit the held-out "
            "stations. Screen anew in each fold, with the training stations alone."
        ),
    )


def averaging_gain(y: Floats, predictions: Floats) -> float:
    each = 1 - np.mean((y - predictions) ** 2, axis=1) / y.var()
    together = 1 - np.mean((y - predictions.mean(axis=0)) ** 2) / y.var()
    return float(together - each.mean())


def exercise_4() -> Function:
    def over_the_best(y: Floats, predictions: Floats) -> float:
        errors = np.mean((y - predictions) ** 2, axis=1)
        return averaging_gain(y, predictions) - float((errors.mean() - errors.min()) / y.var())

    rng = np.random.default_rng(0)
    response = rng.normal(size=20)
    return Function(
        question=_(
            "What does averaging gain? `predictions` has a row of held-out predictions of `y` for each of "
            "several models. Return the $R^2$ of their mean prediction, minus the mean of their own $R^2$."
        ),
        answer=averaging_gain,
        cases=[
            (np.array([1.0, 2.0, 3.0]), np.array([[2.0, 3.0, 4.0], [1.0, 1.0, 3.0]])),
            (response, 0.5 * response + rng.normal(0.2, 0.6, size=(5, 20))),
        ],
        wrong=[
            Wrong(
                lambda y, rows: 1 - np.mean((y - rows.mean(axis=0)) ** 2) / y.var(),
                _("That is the $R^2$ of the mean prediction. Now subtract the mean of the rows' own $R^2$."),
            ),
            Wrong(
                lambda y, rows: -averaging_gain(y, rows),
                _("Subtract the other way round: the mean prediction's score comes first."),
            ),
            Wrong(over_the_best, _("That compares with the best row, which you would not know in advance.")),
            Wrong(
                lambda y, rows: averaging_gain(y, rows) * y.var(),
                _("That is the gain in squared error. Divide by the variance of `y`."),
            ),
        ],
        praise=_("The gain is never negative, and the more the models disagree, the larger it is."),
        hint=_("`predictions.mean(axis=0)` is the mean prediction. Score it, and each row, as in lesson 5."),
        solution=_(
            "Score the mean of the rows, and subtract the mean of the rows' scores. What is left is the "
            "variance among the models' predictions, over that of `y`: averaging removes their disagreement."
        ),
    )


def exercise_5() -> Challenge:
    return Challenge(
        question=_("Here $y$ is shuffled. Push the best adjusted $R^2$ so far above 0.6 all the same."),
        start=lambda: ProjectionSelector(
            shuffle=True,
            subsets=300,
            done=300,
            panels=["models"],
            controls=["subset_size", "size", "shuffle_seed"],
            prompt="",
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: not model.shuffle,
                reply=_("Keep $y$ shuffled: the point is to fit noise."),
                example=lambda model: model.update(shuffle=False),
            ),
            Shortfall(
                when=lambda model: model.result.best_score <= _NOISE_GOAL,
                reply=lambda model: _(
                    "You have {score:.3f}. Give the search more freedom, or give luck more chances.",
                    score=model.result.best_score,
                ),
            ),
        ],
        answer=lambda model: model.update(subset_size=20, size=41, shuffle_seed=4),
        praise=_("Now read the cross-validated $R^2$ of your discovery."),
        hint=_("Larger subsets and more basis functions both give the search more ways to fit noise."),
        solution=_(
            "For instance, set **Subset size S** to 20, **Basis size** to 41 and **Shuffle's seed** to 4. "
            "Trying "
            "settings until the score pleases you is a search too, and adjusted $R^2$ charges nothing for it."
        ),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_(
            "You cross-validate 30 settings of the search and keep the best. How can you fairly estimate how "
            "well your choice will predict?"
        ),
        options=[
            Right(_("Test it on curves that had no part in the choice.")),
            Wrong(
                _("Report its score: each of the 30 was cross-validated without a leak."),
                _("Each is fair by itself, but the largest of 30 noisy scores is too high on average."),
            ),
            Wrong(
                _("Deal the same curves into new folds, and score it again."),
                _("That removes the luck of the folds, but not the luck of suiting these particular curves."),
            ),
            Wrong(
                _("Refit it on all the curves and report adjusted $R^2$."),
                _("That pays for neither search: not the one among functions, nor yours among settings."),
            ),
        ],
        praise=_("Data that helped to make a choice cannot also judge it."),
        hint=_("Your choice among the 30 is now part of the procedure."),
        solution=_(
            "Set some curves aside before you start. If there are too few for that, repeat the choice among "
            "the 30 inside each fold of an outer cross-validation. This is called *nested* cross-validation."
        ),
    )
