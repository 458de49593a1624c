"""Which column holds what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pacroute.errors import PacrouteError, quoted
from pacroute.model.records.names import EXACT, LOOSE, factor_in, meaning
from pacroute.model.records.options import RecordOptions
from pacroute.model.records.units import squashed

CHOSEN = EXACT - 1
PAIR_ROLES = ("lat,lon", "lon,lat", "point")

_ROUTES_COLUMNS = {"pacmanid", "step", "elapseds", "event", "fruitid"}
_MOST_NAMES_SHOWN = 12


class Column(NamedTuple):
    """A column with a role. `factor` is its unit's, and NaN if we do not know that unit."""

    at: int
    role: str
    rank: int = EXACT
    factor: float = 1.0


class Layout:
    """A header's columns by role. A role has several where names tie."""

    def __init__(self, header: Sequence[str], options: RecordOptions) -> None:
        self._header, self._options = header, options
        chosen = {role: _index_of(name, header) for role, name in options.columns.items() if name}
        self._unfound = [role for role, index in chosen.items() if index is None]
        self.columns = [
            Column(index, role, CHOSEN, factor_in(header[index], role))
            for role, index in chosen.items()
            if index is not None
        ]
        for index, name in enumerate(header):
            if index not in chosen.values() and (meant := meaning(name)):
                factor = float("nan") if meant.factor is None else meant.factor
                self.columns.append(Column(index, meant.role, meant.rank, factor))
        self.lat, self.lon = self._axes()
        self.pairs = [] if self.lat or self.lon else self.candidates(*PAIR_ROLES)

    def candidates(self, *roles: str) -> list[Column]:
        """The columns that could have one of these roles, the likeliest first."""
        found = [column for column in self.columns if column.role in roles]
        if roles[0] in self._options.columns:
            found = [column for column in found if column.rank == CHOSEN]
        return sorted(found, key=lambda column: column.rank)

    def best(self, *roles: str) -> list[Column]:
        """The likeliest columns for a role."""
        found = self.candidates(*roles)
        return [column for column in found if column.rank == found[0].rank]

    @property
    def coordinates(self) -> list[Column]:
        """The columns that say where a row is."""
        return [*self.lat, *self.lon, *self.pairs]

    @property
    def score(self) -> int:
        """How much this looks like a game's header: 0 if it has no coordinates."""
        if not (self.lat and self.lon) and not self.pairs:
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
            raise self.missing(f"--columns names {wanted}, which is no column", role)
        for role, columns in (("lat", self.lat), ("lon", self.lon)):
            if not columns and not self.pairs:
                axis = "latitude" if role == "lat" else "longitude"
                raise self.missing(f"No column is named as the {axis}", role)
            for column in columns:
                self._refuse_minutes_apart(self._header[column.at], names)

    def missing(self, fault: str, role: str) -> PacrouteError:
        """The error for a column that is not there."""
        names = [quoted(name) for name in self._header if name]
        shown = ", ".join(names[:_MOST_NAMES_SHOWN]) + ", ..." * (len(names) > _MOST_NAMES_SHOWN)
        return PacrouteError(
            "missing-column",
            f"{fault}. The header has {shown or 'nothing'}. "
            f"Give a header such as Type,id,Lat,Lon, or use --columns {role}=NAME.",
        )

    def _axes(self) -> tuple[list[Column], list[Column]]:
        lat, lon, y, x = (self.best(role) for role in ("lat", "lon", "y", "x"))
        if not {"lat", "lon"}.isdisjoint(self._options.columns):
            return lat or y, lon or x
        is_named = (lat and lon) or any(column.rank == EXACT for column in lat + lon)
        if x and y and (self._options.crs or not is_named):
            return y, x
        if self.candidates(*PAIR_ROLES) and not (lat and lon):
            return [], []
        return lat, lon

    @staticmethod
    def _refuse_minutes_apart(name: str, names: set[str]) -> None:
        stem, is_degrees = re.subn(r"(d|deg|degrees)$", "", squashed(name))
        if is_degrees and not names.isdisjoint({f"{stem}m", f"{stem}min", f"{stem}minutes"}):
            message = "Degrees and minutes are in separate columns. Put each coordinate in one."
            raise PacrouteError("split-coordinate", message, column=name)


def _index_of(name: str, header: Sequence[str]) -> int | None:
    """The column with exactly this name, or else with one like it."""
    for key in (str.strip, squashed):
        keys = [key(each) for each in header]
        if key(name) and key(name) in keys:
            return keys.index(key(name))
    return None
