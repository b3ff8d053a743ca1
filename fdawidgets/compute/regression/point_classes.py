"""The plain baseline for classes: logistic regression on the curves' value at one place."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import IndicatorBasis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.regression.best_point import PLACES
from fdawidgets.compute.regression.classes import Classifier, fit_classifier
from fdawidgets.compute.regression.labels import numbered_labels
from fdawidgets.core.checks import Floats

_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class PointClassifier:
    place: float
    on_level: Classifier  # of flat curves, at the height that the real ones have at `place`

    @property
    def df(self) -> float:
        return self.on_level.df

    @property
    def accuracy(self) -> float:
        return self.on_level.accuracy

    def predict_proba(self, curves: Curves, *, covariates: Any = None) -> Floats:
        return self.on_level.predict_proba(_flattened(curves, self.place), covariates=covariates)


def classify_by_point(curves: Curves, labels: ArrayLike, *, covariates: Any = None) -> PointClassifier:
    """Classify by the place at which the classes' means hold the largest share of the curves' variance."""
    codes = numbered_labels(labels, len(curves))[1].astype(np.intp)
    places, sizes = np.linspace(*curves.domain, PLACES), np.bincount(codes)
    values, centred = curves.basis(places), curves.coefficients - curves.coefficients.mean(axis=0)
    sums = np.array([np.bincount(codes, column) for column in centred.T])
    between = (values @ sums) ** 2 @ (1 / sizes)
    total = np.einsum("pk,pk->p", values @ (centred.T @ centred), values)
    place = float(places[np.argmax(between / np.where(total > _ROUNDING * total.max(), total, np.inf))])
    return PointClassifier(place, fit_classifier(_flattened(curves, place), labels, covariates=covariates))


def _flattened(curves: Curves, place: float) -> Curves:
    return Curves(IndicatorBasis(2, curves.domain), curves([place]).repeat(2, axis=1))
