"""The state of the KnotStepper."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats, as_count, as_vector, check_choice
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import Model
from fdawidgets.models.change import Change
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult, Run
from fdawidgets.models.parts.part import action
from fdawidgets.models.parts.player import Player
from fdawidgets.models.parts.simulation import POINT_EXAMPLES, SAMPLE, Simulation
from fdawidgets.models.parts.source import REFERS_TO_DATA, SUITS_DATA, Source
from fdawidgets.models.stages import Job, stage

MOST_EVEN_KNOTS = 100
_OPENING_STEPS = 5
# From this many knots, one adaptive step takes too long to go with a drag.
_MANY_KNOTS = 8


def _usual(model: Any) -> dict[str, Any]:
    """Positions mean nothing on other data, whereas a count or a rule carries over."""
    return {} if isinstance(model.knots, str | Integral) else {"knots": ()}


class KnotModel(Model[KnotResult]):
    """A spline whose knots are `knots`, or `by_hand` after an edit, and then `steps` steps of a search."""

    source = Source(
        datasets.PointData,
        POINT_EXAMPLES,
        "bump",
        usual=_usual,
        keeps=("knots", "by_hand", "steps", "selected"),
    )
    simulation = Simulation()
    player = Player(seconds_a_step=0.25)

    method = traitlets.Enum(compute.KNOT_METHODS, "greedy")
    degree = traitlets.Int(3, min=1, max=3)
    knots: Any = traitlets.Any((), help="The start: positions, a number to spread evenly, or 'fixed'.")
    by_hand: Any = traitlets.Any(None, help="The positions that edits left, in place of `knots`.").tag(
        **REFERS_TO_DATA
    )
    steps = traitlets.Int(
        _OPENING_STEPS, min=0, max=MOST_STEPS, help="A run that ends sooner stays at its end."
    )
    selected = traitlets.Int(1, min=1, help="The knot to move or remove, counted from the left.").tag(
        passing=True
    )
    lam = traitlets.Float(None, allow_none=True, min=0, help="None for GCV's choice.").tag(**SUITS_DATA)
    fixed_rule = traitlets.Bool(True, help="Show the fixed rule's fit.")
    truth = traitlets.Bool(True, help="Show what the true curve tells, where it is known.")
    band = traitlets.Bool(False, help="Show the pointwise band.")
    zoom = traitlets.Bool(False, help="Show only the valley of the GCV curve.")
    averaged = traitlets.Bool(False, help="Average over plausible knots too.")
    look_ahead = traitlets.Int(MOST_STEPS, min=0, max=MOST_STEPS, help="The step up to which `path` runs on.")

    @property
    def simulated(self) -> bool:
        return self.source.dataset in datasets.SIMULATED

    @property
    def places(self) -> list[float]:
        """The knots that can be edited. Like the method's last step, an edit drops the search's repeats."""
        return (np.unique(self.fit.knots) if self.steps else self.fit.knots).tolist()

    @property
    def grain(self) -> float:
        """A round step along x, of which its range holds 100 to 1,000."""
        points = self.search.points
        return 10.0 ** math.floor(math.log10(points.high - points.low) - 1.99)

    @property
    def searched(self) -> bool:
        """Whether the knots were chosen with the data in view."""
        return self.steps > 0 or self.by_hand is not None

    def start_from(self, knots: Any) -> None:
        """Begin another run, from these `knots`."""
        self.update(knots=knots)

    @action
    def select_knot(self, number: int) -> None:
        """Choose the knot to move or remove, counted from 1 at the left."""
        self.player.pause()
        self.selected = number

    @action
    def add_knot(self, position: float | None = None) -> None:
        """Add a knot; by default in the middle of the widest gap."""
        points = self.search.points
        if position is None:
            edges = np.array([points.low, *self.places, points.high])
            widest = np.diff(edges).argmax()
            position = self.snap((edges[widest] + edges[widest + 1]) / 2)
        self._edit([*self.places, position], position)

    def move_knot(self, position: float) -> None:
        """Move the selected knot. One `back` undoes all its moves since it was selected."""
        with self.changing(gesture="move"):
            self._edit([*self._other_places(), position], position)

    @action
    def remove_knot(self) -> None:
        """Remove the selected knot."""
        others = self._other_places()
        self._edit(others)

    @action
    def go_to_stop(self) -> None:
        """Go to the step with the lowest charged GCV."""
        self.player.pause()
        self.run.reach(MOST_STEPS)
        self.update(steps=compute.stopping_step(self.run.path))

    def snap(self, position: float) -> float:
        """Return a position with few digits, near `position` and strictly inside the range of x."""
        points, fine = self.search.points, self.grain / 10
        inside = min(max(position, points.low + fine), points.high - fine)
        return round(float(inside), -round(math.log10(fine)))

    @property
    def can_step(self) -> bool:
        return self.result is not None and not self.result.finished

    def advance(self) -> None:
        self.update(steps=self.steps + 1, selected=1)

    def retreat(self) -> None:
        if self.steps:
            self.update(steps=max(self.reached - 1, 0))
        else:
            self.rewind()

    def rewind(self) -> None:
        self.update(steps=0, by_hand=None, selected=1)

    def _other_places(self) -> list[float]:
        if not (places := self.places):
            raise InputError("There is no knot yet. Add one, or take a step.")
        return places[: self.selected - 1] + places[self.selected :]

    def _edit(self, places: Iterable[float], chosen: float | None = None) -> None:
        self.player.pause()
        self.update(by_hand=_positions(places), steps=0)
        if chosen is not None:
            self.selected = self.by_hand.index(chosen) + 1

    def settle(self, change: Change) -> None:
        if isinstance(self.knots, str):
            check_choice(self.knots, "knots", ("fixed",))
        elif isinstance(self.knots, Integral):
            self.knots = as_count(self.knots, "knots", 0, MOST_EVEN_KNOTS)
        else:
            self.knots = _positions(self.knots)
        if self.by_hand is not None:
            self.by_hand = _positions(self.by_hand)
        if change.asks("knots"):
            change.reset("by_hand")
        if change.asks("knots", "by_hand"):
            change.suggest(steps=0)
        if change.touches("dataset", "own_data", *SAMPLE):
            points = self.search.points
            for name in {"knots", "by_hand"} - change.asked:
                if isinstance(places := getattr(self, name), tuple):
                    setattr(self, name, tuple(x for x in places if points.low < x < points.high))
        self.selected = min(self.selected, max(len(self.places), 1))

    @stage
    @staticmethod
    def search(data: datasets.PointData, method: str, degree: int) -> compute.KnotSearch:
        return compute.KnotSearch(data.x, data.y, method, degree)

    @stage
    @staticmethod
    def fixed(search: compute.KnotSearch) -> compute.SplineFit:
        return search.fit(compute.fixed_knots(search.points.x))

    @stage
    @staticmethod
    def run(
        data: datasets.PointData,
        search: compute.KnotSearch,
        fixed: compute.SplineFit,
        knots: Any,
        by_hand: Any,
    ) -> Run:
        start = knots if by_hand is None else by_hand
        if start == "fixed":
            start = fixed.knots
        elif isinstance(start, int):
            start = np.linspace(search.points.low, search.points.high, start + 2)[1:-1]
        return Run(search, start, data.truth)

    @stage
    @staticmethod
    def reached(run: Run, steps: int) -> int:
        # One more, to learn whether this is the last.
        run.reach(steps and steps + 1)
        return min(steps, len(run.path) - 1)

    @property
    def finished(self) -> bool:
        return self.steps > 0 and self.reached == len(self.run.path) - 1

    @stage
    @staticmethod
    def fit(run: Run, reached: int, finished: bool) -> compute.SplineFit:
        return run.answer() if finished else run.path[reached].fit

    @stage
    @staticmethod
    def true_lam(data: datasets.PointData, fit: compute.SplineFit) -> float | None:
        return compute.truly_best_lam(fit, data.truth) if data.truth and len(fit.knots) else None

    @stage
    @staticmethod
    def averaging(search: compute.KnotSearch, seed: int) -> Job[compute.AveragedSpline]:
        return Job(partial(search.averaging, seed=seed))

    @stage
    @staticmethod
    def looking_ahead(run: Run, look_ahead: int) -> Job[bool]:
        return Job(partial(run.reaching, look_ahead))

    def _error(self, fit: compute.SplineFit | compute.AveragedSpline | None) -> float | None:
        return compute.true_error(fit, self.source.data.truth) if fit and self.source.data.truth else None

    def compute(self) -> KnotResult:
        run, fit = self.run, self.fit.with_lam(self.lam)
        if self.look_ahead and (self.method == "greedy" or len(fit.knots) < _MANY_KNOTS):
            run.reach(1)
        pending = not (run.has_reached(self.look_ahead) or self.looking_ahead.value)
        end = max(self.reached, min(self.look_ahead, 1) if pending else self.look_ahead) + 1
        averaged = self.averaging.value if self.averaged else None
        return KnotResult(
            fit=fit,
            fixed=self.fixed,
            step=self.reached,
            finished=self.finished,
            path=tuple(run.path[:end]),
            errors=tuple(run.errors[:end]),
            pending=pending,
            error=self._error(fit),
            fixed_error=self._error(self.fixed),
            true_lam=self.true_lam,
            averaged=averaged,
            averaged_error=self._error(averaged),
        )


def _positions(values: Any) -> tuple[float, ...]:
    places: Floats = as_vector(values, "knots")
    return tuple(sorted(places.tolist()))
