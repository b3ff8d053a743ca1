"""Where a model's data come from: a bundled example, or the user's own."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import traitlets

from fdawidgets import datasets
from fdawidgets.core.checks import check_choice
from fdawidgets.core.messages import InputError, _
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part, action
from fdawidgets.models.stages import stage
from fdawidgets.reading.problems import AmbiguousInputError

D = TypeVar("D", datasets.PointData, datasets.CurveData)

OWN = "own"
# Tags of the settings that another data set replaces. Those that merely suit the data can be carried over.
SUITS_DATA = {"per_data": True, "portable": True}
REFERS_TO_DATA = {"per_data": True}


class Example(NamedTuple):
    """A data set in the menu: `make(*arguments)`, with the model's settings named in `options`."""

    label: str
    make: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    options: tuple[str, ...] = ()


class Source(Part, Generic[D]):
    """`dataset` names one of the examples, or is "own"; `data` is the data itself.

    Other data replace every setting tagged `SUITS_DATA` or `REFERS_TO_DATA`: by its default, or by what
    `usual(model)` gives. Each data set holds on to the settings named in `keeps`, and the first one to those
    that the model was made with.
    """

    dataset = traitlets.Unicode()
    own_data: Any = traitlets.Any(None, help="The PointData or CurveData behind the data set 'own'.")
    upload: datasets.Attempt | None = None
    """The reading of a file that the menus can change."""
    upload_name = ""

    def __init__(
        self,
        kind: type[D],
        examples: Mapping[str, Example],
        dataset: str,
        *,
        usual: Callable[[Any], Mapping[str, Any]] = lambda model: {},
        keeps: tuple[str, ...] = (),
    ) -> None:
        super().__init__(dataset=dataset)
        self.points: bool = kind is datasets.PointData
        self.examples, self._usual, self._keeps = examples, usual, keeps

    def prepare(self, arguments: dict[str, Any]) -> None:
        self._readings: list[D] = []  # the last two of the uploaded file
        self.pinned: set[str] = set()
        """Opening settings that other data leave alone, because no control could bring them back."""
        self._question = InputError("No data of your own has been loaded yet.")
        data, arrays = arguments.pop("data", None), arguments.pop("arrays", {})
        if data is not None or any(array is not None for array in arrays.values()):
            try:
                arguments |= self._choosing(self._convert(data, arrays))
            except AmbiguousInputError as question:
                arguments["dataset"], self._question = OWN, question
        self._opening = {
            name: arguments[name] for name in (*self._tagged("per_data"), *self._keeps) if name in arguments
        }
        self._aside: dict[object, dict[str, Any]] = {}

    @property
    def data(self) -> D:
        check_choice(self.dataset, "dataset", (*self.examples, OWN))
        if self.dataset != OWN:
            return self.example_data
        if self.own_data is None:
            raise self._question
        return self.own_data

    @property
    def example_call(self) -> tuple[Example, tuple[tuple[str, Any], ...]]:
        example = self.examples[self.dataset]
        return example, tuple((name, getattr(self.model, name)) for name in example.options)

    @stage
    @staticmethod
    def example_data(example_call: tuple[Example, tuple[tuple[str, Any], ...]]) -> Any:
        example, options = example_call
        return example.make(*example.arguments, **dict(options))

    def dataset_labels(self) -> dict[str, str]:
        labels = {name: example.label for name, example in self.examples.items()}
        if self.own_data is not None:
            labels[OWN] = self.own_data.title or _("your data")
        return labels

    def load(self, /, data: Any = None, **arrays: Any) -> None:
        """Switch to other data, given as to the widget's constructor. What cannot be read raises."""
        try:
            settings = self._choosing(self._convert(data, arrays))
        except AmbiguousInputError as question:
            with self.model.changing():
                raise question from None
        else:
            self.model.update(**settings)

    @action
    def read_file(self, name: str, content: bytes) -> None:
        """Switch to the data in an uploaded file. One that no choice could mend leaves the last in place."""
        file = io.BytesIO(content)
        file.name = name
        self.model.set_trait("progress", 0.0)
        attempt = datasets.Attempt(file, points=self.points)
        if attempt.error and not isinstance(attempt.error, AmbiguousInputError):
            raise InputError("{file} was not used. {cause}", file=name, cause=attempt.error.message)
        self.upload_name, self._readings = name, []
        self._take(attempt)

    @action
    def reread(self, /, **choices: Any) -> None:
        """Read the uploaded file again, with further keywords of `read_points` or `read_curves`."""
        if self.upload is None:
            raise InputError("No data of your own has been loaded yet.")
        self.model.set_trait("progress", 0.0)
        self._take(self.upload.choose(**choices))

    def usual_settings(self) -> dict[str, Any]:
        """Return the settings with which the present data open."""
        pinned = {name: self._opening[name] for name in self._tagged("portable") if name in self.pinned}
        defaults = {name: self.model.trait_defaults(name) for name in self._tagged("per_data")}
        return defaults | dict(self._usual(self.model)) | pinned

    def settle(self, change: Change) -> None:
        here, left = _identity(self.model.settings), _identity(change.before)
        if change.opening:
            self._aside[here] = self._opening
            change.suggest(**self._usual(self.model))
        elif here != left:
            if self.model.result is not None:
                self._aside[left] = self._aside.get(left, {}) | self._kept(change.before)
            if left is None and self.dataset == OWN:
                self._aside[here] = self._opening
            elif here in self._readings[1:]:
                self._aside[here] = self._kept(self._aside.get(self._readings[0], {}))
            own = self._aside.get(here, {})
            if not change.asked.isdisjoint(self._keeps):
                own = {name: value for name, value in own.items() if name not in self._keeps}
            change.suggest(**self.usual_settings() | own)

    def _take(self, attempt: datasets.Attempt) -> None:
        self.upload = attempt
        if attempt.error:
            raise attempt.error
        self._readings = [*self._readings[-1:], attempt.data]  # type: ignore[list-item]
        self.model.update(**self._choosing(self._readings[-1]))

    def _kept(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {name: settings[name] for name in self._keeps if name in settings}

    def _tagged(self, tag: str) -> list[str]:
        return self.model.trait_names(**{tag: True})

    def _convert(self, data: Any, arrays: Mapping[str, Any]) -> D:
        arrays = {name: value for name, value in arrays.items() if value is not None}
        try:
            return (datasets.as_points if self.points else datasets.as_curves)(data, **arrays)  # type: ignore[return-value]
        except AmbiguousInputError:
            # Menus can settle it, unless arrays stand in for columns.
            if all(isinstance(column, str | int) for column in arrays.values()):
                choices = arrays if self.points else {"response": arrays["y"]} if "y" in arrays else {}
                self.upload, self._readings = datasets.Attempt(data, points=self.points, **choices), []
                name = data if isinstance(data, str | os.PathLike) else getattr(data, "name", None)
                self.upload_name = str(name) if isinstance(name, str | os.PathLike) else _("your data")
            raise

    def _choosing(self, data: D) -> dict[str, Any]:
        for name, example in self.examples.items():
            if data.title and data.origin is None and not example.options and example.make() is data:
                return {"dataset": name}
        return {"dataset": OWN, "own_data": data}


def _identity(settings: Mapping[str, Any]) -> object:
    """Return an example's name or the user's data; None while those cannot be read."""
    return settings["own_data"] if settings["dataset"] == OWN else settings["dataset"]
