"""Seeded inputs of any size, irregular in the ways that real ones are."""

import io

import numpy as np
import pandas as pd

from fdawidgets import compute
from fdawidgets.core.checks import Floats

DOMAIN = (3.0, 40.0)


def points(n: int, *, tied: bool = False) -> tuple[Floats, Floats]:
    """Return skewed random x in no order, perhaps rounded into ties, and a noisy chirp with a jump."""
    rng = np.random.default_rng(n)
    x = 1900 + 120 * rng.beta(2, 3, n)
    x = x.round() if tied else x
    return x, np.sin((x - 1900) ** 2 / 600) + (x > 1961.3) + rng.normal(0, 0.3, n)


def measured(count: int, length: int, *, gaps: float = 0) -> tuple[Floats, Floats, Floats]:
    """Return (count, length) noisy values with that share missing, their uneven grid, and a response."""
    rng = np.random.default_rng([count, length])
    grid = np.interp(np.linspace(0, 1, length) ** 1.5, (0, 1), DOMAIN)
    weights = rng.normal(size=(count, 30)) / np.arange(1, 31)
    values = rng.normal(0, 0.1, (count, length))
    values += weights @ np.cos(np.arange(30)[:, None] * grid / 9)
    if gaps:
        values[rng.random(values.shape) < gaps] = np.nan
    return values, grid, weights[:, 1] - 3 * weights[:, 4] + rng.normal(0, 0.3, count)


def smoothed(count: int, size: int = 25, length: int = 100) -> tuple[compute.SmoothedCurves, Floats]:
    values, grid, y = measured(count, length)
    return compute.smooth(values, grid, compute.BSplineBasis(size, DOMAIN)), y


def record(n: int) -> tuple[Floats, Floats]:
    """Return a wavy elevation record and its slightly irregular times."""
    rng = np.random.default_rng(n)
    elevation = np.convolve(rng.normal(size=n), np.sin(np.arange(30) / 1.6), "same")
    return elevation, np.cumsum(rng.uniform(0.7, 0.9, n))


def point_frame(n: int, *, dates: bool = False) -> pd.DataFrame:
    x, y = points(n)
    return pd.DataFrame({"time": pd.date_range("1950", periods=n, freq="37min") if dates else x, "height": y})


def curve_frame(count: int, length: int = 100, layout: str = "rows") -> pd.DataFrame:
    values, grid, _y = measured(count, length, gaps=0.02)
    names = pd.Index([f"site {row}" for row in range(count)], name="site")
    frame = pd.DataFrame(values, names, pd.Index(grid.round(4), name="time"))
    if layout == "long":
        return frame.melt(ignore_index=False).dropna().reset_index()
    return (frame.T if layout == "columns" else frame).reset_index()


def csv(frame: pd.DataFrame, *, decimals: int = 4, comma: bool = False) -> bytes:
    """Return a CSV file, with `comma` as saved where the decimal mark is a comma."""
    separator, mark = ";," if comma else ",."
    return (
        frame.round(dict.fromkeys(frame.select_dtypes("float"), decimals))
        .to_csv(index=False, sep=separator, decimal=mark)
        .encode()
    )


def workbook(frame: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    frame.to_excel(file, index=False)
    return file.getvalue()
