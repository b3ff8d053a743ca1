"""Scalar covariates, given as an array or a table, as columns of numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError

_MOST_LEVELS = 100


@dataclass(frozen=True)
class Coding:
    """How covariates become numbers. One with `levels` gives a 0/1 column for each level but the first."""

    names: tuple[str, ...] = ()
    levels: tuple[tuple[Any, ...] | None, ...] = ()

    @classmethod
    def of(cls, covariates: Any, count: int) -> Coding:
        if covariates is None:
            return cls()
        columns = _columns(as_covariates(covariates, count))
        levels = (
            tuple(column.cat.categories) if hasattr(column, "cat") else None for column in columns.values()
        )
        return cls(tuple(columns), tuple(levels))

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the columns of numbers."""
        labels: list[str] = []
        for name, levels in zip(self.names, self.levels, strict=True):
            labels += [name] if levels is None else [f"{name}: {level}" for level in levels[1:]]
        return tuple(labels)

    def numbers(self, covariates: Any, count: int) -> Floats:
        """Return the (count, labels) numbers. Named columns are found by name, and others by position."""
        if covariates is None and not self.names:
            return np.empty((count, 0))
        if not self.names:
            raise InputError("This model was fitted without covariates, so it cannot use any.")
        if count == 1:
            covariates = self._as_one_row(covariates)
        columns = {} if covariates is None else _columns(as_covariates(covariates, count))
        unnamed = _default_names(len(self.names))
        if len(columns) == len(self.names) and unnamed in (tuple(columns), self.names):
            columns = dict(zip(self.names, columns.values(), strict=True))
        if not set(self.names) <= set(columns) or (self.names == unnamed and len(columns) > len(unnamed)):
            raise InputError(
                "This model needs these covariates for each curve: {names}.", names=", ".join(self.names)
            )
        coded = (
            _coded(name, columns[name], kinds) for name, kinds in zip(self.names, self.levels, strict=True)
        )
        return np.column_stack(list(coded))

    def _as_one_row(self, covariates: Any) -> Any:
        """Turn one curve's covariates, given as a flat list, Series or dict, into a table."""
        if isinstance(covariates, dict):
            return {name: np.ravel(value) for name, value in covariates.items()}
        if np.ndim(covariates) != 1 or len(covariates) == 1:
            return covariates
        cells = covariates.items() if hasattr(covariates, "items") else enumerate(covariates)
        return {name: [value] for name, value in cells}


def as_covariates(covariates: Any, count: int) -> Any:
    """Return a (count, columns) array of numbers, or a DataFrame whose text has become categories.

    Any of its rows then keep all the levels, so that a fold can predict a level that it has not seen.
    """
    is_table = isinstance(covariates, dict) or hasattr(covariates, "iloc")
    if not is_table and (array := np.asarray(covariates)).dtype.kind in "biuf" and array.ndim <= 2:
        checked = array if array.ndim == 2 else array.reshape(-1, 1)
    else:
        checked = _typed_table(covariates)
    if len(checked) != count:
        raise InputError(
            "The covariates have {rows} rows and the number of curves is {count}; they must match.",
            rows=len(checked),
            count=count,
        )
    return checked


def covariate_rows(covariates: Any, rows: Any) -> dict[str, Any]:
    """Return some rows of `as_covariates` as keyword arguments, which are none without covariates."""
    return {} if covariates is None else {"covariates": getattr(covariates, "iloc", covariates)[rows]}


def _typed_table(covariates: Any) -> Any:
    import pandas as pd

    try:
        frame = pd.DataFrame(covariates).infer_objects()
    except (TypeError, ValueError) as error:
        raise InputError("The covariates must be a table with a row for each curve.") from error
    if frame.columns.has_duplicates:
        raise InputError("Two covariates have the same name. Rename one.")
    for name in frame.columns:
        if frame[name].dtype.kind == "O":
            frame[name] = frame[name].astype("category")
    return frame


def _default_names(count: int) -> tuple[str, ...]:
    return tuple(f"z{k + 1}" for k in range(count))


def _columns(covariates: Any) -> dict[str, Any]:
    numbered = _default_names(covariates.shape[1])
    if isinstance(covariates, np.ndarray):
        return dict(zip(numbered, covariates.T, strict=True))
    is_named = list(covariates.columns) != list(range(len(numbered)))
    names = map(str, covariates.columns) if is_named else numbered
    return dict(zip(names, (column for _name, column in covariates.items()), strict=True))


def _coded(name: str, column: Any, levels: tuple[Any, ...] | None) -> Floats:
    missing = np.asarray(column.isna() if hasattr(column, "isna") else np.isnan(column))
    if column.dtype.kind == "f":
        missing = missing | np.isinf(np.asarray(column, dtype=float))
    if missing.any():
        raise InputError(
            "The covariate {name} has no value for curve {row}. Fill it in, or leave that curve out.",
            name=name,
            row=int(missing.argmax()) + 1,
        )
    if levels is None:
        if column.dtype.kind not in "biuf":
            raise InputError("The covariate {name} must hold numbers.", name=name)
        return np.asarray(column, dtype=float)
    if len(levels) > _MOST_LEVELS:
        raise InputError(
            "The covariate {name} has {count} different texts, and at most {most} can be told apart. "
            "Leave it out, or turn it into numbers.",
            name=name,
            count=len(levels),
            most=_MOST_LEVELS,
        )
    import pandas as pd

    codes = pd.Index(levels).get_indexer(np.asarray(column))
    if (codes < 0).any():
        raise InputError(
            "The covariate {name} is {value} for a new curve, but the model knows only {levels}.",
            name=name,
            value=np.asarray(column)[codes.argmin()],
            levels=", ".join(map(str, levels)),
        )
    return np.eye(len(levels))[:, 1:][codes]
