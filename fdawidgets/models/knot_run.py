"""One run of a knot search, taken as far as it is asked for, and what the KnotStepper shows of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fdawidgets import compute
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.core.checks import Floats
from fdawidgets.core.progress import tracked

MOST_STEPS = 100


class Run:
    """`path[k]` is the state after k steps, and `errors[k]` its true error where the truth is known."""

    def __init__(
        self, search: compute.KnotSearch, knots: Floats, truth: Callable[[Floats], Floats] | None
    ) -> None:
        self._search, self._truth = search, truth
        self.path: list[compute.KnotStep] = []
        self.errors: list[float] = []
        self._add(search.start(knots))
        self._rest: Iterator[compute.KnotStep] | None = None
        self._ended = False

    def reach(self, step: int) -> None:
        """Go on to `step`, or to the end of the run if that comes first."""
        for _share in tracked(range(0 if self._ended else step + 1 - len(self.path))):
            self._extend()

    def reaching(self, step: int) -> Generator[float, None, bool]:
        """Do as `reach` does, as a `Job`."""
        while not self.has_reached(step):
            self._extend()
            yield min(len(self.path) / (step + 1), 1)
        return True

    def has_reached(self, step: int) -> bool:
        return self._ended or len(self.path) > step

    def answer(self) -> compute.SplineFit:
        """Return the fit that the method gives once the run has ended."""
        return self._search.final(self.path)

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
                steps = self._search.steps(self.path[0].knots, max_steps=MOST_STEPS)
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

    The true errors and `true_lam` are None where the truth is not known.
    """

    fit: compute.SplineFit
    fixed: compute.SplineFit  # the fixed rule's, at GCV's λ
    step: int
    finished: bool  # the run has ended, and `fit` is the method's answer
    path: tuple[compute.KnotStep, ...]  # the start, the steps taken, and those looked ahead to
    errors: tuple[float, ...]  # the true error along `path`
    pending: bool  # the look ahead is still being computed
    error: float | None
    fixed_error: float | None
    true_lam: float | None
    averaged: compute.AveragedSpline | None  # None unless asked for, and while it is computed
    averaged_error: float | None

    @property
    def knots(self) -> Floats:
        """The distinct knots."""
        return np.unique(self.fit.knots)

    @property
    def scored(self) -> compute.KnotStep:
        """The step whose candidates are on show: the present one or, before any, the first."""
        return self.path[min(self.step or 1, len(self.path) - 1)]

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
