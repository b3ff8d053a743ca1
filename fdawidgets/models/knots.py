"""The state of the KnotStepper."""

from __future__ import annotations

import math
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute.splines.averaging import generate_curve
from fdawidgets.compute.splines.criteria import KNOT_CRITERIA
from fdawidgets.compute.splines.guard import safe_on_its_knots
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import as_count, as_vector, check_choice
from fdawidgets.core.dates import places_from, start_of
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import Model
from fdawidgets.models.change import Change
from fdawidgets.models.knot_ranking import HOLDOUTS, Ranking, rank
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult, Run
from fdawidgets.models.parts.part import action
from fdawidgets.models.parts.player import Player
from fdawidgets.models.parts.simulation import POINT_EXAMPLES, SAMPLE, Simulation
from fdawidgets.models.parts.source import OWN, REFERS_TO_DATA, SUITS_DATA, Source
from fdawidgets.models.stages import Job, stage

MOST_EVEN_KNOTS = 100
FIRST_STEPS = 5
# From so many knots, one step takes too long to go with a drag.
_MANY_KNOTS = {"greedy": 60, "adaptive": 8}
_QUICK_SECONDS, _PLAY_SECONDS = 0.05, 0.2
_SAFE = {"method": "adaptive", "averaged": True, "band": True, "fixed_rule": False}


