"""Models that work on a data set: a bundled example, or the user's own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import traitlets

from fdawidgets import datasets
from fdawidgets.core.checks import check_choice
from fdawidgets.core.messages import InputError, _
from fdawidgets.export.data import data_lines, data_table
from fdawidgets.models.base import Model, R, action
from fdawidgets.models.upload import Upload

if TYPE_CHECKING:
    import pandas as pd

OWN = "own"


class Example(NamedTuple):
    """A data set in the menu. `make(model)` returns it, and `code(model)` the call that does."""

    label: str
    make: Callable[[Any], Any]
    code: Callable[[Any], str]
    loader: Any = None  # the cached function behind a bundled data set


def bundled(label: str, loader: Callable[[], Any]) -> Example:
    return Example(label, lambda model: loader(), lambda model: f"datasets.{loader.__name__}()", loader)


class DataModel(Model[R]):
    """`dataset` names one of `EXAMPLES`, or is "own"; `data` is the data itself."""

    EXAMPLES: ClassVar[Mapping[str, Example]]
    POINTS: ClassVar[bool] = True
    """Whether the data are points, or else curves."""
    DATA_SETTINGS: ClassVar[tuple[str, ...]] = ("dataset", "own_data")
    """The settings that decide what `data` is."""

    dataset = traitlets.Unicode()
    own_data: Any = traitlets.Any(None, help="The PointData or CurveData behind the data set 'own'.")

    def __init__(self, data: Any = None, arrays: Mapping[str, Any] | None = None, **settings: Any) -> None:
        arrays = {name: value for name, value in (arrays or {}).items() if value is not None}
        self._refusal = InputError("No data of your own has been loaded yet.")
        self.upload: Upload | None = None
        self._made: tuple[list[Any], Any] | None = None
        if data is not None or arrays:
            try:
                settings |= self._choosing(self._convert(data, **arrays))
            except InputError as error:
                settings["dataset"], self._refusal = OWN, error
        super().__init__(**settings)

    @property
    def data(self) -> Any:
        key = [getattr(self, name) for name in self.DATA_SETTINGS]
        if self._made is None or self._made[0] != key:
            check_choice(self.dataset, "dataset", (*self.EXAMPLES, OWN))
            if self.dataset == OWN and self.own_data is None:
                raise self._refusal
            self._made = key, self.own_data if self.dataset == OWN else self.EXAMPLES[self.dataset].make(self)
        return self._made[1]

    @data.setter
    def data(self, data: Any) -> None:
        self.load(data)

    @action
    def load(self, /, data: Any = None, **arrays: Any) -> None:
        """Switch to other data, given as to the widget's constructor."""
        self.update(**self._choosing(self._convert(data, **arrays)))

    @action
    def read_file(self, name: str, content: bytes) -> None:
        """Switch to the data in an uploaded file."""
        self.upload = Upload(name, content, points=self.POINTS)
        self.reread()

    @action
    def reread(self, /, **choices: Any) -> None:
        """Read the uploaded file again, with further keywords of `read_points` or `read_curves`."""
        if self.upload is None:
            raise InputError("No data of your own has been loaded yet.")
        self.set_trait("progress", 0.0)
        self.upload.choose(**choices)
        self.load(self.upload.read())

    def dataset_labels(self) -> dict[str, str]:
        labels = {name: example.label for name, example in self.EXAMPLES.items()}
        if self.own_data is not None:
            labels[OWN] = self.own_data.title or _("your data")
        return labels

    def tables(self) -> dict[str, pd.DataFrame]:
        self.wait()
        self._require_result()
        return self._tables() | {"data": data_table(self.data)}

    def _tables(self) -> dict[str, pd.DataFrame]:
        raise NotImplementedError

    def _convert(self, data: Any, **arrays: Any) -> Any:
        return (datasets.as_points if self.POINTS else datasets.as_curves)(data, **arrays)

    def _choosing(self, data: Any) -> dict[str, Any]:
        for name, example in self.EXAMPLES.items():
            if example.loader and data.origin is None and data.title and example.loader() is data:
                return {"dataset": name}
        return {"dataset": OWN, "own_data": data}

    def _data_changed(self, changed: set[str]) -> bool:
        return not changed.isdisjoint(self.DATA_SETTINGS)

    def _data_lines(self) -> list[str]:
        if self.dataset == OWN:
            return data_lines(self.data)
        return [f"data = {self.EXAMPLES[self.dataset].code(self)}"]

    def _data_arguments(self) -> list[str]:
        return ["data"] if self.dataset == OWN else [f"dataset={self.dataset!r}"]

    def _own_settings(self) -> dict[str, Any]:
        return {k: v for k, v in super()._own_settings().items() if k not in ("dataset", "own_data")}
