import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fdawidgets import InputError, datasets
from fdawidgets.datasets import AmbiguousInputError, curve_choices, read_curves, read_table

NAMES = ("North", "South", "East", "West", "Hill")
GRID = [1, 2, 3, 5, 8, 12]
YIELD = [10.5, 12, 9.25, 14, 11]
VALUES = [
    [2.3, 2.6, 2.8, 3, 2.5, 1.2],
    [4.3, 4.3, 4.2, 3.6, 2.3, 1.8],
    [5.2, 4.7, 4.2, 3.2, 2.4, 3.6],
    [4.6, 4, 3.6, 3.1, 3.9, 6.2],
    [4, 3.8, 3.9, 4.7, 6.8, 8.2],
]
SAMPLES = {
    "curves.csv": "rows",
    "curves_in_columns.csv": "columns",
    "curves_long.tsv": "long",
    "curves_r_headers.csv": "rows",
}


def assert_curves(data, values, grid, y=None):
    assert_array_equal(data.values, values)
    assert_array_equal(data.grid, grid)
    assert_array_equal(data.y, y)


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_files(inputs, name):
    data = read_curves(inputs / name, response="Yield")
    assert_curves(data, VALUES, GRID, YIELD)
    assert (data.names, data.y_label, data.notices) == (NAMES, "yield", ())
    assert data.origin.understood["layout"] == SAMPLES[name]
    assert_curves(read_curves(data.origin.source, **data.origin.understood), VALUES, GRID, YIELD)
    assert "yield" in curve_choices(read_table(inputs / name))["response"]


@pytest.mark.parametrize("name", SAMPLES)
def test_the_only_spare_number_is_the_response_unless_declined(inputs, name):
    data = read_curves(inputs / name)
    assert_curves(data, VALUES, GRID, YIELD)
    assert data.notices == ("'yield' is taken as the response.",)
    assert_curves(read_curves(inputs / name, response=""), VALUES, GRID)


def test_months(inputs):
    data = read_curves(inputs / "curves_months.csv", response="Chuva")
    assert data.names == NAMES
    assert_array_equal(data.grid, np.arange(1, 13))
    assert_array_equal(data.values[0], [22, 21.7, 21, 20, 19, 18.3, 18, 18.3, 19, 20, 21, 21.7])
    assert_array_equal(data.y, [1050, 1200, 925, 1400, 1100])


def test_hostile_names_stay_as_typed(inputs):
    data = read_curves(inputs / "curves_hostile_names.csv", response="yield")
    assert data.names == ("<b>North</b>", "=1+1", "O'Higgins", "$x$ & co", "@Hill")
    assert_curves(data, VALUES, GRID, YIELD)


A, B, C = "2.5,1,3,2", "4,6.5,5,1", "3,2,7,4.5"
ROWS = f"a,{A} / b,{B} / c,{C}"
COLUMNS = "1,2.5,4,3 / 2,1,6.5,2 / 4,3,5,7 / 8,2,1,4.5"
LONG = " / ".join(
    f"{name},{place},{value}"
    for name, row in zip("abc", (A, B, C), strict=True)
    for place, value in zip((1, 2, 4, 8), row.split(","), strict=True)
)
SMALL = [[2.5, 1, 3, 2], [4, 6.5, 5, 1], [3, 2, 7, 4.5]]


