import math

import numpy as np
import pytest

from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.axes import Axis


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (text.number(2.71e-7), "2.71×10⁻⁷"),
        (text.number(0.99996), "1.00"),
        (text.number(-74774.9), "−74\u202f775"),
        (text.number(math.nan), "–"),
        (text.fixed(-0.0001), "0.000"),
        (text.percent(0.99999), "> 99.99%"),
        (text.percent(1e-9), "< 0.01%"),
        (text.percent(1), "100%"),
    ],
)
def test_numbers_on_screen(shown, expected):
    assert shown == expected


@pytest.mark.parametrize("seed", range(40))
def test_an_axis_holds_its_values_with_distinct_ticks(seed):
    rng = np.random.default_rng(seed)
    spread = 10.0 ** rng.integers(-9, 9)
    values = spread * (rng.normal(size=5) + rng.choice([0, 1e3, -1e7]))
    axis = Axis(rng.choice(["left", "bottom"]), "", log=False, visible=True)
    axis.cover(values, snap=bool(seed % 2))
    low, high = axis.limits
    labels = list(axis.widget.tick_labels.values())
    assert low <= values.min() < values.max() <= high
    assert 2 <= len(set(labels)) == len(labels) <= 9
