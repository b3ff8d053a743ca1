"""Functional principal components."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import Curves, checked_curves
from fdawidgets.core.checks import Floats, as_count, as_floats, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

# Spread below these shares of the curves' whole spread, or of their size, is rounding.
_NEGLIGIBLE_SPREAD = 1e-10
_NEGLIGIBLE_SIZE = 1e-13
_TIE = 1e-6
# While the least variance is above this share of the largest, squaring leaves it ten digits.
_SAFE_TO_SQUARE = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    """The leading principal components of some curves.

    Attributes
    ----------
    mean : Curves
        One curve.
    components : Curves
        k functions, orthonormal on the real domain.
    scores : (curves, k)
    variances, variance_ratio : (k,)
        The covariance's eigenvalues: the variance of each score, and its share of the total.
    rank : int
        How many components the curves have in all.
    names : tuple
        The curves' names, or () if they have none.
    """

    mean: Curves
    components: Curves
    scores: Floats
    variances: Floats
    variance_ratio: Floats
    rank: int
    names: tuple[Hashable, ...] = ()

    def __repr__(self) -> str:
        share = self.variance_ratio.sum()
        return f"Components({len(self.components)} of {self.rank}, {share:.1%} of the variance)"

    def scores_of(self, curves: Curves) -> Floats:
        """Return the (curves, k) scores of other curves, in any basis on the same domain."""
        return checked_curves(curves).inner(self.components) - self.mean.inner(self.components)

    def build(self, scores: ArrayLike) -> Curves:
        """Return the mean plus the first j components weighted by `scores`, (j,) or (curves, j)."""
        weights = np.atleast_2d(as_floats(scores, "scores"))
        count = as_count(weights.shape[-1], "len(scores)", 0, len(self.components))
        return Curves(
            self.mean.basis, self.mean.coefficients + weights @ self.components.coefficients[:count]
        )

    def rebuild(self, n_components: int) -> Curves:
        """Return every curve as its first `n_components` scores describe it; 0 gives the mean."""
        count = as_count(n_components, "n_components", 0, len(self.components))
        return Curves(self.mean.basis, self.build(self.scores[:, :count]).coefficients, names=self.names)

    def covariance(
        self, s: ArrayLike, t: ArrayLike | None = None, *, n_components: int | None = None
    ) -> Floats:
        """Return the (len(s), len(t)) covariance of all or the first components; t defaults to s."""
        most = len(self.components)
        count = most if n_components is None else as_count(n_components, "n_components", 0, most)
        left, right = (
            self.components.coefficients @ self.mean.basis(at).T for at in (s, s if t is None else t)
        )
        return (left[:count].T * self.variances[:count]) @ right[:count]

    def mode(self, index: int, deviations: float = 2.0) -> Curves:
        """Return two curves: the mean plus, then minus, so many standard deviations of one component."""
        index = as_count(index, "index", 0, len(self.components) - 1)
        scores = np.zeros((2, index + 1))
        scores[:, index] = np.array([deviations, -deviations]) * np.sqrt(self.variances[index])
        return self.build(scores)

    def to_frame(self) -> DataFrame:
        """Return the scores, one row a curve, with the curves' names as the index."""
        frame = table(dict(zip(component_labels(len(self.components)), self.scores.T, strict=True)))
        return frame.set_axis(list(self.names)) if self.names else frame


def fpca(curves: Curves, n_components: int | None = None) -> Components:
    """Return the first `n_components` principal components, by default all that the curves have.

    A component's sign makes its integral positive or, where that is zero, its first largest coefficient.
    Curves with very few points are conditional means, which shrink towards the mean. The components and
    variances allow for what those points leave open, so such curves' scores vary less than `variances`.
    """
    axes = principal_axes(curves)
    functions, scores = axes.functions, axes.unit_scores * axes.spreads
    variances = axes.spreads**2 / (len(curves) - 1)
    if curves.unrevealed is not None:
        functions, variances = _widened(functions, variances, curves.unrevealed)
        scores = scores @ axes.functions.inner(functions)
    rank = len(variances)
    count = rank if n_components is None else as_count(n_components, "n_components", 1, rank)
    return Components(
        axes.mean,
        functions[:count],
        frozen(scores[:, :count]),
        frozen(variances[:count]),
        frozen(variances[:count] / variances.sum()),
        rank,
        curves.names,
    )


