"""Compare the regressions with the figures that curves.R stores from R's fda, mgcv and leaps."""

import json
from pathlib import Path

import numpy as np
import pytest

from fdawidgets import compute

REFERENCE = json.loads(Path(__file__).with_name("curves.json").read_text())
T = REFERENCE["new_t"]
SAME_FORMULA = 1e-6
# GCV is flat at its minimum, so λ is known to fewer digits than the score.
AT_BEST_LAM = 1e-5
# pca.fd and fRegress integrate with inprod, which stops at a relative change of 1e-4.
FDA_INTEGRALS = 1e-3


def assert_close(found, expected, bound=SAME_FORMULA):
    np.testing.assert_allclose(found, expected, rtol=0, atol=bound * np.abs(expected).max(initial=0))


def make_basis(spec):
    kinds = {"fourier": compute.FourierBasis, "bspline": compute.BSplineBasis}
    return kinds[spec["kind"]](spec["size"], REFERENCE["domain"])


@pytest.fixture(params=REFERENCE["cases"])
def case(request):
    return REFERENCE["cases"][request.param]


@pytest.fixture
def curves(case):
    sample = REFERENCE["samples"][case["sample"]]
    return compute.smooth(sample["values"], sample["grid"], make_basis(case["basis"]), lam=1e-5)


@pytest.fixture
def y(case):
    return REFERENCE["samples"][case["sample"]]["y"]


def assert_same_best_lam(fit, best):
    assert_close(fit.gcv, best["gcv"])
    assert_close(fit.lam, best["lam"], AT_BEST_LAM)


def test_regression_on_components_matches_lm(case, curves, y):
    model = compute.fit_components(curves, y, 3)
    assert_close(model.adjusted_r2, case["components"]["adjusted_r2"])
    assert_close(model.beta(T), case["components"]["beta"])


@pytest.mark.parametrize("which", [0, 1], ids=["fourier beta", "bspline beta"])
def test_penalized_regression_matches_mgcv_and_fda(case, curves, y, which):
    reference = case["penalized"][which]
    best = compute.fit_penalized(curves, y, make_basis(reference["basis"]), "gcv")
    assert_same_best_lam(best, reference["best"])
    for expected in [*reference["given"], reference["best"]]:
        model = best.with_lam(expected["lam"])
        for name in ("df", "gcv", "intercept", "fitted"):
            assert_close(getattr(model, name), expected[name])
        assert_close(model.beta(T), expected["beta"])
        assert_close(model.standard_errors(T), expected["se"])
    model = best.with_lam(reference["fda"]["lam"])
    assert_close(model.df, reference["fda"]["df"], FDA_INTEGRALS)
    assert_close(model.beta(T), reference["fda"]["beta"], FDA_INTEGRALS)


def test_both_eliminations_match_leaps_and_lm(case, curves, y):
    expected = case["elimination"]
    functions = compute.smooth(expected["functions"], np.linspace(2, 8.9, 12), curves.basis, lam=0)
    projections = curves.inner(functions)

    path = compute.eliminate(projections, y)
    models = [np.flatnonzero(model).tolist() for model in expected["models"]]
    assert [sorted(path.dropped[-size:]) for size in range(1, 7)] == models
    assert_close(path.adjusted_r2[-2::-1], expected["adjusted_r2"])
    assert path.kept.tolist() == models[np.argmax(expected["adjusted_r2"])]

    path = compute.eliminate(projections, y, rule="significance")
    assert path.kept.tolist() == expected["significant"]
    assert_close(path.p_values[: path.chosen], expected["p_values"])
