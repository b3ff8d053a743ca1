"""A random table, written in a random dialect, must read back exactly."""

import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fdawidgets.datasets import read_curves, read_points

NAMES = [
    "São Paulo",
    "Ñuble",
    "O'Higgins",
    "Zürich, CH",
    'the "Hill"',
    "a;b",
    "Québec",
    "=A1",
    "Plot 7",
    "Évora",
]


def write(rows, rng, workbook):
    """Return an upload of `rows`, a header and its data, with the trimmings that `rng` picks."""

    def pick(*options):
        return options[rng.integers(len(options))]

    header, *body = rows
    if pick(0, 0, 1):
        header, body = ["", *header], [[number, *row] for number, row in enumerate(body, pick(0, 1))]
    if pick(0, 0, 1):
        body.insert(rng.integers(len(body)), pick([], [""] * len(header)))
    if pick(0, 0, 1):
        body.insert(0, ["(m)" if name != "" else "" for name in header])
    titles = pick([], [["Field trial, 2024"], []], [["# logger 7"]], [["Operator", "Ana"], ["Rate", 100], []])
    rows = [*titles, header, *body, *pick([], [[], []], [["Source: our lab"]])]
    separator = pick(",", ";", "\t", "|", "xlsx")
    if separator == "xlsx":
        # A leading = would be stored as a formula.
        return workbook(Data=[[f" {cell}" if cell == "=A1" else cell for cell in row] for row in rows])
    mark, form = pick(".", ","), pick("{}", "{:.2f}", "{:.6E}")
    stream = io.StringIO()
    quoting, ending = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), pick("\n", "\r\n", "\r")
    csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(
        [form.format(cell).replace(".", mark) if isinstance(cell, float) else cell for cell in row]
        for row in rows
    )
    return io.BytesIO(stream.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))


@pytest.mark.parametrize("seed", range(100))
def test_points(seed, workbook):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(0, 10.0 ** rng.integers(4), (2, rng.integers(4, 30))).round(2).tolist()
    data = read_points(write([["posición", "altura média"], *zip(x, y, strict=True)], rng, workbook))
    assert_array_equal([data.x, data.y], [x, y])
    assert data.x_label.startswith("posición") and data.y_label.startswith("altura média")


@pytest.mark.parametrize("seed", range(150))
def test_curves(seed, workbook):
    rng = np.random.default_rng(seed)
    names = rng.permutation(NAMES)[: rng.integers(3, 10)].tolist()
    grid = np.cumsum(rng.integers(1, 9, rng.integers(4, 15))) / 4
    values = rng.normal(0, 10.0 ** rng.integers(4), (len(names), len(grid))).round(2)
    values[rng.integers(len(names)), rng.integers(len(grid))] = np.nan
    y = rng.normal(50, 9, len(names)).round(2).tolist()
    step = rng.choice([1, -1])
    places = grid[::step].tolist()
    cells = [["" if np.isnan(value) else value for value in row] for row in values[:, ::step].tolist()]
    curves = list(zip(names, y, cells, strict=True))
    rows = [
        [["site", "Yield", *places], *([name, answer, *row] for name, answer, row in curves)],
        [["time", *names], ["Yield", *y], *zip(places, *cells, strict=True)],
        [
            ["site", "time", "level", "Yield"],
            *(
                [name, *pair, answer]
                for name, answer, row in curves
                for pair in zip(places, row, strict=True)
            ),
        ],
    ][seed % 3]
    data = read_curves(write(rows, rng, workbook), response="yield")
    assert_array_equal(data.values, values)
    assert_array_equal(data.grid, grid)
    assert_array_equal(data.y, y)
    assert data.names == tuple(names)
