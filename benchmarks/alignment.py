"""Alignment: the error on known warps, and speed, beside R's register.fd, fdasrsf and fdars."""

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

from benchmarks.report import figure, table, verdict
from benchmarks.rscript import r_version, run_r
from benchmarks.timing import Effort, best_time
from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats

GRID = np.linspace(0, 1, 101)
_SCRIPT = Path(__file__).with_suffix(".R")
_CURVES = 30
_PEERS = ("register.fd", "fdasrsf", "fdars")


class Case(NamedTuple):
    name: str
    tuned_on: bool
    curves: compute.Curves
    warps: Floats


def run(cache: Path | None = None) -> str:
    """`cache` is a folder that keeps the peers' answers from one run to the next."""
    if not (r_version("fda") and find_spec("fdasrsf") and find_spec("fdars")):
        return "This section needs fdasrsf, fdars, and R with fda."
    return f"{accuracy(cache)}\n\n{speed(cache)}\n\n{scaling()}"


def accuracy(cache: Path | None) -> str:
    rows = []
    for case in cases():
        ours = error(compute.align(case.curves).warps(GRID), case.warps)
        theirs = [error(peer(name, case.curves, cache)["warps"], case.warps) for name in _PEERS]
        shown = (f"{value:.2f}" for value in (error([GRID] * _CURVES, case.warps), ours, *theirs))
        rows.append((case.name, "yes" if case.tuned_on else "no", *shown, verdict(ours <= min(theirs))))
    header = ("RMS error of the warps, % of the domain", "Tuned on", "No warp", "`align`", *_PEERS, "Result")
    return table(header, rows)


def speed(cache: Path | None) -> str:
    curves = velocities()
    ours = best_time(partial(compute.align, curves), Effort())[0]
    seconds = {name: peer(name, curves, cache)["seconds"] for name in _PEERS}
    rows = [(name, figure(s), f"{figure(s / ours)}×", verdict(s >= 20 * ours)) for name, s in seconds.items()]
    header = ("93 growth velocities", "Seconds", "Over `align`", "Result")
    return table(header, [("`align`", figure(ours), "", ""), *rows])


def scaling() -> str:
    rows = []
    for count in (10, 100, 1000, 10_000):
        curves = sample(_beat, _knotted, 0.03, count, np.random.default_rng(0))[0]
        rows.append((f"{count:,}", figure(best_time(partial(compute.align, curves), Effort())[0])))
    return table(("Heartbeats", "`align`, seconds"), rows)


def velocities() -> compute.Curves:
    growth = datasets.growth()
    return compute.smooth(growth.values, growth.grid).derivative()


def error(found: Any, true: Floats) -> float:
    """A warp common to all curves cannot be known, so both sets are first made to average to no warp."""
    gaps = _centred(np.asarray(found)) - _centred(true)
    return 100 * float(np.sqrt(np.mean(gaps**2)))


def cases(seed: int = 0) -> Iterator[Case]:
    kinds = [
        ("Two peaks", True, _two_peaks, _bent, 0.0),
        ("Growth spurt", True, _spurt, _knotted, 0.03),
        ("Three cycles on a drift", True, _cycles, _knotted, 0.1),
        ("Narrow peak in noise", True, _narrow, _bent, 0.1),
        ("Two peaks, size only", True, _two_peaks, _unwarped, 0.03),
        ("Heartbeat", False, _beat, _knotted, 0.03),
        ("Two steps up", False, _steps, _skewed, 0.02),
        ("Damped swing", False, _swing, _skewed, 0.05),
        ("Five peaks", True, _five_peaks, _knotted, 0.02),
        ("Damped swing, size only", False, _swing, _unwarped, 0.05),
        ("Peaks and dips", False, _peaks_and_dips, _knotted, 0.03),
        ("Quickening wave", False, _chirp, _bent, 0.05),
    ]
    for number, (name, tuned_on, shape, warp, noise) in enumerate(kinds):
        yield Case(
            name, tuned_on, *sample(shape, warp, noise, _CURVES, np.random.default_rng([seed, number]))
        )


def sample(
    shape: Callable[[Floats, Floats], Floats],
    warp: Callable[[np.random.Generator], Floats],
    noise: float,
    count: int,
    rng: np.random.Generator,
) -> tuple[compute.Curves, Floats]:
    """Return smoothed noisy curves, each with five sizes of its own near 1, and the warps that align them."""
    warps = np.array([warp(rng) for _curve in range(count)])
    values = np.array([shape(PchipInterpolator(h, GRID)(GRID), rng.lognormal(0, 0.2, 5)) for h in warps])
    return compute.smooth(values + rng.normal(0, noise, values.shape), GRID), warps


