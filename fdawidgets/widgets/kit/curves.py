"""The control that picks one curve."""

from collections.abc import Callable, Iterable
from typing import Any

from fdawidgets.core.messages import _
from fdawidgets.widgets.kit.controls import Choice, Control, Group, Slider

_MOST_NAMES_IN_A_MENU = 200


def curve_control(
    rows: Callable[[Any], Iterable[int]] = lambda model: range(len(model.data.names)),
) -> Control:
    """Return the control of a `PickingModel`: a menu of names, or a numbered slider where they are many."""

    def few(model: Any) -> bool:
        return len(model.data.names) <= _MOST_NAMES_IN_A_MENU

    label, help = _("Curve"), _("The curve that is picked out.")
    menu = Choice(
        "curve",
        label,
        help,
        options=lambda model: {row: model.data.names[row] for row in rows(model)},
        visible=few,
    )
    slider = Slider(
        "curve",
        _("Curve number"),
        help,
        bounds=lambda model: (1, len(model.data.names)),
        read=lambda model: model.curve + 1,
        write=lambda model, number: model.update(curve=round(number) - 1),
        visible=lambda model: not few(model),
    )
    return Group("curve", label, help, parts=[menu, slider], visible=lambda model: model.result is not None)
