"""What the 95% bands cover of a known smooth β, on the bundled curves."""

from collections.abc import Iterator

import numpy as np

from benchmarks.report import verdict
from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats

_REPLICATES = 30
_LEAST_COVERAGE = 0.9
_R2 = 0.9
_UNIT = np.linspace(0, 1, 201)
_SHAPES = {
    "sine": np.sin(2 * np.pi * _UNIT),
    "bump": np.exp(-(((_UNIT - 0.4) / 0.1) ** 2)),
    "line": _UNIT - 0.3,
    "three waves": np.cos(6 * np.pi * _UNIT),
}
_CURVES = (
    ("Canada, Fourier 21", datasets.canadian_weather, compute.FourierBasis, 21),
    ("Growth, 12 B-splines", datasets.growth, compute.BSplineBasis, 12),
    ("Tecator, 25 B-splines", datasets.tecator, compute.BSplineBasis, 25),
    ("Gasoline, 40 B-splines", datasets.gasoline, compute.BSplineBasis, 40),
)


def band_rows() -> Iterator[tuple[str, ...]]:
    for name, load, kind, size in _CURVES:
        data = load()
        curves = compute.smooth(data.values, data.grid, kind(size, data.domain))
        for shape, beta in _SHAPES.items():
            covered = _coverage(curves, beta)
            yield (
                name,
                shape,
                *(f"{share:.0%}" for share in covered),
                verdict(covered.min() >= _LEAST_COVERAGE),
            )


def _coverage(curves: compute.Curves, beta: Floats) -> Floats:
    t = curves.domain[0] + _UNIT * curves.basis.length
    signal = np.trapezoid(curves(t) * beta, t)
    noises = np.random.default_rng(0).normal(size=(_REPLICATES, len(curves)))
    shares = []
    for y in signal + noises * signal.std() * np.sqrt(1 / _R2 - 1):
        penalized = compute.fit_penalized(curves, y)
        fits = [
            *map(penalized.with_lam, (None, "gcv", 1.0)),
            *(compute.fit_components(curves, y, k) for k in (None, 3)),
        ]
        shares.append(
            [np.mean((low <= beta) & (beta <= high)) for low, high in (fit.band(t) for fit in fits)]
        )
    return np.mean(shares, axis=0)
