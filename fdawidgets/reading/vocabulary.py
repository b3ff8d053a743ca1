"""What common words in a table mean, in English, Spanish and Portuguese."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

_AROUND = re.compile(r"^(\w+ \d+|latest): |\s*[(\[][^()\[\]]*[)\]]$")
_UNIT = re.compile(
    r"[(\[].*[)\]]|-+|[%‰°º].{0,2}|\w{1,4}/\w{1,4}|(dd|mm|yy+)\W.*|hh:.*|a\.?u\.?"
    r"|[kcmdµμun]?(m[23²³]?|g|s|l|v|a|w|j|n|pa|hz|mol)"
    r"|sec|min|h|hrs?|d|yrs?|k|c|f|deg ?[cf]?|ppm|ppb|db|hpa|ft|in|lbs?|units?|text"
    r"|(second|minute|hour|day|week|year|meter|metre|gram|degree|segundo|minuto|hora|dia|ano|metro)s"
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MISSING = _words("na n/a n.a. nan nat <na> null none nd n.d. n/d s/d missing - -- --- – — . .. ... ?")
INDEX = _words("index indice idx row rownames fila linha obs observation id n no nr num #")
CURVE = _words(
    "id name nombre nome curve curva series serie subject sujeto sujeito sample muestra amostra site sitio "
    "station estacion estacao patient paciente individual individuo participant child plot specimen label "
    "well"
)
ARGUMENT = _words(
    "t x time times timestamp datetime tiempo tempo age edad idade wavelength wavenumber lambda nm grid "
    "argument duration duracion duracao argvals frequency frecuencia frequencia depth position"
)
# These can be a curve's argument, but can as well name curves: one for each day or year.
DATE = _words("date fecha data")
YEAR = _words("year ano")
MONTH = _words("month mes")
CALENDAR = DATE | YEAR | MONTH | _words("day dia week semana hour hora minute second")
AXES = ARGUMENT | CALENDAR | _words("quarter trimestre period periodo clock")
VALUE = _words("value values valor measurement")
CODE = _words("code codes cod codigo id fips zip postcode iso geocode key ref")
REPLICATE = _words("rep replicate replica repeticion repeticao run trial")
TOTAL = _words("total totals totales totais sum suma subtotal mean average avg promedio median")
# These can as well be the name of a state, a town, a person or a well.
SUMMARY = TOTAL | _words("sd std stdev media soma min max")


def fold(text: str) -> str:
    """Return `text` without the differences of case, accents, width and spacing."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


@lru_cache(maxsize=4096)
def stem(label: str) -> str:
    """Return a folded label without its unit, and without the run in "Run 1: Time"."""
    return _AROUND.sub("", fold(label)).rstrip(".:")


@lru_cache(maxsize=4096)
def words_of(label: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", stem(label)))


def says(label: str, vocabulary: frozenset[str]) -> bool:
    """Tell whether a label is one of the words, or starts with one as in "time_s", or is like "plant id"."""
    if not (words := words_of(label)):
        return False
    return (
        words[0] in vocabulary and (len(words) == 1 or len(words[0]) > 2) and not words[-1].isdigit()
    ) or (words[-1] in vocabulary & {"id", "name"})


def is_unit(text: str) -> bool:
    return text not in ("NA", "N/A", "n/a") and bool(_UNIT.fullmatch(fold(text)))


def month_number(text: str) -> int:
    """Return the month whose name starts with these three or more letters, or 0."""
    return _months().get(fold(text).rstrip("."), 0) if 2 < len(text) < 12 and text[0].isalpha() else 0


def month_numbers(texts: Sequence[str]) -> list[int]:
    """Return `month_number` of each text. In a whole year, even "J", "F", "M" and "Jui" are clear."""
    numbers = [month_number(text) for text in texts]
    for start in (place for place, text in enumerate(texts[:-11]) if fold(text[:1]) in ("j", "e", "g")):
        year = [fold(text).rstrip(".") or "?" for text in texts[start : start + 12]]
        if any(all(map(str.startswith, names, year)) for names in _month_names("wide")):
            numbers[start : start + 12] = range(1, 13)
    return numbers


@cache
def _month_names(width: Any) -> list[list[str]]:
    from babel.dates import get_month_names

    calendars = (get_month_names(width, locale=language) for language in ("fr", "de", "it", "pt", "es", "en"))
    return [[fold(names[month]).rstrip(".") for month in range(1, 13)] for names in calendars]


@cache
def _months() -> dict[str, int]:
    return {
        name[:length]: number
        for names in _month_names("abbreviated") + _month_names("wide")
        for number, name in enumerate(names, 1)
        for length in range(3, len(name) + 1)
    }
