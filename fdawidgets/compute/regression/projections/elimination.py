"""Backward elimination (the talk's algorithms 3 and 4), for many subsets of predictors at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.regression.linear import adjust, centre
from fdawidgets.core.checks import Floats, Indices, as_floats, as_vector, check_choice, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

RULES = ("adjusted_r2", "significance")
SIGNIFICANCE_LEVEL = 0.05
# A column is dependent when the earlier ones leave less than this share of its length, as in R's lm.
_DEPENDENT = 1e-7
_EXACT_FIT = 1e-18


@dataclass(frozen=True, eq=False, repr=False)
class EliminationPath:
    """K predictors leaving one by one. Step s is the model without the first s of `dropped`.

    Attributes
    ----------
    dropped : (K,)
        The predictors in the order that they leave: dependent ones first, then always the least useful.
    r2, adjusted_r2 : (K + 1,)
        At each step, from the full model to the mean.
    chosen : int
        The step at which the rule stops.
    """

    dropped: Indices
    r2: Floats
    adjusted_r2: Floats
    chosen: int
    _t_squared: Floats
    _spare_df: Indices

    def __repr__(self) -> str:
        return (
            f"EliminationPath(keeps {len(self.kept)} of {len(self.dropped)}, "
            f"adjusted R²={self.adjusted_r2[self.chosen]:.4f})"
        )

    @cached_property
    def p_values(self) -> Floats:
        """Each dropped predictor's p-value in the model that it leaves, (K,); NaN for a dependent one."""
        from scipy.special import fdtrc

        p_values = fdtrc(1, self._spare_df, np.abs(self._t_squared))
        return frozen(np.where(self._t_squared < 0, np.nan, p_values))

    @property
    def kept(self) -> Indices:
        return np.sort(self.dropped[self.chosen :])

    @property
    def sizes(self) -> Indices:
        """How many predictors each step has."""
        return np.arange(len(self.dropped), -1, -1)

    def to_frame(self) -> DataFrame:
        """Return one row a step, with the predictor that leaves next."""
        return table(
            {
                "predictors": self.sizes,
                "r2": self.r2,
                "adjusted_r2": self.adjusted_r2,
                "leaves_next": np.array([*self.dropped.tolist(), None]),
                "p_value": np.append(self.p_values, np.nan),
                "chosen": self.sizes == len(self.kept),
            }
        )


def eliminate(predictors: ArrayLike, y: ArrayLike, *, rule: str = "adjusted_r2") -> EliminationPath:
    """Eliminate backward among the columns of `predictors`, (n, K), in a regression with an intercept.

    `rule="adjusted_r2"` keeps the step with the best adjusted R²; `rule="significance"` stops once every
    p-value is at most 0.05.
    """
    check_choice(rule, "rule", RULES)
    columns, response = as_floats(predictors, "predictors"), as_vector(y, "y")
    n = len(response)
    if columns.ndim != 2 or len(columns) != n or not 0 < columns.shape[1] <= n - 2:
        raise InputError(
            "predictors has shape {shape}; it needs {count} rows, as y has, and 1 to {most} columns.",
            shape=columns.shape,
            count=n,
            most=n - 2,
        )
    centred = np.column_stack([centre(column) for column in columns.T])
    span, coordinates = np.linalg.qr(centred)
    steps = eliminate_stack(coordinates.T[:, :, None], Target.within(span, response), rule)
    return steps.path(0, np.arange(columns.shape[1]))


class Target(NamedTuple):
    """The centred response at unit length, as the space that the predictors span sees it."""

    coordinates: Floats
    outside: float  # the share of its sum of squares that lies outside that space
    length: float
    n: int

    @classmethod
    def within(cls, span: Floats, y: Floats) -> Target:
        """Split y by the orthonormal columns of `span`."""
        centred = centre(y)
        length = float(np.linalg.norm(centred))
        if not length:
            return cls(np.zeros(span.shape[1]), 1.0, 0.0, len(y))
        coordinates = centred @ span / length
        return cls(coordinates, float(np.sum((centred / length - span @ coordinates) ** 2)), length, len(y))


class Eliminations(NamedTuple):
    """The paths of M subsets of K predictors. The last axis runs over subsets."""

    dropped: Indices  # (K, M) positions in the subset
    t_squared: Floats  # (K, M) of the predictor that leaves; -1 for a dependent one
    spare_df: Indices  # (K + 1, M)
    r2: Floats  # (K + 1, M)
    adjusted_r2: Floats  # (K + 1, M)
    chosen: Indices  # (M,)
    kept: np.typing.NDArray[np.bool_]  # (K, M)
    weights: Floats  # (K, M) regression coefficients at the chosen step

    def path(self, subset: int, names: Indices) -> EliminationPath:
        return EliminationPath(
            frozen(names[self.dropped[:, subset]]),
            frozen(self.r2[:, subset]),
            frozen(self.adjusted_r2[:, subset]),
            int(self.chosen[subset]),
            self.t_squared[:, subset],
            self.spare_df[:-1, subset],
        )


