"""The problem set on lessons 1 and 4."""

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
        name="components",
        title=_("Curves and their principal components"),
        introduction=_(
            "This set follows lessons 1 and 4. `data.values` has the heights of 60 children, a row each, at "
            "the ages in `data.grid`."
        ),
        data="work.sample(datasets.growth(), 60)",
        problems=[
            WidgetProblem(
                text=_(
                    "Pick the curve whose number is your `child`. Rebuild it from as few components as will "
                    "bring the root mean square gap below your `limit`, in cm."
                ),
                given={"child": (2, 60, 0), "limit": (0.3, 0.9, 2)},
                widget="""
                    return fw.ComponentExplorer(
                        my_data(), basis="bspline", size=12, smoothing=0, curve=0, n_components=0,
                        panels=["scores", "curves"], controls=["curve", "n_components"], prompt="",
                    )
                """,
                exercise="""
                    basis = compute.make_basis("bspline", 12, data.grid)
                    curves = compute.smooth(data.values, data.grid, basis, lam=0)
                    rebuild, row = compute.fpca(curves).rebuild, child - 1
                    gaps = np.ravel([compute.rms_gap(curves[[row]], rebuild(k)[[row]]) for k in range(13)])
                    # A gap that the readout rounds to the limit may go either way.
                    fewest = [int(np.argmax(gaps < limit + margin)) for margin in (0, -0.001, 0.001)]
                    off = course.Shortfall(
                        when=lambda model: model.curve != row or model.n_components not in fewest,
                        reply=f"child = {child}, n_components = {fewest[0]}",
                    )
                    return course.Challenge(
                        question="", start=start, shortfalls=[off], adjustable=["curve", "n_components"],
                        answer=lambda model: model.update(curve=row, n_components=fewest[0]),
                    )
                """,
            ),
            NumberProblem(
                text=_(
                    "With `compute.smooth`, smooth the heights in a basis of 12 cubic B-splines on "
                    "`data.domain`, with no penalty. Find the components with `compute.fpca`. Leaving out "
                    "its sign, what is the first score of the child in your `row`, counted from 0? Give two "
                    "decimals."
                ),
                given={"row": (0, 59, 0)},
                exercise="""
                    basis = compute.BSplineBasis(12, data.domain)
                    scores = compute.fpca(compute.smooth(data.values, data.grid, basis, lam=0)).scores
                    return course.Number(question="", answer=abs(scores[row, 0]), tolerance=0.01)
                """,
            ),
            FunctionProblem(
                text=_(
                    "Write `components_needed(variances)`. It takes a numpy array of the components' "
                    "variances, largest first, and returns the least number of components that hold at "
                    "least your `share` of their total."
                ),
                given={"share": (0.8, 0.99, 3)},
                signature="components_needed(variances)",
                body="return int(np.argmax(np.cumsum(variances) >= share * np.sum(variances))) + 1",
                exercise="""
                    cases = [(7 * rate ** np.arange(3000.0),) for rate in (0.003, 0.61, 0.997)]
                    return course.Function(question="", answer=components_needed, cases=cases)
                """,
            ),
        ],
        judgement=Judgement(
            widget="""
                fw.ComponentExplorer(my_data(), panels=["modes", "scree"], controls=["component"], prompt="")
            """,
            text=_(
                "Say in plain words what the first two components of your children describe. The response, "
                "`data.y`, is the child's sex. A colleague who wants to predict it keeps only the first "
                'component, "because it holds most of the variance". Is that sound? Quote your own '
                "numbers."
            ),
            guide=[
                _("Reads the first component as overall height, and quotes its share of the variance."),
                _(
                    "Describes the second by the ages at which it raises and lowers the curve, whatever its "
                    "sign."
                ),
                _("Says that components are found without the response, so a small one may predict it best."),
            ],
        ),
    )
