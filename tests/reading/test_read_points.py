import io
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets import InputError
from fdawidgets.compute import watch_progress
from fdawidgets.datasets import AmbiguousInputError, read_points, read_table, sheet_names

TIME = np.arange(12) / 2
HEIGHT = np.array([2, 2.6, 3.1, 3.9, 4.2, 4, 3.4, 2.8, 2.5, 2.7, 3.3, 4.1])


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("points.csv", ("time", "height")),
        ("points_semicolon_cp1252.csv", ("duração", "altura média")),
        ("points_no_header.csv", ("x", "y")),
        ("points_units_utf16.txt", ("time (s)", "height (m)")),
    ],
)
def test_sample_files(inputs, name, labels):
    data = read_points(inputs / name)
    assert_array_equal([data.x, data.y], [TIME, HEIGHT])
    assert (data.x_label, data.y_label, data.title, data.notices) == (*labels, name, ())


def test_rows_with_gaps_are_left_out_and_named(inputs):
    data = read_points(inputs / "points_title_gaps.csv")
    assert_array_equal([data.x, data.y], np.delete([TIME, HEIGHT], [3, 7], axis=1))
    assert data.notices == ("Rows left out for a missing value (2): 8, 12.",)


def test_sample_dates(inputs):
    data = read_points(inputs / "points_dates.csv")
    assert_array_equal([data.x, data.y], [np.arange(12), HEIGHT])
    assert data.x_label == "date (days since 2024-03-10)"


@pytest.mark.parametrize(
    "rows",
    [
        "Operator,Bob / Rate,100 / time,height / 1,2.5 / 2,4 / 4,3",
        "sep=; / time;height / 1;2,5 / 2;4 / 4;3",
        "# made by a script / # time height / 1.0e+00 2.5e+00 / 2 4 / 4 3",
        "Tank run 4 of 9 / time (s)   height (m) /   1   2.5 /   2   4 /   4   3",
        "water time  water height / 1  2.5 / 2  4 / 4  3",
        '"time" "height" / "1" 1 2.5 / "2" 2 4 / "3" 4 3',
        '"time" "height" / "1" 1 2.5 / "2" 2 4.0 / "3" 4 3.0',
        "1 2,5 / 2 4 / 4 3",
        'time,height / 1,"2,5" / 2,4 / 4,3',
        ",time,height / 0,1,2.5 / 1,2,4 / 2,4,3",
        "Unnamed: 0,time,height / 7,1,2.5 / 3,2,4 / 9,4,3",
        "ID,time,height / 1,1,2.5 / 2,2,4 / 3,4,3",
        "1,1,2.5 / 2,2,4 / 3,4,3",
        ",0,1 / 0,1,2.5 / 1,2,4 / 2,4,3",
        ",height / 1,2.5 / 2,4 / 4,3",
        "time,2024 / 1,2.5 / 2,4 / 4,3",
        "height,time / 2.5,1 / 4,2 / 3,4",
        "z,y,x / 9,2.5,1 / 7,4,2 / 8,3,4",
        "who,time,height,note / a,1,2.5, / b,2,4,odd / c,4,3,",
        "time,height / fortnights,cubits / 1,2.5 / 2,4 / 4,3",
        "time,height / 1,2.5 / time,height / 2,4 / # pause / 4,3 / Mean,3.2 / Source: the lab",
        "| time | height | / |---|---| / | 1 | 2.5 | / | 2 | 4 | / | 4 | 3 |",
        "\ufefftime,height / 1,2.5, / 2,4, / 4,3,",
        "month,rain / Jan,2.5 / Feb,4 / Apr,3",
        "clock,height / 01:00,2.5 / 02:00,4 / 04:00,3",
    ],
)
def test_forms_of_one_table(text, rows):
    data = read_points(text(rows))
    assert_array_equal([data.x, data.y], [[1, 2, 4], [2.5, 4, 3]])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["1,234.5", "2,000", "7"], [1234.5, 2000, 7]),
        (["1 234,5", "2\u202f000", "−7"], [1234.5, 2000, -7]),
        (["1'234.5", "1,000,000", "+7"], [1234.5, 1e6, 7]),
        (["1,234", "0,125", "1,5E-3"], [1.234, 0.125, 0.0015]),
        (["1.234", "0.125", "5."], [1.234, 0.125, 5]),
    ],
)
def test_spellings_of_numbers(text, cells, expected):
    rows = " / ".join(f"{place};{cell}" for place, cell in enumerate(cells))
    assert_array_equal(read_points(text("a;b / " + rows)).y, expected)


