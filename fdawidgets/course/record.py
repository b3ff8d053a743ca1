"""Which exercises a student has done, kept in a file beside the notebooks."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TextIO

PROGRESS_FILE = "fdawidgets-progress.json"
_VERSION = 1
_LOCK_SECONDS = 2.0


class Record:
    """The exercises done in one folder. Several kernels may share it; entries are only ever added."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / PROGRESS_FILE
        self._done_here: set[str] = set()

    def done(self) -> set[str]:
        with suppress(OSError, ValueError):
            return self._done_here | self._read()
        return set(self._done_here)

    def add(self, key: str) -> bool:
        """Note `key` as done, and return whether that will outlast this kernel.

        A file that is damaged, or was written by a later version, is left as it is.
        """
        self._done_here.add(key)
        try:
            if not self._done_here <= self._read():
                self._write()
        except (OSError, ValueError):
            return False
        return True

    def _read(self) -> set[str]:
        try:
            content = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return set()
        match content:
            case {"version": version, "done": list(keys)} if version == _VERSION:
                return set(map(str, keys))
        raise ValueError(f"{self.path} is not a progress file of version {_VERSION}")

    def _write(self) -> None:
        # The draft is also the lock: one kernel at a time merges, and readers never see half a file.
        draft = self.path.with_name(f".{self.path.name}.lock")
        file = _claim(draft)
        try:
            with file:
                done = sorted(self._done_here | self._read())
                json.dump({"version": _VERSION, "done": done}, file, indent=1)
            draft.replace(self.path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


def _claim(lock: Path) -> TextIO:
    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            return lock.open("x", encoding="utf-8")
        time.sleep(0.01)
    # Writing takes a millisecond, so this lock was left by a kernel that died.
    lock.unlink(missing_ok=True)
    return lock.open("x", encoding="utf-8")
