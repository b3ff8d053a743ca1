"""Let the data place the knots: the published greedy search, and an adaptive one that knows when to stop."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.splines.averaging import AveragedSpline, generate_curve
from fdawidgets.compute.splines.criteria import KNOT_CRITERIA, cost
from fdawidgets.compute.splines.fit import Lam, SplineFit, fit_as_asked
from fdawidgets.compute.splines.guard import safe_search_fit
from fdawidgets.compute.splines.knots import Knots, as_degree
from fdawidgets.compute.splines.placement import TIE, Placement, first_lowest
from fdawidgets.compute.splines.scatter import MAX_KNOTS, Scatter
from fdawidgets.core.checks import Floats, Seed, as_count, as_seed, check_choice, frozen
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import complete, tracked

if TYPE_CHECKING:
    import pandas as pd

KNOT_METHODS = ("greedy", "adaptive")
_CANDIDATES = 99
_STEPS = 100
_PATIENCE = 5
# A winner whose own fit scores further than this from its estimate is ranked again.
_AGREEMENT = 1e-4


@dataclass(frozen=True, eq=False, repr=False)
class KnotStep:
    """The state of a knot search after one step.

    Attributes
    ----------
    fit : SplineFit
        The spline on this step's knots, at GCV's λ.
    score : float
        The fit's criterion (greedy) or its charged GCV (adaptive). The highest correlation wins, or the
        lowest of any other score.
    winner : float or None
        The candidate that this step took; None at the start.
    placed : float or None
        Where that knot stands at the end of the step, after the adaptive search has moved the knots.
    candidates, scores : (C,) arrays
        Each candidate, and the score with it added to the knots of the step before; empty at the start.
        In the adaptive search a candidate that is already a knot scores infinity.
    """

    fit: SplineFit
    score: float
    winner: float | None
    placed: float | None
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
        *,
        criterion: str = "correlation",
    ) -> None:
        check_choice(method, "method", KNOT_METHODS)
        check_choice(criterion, "criterion", KNOT_CRITERIA)
        if method != "greedy" and criterion != "correlation":
            raise InputError("Only the greedy search takes a criterion; the adaptive one has its own.")
        self.method, self.criterion = method, criterion
        self.points = Scatter(x, y)
        self.degree = as_degree(degree, self.points)
        self.candidates = frozen(np.unique(self._place(_CANDIDATES if candidates is None else candidates)))
        if not len(self.candidates):
            raise InputError("candidates is empty; give at least one position, or a count.")

    def fit(self, knots: Knots = None, *, lam: Lam = None) -> SplineFit:
        """Return `fit_spline` of these points; quick at any n."""
        return fit_as_asked(self.points, knots, self.degree, lam)

    def start(self, knots: Knots = ()) -> KnotStep:
        """Return the state before any step: `knots` fitted at GCV's λ and scored, with no winner."""
        fit = self.fit(knots, lam="gcv")
        return KnotStep(fit, self._score(fit), None, None, np.empty(0), np.empty(0))

    def steps(self, knots: Knots = (), *, max_steps: int | None = None) -> Iterator[KnotStep]:
        """Yield the steps that follow `start(knots)`, each with one more knot, until the method stops."""
        return self._steps(self.start(knots), max_steps)

    def final(self, path: Sequence[KnotStep]) -> SplineFit:
        """Return the method's answer after `path`, the start and its steps, as `KnotSelection.final`."""
        if self.method == "adaptive":
            others = sorted((step.fit for step in path), key=lambda fit: fit.charged_gcv)
            return safe_search_fit([path[stopping_step(path)].fit, *others], self.fit("fixed", lam="gcv"))
        last = path[-1].fit
        distinct = np.unique(last.knots)
        return last if len(distinct) == len(last.knots) else self.fit(distinct, lam="gcv")

    def average(self, *, seed: Seed = 0) -> AveragedSpline:
        """Return `fit_curve` of these points. It needs no steps."""
        return complete(self.averaging(seed=seed))

    def averaging(self, *, seed: Seed = 0) -> Generator[float, None, AveragedSpline]:
        """Do as `average` does, a little at a time: yield the share done, and return the spline."""
        return generate_curve(self.points, seed=as_seed(seed))

    def _steps(self, start: KnotStep, max_steps: int | None) -> Iterator[KnotStep]:
        count = _STEPS if max_steps is None else as_count(max_steps, "max_steps", 0, MAX_KNOTS)
        placement = Placement(self.points, self.degree, self.candidates, start.knots)
        greedy, best, idle = self.method == "greedy", start.score, 0
        for _step in tracked(range(min(count, MAX_KNOTS - len(start.knots)))):
            step = self._greedy_step(placement) if greedy else self._adaptive_step(placement)
            if step is None:
                return
            yield step
            best, idle = (step.score, 0) if step.score < best * (1 - TIE) else (best, idle + 1)
            if not greedy and idle == _PATIENCE:
                return

    def _greedy_step(self, placement: Placement) -> KnotStep:
        scores, n = placement.scores(self.criterion), self.points.n
        while True:
            costs = cost(self.criterion, scores, n)
            winner = first_lowest(costs)
            placement.add(int(placement.offered[winner]))
            # Where GCV has two valleys of nearly equal depth, the quick scan may have taken the other one.
            scores[winner] = self._score(placement.fit)
            if math.isclose(cost(self.criterion, scores[winner], n), costs[winner], rel_tol=_AGREEMENT):
                place = float(self.candidates[winner])
                return KnotStep(
                    placement.fit, float(scores[winner]), place, place, self.candidates, frozen(scores)
                )
            placement.take_back(int(placement.offered[winner]))

    def _adaptive_step(self, placement: Placement) -> KnotStep | None:
        scores = frozen(placement.charged_scores())
        if np.isinf(scores).all():
            return None
        winner = int(placement.offered[first_lowest(scores)])
        earlier = np.arange(len(placement.places)).repeat(placement.repeats)
        placement.add(winner)
        taken, placed = placement.places[[winner, placement.settle(earlier.tolist(), winner)]].tolist()
        return KnotStep(placement.fit, self._score(placement.fit), taken, placed, self.candidates, scores)

    def _score(self, fit: SplineFit) -> float:
        return fit.score(self.criterion) if self.method == "greedy" else fit.charged_gcv

    def _place(self, candidates: ArrayLike) -> Floats:
        if np.ndim(candidates):
            return self.points.as_knots(candidates, "candidates")
        count = as_count(candidates, "candidates", 1, MAX_KNOTS)
        return self.points.spread(count) if self.method == "adaptive" else self.points.evenly(count)


