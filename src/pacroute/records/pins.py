"""From features that are points to the columns of a game."""

from collections.abc import Collection, Iterable

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.limits import CELL_CHARS, CELLS, COLUMNS
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.units import squashed
from pacroute.model.arrays import TEXT, Bools, Indices, Objects, mapped, objects
from pacroute.records.cells import plain_numbers
from pacroute.records.entries import Column, KeyedColumns
from pacroute.records.features import Features, folder_kind, keys_with_role
from pacroute.records.flatten import TYPE_WORDS
from pacroute.records.incomplete import skipping_remedy
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.mappings import key_beside_point
from pacroute.records.names import LOOSE, as_extra
from pacroute.records.numbers import parse_decimal
from pacroute.settings.table import ReadOptions, named

_MOVERS = (Kind.PACMAN, Kind.PLAYER, Kind.GHOST)
_SURELY_OURS = {word for letter in "PF" for word in (letter.lower(), TYPE_WORDS[letter])}
_SAME_PLACE_DEG = 1e-5  # about a metre
_LEADING_RANKS = {"lat": -3, "lon": -2, "alt": -1}


def pin_columns(
    features: Features, is_pin: Bools, file: str, options: ReadOptions
) -> tuple[Indices, KeyedColumns]:
    """The lines and the cells of a row for each point, and for each pin that has none."""
    pins = _Pins(features, is_pin, options)
    pins.add_names()
    if "type" not in options.columns:
        pins.settle_types()
    pins.add_folders()
    if not options.crs:
        pins.drop_repeated_coordinates(file)
    pins.add_positions()
    return pins.lines, pins.cells


def speed_keys(keys: Collection[str]) -> list[str]:
    """Those of these names that are a speed's."""
    return [key for role in ("speed", "speed/weight") for key in keys_with_role(keys, role, LOOSE)]


