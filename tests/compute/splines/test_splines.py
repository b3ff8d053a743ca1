import numpy as np
import pandas as pd
import pytest

from fdawidgets import datasets
from fdawidgets.compute import KnotSearch, fit_curve, fit_spline, fixed_knots
from fdawidgets.core.messages import InputError


def wave(n=100, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    return x, np.sin(9 * x) + rng.normal(0, 0.2, n)


def textbook(x, y, knots, degree, lam):
    """Return the fitted values and df of the textbook basis, by QR of the augmented design."""
    u, places = (x - x.min()) / np.ptp(x), (np.asarray(knots) - x.min()) / np.ptp(x)
    design = np.hstack([np.vander(u, degree + 1), np.maximum(u[:, None] - places, 0) ** degree])
    q = np.linalg.qr(np.vstack([design, np.sqrt(lam) * np.eye(design.shape[1])[degree + 1 :]]))[0][: len(x)]
    return q @ (q.T @ y), (q**2).sum()


@pytest.mark.parametrize(("lam", "df", "gcv"), [(1e-3, 5.3362927, 174737.712), (1e-6, 9.7541252, 76538.4214)])
def test_mcycle_at_a_given_lam(lam, df, gcv):
    data = datasets.mcycle()
    fit = fit_spline(data.x, data.y, lam=lam)
    assert (fit.df, fit.gcv) == pytest.approx((df, gcv), rel=1e-7)


def test_mcycle_by_gcv():
    data = datasets.mcycle()
    fit = fit_spline(data.x, data.y)
    assert (len(fit.knots), fit.knots[0], fit.knots[-1]) == pytest.approx((23, 7.24, 52.336))
    assert (fit.lam, fit.df) == pytest.approx((2.71e-7, 11.128), rel=2e-3)
    assert fit.gcv == pytest.approx(74774.90, abs=0.01)
    assert not fit.gcv_curve.at_end


@pytest.mark.parametrize("n", [7, 41, 1000])
def test_fixed_rule(n):
    x = wave(n)[0]
    count = min(n // 4, 35)
    assert fixed_knots(np.tile(x, 2)) == pytest.approx(np.quantile(x, np.arange(2, count + 2) / (count + 2)))


SPREADS = {
    "random": lambda x: x,
    "ties": lambda x: np.round(x, 1),
    "gap": lambda x: np.where(x < 0.5, x / 5, x),
    "clusters": lambda x: np.round(x, 1) + 1e-9 * x,
    "skewed": lambda x: x**8,
}


@pytest.mark.parametrize("n", [60, 2000, 25_000])
@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("spread", SPREADS)
def test_agrees_with_the_textbook(n, degree, spread):
    x, y = wave(n, seed=degree)
    x = SPREADS[spread](x)
    knots = [0.05, 0.2, 0.3, 0.3, 0.3, 0.35, 0.5, 0.62]
    fit = fit_spline(x, y, knots, degree, lam=1e-6)
    fitted, df = textbook(x, y, knots, degree, 1e-6)
    sse = ((y - fitted) ** 2).sum()
    np.testing.assert_allclose(fit.fitted, fitted, atol=1e-8)
    np.testing.assert_allclose(fit.residuals, y - fitted, atol=1e-8)
    assert (fit.df, fit.gcv) == pytest.approx((df, sse / (1 - df / n) ** 2), rel=1e-8)
    assert fit.charged_gcv == pytest.approx(sse / (1 - (df + 2 * 6) / n) ** 2, rel=1e-8)
    assert fit.correlation == pytest.approx(np.corrcoef(y, fitted)[0, 1], rel=1e-9)


@pytest.mark.parametrize("far", [-1e4, 1e4])
def test_one_far_point_does_not_blur_the_rest(far):
    x, y = wave(300)
    fit = fit_spline(np.append(x, far), np.append(y, 0))
    assert np.mean((fit.fitted[:-1] - np.sin(9 * x)) ** 2) < 0.005


@pytest.mark.parametrize(("scale", "shift"), [(1e4, 0), (1e-6, 0), (1, 1.7e9)])
def test_units_of_x(scale, shift):
    x, y = np.arange(100.0), np.sin(np.arange(100) / 9) + wave()[1] / 5
    fit, moved = fit_spline(x, y), fit_spline(x * scale + shift, y)
    np.testing.assert_allclose(moved.fitted, fit.fitted, atol=1e-7)
    np.testing.assert_allclose((moved.knots - shift) / scale, fit.knots, atol=1e-6)
    assert (moved.df, moved.lam) == pytest.approx((fit.df, fit.lam), rel=1e-6)


@pytest.mark.parametrize(("scale", "shift"), [(1e6, 0), (1e-4, 0.7072)])
def test_units_of_y(scale, shift):
    x, y = wave()
    assert fit_spline(x, y * scale + shift).df == pytest.approx(fit_spline(x, y).df, rel=1e-7)


def test_rows_come_back_in_input_order():
    x, y = wave()
    order = np.argsort(x)
    np.testing.assert_allclose(
        fit_spline(x, y).fitted[order], fit_spline(x[order], y[order]).fitted, atol=1e-8
    )


@pytest.mark.parametrize("n", [20, 500])
def test_ties_around_a_line(n):
    x = np.repeat(np.arange(float(n)), 2)
    np.testing.assert_allclose(fit_spline(x, x + np.tile([-1, 1], n)).fitted, x, atol=1e-9)


@pytest.mark.parametrize("n", [5, 50, pytest.param(30_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("cubic", [[0], [0.1], [2, -1, 0, 5]])
def test_exact_polynomials(n, cubic):
    x = wave(n)[0]
    fit = fit_spline(x, np.polyval(cubic, x))
    grid = np.linspace(x.min(), x.max(), 7)
    np.testing.assert_allclose(fit.predict(grid), np.polyval(cubic, grid), atol=1e-9)
    assert np.isfinite([fit.df, fit.gcv, fit.lam, fit.correlation, *fit.band()[0]]).all()
    assert fit.gcv_curve.at_end


def test_gcv_finds_a_minimum_far_below_the_spectrum():
    x, noise = wave()
    fit = fit_spline(x, np.abs(x - 0.5) + 1e-4 * noise, [0.5], degree=1)
    assert not fit.gcv_curve.at_end
    assert fit.sigma < 1e-4


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_tangent_continues_past_the_data(degree):
    x, y = wave()
    fit = fit_spline(x, y, [0.3, 0.7], degree, "gcv")
    for end, away in [(x.min(), -1), (x.max(), 1)]:
        slope = (fit.predict(end) - fit.predict(end - away * 1e-7)) / (away * 1e-7)
        past = end + away * np.array([0.1, 0.5, 3])
        assert fit.predict(past) == pytest.approx(fit.predict(end) + slope * (past - end), rel=1e-4)
        assert fit.predict(past, 1) == pytest.approx(slope, rel=1e-4)
        assert not fit.predict(past, 2).any()
        assert (np.diff(fit.standard_errors(past)) > 0).all()


def test_other_lam_and_other_knots_equal_a_fresh_fit():
    x, y = wave()
    fit = fit_spline(x, y)
    np.testing.assert_array_equal(fit.with_lam(0.01).fitted, fit_spline(x, y, lam=0.01).fitted)
    np.testing.assert_array_equal(fit.with_knots([0.6, 0.2]).fitted, fit_spline(x, y, [0.2, 0.6]).fitted)
    assert fit.with_lam(0.01).with_lam(None).lam == fit.lam
    assert fit.gcv <= fit.gcv_curve.gcv.min()


def test_the_band_holds_the_fit_and_the_recommended_band():
    x, y = wave()
    fit, (least, most) = fit_spline(x, y, lam=10), fit_curve(x, y).band(level=0.9)
    lower, upper = fit.band(level=0.9)
    assert (lower <= np.minimum(fit.fitted, least)).all()
    assert (upper >= np.maximum(fit.fitted, most)).all()
    assert (np.isclose(lower, least) | np.isclose(upper, most)).all()
    assert (fit.prediction_interval(level=0.9)[1] > upper).all()


def test_splines_of_the_same_points_share_one_posterior():
    fit = fit_spline(*wave())
    assert fit.points.recommended is None
    assert fit.with_lam(1)._recommended is fit.with_knots(3)._recommended


def test_a_whole_number_of_knots_is_a_count():
    x, y = np.arange(101.0), wave(101)[1]
    search = KnotSearch(x, y)
    for fit in (fit_spline(x, y, 4), fit_spline(x, y).with_knots(4), search.fit(4), search.start(4).fit):
        assert fit.knots == pytest.approx([20, 40, 60, 80])
    assert fit_spline(x, y, [4]).knots.tolist() == [4]


def test_a_fit_says_how_its_lam_was_chosen():
    fit = fit_spline(*wave())
    assert [each.chosen_by for each in (fit, fit.with_lam(1), fit.with_lam(1).with_lam("gcv"))] == [
        "gcv",
        "hand",
        "gcv",
    ]
    assert fit_spline(*wave(), lam=1).with_lam(None).lam == fit.lam


def test_containers():
    x = np.random.default_rng(0).permutation(40)
    y = x**2 % 17
    expected = fit_spline(x.astype(float), y.astype(float)).fitted
    for wrap in (list, np.array, lambda values: values[:, None], lambda values: pd.Series(values, index=x)):
        given = wrap(x), wrap(y)
        np.testing.assert_array_equal(fit_spline(*given).fitted, expected)
        np.testing.assert_array_equal(np.ravel(given), np.ravel([x, y]))


def test_frame_and_repr():
    x, y = wave()
    fit = fit_spline(x, y)
    np.testing.assert_array_equal(
        fit.to_frame()[["x", "y", "fitted", "residual"]].T, [x, y, fit.fitted, y - fit.fitted]
    )
    assert repr(fit).startswith("SplineFit(n=100, degree=3, knots=25, λ=")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [0, 1, np.nan, 3, 4, 5]}, r"y\[2\] is nan"),
        ({"x": [0, 1, 2, 3, np.inf, 5]}, r"x\[4\] is inf"),
        ({"y": [1, 2]}, "length 6 and y has length 2"),
        ({"x": [], "y": []}, "it has 0"),
        ({"x": [1] * 6}, "it has 1"),
        ({"x": [0, 0, 1, 1, 2, 2]}, "x has 3 distinct values; a cubic spline needs at least 5"),
        ({"x": [0, 0, 1, 1, 2, 2], "degree": 2}, "quadratic"),
        ({"knots": [5]}, "range of x, 0 to 5"),
        ({"knots": [2, -1]}, "knot at -1"),
        ({"knots": np.linspace(1, 4, 501)}, "limit is 500"),
        ({"knots": [1.5, 2.5, 3.5], "lam": 0}, "fewer knots"),
        ({"degree": 4}, "at most 3"),
        ({"lam": "best"}, "choose one of 'gcv'"),
        ({"knots": "even"}, "choose one of 'fixed'"),
        ({"knots": 501}, "at most 500"),
        ({"lam": -1}, "lam is -1"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(InputError, match=message):
        fit_spline(**{"x": range(6), "y": [0, 1, 0, 2, 0, 3]} | change)
