"""The sphere, splines and records, at their usual sizes and at the largest."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.scaling import inputs
from benchmarks.scaling.case import Case, at_a_million, given
from benchmarks.scaling.inputs import points
from fdawidgets import compute


def _knots(method: str, model: str = "final", degree: int = 3) -> Callable[..., object]:
    return lambda x, y: getattr(compute.select_knots(x, y, method, degree), model).fitted


def _caps(dimension: int) -> object:
    angle = 0.7
    return (
        compute.cap_fraction(dimension, angle),
        compute.miss_probability(dimension, angle, 500),
        compute.sample_size(dimension, angle),
        compute.distance_bound(angle),
    )


_sphere = Case(
    "`sample_sphere`, `target_angles`",
    2_000,
    "directions",
    given,
    lambda n: compute.target_angles(compute.sample_sphere(n, 7)),
)
_spline = Case("`fit_spline`, random x", 500, "points", points, lambda x, y: compute.fit_spline(x, y).fitted)
_band = Case(
    "`fit_spline` with its band, tied x",
    500,
    "points",
    partial(points, tied=True),
    lambda x, y: compute.fit_spline(x, y).band(),
)
_adaptive = Case("`select_knots`, adaptive", 500, "points", points, _knots("adaptive"))
_averaged = Case("`select_knots`, `.averaged`", 500, "points", points, _knots("adaptive", "averaged"))
_greedy = Case("`select_knots`, greedy", 500, "points", points, _knots("greedy"))
_waves = Case("`cut_waves`", 10_000, "points", inputs.record, compute.cut_waves)

USUAL = [
    Case(
        "`cap_fraction`, `miss_probability`, `sample_size`, `distance_bound`", 10, "dimensions", given, _caps
    ),
    Case(
        "`hit_probability`, `angle_density`",
        500,
        "values",
        given,
        lambda n: (
            compute.hit_probability(6, 0.4, np.arange(n)),
            compute.angle_density(6, np.linspace(0, 3, n)),
        ),
    ),
    _sphere,
    _spline,
    _band,
    Case(
        "`fit_spline`",
        30,
        "knots",
        lambda k: (*points(2_000), np.linspace(1910, 2000, k)),
        lambda *data: compute.fit_spline(*data).fitted,
    ),
    Case("`fixed_knots`", 500, "points", points, lambda x, _y: compute.fixed_knots(x)),
    _adaptive,
    Case(
        "`select_knots`, tied x, degree 1",
        500,
        "points",
        partial(points, tied=True),
        _knots("adaptive", degree=1),
    ),
    Case(
        "`select_knots`",
        50,
        "candidates",
        lambda count: (*points(500), count),
        lambda x, y, count: compute.select_knots(x, y, candidates=count).averaged,
    ),
    _averaged,
    _greedy,
    Case(
        "`steps_frame`, `stopping_step`",
        10,
        "steps",
        lambda count: (compute.select_knots(*points(200), "greedy", max_steps=count).steps,),
        lambda steps: (compute.steps_frame(steps), compute.stopping_step(steps)),
    ),
    Case(
        "`true_error`, `truly_best_lam`",
        500,
        "points",
        lambda n: (compute.fit_spline(*points(n)),),
        lambda fit: (compute.true_error(fit, np.sin), compute.truly_best_lam(fit, np.sin)),
    ),
    _waves,
]
LARGEST = at_a_million(_sphere, _spline, _band, _adaptive, _averaged, _greedy, _waves)
