import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

from fdawidgets import InputError
from fdawidgets.datasets import (
    MAX_FILE_BYTES,
    MAX_POINTS,
    MAX_UNPACKED_BYTES,
    as_curves,
    as_points,
    read_curves,
    read_points,
)


def test_a_file_too_large(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_points(path)


def test_a_workbook_that_unpacks_to_too_much(workbook):
    file = workbook(Data=[[1, 2]] * 3)
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/more.xml", "w") as member,
    ):
        for _ in range(MAX_UNPACKED_BYTES // 2**20):
            member.write(bytes(2**20))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_points(file)


def test_a_million_points_and_no_more():
    x = np.arange(MAX_POINTS + 1.0)
    assert len(as_points(x=x[1:], y=x[1:]).x) == MAX_POINTS
    with pytest.raises(InputError, match="1,000,000"):
        as_points(x=x, y=x)
    with pytest.raises(InputError, match="1,000,000"):
        read_points(io.StringIO("1,2\n" * (MAX_POINTS + 1)))


def test_too_many_curve_values():
    with pytest.raises(InputError, match="20,000,000"):
        as_curves(values=np.broadcast_to(1.0, (20_001, 1000)))


def test_gaps_count_in_the_union_grid():
    long = pd.DataFrame(
        {"id": np.repeat(np.arange(3000), 3), "time": np.arange(9000) / 7, "value": np.arange(9000) % 5}
    )
    with pytest.raises(InputError, match="3,000 curves on 9,000 grid points"):
        read_curves(long)


def test_one_very_wide_row_cannot_inflate_a_table():
    with pytest.raises(InputError, match="30,000,000 cells"):
        read_points(io.StringIO("1,2\n" * 4000 + "," * 10_000 + "3\n"))


def test_memory_grows_in_step_with_the_file():
    def peak(rows):
        file = io.StringIO("".join(f"{row},{row % 97}.5\n" for row in range(rows)))
        tracemalloc.start()
        count = len(read_points(file).x)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert count == rows
        return used

    peak(10)
    assert peak(40_000) < 5 * peak(10_000)
