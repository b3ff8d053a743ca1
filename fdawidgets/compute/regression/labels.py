"""Labels of classes, checked and numbered."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.core.checks import Indices, frozen
from fdawidgets.core.messages import InputError


def numbered_labels(labels: ArrayLike, count: int) -> tuple[NDArray[Any], Indices]:
    """Return the sorted classes, and the place among them of each of `count` labels."""
    array = np.asarray(labels)
    if array.shape not in ((count,), (count, 1)):
        raise InputError(
            "There are {labels} labels for {count} curves; they must match.", labels=array.size, count=count
        )
    array = array.ravel()
    try:
        classes, codes = np.unique(array, return_inverse=True)
        known = all(label == label and label != "" for label in classes.tolist())
    except TypeError:
        known = False
    if not known:
        raise InputError("Some labels are missing, or they mix text and numbers. Give each curve a class.")
    return frozen(classes), codes
