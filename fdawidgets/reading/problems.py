"""How readers tell of doubt and of what they left out."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.notices import with_keywords

SHOWN = 10
LONGEST = 40


class AmbiguousInputError(InputError):
    """Input that one more choice can mend.

    `message` gives the cause, with no Python in it. The readers' keywords `arguments` settle it; `argument`
    is the first of them, and `choices` are its values where they are known.
    """

    argument: str
    arguments: tuple[str, ...] = ()
    choices: tuple[Any, ...] = ()

    def settled_by(self, *arguments: str, choices: Iterable[Any] = ()) -> "AmbiguousInputError":
        self.argument, self.arguments, self.choices = arguments[0], arguments, tuple(choices)
        return self

    def __str__(self) -> str:
        return with_keywords(self.message, self.arguments, self.choices)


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