@pytest.mark.parametrize(
    ("dates", "days"),
    [
        (["2024-02-28", "2024-03-01", "2024-03-01 12:00"], [0, 2, 2.5]),
        (["2024-03-31T00:00:00+01:00", "2024-03-31T13:00:00+02:00", "2024-04-01T23:00Z"], [0, 0.5, 2]),
        (["2/28/24", "3/1/24 6:00 PM", "3/2/24"], [0, 2.75, 3]),
        (["01.02.2024", "02.02.2024", "01.03.2024"], [0, 1, 29]),
        (["28-Feb-24", "1 de marzo de 2024", "March 2, 2024"], [0, 2, 3]),
        (["Jan 2024", "Feb 2024", "Mar 2024"], [0, 31, 60]),
        (["2024-01", "2024-02", "2024-03"], [0, 31, 60]),
        (["01/2024", "02/2024", "03/2024"], [0, 31, 60]),
        (["1650/01/31", "1650/02/01", "1650/02/03"], [0, 1, 3]),
        (["20240131", "20240201", "20240203"], [0, 1, 3]),
        (["45322", "45323", "45325.5"], [0, 1, 3.5]),
    ],
)
def test_dates_become_days(text, dates, days):
    assert_allclose(read_points(text("height;date / " + " / ".join(f"1;{date}" for date in dates))).x, days)


def test_times_run_on_past_midnight(text):
    assert read_points(text("t,h / 23:00,1 / 23:30,2 / 00:15,3")).x.tolist() == [23, 23.5, 24.25]


def test_a_first_row_of_gaps_is_no_units_row(text):
    assert read_points(text("x,y / NA,NA / 1,3 / 2,4")).notices == (
        "Rows left out for a missing value (1): 2.",
    )


def test_a_time_column_joins_its_date(text):
    rows = "date,time,level / 31/01/2024,18:00,1 / 01/02/2024,00:00,2 / 01/02/2024,12:00,3"
    assert_allclose(read_points(text(rows)).x, [0, 0.25, 0.75])


