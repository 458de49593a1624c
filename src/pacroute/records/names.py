"""What a column's name means."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from pacroute.geometry.units import DURATIONS, LENGTHS, SPEEDS, squashed, words
from pacroute.model.pieces import RULES
from pacroute.records.columns import (
    COLUMNS_BY_ROLE,
    LATITUDE_WORDS,
    LONGITUDE_WORDS,
    SCALED_ROLES,
    UNITS_OF_ROLE,
    joined,
)
from pacroute.records.hemispheres import side_words

EXACT, LOOSE, FAINT = 0, 1, 2
UNKNOWN_RULE = "unknown rule"
HOURS_AND_MINUTES = ("hhmm", "hmm")

VERSION_WORDS = frozenset(
    words(
        "gps gnss site new old orig original raw corr corrected fixed adj adjusted alt actual true "
        "final verbatim reported measured geo geocoded exif wgs nad etrs dec decimal dd dms deg "
        "degree degrees"
    )
)
"""They tell which version of a row's own position a column holds, or in which notation."""

_EXTRA_PREFIX = "extra:"
_LONGEST_NAME_CHARS = 100


_ROLE_AND_RANK = {
    squashed(name): (role, rank)
    for column in COLUMNS_BY_ROLE.values()
    for role, rank, names in (
        (column.role, FAINT, column.faint_names),
        (column.role, EXACT, column.names),
        (column.role, LOOSE, column.loose_names),
        (f"{column.role} unit", EXACT, joined(column.unit_stems, "unit units uom")),
    )
    for name in names.split()
}
_AXIS_WORDS = {
    LOOSE: {role: set(COLUMNS_BY_ROLE[role].names.split()) for role in ("lat", "lon")},
    FAINT: {"lat": set(words(LATITUDE_WORDS)), "lon": set(words(LONGITUDE_WORDS))},
}
_VERSION = f"{'|'.join(sorted(VERSION_WORDS))}|"
_RUN_TOGETHER = re.compile(
    rf"({_VERSION})({'|'.join(sorted(set.union(*_AXIS_WORDS[LOOSE].values())))})({_VERSION})(\d*)"
)
_BESIDE_A_SIDE = {"gps", "wgs84", "dd", "deg", "degrees", "decimal"}
_AXIS_OF_SIDE = {"n": "lat", "north": "lat", "e": "lon", "east": "lon"}
_PLACE_ROLES = ("lat", "lon", "x", "y", "point", "latlon", "lonlat")
_NEEDS_KNOWN_UNIT = UNITS_OF_ROLE.keys() & SCALED_ROLES
_RULE_PREFIX = re.compile(r"(?i)[\s\ufeff\u200b]*+rule\s*+[:：]")
_RULE_OF_NAME = {squashed(role): role for role in (*RULES, "label")} | {
    f"end{name}": f"end_{axis}"
    for axis in ("lat", "lon")
    for name in COLUMNS_BY_ROLE[axis].names.split()
}
_UNIT_WORDS = {*LENGTHS, *SPEEDS, *DURATIONS, "mm", "inch", "inches", "days"} - {"min"}  # a minimum
_PLUS_OR_MINUS = {"n", "north", "e", "east", "negative", "neg", "minus"}
_MINUS_SIGN = re.compile(r"[(\[] *[-−]|[-−] *[)\]]")
_TEXT_WORDS = {"name", "desc", "description", "text", "title", "label"}
_BRACKETED = re.compile(r"[(\[{]([^)\]}]*)[)\]}]")
_ABOVE_SEA = re.compile(r"msl|asl|sealevel|ellipsoid|wgs84")
_ABOVE_GROUND = re.compile(r"(?i)(?<![a-z])(agl|above.ground(.level)?)(?![a-z])")
_FILLER = re.compile(r"^in|agl|aboveground(level)?")


class Meaning(NamedTuple):
    """A role, and the factor of the unit in the name: NaN for a unit that we do not know."""

    role: str
    rank: int
    factor: float = 1.0


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    """What a column of this name holds, or None for an extra column."""
    if name.startswith(_EXTRA_PREFIX) or len(name) > _LONGEST_NAME_CHARS:
        return None
    if prefix := _RULE_PREFIX.match(name):
        return _rule_meaning(name[prefix.end() :])
    stem, note = squashed(_BRACKETED.sub("", name)), unit_in_brackets(name)
    for length in range(len(stem), 0, -1):
        if stem[:length] not in _ROLE_AND_RANK:
            continue
        role, rank = _ROLE_AND_RANK[stem[:length]]
        if role == "alt" and _ABOVE_SEA.search(stem[length:] + note):
            return None
        if (factor := _factor(role, stem[length:] + note)) is not None:
            # Beside decimal degrees, `lat_dms` is a rounded copy.
            rank = max(rank, LOOSE) if (stem + note).endswith("dms") else rank
            return Meaning(role, rank, abs(factor) if explains_sign(name) else factor)
        if length == len(stem) and rank != FAINT:
            return Meaning(role, LOOSE, math.nan if role in _NEEDS_KNOWN_UNIT else 1.0)
    return (
        _quantity_in_unknown_unit(name)
        or _coordinate_among_words(name)
        or _coordinate_by_its_side(name)
        or _point_in_a_group(name)
    )


