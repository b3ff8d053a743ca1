"""The GroupExplorer's pictures."""

import numpy as np

from fdawidgets.charts.curves import plot_points, simplified
from fdawidgets.charts.groups import DifferingStretches, EffectsPicture, NamedLines
from fdawidgets.charts.looks import CONTRASTING_ROLES
from fdawidgets.charts.series import thinned
from fdawidgets.compute.regression.evidence import SHUFFLES
from fdawidgets.core.messages import _, localize
from fdawidgets.models.groups import GroupModel, GroupResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import Chart

_MOST_CURVES = 36
_POINTS_A_LINE = 120
_LABEL_GAP = 0.07


class AlongT(Chart[GroupModel]):
    def lay_out(self) -> None:
        data = self.model.source.data
        self.x.name(data.grid_label, data.grid)
        self.x.cover(self.model.test.curves.domain, pad=0.02)

    @property
    def quantity(self) -> str:
        label = self.model.source.data.value_label
        return _("{quantity}: rate of change", quantity=label) if self.model.derivative else label


class CurvesChart(AlongT):
    size = 430, 300

    def __init__(self, model: GroupModel) -> None:
        super().__init__(model, _("The groups and their means"))
        self.differing = DifferingStretches(self)
        self.clouds = [
            self.line(role, name=_("curve"), width=0.5, dash="solid", faint=True)
            for role in CONTRASTING_ROLES
        ]
        self.means = NamedLines(self, width=3.6)
        self.shuffled = self.line("guide", _("shuffled means"), width=1.6, dash="solid")
        self._test: object = None

    def draw(self, result: GroupResult) -> None:
        test = result.test
        t, count = plot_points(test.curves.basis, _POINTS_A_LINE), len(test.curves)
        self.lay_out()
        if test is not self._test:
            self._test = test
            self._draw_curves(result, t)
        self.y.label = self.quantity
        self.differing.draw(test, self.model.alpha)
        if result.shuffles:
            self.shuffled.set(t, test.means_of(test.shuffle(result.shuffles - 1))(t))
        else:
            self.shuffled.clear()
        if count > _MOST_CURVES:
            self.note = _(
                "Thinned: {shown} of {count} curves drawn.", shown=_MOST_CURVES, count=text.count(count)
            )
        sizes = (f"{localize(name)} ({size})" for name, size in zip(result.names, test.sizes, strict=True))
        self.description = _("The curves and mean of each group: {groups}.", groups=", ".join(sizes))

    def _draw_curves(self, result: GroupResult, t: np.ndarray) -> None:
        test, model = result.test, self.model
        rows = np.argsort(test.codes, kind="stable")[thinned(len(test.codes), _MOST_CURVES)]
        values, in_data = test.curves[rows](t), np.flatnonzero(model.grouping.known)[rows]
        self.y.cover(values, means := test.means(t))
        self.means.draw(t, means, result.names)
        for colour, cloud in enumerate(self.clouds):
            own = test.codes[rows] % len(self.clouds) == colour
            names = [model.source.data.names[row] for row in in_data[own]]
            cloud.set(*simplified(t, values[own]), names) if names else cloud.clear()


class EvidenceChart(AlongT):
    size = 335, 115

    def __init__(self, model: GroupModel) -> None:
        super().__init__(model, _("How far apart are the means?"), y_label=_("evidence"))
        self.pointwise = self.line("baseline", name=_("pointwise limit"), width=1.6)
        self.whole = self.line("truth", name=_("whole-curve limit"), width=1.6)
        # The limits run close together, so one is named below its line and the other above.
        self.below, self.above = self.words("baseline", align="end"), self.words("truth")
        self.real = self.line("averaged", _("real labels"), dash="solid")
        self.shuffled = self.line("guide", _("shuffled"), width=1.6, dash="solid")
        self.alarm = self.markers("baseline", name=_("false alarm"), shape="triangle-down")

    def draw(self, result: GroupResult) -> None:
        test, alarms, shuffled = result.test, result.alarms, result.shuffled_evidence
        self.lay_out()
        self.y.cover(0, test.evidence, alarms.peaks, 1.25 * alarms.limit)
        self.pointwise.set(test.t, alarms.pointwise_limit)
        self.whole.horizontal(alarms.limit)
        gap = _LABEL_GAP * self.y.limits[1]
        self.below.write(test.t[-1], alarms.pointwise_limit[-1] - gap, [_("pointwise limit")])
        self.above.write(test.t[0], alarms.limit + gap, [_("whole-curve limit")])
        self.real.set(test.t, test.evidence)
        if shuffled is None:
            self.shuffled.clear()
            self.alarm.clear()
        else:
            self.shuffled.set(test.t, shuffled)
            excess = shuffled - alarms.pointwise_limit
            worst = (excess > 0) & (np.arange(len(excess)) == excess.argmax())
            self.alarm.set(test.t[worst], shuffled[worst])
        self.description = _(
            "With the real labels the evidence peaks at {peak}. The whole-curve limit is {limit}.",
            peak=text.fixed(test.evidence.max(), 1),
            limit=text.fixed(alarms.limit, 1),
        )


class AlarmChart(Chart[GroupModel]):
    size = EvidenceChart.size

    def __init__(self, model: GroupModel) -> None:
        super().__init__(model, _("Shuffles with a false alarm"), _("shuffles"), log_x=True)
        self.promised = self.line("guide", name=_("error rate asked for"))
        self.pointwise = self.line("baseline", _("pointwise tests"), width=2.4)
        self.whole = self.line("truth", _("whole-curve limit"), width=2.4)
        self.ends = [self.markers(line.role, size=7) for line in (self.pointwise, self.whole)]

    def draw(self, result: GroupResult) -> None:
        self.x.cover(1, SHUFFLES + 1)
        self.y.fix(-0.04, 1.04, {share: f"{share:.0%}" for share in (0, 0.5, 1)})
        self.promised.horizontal(self.model.alpha)
        counts = np.unique(np.geomspace(1, SHUFFLES, _POINTS_A_LINE).round().clip(max=result.shuffles))
        counts = counts[counts > 0].astype(int)
        self.pointwise.set(counts, result.alarms.pointwise_rates[counts - 1])
        self.whole.set(counts, result.alarms.whole_rates[counts - 1])
        for end, line in zip(self.ends, (self.pointwise, self.whole), strict=True):
            end.set(line.x[-1:], line.y[-1:])
        self.description = _(
            "False alarms so far: {pointwise} with pointwise tests, {whole} with the whole-curve limit.",
            pointwise=text.percent(result.pointwise_rate),
            whole=text.percent(result.whole_rate),
        )


class DifferenceChart(AlongT):
    def __init__(self, model: GroupModel) -> None:
        super().__init__(model, _("Differences between the means"))
        self.picture = EffectsPicture(self, first_colour=1)
        self._drawn: object = None

    def draw(self, result: GroupResult) -> None:
        first, *others = map(localize, result.names)
        self.lay_out()
        self.y.label = self.quantity
        if (wanted := (result.test, self.model.alpha)) != self._drawn:
            self._drawn = wanted
            self.picture.draw(self.model.effects, [f"{name} − {first}" for name in others], 1 - wanted[1])
        self.note = self.description = _(
            "Each {level} band is for its whole curve.",
            level=text.percent(1 - self.model.alpha),
        )
