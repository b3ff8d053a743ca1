"""How readers tell of doubt and of what they left out."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

from fdawidgets.core.messages import InputError, _

SHOWN = 10
LONGEST = 40


class AmbiguousInputError(InputError):
    """Input with several readings. Giving the reader's keyword `argument` settles it."""

    argument: str

    def settled_by(self, argument: str) -> "AmbiguousInputError":
        self.argument = argument
        return self


def brief(item: Any) -> str:
    text = str(item)
    return text if len(text) <= LONGEST else text[:LONGEST] + "…"


def listing(items: Collection[Any]) -> str:
    return ", ".join(map(brief, islice(items, SHOWN))) + (", …" if len(items) > SHOWN else "")


def quoted(names: Iterable[Any]) -> str:
    return listing([f"'{name}'" for name in names])


def missing_rows(rows: Collection[Any]) -> list[str]:
    if not len(rows):
        return []
    return [_("Rows left out for a missing value ({count:,}): {rows}.", count=len(rows), rows=listing(rows))]