def peer(name: str, curves: compute.Curves, cache: Path | None) -> dict[str, Any]:
    """Return a peer's warps and seconds, for the same smooth curves at 101 points."""
    values = curves(np.linspace(*curves.domain, len(GRID)))
    file = cache and cache / f"{name}-{hashlib.sha256(values.round(6).tobytes()).hexdigest()[:16]}.json"
    if file and file.exists():
        return dict(json.loads(file.read_text()))
    if name == "register.fd":
        answer = run_r(_SCRIPT, {"grid": GRID, "values": values, "size": min(curves.basis.size, 65)})
    else:
        call = _fdasrsf(values) if name == "fdasrsf" else _fdars(values)
        start = process_time()
        answer = {"warps": call().tolist(), "seconds": process_time() - start}
    if file:
        file.write_text(json.dumps(answer))
    return dict(answer)


def _fdasrsf(values: Floats) -> Callable[[], Any]:
    from fdasrsf import fdawarp

    def call() -> Any:
        fit = fdawarp(values.T.copy(), GRID)
        fit.srsf_align(verbose=False)
        return fit.gam.T

    return call


def _fdars(values: Floats) -> Callable[[], Any]:
    from fdars.alignment import karcher_mean

    return lambda: karcher_mean(values, GRID)["gammas"]


def _centred(warps: Floats) -> Floats:
    return np.array([np.interp(GRID, warps.mean(axis=0), h) for h in warps])


def _unwarped(rng: np.random.Generator) -> Floats:
    return GRID


def _bent(rng: np.random.Generator) -> Floats:
    rate = rng.uniform(-1.2, 1.2)
    return np.expm1(rate * GRID) / np.expm1(rate)


def _skewed(rng: np.random.Generator) -> Floats:
    early, late = rng.lognormal(0, 0.12, 2)
    return 1 - (1 - GRID**early) ** late


def _knotted(rng: np.random.Generator) -> Floats:
    places = np.append(0, np.cumsum(rng.gamma(20, size=5)))
    return PchipInterpolator(np.linspace(0, 1, 6), places / places[-1])(GRID)


def _bump(t: Floats, place: float, width: float) -> Floats:
    return np.exp(-(((t - place) / width) ** 2) / 2)


def _two_peaks(t: Floats, size: Floats) -> Floats:
    return size[0] * _bump(t, 0.3, 0.09) + size[1] * _bump(t, 0.7, 0.09)


def _spurt(t: Floats, size: Floats) -> Floats:
    childhood = size[0] * np.exp(-10 * t) + 0.6 * size[1] / (1 + np.exp(20 * (t - 0.78)))
    return childhood + 0.5 * size[2] * _bump(t, 0.68, 0.06)


def _cycles(t: Floats, size: Floats) -> Floats:
    return size[0] * np.sin(6 * np.pi * t) + 2 * size[1] * t + size[2] * np.cos(np.pi * t)


def _narrow(t: Floats, size: Floats) -> Floats:
    return size[0] * _bump(t, 0.5, 0.03)


def _beat(t: Floats, size: Floats) -> Floats:
    waves = (0.2, 0.2, 0.04), (1.0, 0.42, 0.025), (-0.3, 0.49, 0.025), (0.35, 0.75, 0.06)
    return np.dot(size[:4], [height * _bump(t, place, width) for height, place, width in waves])


def _steps(t: Floats, size: Floats) -> Floats:
    return size[0] / (1 + np.exp(-30 * (t - 0.3))) + size[1] / (1 + np.exp(-25 * (t - 0.7))) + size[2]


def _swing(t: Floats, size: Floats) -> Floats:
    return size[0] * np.exp(-2 * size[1] * t) * np.cos(7 * np.pi * t) + size[2]


def _peaks_and_dips(t: Floats, size: Floats) -> Floats:
    peaks = (1.0, 0.2), (-0.5, 0.36), (0.7, 0.52), (0.9, 0.68), (-0.8, 0.84)
    return np.dot(size, [height * _bump(t, place, 0.035) for height, place in peaks])


def _chirp(t: Floats, size: Floats) -> Floats:
    return (size[0] + size[1] * t) * np.sin(2 * np.pi * (t + 3 * t**2))


def _five_peaks(t: Floats, size: Floats) -> Floats:
    peaks = (0.6, 0.15), (1.0, 0.33), (0.4, 0.5), (0.8, 0.64), (0.5, 0.85)
    return np.dot(size, [height * _bump(t, place, 0.03) for height, place in peaks])
