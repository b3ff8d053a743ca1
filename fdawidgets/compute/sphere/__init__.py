"""Caps on the sphere: their formulas, and trials that check them."""

from fdawidgets.compute.sphere.caps import (
    angle_density,
    cap_fraction,
    distance_bound,
    hit_probability,
    miss_probability,
    sample_size,
    sample_sphere,
)
from fdawidgets.compute.sphere.trials import target_angles

__all__ = [
    "angle_density",
    "cap_fraction",
    "distance_bound",
    "hit_probability",
    "miss_probability",
    "sample_size",
    "sample_sphere",
    "target_angles",
]
