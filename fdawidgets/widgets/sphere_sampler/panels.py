"""The SphereSampler's pictures."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import ipywidgets
import numpy as np

from fdawidgets.charts.series import MOST_DOTS
from fdawidgets.compute.sphere import caps, trials
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.sphere import MOST_DIMENSIONS, MOST_POINTS, SphereModel, SphereResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_drag, on_pan
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import Chart, Panel
from fdawidgets.widgets.kit.theme import show
from fdawidgets.widgets.sphere_sampler import globe

_MOST_CAPS = 600
_MOST_BARE_PROBES = 200
_DEGREES_A_WIDTH = 130
_PERCENT_TICKS = {share / 100: f"{share}%" for share in range(0, 101, 25)}


def _hits_sentence(model: SphereModel) -> str:
    return _(
        "Points within {angle}° of the target: {hits} of {n}. The nearest is {nearest}° away.",
        angle=text.fixed(math.degrees(model.angle), 1),
        hits=text.count(model.result.hits),
        n=text.count(model.n),
        nearest=text.fixed(math.degrees(model.result.angles.min()), 1),
    )


class GlobeChart(Chart[SphereModel]):
    """The circle or the sphere itself."""

    size = 260, 260

    def __init__(self, model: SphereModel) -> None:
        super().__init__(model, "", square=True)
        for axis in (self.x, self.y):
            axis.fix(-1.08, 1.08, {})
        self.body = self.area("data", opacity=0.07)
        self.far_target = self.area("truth", opacity=0.1)
        self.far = self.dots("data", name=_("far side"), size=4, opacity=0.3)
        self.far_hits = self.dots("chosen", size=7, opacity=0.3)
        self.mesh = self.line("data", width=0.7, faint=True)
        self.caps = self.area("fit", _("caps around the points"), opacity=0.3, outline=0.4)
        self.target = self.area("truth", _("target cap"), opacity=0.35)
        self.painted = self.dots("fit", _("covered"), size=5, opacity=0.5)
        self.outline = self.line("data")
        self.near = self.dots("data", name=_("miss"), opacity=1)
        self.hits = self.dots("chosen", _("hit"), size=9, opacity=1)
        self.bare = self.dots("guide", _("not covered"), size=3.5, opacity=1)
        around = np.linspace(0, 2 * np.pi, 121)
        self._circle, self._graticule = (np.cos(around), np.sin(around)), globe.graticule()
        self.outline.set(*self._circle)
        on_pan(self, self._turn)

    def _turn(self, right: float, up: float) -> None:
        model = self.model
        if model.dimension == 3:
            model.turn = (model.turn + right * _DEGREES_A_WIDTH + 180) % 360 - 180
            model.tilt = min(max(model.tilt + up * _DEGREES_A_WIDTH, -90), 90)

    def draw(self, result: SphereResult) -> None:
        model = self.model
        flat = model.dimension == 2
        self.retitle(
            _("Directions on the circle") if flat else _("Directions on the sphere (drag to turn it)")
        )
        view = np.eye(2, 3) if flat else globe.rotation(model.turn, model.tilt)
        self._draw_surface(view, flat)

        most = _MOST_CAPS if model.paint else MOST_DOTS
        # The nearest point is always shown, so that a thinned picture cannot hide the only hit.
        shown = np.union1d(np.arange(min(model.n, most)), result.angles.argmin())
        points, hit = result.points[shown] @ view, result.angles[shown] <= model.angle
        near = points[:, 2] >= 0
        for dots, rows in (
            (self.near, near & ~hit),
            (self.hits, near & hit),
            (self.far, ~near & ~hit),
            (self.far_hits, ~near & hit),
        ):
            dots.set(*points[rows, :2].T)
        small = len(shown) > 400
        self.near.size, self.hits.size = (3.5, 6) if small else (5.5, 9)

        self._draw_paint(result, view)
        if model.n > most and not self.note:
            self.note = _(
                "Thinned: {shown} of {n} points drawn.", shown=text.count(most), n=text.count(model.n)
            )
        self.description = _hits_sentence(model)

    def _draw_paint(self, result: SphereResult, view: Floats) -> None:
        """Paint every cap or, where they are too many, the test directions that the readout counts."""
        few = self.model.n <= _MOST_CAPS
        self.caps.set(*self._outlines(result.points[: self.model.n * (self.model.paint and few)] @ view))
        if result.probes is None or (bare := result.bare) is None:
            self.painted.clear()
            self.bare.clear()
            return
        probes = result.probes @ view
        sampled = (np.arange(len(probes)) < MOST_DOTS) & (not few)
        # Wide gaps show by themselves; the last slivers are all pointed out.
        slivers = np.count_nonzero(bare) <= _MOST_BARE_PROBES
        self.painted.set(*probes[(probes[:, 2] >= 0) & ~bare & sampled, :2].T)
        self.bare.set(*probes[(probes[:, 2] >= 0) & bare & (sampled | slivers), :2].T)
        if not few:
            self.near.clear()
            self.far.clear()
            self.note = _("The caps are too many to paint, so the dots are test directions.")

    def _draw_surface(self, view: Floats, flat: bool) -> None:
        target = view[-1:]
        self.target.set(*self._outlines(target))
        if flat:
            for series in (self.body, self.mesh, self.far_target):
                series.clear()
        else:
            self.body.set(*self._circle)
            self.far_target.set(*self._outlines(target * [1, 1, -1]))
            lines = self._graticule @ view
            self.mesh.set(*np.where(lines[..., 2] >= 0, np.moveaxis(lines, -1, 0)[:2], np.nan))

    def _outlines(self, centres: Floats) -> tuple[Floats, Floats]:
        if self.model.both:
            centres = np.concatenate([centres, -centres])
        outlines = globe.arc_outlines if self.model.dimension == 2 else globe.cap_outlines
        corners = 72 if len(centres) < 20 else 24 if len(centres) < 300 else 14
        # The sides touch the rim, not the corners, so that no sliver looks bare that is covered.
        wider = 1 if self.model.dimension == 2 else 1 / math.cos(math.pi / (corners - 1))
        return outlines(centres, min(self.model.angle * wider, math.pi), corners)


class AngleChart(Chart[SphereModel]):
    """What can be seen of a sphere in more than three dimensions."""

    def __init__(self, model: SphereModel) -> None:
        super().__init__(model, _("Angles to the target"), _("angle to the target"), _("share per degree"))
        self.target = self.area("truth", _("target cap"), opacity=0.25)
        self.sample = self.area("data", _("this sample"), opacity=0.55)
        self.exact = self.line("truth", _("exact density"))
        self.nearest = self.markers("chosen", _("nearest point"), shape="triangle-up")

    def draw(self, result: SphereResult) -> None:
        model, per_degree = self.model, math.radians(1)
        widest = 90 if model.both else 180
        degrees = np.linspace(0, widest, 181)
        exact = caps.angle_density(model.dimension, np.radians(degrees), both=model.both) * per_degree
        edges, density = trials.angle_histogram(result.angles, both=model.both)
        self.x.fix(0, widest, {float(tick): f"{tick}°" for tick in range(0, widest + 1, widest // 6)})
        self.y.cover(0, 1.4 * exact.max(), snap=True, pad=0)
        self.target.between([0, min(math.degrees(model.angle), widest)], *self.y.limits)
        width = math.degrees(edges[1])
        self.sample.bars(np.degrees(edges[:-1]) + width / 2, density * per_degree, 0.92 * width)
        self.exact.set(degrees, exact)
        self.nearest.set(math.degrees(result.angles.min()), 0)
        self.description = _hits_sentence(model)


class SamplePanel(Panel[SphereModel]):
    """The sample itself up to three dimensions, and its angles beyond."""

    def __init__(self, model: SphereModel) -> None:
        self.model = model
        self.globe, self.angles = GlobeChart(model), AngleChart(model)
        self.box = make(ipywidgets.VBox, children=[self.globe.box, self.angles.box])

    def draw(self, result: SphereResult) -> None:
        for chart in self.charts():
            chart.describe()

    def refresh(self) -> None:
        (shown,) = self.charts()
        for chart in (self.globe, self.angles):
            show(chart.box, chart is shown)
        shown.refresh()

    def charts(self) -> Iterator[Chart[SphereModel]]:
        yield self.globe if self.model.dimension <= 3 else self.angles


class CoverageChart(Chart[SphereModel]):
    def __init__(self, model: SphereModel) -> None:
        super().__init__(
            model, _("Chance of at least one hit"), _("number of points N"), _("chance"), log_x=True
        )
        self.x.cover(1, MOST_POINTS, pad=0.02)
        self.y.fix(-0.03, 1.03, _PERCENT_TICKS)
        self.band = self.area("data", name=_("95% band"), opacity=0.22)
        self.simulated = self.line("data", _("simulated"), width=1.6)
        self.exact = self.line("truth", _("exact"))
        self.covered = self.line("fit", _("share that this sample covers"), width=2)
        self.needed = self.line("guide")
        self.present = self.markers("chosen", name=_("present N"))
        on_drag(self, self.present, lambda index, n, chance: _slide(model, "n", n), along="x")

    def draw(self, result: SphereResult) -> None:
        counts, chance, model = result.counts, result.hit_probability, self.model
        self.exact.set(counts, result.exact)
        if (trials := result.trials) is None:
            self.band.clear()
            self.simulated.clear()
        else:
            self.band.between(counts, *trials.band(counts))
            self.simulated.set(counts, trials.share(counts))
        if result.covered is None:
            self.covered.clear()
        else:
            so_far = np.append(counts[counts < model.n], model.n)
            self.covered.set(so_far, result.covered.share(so_far))
        size = min(result.needed_size, 2 * MOST_POINTS)
        self.needed.set([self.x.limits[0], size, size], [model.chance, model.chance, self.y.limits[0]])
        self.needed.label = _("{chance} at N = {n}", chance=wanted(model), n=text.count(result.needed_size))
        self.present.set(model.n, chance)
        self.description = _(
            "The chance of a hit rises with N. It is {chance} at N = {n}, and reaches {wanted} at {needed}.",
            chance=hit_chance(result),
            n=text.count(model.n),
            wanted=wanted(model),
            needed=text.count(result.needed_size),
        )


class DimensionChart(Chart[SphereModel]):
    def __init__(self, model: SphereModel) -> None:
        super().__init__(model, _("Points needed in each dimension"), _("dimension d"), "N", log_y=True)
        self.x.cover(0, MOST_DIMENSIONS, pad=0.01)
        self.needed = self.line("truth")
        self.drawn = self.line("guide", _("present N"))
        self.present = self.markers("chosen", name=_("present d"))
        on_drag(self, self.present, lambda index, d, size: _slide(model, "dimension", d), along="x")

    def draw(self, result: SphereResult) -> None:
        model = self.model
        self.y.cover(1, MOST_POINTS, model.required, snap=True)
        self.needed.set(np.arange(2, MOST_DIMENSIONS + 1), model.required)
        self.needed.label = needed_label(model)
        self.drawn.horizontal(model.n)
        self.present.set(model.dimension, float(result.needed_size))
        self.description = _(
            "A {chance} chance takes {first} points in 2 dimensions, {present} in {dimension} and {last} "
            "in 100.",
            chance=wanted(model),
            first=text.count(model.required[0]),
            present=text.count(result.needed_size),
            dimension=model.dimension,
            last=text.count(model.required[-1]),
        )


def wanted(model: SphereModel) -> str:
    return f"{100 * model.chance:.4g}%"


def needed_label(model: SphereModel) -> str:
    return _("N for a {chance} chance", chance=wanted(model))


def hit_chance(result: SphereResult) -> str:
    """Format the chance of a hit, which is short of certain unless the target is the whole sphere."""
    return text.percent(min(result.hit_probability, 1 if result.fraction == 1 else 1 - 1e-9))


def _slide(model: SphereModel, setting: str, value: float) -> None:
    trait: Any = model.traits()[setting]
    model.update(**{setting: min(max(round(value), trait.min), trait.max)})
