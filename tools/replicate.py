"""Repeat both studies, and rewrite the tables of docs/replication.md."""

import sys
from collections.abc import Callable
from functools import partial
from math import cos, pi, sin
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc
from scipy.stats import sem

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.report import DOCS, table, write_section
from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats

# The published figures.
CAP_FORMULAS: dict[int, Callable[[float], float]] = {
    2: lambda angle: angle / pi,
    3: lambda angle: (1 - cos(angle)) / 2,
    4: lambda angle: (2 * angle - sin(2 * angle)) / (2 * pi),
    5: lambda angle: (2 - 3 * cos(angle) + cos(angle) ** 3) / 4,
}
MISS_BOUND = 2.5e-3
WAVE_CASES = (
    ("Fourier 11", compute.FourierBasis(11), 100, 300, "0.8912 (5), 0.8919 (7)"),
    ("indicator 10", compute.IndicatorBasis(10), 45, 500, "0.8896 (5), 0.8876 (6)"),
    ("indicator 25", compute.IndicatorBasis(25), 6, 1000, "0.8864 (4), 0.8864 (4)"),
)
WAVE_COMPONENTS = (0.889, 0.889, 0.889, 0.890, 0.891, 0.891, 0.891)
CANADA_SEARCH, CANADA_COMPONENTS = 0.769, 0.691

RULE_NAMES = {"adjusted_r2": "adjusted R²", "significance": "significance"}
KNOT_METHODS = ("fixed rule", "greedy", "greedy, final λ ≥ 1e-10", "adaptive")
SEEDS = 20
SAMPLES = 50
_SPREAD = f"Medians (and ranges) over {SEEDS} seeds of the search."


def caps() -> str:
    angle, rows = pi / 8, []
    for dimension, formula in CAP_FORMULAS.items():
        n = compute.sample_size(dimension, angle)
        miss = compute.miss_probability(dimension, angle, n)
        ours = compute.cap_fraction(dimension, angle)
        rows.append(
            (
                dimension,
                f"{formula(angle):.10f}",
                f"{ours:.10f}",
                f"{n:,}",
                f"{miss:.2g}",
                "yes" if miss < MISS_BOUND else "**no**",
            )
        )
    header = (
        "d",
        "δ at θ = π/8, the talk's formula",
        "δ, ours",
        "N",
        "Chance that all N miss",
        f"Below the talk's {MISS_BOUND}",
    )
    return table(header, rows)


def errata() -> str:
    wide, angle = 3 * pi / 4, pi / 8
    # sin x, less the combination of sin x and cos x that lies at this angle to it.
    coefficients = np.array([0, 1 - cos(angle), -sin(angle)]) / np.sqrt(2)
    gap = compute.Curves(compute.FourierBasis(3, (0, 2 * pi)), coefficients)
    miss = compute.miss_probability(2, angle, compute.sample_size(2, angle))
    rows = [
        (
            "The bound on missing holds for d ≥ 2",
            "d = 2, θ = π/8",
            f"below {MISS_BOUND}",
            f"{miss:.4f}",
            "d ≥ 3",
        ),
        (
            "Eq. 11 gives δ",
            "d = 3, θ = 3π/4",
            f"{betainc(1, 0.5, sin(wide) ** 2) / 2:.4f}",
            f"{compute.cap_fraction(3, wide):.4f}",
            "θ ≤ π/2; beyond, δ is 1 minus it",
        ),
        (
            "‖f − g‖² ≤ 2(1 − cos θ) in an orthogonal system",
            "sin x and cos x on (0, 2π), θ = π/8",
            f"at most {compute.distance_bound(angle):.4f}",
            f"{gap.inner(gap).item():.4f}",
            "an orthonormal system",
        ),
    ]
    return table(("Statement", "Case", "As printed", "Ours", "It holds for"), rows)


