import numpy as np
import pytest

from fdawidgets import compute, datasets
from fdawidgets.charts.curves import plot_points, simplified


@pytest.mark.parametrize("kind", [compute.FourierBasis, compute.BSplineBasis, compute.IndicatorBasis])
@pytest.mark.parametrize("size", [5, 21, 65])
def test_a_simplified_cloud_stays_within_a_thousandth_of_its_height(kind, size):
    data = datasets.canadian_weather()
    curves = compute.smooth(data.values, data.grid, kind(size, data.domain))
    t = plot_points(curves.basis, 200)
    rows = curves(t)
    x, y = simplified(t, rows)
    gaps = np.flatnonzero(np.isnan(x))
    for row, start, gap in zip(rows, [0, *gaps[:-1] + 1], gaps, strict=True):
        assert (x[start], x[gap - 1]) == (t[0], t[-1])
        assert np.abs(np.interp(t, x[start:gap], y[start:gap]) - row).max() <= 1e-3 * np.ptp(rows)


def test_straight_curves_need_few_points():
    t = np.linspace(0, 1, 121)
    assert len(simplified(t, np.array([t, -t]))[0]) == 2 * (16 + 1)
