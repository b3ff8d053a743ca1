"""Score every candidate for one more knot, each at its own GCV λ, without refitting any."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.checks import Floats
from fdawidgets.compute.solver import RidgeSolver, gcv

_GRID = np.linspace(0, 1, 65)
_DECADES_BELOW, _DECADES_ABOVE = 4, 3
# A column with less than this share of its square outside the present fit adds nothing new.
_DEPENDENT = 1e-26


class Trials(NamedTuple):
    """What the fit would be with each candidate added."""

    df: Floats
    sse: Floats
    y_dot_residual: Floats


def try_columns(solver: RidgeSolver, columns: Floats, lam: float | None = None) -> Trials:
    """Return the fit with each of `columns`, (rows, candidates), added to the penalized ones.

    Unless `lam` is given, each fit takes its own λ by GCV.

    With R = I - S(λ) for the present fit, adding z gives R - Rzz'R / (λ + z'Rz). R is diagonal in the
    solver's singular vectors, so every candidate at every λ takes a few matrix products.
    """
    inside, outside = solver.split(columns)
    squares, products = inside * inside, inside * solver.rotated_y[:, None]
    outside_squares = np.einsum("ij,ij->j", outside, outside)
    new = outside_squares > _DEPENDENT * np.einsum("ij,ij->j", columns, columns)
    # The part outside the present fit is one more direction, which no λ smooths.
    squares = np.vstack([squares, outside_squares * new])
    products = np.vstack([products, solver.least_residual @ outside * new])
    spectrum = np.append(solver.singular_values**2, 0)
    energy = np.append(solver.rotated_y**2, solver.least_sse)

    def trials(lams: Floats, contract: Callable[[Floats, Floats], Floats], shape: tuple[int, ...]) -> Trials:
        """Try every candidate at one λ, at each λ of a grid, or at its own λ, as `contract` pairs them."""
        kept = lams[..., None] / (spectrum + lams[..., None])
        twice = kept * kept
        z_r_y, z_rr_z = contract(kept, products), contract(twice, squares)
        pivot = lams.reshape(shape) + contract(kept, squares)
        gain = z_r_y / pivot
        df = (solver.rank + 1 - kept.sum(axis=-1)).reshape(shape) + z_rr_z / pivot
        sse = (twice @ energy).reshape(shape) + gain * (gain * z_rr_z - 2 * contract(twice, products))
        return Trials(df, np.maximum(sse, 0), (kept @ energy).reshape(shape) - gain * z_r_y)

    if lam is not None:
        return trials(np.array(lam), np.matmul, ())
    scales = np.concatenate([spectrum[:-1], outside_squares[new], squares.sum(axis=0)[new]])
    low, high = np.log10([scales.min(), scales.max()]) if len(scales) else (0, 0)
    log_lams = low - _DECADES_BELOW + (high - low + _DECADES_BELOW + _DECADES_ABOVE) * _GRID
    on_grid = trials(10**log_lams, np.matmul, (-1, 1))
    best_lams = 10 ** _lowest(log_lams, gcv(on_grid.sse, on_grid.df, solver.n))
    return trials(best_lams, lambda left, right: np.einsum("ck,kc->c", left, right), (-1,))


def _lowest(grid: Floats, scores: Floats) -> Floats:
    """Return where each column of `scores` is lowest, refined by a parabola through three grid points."""
    best = scores.argmin(axis=0)
    centre = np.clip(best, 1, len(grid) - 2)
    left, middle, right = np.minimum(scores[centre + np.arange(-1, 2)[:, None], np.arange(len(best))], 1e300)
    bend = left - 2 * middle + right
    shift = (left - right) / np.where((best == centre) & (bend > 0), 2 * bend, np.inf)
    return grid[best] + shift * (grid[1] - grid[0])
