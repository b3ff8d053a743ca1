"""Seeded data whose truth is known."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets import compute
from fdawidgets.core.checks import Floats, Seed, as_count, as_floats, as_seed, check_choice
from fdawidgets.core.messages import InputError, _, localize, speaking
from fdawidgets.datasets.containers import CurveData, PointData
from fdawidgets.datasets.limits import MAX_POINTS

_CURVES: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "smooth": (_("Smooth wave (simulated)"), lambda x: np.sin(2 * np.pi * x)),
    "bump": (_("Narrow bump (simulated)"), lambda x: x + 2 * np.exp(-((16 * (x - 0.5)) ** 2))),
    "doppler": (
        _("Doppler (simulated)"),
        lambda x: 2 * np.sqrt(np.maximum(x * (1 - x), 0)) * np.sin(2.25 * np.pi / (np.maximum(x, 0) + 0.125)),
    ),
    "step": (_("Step (simulated)"), lambda x: np.where(x < 0.5, 0.0, 1.0)),
    "kink": (_("Kink (simulated)"), lambda x: 3 * np.abs(x - 0.4)),
}
SIMULATED = tuple(_CURVES)

WAVE_COUNT = 865
SAMPLING_HZ = 1.28
PEAK_HZ = 0.1
SIGNIFICANT_HEIGHT_M = 2.0


def simulate(
    name: str,
    n: int = 100,
    noise: float = 0.15,
    seed: Seed = 0,
    *,
    random_x: bool = False,
    correlation: float = 0.0,
) -> PointData:
    """Return noisy points on a known curve over [0, 1].

    Parameters
    ----------
    name
        "smooth", "bump", "doppler", "step" or "kink".
    n
        The number of points.
    noise
        The standard deviation of the normal errors.
    seed
        The same seed gives the same errors, whatever the curve and the noise level.
    random_x
        Draw x uniformly, and sort it, instead of spacing it evenly.
    correlation
        The correlation of neighbouring errors, which then follow a stationary AR(1) process.

    Returns
    -------
    PointData
        `x` and `y` of shape (n,), and `truth(x)`, the curve without noise.
    """
    check_choice(name, "name", SIMULATED)
    n = as_count(n, "n", 2, MAX_POINTS)
    if not isinstance(noise, Real) or not 0 <= noise < math.inf:
        raise InputError("noise is {value!r}; it must be a finite number, 0 or more.", value=noise)
    if not isinstance(correlation, Real) or not -1 < correlation < 1:
        raise InputError(
            "correlation is {value!r}; it must lie strictly between -1 and 1.", value=correlation
        )
    rng = np.random.default_rng(as_seed(seed))
    errors = rng.standard_normal(n)
    if correlation:
        errors[1:] *= math.sqrt(1 - correlation**2)
        errors = np.fromiter(accumulate(errors, lambda last, shock: correlation * last + shock), float, n)
    x = np.sort(rng.random(n)) if random_x else np.linspace(0, 1, n)
    truth = partial(_truth, name)
    with speaking("en"):
        title = localize(_CURVES[name][0])
    return PointData(x, truth(x) + noise * errors, title=title, truth=truth)


def waves(seed: Seed = 0) -> CurveData:
    """Return 865 simulated waves of 101 points on [0, 1]; `y` is each wave's energy.

    They are cut at the zero down-crossings of a Gaussian sea with a JONSWAP spectrum (significant height 2 m,
    peak period 10 s, peak enhancement 3.3), sampled at 1.28 Hz.
    """
    return _waves(as_seed(seed))


@lru_cache(maxsize=4)
@speaking("en")
def _waves(seed: int) -> CurveData:
    # 2.7 hours hold about 1,200 waves, far more than are needed under any seed.
    elevation = _jonswap_sea(12_288, np.random.default_rng(seed))
    cut = compute.cut_waves(elevation, np.arange(len(elevation)) / SAMPLING_HZ, points=101)
    return CurveData(
        cut.values[:WAVE_COUNT],
        cut.grid,
        cut.energy[:WAVE_COUNT],
        grid_label=_("Share of the wave's period"),
        value_label=_("Elevation (m)"),
        y_label=_("Energy (m² s)"),
        title=_("Sea waves (simulated)"),
    )


def pure_noise(seed: Seed = 0) -> CurveData:
    """Return 20 curves of 101 independent standard normal values on [0, 1], with nothing in common."""
    values = np.random.default_rng(as_seed(seed)).standard_normal((20, 101))
    with speaking("en"):
        return CurveData(values, np.linspace(0, 1, 101), title=_("Pure noise (simulated)"))


def _truth(name: str, x: ArrayLike) -> Floats:
    return _CURVES[name][1](as_floats(x, "x"))


def _jonswap_sea(samples: int, rng: np.random.Generator) -> Floats:
    ratio = np.fft.rfftfreq(samples, 1 / SAMPLING_HZ)[1:] / PEAK_HZ
    peak = np.exp(-0.5 * ((ratio - 1) / np.where(ratio <= 1, 0.07, 0.09)) ** 2)
    spectrum = ratio**-5 * np.exp(-1.25 * ratio**-4) * 3.3**peak
    real, imaginary = rng.standard_normal((2, len(ratio))) * np.sqrt(spectrum)
    elevation = np.fft.irfft(np.r_[0, real + 1j * imaginary], samples)
    return elevation * SIGNIFICANT_HEIGHT_M / (4 * elevation.std())
