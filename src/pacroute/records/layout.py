"""Which column holds what."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.units import squashed, words
from pacroute.model.pieces import RULES
from pacroute.records.hemispheres import says_minus
from pacroute.records.names import (
    EXACT,
    FAINT,
    LOOSE,
    UNKNOWN_RULE,
    explains_sign,
    extra_name,
    factor_in,
    meaning,
    qualifiers,
)
from pacroute.records.numbers import parse_decimal
from pacroute.settings.table import ReadOptions, named

CHOSEN = EXACT - 1
PAIR_ROLES = ("latlon", "lonlat", "point")

_ROUTES_COLUMNS = {"pacmanid", "step", "elapseds", "event", "fruitid"}
_MOST_NAMES_SHOWN = 12


class Claim(NamedTuple):
    """A header's column, and the role that it claims. `factor` is NaN for an unknown unit."""

    at: int
    role: str
    rank: int = EXACT
    factor: float = 1.0


class Pair(NamedTuple):
    """The columns of a latitude and its longitude, which may be one and the same."""

    lat: Claim
    lon: Claim

    @property
    def is_one_column(self) -> bool:
        """Whether each cell holds both."""
        return self.lat == self.lon


class Layout:
    """A header's columns by role. A role has several where names tie.

    The position is in `lat` and `lon`, or else in one of the `pairs`. `is_negative` tells
    whether the numbers in the column at an index have their minus already.
    """

    def __init__(
        self,
        header: Sequence[str],
        options: ReadOptions,
        is_projected: bool = False,
        is_negative: Callable[[int], bool] = lambda _: False,
    ) -> None:
        self._header, self._options = header, options
        chosen = {role: _index_of(name, header) for role, name in options.columns.items() if name}
        self._unfound = [role for role, index in chosen.items() if index is None]
        self.is_position_chosen = not chosen.keys().isdisjoint(("lat", "lon", *PAIR_ROLES))
        self.columns = [
            Claim(index, role, CHOSEN, factor_in(header[index], role))
            for role, index in chosen.items()
            if index is not None
        ]
        taken = {index for role, index in chosen.items() if role != "label"}
        for index, name in enumerate(header):
            if index not in taken and (meant := meaning(name)):
                self.columns.append(Claim(index, *meant))
        self.columns = [
            each._replace(factor=-each.factor)
            if self._counts_backward(each) and not is_negative(each.at)
            else each
            for each in self.columns
        ]
        self.pairs = [each for each in self.candidates(*PAIR_ROLES) if each.rank == CHOSEN]
        self.lat, self.lon = ([], []) if self.pairs else self._axes(is_projected)
        if not (self.lat or self.lon or self.pairs):
            self.pairs = self.candidates(*PAIR_ROLES)
        if not (self.has_position or self.is_position_chosen) and (offers := self.offers()):
            self.take(offers[:1])

    def candidates(self, *roles: str) -> list[Claim]:
        """The columns that could have one of these roles, the likeliest first."""
        found = [each for each in self.columns if each.role in roles and each.rank < FAINT]
        if roles[0] in self._options.columns:
            found = [column for column in found if column.rank == CHOSEN]
        return sorted(found, key=lambda column: column.rank)

    def best(self, *roles: str) -> list[Claim]:
        """The likeliest columns for a role."""
        found = self.candidates(*roles)
        return [column for column in found if column.rank == found[0].rank]

    def offers(self) -> list[Pair]:
        """All that could be the position, by their names. The likeliest come first."""
        ranked = sorted(self.columns, key=lambda column: column.rank)
        alike: dict[frozenset[str], dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        found = []
        for column in (each for each in ranked if each.role not in self._options.columns):
            if column.role in PAIR_ROLES:
                found.append(Pair(column, column))
            elif column.role in ("lat", "lon", "y", "x"):
                alike[qualifiers(self._header[column.at])][column.role].append(column)
        for group in alike.values():
            found += [*map(Pair, group["lat"], group["lon"]), *map(Pair, group["y"], group["x"])]
        found = [pair for pair in found if {pair.lat.rank, pair.lon.rank} != {EXACT, FAINT}]
        return sorted(found, key=lambda pair: (pair.lat.role == "y", pair.lat.rank))

    def take(self, pairs: Sequence[Pair]) -> None:
        """Read the position from these."""
        self.pairs = [pair.lat for pair in pairs if pair.is_one_column]
        self.lat = [pair.lat for pair in pairs if not self.pairs]
        self.lon = [pair.lon for pair in pairs if not self.pairs]

    @property
    def has_position(self) -> bool:
        """Whether both coordinates have a column."""
        return bool((self.lat and self.lon) or self.pairs)

    @property
    def coordinates(self) -> list[Claim]:
        """The columns that say where a row is."""
        return [*self.lat, *self.lon, *self.pairs]

    @property
    def rule_indices(self) -> set[int]:
        """The columns that hold a rule."""
        return {column.at for role in RULES for column in self.best(role)}

    @property
    def score(self) -> int:
        """How much this looks like a game's header: 0 if it has no coordinates."""
        if not self.has_position:
            return 0
        roles = {column.role for column in self.columns if column.rank < LOOSE}
        return len(roles) + (3 if self.lat else 1)

    def require_game(self) -> None:
        """Raise unless a game can be read under this header."""
        names = {squashed(name) for name in self._header}
        if names >= _ROUTES_COLUMNS and "type" not in names:
            message = "These are routes that were planned, not a game. Give the game's own file."
            raise PacrouteError("not-a-game", message)
        for role in self._unfound:
            wanted = quoted(self._options.columns[role])
            raise self.missing(f"{named('columns')} names {wanted}, which is no column", role)
        for role, columns in (("lat", self.lat), ("lon", self.lon)):
            if not columns and not self.pairs:
                axis = "latitude" if role == "lat" else "longitude"
                raise self.missing(f"No column is named as the {axis}", role)
        self._refuse_unknown_rules()
        self._refuse_minutes_apart(names)
        self._refuse_shared_side()

    def missing(self, fault: str, role: str) -> PacrouteError:
        """The error for a column that is not there."""
        names = [name for name in self._header if name]
        shown = ", ".join(map(quoted, names[:_MOST_NAMES_SHOWN])) or "nothing"
        shown += ", ..." * (len(names) > _MOST_NAMES_SHOWN)
        wanted = dict.fromkeys(("lat", "lon") if role in ("lat", "lon") else (role,), "NAME")
        remedy = f"Give a header such as Type,id,Lat,Lon, or use {named('columns', wanted)}."
        if len(names) == 1 and len(words(names[0])) > 2:
            remedy = "That is one cell. Split each row into columns; in text, with bare commas."
        elif sum(not math.isnan(parse_decimal(name)) and not name.isdigit() for name in names) > 1:
            remedy = "That looks like data. Put a header such as Type,id,Lat,Lon above it."
        return PacrouteError("missing-column", f"{fault}. The header has {shown}. {remedy}")

    def _counts_backward(self, column: Claim) -> bool:
        """As under `Longitude Ouest`. An English side is one of the column's units."""
        if column.role not in ("lat", "lon") or column.factor < 0:
            return False
        name, other = self._header[column.at], "lon" if column.role == "lat" else "lat"
        partners = " ".join(self._header[each.at] for each in self.columns if each.role == other)
        return says_minus(name, column.role, partners) and not explains_sign(name)

    def _axes(self, is_projected: bool) -> tuple[list[Claim], list[Claim]]:
        lat, lon, y, x = (self.best(role) for role in ("lat", "lon", "y", "x"))
        if not {"lat", "lon"}.isdisjoint(self._options.columns):
            lat, lon = lat or y, lon or x
            return self._partners(lon, "lat") or lat, self._partners(lat, "lon") or lon
        is_named = (lat and lon) or any(column.rank == EXACT for column in lat + lon)
        if x and y and (is_projected or not is_named):
            return y, x
        if self.candidates(*PAIR_ROLES) and not (lat and lon):
            return [], []
        return lat, lon

    def _partners(self, columns: list[Claim], role: str) -> list[Claim]:
        """With only `gps_lat` chosen, `gps_lon` goes with it, and not `lon`."""
        own = [qualifiers(self._header[each.at]) for each in columns if each.rank == CHOSEN]
        found = self.candidates(role) if any(own) else []
        return [each for each in found if qualifiers(self._header[each.at]) in own]

    def _refuse_unknown_rules(self) -> None:
        for name in (self._header[column.at] for column in self.candidates(UNKNOWN_RULE)):
            wanted = "_".join(words(name)[1:])
            [nearest] = get_close_matches(wanted, [*RULES, "label"], 1, cutoff=0)
            remedy = (
                f"The nearest is rule:{nearest}. Rename it, or take rule: off if it is your own"
            )
            if (meant := meaning(wanted)) and meant.rank == EXACT:
                remedy = f"Take rule: off, and it is read as the {meant.role}"
            message = f"There is no rule {quoted(name)}. {remedy}."
            raise PacrouteError("unknown-rule", message, column=name)

    def _refuse_shared_side(self) -> None:
        """In `lat_s,lon_s` the `s` may be a start, as no longitude is south."""
        found = [(each.role, words(self._header[each.at])[-1:]) for each in self.columns]
        for column in (each for each in self.lat + self.lon if each.factor < 0):
            name, other = self._header[column.at], "lon" if column.role == "lat" else "lat"
            ending = words(name)[-1:]
            if len(ending[0]) == 1 and (other, ending) in found:
                message = "The letter that ends this name may be a hemisphere or not. Rename it."
                raise PacrouteError("ambiguous-column", message, column=name)

    def _refuse_minutes_apart(self, names: set[str]) -> None:
        """As under `LatD,LatM` or `Lat,Min,Lon,Min`. Beside a `max`, `min` is a minimum."""
        axes = self.lat + self.lon
        following = (squashed("".join(self._header[each.at + 1 :][:1])) for each in axes)
        minutes_follow = all(name.endswith(("min", "mins", "minutes")) for name in following)
        minutes_follow &= not any(name.endswith("max") for name in names)
        for name in (self._header[column.at] for column in axes):
            stem, is_degrees = re.subn(r"(d|deg|degrees)$", "", squashed(name))
            has_minutes = not names.isdisjoint({f"{stem}m", f"{stem}min", f"{stem}minutes"})
            if minutes_follow or (is_degrees and has_minutes):
                message = "Degrees and minutes are in separate columns. Put each coordinate in one."
                raise PacrouteError("split-coordinate", message, column=name)


def _index_of(name: str, header: Sequence[str]) -> int | None:
    """The column with exactly this name, or else with one like it."""
    for key in (str.strip, squashed, extra_name):
        keys = [key(each) for each in header]
        if key(name) and key(name) in keys:
            return keys.index(key(name))
    return None
