"""Penalized least squares at every λ from one decomposition, with λ chosen by GCV."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats, Indices, frozen

_EPS = float(np.finfo(float).eps)
# Residuals this small a share of y are rounding, and must not steer λ.
_ROUNDING = 1e-13
_SCAN = np.linspace(0, 1, 101)
_DECADES_PAST_SPECTRUM = 3
_LEAST_SHRINKAGE = 1e-10
_LIKELIHOOD_SCAN = 201
# The prior of λ is the residual degrees of freedom to half this power, which matters only near interpolation.
_SPARE_WEIGHT = 2
_ZOOM = np.linspace(-1, 1, 17)


@dataclass(frozen=True, eq=False, repr=False)
class GcvCurve:
    """GCV and degrees of freedom along rising log10 λ, and the λ that GCV picks."""

    log_lams: Floats
    gcv: Floats
    df: Floats
    best_lam: float
    at_end: bool  # the minimum lies at an end of the range that was searched

    def __repr__(self) -> str:
        return f"GcvCurve(best λ={self.best_lam:.3g}{', at an end of its range' if self.at_end else ''})"


class RidgeSolver:
    """Minimise ‖y - free·a - penalized·b‖² + λ‖b‖².

    `y` is (rows,) or (rows, m); m responses share λ and their sums of squares are added. When the rows
    are the R factor of a taller problem, `n` is that problem's number of observations.
    """

    def __init__(self, free: Floats, penalized: Floats, y: Floats, *, n: int | None = None) -> None:
        self.n = len(y) if n is None else n
        self._free_span, free_s, free_vt = _truncated_svd(free, _squares(free))
        self._free_inverse, self.free_rank = free_vt.T / free_s, len(free_s)
        self._free_y = self._free_span.T @ y
        self._rest_of_y = y - self._free_span @ self._free_y
        if _squares(self._rest_of_y) <= _ROUNDING**2 * _squares(y):
            self._rest_of_y[:] = 0
        self._penalize(penalized)

    def with_penalized(self, penalized: Floats) -> RidgeSolver:
        """Return the solver for other penalized columns, with the same free columns and y."""
        solver = copy.copy(self)
        solver._penalize(penalized)
        return solver

    def _penalize(self, penalized: Floats) -> None:
        self._overlap = self._free_span.T @ penalized
        u, s, vt = _truncated_svd(penalized - self._free_span @ self._overlap, _squares(penalized))
        self._span, self.singular_values, self._directions, self.spectrum = u, s, vt.T, s * s
        self.rotated_y = u.T @ self._rest_of_y
        self.least_residual = self._rest_of_y - u @ self.rotated_y
        self.least_sse = _squares(self.least_residual)
        self._energy = (self.rotated_y**2).sum(axis=tuple(range(1, self.rotated_y.ndim)))

    @property
    def rank(self) -> int:
        return self.free_rank + len(self.singular_values)

    def split(self, columns: Floats) -> tuple[Floats, Floats]:
        """Return `columns` along the penalized singular vectors, and their part that no fit can reach."""
        outside = columns - self._free_span @ (self._free_span.T @ columns)
        inside = self._span.T @ outside
        outside -= self._span @ inside
        return inside, outside

    def df_and_sse(self, lam: ArrayLike) -> tuple[Floats, Floats]:
        """Return the trace of the smoother and the residual sum of squares at each λ."""
        lams = np.asarray(lam, dtype=float)[..., None]
        removed = lams / (self.spectrum + lams)
        return self.rank - removed.sum(axis=-1), self.least_sse + removed**2 @ self._energy

    def roughness(self, lam: ArrayLike) -> Floats:
        """Return ‖b‖², summed over the responses, at each λ."""
        lams = np.asarray(lam, dtype=float)[..., None]
        return (self.singular_values / (self.spectrum + lams)) ** 2 @ self._energy

    def coefficients(self, lam: float) -> Floats:
        """Return a and b, stacked."""
        gain = self.singular_values / (self.spectrum + lam)
        b = (self._directions * gain) @ self.rotated_y
        return np.concatenate([self._free_inverse @ (self._free_y - self._overlap @ b), b])

    def covariance_root(self, lam: float) -> Floats:
        """Return L with σ²LL' the Bayesian covariance of the coefficients, as mgcv's `Vp`."""
        b = self._penalized_root(lam)
        a = -self._free_inverse @ (self._overlap @ b)
        return np.block([[self._free_inverse, a], [np.zeros((len(b), self.free_rank)), b]])

    def removals(self, lam: float, columns: Indices, copies: Indices) -> Floats:
        """Return, for each of these penalized `columns`, the w for which dropping it adds ww' to I - S(λ).

        Each w is a row, along the singular vectors. Of a column that stands for several `copies`, one goes.
        """
        root = self._penalized_root(lam)[columns]
        lengths = np.sqrt((root * root).sum(axis=1) + (copies - 1) / lam)
        shares = self.singular_values / np.sqrt(self.spectrum + lam)
        return root[:, : len(shares)] * shares / lengths[:, None]

    def _penalized_root(self, lam: float) -> Floats:
        root = self._directions / np.sqrt(self.spectrum + lam)
        size, seen = root.shape
        if lam > 0 and seen < size:
            # Directions that the data say nothing about keep their prior variance.
            unseen = np.linalg.qr(self._directions, mode="complete")[0][:, seen:]
            return np.hstack([root, unseen / math.sqrt(lam)])
        return root

    def log_lam_range(self) -> tuple[float, float]:
        """Return the span of log10 λ outside which the fit no longer changes."""
        if not len(self.singular_values):
            return -_DECADES_PAST_SPECTRUM, _DECADES_PAST_SPECTRUM
        smallest, largest = float(self.singular_values[-1]), float(self.singular_values[0])
        below = 10.0**-_DECADES_PAST_SPECTRUM
        # With little noise even slight shrinkage shows. Near λ = 0 GCV is a parabola: reach its vertex.
        ratios = (smallest / self.singular_values) ** 2
        bend = (self.n - self.rank) * float(ratios**2 @ self._energy)
        if bend > 0:
            below = min(below, max(self.least_sse * float(ratios.sum()) / bend / 10, _LEAST_SHRINKAGE))
        return 2 * math.log10(smallest) + math.log10(below), 2 * math.log10(largest) + _DECADES_PAST_SPECTRUM

    def gcv_curve(self, max_df: float = math.inf) -> GcvCurve:
        """Scan GCV over λ, among fits with at most `max_df` degrees of freedom."""

        def score(lams: Floats) -> tuple[Floats, Floats]:
            df, sse = self.df_and_sse(lams)
            return df, np.where(df <= max_df, gcv(sse, df, self.n), np.inf)

        return scan_gcv(score, *self.log_lam_range())

    def likeliest_lam(self) -> float:
        """Return the λ with the highest restricted likelihood (REML), under a prior against interpolation."""
        low, high = self.log_lam_range()
        lams = 10 ** np.linspace(high, low, _LIKELIHOOD_SCAN)[:, None]
        removed = lams / (self.spectrum + lams)
        squares = np.maximum(self.least_sse + removed @ self._energy, np.finfo(float).tiny)
        spare = np.maximum(self.n - self.rank + removed.sum(axis=1), _EPS)
        deviance = (self.n - self.free_rank) * np.log(squares) - np.log(removed).sum(axis=1)
        deviance -= _SPARE_WEIGHT * np.log(spare)
        return float(lams[deviance.argmin(), 0])


def gcv(sse: ArrayLike, df: ArrayLike, n: float) -> Floats:
    """Return SSE / (1 - df/n)², infinite once df reaches n."""
    room = 1 - np.asarray(df) / n
    return np.where(room > 1e-9, np.asarray(sse) / np.maximum(room, 1e-9) ** 2, np.inf)


def scan_gcv(score: Callable[[Floats], tuple[Floats, Floats]], low: float, high: float) -> GcvCurve:
    """Scan `score` (λs → df, GCV) between two log10 λ and refine its lowest point.

    GCV can have several minima, so a local search alone would not do.
    """
    log_lams = low + (high - low) * _SCAN
    df, scores = score(10**log_lams)
    # Ties go to the smoothest fit.
    best = len(_SCAN) - 1 - int(scores[::-1].argmin())
    centre, step = log_lams[best], log_lams[1] - log_lams[0]
    at_end = best in (0, len(_SCAN) - 1)
    if not at_end:
        at_end = math.isinf(scores[best - 1])
        for _round in range(2):
            near = score(10 ** (centre + step * _ZOOM))[1]
            lowest = int(near[1:-1].argmin()) + 1
            centre, step = centre + step * _ZOOM[lowest], step * (_ZOOM[1] - _ZOOM[0])
        left, middle, right = near[lowest - 1 : lowest + 2].tolist()
        if 0 < left - 2 * middle + right < math.inf:
            centre += step * (left - right) / (2 * (left - 2 * middle + right))
    return GcvCurve(frozen(log_lams), frozen(scores), frozen(df), float(10**centre), at_end)


def ridge_form(penalty: Floats, null_size: int) -> tuple[Floats, Floats]:
    """Return F and P such that c = Fa + Pb turns the penalty c'·`penalty`·c into ‖b‖²."""
    values, vectors = np.linalg.eigh(penalty)
    return vectors[:, :null_size], vectors[:, null_size:] / np.sqrt(values[null_size:])


def _squares(values: Floats) -> float:
    flat = values.ravel(order="K")
    return float(flat @ flat)


def _truncated_svd(matrix: Floats, squares: float) -> tuple[Floats, Floats, Floats]:
    """Return the SVD without the directions that are rounding in a matrix with that sum of `squares`."""
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    rank = np.count_nonzero(s > 100 * _EPS * math.sqrt(squares))
    return u[:, :rank], s[:rank], vt[:rank]
