"""Regression on the leading principal components."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.components import Components, component_labels
from fdawidgets.compute.functional.curves import Curves, as_response
from fdawidgets.compute.regression.functions import FunctionRegression
from fdawidgets.compute.regression.linear import centre
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.compute.solver import gcv
from fdawidgets.core.checks import Floats, as_count, check_choice, frozen
from fdawidgets.core.messages import InputError

_DEPENDENT = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class ComponentRegression(FunctionRegression):
    """A regression on the leading principal components, which are its `functions`."""

    chosen_by: str  # how their number came about: "average", "gcv" or "given"

    @property
    def n_components(self) -> int:
        return len(self.functions)

    def _setting(self) -> str:
        return f"components={self.n_components}"


def fit_components(
    curves: Curves, y: ArrayLike, n_components: int | str | None = None, *, covariates: Any = None
) -> ComponentRegression:
    """Regress y, (curves,), on the scores of the first principal components (the talk's eq. 7 and 8).

    By default their number is the one whose predictions come closest to those of `fit_penalized`, which
    averages over many fits. With "gcv" it minimises GCV, among models with at most n/2 degrees of freedom.
    """
    return ComponentProblem(curves, y, covariates=covariates).fit(n_components)


def response_shares(components: Components, y: ArrayLike) -> Floats:
    """Return the share of y's variance that each component's score explains, (k,).

    The scores are uncorrelated, so the first j shares add up to the R² of `fit_components` with j. Those of
    very sparse curves are not quite; each share is then what its score adds to the earlier ones.
    """
    centred = centre(as_response(y, components.rebuild(0)))
    products = components.scores.T @ components.scores
    sizes = np.sqrt(products.diagonal() + np.finfo(float).tiny)
    root = np.linalg.cholesky(products / sizes / sizes[:, None] + 1e-12 * np.eye(len(sizes)))
    effects = np.linalg.solve(root, centred @ components.scores / sizes)
    return frozen((effects / (np.linalg.norm(centred) or 1)) ** 2)


class ComponentProblem:
    """The regressions on 1, 2, ... `most` components, from one decomposition."""

    def __init__(self, curves: Curves, y: ArrayLike, *, covariates: Any = None) -> None:
        self.sample = sample = Sample.of(curves, y, covariates)
        self.most = min(len(sample.design), sample.spare - 1)
        # Column j of the span is what component j adds to the earlier ones, and of `_steps`, to the weights.
        self._span, steps = np.eye(len(sample.design), self.most), np.eye(self.most)
        if sample.base_df > 1:
            self._span, upper = np.linalg.qr((sample.design / sample.spreads)[:, : self.most])
            self.most = int(np.argmin([*(np.abs(upper.diagonal()) > _DEPENDENT), False]))
            if not self.most:
                raise InputError("The covariates already hold the first component. Use fewer covariates.")
            self._span, steps = self._span[:, : self.most], np.linalg.inv(upper[: self.most, : self.most])
        self._effects = sample.effects @ self._span
        self._weights = np.cumsum(steps * self._effects, axis=1).T / sample.spreads[: self.most]

    def slopes(self, counts: ArrayLike) -> Curves:
        """Return β for each number of components, cut down to `most`."""
        axes = self.sample.axes
        return Curves(
            axes.basis, self._weights[np.minimum(counts, self.most) - 1] @ axes.coefficients[: self.most]
        )

    def fit(self, n_components: int | str | None) -> ComponentRegression:
        if n_components is None:
            chosen_by, count = "average", self._count_nearest_the_average()
        elif isinstance(n_components, str):
            check_choice(n_components, "n_components", ("gcv",))
            chosen_by, count = n_components, self._count_by_gcv()
        else:
            chosen_by, count = "given", as_count(n_components, "n_components", 1, self.most)
        return ComponentRegression(
            self.sample,
            self.slopes([count]),
            count + self.sample.base_df,
            has_band=True,
            functions=self.sample.axes[:count],
            weights=frozen(self._weights[count - 1, :count]),
            labels=component_labels(count),
            searched=chosen_by != "given",
            chosen_by=chosen_by,
        )

    def _count_nearest_the_average(self) -> int:
        expected = self.sample.explained(self.sample.posterior.slope)[0] @ self._span
        losses = np.cumsum((self._effects - expected) ** 2 - expected**2)[: self.sample.specimens.spare - 1]
        return int(np.argmax(losses <= losses.min() + 1e-13 * self.sample.total)) + 1

    def _count_by_gcv(self) -> int:
        sample, n = self.sample, len(self.sample.y)
        counts = np.arange(1, min(self.most, max(1, n // 2 - sample.base_df)) + 1)
        total = sample.outside + sample.effects @ sample.effects
        # The floor lets an exact fit tie with larger ones, and the smallest then wins.
        sse = np.maximum(total - np.cumsum(self._effects**2)[counts - 1], 1e-13 * total)
        return int(counts[np.argmin(gcv(sse, counts + sample.base_df, n))])
