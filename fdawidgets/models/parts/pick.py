"""One of the curves, picked out."""

from typing import Any

import traitlets

from fdawidgets import datasets
from fdawidgets.core.checks import as_count
from fdawidgets.core.messages import InputError, _, localize
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part
from fdawidgets.models.parts.source import REFERS_TO_DATA
from fdawidgets.models.stages import stage


class Pick(Part):
    curve: Any = traitlets.Union(
        [traitlets.Int(), traitlets.Unicode()], help="A row, counted from 0. A name is turned into its row."
    ).tag(**REFERS_TO_DATA)

    @stage
    @staticmethod
    def curve_name(data: datasets.CurveData, curve: int) -> str:
        name = data.names[curve]
        return _("Curve {number}", number=name) if name.isdigit() else localize(name)

    def settle(self, change: Change) -> None:
        names = self.model.data.names  # type: ignore[attr-defined]
        if isinstance(self.curve, str):
            rows = [row for row, name in enumerate(names) if self.curve in (name, localize(name))]
            if not rows:
                raise InputError(
                    "No curve is named {name!r}. The first is {first!r}.", name=self.curve, first=names[0]
                )
            self.curve = rows[0]
        as_count(self.curve, "curve", 0, len(names) - 1)
