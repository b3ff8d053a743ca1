"""The problem set on lessons 1 to 3."""

from fdawidgets.core.messages import _
from fdawidgets.course.homework.problems import (
    FunctionProblem,
    Judgement,
    NumberProblem,
    ProblemSet,
    WidgetProblem,
)


def problem_set() -> ProblemSet:
    return ProblemSet(
        name="smoothing",
        title=_("Smoothing with splines"),
        introduction=_(
            "This set follows lessons 1 to 3. `data.x` and `data.y` are noisy points on a curve with a "
            "narrow bump."
        ),
        data='datasets.simulate("bump", n=120, noise=0.2, seed=work.seed)',
        problems=[
            WidgetProblem(
                text=_("Move λ until the spline's degrees of freedom are within 0.3 of your `target`."),
                given={"target": (5, 20, 1)},
                widget="""
                    return fw.KnotStepper(
                        my_data(), knots=25, steps=0, degree=3, lam=1.0, fixed_rule=False, truth=False,
                        panels=["fit", "gcv"], controls=["lam"], prompt="",
                    )
                """,
                exercise="""
                    def search(model):
                        def gap(exponent):
                            model.update(lam=10.0**exponent)
                            return abs(model.result.df - target)

                        rough = min(range(-15, 6), key=gap)
                        gap(min((rough + step / 10 for step in range(-9, 10)), key=gap))

                    # The readout rounds to one decimal.
                    off = course.Shortfall(
                        when=lambda model: abs(model.result.df - target) > 0.35,
                        reply=lambda model: f"df = {model.result.df:.2f}, target = {target}",
                    )
                    # Every setting counts, because a click in the picture changes the knots on show.
                    return course.Challenge(question="", start=start, shortfalls=[off], answer=search)
                """,
            ),
            NumberProblem(
                text=_(
                    "With `compute.fit_spline`, fit a cubic spline with no penalty and 12 knots, at $1/13, "
                    "2/13, \\dots, 12/13$. What is its value where $x$ is your `place`? Give three decimals."
                ),
                given={"place": (0.05, 0.95, 3)},
                exercise="""
                    fit = compute.fit_spline(data.x, data.y, knots=np.arange(1, 13) / 13, degree=3, lam=0)
                    return course.Number(question="", answer=fit.predict([place])[0], tolerance=0.001)
                """,
            ),
            FunctionProblem(
                text=_(
                    "GCV tends to smooth too little. One cure charges each degree of freedom $\\gamma$ "
                    "times: $n\\,\\mathrm{RSS} / (n - \\gamma\\,\\mathrm{df})^2$, where RSS is the sum of "
                    "the $n$ squared residuals. Write `charged_gcv(y, fitted, df)`, with your `gamma` as "
                    "$\\gamma$. `y` and `fitted` are numpy arrays."
                ),
                given={"gamma": (1.1, 2, 2)},
                signature="charged_gcv(y, fitted, df)",
                body="return len(y) * np.sum((y - fitted) ** 2) / (len(y) - gamma * df) ** 2",
                exercise="""
                    cases = [(data.y, data.x, 12.5), (data.y[:30], np.zeros(30), 4.0)]
                    return course.Function(question="", answer=charged_gcv, cases=cases)
                """,
            ),
        ],
        judgement=Judgement(
            widget="""
                fw.KnotStepper(
                    my_data(), method="greedy", steps=5, panels=["fit", "history", "error"],
                    controls=["play", "steps"], prompt="",
                )
            """,
            text=_(
                'The widget adds knots to your data one by one. A colleague says: "Keep adding knots while '
                'the fit to the points improves." Do you agree? Quote your own numbers, and say how you '
                "would stop if you did not know the true curve."
            ),
            guide=[
                _("Quotes the true error at two or more numbers of knots, from the student's own widget."),
                _(
                    "Explains that a closer fit to the points need not be a better curve: later knots can "
                    "fit noise."
                ),
                _(
                    "Gives a rule that needs no true curve, such as cross-validation or a GCV that charges "
                    "for knots."
                ),
            ],
        ),
    )
