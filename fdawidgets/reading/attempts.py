"""Reading by menus: what some choices give, and which others are worth offering."""

from typing import Any

from fdawidgets.core.messages import InputError
from fdawidgets.datasets.containers import CurveData, PointData
from fdawidgets.reading.curves import curve_choices, read_curves
from fdawidgets.reading.loading import Source, read_table
from fdawidgets.reading.points import read_points
from fdawidgets.reading.problems import AmbiguousInputError
from fdawidgets.reading.sources import sheet_names
from fdawidgets.reading.table import Table


class Attempt:
    """One reading of `source` as points or curves, with the readers' keywords `choices`. It never raises.

    It has either `data` or an `error`. `options` maps each keyword that applies to the values worth
    offering, and `understood` to the value that was worked out.
    """

    def __init__(self, source: Source, *, points: bool, **choices: Any) -> None:
        self.source, self.points = source, points
        self.choices = {name: value for name, value in choices.items() if value is not None}
        self.data: PointData | CurveData | None = None
        self.error: InputError | None = None
        self.table: Table | None = None
        self.options: dict[str, tuple[Any, ...]] = {
            "header": (True, False),
            "decimal": (".", ","),
            "dayfirst": (True, False),
        }
        early = {k: v for k, v in self.choices.items() if k in ("sheet", "decimal", "encoding", "header")}
        try:
            if len(sheets := sheet_names(source)) > 1:  # type: ignore[arg-type]
                self.options["sheet"] = sheets
            self.table = table = read_table(source, for_points=points, **early)
            names = table.numeric_names
            self.options |= {"x": names, "y": names} if points else curve_choices(table)
            late = {k: v for k, v in self.choices.items() if k not in early}
            self.data = read_points(table, **late) if points else read_curves(table, **late)
        except InputError as error:
            self.error = error
            if isinstance(error, AmbiguousInputError) and error.choices:
                self.options[error.argument] = error.choices
        self.understood = dict(self.data.origin.understood) if self.data and self.data.origin else {}

    def choose(self, **changes: Any) -> "Attempt":
        """Return the attempt with these keywords changed; None leaves one to the reader again."""
        return Attempt(self.source, points=self.points, **self.choices | changes)

    def preview(self, rows: int = 3, columns: int = 8) -> tuple[list[str], list[list[str]]]:
        """Return the names of all columns, and the top left corner of the table as text."""
        return (list(self.table.names), self.table.first_rows(rows, columns)) if self.table else ([], [])
