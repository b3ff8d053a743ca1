"""Find repeated measurements of one specimen: near-identical curves with the same response."""

from __future__ import annotations

import math

import numpy as np

from fdawidgets.compute.functional.curves import Curves
from fdawidgets.core.checks import Floats, Indices

_FEWEST_PROBES, _MOST_PROBES = 12, 128
_DISTANCES_AT_ONCE = 2_000_000
# Distances come from inner products, which lose what is below this share of the curves' spread.
_RESOLUTION = 1e-6
# The share of different curves that may be joined by chance, were the curves to vary in only two ways.
_CHANCE = 0.003
_FARTHEST = 0.5
_DIRECTIONS = 3
_BLOCK = 16_384


def find_repeats(curves: Curves, y: Floats) -> Indices | None:
    """Return a number for each curve's specimen, or None where each curve is a specimen of its own."""
    levels, level, sizes = np.unique(y, return_inverse=True, return_counts=True)
    if len(levels) in (1, len(y)):
        return None
    points = curves.coefficients @ (curves.basis.gram @ curves.basis.orthonormalizer)
    points -= np.ones(len(y)) @ points / len(y)
    tied = np.flatnonzero(sizes[level] > 1)
    orders = []
    for turn in range(_DIRECTIONS):
        along = (points @ irregular_direction(points.shape[1], turn))[tied]
        # One key sorts by the response, then along the direction.
        orders.append(tied[np.argsort(level[tied] + along / (3 * np.abs(along).max() or 1))])
    count = min(len(tied), int(np.clip(_DISTANCES_AT_ONCE // len(y), _FEWEST_PROBES, _MOST_PROBES)))
    probes = orders[0][((np.arange(count) + 0.5) * len(tied) / count).astype(np.intp)]
    radius = _radius(points, level, sizes, probes)
    pairs = np.hstack([_close_neighbours(points, level, order, radius) for order in orders])
    return connect(len(y), pairs) if pairs.size else None


def irregular_direction(size: int, turn: int = 0) -> Floats:
    """Return a direction along which only identical curves are sure to be neighbours."""
    return np.sin(np.arange(1, size + 1) ** 2 * (turn + 1))


def connect(count: int, pairs: Indices) -> Indices:
    """Number from 0 the groups that the (2, links) pairs make of `count` items, by their first items."""
    roots = np.arange(count)
    while (ends := roots[pairs]).size and (ends[0] != ends[1]).any():
        np.minimum.at(roots, ends.max(axis=0), ends.min(axis=0))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


def _radius(points: Floats, level: Indices, sizes: Indices, probes: Indices) -> float:
    """Return how close two curves with one response must be, judged from the probes' surroundings."""
    squares = np.einsum("ij,ij->i", points, points)
    spread = math.sqrt(squares.mean())
    if not spread:
        return 0.0
    found, step = [], max(1, _DISTANCES_AT_ONCE // len(points))
    for start in range(0, len(probes), step):
        rows = probes[start : start + step]
        distances = squares + squares[rows, None] - 2 * points[rows] @ points.T
        distances = np.sqrt(np.maximum(distances, (_RESOLUTION * spread) ** 2))
        found.append(_surroundings(distances, level[rows, None] == level, sizes[level[rows]]))
    width, spacing, shares_response = np.hstack(found)
    if np.median(spacing) <= 2 * _RESOLUTION * spread:
        return 0.0  # identical curves get different responses, so equal ones are no sign of a repeat
    # The more often different neighbours share a response, the closer repeats must be to stand out.
    chance = (shares_response.sum() + 0.5) / len(probes)
    radius = float(np.median(spacing)) * min(math.sqrt(_CHANCE / chance), _FARTHEST)
    if np.mean(width > 0) > 0.6:  # repeating is the rule here, so the clusters show how far scans differ
        radius = max(radius, 2 * float(np.quantile(width[width > 0], 0.75)))
    return min(radius, _FARTHEST * spread)


def _surroundings(distances: Floats, same: np.typing.NDArray[np.bool_], sizes: Indices) -> Floats:
    """Return three rows on each probe's cluster: the nearest curves, if they share its y and stand apart.

    They are its width (0 without one), the distance to the next curve, and whether that has the same y.
    """
    count = distances.shape[1]
    stranger = np.where(same, np.inf, distances).min(axis=1, keepdims=True)
    ordered = np.sort(distances, axis=1)[:, : min(count // 3, sizes.max()) + 1]
    inner, outer, members = ordered[:, :-1], ordered[:, 1:], np.arange(1, ordered.shape[1])
    # A large cluster may be a class of different specimens, so it must stand much farther apart.
    small = members <= count / 8
    apart = (outer > np.where(small, 3, 30) * inner) | (small & (members == sizes[:, None]))
    last = np.where(apart & (inner < stranger), members - 1, 0).max(axis=1)
    rows = np.arange(len(last))
    return np.array([inner[rows, last] * (last > 0), outer[rows, last], outer[rows, last] < stranger[:, 0]])


def _close_neighbours(points: Floats, level: Indices, order: Indices, radius: float) -> Indices:
    """Return the (2, links) pairs within `radius` that share a response and stand close in `order`."""
    pairs = [np.empty((2, 0), np.intp)]
    reach = min(max(1, _BLOCK // len(order)), 6, len(order) - 1)
    for start in range(0, len(order), _BLOCK):
        rows = order[start : start + _BLOCK + reach]
        block, levels = points.take(rows, axis=0), level[rows]
        for lag in range(1, reach + 1):
            steps = block[lag:] - block[:-lag]
            close = (np.einsum("ij,ij->i", steps, steps) < radius**2) & (levels[lag:] == levels[:-lag])
            pairs.append(np.array([rows[lag:][close], rows[:-lag][close]]))
    return np.hstack(pairs)
