"""The frame of a widget that works on a data set."""

from fdawidgets.core.messages import _
from fdawidgets.models.curves import MOST_FUNCTIONS, SMALLEST_SIZE
from fdawidgets.widgets.kit.controls import Choice, Control, Slider, Switch
from fdawidgets.widgets.kit.folds import Fold
from fdawidgets.widgets.kit.upload import Uploader
from fdawidgets.widgets.kit.view import View

BASIS_LABELS = {"bspline": _("B-splines"), "fourier": _("Fourier"), "indicator": _("Indicators")}


class DataView(View):
    def _declare_tools(self) -> dict[str, Fold]:
        return {"upload": (_("Your data"), lambda: self._mount(Uploader())), **super()._declare_tools()}

    def _notices(self) -> tuple[str, ...]:
        return self.model.data.notices if self.model.result is not None else ()


def dataset_control() -> Control:
    return Choice(
        "dataset",
        _("Data"),
        _("The data set. Load a file of your own under Your data."),
        options=lambda model: model.dataset_labels(),
    )


def basis_controls(*, rare: bool) -> list[Control]:
    """Return the controls of a `CurvesModel`'s basis."""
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
    ]


def smoothing_control() -> Control:
    """Return the switch for a `SmoothedCurvesModel`'s penalty."""
    return Switch(
        "smoothing",
        _("Penalize rough curves"),
        _("Smooth the curves with λ chosen by GCV. Off, they are fitted by plain least squares."),
        read=lambda model: model.smoothing != 0,
        write=lambda model, on: model.update(smoothing=None if on else 0.0),
        rare=True,
    )
