"""Which picture a result gets, by its type."""

from functools import singledispatch

from fdawidgets.charts.drawing import Drawing
from fdawidgets.core.messages import InputError


@singledispatch
def drawing_of(result: object) -> Drawing:
    raise InputError(
        "There is no picture of a {kind}. Plot data from datasets, or a result of compute; "
        "for a widget, use widget.plot().",
        kind=type(result).__name__,
    )
