"""The banded algebra behind `fit_curve`, against dense twins."""

import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.linalg import toeplitz

from fdawidgets.compute.splines.posterior import banded, prior
from fdawidgets.compute.splines.posterior.jumps import Jump
from fdawidgets.compute.splines.posterior.layouts import EVEN, b_splines, layouts_for
from fdawidgets.compute.splines.posterior.model import Basis, Model
from fdawidgets.compute.splines.posterior.readings import Readings, group
from fdawidgets.compute.splines.posterior.sampler import Chains
from fdawidgets.compute.splines.posterior.summary import Summary

N, INTERVALS = 40, 12


def dense(band):
    lower = sum(np.diag(band[: len(band) - d, d], -d) for d in range(band.shape[1]))
    return lower + np.tril(lower, -1).T


@pytest.fixture
def model():
    rng, u = np.random.default_rng(0), np.linspace(0, 1, N)
    readings = Readings(u, np.sin(5 * u) + (u > 0.5) + rng.normal(0, 0.2, N), np.ones(N))
    weights = rng.uniform(0.5, 1.5, N)
    groups = group(readings, weights)
    jump = Jump(u[19:21], np.array([0.0, 1.0]))
    return Model(readings, groups, weights, [Basis(EVEN, INTERVALS, groups)], [jump])


def test_b_splines_agree_with_scipy_on_every_layout():
    u = np.append(0, np.geomspace(1e-4, 1, 50))
    for layout in layouts_for(u):
        knots = layout.knots(INTERVALS)
        first, values = b_splines(knots, u)
        expected = BSpline.design_matrix(u, knots, 3, extrapolate=True).toarray()
        np.testing.assert_allclose(
            values, expected[np.arange(len(u)), first + np.arange(4)[:, None]], atol=1e-9
        )


def test_a_matrix_without_a_factor_spoils_no_other():
    stack = np.zeros((3, 6, 5))
    stack[:, :, 0] = [[4], [-1], [9]]
    factors, failed = banded.factorize(stack)
    assert failed == [1]
    assert factors[:, 0, 0].tolist() == [2, 1, 3]


def test_scores_means_and_variances_agree_with_dense_algebra(model):
    states = np.random.default_rng(1).normal(0, 0.5, (3, prior.FIRST_JUMP + 1))
    states[:, prior.LAYOUT], states[:, prior.FIRST_JUMP], states[:, prior.CORRELATION] = 0, 1, [-1, 0.4, 0.8]
    states[:, : prior.PITCH + 1] += 1.5
    prior.bursts(states)[:, :, 0] = [1, 0, 1, 0]
    u, y, roots = model.readings.u, model.readings.y, np.sqrt(model.weights)
    splines = BSpline.design_matrix(u, model.bases[0].knots, 3, extrapolate=True).toarray()
    design = np.column_stack([splines, model.jumps[0].step(u)])
    penalties, _ = prior.penalties(states, INTERVALS, N / INTERVALS, model._stiffest)
    expected = prior.log_prior(states, N)
    for row, (state, rho) in enumerate(zip(states, prior.correlations(states), strict=True)):
        inverse = np.linalg.inv(toeplitz(rho ** np.arange(N)) / np.outer(roots, roots))
        penalty = np.pad(dense(penalties[row]), (0, 1))
        penalty[-1, -1] = model._jump_ridge
        precision = design.T @ inverse @ design + penalty
        mean = design @ np.linalg.solve(precision, design.T @ inverse @ y)
        squares = y @ inverse @ (y - mean)
        logs = np.log(np.linalg.eigvalsh(penalty)[2:]).sum() + np.linalg.slogdet(inverse)[1]
        expected[row] += (logs - np.linalg.slogdet(precision)[1] - (N - 2) * np.log(squares)) / 2

        summary = Summary(model, state[None])
        covariance = design @ np.linalg.solve(precision, design.T)
        np.testing.assert_allclose(summary.mean(u), mean, atol=1e-6)
        np.testing.assert_allclose(
            summary.variance_within(u), np.diag(covariance) * squares / (N - 2), rtol=0.04
        )
        assert summary.df == pytest.approx(np.trace(covariance @ inverse), abs=0.3)
    np.testing.assert_allclose(np.diff(model.scores(states)), np.diff(expected), atol=1e-5)


def test_a_longer_reach_gives_the_exact_correlated_fit_on_uneven_x():
    rng = np.random.default_rng(2)
    readings = Readings(np.r_[0, rng.uniform(0.1, 1, N - 2), 1], rng.normal(size=N), np.ones(N))
    groups, u = group(readings, readings.weights), readings.u
    basis = Basis(EVEN, 38, groups, reach=6)
    assert 2 < np.diff(basis.first).max() <= 6
    model = Model(readings, groups, readings.weights, [basis], [])
    state = np.zeros((1, prior.FIRST_JUMP))
    state[:, [prior.DETAIL, prior.PITCH, prior.CORRELATION]] = 2, 2, 0.8
    design = BSpline.design_matrix(u, basis.knots, 3, extrapolate=True).toarray()
    inverse = np.linalg.inv(toeplitz(0.8 ** np.arange(N)))
    penalty = dense(prior.penalties(state, 38, N / 38, model._stiffest)[0][0])
    covariance = design @ np.linalg.solve(design.T @ inverse @ design + penalty, design.T)
    summary = Summary(model, state)
    np.testing.assert_allclose(summary.mean(u), covariance @ inverse @ readings.y, atol=1e-6)
    np.testing.assert_allclose(summary.variance_within(u), np.diag(covariance) * summary.noise, rtol=0.02)


def test_without_data_the_chains_draw_from_the_prior(model, monkeypatch):
    monkeypatch.setattr(model, "scores", lambda states: prior.log_prior(states, 10_000))
    states = np.zeros((400, prior.FIRST_JUMP + 1))
    chains = Chains(model, states, np.random.default_rng(0), correlations=prior.CORRELATION_RANGE)
    for _move in range(400):
        chains.advance()
    low, high = prior.CORRELATION_RANGE
    odds = np.exp(prior._BURST_LOG_ODDS)
    assert prior.bursts(chains.states)[:, :, 0].mean() == pytest.approx(odds / (1 + odds), abs=0.03)
    assert np.mean(prior.correlations(chains.states) > 0) == pytest.approx(high / (high - low), abs=0.06)
    assert chains.states[:, prior.RINGING : prior.CORRELATION].std() == pytest.approx(1, abs=0.06)
