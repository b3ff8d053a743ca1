"""Made-up files, laid out as climate services, statistics offices and instruments lay theirs out."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets import InputError
from fdawidgets.datasets import AmbiguousInputError, read_curves, read_points

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
YEARS = np.arange(1991, 1999)
NOISE = np.random.default_rng(0).normal(0, 0.6, (8, 12))
CLIMATE = (9 - 8 * np.cos(np.arange(12) / 2) + NOISE).round(1)
GROWTH = (0.08 + 1 / (1 + np.exp(4 - np.arange(12) * np.linspace(0.6, 1, 8)[:, None]))).round(3)
WELLS = [f"{row}{column}" for row in "AB" for column in range(1, 5)]
TOWNS = ["Alba", "Brill", "Cove", "Dale", "Elm Hill", "Fen", "Glen", "Holt"]
CLOCKS = [f"{half // 2}:{half % 2 * 30:02}:00" for half in range(12)]
WAVES = np.arange(400, 460, 5)


def lines(*rows, sep=",", width=0):
    """Return a line for each row: a text as it is, and a list as cells."""
    return "".join(
        (row if isinstance(row, str) else sep.join(f"{cell!s:>{width}}" for cell in row)) + "\n"
        for row in rows
    )


def beside(keys, values, *after):
    return [[*np.atleast_1d(key), *row, *after] for key, row in zip(keys, values, strict=True)]


def holed(values, mark):
    """Return the values with `mark` in the last three cells, and with gaps there."""
    cells, gaps = values.astype(object), values.copy()
    cells[-1, -3:], gaps[-1, -3:] = mark, np.nan
    return cells, gaps


def long(names, places, values):
    return [
        [*np.atleast_1d(name), place, value]
        for name, row in zip(names, values, strict=True)
        for place, value in zip(places, row, strict=True)
    ]


GAPPED = holed(CLIMATE, "")[1]
BY_YEAR = beside(YEARS, CLIMATE)
SPACED = {"sep": " ", "width": 6}
KINETIC = beside(CLOCKS, GROWTH.T)
CURVES = {
    "a range of years above, the code and notes below": (
        lines(
            [1991, 1998],
            *beside(YEARS, holed(CLIMATE, -99.99)[0]),
            "  -99.99",
            " Index 3.4 from 1991",
            **SPACED,
        ),
        GAPPED,
    ),
    "a header without its corner, under prose": (
        lines("Mean temperature, 1991 to 1998", "See part 2", "", ["", *MONTHS], *BY_YEAR, **SPACED),
        CLIMATE,
    ),
    "pages with the header again, and a footnote with numbers": (
        lines(
            "Index in 0.1 C",
            "",
            ["Year", *MONTHS],
            *BY_YEAR[:4],
            "",
            ["Year", *MONTHS],
            *BY_YEAR[4:],
            "",
            "Divide by 10 to get degrees",
            "Example: 40 means 4.0",
            **SPACED,
        ),
        CLIMATE,
    ),
    "a year not yet over": (lines(["YR", *MONTHS], *BY_YEAR[:-1], BY_YEAR[-1][:-3], **SPACED), GAPPED),
    "holes in lined-up columns": (
        lines(["year", *MONTHS, "ann"], *beside(YEARS, holed(CLIMATE, "")[0], 9.5), **SPACED),
        GAPPED,
    ),
    "numbered months": (lines(["Year", *range(1, 13)], *BY_YEAR), CLIMATE),
    "coded months": (lines(["YEAR", *(f"M{month:02}" for month in range(1, 13))], *BY_YEAR), CLIMATE),
    "initials of months": (lines(["Year", *"JFMAMJJASOND"], *BY_YEAR), CLIMATE),
    "a block of settings, and a parameter in each row": (
        lines(
            "-BEGIN HEADER-",
            "Location: Latitude 40.1 Longitude -3.5",
            "Missing: -999",
            "-END HEADER-",
            ["PARAMETER", "YEAR", *MONTHS, "ANN"],
            *beside([["T2M", year] for year in YEARS], holed(CLIMATE, -999.0)[0], 9.1),
        ),
        GAPPED,
    ),
    "a letter for missing, and summaries below": (
        lines(
            ["Year", *MONTHS],
            *beside(YEARS, holed(CLIMATE, "M")[0]),
            ["Mean", *CLIMATE.mean(axis=0)],
            ["Max", *np.nanmax(GAPPED, axis=0)],
            ["Min", *np.nanmin(GAPPED, axis=0)],
        ),
        GAPPED,
    ),
    "a small code, repeated": (lines(*beside(YEARS, holed(GROWTH, -9.9)[0]), **SPACED), holed(GROWTH, "")[1]),
    "rising codes before the names": (
        lines(["Cód.", "Town", *range(2001, 2013)], *beside(list(enumerate(TOWNS, 1100015)), CLIMATE)),
        CLIMATE,
    ),
    "a time for each run": (
        lines(
            [f"Run {run}: {name}" for run in range(1, 9) for name in ("Time (s)", "Level (m)")],
            *([cell for value in row for cell in (at / 2, value)] for at, row in enumerate(GROWTH.T)),
        ),
        GROWTH,
    ),
    "a run cut short that began after time zero": (
        lines(["Time", *WELLS], *beside(CLOCKS[1:], GROWTH.T[1:]), *[["0:00:00", *[""] * 8]] * 3),
        GROWTH[:, 1:],
    ),
    "a positive code": (lines(["YEAR", *MONTHS], *beside(YEARS, holed(CLIMATE, "999.90")[0])), GAPPED),
    "a source and a date above, codes beside, and a comma at the end": (
        lines(
            '"Data Source","Indicators",',
            "",
            '"Last Updated Date","2024-03-28",',
            "",
            ["Country Name", "Country Code", "Indicator Name", *range(2001, 2013), ""],
            *beside([[town, town[:3].upper(), "Rate"] for town in TOWNS], CLIMATE, ""),
        ),
        CLIMATE,
    ),
    "flags and colons": (
        lines(
            ["unit,geo\\time", *(f"{year} " for year in range(2001, 2013))],
            *beside(
                [f"PC,{town}" for town in TOWNS],
                [
                    [cell if cell == ": c" else f"{cell} {'p' * (at > 8)}" for at, cell in enumerate(row)]
                    for row in holed(CLIMATE, ": c")[0]
                ],
            ),
            sep="\t",
        ),
        GAPPED,
    ),
    "a group row above the years, and numbered notes below": (
        lines(
            "Table 3;",
            ";Rate",
            ["Town", *range(2001, 2013)],
            *beside(TOWNS, holed(CLIMATE, "..")[0]),
            "",
            "Notes:",
            "1;Provisional",
            "2;Revised in 2012",
            "Updated:;2024-02-01",
            sep=";",
        ),
        GAPPED,
    ),
    "long, with codes and notes": (
        lines(
            ["Code", "Entity", "Year", "Rate"],
            *long(
                [[f"0{at}1", town] for at, town in enumerate(TOWNS)],
                range(2001, 2013),
                holed(CLIMATE, "X")[0],
            ),
            "Source: the census of 2012",
            "",
            "Symbol,Meaning",
            "X,Withheld",
            "0,Rounded to zero",
        ),
        GAPPED,
    ),
    "long, by town and sex": (
        lines(
            ["town", "sex", "age", "rate"],
            *long([[t, s] for t in TOWNS[:4] for s in "FM"], range(12), CLIMATE),
        ),
        CLIMATE,
    ),
    "settings, a run cut short, and results": (
        lines(
            "Software Version\t3.11",
            "Date\t1/15/2024",
            "Time\t10:02:11 AM",
            "Read\t600\t1",
            "",
            "600",
            "",
            ["Time", *WELLS],
            *KINETIC,
            *[["0:00:00", *[""] * 8]] * 3,
            "",
            "End of run",
            sep="\t",
        ),
        GROWTH,
    ),
    "wells in rows under cycles and times": (
        lines(
            "Wavelength,600,nm",
            "Flashes,25",
            "",
            ["Cycle Nr.", *range(1, 13)],
            ["Time [s]", *(np.arange(12) * 600.1).round(1)],
            *beside(WELLS, GROWTH),
            "",
            "End Time:,2024-01-15 12:00:00",
        ),
        GROWTH,
    ),
    "one label over all readings, and their times under it": (
        lines(
            ["Well", "Content", *["Raw Data (600)"] * 12],
            ["", "Time [min]", *range(0, 120, 10)],
            *beside([[well, "X"] for well in WELLS], GROWTH),
        ),
        GROWTH,
    ),
    "a plate of results below the readings": (
        lines(
            ["Time", *WELLS],
            *KINETIC,
            "",
            "Results",
            ["", 1, 2],
            ["A", 1.2, 1.3, "Max V"],
            ["", 0.9, 0.8, "R2"],
        ),
        GROWTH,
    ),
    "cycles beside the times": (
        lines(["Cycle Nr.", "Time [s]", *WELLS], *beside([[at + 1, 600 * at] for at in range(12)], GROWTH.T)),
        GROWTH,
    ),
    "readings out of range": (
        lines(["Time", *WELLS], *beside(CLOCKS, holed(GROWTH, "OVRFLW")[0].T)),
        holed(GROWTH, "")[1],
    ),
    "most wells out of range at the end": (
        lines(["Time", *WELLS], *beside(CLOCKS, np.where(GROWTH.T > 1.03, "OVER", GROWTH.T))),
        np.where(GROWTH > 1.03, np.nan, GROWTH),
    ),
    "a plate between markers": (
        lines(
            "##BLOCKS= 1",
            "Plate:\tPlate1\t1.3\tTimeFormat\tKinetic\t12\t600",
            ["Time", *WELLS],
            *KINETIC,
            "",
            "~End",
            "Original Filename: run 4; Date Last Saved: 1/15/2024",
            sep="\t",
        ),
        GROWTH,
    ),
    "spectra, with each sample's settings below": (
        lines(
            ["Wavelength (nm)", *TOWNS],
            *beside(WAVES, GROWTH.T),
            "",
            "Alba",
            "Collection Time: 1/15/2024",
            "Start (nm),400",
            "Stop (nm),455",
            "Scan rate,600",
        ),
        GROWTH,
    ),
}

X, Y = WAVES, GROWTH[0]
PAIRS = beside(X, Y[:, None])
STAMPS = [f"2024-01-15 {hour:02}:00:00" for hour in range(12)]
POINTS = {
    "between markers": lines(
        "Data from run 4",
        "Integration Time (sec): 1.0E-1",
        "Number of Pixels: 12",
        ">>>>>Begin Spectral Data<<<<<",
        *PAIRS,
        ">>>>>End Spectral Data<<<<<",
        sep="\t",
    ),
    "keys and values above and below": lines(
        "TITLE,Run 4",
        "DATE,24/01/15",
        "FIRSTX,400",
        "LASTX,455",
        "NPOINTS,12",
        "XYDATA",
        *PAIRS,
        "",
        "[Comments]",
        "Sample name,oil",
        "Band width,2",
        "Scan speed,400",
    ),
    "labelled records": lines("##TITLE=oil", "##NPOINTS=12", "##XYDATA=(XY..XY)", *PAIRS, "##END=", sep=" "),
    "a decimal point above decimal commas": lines(
        "Version;1.5", "", "nm;A", *([x, f"{y:.3f}".replace(".", ",")] for x, y in PAIRS), sep=";"
    ),
    "a date and a time between spaces": lines("date time level", *beside(STAMPS, Y[:, None]), sep=" "),
    "units in a second comment": lines("#MM level", "#min m/s", *PAIRS, sep=" "),
    "dates among the settings": lines("Title,Rate", "Unit,%", "Released,17-01-2024", "Notes,", *PAIRS),
    "a space after each comma": lines("nm, level", *PAIRS, sep=", "),
    "a count above": lines("12", *PAIRS, sep=" "),
    "a logger's four lines of header": lines(
        '"TOA5","Mast","CR1000","1234","Std.32"',
        '"TIMESTAMP","RECORD","level"',
        '"TS","RN","m"',
        '"","","Avg"',
        *beside([[f'"{stamp}"', at] for at, stamp in enumerate(STAMPS)], Y[:, None]),
    ),
    "events among the readings": lines(
        '"Plot Title: 1077"',
        '"#","Date Time, GMT-05:00","level","Stopped"',
        *([at + 1, f"01/15/24 {at or 12:02}:00:00 AM", y, ""] for at, y in enumerate(Y)),
        "13,01/15/24 11:30:00 AM,,Logged",
    ),
    "a line of formats under the header": lines(
        "# gauge 7",
        "agency\tdatetime\tlevel",
        "5s\t20d\t14n",
        *beside([["XX", s] for s in STAMPS], Y[:, None]),
        sep="\t",
    ),
    "a restart in the log": lines("ms,level", *PAIRS[:5], "Sensor restarted", *PAIRS[5:], "460,ovf"),
    "channel settings in two columns": lines(
        "Channels\t1",
        "Samples\t12\t12",
        "X0\t0.0\t0.0",
        "Delta_X\t5\t5",
        "***End_of_Header***",
        "X_Value\tlevel",
        *PAIRS,
        sep="\t",
    ),
}


@pytest.mark.parametrize("kind", CURVES)
def test_curves_as_they_are_published(kind):
    content, values = CURVES[kind]
    data = read_curves(io.StringIO(content))
    assert_array_equal(data.values, values)
    assert len(set(data.names)) == len(values)


@pytest.mark.parametrize("kind", POINTS)
def test_points_as_instruments_write_them(kind):
    data = read_points(io.StringIO(POINTS[kind]), y="level" if "level" in POINTS[kind] else None)
    assert_array_equal(data.y, Y)
    assert_allclose((data.x - data.x[0]) / np.ptp(data.x), np.linspace(0, 1, 12))


FIRST, SECOND = beside(WELLS, GROWTH), beside(WELLS, 1000 * GROWTH + 1)


@pytest.mark.parametrize(
    "rows",
    [
        [["Time", *WELLS], *KINETIC, ["Time", *WELLS], *beside(CLOCKS, CLIMATE.T)],
        [["Time", *WELLS], *KINETIC, "", ["Time", *TOWNS], *beside(CLOCKS, CLIMATE.T)],
        ["OD", ["Well", *range(12)], *FIRST, "", "GFP", ["Well", *range(12)], *SECOND],
        [["", *range(12)], *FIRST, "", ["", *range(12)], *SECOND],
        [["Sample", *range(12)], *FIRST, ["Sample", *range(5, 17)], *SECOND],
        [["Town", *range(2001, 2013)], "Men", *FIRST, "Women", *SECOND],
    ],
)
def test_two_tables_make_a_question(rows):
    file = io.StringIO(lines(*rows))
    with pytest.raises(AmbiguousInputError, match="table=") as caught:
        read_curves(file)
    first, second = (read_curves(file, table=title) for title in caught.value.choices)
    assert_array_equal(first.values, GROWTH)
    assert second.values.shape == GROWTH.shape and second.values.max() > 10
    assert np.ptp(second.grid) == np.ptp(first.grid) and "no part of the table" in first.notices[0]


@pytest.mark.parametrize(
    ("name", "options", "shape", "told"),
    [
        ("asterisks.csv", {"response": ""}, (6, 12), "(3): '***'"),
        ("range_line.data", {"layout": "rows"}, (7, 12), "1, 9, 10, 11"),
        ("year_rows.txt", {}, (16, 12), "No grid"),
        ("months.csv", {}, (5, 12), ""),
        (
            "two_keys.tsv",
            {"curve": ["strain", "replicate"], "argument": "time", "value": "value"},
            (6, 5),
            "",
        ),
        ("two_keys.tsv", {}, (6, 5), "'strain', 'replicate'"),
        ("repeat.csv", {}, (4, 5), "averaged"),
        (
            "open_age.txt",
            {"layout": "long", "curve": "Year", "argument": "Age", "value": "Rate"},
            (3, 9),
            "'8+'",
        ),
        ("blocks.csv", {"table": "OD 600"}, (4, 10), "no part of the table"),
        ("temperature.csv", {}, (5, 14), "another quantity: 'T° 600'"),
        ("legend.csv", {}, (3, 6), "no part of the table"),
        ("code_response.csv", {}, (4, 6), "covariates: 'Cód.'"),
        ("names.csv", {}, (10, 6), ""),
    ],
)
def test_sample_curves(inputs, name, options, shape, told):
    data = read_curves(inputs / "downloads" / name, **options)
    assert (data.values.shape, len(set(data.names)), data.y) == (shape, shape[0], None)
    assert told in " ".join(data.notices)
    assert_array_equal(read_curves(data.origin.source, **data.origin.understood).values, data.values)


def test_sample_values(inputs):
    folder = inputs / "downloads"
    ranged = read_curves(folder / "range_line.data")
    assert (ranged.names[0], ranged.names[-1], ranged.values[0, 0]) == ("1991", "1997", 6.63)
    assert read_curves(folder / "repeat.csv").values[0, -1] == pytest.approx(5.4)
    assert read_curves(folder / "names.csv").names[:2] == ("Arvo", "Belmar East")
    assert_array_equal(read_curves(folder / "months.csv").grid, range(1, 13))
    commented = read_points(folder / "comment_header.txt", x=2, y=3)
    assert (len(commented.y), commented.y[0]) == (12, 31.29)
    assert_allclose(read_points(folder / "quoted_heading.txt").x, np.arange(15) / 5)


def test_a_code_is_missing_unless_the_keyword_says_otherwise(inputs):
    file = inputs / "downloads" / "code.txt"
    data = read_points(file)
    assert len(data.y) == 18 and data.y.min() > 50
    assert data.notices[0].arguments == ("missing",) and "=" not in data.notices[0]
    assert len(read_points(file, missing="").y) == 20
    assert len(read_points(file, missing=[-99.99, 53]).y) == 17


@pytest.mark.parametrize(
    "values", [[0.3, 12, 25, -9.9], [-90, -60, -40, -99], [1, 30, 400, 999], [1, 2, 3, 99]]
)
def test_a_plausible_number_is_no_code(values):
    assert read_points(io.StringIO(lines("x,y", *enumerate(values)))).y.tolist() == values


def test_many_words_among_numbers_make_a_question():
    file = io.StringIO(lines("x,y", *enumerate([*Y, *["<0.1"] * 4])))
    with pytest.raises(AmbiguousInputError, match=r"missing='<0\.1'"):
        read_points(file)
    assert_array_equal(read_points(file, missing="<0.1").y, Y)


def test_a_last_curve_named_like_a_summary():
    for last, count in [(CLIMATE[0] + 1, 9), (CLIMATE.std(axis=0, ddof=1).round(1), 8)]:
        file = io.StringIO(lines(["state", *MONTHS], *beside(TOWNS, CLIMATE), ["SD", *last]))
        assert len(read_curves(file).names) == count


@pytest.mark.parametrize(
    ("dates", "days", "start"),
    [
        (["Nov-21", "Dec-21", "Jan-22"], [0, 30, 61], "2021-11-01"),
        (["30-Dec", "31-Dec", "02-Jan"], [0, 1, 3], "30-Dec"),
        (["28-Feb", "29-Feb", "01-Mar"], [0, 1, 2], "28-Feb"),
        (["2020 JAN", "2020 FEB", "2020 MAR"], [0, 31, 60], "2020-01-01"),
        ([f"1/15/{year}" for year in range(66, 71)], [0, 365, 730, 1096, 1461], "1966-01-15"),
        (["2020-Q3", "2020-Q4", "2021-Q1"], [0, 92, 184], "2020-07-01"),
        (["T1 2021", "T4 2020", "T3 2020"], [184, 92, 0], "2020-07-01"),
        (["2020M11", "2020M12", "2021M01"], [0, 30, 61], "2020-11-01"),
        (["1/15/99", "1/15/00", "1/15/01"], [0, 365, 731], "1999-01-15"),
    ],
)
def test_dates_as_spreadsheets_write_them(dates, days, start):
    data = read_points(io.StringIO(lines("period,y", *([date, 1] for date in dates))))
    assert data.x.tolist() == days and start in data.x_label


@pytest.mark.parametrize(
    ("places", "grid"),
    [
        (["2021Q1", "2020Q4", "2020Q3"], [0, 92, 184]),
        (["2021M01", "2020M12", "2020M11"], [0, 30, 61]),
        (["2021-W01", "2020-W53", "2020-W52"], [0, 7, 14]),
        (["2012/13", "2011/12", "2010/11"], [2010, 2011, 2012]),
        (["2010 [YR2010]", "2005 [YR2005]", "1990 [YR1990]"], [1990, 2005, 2010]),
    ],
)
def test_periods_with_the_latest_first_run_forwards(places, grid):
    data = read_curves(io.StringIO(lines(["geo", *places], *beside(TOWNS, CLIMATE[:, :3]))))
    assert data.grid.tolist() == grid
    assert_array_equal(data.values, CLIMATE[:, 2::-1])


def test_periods_are_names_where_something_else_gives_the_places(text):
    assert read_points(text("quarter,t,gdp / 2020Q1,1,5 / 2020Q2,2,4 / 2020Q3,3,6")).x.tolist() == [1, 2, 3]
    by_row = read_curves(text("quarter,1,2,5 / 2020Q1,1,5,2 / 2020Q2,2,4,3 / 2020Q3,3,6,1.5"))
    by_column = read_curves(text("day,2020Q1,2020Q2,2020Q3 / 1,1,2,3 / 2,5,4,6 / 5,2,3,1.5"))
    assert by_row.names == by_column.names == ("2020Q1", "2020Q2", "2020Q3")
    assert_array_equal(by_row.values, by_column.values)


def test_age_classes_are_placed_at_their_start():
    rows = long(TOWNS, ["0", "1-4", "5-9", "10-14", "15+"], GROWTH[:, :5])
    data = read_curves(io.StringIO(lines(["town", "age", "rate"], *rows)))
    assert data.grid.tolist() == [0, 1, 5, 10, 15] and "start of each range" in data.grid_label
    assert_array_equal(data.values, GROWTH[:, :5])


def test_days_without_a_year_are_no_ranges_and_a_quarter_may_be_missing(text):
    with pytest.raises(InputError, match="two columns"):
        read_points(text("date,rain / 01-15,2.5 / 01-16,3 / 02-15,1 / 02-16,4"))
    data = read_points(text("quarter,gdp / 2020 Q1,2.5 / NA,3 / 2020 Q3,1 / 2020 Q4,4"))
    assert data.x.tolist() == [0, 182, 274]


def test_a_replicate_names_curves_and_a_constant_does_not():
    keys = [[town, replicate] for town in TOWNS[:4] for replicate in (1, 2)]
    data = read_curves(io.StringIO(lines(["strain", "rep", *range(12)], *beside(keys, GROWTH))))
    assert (data.names[:2], data.y) == (("Alba 1", "Alba 2"), None)
    rows = long([[town, "TOT"] for town in TOWNS], range(12), GROWTH)
    data = read_curves(io.StringIO(lines(["LOCATION", "SUBJECT", "TIME", "Value"], *rows)))
    assert (list(data.names), list(data.covariates)) == (TOWNS, ["SUBJECT"])


@pytest.mark.parametrize(("above", "told"), [("Tank run", False), ("Operator,Bob", True), ("Run 4,12", True)])
def test_only_a_plain_title_is_left_out_in_silence(above, told):
    assert bool(read_points(io.StringIO(lines(above, "nm,level", *PAIRS))).notices) == told


def test_formulas_without_values_and_empty_columns_are_named(workbook, text):
    with pytest.raises(InputError, match="formulas have no stored values"):
        read_points(workbook(Data=[["x", "y"], *([row, f"=A{row}*2"] for row in range(2, 9))]))
    for name, row in [("value", "{0},{1},"), ("time", "{0},,{1}.5"), ("id", ",{1},{1}.5")]:
        rows = " / ".join(row.format(curve, time) for curve in "ab" for time in range(4))
        with pytest.raises(InputError, match=f"empty: '{name}'"):
            read_curves(text(f"id,time,value / {rows}"))