@dataclass(frozen=True, eq=False, repr=False)
class KnotSelection:
    """The outcome of `select_knots`.

    Attributes
    ----------
    final : SplineFit
        Greedy: the last step's knots without repeats, refitted. Adaptive: the fit of the best step if it is
        sound; if it swings, chases noise or gains nothing, a sound spline on knots spread along x.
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
        """`fit_curve` of the same points, computed on first use."""
        return self.search.average(seed=self.seed)

    def predict(self, x: ArrayLike, derivative: int = 0) -> Floats:
        """Return `final.predict`."""
        return self.final.predict(x, derivative)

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
    seed: Seed = 0,
    *,
    criterion: str = "correlation",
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
    criterion : {"correlation", "aic", "bic", "gcv"}
        What the greedy search ranks the candidates by, each at its own λ by GCV.
    """
    seed = as_seed(seed)
    search = KnotSearch(x, y, method, degree, candidates, criterion=criterion)
    start = search.start()
    path = (start, *search._steps(start, max_steps))
    return KnotSelection(search.final(path), path[0], path[1:], search, seed)


def stopping_step(steps: Iterable[KnotStep]) -> int:
    """Return the index of the step at which to stop: the first with the lowest charged GCV."""
    return int(first_lowest(np.array([step.fit.charged_gcv for step in steps])))


def steps_frame(steps: Iterable[KnotStep]) -> pd.DataFrame:
    """Return a search's history, one row a step."""
    import pandas as pd

    figures = ("lam", "df", "gcv", "charged_gcv", "correlation")
    return pd.DataFrame(
        {"step": number, "knots": len(np.unique(step.knots)), "winner": step.winner}
        | {name: getattr(step.fit, name) for name in figures}
        for number, step in enumerate(steps)
    )
