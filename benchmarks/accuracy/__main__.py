"""Print the knot searches' error against the true curves, as Markdown."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.accuracy.curves import HALVES, SIZES, Sample, samples
from benchmarks.accuracy.mgcv import adaptive_fits
from fdawidgets import compute
from fdawidgets.core.checks import Floats

# Heading, numerator, denominator.
RATIOS = (
    ("final / fixed rule", "final", "fixed"),
    ("knots: final / fixed rule", "final knots", "fixed knots"),
    ("greedy / fixed rule", "greedy", "fixed"),
    ("final / mgcv", "final", "mgcv"),
    ("averaged / mgcv", "averaged", "mgcv"),
)


def measure(sample: Sample, peer: list[float] | None) -> dict[str, float]:
    """Return each method's mean squared error at the data's x, and the numbers of knots."""
    fixed, selection = compute.fit_spline(sample.x, sample.y), compute.select_knots(sample.x, sample.y)
    fitted: dict[str, Floats] = {
        "fixed": fixed.fitted,
        "final": selection.final.fitted,
        "greedy": compute.select_knots(sample.x, sample.y, "greedy").final.fitted,
        "averaged": selection.averaged.fitted,
    } | ({"mgcv": np.array(peer)} if peer else {})
    errors = {name: float(np.mean((values - sample.truth) ** 2)) for name, values in fitted.items()}
    return errors | {"fixed knots": len(fixed.knots), "final knots": len(selection.final.knots)}


def table_row(label: str, cells: list[list[dict[str, float]]]) -> str:
    """Return the geometric mean of each ratio over `cells`: the replicates of one curve and setting."""

    def level(name: str) -> float:
        # A cell in which no replicate kept a knot counts as one knot in all, not as log 0.
        return np.exp(np.mean([np.log(sum(figures[name] for figures in cell) or 1) for cell in cells]))

    ratios = [
        f"{level(top) / level(bottom):.2f}" if bottom in cells[0][0] else "missing"
        for _, top, bottom in RATIOS
    ]
    return f"| {label} | {' | '.join(ratios)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="report")
    parser.add_argument("--replicates", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep mgcv's fits between runs")
    options = parser.parse_args()
    if options.replicates < 1:
        parser.error("--replicates must be at least 1")

    drawn = list(samples(options.half, options.replicates))
    version, peers = adaptive_fits(drawn, options.cache) or ("is missing", [None] * len(drawn))
    cells = defaultdict(list)
    for sample, peer in zip(drawn, peers, strict=True):
        cells[sample.curve, sample.setting[0], sample.setting].append(measure(sample, peer))

    print(f"The {options.half} half, {len(drawn)} samples; mgcv {version}.\n")
    print(f"| Curves | {' | '.join(heading for heading, *_ in RATIOS)} |\n|---|{'---:|' * len(RATIOS)}")
    for curve in HALVES[options.half]:
        print(table_row(curve, [cell for key, cell in cells.items() if key[0] == curve]))
    for n in SIZES:
        print(table_row(f"all, n = {n}", [cell for key, cell in cells.items() if key[1] == n]))
    print(table_row("**all**", list(cells.values())))


if __name__ == "__main__":
    main()
