import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from fdawidgets.course import record
from fdawidgets.course.record import PROGRESS_FILE, Record


def test_progress_outlasts_the_kernel(tmp_path):
    assert Record(tmp_path).done() == set()
    assert list(tmp_path.iterdir()) == []
    assert Record(tmp_path).add("2.1")
    assert Record(tmp_path).add("1.3")
    assert json.loads((tmp_path / PROGRESS_FILE).read_text()) == {"version": 1, "done": ["1.3", "2.1"]}
    assert [path.name for path in tmp_path.iterdir()] == [PROGRESS_FILE]


def test_kernels_that_write_at_once_lose_nothing(tmp_path):
    keys = [f"1.{number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda key: Record(tmp_path).add(key), keys))
    assert Record(tmp_path).done() == set(keys)


@pytest.mark.parametrize(
    "content", [b'{"version": 1, "do', b'{"version": 2, "done": []}', b"[]", b"\xff\xff"]
)
def test_a_file_that_is_not_understood_is_left_alone(tmp_path, content):
    (tmp_path / PROGRESS_FILE).write_bytes(content)
    progress = Record(tmp_path)
    assert not progress.add("2.1")
    assert progress.done() == {"2.1"}
    assert (tmp_path / PROGRESS_FILE).read_bytes() == content


def test_what_could_not_be_saved_is_saved_with_the_next_answer(tmp_path):
    # A missing folder stands for a read-only one, which root could still write to.
    folder = tmp_path / "later"
    progress = Record(folder)
    assert not progress.add("2.1")
    folder.mkdir()
    assert progress.add("2.2")
    assert Record(folder).done() == {"2.1", "2.2"}


def test_a_dead_kernels_lock_is_taken_over(tmp_path, monkeypatch):
    monkeypatch.setattr(record, "_LOCK_SECONDS", 0.02)
    (tmp_path / f".{PROGRESS_FILE}.lock").touch()
    assert Record(tmp_path).add("2.1")
    assert Record(tmp_path).done() == {"2.1"}
