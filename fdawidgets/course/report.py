"""A class's progress files, merged: a row a student, and where the class was caught."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from fdawidgets.core.messages import LANGUAGES, InputError, _
from fdawidgets.course.lessons import DEFAULT_FOLDER
from fdawidgets.course.record import PROGRESS_FILE, Entry, read_progress

_MOST_EXERCISES, _MOST_MISTAKES = 10, 3


@dataclass(frozen=True)
class Report:
    """Each student's entries by exercise, and the files that could not be read, with the reason."""

    students: dict[str, dict[str, Entry]]
    unreadable: dict[Path, str]

    def keys(self) -> list[str]:
        return sorted({key for entries in self.students.values() for key in entries}, key=_natural)

    def csv(self) -> bytes:
        """Return a row a student. A cell is empty for an exercise not tried, or where no file says."""
        import pandas as pd

        from fdawidgets.datasets import to_csv

        measures = "done", "attempts", "first right"
        keys = self.keys()
        columns = ["student", *measures, *(f"{key} {measure}" for key in keys for measure in measures)]
        rows = []
        for student, entries in self.students.items():
            cells = [_measures(entries.get(key)) for key in keys]
            totals = [sum(each[place] or 0 for each in cells) for place in range(len(measures))]
            rows.append([student, *totals, *(cell for each in cells for cell in each)])
        return to_csv(pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns[1:], "Int64")))

    def summary(self) -> str:
        lines: list[str] = [_("Students: {count}.", count=len(self.students))]
        tried = {
            key: [each[key] for each in self.students.values() if key in each and each[key].attempts]
            for key in self.keys()
        }
        caught = Counter({key: sum(not entry.first_right for entry in each) for key, each in tried.items()})
        for key, count in (+caught).most_common(_MOST_EXERCISES):
            lines.append(
                _(
                    "Exercise {key}: wrong at first for {caught} of {tried}; still not done for {stuck}.",
                    key=key,
                    caught=count,
                    tried=len(tried[key]),
                    stuck=sum(not entry.done for entry in tried[key]),
                )
            )
            mistakes = Counter(mistake for entry in tried[key] for mistake in entry.mistakes)
            lines += [f"  {times:3d} × {mistake}" for mistake, times in mistakes.most_common(_MOST_MISTAKES)]
        for path, reason in self.unreadable.items():
            lines.append(_("Could not read {file}: {cause}", file=path, cause=reason))
        # What students hand in must not steer the teacher's terminal.
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def gather(folder: Path) -> Report:
    """Read every JSON file below `folder`, whatever name it was given in handing in."""
    files = [path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() == ".json"]
    files = [file for file in files if not any(part.startswith((".", "__")) for part in file.parts)]
    if not files:
        raise InputError(
            "There are no progress files ({name}) below {folder}.", name=PROGRESS_FILE, folder=folder
        )
    report = Report({}, {})
    for file in sorted(files, key=lambda file: _natural(file.as_posix())):
        try:
            entries = read_progress(folder / file)
        except (OSError, InputError) as error:
            report.unreadable[file] = str(error)
            continue
        known = report.students.setdefault(_student(file) or folder.name, {})
        for key, entry in entries.items():
            # Two files of one student may be copies of each other, so adding them up would count twice.
            known[key] = max(entry, known.get(key, entry), key=lambda each: (each.done, each.attempts))
    return report


def _student(file: Path) -> str:
    """Return the file's path without what the course itself put there."""
    folders = list(file.parts[:-1])
    while len(folders) > 1 and folders[-1] in (*LANGUAGES, DEFAULT_FOLDER, "lessons"):
        folders.pop()
    name = file.stem.replace(Path(PROGRESS_FILE).stem, "").strip(" _-.")
    if folders or not name.startswith("("):
        # A browser numbers a second download. Only with nothing else does that number tell students apart.
        name = re.sub(r"[ _-]*\(\d+\)$", "", name)
    return re.sub("[\ud800-\udfff]", "?", "/".join(filter(None, [*folders, name])))


def _measures(entry: Entry | None) -> tuple[int | None, ...]:
    if entry is None:
        return None, None, None
    return (
        int(entry.done),
        entry.attempts or None,
        None if entry.first_right is None else int(entry.first_right),
    )


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text)
