"""Many small matrices at once, stacked as (size, size, count): one for each pattern of gaps."""

import numpy as np

from fdawidgets.core.checks import Floats, Indices

_CACHED_VALUES = 60_000


def patterns(missing: np.typing.NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """Return the first row with each pattern of gaps, and each row's pattern, in order of appearance."""
    packed = np.packbits(missing, axis=1)
    keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}")[:, 0]
    _keys, firsts, pattern = np.unique(keys, return_index=True, return_inverse=True)
    return np.sort(firsts), np.argsort(np.argsort(firsts))[pattern]


def times(matrices: Floats, vectors: Floats) -> Floats:
    """Return each of (size, size, count) matrices times its own row of `vectors`."""
    products: Floats = np.einsum("jkc,kc->jc", matrices, np.ascontiguousarray(vectors.T))
    return products.T


def inverses(matrices: Floats) -> Floats:
    """Invert positive definite (size, size, count) matrices in place. LAPACK would take one at a time."""
    size, step = len(matrices), 1 + _CACHED_VALUES // len(matrices) ** 2
    for first in range(0, matrices.shape[2], step):
        part = np.ascontiguousarray(matrices[:, :, first : first + step])
        products = np.empty_like(part)
        for k in range(size):
            pivot = 1 / part[k, k]
            row = part[k] * pivot
            part -= np.multiply(part[k][:, None], row, out=products)
            part[k] = part[:, k] = row
            part[k, k] = -pivot
        np.negative(part, out=matrices[:, :, first : first + step])
    return matrices
