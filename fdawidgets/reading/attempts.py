"""Reading by menus: what some choices give, and which others are worth offering."""

from contextlib import suppress
from typing import Any

from fdawidgets.core.dates import start_of
from fdawidgets.core.messages import InputError
from fdawidgets.datasets.containers import CurveData, PointData
from fdawidgets.datasets.notices import Notice
from fdawidgets.reading.curves import curve_choices, read_curves
from fdawidgets.reading.loading import Source, read_table
from fdawidgets.reading.points import read_points
from fdawidgets.reading.problems import AmbiguousInputError
from fdawidgets.reading.sources import sheet_names
from fdawidgets.reading.table import Table

_OF_TABLE = ("sheet", "table", "decimal", "encoding", "header")
_COLUMNS = ("x", "y", "response", "curve", "argument", "value")
_VOIDS = {"sheet": ("table", *_COLUMNS)} | dict.fromkeys(("table", "encoding", "header", "layout"), _COLUMNS)
_UNUSED = {"rows": ("argument", "value"), "columns": ("curve", "value")}


class Attempt:
    """One reading of `source` as points or curves, with the readers' keywords `choices`.

    It has either `data` or an `error`, and raises no `InputError`. `options` maps each keyword that applies
    to the values worth offering, and `understood` to the value that was worked out.
    """

    def __init__(self, source: Source, *, points: bool, _table: Table | None = None, **choices: Any) -> None:
        self.source, self.points = source, points
        self.choices = {name: value for name, value in choices.items() if value is not None}
        self.data: PointData | CurveData | None = None
        self.error: InputError | None = None
        self.options: dict[str, tuple[Any, ...]] = {}
        self.table = _table or self._read_table({k: v for k, v in self.choices.items() if k in _OF_TABLE})
        if self.table:
            names = self.table.numeric_names
            self.options |= self.table.options
            self.options |= {"x": names, "y": names} if points else curve_choices(self.table)
        if self.table and self.error is None:
            later: dict[str, Any] = {k: v for k, v in self.choices.items() if k not in _OF_TABLE}
            try:
                self.data = read_points(self.table, **later) if points else read_curves(self.table, **later)
            except InputError as error:
                self.error = error
        self.understood = dict(self.data.origin.understood) if self.data and self.data.origin else {}
        self._complete_options()

    def choose(self, **changes: Any) -> "Attempt":
        """Return the attempt with these keywords changed; None leaves one to the reader again."""
        void = {name for keyword in changes for name in _VOIDS.get(keyword, ())}
        kept = {name: value for name, value in self.choices.items() if name not in void}
        # A table that rests on an assumed answer must be read again, to put the question again.
        answered = self.table and self.table.source.arguments.keys() <= kept.keys()
        same = answered and changes.keys().isdisjoint(_OF_TABLE)
        return Attempt(self.source, points=self.points, _table=self.table if same else None, **kept | changes)

    def preview(self, rows: int = 3, columns: int = 8) -> tuple[list[str], list[list[str]]]:
        """Return the names of all columns, and the top left corner of the table as text."""
        shown = [column.texts(slice(rows)) for column in self.table.columns[:columns]] if self.table else []
        return list(self.table.names if self.table else ()), [list(row) for row in zip(*shown, strict=True)]

    def _read_table(self, choices: dict[str, Any]) -> Table | None:
        """Where a question is open, return the table for its first answer, to have something to show."""
        for _question in _OF_TABLE:
            try:
                return read_table(self.source, for_points=self.points, **choices)
            except InputError as error:
                self.error = self.error or error
                if not isinstance(error, AmbiguousInputError):
                    break
                self.options[error.argument], choices[error.argument] = error.choices, error.choices[0]
        with suppress(InputError):
            if len(sheets := sheet_names(self.source)) > 1:  # type: ignore[arg-type]
                self.options["sheet"] = sheets
        return None

    def _complete_options(self) -> None:
        options, data = self.options, self.data
        for keyword in _UNUSED.get(self.choices.get("layout") or self.understood.get("layout", ""), ()):
            options.pop(keyword, None)
        places = data.x if isinstance(data, PointData) else data and data.grid
        if "dayfirst" in self.choices or start_of(places) is not None:
            options["dayfirst"] = (True, False)
        if "response" in options:
            options["response"] += ("",)
        offers = [
            (told.arguments[0], told.choices)
            for told in [self.error, *(data.notices if data else ())]
            if isinstance(told, AmbiguousInputError | Notice)
        ]
        offers += [(keyword, (value,)) for keyword, value in self.choices.items()]
        offers += [("curve", (self.understood["curve"],))] if "curve" in self.understood else []
        for keyword, values in offers:
            values = tuple(tuple(value) if isinstance(value, list) else value for value in values)
            options[keyword] = tuple(dict.fromkeys([*options.get(keyword, ()), *values]))
