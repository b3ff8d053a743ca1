"""Regression by random projections (the talk's algorithms 1 and 2)."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.compute.functional.bases import Basis, as_basis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.regression.functions import FunctionRegression, least_squares
from fdawidgets.compute.regression.linear import adjust
from fdawidgets.compute.regression.model import Regression
from fdawidgets.compute.regression.projections.averaging import plain_average, weighted_average
from fdawidgets.compute.regression.projections.elimination import (
    RULES,
    EliminationPath,
)
from fdawidgets.compute.regression.projections.pool import Pool, PoolPlan
from fdawidgets.compute.regression.projections.space import SearchSpace
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.checks import Floats, Indices, Seed, as_count, check_choice, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_SUBSET_SIZE = 100
_DEFAULT_SUBSET_SIZE = 10
_BATCH_VALUES = 250_000
_MOST_WORK = 6e10  # steps of arithmetic: about a minute
# Subsets that span the same space tie, and rounding must not be what ranks them.
_SCORE_DECIMALS = 11


@dataclass(frozen=True, eq=False, repr=False)
class ProjectionSearch:
    """A search after its first m subsets of K functions. `len(search)` is m.

    Attributes
    ----------
    pool : Pool
    planned : int
        How many subsets the whole search has.
    members : (m, K)
        The numbers of each subset's pool functions.
    kept : (m, K)
        Which of them survived the elimination.
    subset_scores : (m,)
        Each subset's adjusted R² after it.
    """

    pool: Pool
    planned: int
    members: Indices
    kept: NDArray[np.bool_]
    subset_scores: Floats
    _weights: Floats
    _space: SearchSpace

    def __len__(self) -> int:
        return len(self.members)

    def __repr__(self) -> str:
        return (
            f"ProjectionSearch({len(self)} subsets of {self.subset_size}, {self.examined} of "
            f"{self.pool.size} functions examined, {len(self.chosen)} chosen, "
            f"adjusted R²={self.final.adjusted_r2:.4f})"
        )

    def after(self, subsets: int) -> ProjectionSearch:
        """Return the search as it stood after so many subsets; after 0, each model is the mean."""
        done = slice(as_count(subsets, "subsets", 0, len(self)))
        return replace(
            self,
            members=frozen(self.members[done]),
            kept=frozen(self.kept[done]),
            subset_scores=frozen(self.subset_scores[done]),
            _weights=self._weights[done],
        )

    def along(self, stops: Iterable[int]) -> list[ProjectionSearch]:
        """Return `after(stop)` for each stop, with the final eliminations done together to save time."""
        states = [self.after(stop) for stop in stops]
        full = {state: best for state in states if len(best := state.leaders()[0]) == self.subset_size}
        if full:
            kept = self._space.eliminate(self.pool, np.array(list(full.values()))).kept.T
            for (state, best), keep in zip(full.items(), kept, strict=True):
                vars(state)["chosen"] = frozen(best[keep])
        return states

    @property
    def subset_size(self) -> int:
        return self.members.shape[1]

    @property
    def rank(self) -> int:
        """How many dimensions of the curves the pool's basis can see."""
        return self._space.rank

    @property
    def examined(self) -> int:
        """How many different pool functions the subsets have held: those numbered below this."""
        return int(self.members.max(initial=-1)) + 1

    @property
    def best_so_far(self) -> Floats:
        return np.maximum.accumulate(self.subset_scores)

    @property
    def full_r2(self) -> float:
        """The R² of the least-squares direction, which no functions from the pool's basis can pass."""
        return 1 - self._space.target.outside * self._space.left

    def ceiling(self, functions: int = 1) -> float:
        """Return the adjusted R² that no model with this many functions can pass."""
        sample = self._space.sample
        df = as_count(functions, "functions", 0, sample.spare - 1) + sample.base_df
        return float(adjust(self.full_r2, len(sample.y), df))

    def leaders(self, count: int | None = None) -> tuple[Indices, Floats]:
        """Return the numbers and scores of the best `count` functions (by default K), best first.

        A function scores the best adjusted R² of the subsets that kept it.
        """
        count = self.subset_size if count is None else as_count(count, "count", 0)
        scores = np.full(self.examined, -np.inf)
        np.maximum.at(scores, self.members[self.kept], np.repeat(self.subset_scores, self.kept.sum(axis=1)))
        ranks = -scores.round(_SCORE_DECIMALS)
        cutoff = np.partition(ranks, count)[count] if count < len(ranks) else np.inf
        contenders = np.flatnonzero((ranks <= cutoff) & np.isfinite(ranks))
        best = contenders[np.argsort(ranks[contenders], kind="stable")[:count]]
        return best, scores[best]

    def path(self, subset: int) -> EliminationPath:
        """Return the elimination in one subset (counted from 0), in pool numbers."""
        members = self.members[as_count(subset, "subset", 0, len(self) - 1)]
        return self._space.eliminate(self.pool, members[None]).path(0, members)

    @cached_property
    def chosen(self) -> Indices:
        """The pool numbers of the final model's functions, best first."""
        best = self.leaders()[0]
        return frozen(best[self._space.eliminate(self.pool, best[None]).kept[:, 0]] if len(best) else best)

    @cached_property
    def final(self) -> FunctionRegression:
        """The talk's model: one more elimination among the K best-scoring functions."""
        return self.regress(self.chosen)

    @cached_property
    def averaged(self) -> Regression:
        """The subsets' β, weighted by how well each fits, and averaged with the penalized fit."""
        if not len(self):
            return self.plain_average
        sizes = self.kept.sum(axis=1)
        return weighted_average(
            self._space, self.pool, self.members, self._weights, sizes, self.subset_scores
        )

    @cached_property
    def plain_average(self) -> Regression:
        """The model whose β is the mean of the subsets' β. It underfits where y has little noise."""
        return plain_average(self._space, self.pool, self.members, self._weights, int(self.kept.sum()))

    def predict(self, curves: Curves | ArrayLike, **options: Any) -> Floats:
        """Predict with the averaged model."""
        return self.averaged.predict(curves, **options)

    def prediction_interval(
        self, curves: Curves | ArrayLike, level: float = 0.95, **options: Any
    ) -> tuple[Floats, Floats]:
        """Return the averaged model's prediction interval."""
        return self.averaged.prediction_interval(curves, level, **options)

    def regress(self, members: ArrayLike) -> FunctionRegression:
        """Return the regression on any pool functions, given by their numbers."""
        numbers = self.pool.as_members(members)
        labels = [f"#{number}" for number in numbers]
        return least_squares(self._space.sample, self.pool.functions(numbers), labels, searched=True)

    def to_frame(self) -> DataFrame:
        """Return the history, one row a subset."""
        return table(
            {
                "subset": np.arange(1, len(self) + 1),
                "functions_kept": self.kept.sum(axis=1),
                "adjusted_r2": self.subset_scores,
                "best_so_far": self.best_so_far,
                "examined": np.maximum.accumulate(self.members.max(axis=1)) + 1,
            }
        )


