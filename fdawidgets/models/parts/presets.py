"""The published experiments, as settings of the ProjectionSelector."""

from typing import Any, NamedTuple

import traitlets

from fdawidgets.core.messages import _, in_context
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


# The talk gives neither S nor M, and tries both rules, so a preset leaves those three free.
PRESETS = {
    "none": Preset(in_context("example", "none"), {}),
    "waves_1": Preset(_("Waves, pool from 11 Fourier functions"), _waves("fourier", 11, 100, 300)),
    "waves_2": Preset(_("Waves, pool from 10 indicators"), _waves("indicator", 10, 45, 500)),
    "waves_3": Preset(_("Waves, pool from 25 indicators"), _waves("indicator", 25, 6, 1000)),
    "canada": Preset(
        _("Canada in 5 Fourier functions"),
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
        self._loans: dict[str, tuple[Any, Any]] = {}  # a setting's lent value, and the one that it replaced
        self._earlier: list[
            tuple[dict[str, Any], dict[str, tuple[Any, Any]]]
        ] = []  # settings, and their loans

    def settle(self, change: Change) -> None:
        settings, chosen = PRESETS[self.preset].settings, change.asks("preset")
        if not (chosen or change.touches("dataset", "own_data")):
            return
        self._earlier.append((change.before, self._loans))
        now = self.model.settings
        change.suggest(**{name: was for name, (lent, was) in self._loans.items() if same(lent, now[name])})
        self._loans = {}
        if chosen and settings:
            now = self.model.settings
            loan = {"n_components": None, "subset_size": None, "done": now["subsets"], **settings}
            self._loans = {name: (lent, now[name]) for name, lent in loan.items() if name != "dataset"}
            change.suggest(**loan)
            change.asked.update(settings)
        elif chosen and not change.opening:
            change.suggest(**self.model.usual_settings())  # type: ignore[attr-defined]

    def conclude(self, change: Change) -> None:
        if self._earlier and (change.undoing or change.failed):
            settings, loans = self._earlier[-1]
            if all(same(value, getattr(self.model, name)) for name, value in settings.items()):
                self._loans = loans
                self._earlier.pop()

    def leave_if_departed(self) -> None:
        if not all(
            same(value, getattr(self.model, name)) for name, value in PRESETS[self.preset].settings.items()
        ):
            self.preset = "none"
