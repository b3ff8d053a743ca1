"""The pool of random functions, and the subsets drawn from it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations as all_sets

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.sphere.caps import sample_sphere
from fdawidgets.core.checks import Floats, Indices, Seed, as_count, as_seed, as_vector, frozen
from fdawidgets.core.messages import InputError

_DEFAULT_SETS = 200
_MAX_SET_TERMS = 1_000_000
_MAX_PER_SET = 10**9
_MAX_DRAWN_TERMS = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    """Random functions of unit norm, each a sum of a few orthonormalised basis functions.

    Of the pool's `size` functions only those that some subset draws are ever made. They are numbered from 0
    in the order that they first appear, and row j of `terms` and `directions` describes function j.
    """

    basis: Basis
    size: int
    terms: Indices
    directions: Floats

    def __repr__(self) -> str:
        return f"Pool({self.size} functions from {self.basis}, {len(self.terms)} drawn)"

    def functions(self, members: ArrayLike) -> Curves:
        """Return the functions with these numbers."""
        return Curves(self.basis, self.coordinates(self.as_members(members)) @ self.basis.orthonormalizer)

    def describe(self, member: int) -> str:
        """Return a function as text, such as "0.80·const − 0.60·sin2"."""
        member = as_count(member, "member", 0, len(self.terms) - 1)
        labels = self.basis.labels
        parts = zip(self.directions[member], self.terms[member], strict=True)
        text = " + ".join(f"{weight:.2f}·{labels[term]}" for weight, term in parts)
        return text.replace("+ -", "− ").replace("-", "−")

    def coordinates(self, members: Indices) -> Floats:
        """Return the (members, basis.size) coefficients in the orthonormalised basis."""
        dense = np.zeros((len(members), self.basis.size))
        cells = self.terms.take(members, axis=0) + self.basis.size * np.arange(len(members))[:, None]
        dense.reshape(-1)[cells] = self.directions.take(members, axis=0)
        return dense

    def weighted_sum(self, members: Indices, weights: Floats) -> Curves:
        """Return the one function that sums these members, each times its weight."""
        totals = np.bincount(members.ravel(), weights.ravel())
        terms, directions = self.terms[: len(totals)], self.directions[: len(totals)]
        coordinates = np.bincount(terms.ravel(), (directions * totals[:, None]).ravel(), self.basis.size)
        return Curves(self.basis, coordinates @ self.basis.orthonormalizer)

    def as_members(self, members: ArrayLike) -> Indices:
        last = len(self.terms) - 1
        numbers = as_vector(members, "members").tolist()
        return np.array([as_count(number, "member", 0, last) for number in numbers], dtype=np.intp)


class PoolPlan:
    """A pool's sets of basis functions, before any subset is drawn."""

    def __init__(
        self, basis: Basis, terms: int, combinations: int | None, per_combination: int, seed: Seed
    ) -> None:
        self.basis, self._seed = basis, as_seed(seed)
        terms = as_count(terms, "terms", 1, basis.size)
        if combinations is None:
            combinations = min(math.comb(basis.size, terms), _DEFAULT_SETS)
        combinations = as_count(combinations, "combinations", 1, _MAX_SET_TERMS // terms)
        self._per_set = as_count(per_combination, "per_combination", 1, _MAX_PER_SET)
        self._sets = _draw_sets(np.random.default_rng([self._seed, 1]), basis.size, terms, combinations)
        self.size = combinations * self._per_set

    def draw(self, subsets: int, subset_size: int) -> tuple[Pool, Indices]:
        """Return the pool and the (subsets, subset_size) numbers of each subset's functions.

        Asking for more subsets extends the same sequence.
        """
        terms = self._sets.shape[1]
        if subsets * subset_size * terms > _MAX_DRAWN_TERMS:
            raise InputError(
                "subsets × subset_size × terms is {product}; it must be at most {most}. Lower one of them.",
                product=subsets * subset_size * terms,
                most=_MAX_DRAWN_TERMS,
            )
        slots = _draw_distinct(
            np.random.default_rng([self._seed, 2]), self.size, subset_size, subsets
        ).ravel()
        first_seen = _first_occurrences(slots)
        is_new = first_seen == np.arange(len(slots))
        members = (np.cumsum(is_new) - 1)[first_seen].reshape(subsets, subset_size)
        sets = self._sets.take(slots[is_new] // self._per_set, axis=0)
        directions = sample_sphere(len(sets), terms, self._seed)
        return Pool(self.basis, self.size, frozen(sets), frozen(directions)), frozen(members)


def _first_occurrences(values: Indices) -> Indices:
    order = np.argsort(values)
    starts = np.flatnonzero(np.diff(values[order], prepend=-1))
    first = np.empty_like(order)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(values)))
    return first


def _draw_distinct(rng: np.random.Generator, population: int, size: int, count: int) -> Indices:
    """Return `count` uniform sets of `size` different numbers below `population`, by Floyd's algorithm."""
    tops = np.arange(population - size, population)
    picks = np.ascontiguousarray((rng.random((count, size)) * (tops + 1)).T, dtype=np.intp)
    for j in range(1, size):
        picks[j, (picks[:j] == picks[j]).any(axis=0)] = tops[j]
    return picks.T


def _draw_sets(rng: np.random.Generator, size: int, terms: int, count: int) -> Indices:
    existing = math.comb(size, terms)
    if existing <= 2 * count:
        every = np.array(list(all_sets(range(size), terms)), dtype=np.intp)
        return every[rng.choice(existing, count, replace=count > existing)]
    found: dict[tuple[int, ...], None] = {}
    while len(found) < count:
        drawn = np.sort(_draw_distinct(rng, size, terms, count + count // 4), axis=1)
        found.update(dict.fromkeys(map(tuple, drawn.tolist())))
    return np.array(list(found)[:count], dtype=np.intp)