def _usual(model: Any) -> dict[str, Any]:
    if model.dataset != OWN:
        # Positions mean nothing on other data, whereas a count or a rule carries over.
        return {} if isinstance(model.knots, str | Integral) else {"knots": ()}
    opens_on_given_knots = model.result is None and (np.size(model.knots) or model.by_hand is not None)
    return _SAFE if opens_on_given_knots else _SAFE | {"knots": (), "steps": MOST_STEPS}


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
    player = Player(seconds_a_step=0.25, replay=lambda model: model.update(steps=0, selected=1))

    method = traitlets.Enum(compute.KNOT_METHODS, "greedy")
    criterion = traitlets.Enum(KNOT_CRITERIA, "correlation", help="What the greedy search ranks by.")
    degree = traitlets.Int(3, min=1, max=3)
    knots: Any = traitlets.Any((), help="The start: positions, a number to spread evenly, or 'fixed'.")
    by_hand: Any = traitlets.Any(None, help="The positions that edits left, in place of `knots`.").tag(
        **REFERS_TO_DATA
    )
    steps = traitlets.Int(FIRST_STEPS, min=0, max=MOST_STEPS, help="A run that ends sooner stays at its end.")
    selected = traitlets.Int(1, min=1, help="The knot to move or remove, counted from the left.").tag(
        passing=True
    )
    lam: Any = traitlets.Union(
        [traitlets.Float(min=0), traitlets.Enum(["gcv"])],
        default_value=None,
        allow_none=True,
        help="None for the default, which in a published recipe is GCV's choice.",
    ).tag(**SUITS_DATA)
    fixed_rule = traitlets.Bool(True, help="Show the fixed rule's fit.")
    truth = traitlets.Bool(True, help="Show what the true curve tells, where it is known.")
    band = traitlets.Bool(False, help="Show the pointwise band.")
    zoom = traitlets.Bool(False, help="Show only the valley of the GCV curve.")
    averaged = traitlets.Bool(False, help="Show the recommended curve too.")
    holdout = traitlets.Enum(HOLDOUTS, "auto", help="Which points the ranking hides together.")
    look_ahead = traitlets.Int(MOST_STEPS, min=0, max=MOST_STEPS, help="The step up to which `path` runs on.")

    @property
    def simulated(self) -> bool:
        return self.source.dataset in datasets.SIMULATED

    @property
    def places(self) -> list[float]:
        """The knots that can be edited. Like the method's last step, an edit drops the search's repeats."""
        return np.unique(self.fit.knots).tolist()

    @property
    def grain(self) -> float:
        """A round step along x, of which its range holds 100 to 1,000."""
        points = self.search.points
        return 10.0 ** math.floor(math.log10(points.high - points.low) - 1.99)

    @property
    def searched(self) -> bool:
        """Whether the knots were chosen with the data in view."""
        return self.steps > 0 or self.by_hand is not None

    @property
    def on_fixed_rule(self) -> bool:
        return isinstance(self.knots, str) and not self.searched

    @property
    def compares_with_fixed_rule(self) -> bool:
        """Whether the fixed rule's fit is asked for, and is not itself the fit on show."""
        return self.fixed_rule and not (self.on_fixed_rule and not isinstance(self.lam, float))

    @property
    def guarded(self) -> bool:
        """Whether λ is `fit_spline`'s default. A published recipe, or a method's answer, stays as it is."""
        published = self.on_fixed_rule or (self.method == "greedy" and self.reached > 0)
        return self.lam is None and not (published or self.finished)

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
        self._edit(self.places, position)

    def move_knot(self, position: float) -> None:
        """Move the selected knot. One `back` undoes all its moves since it was selected."""
        with self.changing(gesture="move"):
            self._edit(self._other_places(), position)

    @action
    def remove_knot(self) -> None:
        """Remove the selected knot."""
        self._edit(self._other_places())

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

    def _edit(self, others: list[float], position: float | None = None) -> None:
        self.player.pause()
        if position is None:
            self.update(by_hand=others, steps=0)
            return
        (place,), points = self._positions([position]), self.search.points
        # On top of another knot it would be lost, so it stands just beside it.
        nudge = math.copysign(self.grain / 10, (points.low + points.high) / 2 - place)
        while place in others:
            place = self.snap(place + nudge)
        self.update(by_hand=[*others, place], steps=0, selected=sum(other < place for other in others) + 1)

    def _positions(self, values: Any) -> tuple[float, ...]:
        """Return sorted numbers, for numbers or dates."""
        if np.asarray(values).dtype.kind not in "fiu":
            values = places_from(values, "knots", start_of(self.source.data.x))
        return tuple(sorted(as_vector(values, "knots").tolist()))

    def settle(self, change: Change) -> None:
        if isinstance(self.knots, str):
            check_choice(self.knots, "knots", ("fixed",))
        elif isinstance(self.knots, Integral):
            self.knots = as_count(self.knots, "knots", 0, MOST_EVEN_KNOTS)
        else:
            self.knots = self._positions(self.knots)
        if self.by_hand is not None:
            self.by_hand = self._positions(self.by_hand)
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
    def search(data: datasets.PointData, method: str, degree: int, criterion: str) -> compute.KnotSearch:
        options = {"criterion": criterion} if method == "greedy" else {}
        return compute.KnotSearch(data.x, data.y, method, degree, **options)

    @stage
    @staticmethod
    def fixed(search: compute.KnotSearch) -> compute.SplineFit:
        return search.fit("fixed", lam="gcv")

    @stage
    @staticmethod
    def run(data: datasets.PointData, search: compute.KnotSearch, knots: Any, by_hand: Any) -> Run:
        return Run(search, knots if by_hand is None else by_hand, data.truth)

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
    def fit(run: Run, reached: int, finished: bool, guarded: bool) -> compute.SplineFit:
        fit = run.answer if finished else run.path[reached].fit
        return safe_on_its_knots(fit) if guarded else fit

    @stage
    @staticmethod
    def true_lam(data: datasets.PointData, fit: compute.SplineFit) -> float | None:
        return compute.truly_best_lam(fit, data.truth) if data.truth and len(fit.knots) else None

    @stage
    @staticmethod
    def recommending(data: datasets.PointData, seed: int) -> Job[compute.AveragedSpline]:
        return Job(lambda: generate_curve(Scatter(data.x, data.y), seed=seed))

    @stage
    @staticmethod
    def validating(
        data: datasets.PointData,
        recommending: Job[compute.AveragedSpline],
        degree: int,
        criterion: str,
        holdout: str,
        seed: int,
    ) -> Job[Ranking]:
        return Job(partial(rank, data, recommending, degree, criterion, holdout, seed))

    @stage
    @staticmethod
    def first_step(run: Run) -> Job[int]:
        is_quick = len(run.path[0].knots) < _MANY_KNOTS[run.search.method]
        return Job(partial(run.reaching, 1), patience=_QUICK_SECONDS * is_quick)

    @stage
    @staticmethod
    def looking_ahead(run: Run, look_ahead: int) -> Job[int]:
        return Job(partial(run.reaching, look_ahead))

    def _error(self, fit: compute.SplineFit | compute.AveragedSpline | None) -> float | None:
        return compute.true_error(fit, self.source.data.truth) if fit and self.source.data.truth else None

    def compute(self) -> KnotResult:
        fit = self.fit.with_lam(self.lam)
        if self.player.playing:
            self.looking_ahead.run(_PLAY_SECONDS)  # the axes hold still once the whole run is known
        averaged = self.recommending.value if self.averaged else None
        if averaged and not self.simulation.seed:
            fit.points.recommended = averaged  # the band would fit this very curve again
        return KnotResult(
            fit=fit,
            fixed=self.fixed,
            step=self.reached,
            finished=self.finished,
            error=self._error(fit),
            fixed_error=self._error(self.fixed),
            true_lam=self.true_lam,
            averaged=averaged,
            averaged_error=self._error(averaged),
            run=self.run,
            first_step=self.first_step,
            looking_ahead=self.looking_ahead,
            recommending=self.recommending,
            validating=self.validating,
        )
