"""The SphereSampler's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdawidgets.core.frames import table
from fdawidgets.models.sphere import MOST_DIMENSIONS, SphereModel

if TYPE_CHECKING:
    from pandas import DataFrame


def code_lines(model: SphereModel) -> list[str]:
    both = ", both=True" if model.both else ""
    source = f", source={model.source!r}" if model.source != "normal" else ""
    return [
        f"dimension, angle, n = {model.dimension}, {model.angle!r}, {model.n}",
        f"points = compute.sample_sphere(n, dimension, seed={model.seed}{source})",
        f"hits = (compute.target_angles(points{both}) <= angle).sum()",
        f"fraction = compute.cap_fraction(dimension, angle{both})",
        f"miss = compute.miss_probability(dimension, angle, n{both})",
        f"needed_size = compute.sample_size(dimension, angle, miss=1 - {model.chance!r}{both})",
        f"talk_size = compute.sample_size(dimension, angle{both})",
    ]


def tables(model: SphereModel) -> dict[str, DataFrame]:
    result = model.result
    assert result.trials is not None
    points = table({f"c{i + 1}": column for i, column in enumerate(result.points.T)})
    coverage = {
        "n": result.counts,
        "exact": result.exact,
        "simulated": result.trials.share(result.counts),
    }
    return {
        "points": points.assign(angle=result.angles, hit=result.angles <= model.angle),
        "coverage": table(coverage),
        "required": table({"dimension": range(2, MOST_DIMENSIONS + 1), "n": model.required}),
    }
