"""What a column's name means."""

import re
from functools import lru_cache
from typing import NamedTuple

from pacroute.model.records.units import LENGTHS, UNITS_OF_ROLE, squashed, words

EXACT, LOOSE = 0, 1

_EXTRA_PREFIX = "extra:"
_LONGEST_NAME_CHARS = 100

# For each role, the names that say it exactly, then those that count when no column has one.
_NAMES = {
    "type": ("type", "kind role typ tipo rowtype objecttype"),
    "id": ("id", "identifier"),
    "name": ("name", "label title nom nombre nome naam"),
    "lat": ("lat latitude", "latitud latitudine lattitude breite breitengrad"),
    "lon": ("lon lng long longitude", "longitud longitudine longtitude langengrad laengengrad"),
    "y": ("y northing", "ycoord ycoordinate coordy pointy posy hochwert"),
    "x": ("x easting", "xcoord xcoordinate coordx pointx posx rechtswert"),
    "lat,lon": ("latlon latlng latlong latitudelongitude", ""),
    "lon,lat": ("lonlat lnglat longlat longitudelatitude", ""),
    "point": ("wkt geometry geom", "coordinates coords position location gps"),
    "north/south": ("ns latref latituderef gpslatituderef latdir lathem lathemisphere", ""),
    "east/west": ("ew lonref longituderef gpslongituderef londir lonhem lonhemisphere", ""),
    "alt": ("alt altitude", "agl heightagl heightaboveground"),
    "speed/weight": ("speedweight speedorweight weightspeed", ""),
    "speed": ("speed", "velocity vel spd geschwindigkeit vitesse velocidad"),
    "weight": ("weight", ""),
    "radius": ("radius", "eatingradius eatradius rayon"),
    "dwell": ("dwell dwelltime", "servicetime timeontarget"),
}
_ROLE_AND_RANK = {
    name: (role, rank)
    for role, ranked in _NAMES.items()
    for rank, names in enumerate(ranked)
    for name in names.split()
}
_NEEDS_KNOWN_UNIT = ("alt", "speed", "speed/weight", "radius", "dwell")
_BRACKETED = re.compile(r"[(\[{]([^)\]}]*)[)\]}]")
_ABOVE_SEA = re.compile(r"msl|asl|sealevel|ellipsoid|wgs84")
_FILLER = re.compile(r"^in|agl|aboveground(level)?")


class Meaning(NamedTuple):
    """A role, and the factor of the unit in the name: None for a unit that we do not know."""

    role: str
    rank: int
    factor: float | None = 1.0


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    """What a column of this name holds, or None for an extra column."""
    if name.startswith(_EXTRA_PREFIX) or len(name) > _LONGEST_NAME_CHARS:
        return None
    stem, note = squashed(_BRACKETED.sub("", name)), squashed("".join(_BRACKETED.findall(name)))
    for length in range(len(stem), 0, -1):
        if stem[:length] not in _ROLE_AND_RANK:
            continue
        role, rank = _ROLE_AND_RANK[stem[:length]]
        if role == "alt" and _ABOVE_SEA.search(stem[length:] + note):
            return None
        if (factor := _factor(role, stem[length:] + note)) is not None:
            return Meaning(role, rank, factor)
        if length == len(stem):
            return Meaning(role, LOOSE, None if role in _NEEDS_KNOWN_UNIT else 1.0)
    return _coordinate_among_words(name)


def factor_in(name: str, role: str, default: float = 1.0) -> float:
    """The factor of the unit that ends a name of the user's choice, such as `Pace (km/h)`."""
    parts = words(name)
    first = int(role in ("lat", "lon", "x"))  # a column called `West` may well hold signed numbers
    endings = ("".join(parts[start:]) for start in range(first, len(parts)))
    units = UNITS_OF_ROLE.get(role, {})
    return next((units[ending] for ending in endings if ending in units), default)


def extra_key(name: str) -> str:
    """The name under which an extra cell reads back as one: `Lat` becomes `extra:Lat`.

    It stands beside a type, an id, a latitude and a longitude, which outrank their look-alikes.
    """
    return as_extra(name) if _would_be_misread(name) else name


def as_extra(name: str) -> str:
    """A key that is an extra column's, whatever else the table has."""
    return _EXTRA_PREFIX + name


def extra_name(key: str) -> str:
    """Undo `extra_key`."""
    return key.removeprefix(_EXTRA_PREFIX).strip()


def is_unnamed(key: str) -> bool:
    """Whether a header's cell is empty, or one of the counts that the course's files add."""
    return not key or (key.isascii() and key.isdigit() and len(key) < _LONGEST_NAME_CHARS)


def _would_be_misread(name: str) -> bool:
    if is_unnamed(name) or name.startswith(_EXTRA_PREFIX):
        return True
    meant = meaning(name)
    if meant is None or meant.role in ("name", "x", "y", "point", "lat,lon", "lon,lat"):
        return False
    return meant.rank == EXACT or meant.role not in ("type", "id", "lat", "lon")


def _factor(role: str, unit: str) -> float | None:
    unit = _FILLER.sub("", unit) if role in UNITS_OF_ROLE and unit != "in" else unit
    if role in ("x", "y") and unit in LENGTHS:
        return 1.0  # it counts only beside the unit of --crs
    return UNITS_OF_ROLE.get(role, {}).get(unit) if unit else 1.0


def _coordinate_among_words(name: str) -> Meaning | None:
    """Such as `stop_lat` and `GPSLongitude`."""
    parts = words(re.sub(r"(?<=.)(?=[A-Z][a-z])", " ", name))
    found = {_ROLE_AND_RANK.get(part) for part in parts}
    roles = [role for role in ("lat", "lon") if (role, EXACT) in found]
    return Meaning(roles[0], LOOSE, factor_in(name, roles[0])) if len(roles) == 1 else None
