"""How rough some measurements are, as a yardstick for curves fitted to them."""

from __future__ import annotations

import numpy as np

from fdawidgets.compute.functional.bases import Basis, BSplineBasis, FourierBasis
from fdawidgets.compute.functional.design import blocks
from fdawidgets.core.checks import Floats, Indices


class DataRoughness:
    """Σ (Δslope)² / ((h₁ + h₂)/2). The cubic spline through the data is one to three times as rough.

    Points closer than the basis can resolve count as one, at their mean: else a single close pair with
    a little noise would allow any roughness.
    """

    def __init__(self, values: Floats, grid: Floats, basis: Basis) -> None:
        self._values, self._periodic = values, isinstance(basis, FourierBasis)
        unit = (grid - basis.domain[0]) / basis.length
        # Just enough cells that the means keep the bends of the basis's sharpest function.
        cells = basis.size * (basis.degree + 1 if isinstance(basis, BSplineBasis) else 2)
        if self._periodic:
            unit %= 1
            unit[unit > 1 - 0.5 / cells] -= 1
        self._order = np.argsort(unit)
        self._unit = unit[self._order]
        # Cells are narrow where the knots are close.
        self._breaks, self._log_stiffness = basis.breaks, np.log(basis.stiffness)
        places = self._unit if self._periodic else self._in_pieces(self._unit)
        self._cells = np.round((places - places[0]) * cells / (np.ptp(places) or 1))

    def of(self, rows: Indices) -> float:
        """Return the summed roughness for curves with the same gaps, on the domain mapped to [0, 1]."""
        seen = ~np.isnan(self._values[rows[0], self._order])
        columns, cells = self._order[seen], self._cells[seen]
        edges = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1], [True]]))
        starts, counts = edges[:-1], edges[1:] - edges[:-1]
        places = np.add.reduceat(self._unit[seen], starts) / counts
        if self._periodic:
            places = np.concatenate([places[-1:] - 1, places, places[:1] + 1])
        widths = places[1:] - places[:-1]
        middles = np.arange(len(self._log_stiffness)) + 0.5
        stiffness = np.exp(np.interp(self._in_pieces(places[1:-1]), middles, self._log_stiffness))
        total = 0.0
        for block in blocks(len(rows), len(self._order)):
            means = self._values[rows[block]].T[columns]
            if len(starts) < len(columns):
                means = np.add.reduceat(means, starts) / counts[:, None]
            if self._periodic:
                means = np.concatenate([means[-1:], means, means[:1]])
            slopes = means[1:] - means[:-1]
            slopes /= widths[:, None]
            bends = slopes[1:] - slopes[:-1]
            total += np.einsum("pc,pc->p", bends, bends) @ (2 * stiffness / (widths[1:] + widths[:-1]))
        return total

    def _in_pieces(self, unit: Floats) -> Floats:
        return np.interp(unit, self._breaks, np.arange(len(self._breaks)))
