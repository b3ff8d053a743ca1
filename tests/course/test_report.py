import csv
import io
import shutil
from pathlib import Path

import pytest

from fdawidgets import cli
from fdawidgets.course.record import PROGRESS_FILE, Record
from fdawidgets.course.verdicts import Verdict


def practise(folder, *attempts):
    folder.mkdir(parents=True, exist_ok=True)
    for key, mistake in attempts:
        Record(folder).add(key, Verdict("wrong" if mistake else "right", mistake=mistake))
    return folder / PROGRESS_FILE


@pytest.fixture
def report(tmp_path, capsys):
    def run():
        cli.main(["report", str(tmp_path)])
        out, summary = capsys.readouterr()
        return {row["student"]: row for row in csv.DictReader(io.StringIO(out.lstrip("\ufeff")))}, summary

    return run


def test_a_row_a_student_however_the_files_were_handed_in(tmp_path, report):
    practise(tmp_path / "ana" / "fdawidgets-lessons", ("2.1", "A. More"), ("2.1", ""))
    practise(tmp_path / "ana" / "fdawidgets-lessons" / "es", ("2.10", ""), ("2.1", "B. Less"))
    practise(tmp_path, ("2.2", "")).rename(tmp_path / f"joão_{PROGRESS_FILE}")
    shutil.copy(tmp_path / f"joão_{PROGRESS_FILE}", tmp_path / "joão_fdawidgets-progress (1).json")
    practise(tmp_path / "monday" / "li", ("2.1", "A. More"))
    shutil.copy(Path(__file__).with_name("progress_version_1.json"), tmp_path / "old.json")
    rows, _summary = report()
    totals = {name: [row["done"], row["attempts"], row["first right"]] for name, row in rows.items()}
    assert totals == {"ana": list("231"), "joão": list("111"), "monday/li": list("010"), "old": list("300")}
    assert [name for name in rows["ana"] if name.endswith(" done")][-3:] == [
        "2.1 done",
        "2.2 done",
        "2.10 done",
    ]
    assert [rows["ana"][f"2.1 {each}"] for each in ("done", "attempts", "first right")] == ["1", "2", "0"]
    assert [rows["old"][f"0.1 {each}"] for each in ("done", "attempts", "first right")] == ["1", "", ""]


def test_the_summary_ranks_by_students_caught_and_names_unreadable_files(tmp_path, report):
    practise(tmp_path / "a", *[("1.1", "9")] * 5, ("3.2", "B. Fewer"), ("3.2", ""), ("0.1", ""))
    practise(tmp_path / "b", ("1.1", ""), ("3.2", "A. More"), ("3.2", "B. Fewer"))
    practise(tmp_path / "c").write_text("")
    rows, summary = report()
    assert list(rows) == ["a", "b"]
    assert summary.splitlines()[:-1] == [
        "Students: 2.",
        "Exercise 3.2: wrong at first for 2 of 2; still not done for 1.",
        "    2 × B. Fewer",
        "    1 × A. More",
        "Exercise 1.1: wrong at first for 1 of 2; still not done for 1.",
        "    1 × 9",
    ]
    assert str(Path("c", PROGRESS_FILE)) in summary.splitlines()[-1]


def test_students_text_stays_text(tmp_path, report):
    practise(tmp_path / "=1+1", ("@key", "\x1b[2J"))
    rows, summary = report()
    assert "'@key done" in rows["'=1+1"]
    assert "\x1b" not in summary


def test_a_folder_without_progress_files_is_named(tmp_path):
    with pytest.raises(SystemExit, match=r"no progress files .*absent"):
        cli.main(["report", str(tmp_path / "absent")])
