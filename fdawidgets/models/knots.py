"""The state of the KnotStepper."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Integral
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from fdawidgets import compute
from fdawidgets.core.checks import Floats, as_count, as_vector, check_choice
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import action
from fdawidgets.models.data import OWN
from fdawidgets.models.knot_run import MOST_STEPS, KnotResult, Run
from fdawidgets.models.points import PointsModel
from fdawidgets.models.stages import Job, stage
from fdawidgets.models.stepping import SteppingModel

if TYPE_CHECKING:
    import pandas as pd

MOST_EVEN_KNOTS = 100
_OPENING_STEPS = 5
# From this many knots, one adaptive step takes too long to go with a drag.
_MANY_KNOTS = 8


class KnotModel(PointsModel[KnotResult], SteppingModel[KnotResult]):
    """A spline whose knots are `knots`, or `by_hand` after an edit, and then `steps` steps of a search."""

    WIDGET = "KnotStepper"
    STEPPED = ("knots", "by_hand", "steps", "selected")
    RESTARTS_ON = (*PointsModel.DATA_SETTINGS, "method", "degree")
    SECONDS_A_STEP = 0.25

    method = traitlets.Enum(compute.KNOT_METHODS, "greedy")
    degree = traitlets.Int(3, min=1, max=3)
    knots: Any = traitlets.Any((), help="The start: positions, a number to spread evenly, or 'fixed'.")
    by_hand: Any = traitlets.Any(None, help="The positions that edits left, in place of `knots`.")
    steps = traitlets.Int(
        _OPENING_STEPS, min=0, max=MOST_STEPS, help="A run that ends sooner stays at its end."
    )
    selected = traitlets.Int(1, min=1, help="The knot to move or remove, counted from the left.")
    lam = traitlets.Float(None, allow_none=True, min=0, help="None for GCV's choice.")
    fixed_rule = traitlets.Bool(True, help="Show the fixed rule's fit.")
    truth = traitlets.Bool(True, help="Show what the true curve tells, where it is known.")
    band = traitlets.Bool(False, help="Show the pointwise band.")
    zoom = traitlets.Bool(False, help="Show only the valley of the GCV curve.")
    averaged = traitlets.Bool(False, help="Average over plausible knots too.")
    look_ahead = traitlets.Int(MOST_STEPS, min=0, max=MOST_STEPS, help="The step up to which `path` runs on.")

    _moved: tuple[Any, int] | None = None
    _set_aside: Mapping[str, dict[str, Any]] = MappingProxyType({})  # edits, by the data set that was left

    @property
    def places(self) -> list[float]:
        """The knots that can be edited. Like the method's last step, an edit drops the search's repeats."""
        return (np.unique(self._fit.knots) if self.steps else self._fit.knots).tolist()

    @property
    def grain(self) -> float:
        """A round step along x, of which its range holds 100 to 1,000."""
        points = self._search.points
        return 10.0 ** math.floor(math.log10(points.high - points.low) - 1.99)

    @property
    def searched(self) -> bool:
        """Whether the knots were chosen with the data in view."""
        return self.steps > 0 or self.by_hand is not None

    @action
    def start_from(self, knots: Any) -> None:
        """Set `knots`, so that `back` can undo it where steps or edits would be lost."""
        if self.searched:
            self.remember()
        self.update(knots=knots)

    @action
    def select_knot(self, number: int) -> None:
        """Choose the knot to move or remove, counted from 1 at the left."""
        self.pause()
        self.selected, self._moved = number, None

    @action
    def add_knot(self, position: float | None = None) -> None:
        """Add a knot; by default in the middle of the widest gap."""
        points = self._search.points
        if position is None:
            edges = np.array([points.low, *self.places, points.high])
            widest = np.diff(edges).argmax()
            position = self.snap((edges[widest] + edges[widest + 1]) / 2)
        self.remember()
        self._edit([*self.places, position], position)

    @action
    def move_knot(self, position: float) -> None:
        """Move the selected knot. One `back` undoes all its moves since it was selected."""
        others = self._other_places()
        if self.steps or self._moved != (self.by_hand, self.selected):
            self.remember()
        self._edit([*others, position], position)
        self._moved = self.by_hand, self.selected

    @action
    def remove_knot(self) -> None:
        """Remove the selected knot."""
        others = self._other_places()
        self.remember()
        self._edit(others)

    @action
    def go_to_stop(self) -> None:
        """Go to the step with the lowest charged GCV."""
        self.pause()
        self.remember()
        self._run.reach(MOST_STEPS)
        self.update(steps=compute.stopping_step(self._run.path))

    def snap(self, position: float) -> float:
        """Return a position with few digits, near `position` and strictly inside the range of x."""
        points, fine = self._search.points, self.grain / 10
        inside = min(max(position, points.low + fine), points.high - fine)
        return round(float(inside), -round(math.log10(fine)))

    @property
    def can_step(self) -> bool:
        return self.result is not None and not self.result.finished

    @property
    def _at_start(self) -> bool:
        return self.steps == 0 and self.by_hand is None

    def _advance(self) -> None:
        self.update(steps=self.steps + 1, selected=1)

    def _retreat(self) -> None:
        if self.steps:
            self.update(steps=max(self._step - 1, 0))
        else:
            self._rewind()

    def _rewind(self) -> None:
        self.update(steps=0, by_hand=None, selected=1)

    def _other_places(self) -> list[float]:
        if not (places := self.places):
            raise InputError("There is no knot yet. Add one, or take a step.")
        return places[: self.selected - 1] + places[self.selected :]

    def _edit(self, places: Iterable[float], chosen: float | None = None) -> None:
        self.pause()
        self.update(by_hand=_positions(places), steps=0)
        if chosen is not None:
            self.selected = self.by_hand.index(chosen) + 1

    def _adapt(self, changed: set[str]) -> None:
        if isinstance(self.knots, str):
            check_choice(self.knots, "knots", ("fixed",))
        elif isinstance(self.knots, Integral):
            self.knots = as_count(self.knots, "knots", 0, MOST_EVEN_KNOTS)
        else:
            self.knots = _positions(self.knots)
        if self.by_hand is not None:
            self.by_hand = _positions(self.by_hand)
        if "knots" in self._given & changed:
            self._follow(by_hand=None)
        if self._given & changed & {"knots", "by_hand"}:
            self._follow(steps=0)
        if self.revision and self._data_changed(changed):
            if not changed.isdisjoint(("dataset", "own_data")):
                self._carry_over(other_data=True)
                self._swap_edits(new_file="own_data" in changed)
            self._carry_over(other_data=False)
        self.selected = min(self.selected, max(len(self.places), 1))

    def _carry_over(self, *, other_data: bool) -> None:
        """Keep the positions that mean something for the new data: none, unless it is another sample."""
        low, high = self._search.points.low, self._search.points.high
        for name, nothing in (("knots", ()), ("by_hand", None)):
            if isinstance(places := getattr(self, name), tuple) and name not in self._given:
                setattr(self, name, nothing if other_data else tuple(x for x in places if low < x < high))
        if other_data and "lam" not in self._given:
            self.lam = None

    def _swap_edits(self, *, new_file: bool) -> None:
        """Set aside the knots placed by hand on the data set that is left, and take up this one's."""
        left = self._accepted
        aside = {name: edits for name, edits in self._set_aside.items() if name != left["dataset"]}
        if left["by_hand"] is not None:
            aside[left["dataset"]] = {name: left[name] for name in self.STEPPED}
        if new_file:
            aside.pop(OWN, None)
        self._set_aside = aside
        if self.dataset in aside and self._given.isdisjoint(self.STEPPED):
            for name, value in aside[self.dataset].items():
                setattr(self, name, value)

    @stage("data", "method", "degree")
    def _search(self) -> compute.KnotSearch:
        return compute.KnotSearch(self.data.x, self.data.y, self.method, self.degree)

    @stage("_search")
    def _fixed(self) -> compute.SplineFit:
        return self._search.fit()

    @stage("_search", "knots", "by_hand")
    def _run(self) -> Run:
        start = self.knots if self.by_hand is None else self.by_hand
        if start == "fixed":
            start = self._fixed.knots
        elif isinstance(start, int):
            start = np.linspace(self._search.points.low, self._search.points.high, start + 2)[1:-1]
        return Run(self._search, start, self.data.truth)

    @stage("_run", "steps")
    def _step(self) -> int:
        # One more, to learn whether this is the last.
        self._run.reach(self.steps and self.steps + 1)
        return min(self.steps, len(self._run.path) - 1)

    @property
    def _finished(self) -> bool:
        return self.steps > 0 and self._step == len(self._run.path) - 1

    @stage("_run", "_step", "_finished")
    def _fit(self) -> compute.SplineFit:
        return self._run.answer() if self._finished else self._run.path[self._step].fit

    @stage("_fit")
    def _true_lam(self) -> float | None:
        known = self.data.truth and len(self._fit.knots)
        return compute.truly_best_lam(self._fit, self.data.truth) if known else None

    @stage("_search", "seed")
    def _averaging(self) -> Job[compute.AveragedSpline]:
        return Job(partial(self._search.averaging, seed=self.seed))

    def _error(self, fit: compute.SplineFit | compute.AveragedSpline | None) -> float | None:
        return compute.true_error(fit, self.data.truth) if fit and self.data.truth else None

    def _compute(self) -> KnotResult:
        run, fit = self._run, self._fit.with_lam(self.lam)
        if self.look_ahead and (self.method == "greedy" or len(fit.knots) < _MANY_KNOTS):
            run.reach(1)
        if not run.has_reached(self.look_ahead):
            self._outcome(Job(partial(run.reaching, self.look_ahead)))
        pending = not run.has_reached(self.look_ahead)
        end = max(self._step, min(self.look_ahead, 1) if pending else self.look_ahead) + 1
        averaged = self._outcome(self._averaging) if self.averaged else None
        return KnotResult(
            fit=fit,
            fixed=self._fixed,
            step=self._step,
            finished=self._finished,
            path=tuple(run.path[:end]),
            errors=tuple(run.errors[:end]),
            pending=pending,
            error=self._error(fit),
            fixed_error=self._error(self._fixed),
            true_lam=self._true_lam,
            averaged=averaged,
            averaged_error=self._error(averaged),
        )

    def _tables(self) -> dict[str, pd.DataFrame]:
        import pandas as pd

        result: KnotResult = self.result
        fit, history = result.fit.to_frame(), compute.steps_frame(result.path)
        fit["fixed_rule"] = result.fixed.fitted
        if self.band:
            fit["lower_given_knots"], fit["upper_given_knots"] = result.fit.band()
        if self.data.truth:
            fit["truth"], history["true_error"] = self.data.truth(self.data.x), result.errors
        knots, repeats = np.unique(result.fit.knots, return_counts=True)
        curve, step = result.gcv_curve, result.scored
        tables = {
            "fit": fit,
            "knots": pd.DataFrame({"knot": knots, "times": repeats}),
            "history": history,
            "candidates": pd.DataFrame({"candidate": step.candidates, "score": step.scores}),
            "gcv": pd.DataFrame({"lam": 10**curve.log_lams, "gcv": curve.gcv, "df": curve.df}),
        }
        if averaged := result.averaged:
            fit["averaged"] = averaged.fitted
            tables["plausible"] = pd.DataFrame({"candidate": averaged.candidates, "share": averaged.shares})
        return tables

    def _code_lines(self) -> list[str]:
        result: KnotResult = self.result
        lines = []
        if self.steps or self.averaged:
            lines.append(
                f"search = compute.KnotSearch(data.x, data.y, {self.method!r}, degree={self.degree})"
            )
        fixed = self.knots == "fixed" and self.by_hand is None
        lines.append(f"knots = {'compute.fixed_knots(data.x)' if fixed else result.path[0].knots.tolist()}")
        if self.steps:
            lines.append(f"path = [search.start(knots), *search.steps(knots, max_steps={result.step})]")
            lines.append(f"knots = {'search.final(path)' if result.finished else 'path[-1]'}.knots")
        lines.append(
            f"fit = compute.fit_spline(data.x, data.y, knots, degree={self.degree}, lam={self.lam!r})"
        )
        lines.append(f"fixed = compute.fit_spline(data.x, data.y, degree={self.degree})")
        if self.band:
            lines.append("lower, upper = fit.band()")
        if self.simulated:
            lines.append("error = compute.true_error(fit, data.truth)")
        if self.averaged:
            lines.append(f"averaged = search.average(seed={self.seed})")
        return lines


def _positions(values: Any) -> tuple[float, ...]:
    places: Floats = as_vector(values, "knots")
    return tuple(sorted(places.tolist()))