class _Pins:
    """`_keys` are those that the file itself gives."""

    def __init__(self, features: Features, is_pin: Bools, options: ReadOptions) -> None:
        self._options, self.lines = options, features.lines[is_pin]
        self._names, self._file_ids = features.names[is_pin], features.file_ids[is_pin]
        self._folders, self._point_counts = (
            features.folders[is_pin],
            features.point_counts()[is_pin],
        )
        self._points = features.points[is_pin[features.points["row"]]]
        own = features.cells.where(is_pin[features.cells.rows])
        own = own._replace(rows=(is_pin.cumsum() - 1)[own.rows])
        COLUMNS.check(width := int(np.count_nonzero(np.bincount(own.codes))))
        CELLS.check(width * int(self._point_counts.clip(1).sum()))
        # Each point gets a copy of texts that the file holds only once.
        copies = self._point_counts * (self._folders.astype(bool) | (self._point_counts > 1))
        chars = (_chars(each, copies) for each in (self._names, self._file_ids, self._folders))
        CELL_CHARS.check(sum(chars) + _chars(own.values, copies[own.rows]))
        self.cells = KeyedColumns(own, len(self.lines))
        self._keys = list(self.cells)

    def add_names(self) -> None:
        """As in a table, an id outranks a name. GeoJSON's own `id` comes last."""
        keys, cells = self._keys, self.cells
        has_ids = "id" in self._options.columns or bool(keys_with_role(keys, "id"))
        has_names = bool(keys_with_role(keys, "id", LOOSE) or keys_with_role(keys, "name", LOOSE))
        is_named = np.not_equal(self._names, np.array(None))
        rows, names = np.flatnonzero(is_named), self._names[is_named]
        if "id" in keys and (label_keys := keys_with_role(keys, "label")):
            self._take_names_as_labels(rows, names, label_keys[0])
        elif has_ids:
            cells.add("name", rows, names)
        else:
            cells.set("id", rows, names)
        is_new = ~is_named & self._file_ids.astype(bool)
        for own in map(cells.__getitem__, keys) if is_new.any() else ():
            is_new[own.rows[own.values == self._file_ids[own.rows]]] = False
        key = "feature_id" if has_ids or has_names else "id"
        cells.add(key, np.flatnonzero(is_new), self._file_ids[is_new])

    def _take_names_as_labels(self, rows: Indices, names: Objects, label_key: str) -> None:
        """Our pins show their labels, so to rename one is to label it anew. A new pin has no id."""
        ids, labels = (_as_texts(self.cells.get(key)[rows]) for key in ("id", label_key))
        is_new = names.astype(bool) & (names != ids) & (names != labels)
        is_new[is_new] = [
            name.split() not in map(str.split, own)
            for name, *own in zip(names[is_new], ids[is_new], labels[is_new], strict=True)
        ]
        is_known = ids.astype(bool) | labels.astype(bool)
        for key, is_meant in ((label_key, is_new & is_known), ("id", is_new & ~is_known)):
            self.cells.set(key, rows[is_meant], names[is_meant])

    def settle_types(self) -> None:
        """Gather `type`, `Type` and a folder such as `Pacmans` into one column."""
        cells, keys = self.cells, keys_with_role(self._keys, "type")
        are_ours, is_typed = self._are_types_ours(keys), np.zeros(cells.count, bool)
        for key in keys:
            is_given = cells.get(key).astype(bool) & ~is_typed
            if not are_ours:  # such as cafe and museum, or summit and obstacle
                cells.set(as_extra(key), *cells.pop(key, is_given)[:2])
                continue
            if key != keys[0]:
                cells.set(keys[0], *cells.pop(key, is_given)[:2])
            is_typed |= is_given
        movers = mapped(_mover_in, self._folders)
        rows = np.flatnonzero(movers.astype(bool) & ~is_typed)
        cells.set(keys[0] if keys else "type", rows, movers[rows])
        if are_ours:
            self._refuse_zones(keys[0])

    def _are_types_ours(self, keys: list[str]) -> bool:
        words = {str(word) for key in keys for word in set(self.cells[key].values.tolist())}
        known = {word for word in words if kind_of(word) != Kind.UNKNOWN}
        is_confirmed = speed_keys(self._keys) or not _SURELY_OURS.isdisjoint(map(squashed, known))
        return bool(known) and bool(is_confirmed or words <= {"", *known})

    def _refuse_zones(self, key: str) -> None:
        rows, words, _ = self.cells[key]
        for at in np.flatnonzero(mapped(lambda word: kind_of(str(word)) == Kind.BOX, words))[:1]:
            message = (
                f"A point of the type {quoted(words[at])} is no zone. Draw a polygon, or "
                f"use {named('columns', {'type': ''})} if the type means something else."
            )
            raise PacrouteError("bad-zone", message, line=int(self.lines[rows[at]]), column=key)

    def add_folders(self) -> None:
        """Where there are several, and they say something else than a type."""
        if len(set(self._folders.tolist())) > 1:
            rows = np.flatnonzero(mapped(lambda it: folder_kind(it) == Kind.UNKNOWN, self._folders))
            self.cells.add("folder", rows, self._folders[rows])

    def drop_repeated_coordinates(self, file: str) -> None:
        """A GIS keeps a table's Lat and Lon as cells, and leaves them when a point is moved."""
        stale, roles = [], ("lat", "lon") if self._options.swap_lat_lon else ("lon", "lat")
        first_points = self._point_counts.cumsum() - self._point_counts
        for axis, role in zip("xy", roles, strict=True):
            for key in keys_with_role(self._keys, role):
                rows, values, _ = self.cells[key].where(
                    self._point_counts[self.cells[key].rows] == 1
                )
                gaps_deg = np.full(self.cells.count, np.nan)  # which is neither near nor far
                with np.errstate(over="ignore"):
                    gaps_deg[rows] = abs(_decimals(values) - self._points[axis][first_points[rows]])
                self.cells.pop(key, gaps_deg <= _SAME_PLACE_DEG)
                if len(lines := self.lines[gaps_deg > _SAME_PLACE_DEG]):
                    stale.append((int(lines.min()), key))
        if stale:
            line, key = min(stale)
            message = (
                "This point is not where its cell says. The point counts; mend or delete the cell."
            )
            warn("stale-coordinates", message, file, line, key)

    def add_positions(self) -> None:
        """A pin with several points becomes as many rows."""
        counts = self._point_counts.clip(1)
        if (counts > 1).any():
            self.cells.repeat(counts)
        self.lines, is_placed = self.lines.repeat(counts), (self._point_counts > 0).repeat(counts)
        if not is_placed.all():
            self._place_by_cells(~is_placed)
        self._place_by_points(is_placed)

    def _place_by_points(self, is_placed: Bools) -> None:
        """Most programs write a height of 0 where they know none."""
        cells, points, rows = self.cells, self._points, np.flatnonzero(is_placed)
        has_height = points["height"] != 0
        is_alt, has_alt = has_height & points["is_above_ground"], np.zeros_like(is_placed)
        has_alt[rows] = is_alt
        moved = [
            (new_key, cells.pop(key, is_placed & (has_alt == with_alt)))
            for key in cells
            for with_alt in (False, True)
            if (new_key := key_beside_point(key, with_alt)) != key
        ]
        for key, column in moved:
            cells.put(key, column)
        self._lead_with("lat", rows, points["y"].astype(object))
        self._lead_with("lon", rows, points["x"].astype(object))
        self._lead_with("alt", rows[is_alt], points["height"][is_alt].astype(object))
        if (is_elevation := has_height & ~is_alt).any():
            is_taken = cells.get("elevation")[rows].astype(bool)
            for key, is_meant in (("point_elevation", is_taken), ("elevation", ~is_taken)):
                chosen = is_elevation & is_meant
                cells.set(key, rows[chosen], points["height"][chosen].astype(object))

    def _place_by_cells(self, is_unplaced: Bools) -> None:
        """GDAL gives no geometry to a table's rows unless it is told which columns to use."""
        cells, rows = self.cells, np.flatnonzero(is_unplaced)
        self._refuse_addresses(is_unplaced)
        for role in ("lat", "lon"):
            columns = {key: cells[key] for key in keys_with_role(cells, role)}
            first_ranks = np.full(cells.count, np.iinfo(np.intp).max)
            for own in columns.values():
                first_ranks[own.rows] = np.minimum(first_ranks[own.rows], own.ranks)
            self._lead_with(role, rows, np.full(len(rows), "", object))
            for key, own in columns.items():
                is_first = np.zeros_like(is_unplaced)
                is_first[own.rows] = own.ranks == first_ranks[own.rows]
                cells.set(role, *cells.pop(key, is_first & is_unplaced)[:2])

    def _refuse_addresses(self, is_unplaced: Bools) -> None:
        if self._options.skip_incomplete:
            return
        lacks_lat = is_unplaced.copy()
        for key in keys_with_role(self.cells, "lat"):
            lacks_lat[self.cells[key].rows] = False
        rows, addresses, _ = self.cells["address"]
        for at in np.flatnonzero(lacks_lat[rows])[:1]:
            message = (
                f"The place at {quoted(addresses[at])} has no coordinates, and addresses are "
                f"not looked up. Drop a pin there. {skipping_remedy()}"
            )
            raise PacrouteError("missing-value", message, line=int(self.lines[rows[at]]))

    def _lead_with(self, key: str, rows: Indices, values: Objects) -> None:
        self.cells.put(key, Column(rows, values, np.full(len(rows), _LEADING_RANKS[key])))


def _chars(values: Objects, copies: Indices) -> int:
    """Only a text has any."""
    if not copies.any():
        return 0
    lengths = [len(it) if type(it) is str else 0 for it in values.tolist()]
    return int(np.fromiter(lengths, np.intp) @ copies)


def _as_texts(values: Iterable[str | float]) -> Objects:
    return objects(map(str, values))


def _mover_in(folder: str) -> str:
    return kind.name.lower() if (kind := folder_kind(folder)) in _MOVERS else ""


def _decimals(values: Objects) -> Floats:
    """NaN for what is no number."""
    if set(map(type, values)) == {float}:
        return np.where(np.isinf(floats := values.astype(float)), np.nan, floats)
    texts = values.astype(TEXT)
    numbers = plain_numbers(texts, ".,")
    return np.fromiter(map(parse_decimal, texts.tolist()), float) if numbers is None else numbers
