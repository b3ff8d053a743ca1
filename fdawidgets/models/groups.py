"""The state of the GroupExplorer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import traitlets
from numpy.typing import NDArray

from fdawidgets import compute, datasets
from fdawidgets.compute.regression.evidence import SHUFFLES
from fdawidgets.compute.regression.groups import as_groups
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.player import Player
from fdawidgets.models.parts.smoothing import CURVE_EXAMPLES, CurveBasis, Smoothing, usual_basis
from fdawidgets.models.parts.source import REFERS_TO_DATA, SUITS_DATA, Source
from fdawidgets.models.stages import stage

RESPONSE, NAMES = "y", "names"
_MOST_NUMBERED_GROUPS = 6
_EXAMPLES = CURVE_EXAMPLES | {
    "canadian_weather": CURVE_EXAMPLES["canadian_weather"]._replace(make=datasets.canadian_stations)
}
_EXAMPLE_WORDS: dict[str, dict[Any, str]] = {
    "growth": {RESPONSE: _("sex"), 0: _("boys"), 1: _("girls")},
    "canadian_weather": {
        "region": _("region"),
        "latitude": _("latitude"),
        "Arctic": _("Arctic"),
        "Atlantic": _("Atlantic"),
        "Continental": _("Continental"),
        "Pacific": _("Pacific"),
    },
}


@dataclass(frozen=True, eq=False)
class Grouping:
    """A fact about each curve. Numbers with many values make two groups, split at their `median`."""

    title: str
    column: NDArray[Any]
    words: dict[Any, str]

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        return np.asarray(self.column != "" if self.column.dtype == object else ~np.isnan(self.column))

    @cached_property
    def median(self) -> float | None:
        values = self.column[self.known]
        if values.dtype == object or self.words or len(np.unique(values)) <= _MOST_NUMBERED_GROUPS:
            return None
        return float(np.median(values))

    @cached_property
    def labels(self) -> NDArray[Any]:
        values = self.column[self.known]
        return values if self.median is None else values > self.median

    @cached_property
    def usable(self) -> bool:
        try:
            as_groups(self.labels, len(self.labels))
        except InputError:
            return False
        return True

    def name(self, label: Any) -> str:
        if self.median is not None:
            return f"{'>' if label else '≤'} {self.median:.4g}"
        return self.words.get(label, label if isinstance(label, str) else f"{label:g}")


@dataclass(frozen=True, eq=False)
class Alarms:
    """What the two ways of testing say of every shuffle, where any difference is false."""

    limit: float
    pointwise_limit: Floats
    peaks: Floats  # (SHUFFLES,)
    pointwise_rates: Floats  # the share of the first 1, 2, ... shuffles that raise an alarm
    whole_rates: Floats


@dataclass(frozen=True, eq=False)
class GroupResult:
    """The test of the real groups, and the first `shuffles` shuffles. The last of them is on show."""

    test: compute.GroupComparison
    names: tuple[str, ...]
    where: list[tuple[float, float]]
    alarms: Alarms
    shuffles: int

    @property
    def p_value(self) -> float:
        return self.test.p_value

    @property
    def pointwise_rate(self) -> float | None:
        return float(self.alarms.pointwise_rates[self.shuffles - 1]) if self.shuffles else None

    @property
    def whole_rate(self) -> float | None:
        return float(self.alarms.whole_rates[self.shuffles - 1]) if self.shuffles else None

    @property
    def shuffled_evidence(self) -> Floats | None:
        return self.test.shuffled_evidence[self.shuffles - 1] if self.shuffles else None

    def __repr__(self) -> str:
        return f"GroupResult({self.test}, {self.shuffles} shuffles shown)"


def _usual(model: Any) -> dict[str, Any]:
    return usual_basis(model) | {"derivative": int(model.dataset == "growth")}


class GroupModel(Model[GroupResult]):
    """A test of whether groups of curves differ. A step shows one more shuffle of their labels."""

    source = Source(datasets.CurveData, _EXAMPLES, "growth", usual=_usual)
    functions = CurveBasis()
    smoother = Smoothing()
    player = Player(seconds_a_step=0.25)

    groups: Any = traitlets.Unicode(
        None, allow_none=True, help="A covariate's name, or 'y' for the response. None: the first that suits."
    ).tag(**REFERS_TO_DATA)
    derivative = traitlets.Int(0, min=0, max=1, help="1 compares the curves' slopes.").tag(**SUITS_DATA)
    shuffles = traitlets.Int(21, min=0, max=SHUFFLES, help="How many have been shown.")
    alpha = traitlets.Float(0.05, min=0.001, max=0.2, help="The error rate of a test.")
    seed = SeedSetting()

    @property
    def can_step(self) -> bool:
        return self.shuffles < SHUFFLES

    def advance(self) -> None:
        self.shuffles += 1

    def retreat(self) -> None:
        self.shuffles = max(self.shuffles - 1, 0)

    def rewind(self) -> None:
        self.shuffles = 0

    def settle(self, change: Change) -> None:
        if self.groups == self.source.data.y_label and self.groups not in self.groupings:
            self.groups = RESPONSE

    @stage
    @staticmethod
    def groupings(data: datasets.CurveData, dataset: str) -> dict[str, Grouping]:
        """Every way to group the curves, the likeliest first."""
        words = _EXAMPLE_WORDS.get(dataset, {})
        found = {}
        if data.y is not None:
            classes = words if RESPONSE in words else dict(enumerate(data.classes))
            found[RESPONSE] = Grouping(words.get(RESPONSE, data.y_label), data.y, classes)
        # A table's only column of text is read as the curves' names.
        if all(data.names) and 2 * len(set(data.names)) <= len(data.names):
            found[NAMES] = Grouping(_("the curves' names"), np.array(data.names, dtype=object), {})
        for name, column in data.covariates.items():
            found[name] = Grouping(words.get(name, name), column, words if column.dtype == object else {})
        order = sorted(found, key=lambda name: (name != "group", found[name].median is not None))
        return {name: found[name] for name in order}

    @property
    def grouped_by(self) -> str:
        if not self.groupings:
            raise InputError(
                "These curves have no groups. Choose a column of labels as the response, under Your data."
            )
        if self.groups is None:
            return max(self.groupings, key=lambda name: self.groupings[name].usable)
        if self.groups not in self.groupings:
            raise InputError(
                "The curves have no column {name} to group by, only {names}.",
                name=self.groups,
                names=", ".join(self.groupings),
            )
        return str(self.groups)

    @property
    def grouping(self) -> Grouping:
        return self.groupings[self.grouped_by]

    @stage
    @staticmethod
    def test(
        curves: compute.Curves, derivative: int, grouping: Grouping, seed: int
    ) -> compute.GroupComparison:
        return compute.compare_groups(
            curves.derivative(derivative)[grouping.known], grouping.labels, seed=seed
        )

    @stage
    @staticmethod
    def effects(test: compute.GroupComparison) -> compute.CurveEffects:
        return compute.fit_effects(test.curves, np.eye(len(test.labels))[test.codes, 1:])

    @stage
    @staticmethod
    def alarms(test: compute.GroupComparison, alpha: float) -> Alarms:
        limit, pointwise, peaks = (
            test.limit(alpha),
            test.pointwise_limit(alpha),
            test.shuffled_evidence.max(axis=1),
        )
        raised = np.array([(test.shuffled_evidence > pointwise).any(axis=1), peaks > limit])
        return Alarms(limit, pointwise, peaks, *raised.cumsum(axis=1) / np.arange(1, SHUFFLES + 1))

    def compute(self) -> GroupResult:
        test = self.test
        names = tuple(map(self.grouping.name, test.labels))
        return GroupResult(test, names, test.where(self.alpha), self.alarms, self.shuffles)
