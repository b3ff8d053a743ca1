"""Print the error and the coverage of the fits of points against known curves, as Markdown."""

import argparse
from collections import defaultdict
from itertools import groupby, product
from operator import attrgetter
from pathlib import Path

import numpy as np

from benchmarks.accuracy import cases, curves, mgcv
from benchmarks.accuracy.curves import Sample
from benchmarks.report import table
from benchmarks.rscript import r_version
from fdawidgets import compute

METHODS = {
    "fit_curve": compute.fit_curve,
    "fit_spline": compute.fit_spline,
    "final": lambda x, y: compute.select_knots(x, y).final,
    "fixed": lambda x, y: compute.fit_spline(x, y, "fixed", lam="gcv"),
    "greedy": lambda x, y: compute.select_knots(x, y, "greedy").final,
}
# For each suite: its samples, its usual replicates, and its ratios of errors.
SUITES = {
    "kinds": (cases.samples, 20, [("fit_curve", "best"), ("fit_spline", "usual"), ("final", "usual")]),
    "plain": (curves.samples, 2, [("fit_curve", "ad"), ("final", "fixed"), ("greedy", "fixed")]),
}
Figures = dict[str, float]


def measure(sample: Sample, method: str, with_bands: bool) -> Figures:
    """Return a method's mean squared error, and the coverage of its 95% band and prediction interval."""
    fit = METHODS[method](sample.x, sample.y)
    figures = {method: float(np.mean((fit.predict(sample.grid) - sample.truth) ** 2))}
    if with_bands:
        for name, (low, high), values in (
            ("band", fit.band(sample.grid), sample.truth),
            ("interval", fit.prediction_interval(sample.x), sample.fresh),
        ):
            figures[f"{method} {name}"] = float(np.mean((low <= values) & (values <= high)))
    return figures


def by_setting(samples: list[Sample], rows: list[Figures], setups: tuple[str, ...]) -> list[Figures]:
    """Return each setting's mean figures, with the error of the best of mgcv's `setups` as "best"."""
    cells: dict[object, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sample, row in zip(samples, rows, strict=True):
        for name, value in row.items():
            cells[sample.setting][name].append(value)
    means = [{name: float(np.mean(values)) for name, values in cell.items()} for cell in cells.values()]
    return [cell | {"best": min(cell.get(setup, np.inf) for setup in setups)} for cell in means]


def summary(cells: list[Figures], ratios: list[tuple[str, str]], covers: list[str]) -> list[str]:
    """Return the geometric mean of each ratio over `cells`, and the mean of each coverage."""
    means = [np.exp(np.mean([np.log(cell[top] / cell[bottom]) for cell in cells])) for top, bottom in ratios]
    shares = [np.mean([cell[name] for cell in cells]) for name in covers]
    return [f"{mean:.2f}" for mean in means] + [f"{share:.0%}" for share in shares]


def report(suite: str, options: argparse.Namespace) -> str:
    draw, replicates, ratios = SUITES[suite]
    ratios = [ratio for ratio in ratios if ratio[0] in options.methods]
    methods = [name for name in METHODS if any(name in ratio for ratio in ratios)]
    banded = [top for top, _ in ratios if options.bands and (suite == "kinds" or top == "fit_curve")]
    covers = [f"{name} {what}" for name in banded for what in ("band", "interval")]
    results = {}
    for curve, drawn in groupby(draw(options.half, options.replicates or replicates), attrgetter("curve")):
        if options.only in curve:
            samples, setups = list(drawn), mgcv.setups_for(curve) if suite == "kinds" else ("ad",)
            rows = mgcv.errors(samples, setups, options.cache)
            for (row, sample), method in product(zip(rows, samples, strict=True), methods):
                row.update(measure(sample, method, method in banded))
            results[curve] = by_setting(samples, rows, setups)
    groups = dict(results)
    if suite == "plain":
        groups["**all but the steps**"] = [
            cell for curve, cells in results.items() if not curve.startswith("steps") for cell in cells
        ]
    groups["**all**"] = [cell for cells in results.values() for cell in cells]
    return table(
        ["Case", *(" / ".join(ratio) for ratio in ratios), *covers],
        ([label, *summary(cells, ratios, covers)] for label, cells in groups.items() if cells),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--half", choices=curves.HALVES, default="report")
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--only", default="", help="run the cases whose names hold this text")
    parser.add_argument("--replicates", type=int, help="samples of each case and setting")
    parser.add_argument("--bands", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep mgcv's fits between runs")
    options = parser.parse_args()
    if options.replicates is not None and options.replicates < 1:
        parser.error("--replicates must be at least 1")
    if not (version := r_version("mgcv")):
        parser.error("Rscript must be on the PATH, with the packages mgcv and jsonlite")
    for suite in options.suites:
        print(f"Suite {suite}, {options.half} half; mgcv {version}.\n\n{report(suite, options)}\n")


if __name__ == "__main__":
    main()
