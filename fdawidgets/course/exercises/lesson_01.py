"""Exercises of lesson 1: from measurements to curves."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.curve_smoother.view import CurveSmoother


def exercise_1() -> Number:
    functions, coefficients = np.array([0.1, 0.6, 0.3]), np.array([120.0, 130.0, 150.0])
    height = float(functions @ coefficients)
    return Number(
        question=_(
            "At a certain age, three basis functions have the values 0.1, 0.6 and 0.3, and all the others "
            "are zero. A child's coefficients for those three are 120, 130 and 150. How tall is the child "
            "at that age, in whole centimetres?"
        ),
        answer=height,
        tolerance=0.5,
        wrong=[
            Wrong(
                coefficients.mean(),
                _("That gives the three an equal say. Each counts by its function's value at this age."),
            ),
            Wrong(
                coefficients.sum(),
                _("That adds the bare coefficients. Multiply each by its function's value first."),
            ),
            Wrong(
                coefficients[1],
                _("That is the coefficient of the tallest bump, but its neighbours count too."),
            ),
            Wrong(height / 3, _("The curve is the sum of the three products, so do not divide by 3.")),
        ],
        praise=_("B-splines add up to 1 at every age, so the curve is a weighted mean of the coefficients."),
        hint=_("In the widget, the thick line is the sum of the thin ones. How high is each thin line here?"),
        solution=_(r"$0.1 \times 120 + 0.6 \times 130 + 0.3 \times 150 = {height:.0f}$ cm.", height=height),
    )


def exercise_2() -> Choice:
    return Choice(
        question=_("You fit the boy's heights with 11 Fourier functions. What will the curve look like?"),
        options=[
            Wrong(
                _("Much the same as with 11 B-splines."),
                _("The count is the same, but not the shapes on offer. Where does a whole cycle end?"),
            ),
            Wrong(
                _("Close to the heights, with a slight ripple."),
                _("It does ripple, but the ends are worse. Compare a sine at 0° and at 360°."),
            ),
            Right(_("It will give him the same height at age 18 as at age 1.")),
            Wrong(
                _("Flat, because waves average to zero."),
                _("Each wave averages to zero, but it still rises and falls, and so does a sum of waves."),
            ),
        ],
        praise=_("No choice of coefficients can undo what all the basis functions have in common."),
        hint=_("Each wave goes through a whole number of cycles between ages 1 and 18."),
        solution=_(
            r"Every Fourier function has $B_k(1) = B_k(18)$, so any weighted sum has $X(1) = X(18)$. "
            "More functions only make the plunge at the ends steeper."
        ),
    )


def velocities(ages: Floats, heights: Floats) -> Floats:
    return np.diff(heights) / np.diff(ages)


def exercise_3() -> Function:
    return Function(
        question=_(
            "Write `velocities(ages, heights)`, which takes two arrays and returns the speed of growth "
            "between each visit and the next, in cm a year. The visits are not evenly spaced."
        ),
        answer=velocities,
        cases=[
            (np.array([1.0, 1.5, 3.5]), np.array([76.0, 82.0, 98.0])),
            (np.array([7.0, 8.0, 8.5, 9.0, 9.25]), np.array([119.0, 124.0, 126.5, 129.0, 128.9])),
        ],
        wrong=[
            Wrong(
                lambda ages, heights: np.diff(heights),
                _("Those are centimetres a visit. Divide each by the time between its two visits."),
            ),
            Wrong(
                lambda ages, heights: np.diff(heights) / (ages[1] - ages[0]),
                _("That uses the first gap for all. Each gain in height needs its own gap in age."),
            ),
            Wrong(
                lambda ages, heights: heights / ages,
                _("That is height over age. A speed is a *change* in height over a *change* in age."),
            ),
            Wrong(
                lambda ages, heights: np.gradient(heights, ages),
                _("`np.gradient` gives a speed *at* each visit. We want one *between* each two: one fewer."),
            ),
        ],
        praise=_("Try it on `ages` and `heights`, and look for the boy's spurt among the numbers."),
        hint=_("`np.diff(a)` gives `a[1] - a[0]`, `a[2] - a[1]`, and so on."),
        solution=_("Divide each gain in height by the time that it took."),
    )


def exercise_4() -> Challenge:
    most_df, least_peak = 11, 8
    return Challenge(
        question=_(
            "Smooth away the ripples and keep the spurt: use at most {most} degrees of freedom, with a peak "
            "of at least {least} cm a year.",
            most=most_df,
            least=least_peak,
        ),
        start=lambda: CurveSmoother(
            size=20, pieces=False, panels=["fit", "first_derivative"], controls=["lam"], prompt=""
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: model.result.df > most_df,
                reply=lambda model: _(
                    "The curve still has {count:.1f} degrees of freedom. Raise the penalty.",
                    count=model.result.df,
                ),
            ),
            Shortfall(
                when=lambda model: model.result.spurt is None,
                reply=_("The curve is now so stiff that the spurt has gone. Lower the penalty."),
                example=lambda model: model.update(lam=1e-2),
            ),
            Shortfall(
                when=lambda model: model.result.spurt[1] < least_peak,
                reply=lambda model: _(
                    "The peak is down to {peak:.2f} cm a year. Lower the penalty a little.",
                    peak=model.result.spurt[1],
                ),
                example=lambda model: model.update(lam=1e-3),
            ),
        ],
        answer=lambda model: model.update(lam=10**-4.2),
        praise=_("About half of the 20 degrees of freedom carry the shape, and the rest mostly ripples."),
        hint=_("Raise the penalty until the degrees of freedom are just low enough, then read the peak."),
        solution=_(
            "Set **Penalty log₁₀ λ** to −4.2. The window is narrow: at −5 there are too many degrees of "
            "freedom, and at −3.5 the peak is too low."
        ),
    )


def exercise_5() -> Choice:
    return Choice(
        question=_("How does the mean curve's peak speed compare with a typical child's peak speed?"),
        options=[
            Wrong(
                _("It is about the same: the slope of the mean is the mean of the slopes."),
                _("That holds at each age. But the *peak* of the mean is not the mean of the peaks."),
            ),
            Right(_("It is clearly lower.")),
            Wrong(
                _("It is higher, because averaging removes noise."),
                _("Averaging does remove noise, but a mean of slopes cannot pass the mean of their peaks."),
            ),
        ],
        praise=_("The two would agree only if all the children peaked at the same age."),
        hint=_("Sketch two sharp peaks, one at age 11 and one at 14. Now sketch their average."),
        solution=_(
            "At the age where the mean curve is steepest, most children are before or past their own peak. "
            "So the mean of their speeds at that age is below the mean of their peak speeds."
        ),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_("The wild swings come before age 8, and not in the teens. Why there?"),
        options=[
            Right(_("Visits were a year apart there, so the bumps outnumber the measurements.")),
            Wrong(
                _("Small children are harder to measure."),
                _("Perhaps, but the dots are orderly. Look at how far apart they are."),
            ),
            Wrong(
                _("Growth is fastest there, and B-splines cannot follow a steep curve."),
                _("Nine B-splines followed it well. The trouble came with *more* of them."),
            ),
            Wrong(
                _("There are more coefficients than measurements in all."),
                _("There are 29 coefficients and 31 measurements. But count them between ages 2 and 8."),
            ),
        ],
        praise=_("Least squares looks only at the dots; a penalty also looks between them."),
        hint=_("The bumps are evenly spaced. Print `ages`: are the visits?"),
        solution=_(
            "With 29 B-splines a new bump starts about every eight months, while from age 2 to 8 there is "
            "one visit a year. Huge coefficients of opposite signs can then cancel at the visits and "
            "nowhere else. From age 8 the visits come twice a year, often enough to hold each bump down."
        ),
    )
