"""How readers tell of doubt and of what they left out."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from numbers import Integral
from typing import Any

from fdawidgets.core.messages import InputError
from fdawidgets.datasets.notices import with_keywords
from fdawidgets.reading.vocabulary import fold, stem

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
    text = str(item).removesuffix(" 00:00:00")
    return text if len(text) <= LONGEST else text[:LONGEST] + "…"


def listing(items: Collection[Any]) -> str:
    return ", ".join(map(brief, islice(items, SHOWN))) + (", …" if len(items) > SHOWN else "")


def quoted(names: Iterable[Any]) -> str:
    return listing([f"'{name}'" for name in names])


def pick(wanted: Any, names: Sequence[str], keyword: str, labels: Sequence[str] = ()) -> int:
    """Return the place of a name, whatever its case and unit; a whole number is a position from 0."""
    name = str(wanted).strip()
    if isinstance(wanted, Integral) and 0 <= int(wanted) < len(names):
        return int(wanted)
    if name in names:
        return names.index(name)
    for simplify in (fold, stem):
        found = [place for place, label in enumerate(labels or names) if simplify(label) == fold(name)]
        if len(found) == 1:
            return found[0]
        if alike := [names[place] for place in found]:
            error = AmbiguousInputError("'{name}' could mean any of {names}.", name=name, names=quoted(alike))
            raise error.settled_by(keyword, choices=alike)
    raise AmbiguousInputError(
        "'{name}' names nothing in the data, which has {names}.", name=brief(name), names=quoted(names)
    ).settled_by(keyword, choices=names)
