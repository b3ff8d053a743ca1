"""Exercises of lesson 11: covariance, and curves with holes."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.component_explorer.view import ComponentExplorer


def exercise_1() -> Choice:
    return Choice(
        question=_("Which says more about a girl's height at 18: her height at 8, or her height at 12?"),
        options=[
            Wrong(
                _("Her height at 12, since it is four years nearer."),
                _("Nearer is usually better. But what else, besides her build, makes a girl tall at 12?"),
            ),
            Right(_("Her height at 8.")),
            Wrong(
                _("Neither says much: the spurt reshuffles everyone."),
                _("It reshuffles them for a few years. Once all have had it, the old order largely returns."),
            ),
        ],
        praise=_("The covariance knows things that distance in time does not."),
        hint=_("Think of two girls who will end up equally tall. One has her spurt at 10, the other at 13."),
        solution=_(
            "At 12 a girl may be tall because she will be tall, or because her spurt came early. At 8 "
            "hardly any spurt has begun, so height is the cleaner sign."
        ),
    )


def exercise_2() -> Number:
    early_mean, late_mean, variance, covariance, height = 129, 166, 30, 27, 139
    guess = late_mean + covariance / variance * (height - early_mean)
    return Number(
        question=_(
            "In another study, girls average 129 cm at age 8 and 166 cm at 18. The variance at 8 is 30, and "
            "the covariance of the two ages is 27. A girl is 139 cm at 8. What do you expect at 18, in cm?"
        ),
        answer=guess,
        tolerance=0.3,
        wrong=[
            Wrong(late_mean, _("That is the guess for a girl of whom we know nothing. This one is tall.")),
            Wrong(
                late_mean + height - early_mean,
                _("That carries over all of her lead. Scale it by the covariance over the variance."),
            ),
            Wrong(
                late_mean + variance / covariance * (height - early_mean),
                _("The ratio is upside down. Divide by the variance at the age that you know."),
            ),
        ],
        praise=_("That is a regression line, with the covariance over the variance as its slope."),
        hint=_("How far is she above the mean at 8? How much of that carries over?"),
        solution=_(r"$166 + \frac{{27}}{{30}}\,(139 - 129) = {guess:.0f}$ cm.", guess=guess),
    )


def fill_in(mean: Floats, covariance: Floats, j: int, value: float) -> Floats:
    return mean + covariance[j] / covariance[j, j] * (value - mean[j])


def exercise_3() -> Function:
    covariance = np.array([[4.0, 3.0, 1.0], [3.0, 9.0, 6.0], [1.0, 6.0, 16.0]])
    return Function(
        question=_(
            "Write `fill_in(mean, covariance, j, value)`, which returns the whole expected curve, given "
            "that it has `value` at grid point number `j`. `mean` has a number for each grid point, and "
            "`covariance` a row and a column for each."
        ),
        answer=fill_in,
        cases=[
            (np.array([10.0, 20.0, 30.0]), covariance, 0, 12.0),
            (np.array([5.0, 1.0, 2.0]), covariance, 1, -2.0),
        ],
        wrong=[
            Wrong(
                lambda mean, covariance, j, value: mean + value - mean[j],
                _("That shifts the whole curve alike. Each point should move by its own slope."),
            ),
            Wrong(
                lambda mean, covariance, j, value: mean + covariance[j] * (value - mean[j]),
                _("Divide by the variance at the known point, `covariance[j, j]`."),
            ),
            Wrong(
                lambda mean, covariance, j, value: mean + covariance[j] / covariance[j, j] * value,
                _("What carries over is the lead over the mean, `value - mean[j]`."),
            ),
            Wrong(
                lambda mean, covariance, j, value: covariance[j] / covariance[j, j] * (value - mean[j]),
                _("That is the expected departure from the mean. Add the mean."),
            ),
        ],
        praise=_("The departure from the mean is a slice of the covariance, scaled to meet the measurement."),
        hint=_("Do the last exercise for every point at once. The slice is `covariance[j]`."),
        solution=_("Add to the mean the slice at `j`, over the variance at `j`, times the lead at `j`."),
    )


def exercise_4() -> Challenge:
    most_error, most_points = 1, 10
    return Challenge(
        question=_(
            "Measuring is dear. Keep as few days of each station as you can, with the curves off by less "
            "than {error} °C.",
            error=most_error,
        ),
        start=lambda: ComponentExplorer(
            curve="Winnipeg", n_components=4, panels=["curves", "scores"], controls=["points"], prompt=""
        ),
        adjustable=["points"],
        shortfalls=[
            Shortfall(
                when=lambda model: model.points is None or model.points > most_points,
                reply=_("Fewer days will do. Lower **Points a curve**."),
            ),
            Shortfall(
                when=lambda model: model.result.thinning.curve_error >= most_error,
                reply=lambda model: _(
                    "The curves are off by {error:.2f} °C. Keep a few more days.",
                    error=model.result.thinning.curve_error,
                ),
                example=lambda model: model.update(points=3),
            ),
        ],
        answer=lambda model: model.update(points=9),
        praise=_("About one day in forty is enough, because the stations differ in only a few ways."),
        hint=_("The sentence under the pictures says how far off the curves are. Start from 2, and go up."),
        solution=_("Set **Points a curve** to 9. Another draw of the days might need one or two more."),
    )


def exercise_5() -> Choice:
    return Choice(
        question=_(
            "You fill in every station from two days. How do the filled-in curves compare with the real ones?"
        ),
        options=[
            Wrong(
                _("They are more spread out, because each has an error added."),
                _("That is so for raw measurements. But what do you guess of a curve when you know nothing?"),
            ),
            Wrong(
                _("They are just as spread out, since the guesses are right on average."),
                _("Guessing the mean for every station is right on average too, and has no spread at all."),
            ),
            Right(_("They are less spread out: each is pulled towards the mean.")),
        ],
        praise=_("So filled-in values must not be treated as if they had been measured."),
        hint=_("Go to the extreme: fill in each station from no days at all."),
        solution=_(
            "A conditional mean departs from the mean only as far as the measurements give it reason to. The "
            "real variance is that of the guesses plus that of their errors."
        ),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_("Every reading below −10 °C is lost. What happens to the filled-in winters?"),
        options=[
            Wrong(
                _("They are about right, since four readings in five remain."),
                _("We did well with far fewer. What matters is *which* readings are lost."),
            ),
            Right(_("They are too warm, and the bands miss too often.")),
            Wrong(
                _("They are too warm, but the bands widen enough to cover the truth."),
                _("The bands are learnt from the same readings, and none of those shows a hard winter."),
            ),
            Wrong(
                _("They are too cold, because a hole is a sign of frost."),
                _("You know that, but the method does not. It takes a hole to say nothing."),
            ),
        ],
        praise=_("No method can tell from the remaining numbers why the others are missing. You must ask."),
        hint=_("Which stations are left to teach the method what January is like?"),
        solution=_(
            "January is learnt from the mild stations alone. The method assumes that a value is not missing "
            "*because* of what it would have been, and here that is the very reason."
        ),
    )
