"""The number that is predicted from the curves, and its regression on components."""

from functools import partial

import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute.regression import ComponentProblem
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.base import SeedSetting
from fdawidgets.models.change import Change
from fdawidgets.models.parts.part import Part
from fdawidgets.models.parts.smoothing import MOST_FUNCTIONS
from fdawidgets.models.parts.validation import Folds, Validated
from fdawidgets.models.stages import Job, stage


class Response(Part):
    shuffle = traitlets.Bool(False, help="Deal the responses out to the curves at random.")
    shuffle_seed = SeedSetting()
    n_components = traitlets.Int(None, allow_none=True, min=1, max=MOST_FUNCTIONS)

    @stage
    @staticmethod
    def y(data: datasets.CurveData, shuffle: bool, shuffle_seed: int) -> Floats:
        if data.y is None:
            raise InputError("These curves have no response. Give y=, or choose its column under Your data.")
        return compute.shuffled(data.y, shuffle_seed) if shuffle else data.y

    @stage
    @staticmethod
    def component_problem(curves: compute.Curves, y: Floats) -> ComponentProblem:
        return ComponentProblem(curves, y)

    @stage
    @staticmethod
    def most_components(component_problem: ComponentProblem, folding: Folds) -> int:
        return min(component_problem.most, folding.most_predictors)

    @stage
    @staticmethod
    def on_components(component_problem: ComponentProblem, n_components: int | None) -> compute.Regression:
        return component_problem.fit(n_components)

    @stage
    @staticmethod
    def component_validation(folding: Folds, n_components: int | None) -> Job[Validated]:
        return folding.validate("components", partial(compute.fit_components, n_components=n_components))

    def settle(self, change: Change) -> None:
        if self.n_components is not None:
            change.limit("n_components", self.most_components)
