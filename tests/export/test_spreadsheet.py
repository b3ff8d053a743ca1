import csv
import io

import numpy as np
import pandas as pd

from fdawidgets.datasets import to_csv


def cells(frame):
    content = to_csv(frame)
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_text_is_never_a_formula_and_numbers_are_untouched():
    names = ["=1+1", "@Hill", "-a", " +b", "c;=1", "São, Paulo"]
    numbers = [-1.5, 1 / 3, -1e-300, 0, 2, np.nan]
    frame = pd.DataFrame({"=name": pd.Categorical(names), "-0.5": numbers})
    header, *rows = cells(frame)
    assert header == ["'=name", "-0.5"]
    assert [row[0] for row in rows] == ["'=1+1", "'@Hill", "'-a", "' +b", "c;'=1", "São, Paulo"]
    np.testing.assert_array_equal([float(row[1] or "nan") for row in rows], numbers)
    assert frame["=name"].tolist() == names


def test_an_index_of_names_is_written_as_text():
    frame = pd.DataFrame({"score": [1]}, index=pd.Index(["=A1"], name="+curve"))
    assert cells(frame) == [["'+curve", "score"], ["'=A1", "1"]]
