"""The regression of a response that names classes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from fdawidgets import compute
from fdawidgets.compute import Classifier, ClassValidation
from fdawidgets.compute.regression import ClassProblem
from fdawidgets.compute.regression.point_classes import classify_by_point
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.models.parts.comparison import Candidate, Scored
from fdawidgets.models.parts.part import Part
from fdawidgets.models.parts.validation import Folds, Scalars
from fdawidgets.models.stages import stage


@dataclass(frozen=True, eq=False, repr=False)
class ClassResult(Scored[Any]):
    """The models are "penalized", a `Classifier`, and "point". Their `cv_r2` is that of the probabilities."""

    classes: tuple[str, ...]
    typical: Classifier  # the default: a yardstick that no slider moves

    def __repr__(self) -> str:
        score = self.validation and f"cross-validated accuracy={self.validation.accuracy:.4f}"
        return f"ClassResult({len(self.classes)} classes, df={self.df:.1f}, {score or 'not cross-validated'})"

    @property
    def validation(self) -> ClassValidation | None:
        """Of the model on show; None while that is computed."""
        return self.held_out(self.shown)

    def held_out(self, name: str) -> ClassValidation | None:
        return cast(ClassValidation | None, self.candidates[name].validation)

    @property
    def df(self) -> float:
        return self.fit.df

    @property
    def lam(self) -> float:
        return self.fit.lam

    @property
    def log_lams(self) -> Floats:
        return self.typical.log_lams

    @property
    def chosen_by(self) -> str:
        return self.fit.chosen_by


class Classifying(Part):
    """For a model with a `Response`, a `Validation` and a `lam`."""

    @stage
    @staticmethod
    def class_problem(curves: compute.Curves, y: Floats, scalars: Scalars) -> ClassProblem:
        return ClassProblem(curves, y, covariates=scalars)

    @stage
    @staticmethod
    def class_by_point(folding: Folds) -> Candidate[Any]:
        fit = partial(classify_by_point, folding.curves, folding.y, covariates=folding.scalars)
        return Candidate(fit, folding.validate(classify_by_point))

    @stage
    @staticmethod
    def classified(
        class_problem: ClassProblem,
        folding: Folds,
        lam: float | str | None,
        class_by_point: Candidate[Any],
        classes: tuple[str, ...],
    ) -> ClassResult:
        if isinstance(lam, str):
            raise InputError("GCV and REML are not offered for classes. Use the default, or set λ by hand.")
        fit = class_problem.fit(lam)
        penalized = Candidate(lambda: fit, folding.validate_setting(ClassProblem, lam))
        candidates = {"penalized": penalized, "point": class_by_point}
        return ClassResult(candidates, "penalized", classes, class_problem.fit(None))
