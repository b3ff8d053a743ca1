"""An uploaded file, with the choices made so far about how to read it."""

from __future__ import annotations

import io
from typing import Any

from fdawidgets import datasets

# Choices that change what the columns are, and so void the choices among them.
_TABLE_CHOICES = ("sheet", "decimal", "encoding", "header")
_COLUMN_CHOICES = ("x", "y", "response", "curve", "argument", "value")


class Upload:
    """Kept even when it cannot be read yet, so that one more choice can settle it."""

    def __init__(self, name: str, content: bytes, *, points: bool) -> None:
        self.name, self.points = name, points
        self._file = io.BytesIO(content)
        self._file.name = name
        self.choices: dict[str, Any] = {}
        self.sheets: tuple[str, ...] | None = None
        self.table: datasets.Table | None = None
        self.columns: dict[str, tuple[str, ...]] = {}
        """The names that each of the reader's column keywords can take."""
        self.data: Any = None
        """What the present choices give, or None."""

    def choose(self, **choices: Any) -> None:
        """Set keywords of the reader; None leaves one to the reader again."""
        void = _COLUMN_CHOICES if choices.keys() & {"sheet", "encoding", "header", "layout"} else ()
        kept = {name: value for name, value in self.choices.items() if name not in void}
        self.choices = {name: value for name, value in (kept | choices).items() if value is not None}
        if choices.keys() & set(_TABLE_CHOICES):
            self.table, self.columns = None, {}

    def read(self) -> Any:
        self.data = None
        if self.sheets is None:
            self.sheets = datasets.sheet_names(self._file)
        if self.table is None:
            options = {name: self.choices[name] for name in _TABLE_CHOICES if name in self.choices}
            self.table = table = datasets.read_table(self._file, for_points=self.points, **options)
            names = table.numeric_names
            self.columns = {"x": names, "y": names} if self.points else datasets.curve_choices(table)
        options = {name: value for name, value in self.choices.items() if name not in _TABLE_CHOICES}
        self.data = (datasets.read_points if self.points else datasets.read_curves)(self.table, **options)
        return self.data
