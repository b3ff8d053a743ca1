"""The problem set on lessons 6 to 8."""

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
        name="searching",
        title=_("Random projections, and judging a search"),
        introduction=_(
            "This set follows lessons 6 to 8. `data.values` has the daily temperatures of 30 weather "
            "stations, and `data.y` the logarithm of their yearly precipitation."
        ),
        data="work.sample(datasets.canadian_weather(), 30)",
        problems=[
            WidgetProblem(
                text=_(
                    "The widget has your own dimension and cap. Find the least N at which the exact chance "
                    "of at least one hit reaches your `chance`. An N within 5% of that one is right."
                ),
                given={"chance": (0.7, 0.95, 2)},
                widget="""
                    return fw.SphereSampler(
                        dimension=work.number("dimension", 4, 7),
                        angle=np.radians(work.number("angle", 20, 35)),
                        n=5, panels=["sphere", "coverage"], controls=["n"], prompt="",
                    )
                """,
                exercise="""
                    def least(model):
                        return int(compute.sample_size(model.dimension, model.angle, miss=1 - chance))

                    off = course.Shortfall(
                        when=lambda model: abs(model.n - least(model)) > 0.05 * least(model),
                        reply=lambda model: f"N = {least(model)}",
                    )
                    return course.Challenge(
                        question="", start=start, shortfalls=[off], adjustable=["n"],
                        answer=lambda model: model.update(n=least(model)),
                    )
                """,
            ),
            NumberProblem(
                text=_(
                    "Smooth the temperatures in a Fourier basis of 11 functions on `data.domain`, with no "
                    "penalty. Make a response that is pure noise: `compute.shuffled(data.y, seed=shuffle)`, "
                    "with your `shuffle`. Search for it with `compute.select_projections`, leaving its "
                    "options as they are. What adjusted R² does the `final` model reach? Give four decimals."
                ),
                given={"shuffle": (1, 9999, 0)},
                exercise="""
                    basis = compute.FourierBasis(11, data.domain)
                    curves = compute.smooth(data.values, data.grid, basis, lam=0)
                    search = compute.select_projections(curves, compute.shuffled(data.y, seed=shuffle))
                    return course.Number(question="", answer=search.final.adjusted_r2, tolerance=0.0001)
                """,
            ),
            FunctionProblem(
                text=_(
                    "A cap holds the share $\\delta$ of the sphere. Write `directions_needed(delta)`: the "
                    "least whole number of independent, uniform directions for which the chance that all "
                    "miss the cap is at most your `miss`."
                ),
                given={"miss": (0.002, 0.099, 3)},
                signature="directions_needed(delta)",
                body="return int(np.ceil(np.log(miss) / np.log(1 - delta)))",
                exercise="""
                    cases = [(0.43,), (0.037,), (0.0011,)]
                    return course.Function(question="", answer=directions_needed, cases=cases)
                """,
            ),
        ],
        judgement=Judgement(
            widget="""
                fw.ProjectionSelector(
                    my_data(), basis="fourier", size=11, panels=["search", "models"],
                    controls=["play", "done", "shuffle", "shuffle_seed"], prompt="",
                )
            """,
            text=_(
                "Run the search to its end on your stations, with the real response and with shuffled ones. "
                "A paper reports only the adjusted R² of the model that such a search chose. What would you "
                "ask its authors for, and why? Quote your own numbers."
            ),
            guide=[
                _(
                    "Quotes the adjusted and the cross-validated R², for the real response and for a "
                    "shuffled one."
                ),
                _(
                    "Explains that adjusted R² charges for the terms kept, not for all the models that were "
                    "examined."
                ),
                _(
                    "Asks for a cross-validation that repeats the search in each fold, or for a permutation "
                    "test."
                ),
            ],
        ),
    )
