"""Curves on [0, 1] whose truth is known, in two halves with two of each kind, and seeded samples of them."""

import zlib
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy import cos, exp, pi, sin

from fdawidgets.core.checks import Floats

SIZES = (100, 250, 1000)
# As a share of the curve's own standard deviation.
NOISES = (0.15, 0.4)


def peak(x: Floats, centre: float, width: float) -> Floats:
    return exp(-(((x - centre) / width) ** 2) / 2)


# The methods' constants may be chosen on the tuning half only.
HALVES = {
    "tuning": {
        "smooth: one and a half waves": lambda x: sin(3 * pi * x),
        "smooth: logistic": lambda x: 1 / (1 + exp(-12 * (x - 0.45))),
        "bumps: peak on a wave": lambda x: sin(4 * x - 2) + 2 * peak(x, 0.5, 0.032),
        "bumps: three widths": lambda x: peak(x, 0.2, 0.08) + 1.5 * peak(x, 0.6, 0.035) + peak(x, 0.8, 0.02),
        "chirp: Doppler": lambda x: np.sqrt(x * (1 - x)) * sin(2 * pi * 1.2 / (x + 0.2)),
        "chirp: linear": lambda x: sin(8 * pi * x**2),
        "steps: one on a slope": lambda x: x + (x > 0.373),
        "steps: two in a wave": lambda x: 4 * sin(4 * pi * x) - np.sign(x - 0.303) - np.sign(0.724 - x),
        "kinks: broken line": lambda x: np.interp(x, [0, 0.234, 0.557, 0.781, 1], [0, 1, 0.2, 0.7, 0.6]),
        "kinks: cusp": lambda x: exp(-8 * abs(x - 0.617)),
    },
    "report": {
        "smooth: two frequencies": lambda x: sin(2 * pi * x) + 0.5 * cos(5 * pi * x),
        "smooth: rise and decay": lambda x: x * exp(-5 * x),
        "bumps: Runge": lambda x: 1 / (1 + 200 * (x - 0.42) ** 2),
        "bumps: peak and dip": lambda x: x**2 + peak(x, 0.27, 0.025) - 0.7 * peak(x, 0.68, 0.06),
        "chirp: damped": lambda x: exp(-3 * x) * cos(12 * pi * np.sqrt(x + 0.1)),
        "chirp: exponential": lambda x: sin(1.5 * exp(3 * x)),
        "steps: three levels": lambda x: 1.0 * (x > 0.216) - 1.6 * (x > 0.493) + 0.9 * (x > 0.838),
        "steps: jump and decay": lambda x: 0.5 * cos(3 * x) + (x > 0.447) * exp(-5 * (x - 0.447)),
        "kinks: rectified wave": lambda x: abs(sin(2.6 * pi * x)),
        "kinks: hockey stick": lambda x: np.maximum(x - 0.643, 0),
    },
}


class Sample(NamedTuple):
    """Points; the truth on the grid where fits are judged; and fresh readings at the same x."""

    curve: str
    setting: tuple[object, ...]
    x: Floats
    y: Floats
    grid: Floats
    truth: Floats
    fresh: Floats


def samples(half: str, replicates: int) -> Iterator[Sample]:
    """Yield each curve at every size and noise level, with even and with random x."""
    for name, curve in HALVES[half].items():
        spread = curve(np.linspace(0, 1, 2001)).std()
        for n, noise, random_x, replicate in product(SIZES, NOISES, (False, True), range(replicates)):
            rng = np.random.default_rng(zlib.crc32(repr((name, n, noise, random_x, replicate)).encode()))
            x = np.sort(rng.random(n)) if random_x else np.linspace(0, 1, n)
            truth = curve(x) / spread
            y, fresh = truth + rng.normal(0, noise, (2, n))
            yield Sample(name, (n, noise, random_x), x, y, x, truth, fresh)
