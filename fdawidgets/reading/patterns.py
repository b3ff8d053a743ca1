"""Runs of numbers that someone chose, as against those that were measured."""

import numpy as np

from fdawidgets.core.checks import Floats


def is_monotone(numbers: Floats) -> bool:
    steps = np.diff(numbers[np.isfinite(numbers)])
    return len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())


def is_counting(numbers: Floats) -> bool:
    """Tell whether `numbers` are 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def is_whole(numbers: Floats) -> bool:
    return not (np.floor(numbers) < numbers).any()


def is_years(numbers: Floats) -> bool:
    return is_whole(numbers) and is_monotone(numbers) and bool(((numbers > 1600) & (numbers <= 2100)).all())


def looks_designed(numbers: Floats) -> bool:
    """Tell places that are evenly spaced, or in order and whole."""
    steps = np.diff(numbers[np.isfinite(numbers)])
    return is_monotone(numbers) and (
        is_whole(numbers) or (len(steps) > 1 and np.allclose(steps, steps.mean(), 0.02, 0))
    )