def eliminate_stack(columns: Floats, target: Target, rule: str, floor: float = 0.0) -> Eliminations:
    """Eliminate in every subset of `columns`, (K, dimensions, M). Columns shorter than `floor` are empty.

    Both rules follow one path: the largest p-value belongs to the column whose loss costs the least R².
    """
    size, _dimensions, count = columns.shape
    duals, effects, unexplained, independent = _factor(columns, target, floor)
    subsets = np.arange(count)
    positions = np.repeat(np.arange(size)[:, None], count, axis=1)
    dropped, costs = np.empty((size, count), np.intp), np.empty((size, count))
    weights = np.zeros((size + 1, size, count))
    for step, last in enumerate(range(size - 1, -1, -1)):
        # Row j of `duals` gives coefficient j from the effects, and its squared length is that
        # coefficient's variance. These rows keep twice the digits of the inverse Gram matrix.
        estimates = np.einsum("jkm,km->jm", duals, effects)
        variances = np.einsum("jkm,jkm->jm", duals, duals)
        weights[step, positions, subsets] = estimates
        losses = np.divide(estimates**2, variances, out=np.full_like(variances, -1), where=variances > 0)
        weakest = losses.argmin(axis=0)
        dropped[step], costs[step] = positions[weakest, subsets], losses[weakest, subsets]
        leaving = np.ascontiguousarray(duals[weakest, :, subsets].T)
        variance = variances[weakest, subsets]
        duals[weakest, :, subsets], positions[weakest, subsets] = duals[last].T, positions[last]
        duals, positions = duals[:last], positions[:last]
        overlaps = np.einsum("jkm,km->jm", duals, leaving) / np.where(variance > 0, variance, 1)
        for row, overlap in zip(duals, overlaps, strict=True):
            row -= overlap * leaving

    sse = np.cumsum(np.vstack([unexplained, np.maximum(costs, 0)]), axis=0)
    sse[-1] = 1
    df = 1 + np.minimum(np.arange(size, -1, -1)[:, None], independent)
    spare_df = target.n - df
    adjusted = adjust(1 - sse, target.n, df)
    t_squared = np.where(costs < 0, -1, costs * spare_df[:-1] / np.maximum(sse[:-1], _EXACT_FIT))
    if rule == "significance":
        chosen = _first_significant(t_squared, spare_df[:-1])
    else:
        # Ties go to the smaller model, which also sheds the dependent columns.
        chosen = size - adjusted[::-1].argmax(axis=0)
    kept = np.empty((size, count), bool)
    kept[dropped, subsets] = np.arange(size)[:, None] >= chosen
    best = weights[chosen, :, subsets].T * target.length
    return Eliminations(dropped, t_squared, spare_df, 1 - sse, adjusted, chosen, kept, best)


def _factor(columns: Floats, target: Target, floor: float) -> tuple[Floats, Floats, Floats, Indices]:
    """Return each subset's R⁻¹, Q'y, residual sum of squares and rank, by modified Gram-Schmidt.

    Unlike a stacked QR, it can pass over a dependent column, whose row of R⁻¹ stays zero.
    """
    size, dimensions, count = columns.shape
    work = np.empty((size + 1, dimensions, count))
    work[:size], work[size] = columns, target.coordinates[:, None]
    limits = np.maximum(_DEPENDENT**2 * np.einsum("kdm,kdm->km", columns, columns), floor**2)
    upper, reciprocals = np.empty((size, size + 1, count)), np.empty((size, count))
    for j, column in enumerate(work[:size]):
        square = np.einsum("dm,dm->m", column, column)
        reciprocals[j] = 1 / np.sqrt(np.where(square > limits[j], square, np.inf))
        column *= reciprocals[j]
        np.einsum("kdm,dm->km", work[j + 1 :], column, out=upper[j, j + 1 :])
        for later, overlap in zip(work[j + 1 :], upper[j, j + 1 :], strict=True):
            later -= overlap * column

    duals = np.zeros((size, size, count))
    for j in reversed(range(size)):
        duals[j, j] = 1
        duals[j, j + 1 :] = -np.einsum("im,ikm->km", upper[j, j + 1 : size], duals[j + 1 :, j + 1 :])
        duals[j] *= reciprocals[j]
    unexplained = target.outside + np.einsum("dm,dm->m", work[size], work[size])
    return duals, upper[:, size], unexplained, np.count_nonzero(reciprocals, axis=0)


def _first_significant(t_squared: Floats, spare_df: Indices) -> Indices:
    from scipy.special import stdtrit

    fewest = spare_df.min()
    critical = stdtrit(np.arange(fewest, spare_df.max() + 1), 1 - SIGNIFICANCE_LEVEL / 2) ** 2
    significant = t_squared >= critical[spare_df - fewest]
    return np.where(significant.any(axis=0), significant.argmax(axis=0), len(t_squared))
