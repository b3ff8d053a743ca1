"""The talk's experiments, as settings of the ProjectionSelector."""

from typing import Any, NamedTuple

import traitlets

from fdawidgets.core.messages import _
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part
from fdawidgets.models.stages import same


class Preset(NamedTuple):
    label: str
    settings: dict[str, Any]


def _waves(basis: str, size: int, combinations: int, per_combination: int) -> dict[str, Any]:
    return {
        "dataset": "waves",
        "basis": "fourier",
        "size": 21,
        "smoothing": 0.0,
        "pool_basis": basis,
        "pool_basis_size": size,
        "terms": 2,
        "combinations": combinations,
        "per_combination": per_combination,
    }


# The talk gives neither K nor M, and tries both rules, so a preset leaves those three free.
PRESETS = {
    "none": Preset(_("none"), {}),
    "waves_1": Preset(_("Waves 1: Fourier 11"), _waves("fourier", 11, 100, 300)),
    "waves_2": Preset(_("Waves 2: 10 indicators"), _waves("indicator", 10, 45, 500)),
    "waves_3": Preset(_("Waves 3: 25 indicators"), _waves("indicator", 25, 6, 1000)),
    "canada": Preset(
        _("Canada: Fourier 5"),
        {
            "dataset": "canadian_weather",
            "basis": "fourier",
            "size": 5,
            "smoothing": 0.0,
            "pool_basis": "same",
            "terms": 3,
            "combinations": 10,
            "per_combination": 1000,
            "n_components": 3,
        },
    ),
}


class Presets(Part):
    """Declare it first: a preset chooses the data. What it set is taken back when they are left."""

    preset = traitlets.Enum(tuple(PRESETS), "none", help='It turns to "none" when its settings are left.')

    def prepare(self, arguments: dict[str, Any]) -> None:
        self._lent: set[tuple[str, Any]] = set()

    def settle(self, change: Change) -> None:
        settings = PRESETS[self.preset].settings
        chosen = change.asks("preset")
        if self._lent and (chosen or change.touches("dataset", "own_data")):
            change.reset(*(name for name, value in self._lent if same(value, getattr(self.model, name))))
        if chosen and settings:
            change.reset("n_components", "subset_size")
            change.suggest(**settings, done=self.model.settings["subsets"])
            change.asked.update(settings)
            self._lent |= {(name, value) for name, value in settings.items() if name != "dataset"}
        elif chosen and not change.opening:
            change.suggest(**self.model.usual_settings())  # type: ignore[attr-defined]

    def leave_if_departed(self) -> None:
        if not all(
            same(value, getattr(self.model, name)) for name, value in PRESETS[self.preset].settings.items()
        ):
            self.preset = "none"
