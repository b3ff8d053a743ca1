"""The data sets of curves, and their smoothing in a basis."""

from typing import Any

import traitlets

from fdawidgets import compute, datasets
from fdawidgets.core.messages import _
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part
from fdawidgets.models.parts.source import OWN, REFERS_TO_DATA, SUITS_DATA, Example
from fdawidgets.models.stages import stage

BASES = {
    "bspline": compute.BSplineBasis,
    "fourier": compute.FourierBasis,
    "indicator": compute.IndicatorBasis,
}
SMALLEST_SIZE = {"bspline": 4, "fourier": 3, "indicator": 2}
MOST_FUNCTIONS = 101
CURVE_EXAMPLES = {
    "canadian_weather": Example(_("Canadian weather"), datasets.canadian_weather),
    "growth": Example(_("Berkeley growth"), datasets.growth),
    "tecator": Example(_("Tecator meat spectra"), datasets.tecator),
    "gasoline": Example(_("Gasoline spectra"), datasets.gasoline),
    "waves": Example(_("Simulated waves"), datasets.waves),
}
_USUAL_BASES = {
    "canadian_weather": ("fourier", 21),
    "growth": ("bspline", 20),
    "tecator": ("bspline", 25),
    "gasoline": ("bspline", 40),
    "waves": ("fourier", 21),
}


def usual_basis(model: Any) -> dict[str, Any]:
    """Return the basis that suits a model's data, for its `Source`."""
    data = model.data
    kind, size = _USUAL_BASES.get(model.dataset) or compute.default_basis(
        data.values, data.grid, "fourier" if data.periodic else None
    )
    return {"basis": kind, "size": size}


def fitting_size(basis: str, size: int, before: int) -> int:
    """Return the nearest size that `basis` allows; an even Fourier size moves on, away from `before`."""
    if basis == "fourier" and size % 2 == 0:
        size += -1 if size < before else 1
    return max(size, SMALLEST_SIZE[basis])


class CurveBasis(Part):
    basis = traitlets.Enum(tuple(BASES), "fourier").tag(**SUITS_DATA)
    size = traitlets.Int(21, min=2, max=MOST_FUNCTIONS).tag(**SUITS_DATA)
    period = traitlets.Float(
        None, allow_none=True, help="Of a Fourier basis, in the grid's units. None takes the grid's own."
    ).tag(**REFERS_TO_DATA)

    @property
    def basis_options(self) -> tuple[tuple[str, Any], ...] | None:
        """The keywords of `make_basis`. None for an example, whose published figures need even knots."""
        if self.basis == "fourier" and self.period is not None:
            return (("period", self.period),)
        source = self.model.source  # type: ignore[attr-defined]
        if source.dataset != OWN:
            return None
        ends = source.data.grid[0], source.data.grid[-1]
        return () if source.data.domain == ends else (("domain", source.data.domain),)

    @stage
    @staticmethod
    def curve_basis(
        data: datasets.CurveData, basis: str, size: int, basis_options: tuple[tuple[str, Any], ...] | None
    ) -> compute.Basis:
        if basis_options is None:
            return BASES[basis](size, data.domain)
        return compute.make_basis(basis, size, data.grid, **dict(basis_options))

    def settle(self, change: Change) -> None:
        source = self.model.source  # type: ignore[attr-defined]
        if change.asks("period") and self.period is not None:
            change.suggest(basis="fourier")
        new_data = source.dataset == OWN and change.touches("dataset", "own_data")
        if new_data and change.asks("basis", "period") and "size" not in change.asked:
            period = self.period if self.basis == "fourier" else None
            chosen = compute.default_basis(source.data.values, source.data.grid, self.basis, period=period)
            change.suggest(size=chosen[1])
        self.size = fitting_size(self.basis, self.size, change.before["size"])


class Smoothing(Part):
    """For models that start from smooth curves in a `CurveBasis`."""

    smoothing = traitlets.Float(None, allow_none=True, min=0, help="The curves' λ; None chooses it.").tag(
        **SUITS_DATA
    )

    @stage
    @staticmethod
    def curves(
        data: datasets.CurveData, curve_basis: compute.Basis, smoothing: float | None
    ) -> compute.SmoothedCurves:
        return compute.smooth(data.values, data.grid, curve_basis, lam=smoothing, names=data.names)
