"""Where several pairs of columns could be the position: which one is, and whether they agree."""

import math

import numpy as np

from pacroute.errors import quoted, warn
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.units import words
from pacroute.model.arrays import Bools, Indices
from pacroute.records.kinds import Kind, Kinds
from pacroute.records.layout import Claim, Layout, Pair
from pacroute.records.names import FAINT, VERSION_WORDS, qualifiers
from pacroute.records.pairs import WKT_POINT, numbers_in, position_of
from pacroute.records.table import Table
from pacroute.services import counted, length
from pacroute.settings.table import named

_OTHER_PLACES = set(
    words(
        "start end from to home begin finish origin destination dest dst pickup dropoff drop depot "
        "return next previous prev min max depart departure dep arrive arrival arr base hub hq "
        "warehouse office parking launch takeoff landing nearest parent city town county district "
        "region state province country capital zip postcode départ arrivée origen destino ziel"
    )
)
_MEASURES_OF_A_POSITION = set(
    words(
        "accuracy acc precision uncertainty unc error err sd std stdev stddev sigma rms var "
        "variance delta diff difference offset shift residual resolution span range tolerance"
    )
)

_SAMPLED_ROWS = 100
_DEGREE_M = 111_195
_SAME_DEG = 2e-4  # a copy that is rounded to seconds of arc is no other place
_SAME_DMS_DEG = 1 / 60
_NEARBY_DEG = 1
_SCALE_SLACK, _ROUNDING_M = 10, 2000
_MOST_DECIMALS = 6


def choose_position(table: Table, layout: Layout, in_degrees: bool) -> bool:
    """Overrule the header where the cells belie it, as where its likeliest pair is in metres.

    Returns whether a pair in metres bears out that the chosen one is in degrees.
    """
    if layout.is_position_chosen:
        return False
    taken = [*map(Pair, layout.lat, layout.lon), *(Pair(each, each) for each in layout.pairs)]
    others = [pair for pair in _other_pairs(table, layout) if pair not in taken]
    if len(taken) == 1 and not others:
        return False
    if others and taken and all(_is_measure(table, pair) for pair in taken):
        layout.take(taken := [others.pop(0)])
    rows = _sample(table, [*taken, *others])
    numbers = {pair: numbers_in(table, pair, rows) for pair in (*taken, *others)}
    filled = [pair for pair in numbers if not np.isnan(numbers[pair]).all()]
    fitting = [pair for pair in filled if _could_be_degrees(numbers[pair]).any() == in_degrees]
    misfits = [pair for pair in filled if pair not in fitting]

    def agrees(pair: Pair, with_these: list[Pair]) -> bool:
        return all(_is_as_small(numbers[pair], numbers[each]) for each in with_these)

    if any(pair in fitting for pair in taken):
        kept = _without_other_places(table, [pair for pair in taken if pair not in misfits])
        if in_degrees and kept[0].lat.role == "y":
            finer = (each for each in others if _is_grid_beside(numbers[kept[0]], numbers[each]))
            kept = [each for each in finer if each in fitting][:1] or kept
    else:
        kept = fitting[:1]
    overruled = [pair for pair in taken if pair in misfits]
    if not kept or (in_degrees and not agrees(kept[0], overruled)):
        return False
    if kept != taken:
        layout.take(kept)
    return bool(in_degrees and misfits) and agrees(kept[0], misfits)


def warn_of_rival(
    table: Table, layout: Layout, kinds: Kinds, rows: Indices, file: str | None
) -> None:
    """Of the first pair that could be the position as well as the one taken, and differs."""
    taken = position_of(table, layout)
    read = {taken.lat, taken.lon, *layout.lat, *layout.lon}
    for rival in layout.offers():
        if not read.isdisjoint(rival) or _is_other_place(table, rival):
            continue
        if rival.lat.rank == FAINT and table.filled(rival.lat.at)[kinds.rows(Kind.BOX)].any():
            continue  # a box's second corner, above the speeds and radii of the other rows
        if not _could_be_degrees(numbers_in(table, rival, _sample(table, [rival]))).any():
            continue
        here, there = numbers_in(table, taken, rows), numbers_in(table, rival, rows)
        gaps_deg = _gaps_deg(here, there)
        if "point" in (taken.lat.role, rival.lat.role):  # its name does not give the order
            gaps_deg = np.fmin(gaps_deg, _gaps_deg(here, there[:, ::-1]))
        is_compared = _could_be_degrees(there) & there.any(axis=1) & ~np.isnan(gaps_deg)
        is_dms = "dms" in qualifiers(table.name(rival.lat.at))
        differing = np.flatnonzero(
            is_compared & (gaps_deg > (_SAME_DMS_DEG if is_dms else _SAME_DEG))
        )
        if not len(differing):
            continue
        is_near = bool(np.median(gaps_deg[is_compared]) < _NEARBY_DEG)
        if _is_plausible(table, rival, taken, there[is_compared], is_near):
            first = differing[0]
            message = (
                f"The position is read from {_names(table, taken)}, but {_names(table, rival)} "
                f"could be it too. They differ in {counted(len(differing), 'row')}, in this one "
                f"by about {length(gaps_deg[first] * _DEGREE_M)}. Choose with "
                f"{_choice(table, taken)} or {_choice(table, rival)}."
            )
            warn("two-positions", message, file, table.line(rows[first]))
            return


