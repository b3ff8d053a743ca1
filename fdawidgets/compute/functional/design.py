"""A basis at the points of a grid, used a block at a time so that no grid is too long."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from fdawidgets.core.checks import Floats, Indices

BLOCK_VALUES = 500_000


def blocks(count: int, width: int) -> list[slice]:
    """Split `count` rows of `width` values each into blocks that are small beside the input."""
    step = max(1, BLOCK_VALUES // width)
    return [slice(first, first + step) for first in range(0, count, step)]


def evenly(count: int, most: int) -> Indices:
    """Return at most `most` of `count` positions, spread across them all."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


class Design:
    """The (points, size) matrix B of `size` functions on `grid`."""

    def __init__(self, functions: Callable[[Floats], Floats], size: int, grid: Floats) -> None:
        self._functions, self.size, self.grid = functions, size, grid
        self._whole = functions(grid) if len(grid) * size <= BLOCK_VALUES else None

    def at(self, columns: slice | Indices) -> Floats:
        return self._functions(self.grid[columns]) if self._whole is None else self._whole[columns]

    def curves(self, coefficients: Floats) -> Floats:
        """Return the (curves, points) values for (curves, size) coefficients."""
        parts = [coefficients @ part.T for _columns, part in self._parts(self.size)]
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    def sums(self, values: Floats, factors: Floats | None = None) -> Floats:
        """Return B'y for each row y of `values`, times a factor for each point, as (curves, size)."""
        total = np.zeros((len(values), self.size))
        for columns, part in self._parts(self.size):
            total += values[:, columns] @ (part if factors is None else part * factors[columns, None])
        return total

    def column_sums(self, coefficients: Floats, weights: Floats) -> Floats:
        """Return the weighted sum of the curves at each point."""
        parts = self._parts(self.size)
        return np.concatenate(
            [np.vecdot(weights[:, columns].T @ coefficients, part) for columns, part in parts]
        )

    def grams(self, weights: Floats) -> Floats:
        """Return B'WB for each row of `weights`, as (size, size, curves)."""
        total = np.zeros((self.size, self.size, len(weights)))
        if len(weights) < self.size:
            for columns, part in self._parts(self.size * len(weights)):
                total += ((part.T * weights[:, None, columns]) @ part).T
        else:
            for columns, part in self._parts(self.size**2):
                products = (part[:, :, None] * part[:, None]).reshape(len(part), -1)
                total += (products.T @ weights[:, columns].T).reshape(total.shape)
        return total

    def variances(self, covariance: Floats) -> Floats:
        """Return the variance at each point of a curve whose coefficients have this covariance."""
        return np.concatenate(
            [np.vecdot(part @ covariance, part) for _columns, part in self._parts(self.size)]
        )

    def _parts(self, width: int) -> Iterator[tuple[slice, Floats]]:
        return ((columns, self.at(columns)) for columns in blocks(len(self.grid), width))
