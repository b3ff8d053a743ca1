import math

import pytest

from fdawidgets.widgets.kit import text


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
