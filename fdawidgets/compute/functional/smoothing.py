"""From measurements to curves."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, FourierBasis, as_basis
from fdawidgets.compute.functional.choice import KINDS, make_basis, suitable_size
from fdawidgets.compute.functional.design import evenly
from fdawidgets.compute.functional.holes import Sample
from fdawidgets.compute.functional.measurements import Measurements, as_measurements, placed_in
from fdawidgets.compute.functional.smoothed import SmoothedCurves, fitted
from fdawidgets.compute.functional.smoother import Smoother
from fdawidgets.core.checks import check_choice
from fdawidgets.core.dates import start_of

_SIZING_CURVES, _SIZING_POINTS = 40, 1000


def smooth(
    values: ArrayLike,
    grid: ArrayLike | None = None,
    basis: Basis | str | None = None,
    lam: float | None = None,
    *,
    period: Any = None,
    names: Any = None,
) -> SmoothedCurves:
    """Fit each curve by least squares plus λ times the basis's roughness penalty.

    Parameters
    ----------
    values : (curves, points), or (points,) for one curve
        NaN marks a gap. Where a curve's own points do not determine it, it is the conditional mean under the
        sample's mean and covariance. A DataFrame's index gives the names, and its columns the grid.
    grid : (points,)
        The numbers or dates at which the values were measured, in any order, inside the basis's domain.
    basis : Basis, or "bspline", "fourier" or "indicator", optional
        Whatever is left open is chosen to suit the data, as `default_basis` and `make_basis` do.
    lam : float, optional
        It refers to the domain mapped to [0, 1]; 0 is no penalty. By default it minimises the summed GCV,
        among fits no rougher than the data warrant.
    period : float or duration, optional
        Use a Fourier basis with this period.
    names : one for each curve, optional
    """
    values, axis, names = as_measurements(values, grid, names)
    if basis is None or isinstance(basis, str):
        sample = Sample(values, np.asarray(axis))
        basis = make_basis(*_kind_and_size(sample, basis, period), axis, period=period)
        return fitted(Smoother(sample, basis), Measurements(values, np.asarray(axis), names), lam)
    if period is not None:
        kind = "fourier" if isinstance(as_basis(basis), FourierBasis) else "bspline"
        basis = make_basis(kind, basis.size, axis, period=period)
    if as_basis(basis).start is None and start_of(axis) is not None:
        basis = replace(basis, start=start_of(axis))
    points = placed_in(basis, axis)
    return fitted(Smoother(Sample(values, points), basis), Measurements(values, points, names), lam)


def default_basis(
    values: ArrayLike, grid: ArrayLike | None = None, kind: str | None = None, *, period: Any = None
) -> tuple[str, int]:
    """Return the kind and size of basis that `smooth` chooses, ready for `make_basis`."""
    values, axis, _names = as_measurements(values, grid, None)
    return _kind_and_size(Sample(values, np.asarray(axis)), kind, period)


def _kind_and_size(sample: Sample, kind: str | None, period: Any) -> tuple[str, int]:
    kind = kind or ("bspline" if period is None else "fourier")
    check_choice(kind, "basis", KINDS)
    rows, columns = evenly(len(sample.values), _SIZING_CURVES), evenly(len(sample.grid), _SIZING_POINTS)
    filled = np.count_nonzero(np.isnan(sample.values[np.ix_(rows, columns)]))
    unseen = filled * sample.population.noise if filled else 0.0
    return kind, suitable_size(
        kind, sample.completed[np.ix_(rows, columns)], sample.grid[columns], period, unseen
    )