def _rule_meaning(name: str) -> Meaning:
    """What follows `rule:` is a rule's name, and perhaps a unit. A load's may be any."""
    stem, note = squashed(_BRACKETED.sub("", name)), unit_in_brackets(name)
    for known, role in _RULE_OF_NAME.items():
        if not stem.startswith(known):
            continue
        factor = _factor(role, stem.removeprefix(known) + note)
        if factor is not None:
            return Meaning(role, EXACT, abs(factor) if explains_sign(name) else factor)
        if stem == known:
            is_harmless = role not in UNITS_OF_ROLE or note in HOURS_AND_MINUTES
            return Meaning(role, EXACT, 1.0 if is_harmless else math.nan)
    return Meaning(UNKNOWN_RULE, EXACT)


def unit_in_brackets(name: str) -> str:
    """`kg`, in `Load (Kg)`."""
    return squashed("".join(_BRACKETED.findall(name)))


def factor_in(name: str, role: str, default: float = 1.0) -> float:
    """The factor of the unit that ends a name of the user's choice, or stands in its brackets.

    NaN for a unit that this role does not have, as in the speed `Pace (min/km)`.
    """
    units = UNITS_OF_ROLE.get(role, {})
    first = int(role in ("lat", "lon", "x"))  # a column called `West` may well hold signed numbers
    phrases = [words(_ABOVE_GROUND.sub("", each)) for each in (name, *_BRACKETED.findall(name))]
    phrases[0] = phrases[0][first:]
    for parts in phrases:
        for start in range(len(parts)):
            if (ending := "".join(parts[start:])) in units:
                return abs(units[ending]) if explains_sign(name) else units[ending]
    has_unit = any(parts[-1] in _UNIT_WORDS for parts in phrases if parts) and len(words(name)) > 1
    return math.nan if has_unit and role in _NEEDS_KNOWN_UNIT else default


def name_words(name: str) -> list[str]:
    """Its words, where a capital may begin one too, as in `GPSLongitude` and `siteID`."""
    return words(re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=ID$)", " ", name))


def qualifiers(name: str) -> frozenset[str]:
    """What a coordinate's name says besides its axis: `start`, in `start_lat` and `StartLon`."""
    others = frozenset(word for word in _words_apart(name) if word == "gps" or not _is_place(word))
    return others - side_words("lat") - side_words("lon") - {"s", "south", "w", "west"}


def _is_place(word: str) -> bool:
    return bool((meant := meaning(word)) and meant.role in _PLACE_ROLES)


def _words_apart(name: str) -> list[str]:
    """Its words, with `SITELAT` and `lat2` as two each."""
    parts = ((word, _RUN_TOGETHER.fullmatch(word)) for word in name_words(name))
    return [each for word, run in parts for each in (run.groups() if run else [word]) if each]


def explains_sign(name: str) -> bool:
    """Whether a name speaks of south or west only as `(N/S)` and `(-W)` do."""
    parts = set(words(name))
    return bool(parts & _PLUS_OR_MINUS or parts >= {"o", "w"} or _MINUS_SIGN.search(name))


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
    if meant is None or meant.role in ("name", "x", "y", "point", "latlon", "lonlat"):
        return False
    return meant.rank == EXACT or meant.role not in ("type", "id", "lat", "lon")


def _factor(role: str, unit: str) -> float | None:
    unit = _FILLER.sub("", unit) if role in UNITS_OF_ROLE and unit != "in" else unit
    if role in ("x", "y") and unit in LENGTHS:
        return 1.0  # it counts only beside the unit of --crs
    return UNITS_OF_ROLE.get(role, {}).get(unit) if unit else 1.0


def _quantity_in_unknown_unit(name: str) -> Meaning | None:
    """Such as `dwell_ms`, which must not pass for an extra column."""
    first, *others = words(name) or [""]
    role, _ = _ROLE_AND_RANK.get(first, ("", LOOSE))
    is_quantity = role in _NEEDS_KNOWN_UNIT and _UNIT_WORDS.issuperset(others)
    return Meaning(role, LOOSE, math.nan) if is_quantity else None


def _coordinate_among_words(name: str) -> Meaning | None:
    """Such as `stop_lat`, `GPSLongitude` and, faintly, `lat2`; but not `Long name`."""
    whole = name_words(name)
    if not _TEXT_WORDS.isdisjoint(whole):
        return None
    for rank, words_of_axis, parts in (
        (LOOSE, _AXIS_WORDS[LOOSE], whole),
        (FAINT, _AXIS_WORDS[FAINT], whole),
        (FAINT, _AXIS_WORDS[LOOSE], _words_apart(name)),
    ):
        roles = [role for role, known in words_of_axis.items() if not known.isdisjoint(parts)]
        if len(roles) == 1:
            return Meaning(roles[0], rank, factor_in(name, roles[0]))
    return None


def _coordinate_by_its_side(name: str) -> Meaning | None:
    """Such as `Östliche Länge`, `GPS N` and `E (deg)`."""
    parts = name_words(name)
    sides = [word for word in parts if word not in _BESIDE_A_SIDE]
    if len(sides) == 1 < len(parts) and sides[0] in _AXIS_OF_SIDE:
        return Meaning(_AXIS_OF_SIDE[sides[0]], FAINT)
    for axis in ("lat", "lon"):
        rest = [word for word in parts if word not in side_words(axis)]
        if rest != parts and (meant := meaning(" ".join(rest))) and meant.role == axis:
            return Meaning(axis, FAINT, factor_in(name, axis))
    return None


def _point_in_a_group(name: str) -> Meaning | None:
    """Survey apps put a question's groups before its name, as in `visit/location`."""
    last = squashed(name.rpartition("/")[2])
    role, _ = _ROLE_AND_RANK.get(last, ("", FAINT))
    return Meaning("point", FAINT) if role == "point" or last.endswith("geopoint") else None
