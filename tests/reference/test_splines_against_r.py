"""The penalized spline against mgcv; splines.R made the figures."""

import json
from pathlib import Path

import numpy as np
import pytest

from fdawidgets.compute import fit_spline

CASES = json.loads(Path(__file__).with_name("splines.json").read_text())["cases"]


def assert_agrees(fit, new_x, expected):
    assert (fit.df, fit.gcv, fit.sigma) == pytest.approx(
        [expected[name] for name in ("df", "gcv", "sigma")], rel=1e-6
    )
    np.testing.assert_allclose(fit.fitted, expected["fitted"], rtol=0, atol=1e-6)
    # At the two outer places, which lie past the data, mgcv continues the end pieces and we a line.
    inside = slice(1, -1) if fit.degree > 1 else slice(None)
    np.testing.assert_allclose(fit.predict(new_x)[inside], expected["predicted"][inside], rtol=0, atol=1e-6)
    np.testing.assert_allclose(fit.standard_errors(new_x)[inside], expected["se"][inside], rtol=1e-6)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_at_given_lams(case):
    for expected in case["given"]:
        fit = fit_spline(case["x"], case["y"], degree=case["degree"], lam=expected["lam"])
        assert fit.knots == pytest.approx(case["knots"], rel=1e-9)
        assert_agrees(fit, case["new_x"], expected)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_at_the_gcv_minimum(case):
    fit = fit_spline(case["x"], case["y"], "fixed", case["degree"], "gcv")
    assert fit.lam == pytest.approx(case["best"]["lam"], rel=1e-5)  # GCV is flat at its minimum
    assert_agrees(fit, case["new_x"], case["best"])