@pytest.mark.parametrize(
    "rows",
    [
        f"site,1,2,4,8 / {ROWS}",
        f"tank,1,2,4,8 / {ROWS}",
        f",1,2,4,8 / {ROWS}",
        f"Trial of 2024,,,, / Operator,Bob / ,,,, / site,1,2,4,8 / ,m,m,m,m / {ROWS}",
        f"Info,Level,Level,Level,Level / site,1,2,4,8 / {ROWS}",
        f"site,1 nm,2 nm,4 nm,8 nm / {ROWS}",
        f"site,1 (s),2,4,8 / {ROWS}",
        f"site,day-1,day-2,day-4,day-8 / {ROWS}",
        f"site,t_1,T_2,t_4,t_8 / {ROWS} / Total,9.5,9.5,15,7.5",
        f"site,Jan,Feb,Apr,Aug / {ROWS}",
        f"1,2,4,8 / {A} / {B} / {C}",
        f"X1,X2,X4,X8 / {A} / {B} / {C}",
        f",1,2,4,8 / 0,{A} / 1,{B} / 2,{C}",
        f"id,1,2,4,8 / 101,{A} / 102,{B} / 105,{C}",
        f"year,Jan,Feb,Apr,Aug / 1990,{A} / 1991,{B} / 1992,{C}",
        f",site,1,2,4,8 / 0,a,{A} / 1,b,{B} / 2,c,{C}",
        f"X1,X2,X4,X8 / {ROWS}",
        "site,8,4,2,1 / a,2,3,1,2.5 / b,1,5,6.5,4 / c,4.5,7,2,3",
        f"time,a,b,c / {COLUMNS}",
        f"dose,a,b,c / (mg),(m),(m),(m) / {COLUMNS}",
        f",a,b,c / {COLUMNS}",
        f"time,1,2,3 / {COLUMNS}",
        f"dose,S1,S2,S3 / {COLUMNS}",
        f"day,curve 1,curve 2,curve 3 / {COLUMNS}",
        COLUMNS,
        f"time,Jan,May,June / {COLUMNS}",
        "time,a,time,b,time,c / 1,2.5,1,4,1,3 / 2,1,2,6.5,2,2 / 4,3,4,5,4,7 / 8,2,8,1,8,4.5",
        f"group,1,2,4,8 / a,{A} / a,{B} / a,{C}",
        ",time,a,b,c / 0,8,2,1,4.5 / 1,4,3,5,7 / 2,2,1,6.5,2 / 3,1,2.5,4,3",
        "time,a,b,c,note / 1,2.5,4,3,ok / 2,1,6.5,2,ok / 4,3,5,7,ok / 8,2,1,4.5,late",
        "month,a,b,c / Jan,2.5,4,3 / Feb,1,6.5,2 / Apr,3,5,7 / Aug,2,1,4.5",
        f"site,time,value / {LONG}",
        f"tank,dose,level / {LONG}",
        LONG,
        "id,day,level / " + LONG.replace("a", "1").replace("b", "2").replace("c", "3"),
        "chick,time,weight / " + LONG.replace("a", "7").replace("b", "8").replace("c", "9"),
        "site,time,value / " + " / ".join(row[bool(n % 4) :] for n, row in enumerate(LONG.split(" / "))),
    ],
)
def test_forms_of_one_table(text, rows):
    assert_curves(read_curves(text(rows)), SMALL, [1, 2, 4, 8])


@pytest.mark.parametrize(
    ("header", "grid"),
    [
        ("X.1,X.0.5,X0,X0.5", [-1, -0.5, 0, 0.5]),
        ("-2,-1,0,1e1", [-2, -1, 0, 10]),
        ("2024-01-01,2024-01-02,2024-01-04,2024-02-01", [0, 1, 3, 31]),
        ("X2024.01.01,X2024.01.02,X2024.01.04,X2024.02.01", [0, 1, 3, 31]),
        ("0-5,5-10,10-15,15-20", [1, 2, 3, 4]),
        ("1st,2nd,3rd,5th", [1, 2, 3, 5]),
        ("Nov,Dec,Jan,Feb", [11, 12, 13, 14]),
        ("spring,summer,autumn,winter", [1, 2, 3, 4]),
    ],
)
def test_grids_from_headings(text, header, grid):
    assert_curves(read_curves(text(f"site,{header} / {ROWS}")), SMALL, grid)


def test_curves_without_a_header_get_positions_and_a_notice(text):
    for rows in (ROWS, f"{A} / {B} / {C}"):
        data = read_curves(text(rows))
        assert_curves(data, SMALL, [1, 2, 3, 4])
        assert "No grid was found" in data.notices[0]


def test_long_form_with_its_own_points_for_each_curve(text):
    rows = "sex,id,age,height,y / f,007,1,5, / f,007,3,6,1 / f,7,2,7,2 / f,7,3,8,2 / f,7,,9,2"
    rows += " / m,NA,4,1,3 / m,NA,1,0,3"
    data = read_curves(text(rows), response="y")
    gap = np.nan
    assert_curves(data, [[5, gap, 6, gap], [gap, 7, 8, gap], [0, gap, gap, 1]], [1, 2, 3, 4], [1, 2, 3])
    assert (data.names, data.grid_label, data.value_label) == (("007", "7", "NA"), "age", "height")
    assert data.notices == (
        "Rows left out for a missing value (1): 6.",
        "Kept beside the curves as covariates: 'sex'.",
    )


