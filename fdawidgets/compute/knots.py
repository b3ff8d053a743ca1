"""Let the data place the knots: the published greedy search, and an adaptive one that knows when to stop."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.averaging import AveragedSpline, average_splines
from fdawidgets.compute.candidates import try_columns
from fdawidgets.compute.checks import Floats, Indices, as_count, check_choice, frozen
from fdawidgets.compute.progress import tracked
from fdawidgets.compute.scatter import MAX_KNOTS, Scatter
from fdawidgets.compute.solver import RidgeSolver, gcv
from fdawidgets.compute.splines import (
    KNOT_CHARGE,
    SplineFit,
    as_degree,
    correlation,
    fit_points,
    power_basis,
    spline_solver,
)
from fdawidgets.messages import InputError

if TYPE_CHECKING:
    import pandas as pd

KNOT_METHODS = ("greedy", "adaptive")
_CANDIDATES = 99
_STEPS = 100
_PATIENCE = 5
_MOVES_PER_KNOT = 3
# Scores this close are tied, so that rounding (and with it the units of y) picks no knot.
_TIE = 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class KnotStep:
    """The state of a knot search after one step.

    Attributes
    ----------
    fit : SplineFit
        The spline on this step's knots, at GCV's λ.
    score : float
        The fit's correlation with y (greedy; higher wins) or its charged GCV (adaptive; lower wins).
    winner : float or None
        The candidate that this step took; None at the start.
    candidates, scores : (C,) arrays
        Each candidate, and the score with it added to the knots of the step before; empty at the start.
        In the adaptive search a candidate that is already a knot scores infinity.
    """

    fit: SplineFit
    score: float
    winner: float | None
    candidates: Floats
    scores: Floats

    @property
    def knots(self) -> Floats:
        """The knots so far, sorted, with any repeats."""
        return self.fit.knots

    @property
    def lam(self) -> float:
        return self.fit.lam

    @property
    def df(self) -> float:
        return self.fit.df

    @property
    def gcv(self) -> float:
        return self.fit.gcv

    def __repr__(self) -> str:
        winner = "" if self.winner is None else f"winner={self.winner:.6g}, "
        return f"KnotStep(knots={len(self.knots)}, {winner}score={self.score:.6g}, df={self.df:.2f})"


class KnotSearch:
    """A knot search that can be stepped from any knots. The arguments are those of `select_knots`."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        method: str = "adaptive",
        degree: int = 3,
        candidates: ArrayLike | None = None,
    ) -> None:
        check_choice(method, "method", KNOT_METHODS)
        self.method = method
        self.points = Scatter(x, y)
        self.degree = as_degree(degree, self.points)
        self.candidates = frozen(np.unique(self._place(_CANDIDATES if candidates is None else candidates)))
        if not len(self.candidates):
            raise InputError("candidates is empty; give at least one position, or a count.")

    def fit(self, knots: ArrayLike | None = None, *, lam: float | None = None) -> SplineFit:
        """Return `fit_spline` of these points (None: the fixed rule); quick at any n."""
        return fit_points(self.points, knots, self.degree).with_lam(lam)

    def start(self, knots: ArrayLike = ()) -> KnotStep:
        """Return the state before any step: `knots` fitted and scored, with no winner."""
        fit = self.fit(knots)
        return KnotStep(fit, self._score(fit), None, np.empty(0), np.empty(0))

    def steps(self, knots: ArrayLike = (), *, max_steps: int | None = None) -> Iterator[KnotStep]:
        """Yield the steps that follow `start(knots)`, each with one more knot, until the method stops."""
        start = self.start(knots)
        count = _STEPS if max_steps is None else as_count(max_steps, "max_steps", 0, MAX_KNOTS)
        pool = _Pool(self, start.knots)
        best, idle = start.score, 0
        for _step in tracked(range(min(count, MAX_KNOTS - len(start.knots)))):
            scores = pool.scores()[pool.offered]
            if np.isinf(scores).all():
                return
            winner = pool.offered[_first_lowest(-scores if self.method == "greedy" else scores)]
            earlier = np.repeat(np.arange(len(pool.places)), pool.repeats)
            pool.change(winner, +1)
            if self.method == "adaptive":
                pool.settle(earlier.tolist())
            fit = pool.fit()
            step = KnotStep(
                fit, self._score(fit), float(pool.places[winner]), self.candidates, frozen(scores)
            )
            yield step
            best, idle = (step.score, 0) if step.score < best * (1 - _TIE) else (best, idle + 1)
            if self.method == "adaptive" and idle == _PATIENCE:
                return

    def final(self, path: Sequence[KnotStep]) -> SplineFit:
        """Return the method's answer after `path`, the start and its steps, as `KnotSelection.final`."""
        if self.method == "greedy":
            return self.fit(np.unique(path[-1].knots))
        return path[stopping_step(path)].fit

    def average(self, *, seed: int = 0) -> AveragedSpline:
        """Return the mean of many plausible splines with knots among the candidates. It needs no steps."""
        return average_splines(self.points, self.candidates, self.degree, as_count(seed, "seed", 0))

    def _score(self, fit: SplineFit) -> float:
        return fit.correlation if self.method == "greedy" else fit.charged_gcv

    def _place(self, candidates: ArrayLike) -> Floats:
        if np.ndim(candidates):
            return self.points.as_knots(candidates, "candidates")
        count = as_count(candidates, "candidates", 1, MAX_KNOTS)
        distinct = self.points.distinct
        progress = self.points.to_unit(distinct)
        if self.method == "adaptive":
            # Half by length and half by rank, so that neither a cluster nor a thin tail goes without.
            progress = (progress + np.linspace(0, 1, len(distinct))) / 2
        places = np.interp(np.arange(1, count + 1) / (count + 1), progress, distinct)
        return places[(places > self.points.low) & (places < self.points.high)]


