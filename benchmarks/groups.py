"""Groups and effects: error rates and coverage by simulation, and power and speed beside fda's tperm.fd."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.report import figure, table, verdict
from benchmarks.rscript import cached_r, r_version, run_r
from benchmarks.timing import Effort, best_time
from fdawidgets import compute
from fdawidgets.core.checks import Floats, Indices

_SCRIPT = Path(__file__).with_suffix(".R")
_TRIALS, _HOLED_TRIALS, _PEER_TRIALS = 600, 200, 60
_ALPHA = 0.05
BASIS, GRID = compute.BSplineBasis(20, (0, 1)), np.linspace(0, 1, 50)
_FUNCTIONS = BASIS(GRID)
_FITTER = np.linalg.pinv(_FUNCTIONS)
_MEAN = _FITTER @ (3 * np.sin(5 * GRID) + 2 * np.exp(-(((GRID - 0.8) / 0.06) ** 2)))
_WAVES = np.cos(np.pi * np.arange(15)[:, None] * GRID) @ _FITTER.T


class Case(NamedTuple):
    """`spread` and `decay` (of the waves' sizes) are the first group's; `effect` is added to its curves."""

    name: str
    sizes: tuple[int, ...]
    spread: float = 1
    decay: float = 1.5
    skewed: bool = False
    holes: str = ""
    effect: Callable[[Floats], Floats] = np.zeros_like


def _peak(t: Floats) -> Floats:
    return np.exp(-(((t - 0.8) / 0.07) ** 2))


ALIKE = (
    Case("Alike", (15, 15)),
    Case("Very few", (4, 4)),
    Case("Small group, 3 times the spread", (5, 30), spread=3),
    Case("Small group, a third of the spread", (5, 30), spread=1 / 3),
    Case("Small group rougher", (10, 40), decay=0.3),
    Case("Four groups, 3 times the spread", (4, 6, 12, 15), spread=3),
    Case("Skewed", (8, 30), skewed=True),
    Case("Skewed, 3 times the spread", (10, 30), spread=3, skewed=True),
    Case("Skewed, 3 times the spread", (50, 150), spread=3, skewed=True),
    Case("A third of all curves stop early", (15, 30), holes="some"),
    Case("Most of one group stops early", (15, 30), holes="one"),
    Case("One group has 4 to 7 points a curve", (20, 20), holes="sparse"),
)
DIFFERENT = (
    Case("Shift", (20, 20), effect=lambda t: np.full_like(t, 0.9)),
    Case("Narrow peak", (20, 20), effect=lambda t: 1.0 * _peak(t)),
    Case("Tilt", (20, 20), effect=lambda t: 1.2 * (t - 0.5)),
    Case("Ripple", (20, 20), effect=lambda t: 0.15 * np.sin(6 * np.pi * t)),
)


def run() -> str:
    tables = [error_rates()]
    if r_version("fda"):
        tables += [power(), speed()]
    return "\n\n".join(tables)


def draw(case: Case, rng: np.random.Generator) -> tuple[compute.Curves, Indices]:
    """Return curves that are sums of 15 waves with random weights, and their groups."""
    codes = np.repeat(np.arange(len(case.sizes)), case.sizes)
    first, shape = (codes == 0)[:, None], (len(codes), len(_WAVES))
    weights = rng.exponential(size=shape) - 1 if case.skewed else rng.normal(size=shape)
    weights *= np.where(first, case.spread, 1) / np.arange(1, 16) ** np.where(first, case.decay, 1.5)
    coefficients = _MEAN + weights @ _WAVES + first * (_FITTER @ case.effect(GRID))
    if not case.holes:
        return compute.Curves(BASIS, coefficients), codes
    values = coefficients @ _FUNCTIONS.T + rng.normal(0, 0.1, (len(codes), len(GRID)))
    for curve, code in zip(values, codes, strict=True):
        if case.holes == "sparse" and code == 0:
            curve[rng.permutation(len(GRID))[rng.integers(4, 8) :]] = np.nan
        elif rng.uniform() < {"some": 1 / 3, "one": 0.7 * (code == 0), "sparse": 0}[case.holes]:
            curve[rng.integers(25, 40) :] = np.nan
    return compute.smooth(values, GRID, BASIS), codes


def samples(case: Case, count: int) -> Iterator[tuple[compute.Curves, Indices]]:
    return (draw(case, np.random.default_rng([*case.sizes, trial])) for trial in range(count))


def false_alarms(case: Case, trials: int) -> Floats:
    """Return how often the test, `where` and the pointwise tests find a difference that is not there."""
    tests = (compute.compare_groups(*sample, seed=k) for k, sample in enumerate(samples(case, trials)))
    smallest = [(test.p_value, test.p_values.min(), test.pointwise_p_values.min()) for test in tests]
    return np.mean(np.array(smallest) <= _ALPHA, axis=0)


def coverage(case: Case, trials: int) -> Floats:
    """Return how often the bands hold the whole effect of the first group, and of a skewed number."""
    held, rng = [], np.random.default_rng(0)
    truths = np.vstack([_FUNCTIONS @ _FITTER @ (2 * _peak(GRID)), np.zeros(len(GRID))])
    for curves, codes in samples(case._replace(effect=lambda t: 2 * _peak(t)), trials):
        fit = compute.fit_effects(curves, np.column_stack([codes == 0, rng.exponential(size=len(codes))]))
        low, high = np.stack([fit.band(effect, GRID) for effect in (1, 2)], axis=1)
        held.append(((low <= truths) & (truths <= high)).all(axis=1))
    return np.mean(held, axis=0)


def error_rates() -> str:
    rows = []
    for case in ALIKE:
        trials = _HOLED_TRIALS if case.holes else _TRIALS
        alarms, held = false_alarms(case, trials), coverage(case, trials)
        most = _ALPHA + 2 * np.sqrt(_ALPHA * (1 - _ALPHA) / trials)
        shares = (f"{share:.1%}" for share in (*alarms, *held))
        met = verdict(max(alarms[0], 1 - held.min()) <= most)
        rows.append((case.name, _sizes(case), f"{trials:,}", *shares, met))
    tests = ("`p_value` ≤ 0.05", "`where()` not empty", "Some pointwise p ≤ 0.05")
    return table(("Groups", "Curves", "Trials", *tests, "Band holds: group", "number", "Result"), rows)


def power() -> str:
    rows = []
    for case in (*DIFFERENT, ALIKE[2]):
        drawn = list(samples(case, _PEER_TRIALS))
        ours = np.mean([compute.compare_groups(*sample).p_value <= _ALPHA for sample in drawn])
        theirs = np.mean([answer["p"] < _ALPHA for answer in cached_r(_SCRIPT, _request(drawn))])
        name = case.name if case in DIFFERENT else f"None: {case.name.lower()}"
        rows.append((name, _sizes(case), f"{ours:.0%}", f"{theirs:.0%}"))
    return table(("True difference", "Curves", "`compare_groups` finds one", "`tperm.fd` finds one"), rows)


def speed() -> str:
    rows = []
    for case in (Case("", (size, size)) for size in (10, 100, 2500)):
        (sample,) = samples(case, 1)
        ours = best_time(partial(_tested_and_located, *sample), Effort())[0]
        ratio = min(answer["seconds"] for answer in run_r(_SCRIPT, _request([sample] * 2))) / ours
        effects = best_time(partial(_fitted_with_band, *sample), Effort())[0]
        times = figure(1000 * ours), f"{figure(ratio)}×", figure(1000 * effects)
        rows.append((_sizes(case), *times, verdict(ratio >= 2)))
    return table(("Curves", "`compare_groups`, ms", "Over `tperm.fd`", "`fit_effects`, ms", "Result"), rows)


def _request(drawn: list[tuple[compute.Curves, Indices]]) -> Any:
    return [{"coefficients": curves.coefficients, "codes": codes} for curves, codes in drawn]


def _tested_and_located(curves: compute.Curves, codes: Indices) -> object:
    return compute.compare_groups(curves, codes).where()


def _fitted_with_band(curves: compute.Curves, codes: Indices) -> object:
    return compute.fit_effects(curves, codes).band(1, GRID)


def _sizes(case: Case) -> str:
    return " + ".join(f"{size:,}" for size in case.sizes)
