"""The mean and the variance of the curves of many states."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.compute.splines.posterior import banded, prior
from fdawidgets.compute.splines.posterior.layouts import b_splines
from fdawidgets.compute.splines.posterior.model import Model
from fdawidgets.core.checks import Floats

if TYPE_CHECKING:
    from scipy.interpolate import BSpline

# The variance within a state changes little from one to the next, so a few states give it.
_STATES_FOR_VARIANCE = 16
_END_STEP, _STRAIGHT = 1e-3, 1e-7


class Summary:
    """The average over `states`, in the readings' units.

    Attributes
    ----------
    states : (states, settings) array
    grid, within, between : (g,) arrays
        Places; the mean of the states' own variances there; and the variance between their curves.
    noise : float
        The variance of a group of weight 1.
    end_slope_variances : (2,) array
    layout_shares, jump_shares, jump_sizes : arrays
        The share of the states with each layout and each jump, and each jump's mean size over all of them.
    """

    def __init__(self, model: Model, states: Floats) -> None:
        from scipy.interpolate import BSpline

        self.states, self.jumps, count = states, model.jumps, len(states)
        solution, layouts = model.solve(states), states[:, prior.LAYOUT].astype(int)
        coefficients = model.coefficients(solution)
        self.layout_shares = np.bincount(layouts, minlength=len(model.bases)) / count
        self.jump_shares = states[:, prior.FIRST_JUMP :].mean(axis=0)
        self.jump_sizes = solution.jump_sizes.mean(axis=0)
        self.noise, self.correlations = float(solution.noise.mean()), prior.correlations(states)
        self.grid = grid = _grid(model, np.flatnonzero(self.layout_shares).tolist())
        steps = np.array([jump.step(grid) for jump in self.jumps]).reshape(-1, len(grid))

        few = np.linspace(0, count - 1, min(count, _STATES_FOR_VARIANCE)).astype(int)
        inverses = banded.inverse_bands(solution.factors[few])
        products = inverses * model.grams(states[few])
        self.df = float((2 * products.sum() - products[:, :, 0].sum()) / len(few) + self.jump_shares.sum())
        inverses *= solution.noise[few, None, None] / len(few)
        # How the spline gives way when a jump grows.
        giving = solution.divided[:-1, few]
        if self.jumps:
            giving = banded.solve(solution.factors[few], giving, transposed=True)
        jump_covariances = np.linalg.inv(solution.jump_precisions[few]) * solution.noise[few, None, None]

        self._splines: list[BSpline] = []
        curves, self.within = solution.jump_sizes @ steps, np.zeros(len(grid))
        slopes, self.end_slope_variances = np.zeros((count, 2)), np.zeros(2)
        for layout in np.flatnonzero(self.layout_shares).tolist():
            knots, mine = model.bases[layout].knots, layouts == layout
            self._splines.append(BSpline.construct_fast(knots, coefficients[mine].sum(axis=0) / count, 3))
            first, values = b_splines(knots, grid)
            cells = first + np.arange(4)[:, None]
            curves[mine] += np.einsum("pkg,kg->pg", coefficients[mine][:, cells], values)
            inverse = inverses[mine[few]].sum(axis=0)
            self.within += banded.quadratic_forms(inverse, first, values)
            if self.jumps:
                net = steps[:, None] - np.einsum("jpkg,kg->jpg", giving[:, mine[few]][:, :, cells], values)
                net = net.transpose(1, 0, 2)
                self.within += (jump_covariances[mine[few]] @ net * net).sum(axis=(0, 1)) / len(few)
            inward = _END_STEP * (knots[[4, -5]] - grid[[0, -1]])
            end_slopes = (b_splines(knots, grid[[0, -1]] + inward)[1] - values[:, [0, -1]]) / inward
            slopes[mine] = np.einsum("pkg,kg->pg", coefficients[mine][:, cells[:, [0, -1]]], end_slopes)
            self.end_slope_variances += banded.quadratic_forms(inverse, first[[0, -1]], end_slopes)
        self.within = self.within.clip(0)
        # Short chains with common ancestors differ less than free draws would.
        self.between = 2 * curves.var(axis=0)
        if np.abs(curves - curves[:, :1] - (curves[:, -1:] - curves[:, :1]) * grid).max() < _STRAIGHT:
            # On exact data no penalty can be stiff enough to count as a line's.
            self.df = 2.0
        self.end_slope_variances = self.end_slope_variances.clip(0) + slopes.var(axis=0)
        self._jump_squares = (solution.jump_sizes**2).mean(axis=0)

    def smooth_part(self, u: Floats, derivative: int = 0) -> Floats:
        values: Floats = np.sum([spline(u, derivative) for spline in self._splines], axis=0)
        return values

    def mean(self, u: Floats, derivative: int = 0) -> Floats:
        values = self.smooth_part(u, derivative)
        if derivative < 2:
            for jump, size in zip(self.jumps, self.jump_sizes, strict=True):
                values += size * (jump.slope(u) if derivative else jump.step(u))
        return values

    def doubt(self, u: Floats) -> Floats:
        """Return the variance that comes from not knowing the state, nor where the jumps lie."""
        variances = np.interp(u, self.grid, self.between)
        for jump, square in zip(self.jumps, self._jump_squares, strict=True):
            passed = jump.step(u)
            variances += square * passed * (1 - passed)
        return variances

    def variance_within(self, u: Floats) -> Floats:
        return np.interp(u, self.grid, self.within)


def _grid(model: Model, layouts: list[int]) -> Floats:
    """Return places close enough that variances are nearly straight between them."""
    count = model.intervals * (6 if model.intervals < 30 else 3) // min(len(layouts), 2)
    along = np.linspace(3, model.intervals + 3, count + 1)
    parts = [np.interp(along, np.arange(model.intervals + 7), model.bases[index].knots) for index in layouts]
    return np.unique(np.concatenate([*parts, *(jump.places for jump in model.jumps)]).clip(0, 1))
