"""Find the tables in a file. A table is a block of rows of one shape, under one header."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fdawidgets.core.checks import Indices
from fdawidgets.core.messages import InputError
from fdawidgets.reading.cells import BLANK, GAP, MOMENT, TEXT, Cells, Mask
from fdawidgets.reading.headers import HEADINGS, find_header, is_numeric_header, names_columns, valued_columns
from fdawidgets.reading.patterns import is_monotone
from fdawidgets.reading.problems import brief

_COMMENT = re.compile(r"#($|[\s#])|```|//")
_MOST_SEAMS, _SAMPLE, _MANY_ROWS = 500, 20, 500


@dataclass(frozen=True)
class Page:
    """A file's rows that are not empty, with each one's number and length."""

    cells: Cells
    lines: Indices
    lengths: Indices

    @cached_property
    def comments(self) -> Mask:
        return self._starting(_COMMENT)

    @cached_property
    def counts(self) -> Indices:
        """How many numbers and dates each row holds."""
        return self.cells.valued.sum(axis=1) * ~self.comments

    def _blocks(self) -> list[range]:
        """Return runs of rows, each from a table's titles to its last values."""
        rows = np.flatnonzero(self.counts)
        if not len(rows):
            raise InputError("The file holds no rows of numbers.")
        cornered = self._starting(re.compile(f"({'|'.join(HEADINGS)})$", re.I)) & (self.counts > 2)
        parted, spaced = (np.diff(rows) > 1) | cornered[rows[1:]], np.diff(self.lines[rows]) > 1
        # Empty lines all over a file are only its spacing.
        seams = 1 + np.flatnonzero(parted | (spaced & (spaced.sum() < _MOST_SEAMS)))[:_MOST_SEAMS]
        ends, top = [0], 0
        seen = {tuple(row.texts()) for row in self.cells[max(rows[0] - _SAMPLE, 0) : rows[0] + 1]}
        for seam, after in pairwise([*seams, len(rows)]):
            if self._opens_table(rows[top:seam], rows[seam:after], seen):
                ends, top = [*ends, rows[seam - 1] + 1], seam
        return [range(start, stop) for start, stop in pairwise([*ends, rows[-1] + 1])]

    @cached_property
    def tables(self) -> dict[str, range]:
        """Return the blocks that could be the data, by their titles."""
        blocks, uses, named = self._blocks(), Counter[str](), {}
        tables = [block for block in blocks if self._is_table(block)]
        for block in tables or [max(blocks, key=self.size)]:
            uses[title := self._title(block)] += 1
            named[title if uses[title] == 1 else f"{title} ({uses[title]})"] = block
        return named

    def _is_table(self, block: range) -> bool:
        counts = self.counts[block.start : block.stop]
        return (counts > 1).sum() > 2 or counts[counts > 1][1:].sum() > 3

    def size(self, block: range) -> int:
        return int(self.counts[block.start : block.stop].sum())

    def header_and_body(
        self, block: range, header: bool | None, *, spaced: bool
    ) -> tuple[int | None, Indices]:
        """Return the row of a block's header, and its other rows without comments and stray lines."""
        first = block.start + int(self.counts[block.start : block.stop].astype(bool).argmax())
        head = slice(block.start, min(first + _MANY_ROWS, block.stop))
        top, start = find_header(self.cells[head], self.comments[head])
        top = None if top is None else block.start + top
        if header is False and top is not None:
            top, start = None, start - bool(self.counts[top])
        rows = np.arange(block.start + start, block.stop)
        rows = rows[~self.comments[rows]]
        if top is not None:
            alike = rows[(self.cells.kinds[rows] == self.cells.kinds[top]).all(axis=1)]
            for column, heading in enumerate(self.cells[top].texts()):
                alike = alike[self.cells.all_texts[self.cells.codes[alike, column]] == heading]
            rows = np.setdiff1d(rows, alike, assume_unique=True)  # The header again, on a new page.
        if self.counts[rows].any():
            rows = self._trimmed(rows, spaced=spaced)
            rows = rows if top is not None else self._trimmed(rows[::-1], spaced=spaced)[::-1]
        if header and top is None:
            return rows[0], rows[1:]
        if top is None and header is None and not self.counts[block.start : block.start + start].any():
            top = self._shared_header(block, rows)
        return top, rows

    def _shared_header(self, block: range, rows: Indices) -> int | None:
        """Return the first table's header for a later section that has the same columns under a title."""
        first = next(iter(self.tables.values()))
        if first.start >= block.start or not len(rows):
            return None
        top, others = self.header_and_body(first, None, spaced=False)
        same = len(others) and (valued_columns(self.cells[others]) == valued_columns(self.cells[rows])).all()
        return top if same else None

    def _starting(self, pattern: re.Pattern[str]) -> Mask:
        leading = self.cells[np.arange(len(self.cells)), (self.cells.codes != 0).argmax(axis=1)]
        found = np.isin(leading.kinds, (TEXT, GAP))
        places, texts = leading[found].distinct()
        found[found] = np.array([bool(pattern.match(text)) for text in texts], bool)[places]
        return found

    def _title(self, block: range) -> str:
        first = block.start + int((self.counts[block.start : block.stop] > 1).argmax())
        above = self.cells[max(block.start, first - 4) : first + 1]
        rows = [[text for text in row.texts() if text] for row in above]
        titles = [texts for texts in rows[:-1] if 2 * len(texts) <= len(rows[-1]) + 1] or rows[-2:][:1]
        return brief(" ".join(titles[-1]))

    def _opens_table(self, table: Indices, piece: Indices, seen: set[tuple[str, ...]]) -> bool:
        """Tell whether a run of rows is another table than those above, rather than its next page."""
        cells, row = self.cells, self.cells[piece[0]]
        between = [cells[at] for at in range(max(table[-1] + 1, piece[0] - _SAMPLE), piece[0])]
        between = [line for line in between if TEXT in line.kinds and GAP not in line.kinds[1:]]
        worded = any(_could_head(line, row) for line in between)
        ordered = row.valued.sum() > 2 and (is_monotone(row.numbers) or MOMENT in row.kinds[2:])
        numeric = bool(ordered) and len(piece) > 1
        numeric = numeric and (tuple(row.texts()) in seen or is_numeric_header(row, cells[piece[1:9], 0]))
        lines = {tuple(line.texts()) for line in [*between, *[row] * numeric]}
        fresh = any(not _COMMENT.match(line[0]) for line in lines - seen)
        seen |= lines
        close = self.lines[piece[0]] - self.lines[table[0]] == piece[0] - table[0] == 2
        if close and len(table) == 1 and self.counts[table[0]] >= self.counts[piece[0]] - 1 > 0:
            return False  # The row above may be a header of numbers, with its units below it.
        if (worded or numeric) and fresh:
            return True
        if (numeric or between) and _restarts(cells[table[:_SAMPLE]], cells[piece[int(numeric)]]):
            return True
        old, new = cells[table[-_SAMPLE:]], cells[piece[:_SAMPLE]]
        was, now = np.array([old.valued.any(axis=0), new.valued.any(axis=0)])
        clash = (was != now) & (np.vstack([old.kinds, new.kinds]) == TEXT).any(axis=0)
        if min(len(table), len(piece)) < 3 or worded or numeric:
            return bool(between and clash[0] and len(table) > 2)
        return bool(clash.any() or 2 * min(was.sum(), now.sum()) <= max(was.sum(), now.sum()))

    def _trimmed(self, rows: Indices, *, spaced: bool) -> Indices:
        """Drop the last rows while they are mostly empty or text, and do not carry on the first column."""
        valued = valued_columns(self.cells[rows[self.counts[rows] > 0][-_MANY_ROWS:]])
        spacing = np.abs(np.diff(self.lines[rows])).min(initial=2)
        kinds = self.cells.kinds[rows[-_MANY_ROWS:]][:, valued]
        fits = ((kinds != BLANK) & (kinds != TEXT)).sum(axis=1)
        usual = fits > np.median(fits) / 2
        end = len(rows) - int(usual[::-1].argmax())
        first = int(self.cells.codes[rows[end - 1]].astype(bool).argmax())
        ordered = valued[first] and is_monotone(keys := self.cells[rows[:end], first].numbers)
        while end < len(rows):
            last, row = self.cells[rows[end - 1]], self.cells[rows[end]]
            joins = abs(self.lines[rows[end]] - self.lines[rows[end - 1]]) <= spacing
            if ordered:
                joins &= is_monotone(np.array([keys[0], last.numbers[first], row.numbers[first]]))
            short = spaced and self.lengths[rows[end]] < 2
            words = TEXT in row[valued].kinds and not ordered and row.kinds[first] != MOMENT
            if not joins or short or words or row.kinds[first] != last.kinds[first]:
                break
            end += 1
        return rows[:end]


def _could_head(line: Cells, row: Cells) -> bool:
    varied = len(set(line[line.kinds == TEXT].texts())) > 1
    return varied and names_columns(line, row.valued) and not _COMMENT.match(line.texts()[0])


def _restarts(table: Cells, row: Cells) -> bool:
    """Tell whether a row's names, and the first cells that tell a table's rows apart, are repeats."""
    rows, words = [line.texts() for line in table], np.flatnonzero(row.kinds == TEXT)[:3].tolist()
    width = next((n for n in (1, 2, 3) if len({tuple(line[:n]) for line in rows}) == len(rows)), 4)
    texts = row.texts()
    return any(line[:width] == texts[:width] and all(line[at] == texts[at] for at in words) for line in rows)
