"""What cross-validation finds: held-out predictions, and their scores."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fdawidgets.compute.regression.classes import class_frame
from fdawidgets.compute.regression.linear import centre
from fdawidgets.core.checks import Floats, Indices, as_count, frozen
from fdawidgets.core.frames import table

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """Each curve's or point's prediction by a model that never saw it, after `done` of `total` folds.

    `folds` holds each one's fold, or -1 where a splitter never holds it out.
    """

    y: Floats
    folds: Indices
    done: int
    _filled: Floats  # later folds go on filling it
    names: tuple[Hashable, ...] = ()

    def __repr__(self) -> str:
        return f"CrossValidation({self.done} of {self.total} folds, R²={self.r2:.4f})"

    @property
    def total(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def predictions(self) -> Floats:
        """NaN in the folds still to come, which the scores leave out."""
        return frozen(np.where(self.folds < self.done, self._filled, np.nan))

    @property
    def mse(self) -> float:
        """The mean squared held-out error."""
        return float(np.mean((self.y - self._filled)[(self.folds >= 0) & (self.folds < self.done)] ** 2))

    @property
    def r2(self) -> float:
        """1 - `mse` over the variance of y; below 0 is worse than y's own mean."""
        variance = float(np.mean(centre(self.y) ** 2))
        return 1 - self.mse / variance if variance else 0.0

    def to_frame(self) -> DataFrame:
        frame = table({"observed": self.y, "predicted": self.predictions, "fold": self.folds})
        return frame.set_axis(list(self.names)) if self.names else frame


@dataclass(frozen=True, eq=False, repr=False)
class ClassValidation(CrossValidation):
    """The cross-validation of a classifier. `y` holds each label's place in `classes`.

    `mse` is the Brier score, and `r2` the share of it that the curves remove.
    """

    classes: NDArray[Any] = field(kw_only=True)

    def __repr__(self) -> str:
        scores = f"accuracy={self.accuracy:.3f}, baseline={self.baseline:.3f}"
        return f"ClassValidation({self.done} of {self.total} folds, {scores})"

    @property
    def probabilities(self) -> Floats:
        """(curves, classes); NaN in the folds still to come."""
        return frozen(np.where((self.folds < self.done)[:, None], self._filled, np.nan))

    @property
    def predictions(self) -> NDArray[Any]:
        """The most probable labels."""
        return self.classes[self._filled.argmax(axis=1)]

    @property
    def accuracy(self) -> float:
        chances, truth = self._held_out
        return float(np.mean(chances.argmax(axis=1) == truth.argmax(axis=1)))

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest class."""
        return float(self._shares.max())

    @property
    def log_loss(self) -> float:
        """The mean of minus the logarithm of the probability given to the true class."""
        chances, truth = self._held_out
        return float(-np.mean(np.log(chances[truth].clip(1e-15))))

    @property
    def mse(self) -> float:
        chances, truth = self._held_out
        return float(np.mean(np.sum((chances - truth) ** 2, axis=1))) / 2

    @property
    def r2(self) -> float:
        return 1 - 2 * self.mse / float(self._shares @ (1 - self._shares))

    def calibration(self, bins: int = 5) -> tuple[Floats, Floats, Indices]:
        """Return, for equal bins of probability, its mean, how often it came true, and the count.

        With two classes these are the second's probabilities; with more, those of all.
        """
        chances, truth = (part[:, int(len(self.classes) == 2) :].ravel() for part in self._held_out)
        bins = as_count(bins, "bins", 1)
        places = np.minimum(chances * bins, bins - 1).astype(np.intp)
        counts = np.bincount(places)
        stated, happened = (np.bincount(places, part)[counts > 0] for part in (chances, truth))
        return stated / counts[counts > 0], happened / counts[counts > 0], counts[counts > 0]

    def to_frame(self) -> DataFrame:
        labels = self.classes[self.y.astype(np.intp)]
        return class_frame(self.classes, labels, self.probabilities, self.names).assign(fold=self.folds)

    @property
    def _shares(self) -> Floats:
        return np.bincount(self.y.astype(np.intp)) / len(self.y)

    @property
    def _held_out(self) -> tuple[Floats, NDArray[np.bool_]]:
        seen = (self.folds >= 0) & (self.folds < self.done)
        return self._filled[seen], self.y[seen, None] == np.arange(len(self.classes))
