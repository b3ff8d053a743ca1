"""Exercises of lesson 2: penalized splines and GCV."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.knot_stepper.view import KnotStepper


def exercise_1() -> Choice:
    return Choice(
        question=_(r"You make $\lambda$ enormous. What does the fitted curve become?"),
        options=[
            Wrong(
                _("A flat line at the mean."),
                _("That would need a charge on every coefficient but the constant. Which ones are charged?"),
            ),
            Wrong(
                _("A straight line."),
                _("A penalty on bending gives that. This one charges only for the knots' coefficients."),
            ),
            Right(_("A single cubic polynomial.")),
            Wrong(
                _("A curve that passes through every point."),
                _(r"A large $\lambda$ makes the knots dear, so the curve gets stiffer, not looser."),
            ),
        ],
        praise=_("The penalty silences the knots, and leaves the cubic's four coefficients free."),
        hint=_("Set every knot's coefficient to zero. What is left?"),
        solution=_(
            r"As $\lambda$ grows, the knot coefficients are pressed towards zero. The four coefficients "
            "of the cubic cost nothing, so least squares fits them as usual."
        ),
    )


def gcv(residuals: Floats, df: float) -> float:
    n = len(residuals)
    return float(np.sum(residuals**2) / (1 - df / n) ** 2)


def exercise_2() -> Function:
    return Function(
        question=_(
            "Write `gcv(residuals, df)`. The array `residuals` has one entry for each of the $n$ points."
        ),
        answer=gcv,
        cases=[(np.array([1.0, -2.0, 3.0, -1.0]), 2.0), (np.sin(np.arange(20.0)), 6.5)],
        wrong=[
            Wrong(
                lambda residuals, df: np.sum(residuals**2) / (1 - df / len(residuals)),
                _("Square the denominator too: each residual is inflated *before* it is squared."),
            ),
            Wrong(
                lambda residuals, df: gcv(residuals, df) / len(residuals),
                _(r"Many books use that mean, and it picks the same $\lambda$. Here, use the sum."),
            ),
            Wrong(
                lambda residuals, df: np.sum(residuals) ** 2 / (1 - df / len(residuals)) ** 2,
                _("Square each residual first, then add. Otherwise they cancel."),
            ),
            Wrong(
                lambda residuals, df: np.sum(residuals**2) * (1 - df / len(residuals)) ** 2,
                _("That rewards freedom. Divide, so that more degrees of freedom raise the score."),
            ),
        ],
        praise=_(
            "A curve that uses half as many degrees of freedom as there are points has its SSE quadrupled."
        ),
        hint=_("SSE is `np.sum(residuals**2)`, and $n$ is `len(residuals)`."),
        solution=_("Add up the squared residuals, and divide by the square of the share of freedom left."),
    )


def exercise_3() -> Choice:
    return Choice(
        question=_(
            "With 10 evenly spaced knots, GCV gives the crash about 11 degrees of freedom. "
            "About how many will it give with 80 knots?"
        ),
        options=[
            Wrong("84", _("That is the number of coefficients. It would count only without a penalty.")),
            Wrong("66", _(r"That keeps the same share of the coefficients. But GCV chooses $\lambda$ anew.")),
            Wrong(
                "25", _("More knots allow more freedom. But have the data gained any shape to spend it on?")
            ),
            Right("11"),
        ],
        praise=_("The data decide how much freedom pays, and the data have not changed."),
        hint=_("GCV weighs SSE against df. The number of knots is not in its formula."),
        solution=_(
            r"Ten knots can already follow the crash. Offered more, GCV raises $\lambda$ until the curve is "
            "nearly the same as before, with nearly the same degrees of freedom."
        ),
    )


def exercise_4() -> Number:
    gaps, coefficients = 0.6 - np.array([0.4, 0.8]), np.array([50.0, -100.0])
    return Number(
        question=_(
            r"A spline is $f(x) = 1 + 50\,(x - 0.4)_+^3 - 100\,(x - 0.8)_+^3$. "
            "What is $f(0.6)$, to one decimal?"
        ),
        answer=float(1 + coefficients @ np.maximum(gaps, 0) ** 3),
        tolerance=0.05,
        wrong=[
            Wrong(
                1 + coefficients @ gaps**3,
                _("The knot at 0.8 has not begun to act at 0.6. Its term is zero there."),
            ),
            Wrong(
                1 + coefficients @ np.abs(gaps) ** 3,
                _("The small plus is not an absolute value. It turns a negative number into zero."),
            ),
            Wrong(1 + coefficients @ np.maximum(gaps, 0), _("Cube the distance from the knot.")),
            Wrong(
                coefficients @ np.maximum(gaps, 0) ** 3, _("That is the first knot's term. Add the constant.")
            ),
        ],
        praise=_("Each knot's term is silent on its left, and starts so gently that no joint shows."),
        hint=_("Which knots lie to the left of 0.6?"),
        solution=_(r"Only the first knot acts: $1 + 50 \times 0.2^3 - 100 \times 0 = 1.4$."),
    )


def exercise_5() -> Challenge:
    return Challenge(
        question=_(
            "GCV has chosen the deepest valley. Move the penalty to the bottom of the other one, "
            "and watch the fit and the true error as you go."
        ),
        start=lambda: KnotStepper(
            dataset="smooth",
            knots="fixed",
            zoom=True,
            fixed_rule=False,
            panels=["fit", "gcv"],
            controls=["lam", "best_lam"],
            prompt="",
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: model.searched,
                reply=_("You have changed the knots, and GCV's curve with them. Run the cell again."),
                example=lambda model: model.remove_knot(),
            ),
            Shortfall(
                when=lambda model: model.result.lam < 10**-5.5,
                reply=_("The other valley lies further right, beyond the low ridge."),
            ),
            Shortfall(
                when=lambda model: model.result.lam < 10**-4.75,
                reply=_("You are on the ridge. Go on a little to the right, while GCV falls."),
                example=lambda model: model.update(lam=1e-5),
            ),
            Shortfall(
                when=lambda model: model.result.lam > 10**-4.05,
                reply=_("You have passed the bottom, and GCV is climbing again. Come back to the left."),
                example=lambda model: model.update(lam=1e-3),
            ),
        ],
        answer=lambda model: model.update(lam=10**-4.4),
        praise=_(
            "GCV is only 2% higher here, yet the true error is about halved. When two valleys are nearly "
            "level, GCV cannot tell them apart: look at both fits."
        ),
        hint=_("Raise the penalty slowly. GCV rises, dips once more, then soars."),
        solution=_(
            "Set **Penalty log₁₀ λ** to −4.4. The curve has about 7 degrees of freedom there, and loses "
            "the ripples that it had in the deeper valley."
        ),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_("Why does GCV choose so rough a curve when neighbouring errors are alike?"),
        options=[
            Wrong(
                _("The errors are larger, so they pull harder on the curve."),
                _("Their standard deviation is the same as before. Only their pattern has changed."),
            ),
            Right(_("Following the errors really does help to predict a point from its neighbours.")),
            Wrong(
                _("It is caught in the wrong valley."),
                _("The dot is at the lowest point of the whole curve. The score itself misleads."),
            ),
            Wrong(
                _("There are too few knots."),
                _("The same knots served well for independent errors. More would allow a still rougher fit."),
            ),
        ],
        praise=_(
            "The data alone can hardly tell drifting errors from signal. If you know that yours drift, "
            "choose a smoother curve than GCV does, and say why."
        ),
        hint=_("Hide one point. What do its neighbours tell you about its error?"),
        solution=_(
            "GCV imitates leaving out one point at a time. If the neighbours share the hidden point's error, "
            "a curve that chases them predicts it well. GCV rewards that, however far from the truth."
        ),
    )
