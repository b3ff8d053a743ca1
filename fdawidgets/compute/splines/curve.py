"""What every fit of points can do: predict, differentiate, and say how sure it is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.splines.scatter import MAX_DEGREE, Scatter
from fdawidgets.core.checks import Floats, as_count, frozen
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    import pandas as pd


class FittedCurve(ABC):
    """A curve fitted to points. A subclass describes it along u, which is x mapped to [0, 1]."""

    points: Scatter

    @abstractmethod
    def _inside(self, u: Floats, derivative: int) -> Floats:
        """Return the curve less the mean of y, or a derivative by u, at each u within [0, 1], (m,)."""

    @abstractmethod
    def _variance(self, u: Floats) -> Floats:
        """Return the curve's expected squared error at each u, (m,). It grows past 0 and 1."""

    @abstractmethod
    def _noise_variance(self, u: Floats) -> Floats:
        """Return the variance of a new reading about the true curve at each u, (m,)."""

    @property
    @abstractmethod
    def _error_df(self) -> float:
        """The degrees of freedom of Student's t for the errors; infinite for the normal law."""

    @cached_property
    def _end_slopes(self) -> Floats:
        """The slopes by u of the lines that continue the curve before 0 and after 1."""
        return self._inside(np.array([0.0, 1.0]), 1)

    @property
    def x(self) -> Floats:
        return self.points.x

    @property
    def y(self) -> Floats:
        return self.points.y

    @cached_property
    def fitted(self) -> Floats:
        """The curve at the data, (n,), in input order."""
        return frozen(self._along(self.points.to_unit(self.x)))

    @cached_property
    def residuals(self) -> Floats:
        return frozen(self.y - self.fitted)

    def predict(self, x: ArrayLike, derivative: int = 0) -> Floats:
        """Return the curve or a derivative at `x`, (m,), or at one number or date.

        Past the data the curve continues along a straight line. On dates, a derivative is per day.
        """
        derivative = as_count(derivative, "derivative", 0, MAX_DEGREE)
        values = self._along(self.points.unit_places(x), derivative)
        return _shaped_as(x, values / (self.points.high - self.points.low) ** derivative)

    def band(self, x: ArrayLike | None = None, *, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the lower and upper pointwise limits for the true curve at `x` (None: the data)."""
        return self._limits(x, level, with_noise=False)

    def prediction_interval(
        self, x: ArrayLike | None = None, *, level: float = 0.95
    ) -> tuple[Floats, Floats]:
        """Return the lower and upper limits for one new reading at each `x` (None: the data)."""
        return self._limits(x, level, with_noise=True)

    def to_frame(self) -> pd.DataFrame:
        """Return x, y, fitted and residual, one row a point, in input order."""
        import pandas as pd

        columns = {"x": np.asarray(self.x), "y": self.y, "fitted": self.fitted, "residual": self.residuals}
        return pd.DataFrame(columns)

    def _along(self, u: Floats, derivative: int = 0) -> Floats:
        """Return the curve, or a derivative by u, at any u."""
        inside = u.clip(0, 1)
        values, past = self._inside(inside, derivative), u - inside
        if past.any():
            slopes = np.where(past < 0, *self._end_slopes)
            line = values + slopes * past if derivative == 0 else slopes * (derivative == 1)
            values = np.where(past == 0, values, line)
        return values if derivative else values + self.points.y_mean

    def _centres(self, u: Floats) -> tuple[Floats, Floats]:
        """Return the curves from which the lower and the upper limit are measured."""
        curve = self._along(u)
        return curve, curve

    def _limits(self, x: ArrayLike | None, level: float, *, with_noise: bool) -> tuple[Floats, Floats]:
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise InputError("level is {value}; it must lie between 0 and 1, such as 0.95.", value=level)
        x = self.x if x is None else x
        u = self.points.unit_places(x)
        variance = self._variance(u) + (self._noise_variance(u) if with_noise else 0)
        (low, high), half = self._centres(u), stdtrit(self._error_df, (1 + level) / 2) * np.sqrt(variance)
        return _shaped_as(x, low - half), _shaped_as(x, high + half)


def _shaped_as(x: ArrayLike, values: Floats) -> Floats:
    return values if np.ndim(x) else values[0]
