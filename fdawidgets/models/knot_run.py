"""One run of a knot search, taken as far as it is asked for, and what the KnotStepper shows of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from fdawidgets import compute
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.compute.splines.knots import Knots
from fdawidgets.core.checks import Floats
from fdawidgets.core.progress import tracked
from fdawidgets.models.knot_ranking import Ranking
from fdawidgets.models.stages import Job

MOST_STEPS = 100


class Run:
    """`path[k]` is the state after k steps, and `errors[k]` its true error where the truth is known."""

    def __init__(
        self, search: compute.KnotSearch, knots: Knots, truth: Callable[[Floats], Floats] | None
    ) -> None:
        self.search, self._truth = search, truth
        self.path: list[compute.KnotStep] = []
        self.errors: list[float] = []
        self._add(search.start(knots))
        self._rest: Iterator[compute.KnotStep] | None = None
        self._ended = False

    def reach(self, step: int) -> None:
        """Go on to `step`, or to the end of the run if that comes first."""
        for _share in tracked(range(0 if self._ended else step + 1 - len(self.path))):
            self._extend()

    def reaching(self, step: int) -> Generator[float, None, int]:
        """Do as `reach` does, as a `Job`, and return the step that was reached."""
        while not self.has_reached(step):
            self._extend()
            yield min(len(self.path) / (step + 1), 1)
        return min(step, len(self.path) - 1)

    def has_reached(self, step: int) -> bool:
        return self._ended or len(self.path) > step

    @cached_property
    def answer(self) -> compute.SplineFit:
        """The fit that the method gives once the run has ended."""
        return self.search.final(self.path)

    def _add(self, step: compute.KnotStep) -> None:
        if self._truth:
            self.errors.append(compute.true_error(step.fit, self._truth))
        self.path.append(step)

    def _extend(self) -> None:
        if self._ended:
            return
        # Held aside meanwhile: a generator that was interrupted would seem to have ended.
        rest, self._rest = self._rest, None
        # The search would go on reporting to whoever watched its first step.
        with compute.watch_progress(lambda share: None):
            if rest is None:
                steps = self.search.steps(self.path[0].knots, max_steps=MOST_STEPS)
                rest = islice(steps, len(self.path) - 1, None)
            step = next(rest, None)
        if step is None:
            self._ended = True
        else:
            self._add(step)
            self._rest = rest


@dataclass(frozen=True, eq=False, repr=False)
class KnotResult:
    """The spline on show, the search around it, and what it is compared with.

    The true errors and `true_lam` are None where the truth is not known. What comes from a job is computed
    when it is first read, and is missing while a control waits for its picture.
    """

    fit: compute.SplineFit
    fixed: compute.SplineFit  # the fixed rule's, at GCV's λ
    step: int
    finished: bool  # the run has ended, and `fit` is the method's answer
    error: float | None
    fixed_error: float | None
    true_lam: float | None
    averaged: compute.AveragedSpline | None  # `recommended`, if it is asked for
    averaged_error: float | None
    run: Run
    first_step: Job[int]
    looking_ahead: Job[int]
    recommending: Job[compute.AveragedSpline]
    validating: Job[Ranking]

    @property
    def recommended(self) -> compute.AveragedSpline | None:
        return self.recommending.value

    @property
    def ranking(self) -> Ranking | None:
        return self.validating.value

    @property
    def pending(self) -> bool:
        """Whether the look ahead is still being computed."""
        return self.looking_ahead.value is None

    @property
    def path(self) -> tuple[compute.KnotStep, ...]:
        """The start, the steps taken, and those looked ahead to."""
        return tuple(self.run.path[: max(self.step, self.looking_ahead.value or 0) + 1])

    @property
    def errors(self) -> tuple[float, ...]:
        """The true error along `path`."""
        return tuple(self.run.errors[: len(self.path)])

    @property
    def kept_step(self) -> int | None:
        """The step whose knots are on show; None if the adaptive search's answer has other knots."""
        if not self.finished or self.run.search.method == "greedy":
            return self.step
        return next(
            (k for k, step in enumerate(self.run.path) if np.array_equal(step.knots, self.fit.knots)), None
        )

    @property
    def score(self) -> float:
        """What the search ranks by, for the fit on show."""
        search = self.run.search
        return self.fit.score(search.criterion) if search.method == "greedy" else self.fit.charged_gcv

    @property
    def knots(self) -> Floats:
        """The distinct knots."""
        return np.unique(self.fit.knots)

    @property
    def scored(self) -> compute.KnotStep:
        """The step whose candidates are on show: the present one or, before any, the first."""
        return self.run.path[self.step or self.first_step.value or 0]

    @property
    def stop(self) -> int:
        """The step of `path` with the lowest charged GCV."""
        return compute.stopping_step(self.path)

    @property
    def beats_fixed_rule(self) -> bool:
        """Whether the fit has the lower true error or, where that is not known, the lower GCV."""
        return self.ratio_to_fixed_rule < 1 - 1e-9

    @property
    def ratio_to_fixed_rule(self) -> float:
        """The ratio of the two true errors or, where the truth is not known, of the two GCVs."""
        ours, theirs = self.gcv, self.fixed.gcv
        if self.error is not None and self.fixed_error is not None:
            ours, theirs = self.error, self.fixed_error
        return ours / theirs if theirs else math.inf if ours else 1.0

    @property
    def lam(self) -> float:
        return self.fit.lam

    @property
    def chosen_by(self) -> str:
        return self.fit.chosen_by

    @property
    def df(self) -> float:
        return self.fit.df

    @property
    def gcv(self) -> float:
        return self.fit.gcv

    @property
    def gcv_curve(self) -> GcvCurve:
        return self.fit.gcv_curve

    def __repr__(self) -> str:
        error = "" if self.error is None else f", true error={self.error:.4g}"
        return (
            f"KnotResult(step={self.step}, knots={len(self.knots)}, λ={self.lam:.3g}, df={self.df:.2f}, "
            f"GCV={self.gcv:.6g}{error})"
        )
