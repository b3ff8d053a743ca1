"""The problem set on lesson 5."""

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
        name="regression",
        title=_("Predicting a number from a curve"),
        introduction=_(
            "This set follows lessons 4 and 5. `data.values` has the spectra of 45 samples of gasoline, at "
            "the wavelengths in `data.grid`. `data.y` has their octane numbers."
        ),
        data="work.sample(datasets.gasoline(), 45)",
        problems=[
            WidgetProblem(
                text=_(
                    "Set the seed of the folds to your `fold_seed`. Then find a number of components whose "
                    "cross-validated R² is within 0.005 of the highest."
                ),
                given={"fold_seed": (1, 999, 0)},
                widget="""
                    return fw.RegressionExplorer(
                        my_data(), method="components", n_components=1, basis="bspline", size=20, smoothing=0,
                        folds=5, fold_seed=0, panels=["r2", "beta"],
                        controls=["fold_seed", "n_components"], prompt="",
                    )
                """,
                exercise="""
                    def search(model):
                        model.update(fold_seed=fold_seed)
                        path = model.result.path
                        model.update(n_components=int(path.settings[np.nanargmax(path.cv_r2)]))

                    def loss(model):
                        return np.nanmax(model.result.path.cv_r2) - model.result.cv_r2["components"]

                    other_folds = course.Shortfall(
                        when=lambda model: model.fold_seed != fold_seed, reply=f"fold_seed = {fold_seed}"
                    )
                    # The readout rounds to three decimals.
                    off = course.Shortfall(
                        when=lambda model: loss(model) > 0.006, reply=lambda model: f"ΔR² = {loss(model):.3f}"
                    )
                    return course.Challenge(
                        question="", start=start, shortfalls=[other_folds, off],
                        adjustable=["fold_seed", "n_components"], answer=search,
                    )
                """,
            ),
            NumberProblem(
                text=_(
                    "Smooth the spectra in a basis of 20 cubic B-splines on `data.domain`, with no penalty. "
                    "With `compute.fit_components`, regress octane on 4 components, using only the first 35 "
                    "samples. What octane number does that model predict for the sample in your `row`, "
                    "counted from 0? Give three decimals."
                ),
                given={"row": (35, 44, 0)},
                exercise="""
                    basis = compute.BSplineBasis(20, data.domain)
                    curves = compute.smooth(data.values, data.grid, basis, lam=0)
                    model = compute.fit_components(curves[:35], data.y[:35], 4)
                    return course.Number(question="", answer=model.predict(curves)[row], tolerance=0.001)
                """,
            ),
            FunctionProblem(
                text=_(
                    "A prediction is an area. Write `partial_area(t, beta, curve)`, the part of $\\int "
                    "\\beta(t) X(t)\\,dt$ that comes from wavelengths of at least your `cut`. The arguments "
                    "are numpy arrays of one length. Apply the trapezoid rule, `np.trapezoid`, to the "
                    "points with `t >= cut`."
                ),
                given={"cut": (950, 1600, 0)},
                signature="partial_area(t, beta, curve)",
                body="return np.trapezoid((beta * curve)[t >= cut], t[t >= cut])",
                exercise="""
                    grids = np.arange(900.0, 1701), np.arange(900.0, 1701, 4)
                    cases = [(t, 2 + np.sin(t / 50), t / 1000) for t in grids]
                    return course.Function(question="", answer=partial_area, cases=cases)
                """,
            ),
        ],
        judgement=Judgement(
            widget="""
                fw.RegressionExplorer(
                    my_data(), panels=["beta", "r2"], controls=["method", "lam", "n_components"], prompt=""
                )
            """,
            text=_(
                "Compare the penalized model with one on components. A chemist points at the highest peak "
                'of $\\beta(t)$ and says: "That wavelength is what raises octane." What do your data '
                "support, and what do they leave open?"
            ),
            guide=[
                _(
                    "Compares the models by their cross-validated R², not by R² in the sample, and quotes "
                    "both figures."
                ),
                _("Says where the two estimates of β(t) agree or differ, or what the band allows."),
                _(
                    "Says that wavelengths vary together, so a peak helps to predict but does not show a "
                    "cause."
                ),
            ],
        ),
    )
