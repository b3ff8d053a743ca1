"""The data sets of points, and the settings of the simulated ones."""

import traitlets

from fdawidgets import datasets
from fdawidgets.core.messages import _
from fdawidgets.models.base import SeedSetting
from fdawidgets.models.parts.part import Part, action
from fdawidgets.models.parts.source import Example

SAMPLE = ("n", "noise", "seed", "correlation", "random_x")
POINT_EXAMPLES = {
    "bump": Example(_("Narrow bump (simulated)"), datasets.simulate, ("bump",), SAMPLE),
    "smooth": Example(_("Smooth wave (simulated)"), datasets.simulate, ("smooth",), SAMPLE),
    "doppler": Example(_("Doppler (simulated)"), datasets.simulate, ("doppler",), SAMPLE),
    "step": Example(_("Step (simulated)"), datasets.simulate, ("step",), SAMPLE),
    "kink": Example(_("Kink (simulated)"), datasets.simulate, ("kink",), SAMPLE),
    "mcycle": Example(_("Motorcycle crash"), datasets.mcycle),
    "titanium": Example(_("Titanium heat"), datasets.titanium),
}


class Simulation(Part):
    n = traitlets.Int(100, min=10, max=datasets.MAX_POINTS)
    noise = traitlets.Float(0.15, min=0, max=2, help="The errors' standard deviation.")
    seed = SeedSetting()
    correlation = traitlets.Float(0.0, min=-0.95, max=0.95, help="Of neighbouring errors.")
    random_x = traitlets.Bool(False)

    @action
    def redraw(self) -> None:
        """Draw another sample."""
        self.seed = (self.seed + 1) % SeedSetting.MOST
