"""Which curves or points are held out together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.compute.functional.curves import Curves, checked_curves
from fdawidgets.compute.regression.repeats import connect, find_repeats, irregular_direction
from fdawidgets.core.checks import Floats, Indices, Seed, as_count, as_seed, as_vector, frozen
from fdawidgets.core.dates import as_axis
from fdawidgets.core.messages import InputError

# Smoothing may round two equal rows differently, by about this share of their size at most.
_SAME_CURVE = 1e-12
_BLOCK = 16_384
# Folds times the numbers in the data. Past this, even the quickest fit takes minutes.
_MOST_WORK = 5 * 10**9


class Splitter(Protocol):
    def split(self, x: Any, y: Any, groups: Any, /) -> Any: ...


Folds = int | ArrayLike | Splitter


@dataclass(frozen=True, eq=False)
class Split:
    """Each row's fold, or -1 if it is never held out. A fold is fitted on the rest, unless `narrowed`."""

    folds: Indices
    narrowed: Mapping[int, Indices] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.folds.max()) + 1

    def rows(self, fold: int) -> tuple[Indices, Indices]:
        """Return the rows to fit, and those to predict."""
        test = self.folds == fold
        return self.narrowed.get(fold, np.flatnonzero(~test)), np.flatnonzero(test)


def assign_folds(
    curves: Curves | ArrayLike,
    folds: Folds = 10,
    seed: Seed = 0,
    *,
    y: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    blocks: bool = False,
) -> Indices:
    """Return the fold of each curve or point, the same for every method and row order.

    Give `y` to get the folds of `cross_validate`, which describes the arguments.
    """
    return split(*as_data(curves, y), folds, seed, groups, blocks).folds


def as_data(data: Curves | ArrayLike, y: ArrayLike | None) -> tuple[Curves | Floats, Floats]:
    """Return curves, or the x of points, and a y of the same length: without one, all zero."""
    if not isinstance(data, Curves):
        data = checked_curves(data) if np.shape(data)[1:] not in ((), (1,)) else as_axis(data, "x")
    response = np.zeros(len(data)) if y is None else as_vector(y, "y")
    _check_length("y", response, len(data))
    return data, response


def split(
    data: Curves | Floats, y: Floats, folds: Folds, seed: Seed, groups: ArrayLike | None, blocks: bool = False
) -> Split:
    """Return the folds that the arguments of `cross_validate` ask for."""
    numbers = data.coefficients if isinstance(data, Curves) else np.asarray(data)[:, None]
    given = None if groups is None else _numbered("groups", groups, len(y))
    is_splitter = hasattr(folds, "split") and not isinstance(folds, str)
    is_count = not is_splitter and not np.ndim(folds)  # type: ignore[arg-type]
    if blocks and (isinstance(data, Curves) or given is not None or not is_count):
        raise InputError("Blocks are stretches of x, so they need points, a number of folds, and no groups.")
    if is_splitter:
        return _from_splitter(folds, numbers, y, given)
    if not is_count:
        assigned = _numbered("folds", folds, len(y))
        if given is not None and len(np.unique([given, assigned], axis=1).T) > given.max() + 1:
            raise InputError("These folds split a group. Give either the folds or the groups.")
    elif blocks:
        assigned = _blocks(numbers[:, 0], as_count(folds, "folds", 2))
    else:
        units = _units(data, y, given)
        dealt = np.random.default_rng(as_seed(seed)).permutation(units.max(initial=0) + 1)
        assigned = dealt[units] % min(as_count(folds, "folds", 2), len(dealt))
    if not assigned.any():
        raise InputError("Cross-validation needs at least 2 different curves, points, groups or folds.")
    _check_work(int(assigned.max()) + 1, numbers)
    return Split(frozen(assigned))


def _units(data: Curves | Floats, y: Floats, groups: Indices | None) -> Indices:
    """Number the sets of rows that must stay together, in a way that the rows' order does not change."""
    if groups is not None:
        return groups
    if not isinstance(data, Curves):
        return np.argsort(np.lexsort((y, data)))
    order = np.argsort(data.coefficients @ irregular_direction(data.basis.size))
    after = np.flatnonzero(_same_as_next(data.coefficients, order))
    pairs = np.array([after, after + 1])
    if (specimens := find_repeats(data, y)) is not None:
        by_specimen = np.argsort(specimens[order])
        joined = np.flatnonzero(np.diff(specimens[order][by_specimen]) == 0)
        pairs = np.hstack([pairs, [by_specimen[joined], by_specimen[joined + 1]]])
    units = np.empty(len(y), np.intp)
    units[order] = connect(len(y), pairs)
    return units


def _same_as_next(coefficients: Floats, order: Indices) -> NDArray[np.bool_]:
    same = np.zeros(len(order), bool)
    for start in range(0, len(order), _BLOCK):
        block = coefficients.take(order[start : start + _BLOCK + 1], axis=0)
        steps = np.abs(np.diff(block, axis=0)).max(axis=1)
        same[start : start + len(steps)] = steps <= _SAME_CURVE * np.abs(block[1:]).max(axis=1)
    return same


def _blocks(x: Floats, folds: int) -> Indices:
    """Cut x into stretches with about as many points each. Equal x stay together."""
    below = np.searchsorted(np.sort(x), x)
    return np.unique(np.floor(below * float(folds) / len(x)), return_inverse=True)[1]


def _from_splitter(splitter: Any, numbers: Floats, y: Floats, groups: Indices | None) -> Split:
    assigned, narrowed = np.full(len(y), -1), {}
    for fold, (train, test) in enumerate(splitter.split(numbers, y, groups)):
        _check_work(fold + 1, numbers)
        if (assigned[test] >= 0).any():
            raise InputError(
                "This splitter holds some rows out more than once. Use one whose folds do not overlap."
            )
        assigned[test] = fold
        if (assigned[train] == fold).any():
            raise InputError("This splitter fits some of the rows that it holds out.")
        if len(train) + len(test) != len(y):
            narrowed[fold] = np.asarray(train)
    if assigned.max() < 0:
        raise InputError("This splitter holds nothing out.")
    return Split(frozen(assigned), narrowed)


def _numbered(name: str, labels: Any, count: int) -> Indices:
    """Number labels of any kind from 0, in their sorted order."""
    array = np.asarray(labels)
    array = array[:, 0] if array.shape[1:] == (1,) else array
    _check_length(name, array, count)
    if array.dtype.kind == "O":
        import pandas as pd

        missing, array = pd.isna(array), array.astype(str)
    else:
        missing = array != array
    if missing.any():
        raise InputError(
            "Row {row} has no value in {name}. Fill it in, or leave that row out.",
            row=int(missing.argmax()) + 1,
            name=name,
        )
    return np.unique(array, return_inverse=True)[1]


def _check_length(name: str, values: NDArray[Any], count: int) -> None:
    if values.shape != (count,):
        raise InputError(
            "{name} has {length} values for {count} curves or points; they must match.",
            name=name,
            length=values.size,
            count=count,
        )


def _check_work(folds: int, numbers: Floats) -> None:
    most = max(_MOST_WORK // numbers.size, 10)
    if folds > most:
        raise InputError("So many folds of so much data would take too long. Use at most {most}.", most=most)
