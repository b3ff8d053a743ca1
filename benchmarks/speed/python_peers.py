"""The peers in Python. Each imports and prepares, which is not timed, and returns the call to time."""

from collections.abc import Callable
from types import SimpleNamespace as Data
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats

Call = Callable[[], Any]


def statsmodels_search(data: Data) -> Call:
    from statsmodels.api import OLS

    def best_adjusted_r2(subset: Floats) -> float:
        design = np.column_stack([np.ones(len(data.y)), data.coefficients @ data.functions[subset].T])
        best = 0.0
        while design.shape[1] > 1:
            fit = OLS(data.y, design, hasconst=True).fit()
            best = max(best, fit.rsquared_adj)
            design = np.delete(design, 1 + np.abs(fit.tvalues[1:]).argmin(), axis=1)
        return best

    return lambda: [best_adjusted_r2(subset) for subset in data.members]


def _skfda_roughness(lam: float = 1.0) -> Any:
    from skfda.misc.operators import LinearDifferentialOperator
    from skfda.misc.regularization import L2Regularization

    return L2Regularization(LinearDifferentialOperator(2), regularization_parameter=lam)


def _skfda_curves(data: Data) -> Any:
    from skfda.representation.basis import FDataBasis, FourierBasis

    return FDataBasis(FourierBasis((0, 1), data.size), data.coefficients)


def skfda_smooth(data: Data) -> Call:
    from skfda import FDataGrid
    from skfda.preprocessing.smoothing import BasisSmoother, validation
    from skfda.representation.basis import FourierBasis

    measured = FDataGrid(data.values, data.grid)

    def call() -> Floats:
        smoother = BasisSmoother(FourierBasis((0, 1), data.size), regularization=_skfda_roughness())
        scoring = validation.LinearSmootherGeneralizedCVScorer()
        search = validation.SmoothingParameterSearch(smoother, data.lams, scoring=scoring).fit(measured)
        return search.best_estimator_.set_params(return_basis=True).transform(measured).coefficients

    return call


def skfda_least_squares(data: Data) -> Call:
    from skfda import FDataGrid
    from skfda.representation.basis import BSplineBasis

    measured = FDataGrid(data.values, data.grid)
    return lambda: measured.to_basis(BSplineBasis((0, 1), data.size)).coefficients


def scipy_least_squares(data: Data) -> Call:
    from scipy.interpolate import make_lsq_spline

    knots = np.pad(np.linspace(0, 1, data.size - 2), 3, mode="edge")
    return lambda: make_lsq_spline(data.grid, data.values.T, knots).c.T


def skfda_components(data: Data) -> Call:
    from skfda.preprocessing.dim_reduction import FPCA

    curves = _skfda_curves(data)

    def call() -> Floats:
        components = FPCA(data.count)
        components.fit_transform(curves)
        return components.explained_variance_ratio_

    return call


def skfda_component_regression(data: Data) -> Call:
    from skfda.ml.regression import FPCARegression

    curves = _skfda_curves(data)
    return lambda: FPCARegression(data.count).fit(curves, data.y).predict(curves)


def skfda_penalized(data: Data) -> Call:
    from skfda.ml.regression import LinearRegression

    curves, roughness = _skfda_curves(data), _skfda_roughness(data.lam)
    return lambda: LinearRegression(regularization=roughness).fit(curves, data.y).predict(curves)


def pygam_spline(data: Data) -> Call:
    from pygam import LinearGAM, s

    x = data.x[:, None]
    return lambda: LinearGAM(s(0, n_splines=data.size)).gridsearch(x, data.y, progress=False).predict(x)


def scipy_spline(data: Data) -> Call:
    from scipy.interpolate import make_smoothing_spline

    # Its search for λ depends on the units of x, and on [0, 1] it fails at n = 10,000.
    x = 100 * data.x
    return lambda: make_smoothing_spline(x, data.y)(x)


def statsmodels_spline(data: Data) -> Call:
    from statsmodels.gam.api import BSplines, GLMGam

    def call() -> Floats:
        splines, ones = BSplines(data.x, df=[data.size], degree=[3]), np.ones((len(data.x), 1))
        model = GLMGam(data.y, ones, smoother=splines)
        model.fit()  # the search needs a first fit's scale
        alpha = model.select_penweight(
            "gcv", start_params=np.array([1e-4]), method="nm", xtol=0.05, disp=False
        )[0]
        return GLMGam(data.y, ones, smoother=splines, alpha=alpha).fit().fittedvalues

    return call


def scipy_adaptive(data: Data) -> Call:
    """FITPACK adds knots until the residuals reach a given size, here that of neighbours' differences."""
    from scipy.interpolate import splev, splrep

    return lambda: splev(data.x, splrep(data.x, data.y, s=np.sum(np.diff(data.y) ** 2) / 2))


def published_greedy(data: Data) -> Call:
    """The paper's procedure in numpy: solve eq. 3 for each candidate at each λ."""
    x, y, n = data.x, data.y, len(data.x)

    def correlation(knots: list[float]) -> float:
        design = np.column_stack([np.vander(x, 4), np.maximum(x[:, None] - knots, 0) ** 3])
        gram, penalty = design.T @ design, np.diag([0.0] * 4 + [1.0] * len(knots))
        sides = np.column_stack([design.T @ y, gram])
        best = (np.inf, y)
        for lam in data.lams:
            solved = np.linalg.solve(gram + lam * penalty, sides)
            fitted = design @ solved[:, 0]
            gcv = np.sum((y - fitted) ** 2) / (1 - np.trace(solved[:, 1:]) / n) ** 2
            if gcv < best[0]:
                best = (gcv, fitted)
        return np.corrcoef(best[1], y)[0, 1]

    def call() -> list[float]:
        knots: list[float] = []
        for _step in range(data.steps):
            scores = [correlation([*knots, candidate]) for candidate in data.candidates]
            knots.append(data.candidates[np.argmax(scores)])
        return scores

    return call
