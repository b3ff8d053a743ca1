"""Knots on a fixed set of places: what one more would give, and where each would rather stand."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from fdawidgets.compute.solver import RidgeSolver, gcv
from fdawidgets.compute.splines.candidates import Candidates, Trials
from fdawidgets.compute.splines.criteria import score
from fdawidgets.compute.splines.fit import (
    KNOT_CHARGE,
    SplineFit,
    knot_columns,
    power_basis,
    spline_solver,
)
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import Floats, Indices, frozen

# Scores this close are tied, so that rounding (and with it the units of y) picks no knot.
TIE = 1e-10
_VISITS_PER_KNOT = 3


class Placement:
    """The places where a knot may stand, and how many stand on each. One QR takes n out of the search.

    Attributes
    ----------
    places, repeats : (P,) arrays
        The candidates and the starting knots, sorted, and the number of knots on each.
    offered : (C,) int array
        Which of the places are the candidates.
    """

    def __init__(self, points: Scatter, degree: int, candidates: Floats, knots: Floats) -> None:
        self._points, self._degree = points, degree
        self.places = np.union1d(candidates, knots)
        self.offered: Indices = self.places.searchsorted(candidates)
        self.repeats = np.bincount(self.places.searchsorted(knots), minlength=len(self.places))
        basis = power_basis(points, self.places, degree)
        self._system = basis.triangle(points.rows(basis.knots))
        self._columns = np.ascontiguousarray(self._system[:, degree + 1 : -1])
        self._take(spline_solver(self._system, degree, self.repeats, points.n))

    def add(self, place: int) -> None:
        self.repeats[place] += 1
        self._take(self._solver.with_penalized(knot_columns(self._system, self._degree, self.repeats)))

    def _take(self, solver: RidgeSolver) -> None:
        self._solver = solver
        for stale in ("fit", "_candidates"):
            vars(self).pop(stale, None)

    @cached_property
    def fit(self) -> SplineFit:
        knots = frozen(self.places.repeat(self.repeats))
        return SplineFit.from_solver(self._points, knots, self._degree, self._solver)

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._solver, self._columns)

    def take_back(self, place: int) -> None:
        """Undo `add`, to be followed by another."""
        self.repeats[place] -= 1

    def scores(self, criterion: str) -> Floats:
        """Return the fit's `criterion`, with one more knot at each candidate."""
        return score(criterion, self._points, self._candidates.added())[self.offered]

    def charged_scores(self) -> Floats:
        """Return the charged GCV with one more knot at each candidate; infinite where one stands."""
        return self._charged(self._candidates.added(), self.repeats)[self.offered]

    def settle(self, waiting: list[int], newest: int) -> int:
        """Move each waiting knot to its best place at the present λ, then its new neighbours to theirs.

        Return where the knot that stood at `newest` has ended up.
        """
        lam, visits = self.fit.lam, _VISITS_PER_KNOT * len(waiting)
        while waiting and visits:
            # The best places hold until a knot moves.
            for best in self._best_places(np.array(waiting[:visits]), lam).tolist():
                place, visits = waiting.pop(0), visits - 1
                if best != place:
                    self.repeats[place] -= 1
                    others = self.repeats.nonzero()[0]
                    after = others.searchsorted(best)
                    neighbours = others[max(after - 1, 0) : after + 1].tolist()
                    waiting += [knot for knot in neighbours if knot not in waiting]
                    newest = best if place == newest else newest
                    self.add(best)
                    break
        return newest

    def _best_places(self, knots: Indices, lam: float) -> Indices:
        """Return where each of `knots` would go if it alone could move. In a tie it stays."""
        columns, rows = self.repeats.nonzero()[0].searchsorted(knots), np.arange(len(knots))
        others = self.repeats - (knots[:, None] == np.arange(len(self.places)))
        scores = self._charged(self._candidates.swapped(lam, columns, self.repeats[knots]), others)
        choices = first_lowest(np.concatenate([scores[rows, knots, None], scores[:, self.offered]], axis=1))
        return np.where(choices, self.offered[choices - 1], knots)

    def _charged(self, trials: Trials, others: Indices) -> Floats:
        taken = others > 0
        charge = KNOT_CHARGE * (taken.sum(axis=-1, keepdims=True) + 1)
        return np.where(taken, np.inf, gcv(trials.sse, trials.df + charge, self._points.n))


def first_lowest(scores: Floats) -> Indices:
    """Return, along the last axis, the index of the first score that ties with the lowest."""
    lowest = scores.min(axis=-1, keepdims=True)
    return np.asarray((scores <= lowest + TIE * abs(lowest)).argmax(axis=-1))
