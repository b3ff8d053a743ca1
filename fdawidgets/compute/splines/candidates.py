"""Score every candidate as one more knot, or in the place of a present one, without refitting any."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.solver import RidgeSolver, gcv
from fdawidgets.core.checks import Floats, Indices

_GRID = np.linspace(0, 1, 65)
_DECADES_BELOW, _DECADES_ABOVE = 4, 3
# A column with less than this share of its square outside the present fit adds nothing new.
_DEPENDENT = 1e-26


class Trials(NamedTuple):
    """What the fit would be with each candidate added."""

    df: Floats
    sse: Floats
    y_dot_residual: Floats


class _Forms(NamedTuple):
    """A fit's df, and the products of y and each candidate z with its R = I - S(λ), once and twice."""

    df: Floats
    y_r_y: Floats
    y_rr_y: Floats
    z_r_y: Floats
    z_rr_y: Floats
    z_r_z: Floats
    z_rr_z: Floats

    def add(self, lams: Floats | float) -> Trials:
        """Return the fit with z added, whose R is R - Rzz'R / (λ + z'Rz)."""
        pivot = lams + self.z_r_z
        gain = self.z_r_y / pivot
        sse = self.y_rr_y + gain * (gain * self.z_rr_z - 2 * self.z_rr_y)
        return Trials(self.df + self.z_rr_z / pivot, np.maximum(sse, 0), self.y_r_y - gain * self.z_r_y)


class Candidates:
    """`columns`, (rows, C), any one of which might join the penalized columns of `solver`.

    R is diagonal in the solver's singular vectors, so every candidate at every λ takes a few matrix products.
    """

    def __init__(self, solver: RidgeSolver, columns: Floats) -> None:
        self._solver = solver
        self._inside, outside = solver.split(columns)
        outside_squares = np.einsum("ij,ij->j", outside, outside)
        # Rounding errors go by the largest column of the fit, however small the candidate is.
        scale = np.maximum(np.einsum("ij,ij->j", columns, columns), solver.spectrum.max(initial=0))
        self._new = outside_squares > _DEPENDENT * scale
        # The part outside the present fit is one more direction, which no λ smooths.
        self._squares = np.concatenate([self._inside**2, [outside_squares * self._new]])
        self._products = np.concatenate(
            [self._inside * solver.rotated_y[:, None], [solver.least_residual @ outside * self._new]]
        )
        self._spectrum = np.concatenate([solver.spectrum, [0]])
        self._energy = np.concatenate([solver.rotated_y**2, [solver.least_sse]])

    def added(self) -> Trials:
        """Return the fit with each candidate added, at its own λ by GCV, (C,)."""
        squares = self._squares[:, self._new]
        scales = np.concatenate([self._solver.spectrum, squares[-1], squares.sum(axis=0)])
        low, high = np.log10([scales.min(), scales.max()]) if len(scales) else (0, 0)
        log_lams = low - _DECADES_BELOW + (high - low + _DECADES_BELOW + _DECADES_ABOVE) * _GRID
        lams = 10 ** log_lams[:, None]
        on_grid = self._forms(self._kept(lams), np.matmul, (-1, 1)).add(lams)
        lams = 10 ** _lowest(log_lams, gcv(on_grid.sse, on_grid.df, self._solver.n))
        return self._forms(self._kept(lams[:, None]), partial(np.einsum, "ck,kc->c"), (-1,)).add(lams)

    def swapped(self, lam: float, leaving: Indices, copies: Indices) -> Trials:
        """Return the fit at `lam` with each candidate in the place of each of `leaving`, (len(leaving), C).

        `leaving` and `copies` are as `RidgeSolver.removals` takes them.
        """
        kept, y = self._kept(lam), self._solver.rotated_y[:, None]
        now = self._forms(kept, np.matmul, ())
        w = self._solver.removals(lam, leaving, copies)
        r_w, w_w = w * kept[:-1], (w * w).sum(axis=1, keepdims=True)
        # R becomes R + ww', and so RR becomes RR + wv' + vw'.
        v = r_w + w_w / 2 * w
        w_y, w_z, v_y, v_z = w @ y, w @ self._inside, v @ y, v @ self._inside
        return _Forms(
            now.df - w_w,
            now.y_r_y + w_y * w_y,
            now.y_rr_y + 2 * w_y * v_y,
            now.z_r_y + w_z * w_y,
            now.z_rr_y + w_z * v_y + v_z * w_y,
            now.z_r_z + w_z * w_z,
            now.z_rr_z + 2 * w_z * v_z,
        ).add(lam)

    def _kept(self, lams: Floats | float) -> Floats:
        """Return the diagonal of R, along the last axis."""
        return lams / (self._spectrum + lams)

    def _forms(
        self, kept: Floats, pair: Callable[[Floats, Floats], Floats], shape: tuple[int, ...]
    ) -> _Forms:
        """Take every candidate at one λ, at each λ of a grid, or at its own λ, as `pair` matches them."""
        twice = kept * kept
        return _Forms(
            (self._solver.rank + 1 - kept.sum(axis=-1)).reshape(shape),
            (kept @ self._energy).reshape(shape),
            (twice @ self._energy).reshape(shape),
            pair(kept, self._products),
            pair(twice, self._products),
            pair(kept, self._squares),
            pair(twice, self._squares),
        )


def _lowest(grid: Floats, scores: Floats) -> Floats:
    """Return where each column of `scores` is lowest, refined by a parabola through three grid points."""
    best = scores.argmin(axis=0)
    centre = np.minimum(np.maximum(best, 1), len(grid) - 2)
    left, middle, right = np.minimum(scores[centre + np.arange(-1, 2)[:, None], np.arange(len(best))], 1e300)
    bend = left - 2 * middle + right
    shift = (left - right) / np.where((best == centre) & (bend > 0), 2 * bend, np.inf)
    return grid[best] + shift * (grid[1] - grid[0])
