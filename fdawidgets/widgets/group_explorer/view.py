"""The GroupExplorer widget."""

from typing import Any, ClassVar

from fdawidgets.charts.axes import Axis
from fdawidgets.core.messages import _, plural
from fdawidgets.datasets import CurveData
from fdawidgets.models.groups import GroupModel, GroupResult
from fdawidgets.widgets.group_explorer import takeaway
from fdawidgets.widgets.group_explorer.panels import AlarmChart, CurvesChart, DifferenceChart, EvidenceChart
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Choice, Control, Slider, Switch, seed_control
from fdawidgets.widgets.kit.data_view import DataView, basis_controls, dataset_control, smoothing_control
from fdawidgets.widgets.kit.player import Player
from fdawidgets.widgets.kit.status import Readout

_MOST_STRETCHES_SAID = 4


class GroupExplorer(DataView[GroupModel]):
    """Do groups of curves differ, and where?

    `data` is CurveData, a DataFrame or a file; or give the arrays `values`, `grid` and `y`. `groups` is a
    label for each curve, or the name of a column. `options` are the other settings of `GroupModel`, and
    those of `View`.
    """

    MODEL = GroupModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "curves": Card(_("Curves"), CurvesChart, main=True),
        "evidence": Card(_("Evidence"), EvidenceChart, main=True),
        "alarms": Card(_("False alarms"), AlarmChart, main=True),
        "differences": Card(_("Differences, with bands"), DifferenceChart),
    }

    def __init__(
        self,
        data: Any = None,
        *,
        values: Any = None,
        grid: Any = None,
        y: Any = None,
        groups: Any = None,
        **options: Any,
    ) -> None:
        arrays = {"values": values, "grid": grid, "y": y}
        if not isinstance(groups, str | None):
            name = getattr(groups, "name", None)
            name = name if isinstance(name, str) else "group"
            arrays["covariates"], groups = {name: groups}, name
        elif y is None and not isinstance(data, CurveData | None):
            # Named as the response, a column of numbers is not mistaken for part of the curves.
            arrays["y"] = groups
        super().__init__(data, arrays=arrays, groups=groups, **options)

    def _prompt(self) -> str:
        return _("Press Play. How often do meaningless groups cross each limit?")

    def _declare_controls(self) -> list[Control]:
        return [
            dataset_control(),
            Choice(
                "groups",
                _("Groups"),
                _("What sorts the curves into groups. A number with many values is split at its median."),
                options=lambda model: {
                    name: way.title for name, way in model.groupings.items() if way.usable
                },
                read=lambda model: model.grouped_by,
                visible=lambda model: model.result is not None,
            ),
            Switch(
                "derivative",
                _("Slopes"),
                _("Compare how fast the curves change, in place of their values."),
                write=lambda model, on: model.update(derivative=int(on)),
                rare=True,
            ),
            Player(_("Deal the labels out to the curves at random, again and again.")),
            Slider("shuffles", _("Shuffles"), _("How many shuffles to count. The last one is drawn.")),
            Slider(
                "alpha",
                _("Error rate (%)"),
                _("How often a test may report a difference that is not there."),
                step=0.1,
                shown=lambda share: 100 * share,
                stored=lambda percent: round(percent / 100, 3),
                rare=True,
            ),
            *basis_controls(rare=True),
            smoothing_control(),
            seed_control(),
        ]

    def _notices(self) -> tuple[str, ...]:
        if self.model.result is None or not (count := int((~self.model.grouping.known).sum())):
            return super()._notices()
        left_out = plural(
            "{count} curve has no group, and is left out.",
            "{count} curves have no group, and are left out.",
            count=count,
        )
        return (*super()._notices(), left_out)

    def _readout(self, result: GroupResult) -> Readout:
        facts: list[tuple[str, str]] = [
            (_("p-value, real labels"), text.fixed(result.p_value)),
            (_("false alarms, pointwise"), text.percent(result.pointwise_rate)),
            (_("false alarms, whole curve"), text.percent(result.whole_rate)),
        ]
        return Readout([self._verdict(result), _shuffle_sentence(result)], facts)

    def _verdict(self, result: GroupResult) -> str:
        if result.p_value > self.model.alpha:
            if result.test.evidence.max() > result.alarms.limit:
                return _("The real evidence crosses the limit, but the test as a whole does not confirm it.")
            return _("The real groups differ no more than chance could explain.")
        if not result.where:
            return _("The real groups differ, though no single place shows it.")
        if len(result.where) > _MOST_STRETCHES_SAID:
            return _("The real groups differ in {count} stretches.", count=len(result.where))
        axis = Axis()
        axis.name("", self.model.source.data.grid)
        axis.cover(result.test.t)
        spans = (" – ".join(dict.fromkeys(map(axis.say, ends))) for ends in result.where)
        return _("The real groups differ at {places}.", places="; ".join(spans))


def _shuffle_sentence(result: GroupResult) -> str:
    evidence, number = result.shuffled_evidence, result.shuffles
    if evidence is None:
        return _("Shuffled labels mean nothing, so any difference between them is a false alarm.")
    if evidence.max() > result.alarms.limit:
        return _("Shuffle {number} crosses even the whole-curve limit.", number=number)
    if (evidence > result.alarms.pointwise_limit).any():
        return _("Shuffle {number} fools the pointwise tests.", number=number)
    return _("Shuffle {number} raises no alarm.", number=number)