@pytest.mark.parametrize(
    ("rows", "settled", "x", "y"),
    [
        ("d,h / 01/02/2024,1 / 02/02/2024,2", {"dayfirst": True}, [0, 1], [1, 2]),
        ("d,h / 01/02/2024,1 / 02/02/2024,2", {"dayfirst": False}, [0, 31], [1, 2]),
        ("a;b / 1;1.234 / 2;2.500", {"decimal": ","}, [1, 2], [1234, 2500]),
        ("a\tb / 1\t1,234 / 2\t2,500", {"decimal": "."}, [1, 2], [1234, 2500]),
        ("a\tb / 1\t987 / 2\t1.050", {"decimal": ","}, [1, 2], [987, 1050]),
        ("a;b / 0,5;987 / 2;1,050", {"decimal": "."}, [0.5, 2], [987, 1050]),
        ("a;b / 1;500 / 2;1,000", {"decimal": "."}, [1, 2], [500, 1000]),
        ("d,h / 24-01-13,1 / 24-01-14,2", {"dayfirst": True}, [0, 365], [1, 2]),
        ("a,b,c / 1,2,3 / 4,6,5", {"x": "A", "y": 2}, [1, 4], [3, 5]),
    ],
)
def test_doubt_names_the_keyword_that_settles_it(text, rows, settled, x, y):
    keyword = next(iter(settled))
    with pytest.raises(AmbiguousInputError, match=f"{keyword}=") as caught:
        read_points(text(rows))
    assert caught.value.argument == keyword
    data = read_points(text(rows), **settled)
    assert_array_equal([data.x, data.y], [x, y])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "empty"),
        ("time,height", "no rows of numbers"),
        ("time / 1 / 2", "two columns"),
        ("time,height / 1,about 2 / 2,3 / 3,4", "Row 2 has 'about 2'"),
        ("1,about 2 / 2,3 / 3,4", "Row 1 has 'about 2'"),
        ("time,height / 1,2 / 2,inf / 3,4", "Row 3 has 'inf'"),
        ("time,height / 1,2 / 2,1_0", "Row 3 has '1_0'"),
        ("time,height / 1,2 / 2,10²", "Row 3 has '10²'"),
        ("time,share / 1,12% / 2,14%", "Row 2 has '12%'"),
        ("time,height / 1,2,5 / 2,3,5 / 3,4,1", "Row 2 has 3 cells where 2"),
        ('time,height,note / 1,2,a / 2,3,"b / 3,4,c / 4,5,d', "stray quotation mark"),
        ("a b c / 1 2 3 / 2 4 / 3 4 5", "Row 3 has 2 cells where 3"),
        ("d,h / 13/01/2024,1 / 01/14/2024,2", "another order"),
        ("d,h / 2024-01-01,1 / 2024-02-30,2", "'2024-02-30'"),
    ],
)
def test_bad_files_are_refused_with_the_cause(text, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_points(text(rows))


def test_columns_are_found_whatever_their_case_accents_and_unit(text):
    data = read_points(text("Duração (s),other,HEIGHT [m] / 1,0,2 / 3,0,4"), x="duracao", y="Height")
    assert (data.x_label, data.y_label, data.y.tolist()) == ("Duração (s)", "HEIGHT [m]", [2, 4])
    with pytest.raises(InputError, match="which has 'a', 'b'"):
        read_points(text("a,b / 1,2 / 3,4"), x="c")


def test_open_files_can_be_read_again(inputs):
    with (inputs / "points.csv").open() as as_text, (inputs / "points.csv").open("rb") as as_bytes:
        for file in (as_text, as_text, as_bytes, as_bytes):
            assert_array_equal(read_points(file).y, HEIGHT)


def test_unreadable_sources(tmp_path):
    for source, cause in [
        (tmp_path / "absent.csv", "cannot be read"),
        (3.5, "not float"),
        (io.BytesIO(b"PK\x03\x04 cut short"), "not a readable xlsx"),
        (io.BytesIO(b"\xd0\xcf\x11\xe0 old"), "Save it as xlsx"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_points(source)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
def test_accents_in_a_short_header(encoding):
    assert read_points(io.BytesIO("ÇÃO,señal\n1,2\n3,4\n".encode(encoding))).y_label == "señal"


def test_utf_16_without_its_mark_asks_for_the_encoding():
    with pytest.raises(AmbiguousInputError, match="encoding="):
        read_points(io.BytesIO("a,b\n1,2\n3,4\n".encode("utf-16-le")))


def test_a_named_encoding():
    file = io.BytesIO("время,высота\n1,2\n3,4\n".encode("cp1251"))
    assert read_points(file, encoding="cp1251").x_label == "время"
    with pytest.raises(InputError, match="encoding='utf-8'"):
        read_points(file, encoding="utf-8")


def test_workbooks(workbook):
    rows = [[], [None, "Run 4"], [None, "date", "height"]]
    rows += [
        [None, datetime(2024, 1, day), height]
        for day, height in [(1, 1.234), (2, "2.5"), (4, "#N/A"), (5, 3)]
    ]
    data = read_points(workbook(Notes=[["Read me"], ["Version", 2]], Data=rows))
    assert_array_equal([data.x, data.y], [[0, 1, 4], [1.234, 2.5, 3]])
    assert data.origin.understood["sheet"] == "Data"
    assert data.notices[0].endswith(": 6.")

    two = workbook(A=[[1, 2]] * 3, B=[[3, 4]] * 3)
    assert sheet_names(two) == ("A", "B")
    with pytest.raises(AmbiguousInputError, match=r"'A', 'B'\. Choose one with sheet="):
        read_points(two)
    assert read_points(two, sheet="b").y[0] == read_points(two, sheet=1).y[0] == 4


def test_frames():
    dated = pd.DataFrame(
        {"level": pd.array([1, None, 3], "Int64")}, index=pd.date_range("2024-01-01", periods=3)
    )
    assert_array_equal(read_points(dated).x, [0, 2])
    shuffled = pd.DataFrame({"a": [1.234, 2.0, np.nan], "b": ["5", "6,5", "7"]}, index=[9, 4, 6])
    data = read_points(shuffled)
    assert_array_equal([data.x, data.y], [[1.234, 2], [5, 6.5]])
    assert data.notices[0].endswith(": 6.")
    assert read_points(pd.DataFrame([[1, 2], [3, 4]], columns=[1, 0]), x=0).x.tolist() == [2, 4]


def test_the_origin_reads_the_same_data_again(tmp_path):
    path = tmp_path / "tank.csv"
    path.write_text("a;b;c\n1;2;1.500\n2;3;2.500\n")
    table = read_table(path, decimal=",")
    assert table.numeric_names == ("a", "b", "c")
    data = read_points(table, x="b", y="c")
    assert data.origin.arguments == {"x": "b", "y": "c", "decimal": ","}
    for arguments in (data.origin.arguments, data.origin.understood):
        assert read_points(data.origin.source, **arguments).y.tolist() == [1500, 2500]


@pytest.mark.parametrize(
    ("rows", "x", "unit"),
    [
        ("time (mm:ss),y / 00:30,1 / 05:00,2 / 25:15,3", [0.5, 5, 25.25], "(minutes)"),
        ("time,y / mm:ss,bpm / 58:30,1 / 59:30,2 / 00:30,3", [58.5, 59.5, 60.5], "(minutes)"),
        ("time,y / 0:00,1 / 20:00,2 / 1:00:30,3", [0, 20, 60.5], "(minutes)"),
        ("time,y / 00:01.5,1 / 01:30.0,2 / 02:00.0,3", [0.025, 1.5, 2], "(minutes)"),
        ("elapsed,y / 00:30,1 / 05:00,2 / 25:15,3", [0.5, 5, 25.25], "(hours, or minutes if mm:ss)"),
        ("time (hh:mm:ss),y / 00:30,1 / 05:00,2 / 05:00:36,3", [0.5, 5, 5.01], "(hours)"),
        ("time,y / 22:00,1 / 23:30,2 / 01:00,3", [22, 23.5, 25], "(hours)"),
        ("date,y / 202011,1 / 202012,2 / 202101,3", [0, 30, 61], "(days since 2020-11-01)"),
        ("month,y / 2020.10,1 / 2020.12,2 / 2021.01,3", [0, 61, 92], "(days since 2020-10-01)"),
        ("date,y / 2020.04,1 / 2020.12,2 / 2020.21,3", [2020.04, 2020.12, 2020.21], "date"),
    ],
)
def test_times_and_month_codes_get_their_own_unit(text, rows, x, unit):
    data = read_points(text(rows))
    assert_allclose(data.x, x)
    assert data.x_label.endswith(unit)


def test_a_workbooks_durations_run_past_a_day(workbook):
    rows = [["time", "y"], *([timedelta(hours=hours), 1] for hours in (12.5, 36, 48))]
    assert_allclose(read_points(workbook(data=rows)).x, [12.5, 36, 48])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("quarter,gdp,cpi / 2020 I,100,2.1 / 2020 II,91,1.5 / 2020 III,97,1.7", "'quarter' seems to be x"),
        ("quarter,gdp,cpi / 2020Q1,100,2.1 / 2020Q2,91,1.5 / 2020Q3,97,1.7", "with y='gdp'"),
        ("km,pace / 1,5:30 / 2,5:42 / 3,5:20", "'5:30' under 'pace'"),
    ],
)
def test_a_measurement_does_not_become_x_for_want_of_a_readable_column(text, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_points(text(rows))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_missing_byte_order_mark_is_noticed_under_a_long_title_in_another_script(encoding):
    content = ("Высота растений весной " * 9 + "\nt,y\n1,2\n3,4\n").encode(encoding)
    with pytest.raises(InputError, match="encoding="):
        read_points(io.BytesIO(content))
    assert_allclose(read_points(io.BytesIO(content), encoding=encoding).y, [2, 4])


def test_stray_nul_bytes_do_not_make_cells_alike(text):
    assert_allclose(read_points(text("t,y / \x00\x001,2 / 2,3 / \x00\x003,5")).x, [1, 2, 3])


def test_a_long_file_reports_progress_and_loses_no_row():
    shares = []
    with watch_progress(shares.append):
        data = read_points(io.StringIO("t,y\n" + "".join(f"{k},{k}.25\n" for k in range(90_000))))
    assert_allclose(data.y, data.x + 0.25, rtol=0)
    assert len(data.x) == 90_000
    assert any(0 < share < 1 for share in shares)


def test_a_cell_of_two_lines_is_refused_by_its_row():
    with pytest.raises(InputError, match="Row 3"):
        read_points(io.StringIO('t,y\n1,2.5\n2,"1,112\n12"\n3,4.5\n4,5.5\n'))
