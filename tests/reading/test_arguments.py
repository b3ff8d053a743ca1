import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fdawidgets import InputError
from fdawidgets.datasets import as_curves, as_points, growth, mcycle

X, Y = [3, 1, 2], [4, 6, 5]
VALUES = [[1, 3, 2], [6, 4, 5]]


@pytest.mark.parametrize(
    "given",
    [
        {"x": X, "y": Y},
        {"x": np.array(X)[:, None], "y": tuple(Y)},
        {"x": pd.Series(X, index=[2, 0, 1], name="a"), "y": pd.Series(Y, name="a")},
        {"x": [*X, None], "y": [*Y, 1]},
        {"x": [*X, 9], "y": pd.Series([*Y, None], dtype="Int64")},
        {"x": np.ma.array([*X, 9], mask=[0, 0, 0, 1]), "y": [*Y, 1]},
        {"data": np.column_stack([X, Y])},
        {"data": pd.Series(Y, index=X)},
        {"data": {"a": X, "b": Y}},
        {"data": pd.DataFrame({"c": Y, "b": 0, "a": X}), "x": "A", "y": "c"},
    ],
)
def test_ways_to_give_points(given):
    data = as_points(**given)
    assert_array_equal([data.x, data.y], [X, Y])


def test_series_lend_their_names_and_dates():
    data = as_points(
        x=pd.Series(pd.date_range("2024-01-01", periods=3), name="day"), y=pd.Series([1, None, 2], name="h")
    )
    assert (data.x.tolist(), data.x_label, data.y_label) == ([0, 2], "day (days since 2024-01-01)", "h")
    assert data.notices == ("Rows left out for a missing value (1): 1.",)
    assert data.origin is None


@pytest.mark.parametrize(
    "given",
    [
        {"values": VALUES, "grid": [1, 2, 3], "y": [7, 8]},
        {"data": np.array(VALUES), "y": pd.Series([7, 8], index=[1, 0])},
        {"values": np.fliplr(VALUES), "grid": [3, 2, 1], "y": [[7], [8]]},
        {"values": [*VALUES, [0, 0, 0]], "y": [7, 8, None]},
        {"values": pd.DataFrame(VALUES, columns=[1, 2, 3]), "y": [7, 8]},
        {"values": pd.DataFrame(VALUES), "grid": [1, 2, 3], "y": [7, 8]},
        {"data": pd.DataFrame(VALUES, columns=[1, 2, 3]).assign(fat=[7, 8], salt=0.5), "y": "fat"},
    ],
)
def test_ways_to_give_curves(given):
    data = as_curves(**given)
    assert (data.values.tolist(), data.grid.tolist(), data.y.tolist()) == (VALUES, [1, 2, 3], [7, 8])


def test_data_objects_and_paths(inputs):
    assert as_points(mcycle()) is mcycle()
    assert as_curves(growth()) is growth()
    assert as_curves(growth(), y=np.arange(93)).names == growth().names
    assert as_curves(str(inputs / "curves.csv"), y="yield").y[0] == 10.5


@pytest.mark.parametrize(
    ("convert", "given", "cause"),
    [
        (as_points, {"x": X}, "two arrays"),
        (as_points, {"x": X, "y": [1, 2]}, "pair up"),
        (as_points, {"x": [], "y": []}, "empty"),
        (as_points, {"x": X, "y": [1, np.inf, 2]}, r"y\[1\] is inf"),
        (as_points, {"x": X, "y": ["a", "b", "c"]}, "'a'"),
        (as_points, {"x": X, "y": [None] * 3}, "No row"),
        (as_points, {"data": growth()}, "Give points"),
        (as_curves, {"data": mcycle()}, "Give curves"),
        (as_curves, {"values": [[1, 2], [3]]}, "real numbers"),
        (as_curves, {"values": VALUES, "grid": [1, 2]}, "shape"),
        (as_curves, {"values": VALUES, "grid": [1, 2, 1]}, "more than once"),
        (as_curves, {"values": VALUES, "y": [1]}, "1 values for 2 curves"),
    ],
)
def test_bad_arguments(convert, given, cause):
    with pytest.raises(InputError, match=cause):
        convert(**given)