def waves() -> str:
    data = datasets.waves()
    curves, y = compute.smooth(data.values, data.grid, compute.FourierBasis(21), lam=0), np.asarray(data.y)
    rows = []
    for name, basis, sets, each, published in WAVE_CASES:
        settings = {"basis": basis, "terms": 2, "combinations": sets, "per_combination": each}
        lead = (f"{name}, {sets} pairs × {each:,}", published)
        for rule, rule_name in RULE_NAMES.items():
            found = _searches(curves, y, folds=10, rule=rule, **settings)
            rows.append((*lead, rule_name, *_cells(found, "adjusted_r2", "functions", "ceiling", "final")))
            lead = ("", "")
    header = (
        "Pool",
        "Talk: adjusted R² (functions)",
        "Rule",
        "Ours: adjusted R²",
        "Functions",
        "Ceiling",
        "10-fold R²",
    )
    counts = range(1, len(WAVE_COMPONENTS) + 1)
    components = [
        ("Talk: adjusted R²", *(f"{value:.3f}" for value in WAVE_COMPONENTS)),
        (
            "Ours: adjusted R²",
            *(f"{compute.fit_components(curves, y, count).adjusted_r2:.3f}" for count in counts),
        ),
        (
            "Ours: 10-fold R²",
            *(f"{value:.3f}" for value in compute.component_path(curves, y).cv_r2[: len(counts)]),
        ),
    ]
    return f"{table(header, rows)}\n\n{_SPREAD}\n\n{table(('Components', *map(str, counts)), components)}"


def canada() -> str:
    data = datasets.canadian_weather()
    curves = compute.smooth(data.values, data.grid, compute.FourierBasis(5, data.domain), lam=0)
    y, rows, notes = np.asarray(data.y), [], []
    for rule, rule_name in RULE_NAMES.items():
        found = _searches(curves, y, folds=len(y), rule=rule, terms=3, per_combination=1000)
        rows.append(
            (
                f"Projections, by {rule_name}",
                CANADA_SEARCH,
                *_cells(found, "adjusted_r2", "functions", "ceiling", "final"),
            )
        )
        notes.append(f"{np.median(found['averaged']):.3f} by {rule_name}")
    held_out = compute.component_path(curves, y, folds=len(y)).cv_r2
    for count, published in ((3, CANADA_COMPONENTS), (5, "")):
        fit = compute.fit_components(curves, y, count)
        rows.append(
            ("Components", published, f"{fit.adjusted_r2:.3f}", count, "", f"{held_out[count - 1]:.3f}")
        )
    header = ("Method", "Talk: adjusted R²", "Ours: adjusted R²", "Functions", "Ceiling", "Leave-one-out R²")
    averaged = f"Our averaged model's median leave-one-out R² is {' and '.join(notes)}."
    return f"{table(header, rows)}\n\n{_SPREAD} {averaged}"


def dimension() -> str:
    """Set the number of chosen functions beside the number of components that hold most of the variance."""
    weather, sea = datasets.canadian_weather(), datasets.waves()
    fourier_5 = compute.FourierBasis(5, weather.domain)
    cases: list[tuple[str, datasets.CurveData, compute.Basis, float | None, dict[str, Any]]] = [
        ("Canada, Fourier 5", weather, fourier_5, 0, {"per_combination": 1000})
    ]
    for name, basis, sets, each, _published in WAVE_CASES:
        pool = {"basis": basis, "terms": 2, "combinations": sets, "per_combination": each}
        cases.append((f"Waves, {name}", sea, compute.FourierBasis(21), 0, pool))
    cases.append(("Canada, Fourier 21", weather, compute.FourierBasis(21, weather.domain), None, {}))
    for name, data, size in (("Gasoline", datasets.gasoline(), 40), ("Tecator", datasets.tecator(), 25)):
        cases.append((f"{name}, {size} B-splines", data, compute.BSplineBasis(size, data.domain), None, {}))
    rows = []
    for name, data, basis, lam, pool in cases:
        curves = compute.smooth(data.values, data.grid, basis, lam=lam)
        held = compute.fpca(curves).variance_ratio.cumsum()
        counts = [
            [
                len(compute.select_projections(curves, data.y, seed=seed, **pool, **options).chosen)
                for seed in range(SEEDS)
            ]
            for options in ({}, {"rule": "significance"}, {"subset_size": 20})
        ]
        rows.append(
            (name, *(held.searchsorted([0.95, 0.98]) + 1), *(_spread(count, "g") for count in counts))
        )
    header = (
        "Curves",
        "Components for 95%",
        "For 98%",
        "Functions, by adjusted R²",
        "By significance",
        "By adjusted R², S = 20",
    )
    return f"{table(header, rows)}\n\n{_SPREAD}"


