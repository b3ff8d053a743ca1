"""Warps from the whole curves: a mixed model, fitted by scoring. docs/methods-alignment.md derives it."""

from __future__ import annotations

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.functional.alignment_warps import Warps, blocks, read_at
from fdawidgets.core.checks import Floats

_WAVES = 12
_MOST_ROUNDS = 40
_SETTLED = 2e-4
_FIRST_FLEXIBILITY = 0.3
_LONGEST_STEP = 0.03
_LEAST_NOISE = 0.01
_POOLED_CURVES = 2
_CLEAR_WAVE, _CLEAR_SLOPE = 4, 2.5
# Correlations with a typical curve.
_OVERLAPPING, _ALIKE = 0.5, 0.85
_RESTART_ROUNDS = (5, 10, 15)


class Clock:
    """An even grid, the sinusoids in which misfits are judged, and warps with log h′ a sum of the slowest.

    A warp's first parameter shifts it, which only a periodic warp can do.
    """

    def __init__(self, detail: int, periodic: bool) -> None:
        self.periodic, points = periodic, 2 * detail
        self.t = (np.arange(points) + 0.5) / points
        order = np.arange(1, detail + 1)
        cycles = (order + 1) // 2 if periodic else order
        rates = np.pi * cycles * (1 + periodic)
        angles = np.outer(rates, self.t) + (order % 2 * np.pi / 2 * periodic)[:, None]
        self.waves, self.wave_slopes = 2**0.5 * np.cos(angles), -(2**0.5) * rates[:, None] * np.sin(angles)
        self.analysis = self.waves.T / points
        self.modes = np.vstack([np.zeros(points), self.waves[:_WAVES]])
        shares = 1.0 / cycles[:_WAVES] ** 2
        self.usual_variances = np.append(0.05, shares / shares.sum())
        near = np.maximum(3 - np.abs(order - order[:, None]), 0)
        self.pooling = near / near.sum(axis=0)

    def warps(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Return the warps and their slopes on the grid."""
        slopes = np.exp(parameters @ self.modes)
        slopes /= slopes.mean(axis=1, keepdims=True)
        places = self.integral(slopes)
        if self.periodic:
            places += parameters[:, :1] + 0.5 - places.mean(axis=1, keepdims=True)
        return places, slopes

    def moves(self, places: Floats, slopes: Floats) -> Floats:
        """Return the (curves, parameters, points) derivatives of the warps."""
        bends = slopes[:, None] * self.modes
        moves = self.integral(bends) - bends.mean(axis=2, keepdims=True) * places[:, None]
        if self.periodic:
            moves -= moves.mean(axis=2, keepdims=True)
            moves[:, 0] = 1
        return moves

    def integral(self, values: Floats) -> Floats:
        return (np.cumsum(values, axis=-1) - values / 2) / len(self.t)


class Shape(NamedTuple):
    """The mean, cut into its rises and falls. Each curve has a size of its own for each."""

    run_slopes: Floats  # (runs, points)
    runs: Floats  # (runs, waves)
    rest: Floats  # (waves,), what the runs leave of the mean


def generate_warps(
    table: Floats, detail: int, periodic: bool, flexibility: float | None
) -> Generator[float, None, tuple[Warps, float]]:
    """Yield the share done, and return the warps of the curves in `table`, and their flexibility."""
    clock, count = Clock(detail, periodic), len(table)
    variances = clock.usual_variances * (_FIRST_FLEXIBILITY if flexibility is None else flexibility) ** 2
    if flexibility == 0:
        return _centred(clock, np.zeros((count, len(variances)))), 0.0
    parameters = _rough_start(clock, table)
    if flexibility is None:
        variances += parameters.var(axis=0)
    weights, paces, last_steps = np.ones(count), np.ones(count), np.zeros_like(parameters)
    noise = None
    for done in range(_MOST_ROUNDS):
        places, slopes = clock.warps(parameters)
        spectra = read_at(table, places, periodic) @ clock.analysis
        shape = _shared_shape(clock, spectra, weights, guarded=flexibility is None)
        if shape is None:
            return _centred(clock, 0 * parameters), 0.0
        if noise is None:
            noise = np.full(detail, spectra.var(axis=0).mean())
        scores = []
        for rows in blocks(count):
            yield (done + rows.start / count) / _MOST_ROUNDS
            state = parameters[rows], places[rows], slopes[rows], spectra[rows], weights[rows]
            scores.append(_score(clock, shape, noise, variances, *state))
        steps, reach, learnt, misfits, room = map(np.concatenate, zip(*scores, strict=True))
        # A curve that overshoots slows down.
        paces = np.minimum(paces * np.where(np.vecdot(steps, last_steps) < 0, 0.5, 1.3), 1)
        last_steps = steps * np.minimum(paces, _LONGEST_STEP / (reach + 1e-12))[:, None]
        parameters += last_steps
        parameters -= parameters.mean(axis=0)
        noise, weights = _misfit_variances(clock, misfits, room, weights)
        if flexibility is None and done >= 2:
            variances = _warp_variances(clock, parameters, learnt)
        restarted = done in _RESTART_ROUNDS and _restart(clock, table, parameters, variances, weights)
        if done > 4 and not restarted and np.mean(reach * paces) < _SETTLED:
            break
    found = float(np.sqrt(variances[1:].sum())) if flexibility is None else flexibility
    return _centred(clock, parameters), found


def _rough_start(clock: Clock, table: Floats) -> Floats:
    """Return one shift or bend a curve, for features too far apart to overlap, if that makes curves alike."""
    trials = np.zeros((81, len(clock.modes)))
    which, most = (0, 0.5) if clock.periodic else (1, 1.0)
    trials[:, which] = np.linspace(-most, most, len(trials))
    still, places = len(trials) // 2, clock.warps(trials)[0][None]
    few = _outlines(clock, table[:: -(-len(table) // 20)], places)
    typical = few[np.argmax((few @ few[:, still].T).max(axis=1).sum(axis=0)), still]
    likeness = np.concatenate(
        [_outlines(clock, table[rows], places) @ typical for rows in blocks(len(table))]
    )
    best, unmoved = likeness.max(axis=1), likeness[:, still]
    # Of nearly equal matches, such as the cycles of a wave, the nearest is meant.
    nearest = np.argmax(likeness - 0.3 * np.abs(trials[:, which] / most), axis=1)
    if unmoved.min() > _OVERLAPPING or np.median(np.sort(best)[:-1]) < _ALIKE:
        return 0 * trials[nearest]
    chosen = trials[nearest]
    if clock.periodic:
        middle = np.angle(np.exp(2j * np.pi * chosen[:, 0]).sum()) / (2 * np.pi)
        chosen[:, 0] = (chosen[:, 0] - middle + 0.5) % 1
    return chosen - chosen.mean(axis=0)


def _restart(clock: Clock, table: Floats, parameters: Floats, variances: Floats, weights: Floats) -> bool:
    """Give a new start to ill-fitting curves that have caught the wrong peak. Return whether any had."""
    trials = np.zeros((7**3, len(variances)))
    slowest = np.arange(3) + (not clock.periodic)
    trials[:, slowest] = (np.indices((7, 7, 7)).reshape(3, -1).T - 3) * 0.8 * np.sqrt(variances[slowest])
    present = _outlines(clock, table, clock.warps(parameters)[0][:, None])[:, 0]
    mean, places = weights @ present, clock.warps(trials)[0][None]
    mean /= np.linalg.norm(mean) + 1e-12
    moved = False
    for row in np.flatnonzero(weights < 0.5):
        unlikeness = 1 - _outlines(clock, table[[row]], places)[0] @ mean
        if unlikeness.min() < min((1 - present[row] @ mean) / 2, 1 - _OVERLAPPING):
            parameters[row], moved = trials[unlikeness.argmin()], True
    return moved


def _outlines(clock: Clock, table: Floats, places: Floats) -> Floats:
    """Return curves at (curves or 1, trials, points) places, scaled so that products are correlations."""
    values = read_at(table, places.reshape(len(places), -1), clock.periodic).reshape(-1, *places.shape[1:])
    values -= values.mean(axis=2, keepdims=True)
    return values / (np.sqrt(np.vecdot(values, values))[..., None] + 1e-12)


def _shared_shape(clock: Clock, spectra: Floats, weights: Floats, *, guarded: bool) -> Shape | None:
    """Return the mean's shape, or None if it has none. A `guarded` one lacks what noise could have made."""
    shares = weights / weights.sum()
    mean = shares @ spectra
    slope = mean @ clock.wave_slopes
    if guarded:
        count = len(spectra)
        errors = (spectra - mean) * shares[:, None] * np.sqrt((count + 3) / (count - 1))
        doubt = _CLEAR_WAVE * (errors**2).sum(axis=0) @ clock.pooling
        kept = np.maximum(1 - doubt / (mean**2 @ clock.pooling + 1e-30), 0)
        slope = (kept * mean) @ clock.wave_slopes
        doubt = _CLEAR_SLOPE**2 * (((kept * errors) @ clock.wave_slopes) ** 2).sum(axis=0)
        slope *= np.maximum(1 - doubt / (slope**2 + 1e-30), 0)
    sloping = np.flatnonzero(np.abs(slope) > 1e-9 + 0.01 * np.abs(slope).max())
    if not len(sloping):
        return None
    run_of = np.cumsum(np.append(0, np.diff(np.sign(slope[sloping])) != 0))
    run_slopes = np.zeros((run_of[-1] + 1, len(slope)))
    run_slopes[run_of, sloping] = slope[sloping]
    runs = clock.integral(run_slopes) @ clock.analysis
    return Shape(run_slopes, runs, mean - runs.sum(axis=0))


def _score(
    clock: Clock,
    shape: Shape,
    noise: Floats,
    variances: Floats,
    parameters: Floats,
    places: Floats,
    slopes: Floats,
    spectra: Floats,
    weights: Floats,
) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Take one scoring step. Only the shared slopes steer it, so a curve's own noise cannot.

    Return the steps, how far each moves its warp, the share of each parameter that the data determine, and
    for each wave the squared misfit and the degrees of freedom that it has left.
    """
    scale = 1 / np.sqrt(noise + 1e-12)
    runs, targets = shape.runs * scale, (spectra - shape.rest) * scale
    to_sizes = np.linalg.pinv(runs, rcond=1e-6)
    sizes, unexplained = targets @ to_sizes, np.eye(len(noise)) - to_sizes @ runs
    whole = shape.runs.sum(axis=0)
    overall = np.maximum((spectra - shape.rest) @ whole / (whole @ whole), 0)[:, None]
    steering = (np.clip(sizes, overall / 2, overall * 2) @ shape.run_slopes) / slopes
    moves = clock.moves(places, slopes)
    effects = (moves * steering[:, None]).reshape(-1, len(clock.t)) @ (clock.analysis * scale @ unexplained)
    effects, misfits = effects.reshape(*parameters.shape, -1), targets @ unexplained
    weighted = effects * weights[:, None, None]
    covariances = np.linalg.inv(weighted @ effects.mT + np.diag(1 / variances))
    pull = (weighted @ misfits[..., None])[..., 0] + parameters / variances
    steps = -(covariances @ pull[..., None]).mT
    reach = np.sqrt(np.mean((steps @ moves)[:, 0] ** 2, axis=1))
    learnt = 1 - np.diagonal(covariances, axis1=1, axis2=2) / variances
    room = np.diag(unexplained) - np.einsum("npk,npk->nk", covariances @ weighted, effects)
    return steps[:, 0], reach, learnt, (misfits + (steps @ effects)[:, 0]) ** 2 * noise, room


def _misfit_variances(clock: Clock, misfits: Floats, room: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the variance of the misfit in each wave, and weights that discount the curves that fit worst."""
    noise = (weights @ misfits @ clock.pooling) / (room.sum(axis=0) @ clock.pooling + 1e-9)
    noise += _LEAST_NOISE * noise.max() + 1e-10
    badness = misfits @ (1 / noise) + 1e-9
    return noise, np.minimum(2 * np.median(badness) / badness, 1)


def _warp_variances(clock: Clock, parameters: Floats, learnt: Floats) -> Floats:
    """Return each parameter's variance by MacKay's rule, drawn towards the usual decline with frequency."""
    squares, freedom = (parameters**2).sum(axis=0), np.maximum(learnt.sum(axis=0), 0)
    usual = clock.usual_variances * (squares / clock.usual_variances).sum() / (freedom.sum() + 1e-9)
    return np.clip((squares + _POOLED_CURVES * usual) / (freedom + _POOLED_CURVES), 1e-12, 1)


def _centred(clock: Clock, parameters: Floats) -> Warps:
    """Return the warps on the clock where they average to no warp, so that features keep their mean time."""
    places, slopes = clock.warps(parameters)
    starts = places[:, :1] - slopes[:, :1] / (2 * len(clock.t))
    values = starts + np.column_stack([np.zeros(len(slopes)), np.cumsum(slopes, axis=1) / len(clock.t)])
    sides = np.pad(slopes, ((0, 0), (1, 1)), "wrap" if clock.periodic else "edge")
    slopes = (sides[:, :-1] + sides[:, 1:]) / 2
    knots = np.tile(values.mean(axis=0), (len(values), 1))
    return Warps(knots, values, slopes / slopes.mean(axis=0), clock.periodic)
