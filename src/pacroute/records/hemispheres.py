"""The words for the four sides of the globe, in other languages than English."""

import re

from pacroute.geometry.units import squashed, words

# What may begin a name and still give its hemisphere. `sud_lat` may be the edge of an area.
_MINUS_ADJECTIVES = {
    "lat": set(words("südliche suedliche südl sydlig sørlig zuiderbreedte južna jižní южная")),
    "lon": set(words("westliche westl vestlig västlig westerlengte zapadna západní западная")),
}
_MINUS = {
    "lat": _MINUS_ADJECTIVES["lat"] | set(words("sud sued sur sul zuid syd sør południowa юг ю")),
    "lon": _MINUS_ADJECTIVES["lon"] | set(words("ouest oeste ovest vest väst zachodnia запад з")),
}
_PLUS = {
    "lat": set(
        words(
            "n north nord norte noord nördliche noerdliche nördl nordlig północna severna severní "
            "север северная с"
        )
    ),
    "lon": set(
        words(
            "e east est este leste ost oost øst östliche oestliche östl östlig østlig wschodnia "
            "východní восток восточная в"
        )
    ),
}
_O_IS_WEST = {"longitud", "longitudine"}  # but a Swede's Ö is east
_AXIS_WORD = re.compile(r"(?i)\bl\w+")  # its language tells what an O is
_O_IS_EAST = re.compile(r"(?i)ö|l(ä|ae?)nge|lengte")


def side_words(axis: str) -> set[str]:
    """Those that the name of a `lat` or a `lon` may have."""
    return _PLUS[axis] | _MINUS[axis] | ({"o"} if axis == "lon" else set())


def says_minus(name: str, axis: str, partner: str) -> bool:
    """Whether it counts southward or westward. A word that its `partner` has too is no side."""
    first, *_ = parts = _own_words(name, partner) or [""]
    if not _PLUS[axis].isdisjoint(parts):  # as in `(Norte/Sur)`
        return False
    if axis == "lon" and "o" in parts[1:] and first in _O_IS_WEST:
        return not _O_IS_EAST.search(name)
    return first in _MINUS_ADJECTIVES[axis] or not _MINUS[axis].isdisjoint(parts[1:])


def may_say_minus(name: str, axis: str, partner: str) -> bool:
    """Whether it speaks of south or west at all. `Longitude O` may be French or German."""
    parts = set(_own_words(name, partner))
    may_be_west = axis == "lon" and "o" in parts and not _O_IS_EAST.search(name)
    return _PLUS[axis].isdisjoint(parts) and (may_be_west or not _MINUS[axis].isdisjoint(parts))


def side_letter(cell: str, axis: str, name: str) -> str:
    """N, S, E or W for a cell beside the coordinate of this name. One in doubt stays as it is."""
    plus, minus = "NS" if axis == "lat" else "EW"
    if squashed(cell) not in side_words(axis):
        return cell
    both = " ".join([*_AXIS_WORD.findall(name)[:1], axis, cell])
    if says_minus(both, axis, ""):
        return minus
    return cell if may_say_minus(both, axis, "") else plus


def _own_words(name: str, partner: str) -> list[str]:
    own, others = (
        words(re.sub("(?<=[a-z])(?=[A-Z])|º", " ", each))  # º would become an o
        for each in (name, partner)
    )
    return [word for word in own if word not in others]
