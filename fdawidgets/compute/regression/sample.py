"""A regression's data, reduced once to a few rows that every model shares."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, BSplineBasis
from fdawidgets.compute.functional.components import principal_axes
from fdawidgets.compute.functional.curves import Curves, as_response
from fdawidgets.compute.regression.covariates import Coding
from fdawidgets.compute.regression.linear import centre
from fdawidgets.compute.regression.posterior import ANY_SHAPE, SMOOTH_SHAPES, Posterior, Priors, Shape
from fdawidgets.compute.regression.repeats import find_repeats
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError

_TALL = 20_000
_BLOCK = 2048
_DEPENDENT = 1e-10
_FEWEST_FOR_BAND, _MOST_FOR_BAND = 40, 100


class Seen(NamedTuple):
    """The regression on some functions, in the dimensions that they see: effects ≈ loadings · weights."""

    spreads: Floats
    directions: Floats  # (dimensions, functions), with orthonormal rows
    effects: Floats
    outside: float  # the sum of squares that no weights can explain

    @property
    def loadings(self) -> Floats:
        return self.spreads[:, None] * self.directions


class Sample:
    """Curves and y, with the intercept and the covariates projected out of both.

    What is left is `effects` ≈ `design` · (β's inner products with the principal axes), and `outside`.
    """

    def __init__(self, curves: Curves, y: Floats, covariates: Floats, coding: Coding) -> None:
        self.curves, self.y, self.covariates, self.coding = curves, y, covariates, coding
        self.mean, self.covariate_mean = curves.mean(), covariates.mean(axis=0)
        rows, response = curves, centre(y)
        scalars = np.column_stack([*map(centre, covariates.T), response])
        self.total = float(response @ response)
        if len(y) > max(_TALL, 10 * curves.basis.size):
            rows, scalars = _stand_ins(curves, self.mean, scalars)
        axes = principal_axes(rows)
        self.axes, self.spreads, self.floor, self.dropped = (
            axes.functions,
            axes.spreads,
            axes.floor,
            axes.dropped,
        )
        scores, response = axes.unit_scores, scalars[:, -1]
        span, self.covariate_root = _orthonormalise(scalars[:, :-1])
        self.base_df = 1 + span.shape[1]  # of the intercept and the covariates
        self.spare = len(y) - self.base_df
        overlap, along = span.T @ scores, response @ span
        self._of_y = self.covariate_root @ along
        self._of_axes = self.covariate_root @ overlap * self.spreads
        self.design = np.diag(self.spreads)
        if span.size:
            response = response - span @ along
            scores, shares, turn = np.linalg.svd(scores - span @ overlap, full_matrices=False)
            left = shares > math.sqrt(_DEPENDENT)
            scores, self.design = scores[:, left], (shares[:, None] * turn * self.spreads)[left]
            if self.spare < 2 or not left.any():
                raise InputError(
                    "The covariates leave nothing for the {count} curves to explain. Use fewer covariates.",
                    count=len(y),
                )
        self.effects = response @ scores
        self.outside = float(np.sum((response - scores @ self.effects) ** 2))
        self._priors: dict[Basis, Priors] = {}

    @classmethod
    def of(cls, curves: Curves, y: ArrayLike, covariates: Any = None) -> Sample:
        """Check what a caller gave."""
        response = as_response(y, curves)
        coding = Coding.of(covariates, len(response))
        return cls(curves, response, coding.numbers(covariates, len(response)), coding)

    @property
    def unit(self) -> float:
        """The domain's length times the curves' standard deviation on [0, 1]: it frees λ of units."""
        return math.sqrt(self.curves.basis.length * np.sum(self.spreads**2) / (len(self.y) - 1))

    def seen_by(self, functions: Curves) -> Seen:
        """Return the regression on functions of unit norm, less the dimensions that are rounding."""
        u, s, vt = np.linalg.svd(self.design @ self.axes.inner(functions), full_matrices=False)
        real = s > self.floor
        effects = self.effects @ u[:, real]
        return Seen(
            s[real],
            vt[real],
            effects,
            self.outside + float(np.sum((self.effects - u[:, real] @ effects) ** 2)),
        )

    def seen_in(self, basis: Basis) -> Seen:
        """Return `seen_by` for a whole orthonormalised basis, which must see something."""
        seen = self.seen_by(Curves(basis, basis.orthonormalizer))
        if not len(seen.spreads):
            raise InputError("No function of this basis can tell the curves apart. Try a larger basis.")
        return seen

    def explained(self, slopes: Curves) -> Floats:
        """Return the (slopes, dimensions) parts of `effects` that each β accounts for."""
        return slopes.inner(self.axes) @ self.design.T

    def sse(self, slopes: Curves) -> Floats:
        """Return each β's residual sum of squares."""
        return self.outside + np.sum((self.effects - self.explained(slopes)) ** 2, axis=1)

    def covariate_slopes(self, functions: Curves) -> Floats:
        """Return the (covariates, functions) coefficients of the curves' projections on the covariates."""
        return self._of_axes @ self.axes.inner(functions)

    def completed(self, slopes: Curves) -> tuple[Floats, Floats]:
        """Return the intercepts, (slopes,), and the covariates' weights, (covariates, slopes), for each β."""
        weights = self._of_y[:, None] - self.covariate_slopes(slopes)
        return self.y.mean() - self.mean.inner(slopes)[0] - self.covariate_mean @ weights, weights

    @property
    def specimens(self) -> Sample:
        """The sample with repeated measurements averaged, so that its rows are independent."""
        return self._without_repeats or self

    @cached_property
    def _without_repeats(self) -> Sample | None:
        specimen = find_repeats(self.curves, self.y)
        if specimen is None or specimen.max() < self.base_df + 1:
            return None
        sizes = np.bincount(specimen)

        def means(columns: Floats) -> Floats:
            averaged = np.empty((len(sizes), columns.shape[1]))
            for k, column in enumerate(columns.T):
                averaged[:, k] = np.bincount(specimen, column) / sizes
            return averaged

        curves = Curves(self.curves.basis, means(self.curves.coefficients))
        return Sample(curves, means(self.y[:, None])[:, 0], means(self.covariates), self.coding)

    def priors(self, basis: Basis) -> Priors:
        """Return the specimens' regression under each prior for a β in `basis`."""
        if basis not in self._priors:
            self._priors[basis] = self._decompose(basis, ANY_SHAPE)
        return self._priors[basis]

    @cached_property
    def posterior(self) -> Posterior:
        """What the specimens say of a β in the curves' own basis."""
        return Posterior(self.priors(self.curves.basis))

    @cached_property
    def smooth_posterior(self) -> Posterior:
        """What they say of a β that is smooth, but may have detail that a small basis cannot show."""
        basis = self.curves.basis
        size = min(max(basis.size, _FEWEST_FOR_BAND), _MOST_FOR_BAND)
        return Posterior(self._decompose(BSplineBasis(size, basis.domain), SMOOTH_SHAPES))

    def _decompose(self, basis: Basis, shapes: tuple[Shape, ...]) -> Priors:
        return Priors(basis, self.specimens.seen_in(basis), self.specimens.spare, shapes)


def condense(*parts: Floats, shift: Floats) -> Floats:
    """Return a few rows with the cross products of the tall `parts`, side by side, less `shift`."""
    root = np.empty((0, len(shift)))
    step = max(_BLOCK, 8 * len(shift))
    for start in range(0, len(parts[0]), step):
        block = np.column_stack([part[start : start + step] for part in parts]) - shift
        root = np.asarray(np.linalg.qr(np.vstack([root, block]), mode="r"))
    return root


def _stand_ins(curves: Curves, mean: Curves, scalars: Floats) -> tuple[Curves, Floats]:
    """Return a few curves, and their centred scalars, with the same sums of squares as the many."""
    size = curves.basis.size
    root = condense(
        curves.coefficients, scalars, shift=np.append(mean.coefficients, np.zeros(scalars.shape[1]))
    )
    rows = np.vstack([root, -root]) / math.sqrt(2)
    # The mean's sum of squares is kept too, since it decides what counts as rounding.
    level = mean.coefficients * math.sqrt(len(curves) / len(rows))
    return Curves(curves.basis, rows[:, :size] + level), rows[:, size:]


def _orthonormalise(columns: Floats) -> tuple[Floats, Floats]:
    """Return an orthonormal span, and the root for which it is columns · root. Dependent columns add none."""
    if not columns.size:
        return columns, np.empty((0, 0))
    sizes = np.linalg.norm(columns, axis=0)
    sizes[sizes == 0] = 1
    u, s, vt = np.linalg.svd(columns / sizes, full_matrices=False)
    real = s > _DEPENDENT
    return u[:, real], vt[real].T / s[real] / sizes[:, None]
