"""Regressions side by side. Each is fitted, and cross-validated, only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from fdawidgets.compute import CrossValidation, ProjectionSearch, Regression
from fdawidgets.core.messages import InputError
from fdawidgets.models.parts.validation import ONLY_MODEL, Validated
from fdawidgets.models.stages import Job

F = TypeVar("F")


@dataclass(frozen=True, eq=False)
class Candidate(Generic[F]):
    """A model, and the job that scores it under `key`."""

    make: Callable[[], F]
    job: Job[Validated] | None = None
    key: str = ONLY_MODEL

    @cached_property
    def fit(self) -> F:
        return self.make()

    @property
    def validation(self) -> CrossValidation | None:
        """None while it is still running, or if it is impossible."""
        return self._validated.scores.get(self.key)

    @property
    def problem(self) -> str:
        return self._validated.problem

    @property
    def _validated(self) -> Validated:
        return (self.job and self.job.value) or Validated({})


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Generic[F]):
    """Models by name, each beside its cross-validation on the same folds."""

    candidates: Mapping[str, Candidate[F]]
    shown: str

    @property
    def fit(self) -> F:
        """The model on show."""
        return self.candidates[self.shown].fit

    @cached_property
    def models(self) -> dict[str, F]:
        models = {}
        for name, candidate in self.candidates.items():
            with suppress(InputError):  # a rival that these curves cannot bear is left out
                models[name] = candidate.fit
        return models

    @property
    def validations(self) -> dict[str, CrossValidation]:
        """Without those still running, or impossible."""
        return {name: found for name, each in self.candidates.items() if (found := each.validation)}

    @property
    def cv_r2(self) -> dict[str, float]:
        return {name: validation.r2 for name, validation in self.validations.items()}

    def score(self, name: str) -> float | None:
        """Return one model's cross-validated R², leaving the others undone."""
        validation = self.candidates[name].validation
        return validation.r2 if validation else None

    @property
    def validation_problem(self) -> str:
        return self.candidates[self.shown].problem


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Scored[Regression]):
    """Regressions, which are scored by R²."""

    @property
    def search(self) -> ProjectionSearch | None:
        raise NotImplementedError

    @property
    def ceiling(self) -> float | None:
        """The adjusted R² that no functions from the search's basis can pass; the mean alone has 0."""
        return None if self.search is None else max(self.search.ceiling(), 0.0)

    def _validated(self) -> str:
        score = self.score(self.shown)
        return "not cross-validated" if score is None else f"cross-validated R²={score:.4f}"
