"""Real regression problems, their folds, and the errors of R's pfr and PLS on them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.rscript import cached_r
from fdawidgets import datasets
from fdawidgets.core.checks import Floats, Indices

_FOLDS, _REPEATS = 5, 3
_FROM_R = (
    ("dough_fat", "Biscuit dough, fat", True),
    ("dough_water", "Biscuit dough, water", True),
    ("yarn", "Yarn, density", True),
    ("dti_cca", "DTI, PASAT on the corpus callosum", True),
    ("phonemes", "Phonemes, aa or ao", True),
    ("mayonnaise", "Mayonnaise, soybean oil or not", True),
    ("rain", "Canada, mean temperature on precipitation", True),
    ("dough_sucrose", "Biscuit dough, sucrose", False),
    ("dough_flour", "Biscuit dough, flour", False),
    ("dti_rcst", "DTI, PASAT on the corticospinal tract", False),
    ("wheat", "Wheat, moisture", False),
    ("peak", "Adelaide, Sunday's peak demand on temperature", False),
    ("hip", "Gait, range of the hip on the knee", False),
    ("consonants", "Phonemes, iy or dcl", False),
    ("demand", "Adelaide, log demand on temperature", False),
    ("gait", "Gait, mean knee angle on the hip", False),
)


class Problem(NamedTuple):
    name: str
    tuned: bool  # it had a part in designing the defaults
    values: Floats
    grid: Floats
    y: Floats

    @property
    def splits(self) -> Indices:
        """Each curve's fold, one row a repeat."""
        rng = np.random.default_rng(0)
        return np.array([rng.permutation(len(self.y)) % _FOLDS for _repeat in range(_REPEATS)])

    def peer_errors(self) -> dict[str, float]:
        request = {"values": self.values, "grid": self.grid, "y": self.y, "splits": self.splits}
        errors: dict[str, float] = cached_r(Path(__file__).with_name("peers.R"), request)
        return errors


def problems() -> Iterator[Problem]:
    for name, data in (
        ("Canada, log precipitation", datasets.canadian_weather()),
        ("Tecator, fat", datasets.tecator()),
        ("Gasoline, octane", datasets.gasoline()),
    ):
        yield Problem(name, True, data.values, data.grid, np.asarray(data.y))
    found = cached_r(Path(__file__).with_name("problems.R"), None)
    for key, name, tuned in _FROM_R:
        yield Problem(name, tuned, *(np.array(found[key][part], float) for part in ("values", "grid", "y")))
    growth = datasets.growth()
    young = growth.grid <= 12
    yield Problem(
        "Growth to 12, final height", False, growth.values[:, young], growth.grid[young], growth.values[:, -1]
    )
