"""What is predicted from the curves, with what besides them, and the two baselines."""

from functools import partial
from typing import Any

import numpy as np
import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute import Regression
from fdawidgets.compute.regression import ComponentProblem
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.comparison import Candidate
from fdawidgets.models.parts.part import Part
from fdawidgets.models.parts.smoothing import MOST_FUNCTIONS
from fdawidgets.models.parts.source import REFERS_TO_DATA
from fdawidgets.models.parts.validation import Folds, Scalars, column
from fdawidgets.models.stages import stage


class Response(Part):
    shuffle = traitlets.Bool(False, help="Deal the responses out to the curves at random.")
    shuffle_seed = SeedSetting()
    n_components: Any = traitlets.Union(
        [traitlets.Int(min=1, max=MOST_FUNCTIONS), traitlets.Enum(["gcv"])],
        default_value=None,
        allow_none=True,
        help="None chooses it as `fit_components` does.",
    )
    covariates: Any = traitlets.Union(
        [traitlets.Tuple(), traitlets.Unicode()], help="The names of columns that predict beside the curves."
    ).tag(**REFERS_TO_DATA)

    @stage
    @staticmethod
    def y(data: datasets.CurveData, shuffle: bool, shuffle_seed: int) -> Floats:
        if data.y is None:
            raise InputError("These curves have no response. Give y=, or choose its column under Your data.")
        return compute.shuffled(data.y, shuffle_seed) if shuffle else data.y

    @stage
    @staticmethod
    def classes(data: datasets.CurveData) -> tuple[str, ...]:
        """The labels of a response of text or of two values, in the order of their codes; otherwise none."""
        if data.y is None:
            return ()
        if data.classes:
            return tuple(data.classes[int(code)] for code in np.unique(data.y))
        ends = data.y.min(), data.y.max()
        return tuple(f"{end:g}" for end in ends) if ends[0] < ends[1] and np.isin(data.y, ends).all() else ()

    def require_amounts(self) -> None:
        """Refuse least squares on the codes of more than two classes, whose order means nothing."""
        if len(self.classes) > 2:
            raise InputError(
                "The response names {count} classes, which have no order, so least squares does not apply. "
                "Choose a response that is a number, or that has two classes.",
                count=len(self.classes),
            )

    @stage
    @staticmethod
    def scalars(data: datasets.CurveData, covariates: tuple[str, ...]) -> Scalars:
        return {name: column(data, name) for name in covariates} or None

    def scalars_of(self, rows: Any) -> Scalars:
        return self.scalars and {name: values[rows] for name, values in self.scalars.items()}

    @stage
    @staticmethod
    def component_problem(curves: compute.Curves, y: Floats, scalars: Scalars) -> ComponentProblem:
        return ComponentProblem(curves, y, covariates=scalars)

    @stage
    @staticmethod
    def most_components(component_problem: ComponentProblem, folding: Folds) -> int:
        return min(component_problem.most, folding.most_predictors)

    @stage
    @staticmethod
    def on_components(
        component_problem: ComponentProblem, folding: Folds, n_components: int | str | None
    ) -> Candidate[Regression]:
        return Candidate(
            partial(component_problem.fit, n_components),
            folding.validate_setting(ComponentProblem, n_components),
        )

    @stage
    @staticmethod
    def at_best_point(folding: Folds) -> Candidate[Regression]:
        fit = partial(compute.fit_best_point, folding.curves, folding.y, covariates=folding.scalars)
        return Candidate(fit, folding.validate(compute.fit_best_point))

    def settle(self, change: Change) -> None:
        if isinstance(self.covariates, str):
            self.covariates = (self.covariates,)
        if isinstance(self.n_components, int):
            change.limit("n_components", self.most_components)
