"""Awkward but ordinary points whose truth is known: nine kinds, with two or three cases in each half."""

import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy import cos, exp, log, pi, sin, sqrt
from numpy.random import Generator

from benchmarks.accuracy.curves import Sample, peak
from fdawidgets.core.checks import Floats

Design = Callable[[Generator], Floats]
Noise = Callable[[Generator, Floats], Floats]
GRID_SIZE = 300


class Case(NamedTuple):
    design: Design
    truth: Callable[[Floats], Floats]
    noise: Noise
    # The share of points that are thrown off, and by about how much.
    outliers: tuple[float, float] = (0, 0)


def even(n: int) -> Design:
    return lambda rng: np.linspace(0, 1, n)


def uniform(n: int, *stretches: tuple[float, float]) -> Design:
    parts = stretches or ((0, 1),)
    return lambda rng: np.concatenate([rng.uniform(*part, n // len(parts)) for part in parts])


def doses(levels: Floats, repeats: int) -> Design:
    return lambda rng: np.repeat(levels, repeats)


def normal(spread: float | Callable[[Floats], Floats]) -> Noise:
    return lambda rng, x: rng.normal(0, spread(x) if callable(spread) else spread, len(x))


def student(scale: float, df: float) -> Noise:
    return lambda rng, x: scale * rng.standard_t(df, len(x))


def autoregressive(spread: float, rho: float) -> Noise:
    def draw(rng: Generator, x: Floats) -> Floats:
        noise = rng.normal(0, spread, len(x))
        for row in range(1, len(x)):
            noise[row] = rho * noise[row - 1] + sqrt(1 - rho**2) * noise[row]
        return noise

    return draw


# The methods' constants may be chosen on the tuning half only.
CASES = {
    "tuning": {
        "skewed x: power law": Case(lambda rng: rng.lognormal(0, 0.9, 200), lambda x: x**0.6, normal(0.2)),
        "skewed x: early peak": Case(
            lambda rng: rng.exponential(1, 150) ** 2, lambda x: x / (0.3 + x) ** 2, normal(0.06)
        ),
        "doses: tenfold": Case(doses(10.0 ** np.arange(-3, 4), 3), lambda x: x / (1 + x), normal(0.05)),
        "doses: twofold decay": Case(doses(2.0 ** np.arange(9), 4), lambda x: exp(-x / 20), normal(0.05)),
        "gap: in a wave": Case(uniform(120, (0, 0.35), (0.65, 1)), lambda x: sin(6 * x), normal(0.15)),
        "gap: three clusters": Case(
            uniform(90, (0, 0.1), (0.45, 0.55), (0.9, 1)), lambda x: exp(1.5 * x), normal(0.2)
        ),
        "cycles: thirty": Case(even(1000), lambda x: sin(60 * pi * x), normal(0.3)),
        "cycles: seasons on a trend": Case(
            even(400), lambda x: 4 * x**2 + sin(40 * pi * x) + 0.3 * cos(80 * pi * x), normal(0.2)
        ),
        "spread: growing": Case(uniform(200), lambda x: sin(6 * x), normal(lambda x: 0.03 + 0.6 * x)),
        "spread: quiet start": Case(
            uniform(150),
            lambda x: peak(x, 0.6, 0.08) - 2 * peak(x, 0.35, 0.06),
            normal(lambda x: 0.03 + 0.4 * peak(x, 0.5, 0.17)),
        ),
        "outliers: one": Case(even(100), lambda x: sin(6 * x), normal(0.1), (0.01, 10)),
        "outliers: one in twenty": Case(uniform(200), lambda x: peak(x, 0.4, 0.12), normal(0.1), (0.05, 1.5)),
        "correlated: 0.6": Case(even(200), lambda x: sin(6 * x), autoregressive(0.3, 0.6)),
        "correlated: 0.8, flat": Case(even(200), lambda x: 0 * x, autoregressive(0.3, 0.8)),
        "correlated: short, with a bump": Case(
            even(100), lambda x: x + 2 * exp(-((16 * (x - 0.5)) ** 2)), autoregressive(0.15, 0.8)
        ),
        "few: five near a line": Case(even(5), lambda x: 1 + 2 * x, normal(0.2)),
        "few: ten on an arch": Case(uniform(10), lambda x: sin(3 * x), normal(0.12)),
        "plain: wave": Case(uniform(100), lambda x: sin(6 * x), normal(0.3)),
        "plain: peak": Case(even(300), lambda x: x + peak(x, 0.6, 0.05), normal(0.2)),
    },
    "report": {
        "skewed x: logarithm": Case(lambda rng: rng.lognormal(3, 1.2, 150), log, normal(0.3)),
        "skewed x: saturation": Case(
            lambda rng: 1 + rng.pareto(2, 250), lambda x: 1 - exp(1 - x) + 0.02 * x, normal(0.08)
        ),
        "doses: threefold with a control": Case(
            doses(np.append(0, 3.0 ** np.arange(8)), 3), lambda x: 1 / (1 + (x / 40) ** 1.5), normal(0.06)
        ),
        "doses: blood levels": Case(
            doses(np.array([0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 24, 48, 72]), 2),
            lambda x: exp(-0.13 * x) - exp(-1.4 * x),
            normal(0.04),
        ),
        "gap: on a slope": Case(
            uniform(160, (0, 0.5), (0.8, 1)), lambda x: 2 * x + 0.5 * cos(7 * x), normal(0.2)
        ),
        "gap: four clusters": Case(
            uniform(80, (0, 0.06), (0.25, 0.31), (0.6, 0.66), (0.94, 1)), lambda x: cos(4 * x), normal(0.15)
        ),
        "cycles: sixty": Case(uniform(1000), lambda x: sin(120 * pi * x), normal(0.3)),
        "cycles: swelling": Case(even(500), lambda x: (1 + x) * sin(48 * pi * x + sin(5 * x)), normal(0.5)),
        "spread: with the mean": Case(
            uniform(250), lambda x: exp(2.5 * x), normal(lambda x: 0.15 * exp(2.5 * x))
        ),
        "spread: shrinking": Case(
            even(150), lambda x: cos(9 * x) * (1 - x / 2), normal(lambda x: 0.7 * exp(-3 * x))
        ),
        "outliers: three": Case(uniform(80), lambda x: 1 / (1 + exp(5 - 10 * x)), normal(0.08), (0.04, 2)),
        "outliers: heavy tails": Case(even(250), lambda x: x * sin(9 * x), student(0.1, 2.5)),
        "correlated: 0.5": Case(even(150), lambda x: x + peak(x, 0.4, 0.12), autoregressive(0.2, 0.5)),
        "correlated: 0.8": Case(even(300), lambda x: 2 * x + cos(5 * x), autoregressive(0.35, 0.8)),
        "correlated: short, 0.7": Case(uniform(70), lambda x: x * cos(7 * x), autoregressive(0.15, 0.7)),
        "few: six on a rise": Case(even(6), lambda x: exp(x), normal(0.15)),
        "few: twelve on a wave": Case(uniform(12), lambda x: cos(5 * x), normal(0.2)),
        "plain: rise and fall": Case(even(80), lambda x: 8 * x * exp(-4 * x), normal(0.1)),
        "plain: two waves": Case(uniform(400), lambda x: sin(5 * x) + 0.4 * sin(17 * x), normal(0.3)),
    },
}


def samples(half: str, replicates: int) -> Iterator[Sample]:
    """Yield each case's replicates, to be judged on an even grid across the whole range of x."""
    for name, case in CASES[half].items():
        for replicate in range(replicates):
            rng = np.random.default_rng(zlib.crc32(repr((name, replicate)).encode()))
            x = np.sort(case.design(rng))
            y, fresh = (case.truth(x) + case.noise(rng, x) for _ in range(2))
            share, size = case.outliers
            thrown = rng.choice(len(x), round(share * len(x)), replace=False)
            y[thrown] += size * rng.choice([-1, 1], len(thrown)) * rng.uniform(0.6, 1.4, len(thrown))
            grid = np.linspace(x[0], x[-1], GRID_SIZE)
            yield Sample(name, (), x, y, grid, case.truth(grid), fresh)
