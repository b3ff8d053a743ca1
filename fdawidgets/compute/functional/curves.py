"""Curves as coefficients in a basis."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, as_basis
from fdawidgets.core.checks import Floats, Indices, as_count, as_floats, as_vector
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError, _

if TYPE_CHECKING:
    from pandas import DataFrame

_TABLE_POINTS = 201
_MS_A_DAY = 86_400_000


@dataclass(frozen=True, eq=False, repr=False)
class Curves:
    """Functions whose `coefficients`, (curves, basis.size), weight the functions of `basis`.

    `curves(t)` evaluates them, and `curves[rows]` picks some, by position or by name; a single row gives
    a set of one curve. Curves add, subtract and scale; a set of one curve, or a number, applies to them all.
    """

    basis: Basis
    coefficients: Floats
    names: tuple[Hashable, ...] = field(default=(), kw_only=True)

    __array_ufunc__ = None  # so that an array times curves reaches __rmul__

    def __post_init__(self) -> None:
        coefficients = np.atleast_2d(as_locked(self.coefficients, "coefficients"))
        if coefficients.shape[1:] != (as_basis(self.basis).size,):
            raise InputError(
                "coefficients has shape {shape}; it needs one column for each of {size} basis functions.",
                shape=coefficients.shape,
                size=self.basis.size,
            )
        object.__setattr__(self, "coefficients", coefficients)
        object.__setattr__(self, "names", as_names(self.names, len(coefficients)))

    def __call__(self, t: ArrayLike, derivative: int = 0) -> Floats:
        """Return the curves, or a derivative, at t: (curves, len(t)), or (curves,) at a single number."""
        values = self.coefficients @ self.basis(t, derivative).T
        return values if np.ndim(t) else values[:, 0]

    def __getitem__(self, rows: Any) -> Curves:
        rows = self.positions(rows)
        return Curves(self.basis, self.coefficients[rows], names=self._names_at(rows))

    def __add__(self, other: Curves | ArrayLike) -> Curves:
        if not isinstance(other, Curves):
            other = Curves(self.basis, self._numbers(other) * self.basis.constant)
        if other.basis != self.basis:
            raise InputError(
                "Curves can be added or subtracted only in one basis. Smooth both in the same one."
            )
        self._check_pairs(len(other))
        named = (curves.names for curves in (self, other) if len(curves) >= max(len(self), len(other)))
        return Curves(self.basis, self.coefficients + other.coefficients, names=next(filter(None, named), ()))

    def __mul__(self, factor: ArrayLike) -> Curves:
        scaled = self.coefficients * self._numbers(factor)
        return Curves(self.basis, scaled, names=self.names if len(scaled) == len(self) else ())

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Curves:
        return self * -1

    def __sub__(self, other: Curves | ArrayLike) -> Curves:
        return self + (-other if isinstance(other, Curves) else -self._numbers(other))

    def __rsub__(self, other: ArrayLike) -> Curves:
        return -self + other

    def __truediv__(self, divisor: ArrayLike) -> Curves:
        numbers = self._numbers(divisor)
        if not numbers.all():
            raise InputError("Curves cannot be divided by zero.")
        return self * (1 / numbers)

    def __len__(self) -> int:
        return len(self.coefficients)

    def __repr__(self) -> str:
        return f"Curves({len(self)} in {self.basis})"

    @property
    def domain(self) -> tuple[float, float]:
        return self.basis.domain

    @property
    def unrevealed(self) -> Floats | None:
        """The covariance of the true coefficients around these, where they are guesses from a few points."""
        return None

    def mean(self) -> Curves:
        """Return the mean, as a set of one curve."""
        return Curves(self.basis, np.ones(len(self)) @ self.coefficients / len(self))

    def derivative(self, order: int = 1) -> Curves:
        """Return the derivatives as curves of their own, exactly. B-splines lose a degree each time."""
        basis, coefficients = self.basis, self.coefficients
        for _step in range(as_count(order, "order", 0)):
            basis, coefficients = basis.differentiated(coefficients)
        return Curves(basis, coefficients, names=self.names)

    def covariance(self, s: ArrayLike, t: ArrayLike | None = None) -> Floats:
        """Return the (len(s), len(t)) sample covariances of the curves' values; t defaults to s."""
        if len(self) < 2:
            raise InputError("A covariance needs at least 2 curves, and has {count}.", count=len(self))
        between = np.atleast_2d(np.cov(self.coefficients, rowvar=False))
        if self.unrevealed is not None:
            between = between + self.unrevealed
        return self.basis(s) @ between @ self.basis(s if t is None else t).T

    def inner(self, other: Curves) -> Floats:
        """Return the (curves, other curves) integrals of products over the domain."""
        return self.coefficients @ (self.basis.inner(other.basis) @ other.coefficients.T)

    def weighted_basis(self, row: int | str, t: ArrayLike, derivative: int = 0) -> Floats:
        """Return each basis function times one curve's coefficient, (size, len(t)). They sum to the curve."""
        return (self.basis(t, derivative) * self.coefficients[self.positions(row)]).T

    def to_frame(self, t: ArrayLike | None = None, derivative: int = 0) -> DataFrame:
        """Return a column t (by default 201 points across the domain) and one column a curve."""
        points = table_points(self.basis, t)
        columns = [shown_places(self.basis, points), *self(points, derivative)]
        frame = table({str(place): column for place, column in enumerate(columns)})
        return frame.set_axis(
            ["t", *(self.names or (f"curve {row + 1}" for row in range(len(self))))], axis=1
        )

    def positions(self, rows: Any) -> Any:
        """Return `rows` with any names replaced by their positions. Whole numbers are always positions."""
        if isinstance(rows, slice) or np.asarray(rows).dtype.kind in "biuf":
            return rows
        places = {name: row for row, name in reversed(list(enumerate(self.names)))}
        try:
            return places[rows] if isinstance(rows, Hashable) else [places[name] for name in rows]
        except KeyError as error:
            raise InputError("No curve is named {name}.", name=error.args[0]) from None

    def _names_at(self, rows: Any) -> tuple[Hashable, ...]:
        return tuple(map(self.names.__getitem__, picked(len(self), rows).tolist())) if self.names else ()

    def _numbers(self, numbers: ArrayLike) -> Floats:
        column = as_vector(numbers, _("The number"))[:, None]
        self._check_pairs(len(column))
        return column

    def _check_pairs(self, count: int) -> None:
        if count != len(self) and 1 not in (count, len(self)):
            raise InputError(
                "{curves} curves cannot be paired with {count}. Give one for all, or one for each.",
                curves=len(self),
                count=count,
            )