def _widened(functions: Curves, variances: Floats, more: Floats) -> tuple[Curves, Floats]:
    """Return the eigenfunctions and eigenvalues, once `more` is added to the coefficients' covariance."""
    basis = functions.basis
    root = basis.gram @ basis.orthonormalizer
    covariance = (functions.coefficients.T * variances) @ functions.coefficients + more
    values, vectors = np.linalg.eigh(root.T @ covariance @ root)
    kept = np.flatnonzero(values > _NEGLIGIBLE_SIZE * values[-1])[::-1]
    coefficients = vectors[:, kept].T @ basis.orthonormalizer
    return Curves(basis, coefficients * _signs(basis, coefficients)[:, None]), values[kept]


class PrincipalAxes(NamedTuple):
    """The singular value decomposition of centred curves: mean + unit_scores · spreads · functions."""

    mean: Curves
    unit_scores: Floats
    spreads: Floats
    functions: Curves
    floor: float  # a spread below this is rounding
    dropped: float  # the largest spread that was left out as such

    def seen_by(self, functions: Curves) -> tuple[Floats, Floats, Floats]:
        """Return the SVD of the centred curves' projections onto functions of unit norm, less rounding."""
        loadings = self.spreads[:, None] * self.functions.inner(functions)
        u, s, vt = np.linalg.svd(loadings, full_matrices=False)
        real = s > self.floor
        return self.unit_scores @ u[:, real], s[real], vt[real]

    def spanned_in(self, basis: Basis) -> tuple[Floats, Floats, Floats]:
        """Return `seen_by` for a whole orthonormalised basis, which must see something."""
        span, s, vt = self.seen_by(Curves(basis, basis.orthonormalizer))
        if not len(s):
            raise InputError("No function of this basis can tell the curves apart. Try a larger basis.")
        return span, s, vt


def principal_axes(curves: Curves) -> PrincipalAxes:
    basis = checked_curves(curves).basis
    if len(curves) < 2:
        raise InputError("Components need at least 2 curves, and have {count}.", count=len(curves))
    coordinates = curves.coefficients @ (basis.gram @ basis.orthonormalizer)
    size = float(np.linalg.norm(coordinates))
    coordinates -= np.ones(len(curves)) @ coordinates / len(curves)
    u, spreads, vt = _svd(coordinates)
    floor = max(_NEGLIGIBLE_SPREAD * spreads[0], _NEGLIGIBLE_SIZE * size)
    rank = min(int(np.count_nonzero(spreads > floor)), len(curves) - 1)
    if not rank:
        raise InputError("The curves are all the same, so nothing in them can vary with anything else.")
    functions = vt[:rank] @ basis.orthonormalizer
    signs = _signs(basis, functions)
    signed = Curves(basis, functions * signs[:, None])
    u[:, :rank] *= signs
    dropped = float(spreads[rank:].max(initial=0))
    return PrincipalAxes(curves.mean(), u[:, :rank], spreads[:rank], signed, float(floor), dropped)


def component_labels(count: int) -> tuple[str, ...]:
    return tuple(f"PC{k + 1}" for k in range(count))


def _svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the thin SVD, by the quicker way of the cross products where that loses nothing of note."""
    if len(matrix) > 4 * matrix.shape[1]:
        squares, vectors = np.linalg.eigh(matrix.T @ matrix)
        if squares[0] > _SAFE_TO_SQUARE * squares[-1]:
            spreads, vectors = np.sqrt(squares[::-1]), vectors[:, ::-1]
            return matrix @ (vectors / spreads), spreads, vectors.T
    return np.linalg.svd(matrix, full_matrices=False)


def _signs(basis: Basis, functions: Floats) -> Floats:
    sizes = np.abs(functions)
    largest = np.argmax(sizes >= (1 - _TIE) * sizes.max(axis=1, keepdims=True), axis=1)
    fallback = functions[np.arange(len(functions)), largest]
    integrals = functions @ basis.integrals
    return np.sign(np.where(np.abs(integrals) > _TIE * np.sqrt(basis.length), integrals, fallback))
