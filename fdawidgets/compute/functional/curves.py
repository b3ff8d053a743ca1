"""Curves as coefficients in a basis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, as_basis
from fdawidgets.core.checks import Floats, as_floats, as_vector
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

_TABLE_POINTS = 201


@dataclass(frozen=True, eq=False, repr=False)
class Curves:
    """Functions whose `coefficients`, (curves, basis.size), weight the functions of `basis`.

    `curves(t)` evaluates them, and `curves[rows]` picks some; a single row gives a set of one curve.
    """

    basis: Basis
    coefficients: Floats

    def __post_init__(self) -> None:
        coefficients = np.atleast_2d(as_floats(self.coefficients, "coefficients"))
        if coefficients.shape[1:] != (as_basis(self.basis).size,):
            raise InputError(
                "coefficients has shape {shape}; it needs one column for each of {size} basis functions.",
                shape=coefficients.shape,
                size=self.basis.size,
            )
        object.__setattr__(self, "coefficients", coefficients)

    def __call__(self, t: ArrayLike, derivative: int = 0) -> Floats:
        """Return the curves, or a derivative, at t: (curves, len(t)), or (curves,) at a single number."""
        values = self.coefficients @ self.basis(t, derivative).T
        return values if np.ndim(t) else values[:, 0]

    def __getitem__(self, rows: Any) -> Curves:
        return Curves(self.basis, self.coefficients[rows])

    def __len__(self) -> int:
        return len(self.coefficients)

    def __repr__(self) -> str:
        return f"Curves({len(self)} in {self.basis})"

    @property
    def domain(self) -> tuple[float, float]:
        return self.basis.domain

    def mean(self) -> Curves:
        """Return the mean, as a set of one curve."""
        return Curves(self.basis, np.ones(len(self)) @ self.coefficients / len(self))

    def inner(self, other: Curves) -> Floats:
        """Return the (curves, other curves) integrals of products over the domain."""
        return self.coefficients @ (self.basis.inner(other.basis) @ other.coefficients.T)

    def weighted_basis(self, row: int, t: ArrayLike, derivative: int = 0) -> Floats:
        """Return each basis function times one curve's coefficient, (size, len(t)). They sum to the curve."""
        return (self.basis(t, derivative) * self.coefficients[row]).T

    def to_frame(self, t: ArrayLike | None = None, derivative: int = 0) -> DataFrame:
        """Return a column t (by default 201 points across the domain) and one column a curve."""
        points = table_points(self.basis, t)
        columns = {f"curve {row + 1}": values for row, values in enumerate(self(points, derivative))}
        return table({"t": points, **columns})


def table_points(basis: Basis, t: ArrayLike | None) -> Floats:
    return np.linspace(*basis.domain, _TABLE_POINTS) if t is None else as_vector(t, "t")


def checked_curves(curves: object) -> Curves:
    if not isinstance(curves, Curves):
        raise InputError(
            "curves is a {kind}; make curves with compute.smooth(values, grid, basis) first.",
            kind=type(curves).__name__,
        )
    return curves


def as_response(y: ArrayLike, curves: Curves) -> Floats:
    """Return y as one number for each of at least three curves."""
    if y is None:
        raise InputError("A regression needs a response y: one number for each curve.")
    response, count = as_vector(y, "y"), len(checked_curves(curves))
    if len(response) != count:
        raise InputError(
            "y has length {length} and the number of curves is {count}; they must match.",
            length=len(response),
            count=count,
        )
    if count < 3:
        raise InputError("A regression needs at least 3 curves, and has {count}.", count=count)
    return response
