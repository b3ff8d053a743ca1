"""How well the regressions predict on the bundled curves: 10-fold R², averaged over five fold seeds."""

from functools import cache

import numpy as np
import pytest

from fdawidgets import compute, datasets

BASIS_SIZES = {"canadian_weather": 21, "tecator": 25, "gasoline": 40, "waves": 21}


def four_models(curves, y):
    search = compute.select_projections(curves, y)
    return {
        "penalized": compute.fit_penalized(curves, y),
        "components": compute.fit_components(curves, y),
        "final": search.final,
        "averaged": search.averaged,
    }


def smoothed(name):
    data = getattr(datasets, name)()
    basis = compute.BSplineBasis(BASIS_SIZES[name], (data.grid[0], data.grid[-1]))
    return compute.smooth(data.values, data.grid, basis), data.y


@cache
def held_out_r2(name):
    curves, y = smoothed(name)
    runs = [compute.cross_validate_many(four_models, curves, y, seed=seed) for seed in range(5)]
    return {model: np.mean([run[model].r2 for run in runs]) for model in runs[0]}


@pytest.mark.parametrize(("name", "least"), [("tecator", 0.94), ("gasoline", 0.96)])
def test_every_model_predicts_from_the_spectra(name, least):
    assert min(held_out_r2(name).values()) >= least


@pytest.mark.parametrize("name", BASIS_SIZES)
def test_the_averaged_model_is_no_worse_than_components(name):
    assert held_out_r2(name)["averaged"] >= held_out_r2(name)["components"]


@pytest.mark.parametrize("name", ["canadian_weather", "tecator", "gasoline"])
def test_a_search_finds_something_in_shuffled_y_and_cross_validation_does_not(name):
    curves, y = smoothed(name)
    shuffles = [np.random.default_rng(seed).permutation(y) for seed in range(3)]
    assert np.mean([compute.select_projections(curves, noise).final.adjusted_r2 for noise in shuffles]) > 0
    runs = [compute.cross_validate_many(four_models, curves, noise) for noise in shuffles]
    assert all(np.mean([run[model].r2 for run in runs]) < 0.02 for model in runs[0])
