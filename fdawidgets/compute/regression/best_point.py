"""The plain baseline: a straight line on the curves' value at one place."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.regression.functions import FunctionRegression, least_squares
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.checks import Floats

PLACES = 501
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class PointRegression(FunctionRegression):
    """y = intercept + weights[0] · X(place). Its β is the spike at `place`, as the curves' basis shows it."""

    place: float

    def _curve_part(self, curves: Curves) -> Floats:
        curves.basis.inner(self.slope.basis)  # refuses another domain
        return self.weights[0] * curves(self.place)

    def _setting(self) -> str:
        return f"place={self.place:.4g}"


def fit_best_point(curves: Curves, y: ArrayLike, *, covariates: Any = None) -> PointRegression:
    """Regress y on the curves' value at the one place, of 501 across the domain, that fits it best."""
    sample = Sample.of(curves, y, covariates)
    basis, places = curves.basis, np.linspace(*curves.domain, PLACES)
    values = sample.design @ sample.axes(places)
    lengths = np.linalg.norm(values, axis=0)
    # Where all the curves meet, only rounding is left to correlate with y.
    gains = np.abs(sample.effects @ values) / np.where(lengths > _ROUNDING * lengths.max(), lengths, np.inf)
    place = float(places[np.argmax(gains >= (1 - _ROUNDING) * gains.max())])
    spike = Curves(basis, np.linalg.solve(basis.gram, basis([place])[0]))
    line = least_squares(sample, spike, [f"X({place:.4g})"], searched=True)
    return PointRegression(**vars(line), place=place)
