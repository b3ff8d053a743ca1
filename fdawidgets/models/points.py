"""The data sets of points: simulated ones with their settings, and the bundled ones."""

from __future__ import annotations

from typing import Any, ClassVar

import traitlets

from fdawidgets import datasets
from fdawidgets.core.messages import _
from fdawidgets.models.base import MOST_SEED, R, action
from fdawidgets.models.data import DataModel, Example, bundled

_SIMULATION = ("n", "noise", "seed", "correlation", "random_x")


def _simulated(label: str) -> Example:
    def options(model: PointsModel[Any]) -> dict[str, Any]:
        return {name: getattr(model, name) for name in _SIMULATION}

    def code(model: PointsModel[Any]) -> str:
        keywords = ", ".join(f"{name}={value!r}" for name, value in options(model).items())
        return f"datasets.simulate({model.dataset!r}, {keywords})"

    return Example(label, lambda model: datasets.simulate(model.dataset, **options(model)), code)


class PointsModel(DataModel[R]):
    """`n`, `noise`, `seed`, `correlation` and `random_x` shape the simulated data sets."""

    EXAMPLES: ClassVar = {
        "bump": _simulated(_("Narrow bump (simulated)")),
        "smooth": _simulated(_("Smooth wave (simulated)")),
        "doppler": _simulated(_("Doppler (simulated)")),
        "step": _simulated(_("Step (simulated)")),
        "kink": _simulated(_("Kink (simulated)")),
        "mcycle": bundled(_("Motorcycle crash"), datasets.mcycle),
        "titanium": bundled(_("Titanium heat"), datasets.titanium),
    }
    DATA_SETTINGS = (*DataModel.DATA_SETTINGS, *_SIMULATION)

    dataset = traitlets.Unicode("bump")
    n = traitlets.Int(100, min=10, max=datasets.MAX_POINTS)
    noise = traitlets.Float(0.15, min=0, max=2, help="The errors' standard deviation.")
    seed = traitlets.Int(0, min=0, max=MOST_SEED)
    correlation = traitlets.Float(0.0, min=-0.95, max=0.95, help="Of neighbouring errors.")
    random_x = traitlets.Bool(False)

    @property
    def simulated(self) -> bool:
        return self.dataset in datasets.SIMULATED

    @action
    def redraw(self) -> None:
        """Draw another sample."""
        self.seed = (self.seed + 1) % (MOST_SEED + 1)
