"""What the four widgets on curves share: the data sets, and their smoothing in a basis."""

from __future__ import annotations

from typing import Any, ClassVar

import traitlets

from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.models.base import R
from fdawidgets.models.data import DataModel, bundled
from fdawidgets.models.stages import stage

BASES = {
    "bspline": compute.BSplineBasis,
    "fourier": compute.FourierBasis,
    "indicator": compute.IndicatorBasis,
}
SMALLEST_SIZE = {"bspline": 4, "fourier": 3, "indicator": 2}
MOST_FUNCTIONS = 101
_USUAL_BASES = {
    "canadian_weather": ("fourier", 21),
    "growth": ("bspline", 20),
    "tecator": ("bspline", 25),
    "gasoline": ("bspline", 40),
    "waves": ("fourier", 21),
}


def fitting_size(basis: str, size: int, before: int) -> int:
    """Return the nearest size that `basis` allows; an even Fourier size moves on, away from `before`."""
    if basis == "fourier" and size % 2 == 0:
        size += -1 if size < before else 1
    return max(size, SMALLEST_SIZE[basis])


class CurvesModel(DataModel[R]):
    """`basis`, `size` and `smoothing` turn the measurements into `curves`."""

    POINTS = False
    EXAMPLES: ClassVar = {
        "canadian_weather": bundled(_("Canadian weather"), datasets.canadian_weather),
        "growth": bundled(_("Berkeley growth"), datasets.growth),
        "tecator": bundled(_("Tecator meat spectra"), datasets.tecator),
        "gasoline": bundled(_("Gasoline spectra"), datasets.gasoline),
        "waves": bundled(_("Simulated waves"), datasets.waves),
    }

    dataset = traitlets.Unicode("canadian_weather")
    basis = traitlets.Enum(tuple(BASES), "fourier")
    size = traitlets.Int(21, min=2, max=MOST_FUNCTIONS)

    @stage("data", "basis", "size")
    def curve_basis(self) -> Any:
        return BASES[self.basis](self.size, self.data.domain)

    def _adapt(self, changed: set[str]) -> None:
        if self._data_changed(changed):
            self._follow(**self._usual_settings())
        self.size = fitting_size(self.basis, self.size, self._accepted["size"])

    def _usual_settings(self) -> dict[str, Any]:
        """Return the settings that suit the data just chosen."""
        own = "fourier" if self.data.periodic else "bspline", min(len(self.data.grid), 25)
        basis, size = _USUAL_BASES.get(self.dataset, own)
        return {"basis": basis, "size": size}

    def _smoothing_lines(self, lam: float | None) -> list[str]:
        return [
            f"basis = compute.{BASES[self.basis].__name__}({self.size}, data.domain)",
            f"curves = compute.smooth(data.values, data.grid, basis, lam={lam!r})",
        ]


class SmoothedCurvesModel(CurvesModel[R]):
    """For widgets that start from smooth curves, and keep `lam` for a penalty of their own."""

    smoothing = traitlets.Float(None, allow_none=True, min=0, help="The curves' λ: None for GCV, 0 for none.")

    @stage("curve_basis", "smoothing")
    def curves(self) -> compute.Curves:
        return compute.smooth(self.data.values, self.data.grid, self.curve_basis, lam=self.smoothing)

    @property
    def response(self) -> Floats:
        if self.data.y is None:
            raise InputError("These curves have no response. Give y=, or choose its column under Your data.")
        return self.data.y

    def _usual_settings(self) -> dict[str, Any]:
        return super()._usual_settings() | {"smoothing": None}
