"""The frame of a widget that works on a data set."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from fdawidgets.core.messages import _
from fdawidgets.export.tables import data_table
from fdawidgets.models.parts.smoothing import MOST_FUNCTIONS, SMALLEST_SIZE
from fdawidgets.models.parts.source import Source
from fdawidgets.widgets.kit.controls import Choice, Control, Number, Slider, Switch
from fdawidgets.widgets.kit.folds import Fold
from fdawidgets.widgets.kit.upload import Uploader, pointing_to_menus
from fdawidgets.widgets.kit.view import M, View

if TYPE_CHECKING:
    import pandas as pd

BASIS_LABELS = {"bspline": _("B-splines"), "fourier": _("Fourier"), "indicator": _("Indicators")}


class DataView(View[M]):
    """For a model with a `Source`. One that cannot be read without a choice opens on its menus."""

    def __init__(self, data: Any = None, *, arrays: Mapping[str, Any], **options: Any) -> None:
        super().__init__(data=data, arrays=arrays, **options)
        self._source.pinned = set(options) - {control.name for control in self.controls.values()}
        if self._source.upload:
            self.folds.open("upload")

    @property
    def _source(self) -> Source[Any]:
        return self.model.source  # type: ignore[attr-defined]

    def tables(self) -> dict[str, pd.DataFrame]:
        return super().tables() | {"data": data_table(self._source.data)}

    def _declare_tools(self) -> dict[str, Fold]:
        return {"upload": (_("Your data"), lambda: self._mount(Uploader())), **super()._declare_tools()}

    def _offered_tools(self, chosen: list[str]) -> list[str]:
        return [*chosen, "upload"] if self._source.upload else chosen

    def _notices(self) -> tuple[str, ...]:
        if self.model.result is None:
            return ()
        data, upload = self._source.data, self._source.upload
        return tuple(
            pointing_to_menus(note, note, upload if upload and upload.data is data else None)
            for note in data.notices
        )

    def _problem_text(self) -> str:
        return pointing_to_menus(self.model.problem, self.model.error, self._source.upload)


class CurvesView(DataView[M]):
    """`data` is CurveData, a DataFrame or a file; or give the arrays `values`, `grid` and `y`."""

    def __init__(
        self, data: Any = None, *, values: Any = None, grid: Any = None, y: Any = None, **options: Any
    ) -> None:
        super().__init__(data, arrays={"values": values, "grid": grid, "y": y}, **options)


def dataset_control() -> Control:
    return Choice(
        "dataset",
        _("Data"),
        _("The data set. Load a file of your own under Your data."),
        options=lambda model: model.dataset_labels(),
    )


def basis_controls(*, rare: bool) -> list[Control]:
    """Return the controls of a `CurveBasis`."""
    return [
        Choice(
            "basis",
            _("Curves' basis"),
            _("The functions that each curve is built from."),
            options=BASIS_LABELS,
            rare=rare,
        ),
        Slider(
            "size",
            _("Basis size"),
            _("How many basis functions there are. A Fourier basis has an odd number."),
            bounds=lambda model: (SMALLEST_SIZE[model.basis], MOST_FUNCTIONS),
            rare=rare,
        ),
        Number(
            "period",
            _("Period"),
            _("The length of one cycle, in days if the grid has dates. 0 returns to the grid's own."),
            step=0.01,
            bounds=lambda model: (0, math.inf),
            read=lambda model: model.curve_basis.length,
            write=lambda model, period: model.update(period=period or None),
            visible=lambda model: model.result is not None and model.basis == "fourier",
            rare=True,
        ),
    ]


def smoothing_control() -> Control:
    """Return the switch for a `Smoothing`'s penalty."""
    return Switch(
        "smoothing",
        _("Penalize rough curves"),
        _("Smooth the curves with λ chosen by GCV. Off, they are fitted by plain least squares."),
        read=lambda model: model.smoothing != 0,
        write=lambda model, on: model.update(smoothing=None if on else 0.0),
        rare=True,
    )
