from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets import compute, datasets
from fdawidgets.compute import (
    BSplineBasis,
    Curves,
    assign_folds,
    cross_validate,
    fit_components,
    fit_penalized,
)
from fdawidgets.compute.regression import folds as folds_module
from fdawidgets.core.messages import InputError


def scans(seed, *, times=3, noise=1e-4, two_valued=False):
    """Scan 20 spectra several times each; y is noise, one value a spectrum."""
    data, rng = datasets.gasoline(), np.random.default_rng(seed)
    specimen = rng.permutation(np.repeat(np.arange(20), times))
    values = data.values[rng.permutation(60)[specimen]] + noise * rng.normal(size=(len(specimen), 401))
    y = np.arange(20.0) % 2 if two_valued else rng.normal(size=20)
    return compute.smooth(values, data.grid, BSplineBasis(40, data.domain)), y[specimen], specimen


def splitter(pairs):
    return SimpleNamespace(split=lambda x, y, groups: iter(pairs))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [{}, {"noise": 2e-3}, {"two_valued": True}, {"times": 12}, {"times": [1] * 16 + [3] * 4}],
    ids=str,
)
def test_scans_of_one_specimen_share_a_fold(seed, options):
    curves, y, specimen = scans(seed, **options)
    folds = assign_folds(curves, 1000, y=y)
    assert len(set(zip(folds, specimen, strict=True))) == len(set(folds)) == 20
    assert_array_equal(assign_folds(curves[::-1], 1000, y=y[::-1]), folds[::-1])


@pytest.mark.parametrize("fit", [fit_penalized, fit_components, compute.select_projections])
def test_repeated_scans_of_noise_do_not_validate(fit):
    assert cross_validate(fit, *scans(0)[:2]).r2 < 0.1


def test_repeats_do_not_fool_the_choice_of_a_fit():
    curves, y, specimen = scans(0)
    once = np.unique(specimen, return_index=True)[1]
    assert fit_penalized(curves, y, lam="gcv").df > 15
    assert fit_penalized(curves, y).df == pytest.approx(fit_penalized(curves[once], y[once]).df, rel=0.05)
    assert fit_components(curves, y).n_components == fit_components(curves[once], y[once]).n_components


@pytest.mark.parametrize("load", [datasets.canadian_weather, datasets.gasoline, datasets.tecator])
@pytest.mark.parametrize("levels", [2, 5, 12])
def test_different_curves_with_a_rounded_response_stay_apart(load, levels):
    data = load()
    curves = compute.smooth(data.values, data.grid, BSplineBasis(20, data.domain))
    y = np.argsort(np.argsort(data.y)) * levels // len(curves)
    assert len(set(assign_folds(curves, 1000, y=y))) >= 0.97 * len(curves)


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_tight_classes_are_not_repeats(classes):
    rng, y = np.random.default_rng(0), np.arange(60) % classes
    curves = Curves(BSplineBasis(9), 20 * rng.normal(size=(classes, 9))[y] + rng.normal(size=(60, 9)))
    assert len(set(assign_folds(curves, 1000, y=y))) == 60


def test_groups_arrays_and_splitters_give_the_same_folds(random_curves):
    curves, y = random_curves()
    groups = pd.Series(list("abcde") * 8)
    pairs = [(np.flatnonzero(groups != name), np.flatnonzero(groups == name)) for name in "abcde"]
    by_groups = cross_validate(fit_penalized, curves, y, groups=groups)
    for folds in (groups, np.arange(40) % 5 + 1, splitter(pairs)):
        assert_allclose(cross_validate(fit_penalized, curves, y, folds).predictions, by_groups.predictions)
    assert by_groups.mse == pytest.approx(np.mean((y - by_groups.predictions) ** 2))


def test_a_splitter_may_fit_only_the_past(random_curves):
    curves, y = random_curves()
    forward = splitter([(np.arange(stop), np.arange(stop, stop + 10)) for stop in (20, 30)])
    found = cross_validate(lambda *data: fit_components(*data, 2), curves, y, forward)
    assert np.isnan(found.predictions[:20]).all()
    assert_allclose(found.predictions[20:30], fit_components(curves[:20], y[:20], 2).predict(curves[20:30]))
    assert compute.component_path(curves, y, folds=forward).cv_r2[1] == pytest.approx(found.r2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"groups": [1] * 40}, "at least 2"),
        ({"groups": [1, 2]}, "must match"),
        ({"groups": ["a", None] * 20}, "Row 2 has no value"),
        ({"folds": np.arange(40) % 2, "groups": np.arange(40) // 2}, "split a group"),
        ({"folds": splitter([(np.arange(30), np.arange(30, 40))] * 2)}, "more than once"),
        ({"folds": "ten"}, "whole number"),
        ({"blocks": True}, "need points"),
    ],
)
def test_bad_folds_are_refused(random_curves, options, cause):
    with pytest.raises(InputError, match=cause):
        cross_validate(fit_penalized, *random_curves(), **options)


def test_folds_that_would_take_minutes_are_refused(random_curves, monkeypatch):
    monkeypatch.setattr(folds_module, "_MOST_WORK", 20 * 40 * 9)
    with pytest.raises(InputError, match="at most 20"):
        cross_validate(fit_penalized, *random_curves(), folds=40)


@pytest.mark.parametrize("blocks", [False, True])
def test_points_are_held_out_at_random_or_in_blocks_by_number_or_date(blocks):
    rng = np.random.default_rng(0)
    x = rng.permutation(80)
    y = np.sin(x / 12) + 0.1 * rng.normal(size=80)
    found = cross_validate(compute.fit_spline, x, y, 4, blocks=blocks)
    test = found.folds == 1
    assert_allclose(found.predictions[test], compute.fit_spline(x[~test], y[~test]).predict(x[test]))
    assert (test.sum(), np.ptp(x[test]) == 19) == (20, blocks)
    dates = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(x, "D"))
    assert_allclose(
        cross_validate(compute.fit_spline, dates, y, 4, blocks=blocks).predictions, found.predictions, 1e-5
    )
