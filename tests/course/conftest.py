import pytest

from fdawidgets.course import record, views


@pytest.fixture(autouse=True)
def progress(tmp_path, monkeypatch):
    """The record of a fresh kernel in an empty folder."""
    monkeypatch.setattr(record, "here", record.Record(tmp_path))
    views._keys_shown.clear()
    views._unrecorded.clear()
    return record.here
