"""What common words in a table mean, in English, Spanish and Portuguese."""

import re
import unicodedata
from functools import cache

_BRACKETED = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")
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
    "station estacion estacao patient paciente individual individuo participant child plot specimen label"
)
ARGUMENT = _words(
    "t x time times timestamp tiempo tempo age edad idade wavelength wavenumber lambda nm grid argument "
    "duration duracion duracao argvals frequency frecuencia frequencia depth position"
)
# These can be a curve's argument, but can as well name curves: one for each day or year.
DATE = _words("date fecha data")
YEAR = _words("year ano")
MONTH = _words("month mes")
CALENDAR = DATE | YEAR | MONTH | _words("day dia week semana hour hora minute second")
VALUE = _words("value values valor measurement")
SUMMARY = _words(
    "total totals totales totais sum suma soma subtotal mean average avg media promedio median sd"
)


def fold(text: str) -> str:
    """Return `text` without the differences of case, accents, width and spacing."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def stem(label: str) -> str:
    """Return a folded label without its unit."""
    return _BRACKETED.sub("", fold(label)).rstrip(".:")


def says(label: str, vocabulary: frozenset[str]) -> bool:
    """Tell whether a label is one of the words, or starts with one as in "time_s", or is like "plant id"."""
    words = re.findall(r"[^\W_]+", stem(label))
    if not words:
        return False
    return (
        words[0] in vocabulary and (len(words) == 1 or len(words[0]) > 2) and not words[-1].isdigit()
    ) or (words[-1] in vocabulary & {"id", "name"})


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(fold(text)))


def month_number(text: str) -> int | None:
    return _months().get(fold(text).rstrip(".")) if len(text) < 12 else None


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        spelling: number
        for language in ("fr", "de", "it", "pt", "es", "en")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
        for spelling in (fold(name).rstrip("."), fold(name)[:3])
    }
