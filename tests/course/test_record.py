import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fdawidgets.course import record
from fdawidgets.course.record import PROGRESS_FILE, Entry, Record
from fdawidgets.course.verdicts import Verdict

RIGHT, WRONG = Verdict("right"), Verdict("wrong", mistake="7")
# Written by release 0.1.0.
VERSION_1 = Path(__file__).with_name("progress_version_1.json")


def test_attempts_outlast_the_kernel_and_end_with_the_first_right_one(tmp_path):
    assert Record(tmp_path).entries() == {}
    assert list(tmp_path.iterdir()) == []
    for key, verdict in [("2.1", WRONG), ("2.1", WRONG), ("2.1", RIGHT), ("2.1", WRONG), ("1.3", RIGHT)]:
        assert Record(tmp_path).add(key, verdict) == ""
    assert json.loads((tmp_path / PROGRESS_FILE).read_text()) == {
        "version": 2,
        "exercises": {
            "1.3": {"done": True, "attempts": 1, "first_right": True, "mistakes": {}},
            "2.1": {"done": True, "attempts": 3, "first_right": False, "mistakes": {"7": 2}},
        },
    }
    assert [path.name for path in tmp_path.iterdir()] == [PROGRESS_FILE]


def test_a_version_1_file_opens_whole_and_gains_no_invented_attempts(progress):
    shutil.copy(VERSION_1, progress.path)
    old = dict.fromkeys(json.loads(VERSION_1.read_text())["done"], Entry(True, 0, None))
    assert len(old) == 3 and progress.entries() == old
    assert progress.mend() == "" and progress.path.read_bytes() == VERSION_1.read_bytes()
    assert progress.add("0.1", WRONG) == progress.add("2.1", WRONG) == ""
    assert Record(progress.path.parent).entries() == old | {"2.1": Entry(False, 1, False, {"7": 1})}


def test_kernels_that_write_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert not any(pool.map(lambda key: Record(tmp_path).add(key, WRONG), ["1.1", "1.2"] * 20))
    assert [entry.attempts for entry in Record(tmp_path).entries().values()] == [20, 20]


@pytest.mark.parametrize(
    "content",
    [b"", b'{"version": 1, "do', b"[]", b"\xff\xff", b'{"version": 2, "exercises": {"1.1": {"done": 3}}}'],
)
def test_a_damaged_file_is_kept_under_another_name_and_saving_goes_on(progress, content):
    for time in (1, 2):
        progress.path.write_bytes(content)
        kept = progress.path.with_name(f"{PROGRESS_FILE}.damaged-{time}")
        assert kept.name in progress.add("2.1", RIGHT)
        assert kept.read_bytes() == content
        assert progress.add("2.2", RIGHT) == ""
        assert set(Record(kept.parent).entries()) == {"2.1", "2.2"}


def test_a_later_versions_file_is_left_alone(progress):
    progress.path.write_text('{"version": 3}')
    assert "later version" in progress.add("2.1", RIGHT)
    assert progress.entries()["2.1"].done
    assert progress.path.read_text() == '{"version": 3}'


def test_deleting_the_file_starts_afresh(progress):
    progress.add("2.1", RIGHT)
    progress.path.unlink()
    assert progress.entries() == {}
    progress.add("2.2", RIGHT)
    assert set(progress.entries()) == {"2.2"}


def test_what_could_not_be_saved_is_saved_with_the_next_answer(tmp_path):
    # A missing folder stands for a read-only one, which root could still write to.
    folder = tmp_path / "later"
    progress = Record(folder)
    assert "could not be saved" in progress.add("2.1", WRONG)
    folder.mkdir()
    assert progress.add("2.1", RIGHT) == ""
    assert Record(folder).entries() == {"2.1": Entry(True, 2, False, {"7": 1})}


def test_a_dead_kernels_lock_is_taken_over(progress, monkeypatch):
    monkeypatch.setattr(record, "_LOCK_SECONDS", 0.02)
    progress.path.with_name(f".{PROGRESS_FILE}.lock").touch()
    assert progress.add("2.1", RIGHT) == ""
    assert set(progress.entries()) == {"2.1"}
