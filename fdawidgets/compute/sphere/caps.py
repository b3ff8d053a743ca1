"""Caps on the unit sphere, and how many random directions it takes to hit one.

`dimension` is the number of coordinates, so the sphere is S^(dimension - 1). Angles are in radians.
With `both`, the target is a cap and its opposite, because c and -c give the same regression.
"""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats, Seed, as_count, as_floats, as_seed, check_choice
from fdawidgets.core.messages import InputError

SOURCES = ("normal", "cube")


def cap_fraction(dimension: int, angle: float, *, both: bool = False) -> float:
    """Return δ, the share of the sphere within `angle` of one direction."""
    import scipy.special

    shape = (as_count(dimension, "dimension", 2) - 1) / 2
    _check_angle(angle)
    sine, cosine = math.sin(angle) ** 2, math.cos(angle) ** 2
    # The two forms are equal; each keeps its digits where its argument is small.
    if sine < cosine:
        pair = scipy.special.betainc(shape, 0.5, sine)
    else:
        belt = scipy.special.betainc(0.5, shape, cosine)
        # SciPy 1.13's complement loses a thin belt altogether.
        pair = 1 - belt if belt < 0.5 else scipy.special.betaincc(0.5, shape, cosine)
    fraction = float(pair / 2 if angle <= math.pi / 2 else 1 - pair / 2)
    return min(1.0, 2 * fraction) if both else fraction


def miss_probability(dimension: int, angle: float, n: int, *, both: bool = False) -> float:
    """Return the chance that `n` uniform directions all miss one cap."""
    return math.exp(_log_miss(cap_fraction(dimension, angle, both=both), float(as_count(n, "n", 0))))


def hit_probability(dimension: int, angle: float, n: ArrayLike, *, both: bool = False) -> Floats:
    """Return the chance of at least one hit, for each sample size in `n`.

    It is also the expected share of the sphere that the caps around the n points cover.
    """
    counts = as_floats(n, "n")
    as_count(math.floor(counts.min(initial=0)), "n", 0)
    return -np.expm1(_log_miss(cap_fraction(dimension, angle, both=both), counts))


def sample_size(dimension: int, angle: float, miss: float | None = None, *, both: bool = False) -> int:
    """Return the talk's N = ⌈-2 log(δ)/δ⌉, or the least N that misses with probability at most `miss`."""
    if miss is not None and not (isinstance(miss, Real) and 0 < miss < 1):
        raise InputError("miss is {miss!r}; it must lie strictly between 0 and 1.", miss=miss)
    fraction = cap_fraction(dimension, angle, both=both)
    if fraction == 1:
        return 1
    if fraction < 1e-300:
        raise InputError("The cap is under 1e-300 of the sphere. Lower the dimension or widen the angle.")
    size = -2 * math.log(fraction) / fraction if miss is None else math.log(miss) / math.log1p(-fraction)
    # A size that is whole but for rounding must not go up by one.
    return max(1, math.ceil(size - 1e-9))


def distance_bound(angle: float) -> float:
    """Return 2(1 - cos θ), the largest ‖f - g‖² of unit functions at most θ apart (orthonormal basis)."""
    _check_angle(angle)
    return 4 * math.sin(angle / 2) ** 2


def sample_sphere(n: int, dimension: int, seed: Seed = 0, *, source: str = "normal") -> Floats:
    """Return (n, dimension) uniform unit vectors. A larger `n` extends the same sample.

    `source="cube"` normalises points of a cube instead: the classic mistake, which is not uniform.
    """
    check_choice(source, "source", SOURCES)
    shape = as_count(n, "n", 0), as_count(dimension, "dimension", 1)
    rng = seed if isinstance(seed, np.random.Generator) else np.random.default_rng(as_seed(seed))
    points = rng.standard_normal(shape) if source == "normal" else rng.uniform(-1, 1, shape)
    points /= np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]
    return points


def angle_density(dimension: int, angles: ArrayLike, *, both: bool = False) -> Floats:
    """Return the density, per radian, of the angle between a uniform direction and the target."""
    import scipy.special

    dimension = as_count(dimension, "dimension", 2)
    angles = as_floats(angles, "angles")
    density = np.abs(np.sin(angles)) ** (dimension - 2) / scipy.special.beta((dimension - 1) / 2, 0.5)
    inside = (angles >= 0) & (angles <= (math.pi / 2 if both else math.pi))
    return np.where(inside, density * (2 if both else 1), 0.0)


def _log_miss(fraction: float, n: float | Floats) -> Floats:
    import scipy.special

    # xlog1py keeps the digits of a tiny cap, which 1 - fraction would round away.
    return scipy.special.xlog1py(n, -fraction)


def _check_angle(angle: float) -> None:
    if not (isinstance(angle, Real) and 0 < angle <= math.pi):
        raise InputError("angle is {angle!r}; it must lie in (0, π], in radians.", angle=angle)
