"""Telling a typed number from its unit, and whether that is the unit asked for."""

from __future__ import annotations

import re
from functools import cache
from itertools import product

from fdawidgets.core.messages import current_language

_NUMBER_THEN_UNIT = re.compile(r"([-+−\d\s.,/]*\d(?:[eE][-+−]?\d+)?)\s*((?:[^\W\d]|°)(?:\D|(?<=[a-z^])\d)*)")
_WORDS_IN_MATHS = re.compile(r"\\(?:text|mathrm)\{([^}]*)\}")


def split_unit(text: str) -> tuple[str, str]:
    """Return the number and the unit of "135 cm". The unit is empty if there is none."""
    parts = _NUMBER_THEN_UNIT.fullmatch(text.strip())
    return (parts[1], parts[2]) if parts and parts[2].lower() != "e" else (text, "")


def is_named(unit: str, question: str) -> bool:
    """Say whether `question` has each word of `unit`, or another name for it: "centimetres" for "cm"."""
    prose = re.sub(
        r"\$[^$]*\$", lambda maths: " ".join(["", *_WORDS_IN_MATHS.findall(maths[0]), ""]), question
    )
    named = _words(prose)
    return all(
        word in named or any(word in names and names & named for names in _unit_names(current_language()))
        for word in _words(unit)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+|°", text.replace("º", "°").casefold()))


@cache
def _unit_names(language: str) -> list[set[str]]:
    """Return the one-word names of each unit that Babel knows, in `language` and in English."""
    from babel import Locale
    from babel.units import format_unit

    found = []
    for unit in Locale("en").unit_display_names:
        ways = product((1, 2), ("long", "short", "narrow"), {"en", "en_GB", language})
        names = (_words(format_unit(count, unit, length, locale=place)) for count, length, place in ways)  # type: ignore[arg-type]
        found.append({word for name in names if len(name) == 1 for word in name})
    return found
