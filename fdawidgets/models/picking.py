"""Models in which one of the curves is picked out."""

from __future__ import annotations

from typing import Any

import traitlets

from fdawidgets.core.checks import as_count
from fdawidgets.core.messages import InputError, _
from fdawidgets.models.base import R
from fdawidgets.models.curves import CurvesModel


class PickingModel(CurvesModel[R]):
    """Name it before `SmoothedCurvesModel` where a model derives from both."""

    curve: Any = traitlets.Union(
        [traitlets.Int(), traitlets.Unicode()], help="A row, counted from 0. A name is turned into its row."
    )

    @property
    def curve_name(self) -> str:
        name = self.data.names[self.curve]
        return _("Curve {number}", number=name) if name.isdigit() else name

    def _adapt(self, changed: set[str]) -> None:
        super()._adapt(changed)
        names = self.data.names
        if isinstance(self.curve, str):
            if self.curve not in names:
                raise InputError(
                    "No curve is named {name!r}. The first is {first!r}.", name=self.curve, first=names[0]
                )
            self.curve = names.index(self.curve)
        as_count(self.curve, "curve", 0, len(names) - 1)

    def _usual_settings(self) -> dict[str, Any]:
        return super()._usual_settings() | {"curve": 0}
