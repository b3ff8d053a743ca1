import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import expit

from fdawidgets import InputError, compute, datasets


@pytest.fixture(scope="module")
def growth():
    data = datasets.growth()
    return compute.smooth(data.values, data.grid, names=data.names), np.where(data.y, "girl", "boy")


def noisy_classes(random_curves, count, classes=2, seed=0):
    curves, y = random_curves(seed, count, size=5)
    y = y + np.random.default_rng(seed + 1).logistic(size=count)
    return curves, np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))


@pytest.mark.parametrize("classes", [2, 3])
def test_without_a_penalty_it_is_statsmodels_logit(random_curves, classes):
    curves, codes = noisy_classes(random_curves, 200, classes)
    age = np.random.default_rng(5).normal(40, 9, 200)
    ours = compute.fit_classifier(curves, codes, lam=0, covariates=age)
    design = sm.add_constant(np.column_stack([age, curves.coefficients @ curves.basis.gram]))
    theirs = sm.MNLogit(codes, design).fit(disp=0, tol=1e-12)
    np.testing.assert_allclose(ours.predict_proba(curves, covariates=age), theirs.predict(design), atol=1e-6)
    assert ours.df == pytest.approx(theirs.params.size, abs=1e-3)
    if classes == 2:
        np.testing.assert_allclose(
            [ours.intercept, *ours.slope.coefficients[0]], np.delete(theirs.params, 1), rtol=1e-4
        )


def test_a_given_penalty_minimises_the_deviance_plus_the_roughness(random_curves):
    curves, codes = noisy_classes(random_curves, 60)
    basis, lam = curves.basis, 1e-4
    columns = (curves.coefficients - curves.mean().coefficients) @ basis.gram
    scale = basis.length * compute.fpca(curves).variances.sum()

    def loss(weights):
        odds = weights[0] + columns @ weights[1:]
        return (
            2 * np.sum(np.logaddexp(0, odds) - codes * odds)
            + lam * scale * weights[1:] @ basis.penalty @ weights[1:]
        )

    best = minimize(loss, np.zeros(6), tol=1e-10).x
    np.testing.assert_allclose(
        compute.fit_classifier(curves, codes, lam=lam).slope.coefficients[0], best[1:], atol=1e-4
    )


def test_the_default_tells_girls_from_boys_and_finds_nothing_in_shuffled_labels(growth):
    curves, sex = growth
    real = compute.cross_validate(compute.fit_classifier, curves, sex)
    assert (real.accuracy > 0.93, real.baseline) == (True, 54 / 93)
    assert real.accuracy == np.mean(real.predictions == sex)
    assert real.log_loss == pytest.approx(
        -np.mean(np.log(np.where(sex == "girl", *real.probabilities.T[::-1])))
    )
    assert list(real.to_frame().loc["Boy 1"][:2]) == ["boy", "boy"]
    noise = compute.cross_validate(compute.fit_classifier, curves, compute.shuffled(sex))
    assert noise.r2 < 0.03
    assert noise.log_loss < 0.75


def test_probabilities_are_calibrated_on_new_curves(growth):
    curves, rng = growth[0], np.random.default_rng(0)
    height = curves(10.0)
    truth = expit((height - height.mean()) / 4)
    stated = [
        compute.fit_classifier(curves, rng.random(93) < truth).probabilities[:, 1] for _draw in range(20)
    ]
    assert np.mean(np.abs(stated - truth)) < 0.08
    assert np.polyfit(np.ravel(stated), np.tile(truth, 20), 1)[0] == pytest.approx(1, abs=0.1)


def test_the_names_of_classes_the_units_and_the_order_of_rows_do_not_matter(random_curves):
    curves, codes = noisy_classes(random_curves, 60, 3)
    fit, order = compute.fit_classifier(curves, codes), np.random.default_rng(0).permutation(60)
    other = compute.fit_classifier((curves * 1e6)[order], pd.Series(np.array(["z", "b", "a"])[codes[order]]))
    np.testing.assert_allclose(other.predict_proba(curves * 1e6)[:, ::-1], fit.probabilities, atol=1e-6)
    np.testing.assert_allclose(fit.beta([3, 4]).sum(axis=0), 0, atol=1e-12)


@pytest.mark.parametrize("lam", [None, 0, 1e-6])
def test_classes_that_separate_give_a_finite_fit(growth, lam):
    curves = growth[0]
    fit = compute.fit_classifier(curves, curves(18.0) > 172, lam=lam)
    assert fit.accuracy > 0.95
    assert np.isfinite(fit.beta([2, 9])).all()
    assert fit.log_lams[0] < np.log10(fit.with_lam(None).lam) < fit.log_lams[-1]


def test_raw_measurements_with_holes_are_classified(growth):
    values = datasets.growth().values[[0, 92]].copy()
    values[:, 3:12] = np.nan
    assert compute.fit_classifier(*growth).predict(values).tolist() == ["boy", "girl"]


def test_a_class_that_a_fold_lacks_gets_no_probability(growth):
    curves, sex = growth
    validation = compute.cross_validate(compute.fit_classifier, curves, ["alone", *sex[1:]], folds=3)
    assert validation.probabilities[0, 0] == 0
    np.testing.assert_allclose(validation.probabilities.sum(axis=1), 1)
    stated, happened, counts = validation.calibration()
    assert (stated @ counts, happened @ counts) == pytest.approx((93, 93))


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a"] * 93, "have 1 different"),
        (np.arange(93) / 7, "have 93 different"),
        ([0, 1], "2 labels for 93"),
        ([None, *"ab" * 46], "missing"),
        ([np.nan, *[0, 1] * 46], "missing"),
    ],
)
def test_unusable_labels_are_named(growth, labels, cause):
    with pytest.raises(InputError, match=cause):
        compute.fit_classifier(growth[0], labels)
