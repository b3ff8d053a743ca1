"""What a table says about each curve besides its values: its name, its response and its covariates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import _
from fdawidgets.datasets.containers import CurveData
from fdawidgets.reading.assembly import assemble_curves
from fdawidgets.reading.cells import NUMBER
from fdawidgets.reading.problems import AmbiguousInputError, brief, quoted
from fdawidgets.reading.request import Request
from fdawidgets.reading.table import Column, names_of
from fdawidgets.reading.vocabulary import CODE, SUMMARY, stem, words_of


@dataclass(frozen=True)
class Owners:
    """The `names` that some `columns` give, and for each row the place of its name among them, or -1."""

    columns: list[Column]
    of_row: Indices
    names: list[str]

    @classmethod
    def of(cls, columns: list[Column]) -> "Owners":
        of_row, names = _levels(columns[0])
        for places, texts in map(_levels, columns[1:]):
            starts, ends = ["", *names], ["", *texts]
            pairs = (of_row + 1.0) * len(ends) + places + 1
            of_row, found = pd.factorize(np.where(pairs, pairs, np.nan))
            names = [f"{starts[at // len(ends)]} {ends[at % len(ends)]}".strip() for at in map(int, found)]
        return cls(columns, of_row, names)

    def steady(self, values: Floats) -> tuple[Floats, Indices]:
        """Return one value for each curve, and the rows that have another."""
        known = np.flatnonzero((self.of_row >= 0) & ~np.isnan(values))
        each = np.full(len(self.names), np.nan)
        each[curves := self.of_row[known]] = values[known]
        return each, known[each[curves] != values[known]]

    def varies(self, column: Column) -> bool:
        return len(self.steady(keys_of(column))[1]) > 0

    def repeats(self, keys: Floats) -> int:
        """Count the rows whose curve has had their key before."""
        places, distinct = pd.factorize(keys)
        pairs = (self.of_row.astype(np.int64) * len(distinct) + places)[(places >= 0) & (self.of_row >= 0)]
        return 0 if (np.diff(pairs) > 0).all() else len(pairs) - len(pd.unique(pairs))


def keys_of(column: Column) -> Floats:
    """Return numbers that are equal where the cells are, with NaN for gaps."""
    if column.kind == NUMBER:
        return column.numbers
    if column.typed is not None:
        return np.where((places := pd.factorize(column.typed)[0]) < 0, np.nan, places)
    return _labels(column)


def _labels(column: Column) -> Floats:
    """Return each cell's place among the column's texts. As a label, "none" or "ND" is no gap."""
    places, texts = column.levels
    gaps = np.array([*(text.upper() in ("NA", "N/A", "#N/A", "NAN") for text in texts), True])
    return np.where(gaps[places], np.nan, places)


def finish(
    request: Request,
    values: Floats,
    grid: Floats,
    names: Sequence[str],
    facts: list[Column],
    keys: Sequence[Column] = (),
    owners: Owners | None = None,
) -> CurveData:
    """Return the curves, with one of the columns `facts` as their response and the others as covariates.

    The columns `keys` name the curves, and are covariates too where it takes several.
    """
    if request.understood["layout"] != "columns":
        request.understood["curve"] = names_of(keys) if len(keys) > 1 else "".join(names_of(keys))
    response, facts = request.column("response"), [*keys, *facts] if len(keys) > 1 else facts
    spare = [c for c in facts if c.kind == NUMBER and not _is_code(c) and not (owners and c in keys)]
    likely = [column for column in spare if column not in keys and stem(column.heading) not in SUMMARY | {""}]
    if request.asked["response"] is None and len(spare) == len(likely) == 1:
        response = spare[0]
        request.tell(_("'{name}' is taken as the response.", name=response.name), "response")
    request.understood["response"] = response.name if response else ""
    facts = [column for column in facts if column is not response]
    if facts:
        request.tell(_("Kept beside the curves as covariates: {names}.", names=quoted(names_of(facts))))
    covariates = {column.name: _one_each(request, column, owners) for column in facts}
    y = _one_each(request, response, owners) if response else None
    labels: dict[str, Any] = request.labels | ({"y_label": response.label("y")} if response else {})
    _tell_far_curves(request, values, names)
    return assemble_curves(values, grid, y, names, request.notices, covariates, **labels)


def _levels(column: Column) -> tuple[Indices, list[str]]:
    places, names = column.levels
    named = places >= 0
    # In merged cells, each name stands once, on its curve's first row.
    merged = 1 < len(names) == named.sum() <= len(named) / 2 and named[0]
    return np.cumsum(named) - 1 if merged else places, names


def _is_code(column: Column) -> bool:
    """Tell numbers that identify: by their heading, or as long whole numbers that all have one length."""
    if CODE & set(words_of(column.heading)):
        return True
    texts = column.texts(slice(1000))
    padded = any(text.startswith("0") and len(text) > 1 for text in texts)
    alike = len(set(map(len, texts))) == 1 and all(map(str.isdigit, texts))
    return alike and (padded or (len(texts[0]) > 5 and len({text[0] for text in texts}) == 1))


def _one_each(request: Request, column: Column, owners: Owners | None) -> NDArray[Any]:
    asked = request.understood["response"] == column.name
    clean = asked or column.typed is not None or (column.cells.kinds <= NUMBER).all()
    numeric = column.kind == NUMBER and clean
    values = request.numbers([column])[0] if numeric else _labels(column)
    if owners:
        values, clashes = owners.steady(values)
        if len(clashes) and asked:
            raise AmbiguousInputError(
                "The response '{label}' changes within curve '{name}'; each curve needs one value.",
                label=column.name,
                name=brief(owners.names[owners.of_row[clashes[0]]]),
            ).settled_by("response")
    if numeric:
        return values
    return np.array([*column.levels[1], ""], object)[np.nan_to_num(values, nan=-1).astype(int)]


def _tell_far_curves(request: Request, values: Floats, names: Sequence[str]) -> None:
    """Name a curve or two that lie far from all the others, as a plate's temperature does from its wells."""
    lows, highs = (extreme.reduce(values, axis=1, initial=np.nan) for extreme in (np.fmin, np.fmax))
    if np.isfinite(lows).sum() < 4:
        return
    low, high = np.nanquantile(lows, 0.25, method="higher"), np.nanquantile(highs, 0.75, method="lower")
    far = np.flatnonzero(np.fmax(lows - high, low - highs) > 5 * (high - low)).tolist()
    if 0 < len(far) < 3:
        told = quoted(names[at] if names else at + 1 for at in far)
        request.tell(_("Far from all the other curves, and perhaps another quantity: {names}.", names=told))