def select_projections(
    curves: Curves,
    y: ArrayLike,
    basis: Basis | None = None,
    terms: int = 3,
    combinations: int | None = None,
    per_combination: int = 100,
    subsets: int = 1000,
    subset_size: int | None = None,
    rule: str = "adjusted_r2",
    seed: Seed = 0,
    *,
    covariates: Any = None,
) -> ProjectionSearch:
    """Search a pool of random functions for those whose projections best predict y.

    Parameters
    ----------
    curves : Curves
    y : (curves,)
    basis : Basis, optional
        Where the pool's functions come from; by default the curves' own.
    terms : int
        How many basis functions each pool function combines.
    combinations : int, optional
        How many sets of `terms` basis functions; by default all, or 200 drawn if there are more.
    per_combination : int
        How many random functions each set gives.
    subsets : int
        M. Raising it extends the same search.
    subset_size : int, optional
        K, at most n - 2; by default the least of 10, the rank and n // 3.
    rule : "adjusted_r2" or "significance"
        When backward elimination stops.
    seed : int
    covariates : array or DataFrame, optional
        One row a curve. They stay in every subset's model.
    """
    batches = generate_projections(
        curves,
        y,
        basis,
        terms,
        combinations,
        per_combination,
        subsets,
        subset_size,
        rule,
        seed,
        covariates=covariates,
    )
    return deque(batches, maxlen=1).pop()


def generate_projections(
    curves: Curves,
    y: ArrayLike,
    basis: Basis | None = None,
    terms: int = 3,
    combinations: int | None = None,
    per_combination: int = 100,
    subsets: int = 1000,
    subset_size: int | None = None,
    rule: str = "adjusted_r2",
    seed: Seed = 0,
    *,
    covariates: Any = None,
) -> Iterator[ProjectionSearch]:
    """Yield the search so far after each batch of subsets, which takes some milliseconds.

    The arguments are those of `select_projections`, and are checked at the call.
    """
    check_choice(rule, "rule", RULES)
    sample = Sample.of(curves, y, covariates)
    basis = curves.basis if basis is None else as_basis(basis)
    plan = PoolPlan(basis, terms, combinations, per_combination, seed)
    space = SearchSpace(sample, basis, rule)
    if subset_size is None:
        subset_size = min(_DEFAULT_SUBSET_SIZE, space.rank, space.target.n // 3, plan.size)
    subset_size = as_count(subset_size, "subset_size", 1, min(sample.spare - 1, plan.size, MAX_SUBSET_SIZE))
    pool, members = plan.draw(as_count(subsets, "subsets", 1), subset_size)
    most = int(_MOST_WORK / (subset_size * space.rank * (subset_size + basis.size / 10)))
    if len(members) > most:
        raise InputError(
            "This search would take minutes. Use at most {most} subsets, smaller subsets or a smaller basis.",
            most=most,
        )
    return _run(space, pool, members)


def _run(space: SearchSpace, pool: Pool, members: Indices) -> Iterator[ProjectionSearch]:
    count, size = members.shape
    kept, scores, weights = np.empty((count, size), bool), np.empty(count), np.empty((count, size))
    whole = ProjectionSearch(pool, count, members, kept, scores, weights, space)
    step = max(_BATCH_VALUES // (size * max(size, pool.basis.size)), 32)
    for start in tracked(range(0, count, step)):
        batch = slice(start, min(start + step, count))
        done = space.eliminate(pool, members[batch])
        kept[batch], weights[batch] = done.kept.T, done.weights.T
        scores[batch] = space.scores(done)
        yield whole.after(batch.stop)
