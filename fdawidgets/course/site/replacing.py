"""Putting a finished site in the place of an earlier one, without touching any other file."""

from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path

from fdawidgets.core.messages import InputError

# The list of the files that a build wrote. All others in the folder are someone's own, such as CNAME or .git.
MANIFEST = ".fdawidgets-site.json"


def earlier_files(folder: Path) -> set[Path]:
    """Return the files of the site in `folder`, which may also be absent or hold only hidden files."""
    try:
        return {Path(MANIFEST), *map(Path, json.loads((folder / MANIFEST).read_bytes())["files"])}
    except (OSError, ValueError, LookupError, TypeError):
        if folder.is_file() or any(folder.glob("[!.]*")):
            raise InputError(
                "{folder} is not a site that this command made, so it is left alone. Name a new folder.",
                folder=folder,
            ) from None
    return set()


def replace(folder: Path, built: Path) -> None:
    earlier = earlier_files(folder)
    (built / MANIFEST).write_text(json.dumps({"files": [f.as_posix() for f in _files(built)]}), "utf-8")
    names = sorted({entry.name for entry in built.iterdir()} | {file.parts[0] for file in earlier})
    for file in set(_files(folder)) - earlier:
        if file.parts[0] in names and file != Path(MANIFEST):
            _carry_over(folder / file, built / file)
    folder.mkdir(parents=True, exist_ok=True)
    # Copied to the same disk first: all that is left then is renaming, which is quick and can be undone.
    with tempfile.TemporaryDirectory(prefix=".building-", dir=folder) as stage:
        new, old = Path(shutil.move(built, Path(stage, "new"))), Path(stage, "old")
        old.mkdir()
        present = {entry.name for entry in folder.iterdir()}
        moves = [(folder / name, old / name) for name in names if name in present]
        _rename_all([*moves, *((entry, folder / entry.name) for entry in new.iterdir())])


def _files(folder: Path) -> list[Path]:
    return sorted(
        path.relative_to(folder) for path in folder.rglob("*") if path.is_symlink() or path.is_file()
    )


def _carry_over(own: Path, target: Path) -> None:
    if target.exists():
        raise InputError(
            "The site needs the name {path}, and a file of yours has it. Move that away.", path=own
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(own, target, follow_symlinks=False)


def _rename_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
