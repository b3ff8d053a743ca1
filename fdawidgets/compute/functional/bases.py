"""The Fourier, B-spline and indicator bases."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fdawidgets.compute.functional.abstract_basis import Basis
from fdawidgets.core.checks import Floats, as_count, frozen
from fdawidgets.core.messages import InputError

__all__ = ["BSplineBasis", "Basis", "FourierBasis", "IndicatorBasis", "as_basis"]


@dataclass(frozen=True)
class FourierBasis(Basis):
    """1, √2 sin(ωt), √2 cos(ωt), √2 sin(2ωt), ..., with the domain as one period. `size` is odd.

    With `repeats`, measurements may lie in other periods too.
    """

    repeats: bool = field(default=False, kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size % 2 == 0:
            raise InputError(
                "A Fourier basis has an odd size, and {size} is even. Try {below} or {above}.",
                size=self.size,
                below=self.size - 1,
                above=self.size + 1,
            )

    @property
    def labels(self) -> tuple[str, ...]:
        return ("const", *(f"{wave}{k}" for k in range(1, self.size // 2 + 1) for wave in ("sin", "cos")))

    @cached_property
    def gram(self) -> Floats:
        return frozen(self.length * np.eye(self.size))

    @cached_property
    def penalty(self) -> Floats:
        return frozen(np.diag(self._frequencies**4))

    @property
    def constant(self) -> Floats:
        return np.eye(1, self.size)[0]

    def differentiated(self, coefficients: Floats) -> tuple[Basis, Floats]:
        slopes = np.zeros_like(coefficients)
        slopes[:, 1::2], slopes[:, 2::2] = -coefficients[:, 2::2], coefficients[:, 1::2]
        return self, slopes * (self._frequencies / self.length)

    @property
    def _frequencies(self) -> Floats:
        return (np.arange(1, self.size + 1) // 2).astype(float) * (2 * np.pi)

    def _on_unit_interval(self, unit: Floats, derivative: int) -> Floats:
        # A cosine is a sine a quarter turn ahead, and each derivative adds another quarter.
        quarter_turns = np.arange(1, self.size + 1) % 2 + derivative
        values = np.sin(np.outer(unit, self._frequencies) + quarter_turns * (np.pi / 2))
        values *= self._frequencies**derivative
        values[:, 1:] *= math.sqrt(2)
        return values


@dataclass(frozen=True, repr=False)
class _Piecewise(Basis):
    knots: tuple[float, ...] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        as_count(self._pieces, "size", 1)
        if self.knots is None:
            return
        object.__setattr__(self, "knots", tuple(self.places(self.knots, "knots").tolist()))
        if len(self.knots) != self._pieces - 1 or (np.diff(self.breaks) <= 0).any():
            raise InputError(
                "A basis of size {size} needs {count} knots, in rising order and inside its domain.",
                size=self.size,
                count=self._pieces - 1,
            )

    def __repr__(self) -> str:
        return f"{type(self).__name__}(size={self.size}, domain={self.domain}{self._details})"

    @property
    def _details(self) -> str:
        return ", uneven knots" if self.knots else ""

    @property
    @abstractmethod
    def _pieces(self) -> int: ...

    @cached_property
    def breaks(self) -> Floats:
        if self.knots is None:
            return frozen(np.arange(self._pieces + 1) / self._pieces)
        return frozen(np.concatenate([[0], (np.array(self.knots) - self.domain[0]) / self.length, [1]]))

    def _piece_at(self, unit: Floats) -> np.typing.NDArray[np.intp]:
        # The slack keeps a point on a break in the same piece whatever t's units are.
        return np.searchsorted(self.breaks[1:-1], unit + self.slack / self.length, side="right")


@dataclass(frozen=True, repr=False)
class BSplineBasis(_Piecewise):
    """B-splines: cubic, unless `degree` (0 to 7) says otherwise.

    The knots are equally spaced, unless `knots` gives the size - degree - 1 inner ones.
    """

    degree: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", as_count(self.degree, "degree", 0, 7))
        as_count(self.size, "size", self.degree + 1)
        super().__post_init__()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"B{k + 1}" for k in range(self.size))

    @property
    def null_size(self) -> int:
        return min(self.degree + 1, 2)

    @cached_property
    def penalty(self) -> Floats:
        """As for any basis. Below degree 2, the jumps between pieces stand for the next derivative."""
        if self.degree >= 2:
            return super().penalty
        middles = (self.breaks[:-1] + self.breaks[1:]) / 2
        jumps = np.diff(self._on_unit_interval(middles, self.degree), axis=0)
        weights = (np.diff(middles) * self._pieces) ** (2 * self.degree + 1)
        return frozen((jumps.T / np.diff(middles) * weights) @ jumps)

    def differentiated(self, coefficients: Floats) -> tuple[Basis, Floats]:
        if not self.degree:
            return super().differentiated(coefficients)
        spans = self._all_knots[self.degree + 1 : -1] - self._all_knots[1 : -self.degree - 1]
        lower = replace(self, size=self.size - 1, degree=self.degree - 1)
        return lower, np.diff(coefficients) * (self.degree / (spans * self.length))

    @property
    def _details(self) -> str:
        return f", degree={self.degree}{super()._details}"

    @property
    def _pieces(self) -> int:
        return self.size - self.degree

    @cached_property
    def _all_knots(self) -> Floats:
        return np.concatenate([np.zeros(self.degree), self.breaks, np.ones(self.degree)])

    def _on_unit_interval(self, unit: Floats, derivative: int) -> Floats:
        # De Boor's recursion, because importing scipy.interpolate would delay a widget's first picture.
        first = self._piece_at(unit)
        knots = self._all_knots[first + np.arange(1, 2 * self.degree + 1)[:, None]]
        local = np.full((1, len(unit)), float(derivative <= self.degree))
        for d in range(1, self.degree + 1):
            left, right = knots[self.degree - d : self.degree], knots[self.degree : self.degree + d]
            falling, rising = (-d, d) if d > self.degree - derivative else (right - unit, unit - left)
            share, local = local / (right - left), np.zeros((d + 1, len(unit)))
            local[:-1] = falling * share
            local[1:] += rising * share
        values = np.zeros((len(unit), self.size))
        values[np.arange(len(unit)), first + np.arange(self.degree + 1)[:, None]] = local
        return values


@dataclass(frozen=True, repr=False)
class IndicatorBasis(_Piecewise):
    """Indicators of intervals, each closed on the left. Their derivatives are taken as zero.

    The intervals are equal, unless `knots` gives the size - 1 places where they meet.
    """

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"I{k + 1}" for k in range(self.size))

    @cached_property
    def penalty(self) -> Floats:
        """The matrix P with c'Pc the sum of squared differences of neighbouring levels."""
        differences = np.diff(np.eye(self.size), axis=0)
        return frozen(differences.T @ differences)

    @property
    def _pieces(self) -> int:
        return self.size

    def _on_unit_interval(self, unit: Floats, derivative: int) -> Floats:
        values = np.zeros((len(unit), self.size))
        if not derivative:
            values[np.arange(len(unit)), self._piece_at(unit)] = 1
        return values


def as_basis(basis: object) -> Basis:
    if not isinstance(basis, Basis):
        raise InputError(
            "basis is a {kind}; pass one such as BSplineBasis(size, domain).", kind=type(basis).__name__
        )
    return basis