def knots() -> str:
    rows = []
    for name in datasets.SIMULATED:
        found = np.array(
            [_spline_figures(datasets.simulate(name, 100, 0.15, seed)) for seed in range(SAMPLES)]
        )
        correlations, errors, counts = found.transpose(2, 1, 0)
        for index, method in enumerate(KNOT_METHODS):
            wins = (correlations[index] > correlations[0], errors[index] < errors[0])
            rows.append(
                (
                    "" if index else name,
                    method,
                    f"{correlations[index].mean():.4f}",
                    f"{1000 * errors[index].mean():.2f} ± {1000 * sem(errors[index]):.2f}",
                    _spread(counts[index], "g"),
                    *(f"{won.mean():.0%}" if index else "" for won in wins),
                )
            )
    header = (
        "Curve",
        "Method",
        "Correlation with y",
        "Error × 1,000",
        "Knots",
        "Higher correlation than fixed",
        "Lower error than fixed",
    )
    note = (
        f"Means over {SAMPLES} samples of 100 evenly spaced points with noise 0.15, as in the paper. "
        "Error is the mean squared distance from the true curve, ± its standard error. "
        "Knots are the median (and range)."
    )
    return f"{table(header, rows)}\n\n{note}"


def _searches(curves: compute.Curves, y: Floats, folds: int, **settings: Any) -> dict[str, list[float]]:
    """Return each seed's figures; "final" and "averaged" are those models' cross-validated R²."""

    def models(train: compute.Curves, known: Floats, seed: int) -> dict[str, compute.Regression]:
        search = compute.select_projections(train, known, seed=seed, **settings)
        return {"final": search.final, "averaged": search.averaged}

    seeds = []
    for seed in range(SEEDS):
        search = compute.select_projections(curves, y, seed=seed, **settings)
        held_out = compute.cross_validate_many(partial(models, seed=seed), curves, y, folds)
        count = len(search.chosen)
        figures = {
            "adjusted_r2": search.final.adjusted_r2,
            "functions": count,
            "ceiling": search.ceiling(count),
        }
        seeds.append(figures | {name: result.r2 for name, result in held_out.items()})
    return {name: [figures[name] for figures in seeds] for name in seeds[0]}


def _spline_figures(points: datasets.PointData) -> list[tuple[float, float, int]]:
    """Return the correlation, error and number of knots for each of `KNOT_METHODS`."""
    assert points.truth
    x, y = points.x, points.y
    greedy, adaptive = (compute.select_knots(x, y, method).final for method in ("greedy", "adaptive"))
    restrained = min(map(greedy.with_lam, np.logspace(-10, 0, 101)), key=lambda fit: fit.gcv)
    fits = (compute.fit_spline(x, y, "fixed", lam="gcv"), greedy, restrained, adaptive)
    return [(fit.correlation, compute.true_error(fit, points.truth), len(fit.knots)) for fit in fits]


def _cells(found: dict[str, list[float]], *names: str) -> list[str]:
    return [_spread(found[name], "g" if name == "functions" else ".3f") for name in names]


def _spread(values: ArrayLike, style: str) -> str:
    low, middle, high = (format(value, style) for value in np.quantile(np.asarray(values), (0, 0.5, 1)))
    return middle if low == high else f"{middle} ({low} to {high})"


if __name__ == "__main__":
    for section in (caps, errata, waves, canada, dimension, knots):
        text = section()
        print(text, end="\n\n", flush=True)
        write_section(DOCS / "replication.md", section.__name__, text)
