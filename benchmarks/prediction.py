"""How well the averaged projection model predicts, beside components chosen by GCV."""

import numpy as np

from benchmarks.report import table, verdict
from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats

_DATA = (
    ("Canada, log precipitation", datasets.canadian_weather, 21),
    ("Tecator, fat", datasets.tecator, 25),
    ("Gasoline, octane", datasets.gasoline, 40),
    ("Simulated waves, energy", datasets.waves, 21),
)
_FOLD_SEEDS = range(5)


def run() -> str:
    header = (
        "Data",
        "B-splines",
        "Penalized",
        "Final",
        "Components",
        "Averaged",
        "Averaged − components",
        "Result",
    )
    return table(header, (_row(name, load(), size) for name, load, size in _DATA))


def _models(curves: compute.Curves, y: Floats) -> dict[str, compute.Regression]:
    search = compute.select_projections(curves, y)
    return {
        "penalized": compute.fit_penalized(curves, y),
        "final": search.final,
        "components": compute.fit_components(curves, y),
        "averaged": search.averaged,
    }


def _row(name: str, data: datasets.CurveData, size: int) -> tuple[object, ...]:
    curves = compute.smooth(data.values, data.grid, compute.BSplineBasis(size, data.domain))
    y = np.asarray(data.y)
    runs = [compute.cross_validate_many(_models, curves, y, seed=seed) for seed in _FOLD_SEEDS]
    r2 = np.array([[model.r2 for model in models.values()] for models in runs])
    gains = r2[:, -1] - r2[:, -2]
    gain = f"{gains.mean():+.4f} ({gains.min():+.4f} to {gains.max():+.4f})"
    return name, size, *(f"{mean:.4f}" for mean in r2.mean(axis=0)), gain, verdict(gains.mean() >= 0)
