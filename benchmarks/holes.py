"""Curves with holes: the error at hidden values, what the bands cover, and speed, beside refund and fdars."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.report import figure, table, verdict
from benchmarks.rscript import r_version, run_r
from benchmarks.timing import Effort, best_time
from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats

_SCRIPT = Path(__file__).with_suffix(".R")
_TUNED_ON = ("Canadian weather", "Growth", "Tecator", "Fertility", "Brain tracts", "Yarn spectra")
# fpca.sc smooths a table of points × points, and takes minutes on a long grid.
_MOST_POINTS = 100
_PATTERNS = ("ends", "sparse")


class Case(NamedTuple):
    name: str
    pattern: str
    grid: Floats
    whole: Floats
    values: Floats


def run() -> str:
    if not all(map(r_version, ("refund", "pls", "fds", "fda"))):
        return "This section needs R with refund, pls, fds and fda."
    real, timed = list(real_cases()), list(timed_cases())
    return f"{accuracy(real, fpca_sc(real))}\n\n{speed(timed, fpca_sc(timed, tries=3))}"


def hide(whole: Floats, pattern: str, rng: np.random.Generator) -> Floats:
    """Hide a fifth to a half at one end of every third curve, all but 4 to 7 points, or 5% at random."""
    values, points = whole.copy(), whole.shape[1]
    for row, curve in enumerate(values):
        if pattern == "sparse":
            curve[rng.permutation(points)[rng.integers(4, 8) :]] = np.nan
        elif pattern == "scattered":
            curve[rng.uniform(size=points) < 0.05] = np.nan
        elif row % 3 == 0:
            curve[:: rng.choice([-1, 1])][: round(points * rng.uniform(0.2, 0.5))] = np.nan
    return values


def real_cases(seed: int = 0) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for name, (values, grid) in _samples().items():
        step = -(-len(grid) // _MOST_POINTS)
        whole = values[:, ::step]
        for pattern in _PATTERNS:
            yield Case(name, pattern, grid[::step], whole, hide(whole, pattern, rng))


def timed_cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for curves, points in ((200, 50), (200, 100), (1000, 30)):
        grid, waves = np.linspace(0, 1, points), np.arange(1, 7)[:, None]
        whole = rng.normal(size=(curves, 6)) @ (np.sin(np.pi * waves * grid + waves) / waves)
        whole += 3 * grid + rng.normal(0, 0.2, whole.shape)
        for pattern in (*_PATTERNS, "scattered"):
            yield Case(f"{curves:,} × {points}", pattern, grid, whole, hide(whole, pattern, rng))


def fpca_sc(cases: list[Case], tries: int = 1) -> list[Any]:
    request = [
        {"tries": tries, "grid": case.grid, "values": np.where(np.isnan(case.values), None, case.values)}
        for case in cases
    ]
    return list(run_r(_SCRIPT, request))


def accuracy(cases: list[Case], peers: list[Any]) -> str:
    rows = []
    ratios: dict[bool, list[float]] = {True: [], False: []}
    for case, peer in zip(cases, peers, strict=True):
        hidden, curves = np.isnan(case.values), compute.smooth(case.values, case.grid)
        error = _rms((curves(case.grid) - case.whole)[hidden])
        low, high = np.stack([curves.band(row, case.grid) for row in range(len(curves))], axis=1)
        covered = np.mean(((low <= case.whole) & (case.whole <= high))[hidden])
        ratio = error / _rms((peer["fitted"] - case.whole)[hidden]) if peer else None
        tuned = case.name in _TUNED_ON
        ratios[tuned] += [ratio] if ratio else []
        shown = f"{ratio:.2f}" if ratio else "`fpca.sc` fails"
        met = verdict((ratio or 0) <= 1.2 and covered >= 0.9)
        rows.append((case.name, case.pattern, "yes" if tuned else "no", shown, f"{covered:.0%}", met))
    for tuned, found in ratios.items():
        mean = np.exp(np.log(found).mean())
        rows.append(
            ("Geometric mean", "", "yes" if tuned else "no", f"{mean:.2f}", "", verdict(mean <= 0.85))
        )
    header = ("Data", "Holes", "Tuned on", "RMS error over `fpca.sc`'s", "Band covers", "Result")
    return table(header, rows)


def speed(cases: list[Case], peers: list[Any]) -> str:
    rows = []
    for case, peer in zip(cases, peers, strict=True):
        ours = best_time(partial(_our_components, case), Effort())[0]
        refund = peer["seconds"] / ours if peer else None
        pace = best_time(_pace(case), Effort())[0] / ours if find_spec("fdars") else None
        met = verdict((refund is None or refund >= 10) and (pace is None or pace >= 2))
        over_refund = f"{figure(refund)}×" if refund else "`fpca.sc` fails"
        over_pace = f"{figure(pace)}×" if pace else "not installed"
        rows.append((case.name, case.pattern, figure(1000 * ours), over_refund, over_pace, met))
    header = ("Curves × points", "Holes", "`smooth` and `fpca`, ms", "Over `fpca.sc`", "Over PACE", "Result")
    return table(header, rows)


def _our_components(case: Case) -> object:
    return compute.fpca(compute.smooth(case.values, case.grid), 3)


def _pace(case: Case) -> Any:
    from fdars import pace_fpca

    seen = ~np.isnan(case.values)
    points, values = [case.grid[row] for row in seen], [row[~np.isnan(row)] for row in case.values]
    return partial(pace_fpca.pace_fpca, pace_fpca.irreg_fdata_from_lists(points, values))


def _samples() -> dict[str, tuple[Floats, Floats]]:
    from statsmodels.datasets import elnino, fertility

    bundled = {
        "Canadian weather": datasets.canadian_weather(),
        "Growth": datasets.growth(),
        "Tecator": datasets.tecator(),
        "Gasoline": datasets.gasoline(),
    }
    even = {name: np.array(values, dtype=float) for name, values in run_r(_SCRIPT, []).items()}
    even["Fertility"] = fertility.load_pandas().data.loc[:, "1960":"2011"].dropna().to_numpy()
    even["Sea temperature"] = elnino.load_pandas().data.iloc[:, 1:].to_numpy()
    return {name: (data.values, data.grid) for name, data in bundled.items()} | {
        name: (values, np.arange(values.shape[1], dtype=float)) for name, values in even.items()
    }


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
