"""Least squares on the curves' projections onto a few functions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves, checked_curves
from fdawidgets.compute.regression.model import Regression
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.checks import Floats, frozen
from fdawidgets.core.messages import InputError, _


@dataclass(frozen=True, eq=False, repr=False)
class FunctionRegression(Regression):
    """Least squares on the curves' projections onto `functions`; β is their sum, weighted by `weights`."""

    functions: Curves
    weights: Floats
    labels: tuple[str, ...]
    searched: bool  # y had a part in choosing the functions

    @cached_property
    def statsmodels(self) -> Any:
        """The statsmodels result of the same least squares."""
        from pandas import DataFrame
        from statsmodels.regression.linear_model import OLS

        design = np.column_stack(
            [np.ones(len(self.y)), self.curves.inner(self.functions), self._sample.covariates]
        )
        names = ["intercept", *self.labels, *self._sample.coding.labels]
        return OLS(self.y, DataFrame(design, columns=names)).fit()

    def summary(self) -> Any:
        """Return the statsmodels table, with a warning where y had a part in choosing the functions."""
        summary = self.statsmodels.summary(yname="y", slim=True)
        if self.searched:
            warning = _(
                "These functions were chosen by a search on the same data, so the p-values are too small "
                "and the intervals too narrow. Judge the model by cross-validation."
            )
            summary.add_extra_txt([summary.extra_txt or "", warning])
        return summary

    def _setting(self) -> str:
        return f"functions={len(self.functions)}"


def fit_functions(
    curves: Curves,
    y: ArrayLike,
    functions: Curves,
    *,
    labels: Sequence[str] | None = None,
    searched: bool = False,
    covariates: Any = None,
) -> FunctionRegression:
    """Regress y on the curves' inner products with `functions` (the talk's eq. 9).

    Degrees of freedom follow the rank, so dependent functions cost nothing. With no function the model is
    the mean. Say `searched=True` when y had a part in choosing them: the model then has no band.
    """
    return least_squares(Sample.of(curves, y, covariates), checked_curves(functions), labels, searched)


def least_squares(
    sample: Sample, functions: Curves, labels: Sequence[str] | None, searched: bool
) -> FunctionRegression:
    """Do `fit_functions` with the sample at hand."""
    basis, coefficients = functions.basis, functions.coefficients
    sizes = np.sqrt(np.einsum("fk,fk->f", coefficients @ basis.gram, coefficients))
    sizes[sizes == 0] = 1
    seen = sample.seen_by(Curves(basis, coefficients / sizes[:, None]))
    if len(seen.spreads) >= sample.spare:
        raise InputError(
            "So many functions would fit any y on {count} curves exactly. Use at most {most}.",
            count=len(sample.y),
            most=sample.spare - 1,
        )
    weights = seen.effects / seen.spreads @ seen.directions / sizes
    return FunctionRegression(
        sample,
        Curves(basis, weights @ coefficients),
        len(seen.spreads) + sample.base_df,
        has_band=not searched,
        functions=functions,
        weights=frozen(weights),
        labels=tuple(f"f{k + 1}" for k in range(len(functions))) if labels is None else tuple(labels),
        searched=searched,
    )
