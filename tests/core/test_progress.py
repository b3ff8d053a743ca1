from itertools import count
from types import SimpleNamespace

import pytest

from fdawidgets.core import progress


@pytest.mark.parametrize(("seconds_an_item", "written"), [(1, ""), (60, "Working: 75%")])
def test_only_a_long_loop_that_nobody_watches_reports_on_standard_error(
    seconds_an_item, written, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=count(0, seconds_an_item).__next__))
    assert list(progress.tracked("abcd")) == list("abcd")
    assert capsys.readouterr().err.strip().split("\r")[-1] == written
    shares = []
    with progress.watch_progress(shares.append):
        list(progress.tracked("ab"))
    assert (shares, capsys.readouterr().err) == ([0, 0.5], "")