def test_gaps_stay_and_curves_without_response_or_values_go(text):
    data = read_curves(text("site,y,1,2,3 / a,1,5,,7 / b,,1,2,1 / c,3,NA,NA,NA / d,4,2,1,2"), response="y")
    assert_curves(data, [[5, np.nan, 7], [2, 1, 2]], [1, 2, 3], [1, 4])
    assert [notice[-2] for notice in data.notices] == ["c", "b"]


@pytest.mark.parametrize(
    ("rows", "settled", "shape"),
    [
        (f"tank,1,2,3 / {COLUMNS}", {"layout": "columns"}, (3, 4)),
        (f"tank,1,2,3 / {COLUMNS}", {"layout": "rows"}, (4, 3)),
        (f"V1,V2,V3,V4 / {COLUMNS} / 9,1,1,1", {"layout": "columns"}, (3, 5)),
        (f"a,b,c,d / {A} / {B} / {C}", {"layout": "rows"}, (3, 4)),
        ("a,1.5,2.25,3.7 / b,2,3.5,4 / c,1,4,4.5", {"header": False}, (3, 3)),
        ("a,1.5,2.25,3.7 / b,2,3.5,4 / c,1,4,4.5", {"header": True}, (2, 3)),
        ("id,t,u,v / a,1,2,3 / a,2,3,5 / b,1,4,4 / b,2,6,1", {"value": "v"}, (2, 2)),
    ],
)
def test_doubt_names_the_keyword_that_settles_it(text, rows, settled, shape):
    keyword = next(iter(settled))
    with pytest.raises(AmbiguousInputError, match=f"{keyword}=") as caught:
        read_curves(text(rows))
    assert caught.value.argument == keyword
    assert read_curves(text(rows), **settled).values.shape == shape


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("time,a,time,b / 0,1,0,2 / 1,2,2,3 / 2,1,4,1", "second grid"),
        (f"site,1,2,2,8 / {ROWS}", "point 2 more than once"),
        (f"site,1,2,four,8 / {ROWS}", "'four' stands among"),
        (f"site,30 min,1 h,2 h,3 h / {ROWS}", "mix several series or units"),
        (f"site,rain1,rain2,temp1,temp2 / {ROWS}", "mix several series or units"),
        (f"site,1,2,4,8 / {ROWS} / d,1,oops,3,4", "Row 5 has 'oops'"),
        (f"site,Jan,Feb,Mar,Apr / z,inf,1,2,3 / {ROWS}", "Row 2 has 'inf'"),
        (f"time,a,b,c / ca. 0,1,2,3 / {COLUMNS}", "Row 2 has 'ca. 0'"),
        (f"site,time,value / {LONG} / a,2,9", "Row 14 gives curve 'a' a second value at 2"),
        (f"site,time,value / {LONG} / A,3,9", "two spellings"),
    ],
)
def test_bad_files_are_refused_with_the_cause(text, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_curves(text(rows))


def test_a_response_must_be_steady_within_a_curve(text):
    with pytest.raises(InputError, match="changes within curve 'b'"):
        read_curves(text("id,t,value,y / a,1,2,3 / a,2,3,3 / b,1,4,4 / b,2,6,1"), response="y")


def test_frames_in_each_layout():
    wide = pd.DataFrame(VALUES, index=NAMES, columns=GRID)
    long = wide.rename_axis(index="site", columns="time").stack().rename("level")
    for frame in (wide, wide.T, wide.T.reset_index(names="time"), long.to_frame(), long.reset_index()):
        data = read_curves(frame)
        assert_curves(data, VALUES, GRID)
        assert data.names == NAMES
    assert_curves(read_curves(pd.DataFrame(VALUES)), VALUES, range(6))


@pytest.mark.parametrize("name", ["canadian_weather", "growth", "tecator", "gasoline"])
def test_real_data_reads_as_its_own_loader_has_it(name):
    data, bundled = read_curves(datasets.bundled.FILES / f"{name}.csv"), getattr(datasets, name)()
    assert_array_equal(data.values, bundled.values)
    assert_array_equal(data.grid, bundled.grid)
