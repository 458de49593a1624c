"""The units that a header, a cell or a flag may name, as factors to metres, seconds and degrees."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

Units = Mapping[str, float]


def words(text: str) -> list[str]:
    """The words of a name, without letter case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=4096)
def squashed(text: str) -> str:
    """`Km/h` as `kmh`."""
    return "".join(words(text))


def _units(*spellings_and_factors: tuple[str, float]) -> Units:
    return {name: factor for names, factor in spellings_and_factors for name in names.split()}


_FOOT_M, _MILE_M, _SEA_MILE_M = 0.3048, 1609.344, 1852.0

LENGTHS = _units(
    ("m meter meters metre metres", 1),
    ("cm", 0.01),
    ("km kilometers kilometres", 1000),
    ("ft foot feet", _FOOT_M),
    ("yd yard yards", 3 * _FOOT_M),
    ("mi mile miles", _MILE_M),
    ("nm nmi", _SEA_MILE_M),
)
SPEEDS = _units(
    ("ms mps ms1 msec mpers meterspersecond metrespersecond", 1),
    ("kmh kph kmph kmhr kmh1 kmperh kmperhour kilometersperhour kilometresperhour", 1 / 3.6),
    ("mph mih milesperhour", _MILE_M / 3600),
    ("kn kt kts knot knots", _SEA_MILE_M / 3600),
    ("fts fps ftsec feetpersecond", _FOOT_M),
    ("mmin", 1 / 60),
)
DURATIONS = _units(
    ("s sec secs second seconds hhmmss hmmss", 1),
    ("min mins minute minutes", 60),
    ("h hr hrs hour hours", 3600),
    ("d day days", 86_400),
)

_NUMBER_AND_UNIT = re.compile(r"([0-9]++\.?[0-9]*+|\.[0-9]++)( *+[a-zA-Z][a-zA-Z/ ]*+)")
_CLOCK = re.compile(r"(\d++):([0-5]\d):([0-5]\d(?:\.\d++)?)")

_ANGLES = _units(
    ("d dd deg degree degrees dec decimal decimaldegrees dms wgs84", 1),
    ("rad radians", 180 / math.pi),
)


def clock_s(text: str) -> float | None:
    """The seconds of `1:30:00`, or None for other text."""
    clock = _CLOCK.fullmatch(text)
    return float(clock[1]) * 3600 + float(clock[2]) * 60 + float(clock[3]) if clock else None


def with_own_unit(text: str, units: Units) -> float | None:
    """The amount of `5 km/h`; of a duration, also of `1h 30min` or `1:30:00`. Else None."""
    if units is DURATIONS and (seconds := clock_s(text)) is not None:
        return seconds
    amounts, at = [], 0
    while (part := _NUMBER_AND_UNIT.match(text, at)) and squashed(part[2]) in units:
        amounts.append(float(part[1]) * units[squashed(part[2])])
        at = part.end()
    return (
        sum(amounts) if 0 < at == len(text) and (len(amounts) == 1 or units is DURATIONS) else None
    )


def angles(positive: str, negative: str) -> Units:
    """Under `Lon (°W)`, a positive number lies to the west."""
    return {
        **_ANGLES,
        **{
            spelling: sign
            for name, sign in ((positive, 1), (negative, -1))
            for side in (name, name[0])
            for degrees in ("", "deg", "degrees")
            for spelling in (degrees + side, side + degrees)
        },
    }
