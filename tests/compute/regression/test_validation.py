from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets import compute
from fdawidgets.compute import assign_folds, cross_validate, fit_components, fit_penalized
from fdawidgets.core.messages import InputError


def test_canadas_leave_one_out_r2(canada):
    found = compute.component_path(*canada, folds=35).cv_r2
    assert_allclose(found, [0.459, 0.448, 0.576, 0.567, 0.538], atol=5e-4)


def test_each_curve_is_predicted_by_a_fit_without_its_fold(random_curves):
    curves, y = random_curves()
    result = cross_validate(fit_components, curves, y, folds=4)
    for fold in range(4):
        test = result.folds == fold
        assert test.sum() == 10
        assert_allclose(
            result.predictions[test], fit_components(curves[~test], y[~test]).predict(curves[test])
        )
    assert result.r2 == pytest.approx(1 - np.mean((y - result.predictions) ** 2) / y.var())
    assert_allclose(result.to_frame()["predicted"], result.predictions)


@pytest.mark.parametrize("seed", range(4))
def test_identical_curves_share_a_fold_whatever_the_row_order(seed):
    rng = np.random.default_rng(seed)
    copies = rng.integers(25, size=67)
    curves = compute.smooth(rng.normal(size=(25, 31))[copies], np.linspace(0, 1, 31), compute.BSplineBasis(9))
    folds = assign_folds(curves, 10, seed)
    assert len(set(zip(copies, folds, strict=True))) == len(set(copies))
    order = rng.permutation(67)
    assert_array_equal(assign_folds(curves[order], 10, seed), folds[order])
    assert (assign_folds(curves, 10, seed + 1) != folds).any()


def test_one_search_a_fold_scores_both_models_and_can_be_stopped(random_curves):
    curves, y = random_curves()
    sizes, shares = [], []

    def both(train, known):
        sizes.append(len(train))
        search = compute.select_projections(train, known, subsets=30)
        return {"final": search.final, "averaged": search.averaged}

    with compute.watch_progress(shares.append):
        first, *_between, last = compute.generate_folds(both, curves, y, folds=4)
    assert sizes == [30] * 4
    assert shares == [0, 0.25, 0.5, 0.75]
    assert np.isnan(first["final"].predictions).sum() == 30
    assert first["final"].r2 == pytest.approx(1 - np.nanmean((y - first["final"].predictions) ** 2) / y.var())
    alone = cross_validate(partial(compute.select_projections, subsets=30), curves, y, folds=4)
    assert last["averaged"].r2 == alone.r2 != last["final"].r2


@pytest.mark.parametrize(
    ("path", "fit"), [(compute.component_path, fit_components), (compute.penalized_path, fit_penalized)]
)
def test_a_path_equals_separate_fits_on_the_same_folds(random_curves, path, fit):
    curves, y = random_curves()
    found = path(curves, y, folds=5, seed=3)
    for _row, (setting, df, r2, cv_r2) in found.to_frame().iloc[[0, 4, -1]].iterrows():
        one = partial(fit, **{found.parameter: setting})
        expected = [one(curves, y).df, one(curves, y).r2, cross_validate(one, curves, y, 5, 3).r2]
        assert_allclose([df, r2, cv_r2], expected)


def test_few_curves_are_left_out_one_at_a_time(random_curves):
    curves, y = random_curves(count=5)
    for fit in (fit_components, fit_penalized, compute.select_projections):
        assert cross_validate(fit, curves, y).total == 5
    assert np.isfinite(compute.component_path(curves, y).cv_r2).all()
    assert np.isfinite(compute.penalized_path(curves, y).cv_r2).all()
    with pytest.raises(InputError, match=r"fits 4 of the 5 curves.*at most 2"):
        cross_validate(partial(fit_components, n_components=3), curves, y)