def as_locked(values: Any, name: str, *, gaps: bool = False) -> Floats:
    """Return `as_floats`, without copying an array that is already locked: it may fill much of the memory."""
    locked = type(values) is np.ndarray and values.flags.owndata and not values.flags.writeable
    if locked and values.dtype == float and (~np.isinf(values) if gaps else np.isfinite(values)).all():
        return np.asarray(values)
    return as_floats(values, name, gaps=gaps)


def picked(count: int, rows: Any) -> Indices:
    """Return the positions that `rows` picks among `count`."""
    if isinstance(rows, int | np.integer):
        return np.array([range(count)[rows]], dtype=np.intp)
    return np.atleast_1d(np.arange(count)[rows])


def as_names(names: Any, count: int) -> tuple[Hashable, ...]:
    listed = (
        (names,) if isinstance(names, str) else tuple(names.tolist() if hasattr(names, "tolist") else names)
    )
    if listed and len(listed) != count:
        raise InputError("There are {names} names for {curves} curves.", names=len(listed), curves=count)
    return listed


def shown_places(basis: Basis, points: Floats) -> Any:
    """Return places as a table shows them: as dates, if the axis has dates."""
    return points if basis.start is None else basis.start + np.round(points * _MS_A_DAY).astype("m8[ms]")


def table_points(basis: Basis, t: ArrayLike | None) -> Floats:
    return np.linspace(*basis.domain, _TABLE_POINTS) if t is None else basis.places(t)


def checked_curves(curves: object) -> Curves:
    if not isinstance(curves, Curves):
        raise InputError(
            "curves is a {kind}; make curves with compute.smooth(values, grid) first.",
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
