"""Many symmetric banded matrices at once, chained into one so that LAPACK is called once.

A stack has the shape (models, size, width), and entry [p, i, d] lies d rows below the diagonal in column i.
"""

from __future__ import annotations

import numpy as np

from fdawidgets.core.checks import Floats, Indices


def factorize(stack: Floats) -> tuple[Floats, list[int]]:
    """Return the lower Cholesky factors, and the models that have none. Those get the identity."""
    from scipy.linalg.lapack import dpbtrf

    failed: list[int] = []
    while True:
        factor, column = dpbtrf(stack.reshape(-1, stack.shape[-1]).T, lower=1)
        if not column:
            return factor.T.reshape(stack.shape), failed
        failed.append((column - 1) // stack.shape[1])
        stack[failed[-1]] = np.eye(1, stack.shape[-1])


def solve(factors: Floats, sides: Floats, *, transposed: bool = False) -> Floats:
    """Divide `sides`, (columns, models, size), by the factors or by their transposes."""
    from scipy.linalg.lapack import dtbtrs

    band = factors.reshape(-1, factors.shape[-1]).T
    solved: Floats = dtbtrs(band, sides.reshape(len(sides), -1).T, uplo="L", trans="NT"[transposed])[0]
    return solved.T.reshape(sides.shape)


def inverse_bands(factors: Floats) -> Floats:
    """Return the entries of the inverses that lie within the band.

    Takahashi's recurrence for them is itself a banded triangular system, with one unknown an entry.
    """
    width = factors.shape[-1]
    below, offset = np.indices((width, width)).reshape(2, -1)
    reach = width * np.minimum(below, offset) + np.abs(below - offset) - offset
    system = np.zeros((*factors.shape, reach.max() + 1))
    system[:, :, offset, reach] = factors[:, :, below]
    sides = np.zeros(factors.shape)
    sides[:, :, 0] = 1 / factors[:, :, 0]
    return solve(system, sides[None], transposed=True)[0]


def gram(first: Indices, rows: Floats, size: int, width: int) -> Floats:
    """Return Σ rr′, (size, width), for rows, (at most width, m), that begin in the columns `first`."""
    left, right = _pairs(len(rows))
    cells = first * width + (left * width + right - left)[:, None]
    sums = np.bincount(cells.ravel(), (rows[left] * rows[right]).ravel(), (size + width) * width)
    return sums.reshape(-1, width)[:size].astype(float)


def quadratic_forms(band: Floats, first: Indices, rows: Floats) -> Floats:
    """Return r′Ar for one matrix and each of the rows, given as for `gram`."""
    left, right = _pairs(len(rows))
    entries = band[first + left[:, None], (right - left)[:, None]]
    forms: Floats = (1.0 + (left < right)) @ (entries * rows[left] * rows[right])
    return forms


def _pairs(count: int) -> tuple[Indices, ...]:
    return np.nonzero(np.arange(count)[:, None] <= np.arange(count))
