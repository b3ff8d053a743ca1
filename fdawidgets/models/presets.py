"""The talk's experiments, as settings of the ProjectionSelector."""

from typing import Any, NamedTuple

from fdawidgets.core.messages import _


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
