"""A student's attempts at the exercises, kept in a file beside the notebooks."""

from __future__ import annotations

import itertools
import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TextIO

from fdawidgets.core.messages import InputError, _
from fdawidgets.course.verdicts import Verdict

PROGRESS_FILE = "fdawidgets-progress.json"
_VERSION = 2
_LOCK_SECONDS = 2.0


class LaterVersionInputError(InputError):
    """The file is sound as far as we know, so it must be left alone."""


@dataclass
class Entry:
    """The attempts at one exercise, up to the first right one, and how often each mistake was made.

    `first_right` is None while unknown: version 1 kept only that an exercise was done.
    """

    done: bool = False
    attempts: int = 0
    first_right: bool | None = None
    mistakes: dict[str, int] = field(default_factory=dict)

    def note(self, verdict: Verdict) -> None:
        if self.done:
            return
        self.done = verdict.state == "right"
        self.attempts += 1
        if self.attempts == 1:
            self.first_right = self.done
        if not self.done:
            self.mistakes[verdict.mistake] = self.mistakes.get(verdict.mistake, 0) + 1


def read_progress(path: Path) -> dict[str, Entry]:
    """Return the entries of a progress file of this or an earlier version, by exercise."""
    content = None
    with suppress(ValueError, RecursionError):
        content = json.loads(path.read_bytes())
    match content:
        case {"version": 1, "done": list(keys)}:
            return {str(key): Entry(done=True) for key in keys}
        case {"version": 2, "exercises": dict(entries)} if all(map(_is_entry, entries.values())):
            return {key: Entry(**entry) for key, entry in entries.items()}
        case {"version": int(version)} if version > _VERSION:
            raise LaterVersionInputError(
                "It was written by a later version of fdawidgets. Upgrade to read it."
            )
    raise InputError("It is empty or damaged, or is not a progress file.")


def _is_entry(content: Any) -> bool:
    match content:
        case {"done": bool(), "attempts": int(), "first_right": bool() | None, "mistakes": dict(), **rest}:
            return not rest and all(isinstance(count, int) for count in content["mistakes"].values())
    return False


class Record:
    """The progress file of one folder. Several kernels may share it.

    The file is the only memory, apart from attempts that could not be saved yet: deleting it starts afresh.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / PROGRESS_FILE
        self._unsaved: list[tuple[str, Verdict]] = []

    def entries(self) -> dict[str, Entry]:
        with suppress(OSError, InputError):
            return self._with_unsaved(read_progress(self.path))
        return self._with_unsaved({})

    def add(self, key: str, verdict: Verdict) -> str:
        """Note an attempt. Return what the student must be told about the file, if anything."""
        self._unsaved.append((key, verdict))
        return self._save()

    def mend(self) -> str:
        """Set a damaged file aside, and return what the student must be told about the file, if anything."""
        try:
            with suppress(FileNotFoundError):
                read_progress(self.path)
        except (OSError, InputError):
            return self._save()
        return ""

    def _with_unsaved(self, entries: dict[str, Entry]) -> dict[str, Entry]:
        for key, verdict in self._unsaved:
            entries.setdefault(key, Entry()).note(verdict)
        return entries

    def _save(self) -> str:
        try:
            notice = self._write()
        except (OSError, LaterVersionInputError) as error:
            notice = _(
                "Your progress could not be saved in `{file}`. It lasts until the kernel stops.",
                file=self.path.name,
            )
            return f"{notice} {error}" if isinstance(error, InputError) else notice
        self._unsaved.clear()
        return notice

    def _write(self) -> str:
        # The draft is also the lock: one kernel at a time merges, and readers never see half a file.
        draft = self.path.with_name(f".{self.path.name}.lock")
        file = _claim(draft)
        try:
            with file:
                saved, notice = self._read_or_set_aside()
                entries = {key: asdict(entry) for key, entry in sorted(self._with_unsaved(saved).items())}
                json.dump({"version": _VERSION, "exercises": entries}, file, indent=1)
            draft.replace(self.path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        return notice

    def _read_or_set_aside(self) -> tuple[dict[str, Entry], str]:
        try:
            return read_progress(self.path), ""
        except FileNotFoundError:
            return {}, ""
        except LaterVersionInputError:
            raise
        except InputError:
            names = (self.path.with_name(f"{self.path.name}.damaged-{n}") for n in itertools.count(1))
            kept = self.path.rename(next(name for name in names if not name.exists()))
            return {}, _(
                "Your progress file could not be read. It is kept as `{file}`, and a new one has been "
                "started.",
                file=kept.name,
            )


def _claim(lock: Path) -> TextIO:
    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            return lock.open("x", encoding="utf-8")
        time.sleep(0.01)
    # Writing takes a millisecond, so this lock was left by a kernel that died.
    lock.unlink(missing_ok=True)
    return lock.open("x", encoding="utf-8")


# A kernel starts in its notebook's folder. Fixed now, so that a later os.chdir does not split the record.
here = Record(Path.cwd())
