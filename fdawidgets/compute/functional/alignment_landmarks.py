"""Landmarks: finding each curve's peak, and the warps that bring landmarks into line."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.alignment_warps import Warps, blocks, through
from fdawidgets.compute.functional.bases import Basis, FourierBasis
from fdawidgets.compute.functional.curves import Curves, checked_curves
from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import places_from
from fdawidgets.core.messages import InputError

_PEAK_POINTS = 1001


@dataclass(frozen=True, eq=False)
class Peaks:
    """Each curve's most prominent peak, and their means. NaN where there is none."""

    times: Floats
    heights: Floats
    mean_time: float
    mean_height: float


def peak_times(curves: Curves, *, between: Any = None) -> Floats:
    """Return where each curve's most prominent peak lies, perhaps `between` two places; NaN if it has none.

    A peak's prominence is its height above the lowest point to its left or to its right, whichever is less.
    """
    return peaks_of(curves, between).times


def peaks_of(curves: Curves, between: Any = None) -> Peaks:
    basis = checked_curves(curves).basis
    cycle = between is None and isinstance(basis, FourierBasis)
    ends = basis.domain if between is None else basis.places(between, "between")
    if len(ends) != 2 or not basis.domain[0] <= ends[0] < ends[1] <= basis.domain[1]:
        raise InputError(
            "between must be two places from {low:g} to {high:g}, the lower one first.",
            low=basis.domain[0],
            high=basis.domain[1],
        )
    t = np.linspace(ends[0], ends[1], _PEAK_POINTS)
    design, (times, tops) = basis(t).T, np.empty((2, len(curves)))
    for rows in blocks(len(curves)):
        values = curves.coefficients[rows] @ design
        if cycle:
            floor = values.min(axis=1, keepdims=True)
        else:
            left, right = (np.minimum.accumulate(values[:, ::way], axis=1)[:, ::way] for way in (1, -1))
            floor = np.maximum(left, right)
        inner = np.pad(values, ((0, 0), (1, 1)), "edge")
        heights = (values - floor) * (values >= np.maximum(inner[:, :-2], inner[:, 2:]))
        found = heights.max(axis=1) > 1e-9 * np.abs(values).max(axis=1)
        best = heights.argmax(axis=1)
        times[rows], tops[rows] = np.where(found, [t[best], values[np.arange(len(best)), best]], np.nan)
    if np.isnan(times).all():
        return Peaks(times, tops, np.nan, np.nan)
    shares = (times - ends[0]) / basis.length
    middle = np.nanmean(_unrolled(shares[:, None])) % 1 if cycle else np.nanmean(shares)
    return Peaks(times, tops, float(ends[0] + basis.length * middle), float(np.nanmean(tops)))


def landmark_warps(curves: Curves, landmarks: ArrayLike, target: ArrayLike | None, periodic: bool) -> Warps:
    count, marks = len(curves), _as_shares(curves.basis, landmarks, "landmarks")
    if marks.ndim not in (1, 2) or len(marks) != count or not marks.size:
        raise InputError(
            "landmarks has shape {shape}; it needs a place, or a row of places, for each of {count} curves.",
            shape=marks.shape,
            count=count,
        )
    marks = marks.reshape(count, -1)
    known = ~np.isnan(marks)
    if not known.any(axis=0).all():
        raise InputError("No curve has this landmark, so there is nothing to line up.")
    if periodic:
        marks = _unrolled(marks)
    targets = np.nanmean(marks, axis=0) + 0 * marks if target is None else _targets(curves, target, marks)
    if periodic:
        targets = targets + np.round(marks - targets)
    for places in (marks, targets):
        _check_order(curves, np.where(known, places, np.nan), periodic)
    for row in np.flatnonzero(~known.all(axis=1)):
        marks[row], targets[row] = _completed(
            marks[row, known[row]], targets[row, known[row]], marks.shape[1], periodic
        )
    return through(targets, marks, periodic)


def _as_shares(basis: Basis, places: ArrayLike, name: str) -> Floats:
    """Return numbers or dates, some perhaps missing, as shares of the domain."""
    cells = np.array(places, dtype=None if isinstance(places, np.ndarray) else object)
    known = np.array([cell is not None and cell == cell for cell in cells.flat], bool).reshape(cells.shape)
    shares = np.full(cells.shape, np.nan)
    shares[known] = (places_from(cells[known], name, basis.start) - basis.domain[0]) / basis.length
    return shares


def _targets(curves: Curves, target: ArrayLike, marks: Floats) -> Floats:
    places = _as_shares(curves.basis, target, "target")
    if places.size not in (marks.size, marks.shape[1]):
        raise InputError("target needs one place for each landmark, or a row of them for each curve.")
    places = places.reshape(-1, marks.shape[1])
    return np.where(np.isnan(places), marks, places)


def _unrolled(marks: Floats) -> Floats:
    """Return landmarks on a cycle, each within half a turn of its usual place, and those in rising order."""
    usual = np.angle(np.nansum(np.exp(2j * np.pi * marks), axis=0)) / (2 * np.pi)
    usual = usual[0] + (usual - usual[0]) % 1
    lags = (marks - usual + 0.5) % 1 - 0.5
    first = lags[np.arange(len(lags)), np.argmax(~np.isnan(lags), axis=1)][:, None]
    return usual + first + (lags - first + 0.5) % 1 - 0.5


def _check_order(curves: Curves, places: Floats, periodic: bool) -> None:
    ends = np.fmin.reduce(places, axis=1) + 1 if periodic else np.ones(len(places))
    closed = np.column_stack([np.full(len(places), -np.inf if periodic else 0), places, ends])
    wrong = (closed[:, 1:] <= np.fmax.accumulate(closed, axis=1)[:, :-1]).any(axis=1)
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(
            "The landmarks of curve {name}, and their targets, must be in rising order and lie strictly "
            "between {low:g} and {high:g}.",
            name=curves.names[row] if curves.names else row + 1,
            low=curves.domain[0],
            high=curves.domain[1],
        )


def _completed(marks: Floats, targets: Floats, count: int, periodic: bool) -> tuple[Floats, Floats]:
    """Return `count` pairs on the warp through those that a curve has. With none, it is not warped."""
    if not len(marks):
        marks = targets = np.array([0.5])
    warp = through(targets[None], marks[None], periodic)
    extra = np.linspace(warp.knots[0, -2], warp.knots[0, -1], count - len(marks) + 2)[1:-1]
    return np.append(marks, warp(extra)), np.append(targets, extra)
