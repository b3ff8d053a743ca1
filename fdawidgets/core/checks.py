"""Turn what callers pass into clean arrays and numbers, or say what is wrong with it."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.core.messages import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Seed = int | np.random.Generator | None


def as_floats(values: ArrayLike, name: str, *, gaps: bool = False) -> Floats:
    """Return a read-only float copy. NaN passes only with `gaps`; infinity never does."""
    try:
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("{name} must hold real numbers ({cause}).", name=name, cause=error) from error
    bad = np.isinf(array) if gaps else ~np.isfinite(array)
    if bad.any():
        position = np.argwhere(np.atleast_1d(bad))[0]
        raise InputError(
            "{name}[{position}] is {value}; remove or replace it.",
            name=name,
            position=", ".join(map(str, position)),
            value=np.atleast_1d(array)[tuple(position)],
        )
    return frozen(array)


def as_vector(values: ArrayLike, name: str, *, gaps: bool = False) -> Floats:
    """Return a one-dimensional `as_floats`; a single number or an (n, 1) column is accepted."""
    array = as_floats(values, name, gaps=gaps)
    if array.ndim > 1 and array.shape[1:] != (1,):
        raise InputError("{name} has shape {shape}; it must be one column.", name=name, shape=array.shape)
    return array.reshape(-1)


def as_count(value: Any, name: str, low: int, high: float = math.inf) -> int:
    """Return a whole number within its bounds."""
    if not isinstance(value, Real) or not math.isfinite(value) or value != math.floor(value):
        raise InputError("{name} is {value!r}; it must be a whole number.", name=name, value=value)
    count = round(float(value))
    if count < low:
        raise InputError("{name} is {value}; it must be at least {low}.", name=name, value=count, low=low)
    if count > high:
        raise InputError("{name} is {value}; it must be at most {high}.", name=name, value=count, high=high)
    return count


def as_seed(seed: Seed) -> int:
    """Return a whole-numbered seed: as given, drawn from a Generator, or fresh for None."""
    if seed is None or isinstance(seed, np.random.Generator):
        return int(np.random.default_rng(seed).integers(2**31))
    return as_count(seed, "seed", 0)


def as_lam(value: Any) -> float:
    """Return a smoothing parameter."""
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError("lam is {value!r}; it must be a finite number, 0 or more.", value=value)
    return float(value)


def check_choice(value: Any, name: str, choices: tuple[Any, ...]) -> None:
    if value not in choices:
        raise InputError(
            "{name} is {value!r}; choose one of {choices}.",
            name=name,
            value=value,
            choices=", ".join(map(repr, choices)),
        )


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Lock an array that a result holds."""
    array.flags.writeable = False
    return array
