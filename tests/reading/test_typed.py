"""DataFrames and arrays keep their types; curves keep what describes them."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets.datasets import Attempt, as_curves, as_points, read_curves, read_points

DAYS = pd.date_range("2024-01-01", periods=3, freq="2D")
WIDE = "site,kind,height,yield,1,2,3 / a,dry,5,1.5,1,2,4 / b,wet,6,,2,3,1 / c,,7,2.5,3,, / d,wet,8,3,1,1,2"


@pytest.mark.parametrize(
    ("column", "x"),
    [
        ([21000, 30000, 41000], [21000, 30000, 41000]),
        (pd.period_range("2024-01", periods=3, freq="M"), [0, 31, 60]),
        (pd.to_datetime([10**18, 10**18 + 100, 10**18 + 200]), np.arange(3) * 100 / 86400e9),
        (DAYS.tz_localize("Europe/Lisbon"), [0, 2, 4]),
        (DAYS.date, [0, 2, 4]),
        (pd.Categorical([3, 1, 2]), [3, 1, 2]),
    ],
)
def test_a_frames_types_are_kept(column, x):
    assert_allclose(read_points(pd.DataFrame({"data_size": column, "time taken": [3.0, 1, 2]})).x, x)


def test_dates_are_remembered(inputs, text):
    dated = "site,2024-01-01,2024-01-03,2024-01-05 / a,1,2,4 / b,2,3,1"
    long = pd.DataFrame({"id": list("aaabbb"), "day": [*DAYS, *DAYS], "value": [1, 2, 4, 2, 3, 1.5]})
    points = as_points(x=DAYS.to_numpy(), y=[1, 2, 3])
    for places in (
        points.x,
        as_points(x=points.x, y=points.y).x,
        read_curves(text(dated)).grid,
        read_curves(long).grid,
        read_curves(long.pivot(index="day", columns="id", values="value")).grid,
        as_curves(values=np.eye(3), grid=DAYS[::-1]).grid,
    ):
        assert (places.tolist(), places.start) == ([0, 2, 4], np.datetime64("2024-01-01"))
    assert read_points(inputs / "downloads" / "dates.csv").x.start == np.datetime64("2023-05-01")


def test_named_columns_are_not_swapped_and_a_frames_codes_stay():
    frame = pd.DataFrame({"y": [1, 2, 3, 4], "x": [5, 6, 7, -9999]})
    for data in (as_points(frame, "y", "x"), as_points(frame, y="x"), as_points(x=frame["y"], y=frame["x"])):
        assert_array_equal([data.x, data.y], frame.T)
        assert "kept as a number" in data.notices[0]


def test_further_columns_are_covariates_and_leave_with_their_curves(text):
    data = read_curves(text(WIDE), response="yield")
    assert data.names == ("a", "c", "d") and "'kind', 'height'" in data.notices[0]
    for copy in (data, pickle.loads(pickle.dumps(data))):
        assert {name: list(column) for name, column in copy.covariates.items()} == {
            "kind": ["dry", "", "wet"],
            "height": [5, 7, 8],
        }
    with pytest.raises(TypeError):
        data.covariates["more"] = [1, 2, 3]
    given = as_curves(np.eye(3), y=[1, None, 2], groups=list("abc"), covariates={"age": [4, 5, 6]})
    assert (list(given.covariates["group"]), list(given.covariates["age"])) == (["a", "c"], [4, 6])


def test_labels_as_the_response(text):
    in_columns = "time,a,b,c / kind,dry,wet,wet / 1,2,3,4.5 / 2,3,1,2 / 4,1,1,3"
    for data in (
        read_curves(text(WIDE), response="kind"),
        read_curves(text(in_columns), response="kind"),
        as_curves(np.eye(4), y=pd.Series(["dry", "wet", None, "wet"], dtype="category")),
    ):
        assert (data.classes, data.y.tolist()) == (("dry", "wet"), [0, 1, 1])
    assert replace(data, y=[0.5, 1, 2]).classes == ()
    assert read_curves(text(WIDE.replace("dry", "none")), response="kind").classes == ("none", "wet")


def test_a_changed_copy_has_no_origin(inputs):
    for data in (read_points(inputs / "points.csv"), read_curves(inputs / "curves.csv")):
        assert data.origin and replace(data, y=2 * data.y).origin is None


@pytest.mark.slow
def test_frames_of_statsmodels():
    from statsmodels import datasets

    for name, count in {"engel": 235, "sunspots": 309, "co2": 2225, "nile": 100}.items():
        assert len(as_points(getattr(datasets, name).load_pandas().data).x) == count
    fertility = as_curves(datasets.fertility.load_pandas().data)
    assert (fertility.names[0], fertility.grid[0], fertility.values[0, 0]) == ("Aruba", 1960, 4.82)


def test_an_attempt_offers_what_mends_it():
    first = Attempt(io.BytesIO(b"a;b;c\n1;2;1.500\n2;3;2.500\n"), points=True)
    assert first.data is None and "=" not in first.error.message
    assert (first.options["decimal"], first.options["y"]) == ((".", ","), ("a", "b", "c"))
    assert first.preview(1) == (["a", "b", "c"], [["1", "2", "1.500"]])
    second = first.choose(decimal=",")
    assert second.error.arguments == ("x", "y")
    third = second.choose(x="a", y="c")
    assert third.data.y.tolist() == [1500, 2500] and third.table is second.table
    assert third.choose(header=False).choices == {"decimal": ",", "header": False}
    assert first.choose(x="a", y="c").error.argument == "decimal"


def test_an_attempt_offers_tables_sheets_and_codes(inputs, workbook):
    blocks = Attempt(inputs / "downloads" / "blocks.csv", points=False)
    assert blocks.choose(table=blocks.options["table"][0]).data.values.shape == (4, 10)
    assert Attempt(inputs / "downloads" / "code.txt", points=True).options["missing"] == ("", "-99.99")
    book = Attempt(workbook(A=[[1, 2]] * 3, B=[["notes"]]), points=True, sheet="B")
    assert book.error and book.options["sheet"] == ("A", "B")
