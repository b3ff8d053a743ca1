"""What every basis has: values, inner products and a roughness penalty."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.solver import ridge_form
from fdawidgets.core.checks import Floats, as_count, as_vector, frozen
from fdawidgets.core.dates import as_axis, places_from, start_of
from fdawidgets.core.messages import InputError

MAX_BASIS_SIZE = 1000
# Exact for products of polynomial pieces, and to rounding for one period of a sinusoid.
_GAUSS_NODES = 12


@dataclass(frozen=True)
class Basis(ABC):
    """`size` functions on the interval `domain`. Calling a basis evaluates them.

    On an axis of dates, `domain` is in days since `start`, and dates are taken wherever t is.
    """

    size: int
    domain: tuple[float, float] = (0.0, 1.0)
    start: np.datetime64 | None = field(default=None, kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        axis = as_axis(self.domain, "domain")
        ends = axis.tolist()
        if self.start is None:
            object.__setattr__(self, "start", start_of(axis))
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(
                "domain is {domain}; it must be two numbers, the lower one first.", domain=self.domain
            )
        object.__setattr__(self, "domain", tuple(ends))
        object.__setattr__(self, "size", as_count(self.size, "size", 1, MAX_BASIS_SIZE))

    def __call__(self, t: ArrayLike, derivative: int = 0) -> Floats:
        """Return the functions, or a derivative in t's units, as (len(t), size).

        Past the domain, the end piece is continued.
        """
        derivative = as_count(derivative, "derivative", 0)
        unit = (self.places(t) - self.domain[0]) / self.length
        values = self._on_unit_interval(unit, derivative)
        return values / self.length**derivative if derivative else values

    def places(self, t: ArrayLike, name: str = "t") -> Floats:
        """Return numbers, dates or durations as a vector of numbers on this basis's axis."""
        plain = type(t) is np.ndarray and t.dtype.kind == "f"
        return as_vector(t if plain else places_from(t, name, self.start), name)

    @property
    def null_size(self) -> int:
        """How many independent functions the penalty leaves free."""
        return 1

    @property
    def constant(self) -> Floats:
        """The coefficients of the function 1."""
        return np.ones(self.size)

    def differentiated(self, coefficients: Floats) -> tuple[Basis, Floats]:
        """Return a basis that holds the derivatives of these curves exactly, and their coefficients in it."""
        return self, np.zeros_like(coefficients)

    @property
    def length(self) -> float:
        return self.domain[1] - self.domain[0]

    @property
    def slack(self) -> float:
        """How far rounding may move a point of the domain."""
        return 1e-9 * self.length + 4 * math.ulp(max(map(abs, self.domain)))

    @property
    @abstractmethod
    def labels(self) -> tuple[str, ...]:
        """A short name for each function."""

    @cached_property
    def gram(self) -> Floats:
        """The (size, size) integrals of products of two functions over the domain."""
        return frozen(self.length * _unit_integrals(self, self, 0))

    @cached_property
    def integrals(self) -> Floats:
        """The (size,) integrals of the functions over the domain."""
        return frozen(self.gram @ self.constant)

    def inner(self, other: Basis) -> Floats:
        """Return the (size, other.size) integrals of products with another basis on the same domain."""
        if other == self:
            return self.gram
        if max(abs(a - b) for a, b in zip(self.domain, other.domain, strict=True)) > self.slack:
            raise InputError(
                "The domains {first} and {second} differ; give both bases the same one.",
                first=self.domain,
                second=other.domain,
            )
        return self.length * _unit_integrals(self, other, 0)

    @cached_property
    def orthonormalizer(self) -> Floats:
        """Gram^-½: row j holds the coefficients of the orthonormal function nearest to function j."""
        values, vectors = np.linalg.eigh(self.gram)
        return frozen(vectors / np.sqrt(values) @ vectors.T)

    @cached_property
    def penalty(self) -> Floats:
        """The matrix P with c'Pc the integrated squared second derivative, on the domain mapped to [0, 1].

        Each piece counts by its `stiffness`.
        """
        return frozen(_unit_integrals(self, self, 2, self.stiffness))

    @property
    def stiffness(self) -> Floats:
        """The cube of each piece's width over the mean width, so that a swing costs the same in any piece."""
        widths = np.diff(self.breaks)
        return (widths * len(widths)) ** 3

    @cached_property
    def ridge_form(self) -> tuple[Floats, Floats]:
        """F and P such that the coefficients Fa + Pb have the penalty ‖b‖²."""
        return ridge_form(self.penalty, self.null_size)

    @abstractmethod
    def _on_unit_interval(self, unit: Floats, derivative: int) -> Floats: ...

    @property
    def breaks(self) -> Floats:
        """The ends of the pieces on which the functions are simple, with the domain mapped to [0, 1]."""
        return np.linspace(0, 1, self.size + 1)


@cache
def _gauss_rule() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(_GAUSS_NODES)
    return (nodes + 1) / 2, weights / 2


def _unit_integrals(left: Basis, right: Basis, derivative: int, factors: ArrayLike = 1) -> Floats:
    breaks = np.union1d(left.breaks, right.breaks)
    nodes, weights = _gauss_rule()
    widths = np.diff(breaks)[:, None]
    unit = (breaks[:-1, None] + widths * nodes).ravel()
    values = right._on_unit_interval(unit, derivative)
    weighted = (widths * np.reshape(factors, (-1, 1)) * weights).reshape(-1, 1) * values
    return (values if left is right else left._on_unit_interval(unit, derivative)).T @ weighted
