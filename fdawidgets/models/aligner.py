"""The state of the CurveAligner."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute.functional.alignment import MOST_FLEXIBILITY, generate_alignment
from fdawidgets.compute.functional.alignment_landmarks import Peaks, peaks_of
from fdawidgets.compute.functional.design import evenly
from fdawidgets.core.checks import Floats, as_count, as_vector
from fdawidgets.core.messages import InputError, _
from fdawidgets.models.base import Model, SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import action
from fdawidgets.models.parts.pick import Pick
from fdawidgets.models.parts.smoothing import CURVE_EXAMPLES, CurveBasis, Smoothing, usual_basis
from fdawidgets.models.parts.source import REFERS_TO_DATA, SUITS_DATA, Example, Source
from fdawidgets.models.stages import Job, stage

METHODS = {"hand": _("By hand"), "peaks": _("By their peaks"), "whole": _("As whole curves")}
_EXAMPLES = {
    **{name: CURVE_EXAMPLES[name] for name in ("growth", "canadian_weather", "waves")},
    "noise": Example(_("Pure noise (simulated)"), datasets.pure_noise, options=("seed",)),
}
_USUAL: dict[str, dict[str, Any]] = {
    "growth": {"size": 12, "slopes": True, "count": 6, "method": "hand"},
    "waves": {"count": 30},
    "noise": {"basis": "bspline", "size": 20, "smoothing": 0.0},
}
_PATIENCE_SECONDS = 0.05
# Of the domain: a peak stays this far from the ends, which cannot move.
_MARGIN = 0.02


@dataclass(frozen=True, eq=False)
class AlignerResult:
    """`alignment` is None while it is being found; the curves then stand as they were."""

    curves: compute.Curves
    alignment: compute.Alignment | None
    peaks: Peaks  # of the curves as they were
    places: Floats | None  # where each of those peaks is taken; None for whole curves, or no peaks
    mean_peak_before: float
    rows: tuple[int, ...]  # of the curves, in the data
    curve: int  # the picked one, among these curves
    name: str

    @property
    def aligned(self) -> compute.Curves:
        return self.alignment.aligned if self.alignment else self.curves

    @cached_property
    def mean_peak(self) -> float:
        """The height of the aligned mean's most prominent peak; NaN if it has none."""
        return float(peaks_of(self.aligned.mean()).heights[0])

    @cached_property
    def delay(self) -> float:
        """The picked curve's mean of h(t) - t."""
        return float(self.alignment.delays()[self.curve]) if self.alignment else 0.0

    @property
    def own_peak(self) -> float:
        """The mean height of the curves' own peaks."""
        return self.peaks.mean_height

    def __repr__(self) -> str:
        return f"AlignerResult({self.alignment})"


def _usual(model: Any) -> dict[str, Any]:
    return usual_basis(model) | _USUAL.get(model.dataset, {})


class AlignerModel(Model[AlignerResult]):
    """Curves lined up by hand, by their peaks or as wholes."""

    source = Source(datasets.CurveData, _EXAMPLES, "growth", usual=_usual)
    functions = CurveBasis()
    smoother = Smoothing()
    pick = Pick()

    method = traitlets.Enum(tuple(METHODS), "whole").tag(**SUITS_DATA)
    flexibility = traitlets.Float(
        None, allow_none=True, min=0, max=MOST_FLEXIBILITY, help="Of whole curves' warps; None estimates it."
    ).tag(**SUITS_DATA)
    moved: Any = traitlets.Any((), help="Pairs of a row and where its peak was put.").tag(**REFERS_TO_DATA)
    slopes = traitlets.Bool(False, help="Line up the first derivatives.").tag(**SUITS_DATA)
    count = traitlets.Int(None, allow_none=True, min=2, help="Take so many, evenly spread; None: all.").tag(
        **REFERS_TO_DATA
    )
    seed = SeedSetting("Of the pure noise.")

    @action
    def move_peak(self, row: int, place: float) -> None:
        """Warp one curve so that its peak comes at `place`. The other peaks stay where they are on show."""
        if row not in self.rows or np.isnan(self.peaks.times[self.rows.index(row)]):
            raise InputError("This curve has no peak on show to move. Pick another.")
        moved = dict(self.moved)
        if self.method == "peaks":
            moved = {other: at for other, at in zip(self.rows, self.places, strict=True) if not np.isnan(at)}
        self.update(moved=moved | {row: place}, curve=row, method="hand")

    @action
    def start_again(self) -> None:
        """Put every peak back where it was."""
        self.update(moved=(), method="hand")

    @traitlets.validate("moved")
    def _as_pairs(self, proposal: Any) -> tuple[tuple[int, float], ...]:
        places = dict(proposal.value)
        rows = [as_count(row, "row", 0) for row in places]
        return tuple(sorted(zip(rows, as_vector(list(places.values()), "moved").tolist(), strict=True)))

    def settle(self, change: Change) -> None:
        if change.asks("flexibility") and self.flexibility is not None:
            change.suggest(method="whole")
        if change.touches("slopes"):
            change.reset("moved")
        if self.pick.curve not in self.rows and change.asks("curve"):
            change.suggest(count=None)
        if self.pick.curve not in self.rows:
            self.pick.curve = min(self.rows, key=lambda row: abs(row - self.pick.curve))

    @property
    def peak_range(self) -> tuple[float, float]:
        """Where a peak can be put."""
        basis = self.shown.basis
        return basis.domain[0] + _MARGIN * basis.length, basis.domain[1] - _MARGIN * basis.length

    @property
    def allowed(self) -> float | None:
        """The flexibility in force: with no peaks to line up by, nothing is warped."""
        return self.flexibility if self.method == "whole" else 0.0

    @stage
    @staticmethod
    def rows(data: datasets.CurveData, count: int | None) -> tuple[int, ...]:
        total = len(data.names)
        return tuple(evenly(total, count or total).tolist())

    @stage
    @staticmethod
    def shown(curves: compute.Curves, slopes: bool, rows: tuple[int, ...]) -> compute.Curves:
        return (curves.derivative() if slopes else curves)[list(rows)]

    @stage
    @staticmethod
    def peaks(shown: compute.Curves) -> Peaks:
        return peaks_of(shown)

    @stage
    @staticmethod
    def mean_peak_before(shown: compute.Curves) -> float:
        return float(peaks_of(shown.mean()).heights[0])

    @stage
    @staticmethod
    def places(
        rows: tuple[int, ...], peaks: Peaks, method: str, moved: Any, peak_range: tuple[float, float]
    ) -> Any:
        if method == "whole" or np.isnan(peaks.times).all():
            return None
        if method == "peaks":
            return peaks.mean_time + 0 * peaks.times
        places = peaks.times.copy()
        for row, place in moved:
            if row in rows:
                places[rows.index(row)] = np.clip(place, *peak_range)
        return places + 0 * peaks.times

    @stage
    @staticmethod
    def aligning(
        shown: compute.Curves, peaks: Peaks, places: Floats | None, allowed: float | None
    ) -> Job[compute.Alignment]:
        how: dict[str, Any] = (
            {"flexibility": allowed} if places is None else {"landmarks": peaks.times, "target": places}
        )
        return Job(partial(generate_alignment, shown, **how), patience=_PATIENCE_SECONDS)

    def compute(self) -> AlignerResult:
        return AlignerResult(
            self.shown,
            self.aligning.value,
            self.peaks,
            self.places,
            self.mean_peak_before,
            self.rows,
            self.rows.index(self.pick.curve),
            self.pick.curve_name,
        )