class _Pool:
    """The places where a knot may stand, and how many stand on each. One QR takes n out of the search."""

    def __init__(self, search: KnotSearch, knots: Floats) -> None:
        self._search = search
        self.places = np.union1d(search.candidates, knots)
        self.offered: Indices = np.searchsorted(self.places, search.candidates)
        self.repeats = np.bincount(np.searchsorted(self.places, knots), minlength=len(self.places))
        basis = power_basis(search.points, self.places, search.degree)
        self._system = basis.triangle(search.points.rows(basis.knots))
        self._solver: RidgeSolver | None = None

    def change(self, place: int, by: int) -> None:
        self.repeats[place] += by
        self._solver = None

    def solver(self) -> RidgeSolver:
        if self._solver is None:
            self._solver = spline_solver(
                self._system, self._search.degree, self.repeats, self._search.points.n
            )
        return self._solver

    def fit(self) -> SplineFit:
        knots = frozen(np.repeat(self.places, self.repeats))
        return SplineFit.from_solver(self._search.points, knots, self._search.degree, self.solver())

    def scores(self, lam: float | None = None) -> Floats:
        """Return the method's score with one more knot at each place, at `lam` or at each fit's best λ."""
        points = self._search.points
        df, sse, y_dot_residual = try_columns(
            self.solver(), self._system[:, self._search.degree + 1 : -1], lam
        )
        if self._search.method == "greedy":
            return correlation(points.total_squares, sse, y_dot_residual)
        charge = KNOT_CHARGE * (np.count_nonzero(self.repeats) + 1)
        return np.where(self.repeats, np.inf, gcv(sse, df + charge, points.n))

    def settle(self, waiting: list[int]) -> None:
        """Move each waiting knot to its best place at the present λ, then its new neighbours to theirs."""
        lam = self.fit().lam
        for _move in range(_MOVES_PER_KNOT * len(waiting)):
            if not waiting:
                return
            place = waiting.pop(0)
            self.change(place, -1)
            choices = np.append(place, self.offered)
            best = choices[_first_lowest(self.scores(lam)[choices])]
            if best != place:
                others = np.flatnonzero(self.repeats)
                after = np.searchsorted(others, best)
                waiting += [
                    knot for knot in others[max(after - 1, 0) : after + 1].tolist() if knot not in waiting
                ]
            self.change(best, +1)


@dataclass(frozen=True, eq=False, repr=False)
class KnotSelection:
    """The outcome of `select_knots`.

    Attributes
    ----------
    final : SplineFit
        Greedy: the last step's knots without repeats, refitted. Adaptive: the fit of the best step.
    start : KnotStep
        The polynomial that the search began with.
    steps : tuple of KnotStep
        `steps[k]` has k + 1 knots.
    """

    final: SplineFit
    start: KnotStep
    steps: tuple[KnotStep, ...]
    search: KnotSearch
    seed: int

    @property
    def stop(self) -> int:
        """The number of steps after which the charged GCV was lowest; 0 for the start."""
        return stopping_step((self.start, *self.steps))

    @cached_property
    def averaged(self) -> AveragedSpline:
        """The mean of many plausible splines, computed on first use."""
        return self.search.average(seed=self.seed)

    def to_frame(self) -> pd.DataFrame:
        """Return `steps_frame` of the start and every step."""
        return steps_frame((self.start, *self.steps))

    def __repr__(self) -> str:
        return f"KnotSelection({self.search.method}, steps={len(self.steps)}, final={self.final})"


def select_knots(
    x: ArrayLike,
    y: ArrayLike,
    method: str = "adaptive",
    degree: int = 3,
    candidates: ArrayLike | None = None,
    max_steps: int | None = None,
    seed: int = 0,
) -> KnotSelection:
    """Choose the number and the places of a penalized spline's knots.

    Parameters
    ----------
    x, y : (n,) array_like
    method : {"adaptive", "greedy"}
        "greedy" is the published method: each step takes the candidate whose fit correlates best with y, and
        the search never stops early. "adaptive" scores by the charged GCV, moves the earlier knots after each
        insertion, and stops after five steps without gain.
    degree : {1, 2, 3}
    candidates : int or (C,) array_like, optional
        How many places to try (99 by default, at most 500), or the places themselves.
    max_steps : int, optional
        100 by default.
    seed : int
        For the draws of `.averaged`. The search itself is not random.
    """
    seed = as_count(seed, "seed", 0)
    search = KnotSearch(x, y, method, degree, candidates)
    path = (search.start(), *search.steps(max_steps=max_steps))
    return KnotSelection(search.final(path), path[0], path[1:], search, seed)


def stopping_step(steps: Iterable[KnotStep]) -> int:
    """Return the index of the step at which to stop: the first with the lowest charged GCV."""
    return _first_lowest(np.array([step.fit.charged_gcv for step in steps]))


def steps_frame(steps: Iterable[KnotStep]) -> pd.DataFrame:
    """Return a search's history, one row a step."""
    import pandas as pd

    figures = ("lam", "df", "gcv", "charged_gcv", "correlation")
    return pd.DataFrame(
        {"step": number, "knots": len(np.unique(step.knots)), "winner": step.winner}
        | {name: getattr(step.fit, name) for name in figures}
        for number, step in enumerate(steps)
    )


def _first_lowest(scores: Floats) -> int:
    lowest = scores.min()
    return int(np.argmax(scores <= lowest + _TIE * abs(lowest)))