def _other_pairs(table: Table, layout: Layout) -> list[Pair]:
    """Points in WKT say what they are, under any name."""
    pairs = [pair for pair in layout.offers() if not _is_other_place(table, pair)]
    for index, cells in table.columns.items():
        likely = cells if layout.has_position else cells[np.strings.endswith(cells, ")")]
        if table.name(index) and any(map(WKT_POINT.fullmatch, likely[:_SAMPLED_ROWS].tolist())):
            column = Claim(index, "point", FAINT)
            pairs.append(Pair(column, column))
    return pairs


def _sample(table: Table, pairs: list[Pair]) -> Indices:
    """Some rows that each pair fills."""
    filled = (np.flatnonzero(table.filled(pair.lat.at)) for pair in pairs)
    some = (rows[:: len(rows) // _SAMPLED_ROWS + 1] for rows in filled)
    return np.unique(np.concatenate([np.empty(0, np.intp), *some]))


def _could_be_degrees(numbers: Floats) -> Bools:
    """In either order, and with longitudes that run on to 360."""
    sizes = np.abs(numbers)
    return np.asarray((sizes.min(axis=1) <= 90) & (sizes.max(axis=1) <= 360))


def _is_as_small(degrees: Floats, metres: Floats) -> bool:
    """A plot's own grid fits in degrees too, but would then cover a continent."""
    has_both = ~np.isnan(degrees[:, 0] + metres[:, 0])
    if not has_both.any():
        return False
    across_deg, across_m = _across(degrees[has_both]), _across(metres[has_both])
    return across_deg * _DEGREE_M <= across_m * _SCALE_SLACK + _ROUNDING_M


def _is_grid_beside(xy: Floats, degrees: Floats) -> bool:
    """Whether `x` and `y` are a plot's own metres: elsewhere, coarser and more spread out."""
    has_both = ~np.isnan(xy[:, 0] + degrees[:, 0])
    xy, degrees = xy[has_both], degrees[has_both]
    if not len(xy) or np.median(_gaps_deg(xy, degrees)) < _NEARBY_DEG:
        return False
    return _decimals(degrees) > max(_decimals(xy), 1) and _across(degrees) <= _across(xy)


def _across(numbers: Floats) -> float:
    return math.hypot(*np.ptp(numbers, axis=0))


def _decimals(numbers: Floats) -> int:
    return sum(bool((numbers.round(count) != numbers).any()) for count in range(_MOST_DECIMALS))


def _without_other_places(table: Table, pairs: list[Pair]) -> list[Pair]:
    """Of pairs that tie, `home_lat` counts only if no row needs to choose between them."""
    own = [pair for pair in pairs if not _is_other_place(table, pair)]
    for pair in (each for each in pairs if own and each not in own):
        for here, there in zip(own[0], pair, strict=True):
            differs = table.column(here.at) != table.column(there.at)
            if (differs & table.filled(here.at) & table.filled(there.at)).any():
                return own
    return pairs


def _is_other_place(table: Table, pair: Pair) -> bool:
    """Or no place at all."""
    return bool(qualifiers(table.name(pair.lat.at)) & _OTHER_PLACES) or _is_measure(table, pair)


def _is_measure(table: Table, pair: Pair) -> bool:
    return bool(qualifiers(table.name(pair.lat.at)) & _MEASURES_OF_A_POSITION)


def _is_plausible(table: Table, rival: Pair, taken: Pair, numbers: Floats, is_near: bool) -> bool:
    """`gps_lat` is a position wherever it lies. Less telling names need their numbers' support."""
    said = qualifiers(table.name(rival.lat.at))
    if taken.lat.role == "y":  # itself only a guess
        return True
    if rival.lat.role == "y":
        return is_near
    if not all(word.isdigit() or word.rstrip("0123456789") in VERSION_WORDS for word in said):
        is_one_place = len(numbers) > 1 and not _across(numbers)  # as that of a school for all
        return is_near and not is_one_place
    may_be_sizes = not said and max(rival.lat.rank, rival.lon.rank) == FAINT  # a width, a length
    return is_near or not may_be_sizes


def _gaps_deg(here: Floats, there: Floats) -> Floats:
    north, east = (there - here).T
    gaps: Floats = np.hypot(north, ((east + 180) % 360 - 180) * np.cos(np.radians(here[:, 0])))
    return gaps


def _names(table: Table, pair: Pair) -> str:
    return " and ".join(quoted(table.name(column.at)) for column in dict.fromkeys(pair))


def _choice(table: Table, pair: Pair) -> str:
    lat, lon = (table.name(column.at) for column in pair)
    if pair.is_one_column:
        return named("columns", {"lonlat" if pair.lat.role == "lonlat" else "latlon": lat})
    return named("columns", {"lat": lat, "lon": lon})
