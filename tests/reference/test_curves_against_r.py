"""Compare with the figures that curves.R stores from R's fda, mgcv and leaps."""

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


def assert_same_best_lam(fit, best):
    assert_close(fit.gcv, best["gcv"])
    assert_close(fit.lam, best["lam"], AT_BEST_LAM)


def test_smoothing_matches_fda(case, curves):
    for expected in [*case["smoothing"]["given"], case["smoothing"]["best"]]:
        fit = curves.with_lam(expected["lam"])
        assert_close(fit.df, expected["df"])
        assert_close(fit.gcv, expected["gcv"])
        for order, values in enumerate(expected["derivatives"]):
            assert_close(fit[:3](T, order), values)
    assert_same_best_lam(curves.with_lam(None), case["smoothing"]["best"])


@pytest.mark.parametrize(("source", "bound"), [("exact", SAME_FORMULA), ("fda", FDA_INTEGRALS)])
def test_components_match_prcomp_and_fda(case, curves, source, bound):
    found, expected = compute.fpca(curves, 3), case["components"][source]
    signs = np.sign(np.sum(found.scores * expected["scores"], axis=0))
    assert_close(found.variance_ratio, expected["ratio"], bound)
    assert_close(found.scores * signs, expected["scores"], bound)
    assert_close(found.components(T) * signs[:, None], expected["functions"], bound)
