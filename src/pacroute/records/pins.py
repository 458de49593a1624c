"""From features that are points to the records of a game."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.limits import CELL_CHARS, CELLS, COLUMNS
from pacroute.geometry.units import squashed
from pacroute.records.features import Feature, Vertex, folder_kind, keys_with_role
from pacroute.records.flatten import TYPE_WORDS
from pacroute.records.incomplete import skipping_remedy
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.mappings import point_record
from pacroute.records.names import LOOSE, as_extra
from pacroute.records.numbers import parse_decimal
from pacroute.settings.table import ReadOptions, named

_MOVERS = (Kind.PACMAN, Kind.PLAYER, Kind.GHOST)
_SURELY_OURS = {word for letter in "PF" for word in (letter.lower(), TYPE_WORDS[letter])}
_SAME_PLACE_DEG = 1e-5  # about a metre


def pin_rows(
    pins: Sequence[Feature], file: str, options: ReadOptions
) -> Iterator[tuple[int, dict[str, Any]]]:
    """A line and a record for each point. The features' cells are changed on the way."""
    keys = list(dict.fromkeys(chain.from_iterable(pin.cells for pin in pins)))
    COLUMNS.check(len(keys))
    CELLS.check(len(keys) * sum(len(pin.points) or 1 for pin in pins))
    CELL_CHARS.check(sum(_repeated_chars(pin) for pin in pins if pin.folder or len(pin.points) > 1))
    _add_names(pins, keys, options)
    if "type" not in options.columns:
        _settle_types(pins, keys_with_role(keys, "type"), has_speed(keys))
    if len({pin.folder for pin in pins}) > 1:
        for pin in pins:
            if folder_kind(pin.folder) == Kind.UNKNOWN:
                pin.add_cell("folder", pin.folder)
    if not options.crs:
        _drop_repeated_coordinates(pins, keys, file, options)
    for pin in pins:
        for point in pin.points:
            yield pin.line, _record(pin, point)
        if not pin.points:
            yield pin.line, _record_from_cells(pin, options)


def has_speed(keys: Collection[str]) -> bool:
    """Whether one of these names is that of a speed."""
    return any(keys_with_role(keys, role, LOOSE) for role in ("speed", "speed/weight"))


def _repeated_chars(pin: Feature) -> int:
    """Each of its points gets a copy of texts that the file holds only once."""
    texts = (pin.name, pin.file_id, pin.folder, *pin.cells.values())
    return len(pin.points) * sum(len(text) for text in texts if isinstance(text, str))


def _add_names(pins: Sequence[Feature], keys: list[str], options: ReadOptions) -> None:
    """As in a table, an id outranks a name. GeoJSON's own `id` comes last."""
    has_ids = "id" in options.columns or bool(keys_with_role(keys, "id"))
    has_names = bool(keys_with_role(keys, "id", LOOSE) or keys_with_role(keys, "name", LOOSE))
    label_keys = keys_with_role(keys, "label") if "id" in keys else []
    for pin in pins:
        if pin.name is not None and label_keys:
            _take_name_as_label(pin, pin.name, label_keys[0])
        elif pin.name is not None and has_ids:
            pin.add_cell("name", pin.name)
        elif pin.name is not None:
            pin.cells["id"] = pin.name
        elif pin.file_id and pin.file_id not in pin.cells.values():
            pin.add_cell("feature_id" if has_ids or has_names else "id", pin.file_id)


def _take_name_as_label(pin: Feature, name: str, label_key: str) -> None:
    """Our pins show their labels, so to rename one is to label it anew. A new pin has no id."""
    own = [str(pin.cells.get(key, "")) for key in ("id", label_key)]
    if name and name.split() not in map(str.split, own):
        pin.cells[label_key if any(own) else "id"] = name


def _settle_types(pins: Sequence[Feature], keys: list[str], has_speeds: bool) -> None:
    """Gather `type`, `Type` and a folder such as `Pacmans` into one column."""
    words = {str(pin.cells.get(key, "")) for key in keys for pin in pins}
    known = {word for word in words if kind_of(word) != Kind.UNKNOWN}
    is_confirmed = has_speeds or not _SURELY_OURS.isdisjoint(map(squashed, known))
    are_ours = bool(known) and (is_confirmed or words <= {"", *known})
    for pin in pins:
        given = [key for key in keys if pin.cells.get(key)]
        if not are_ours:  # such as cafe and museum, or summit and obstacle
            pin.cells.update({as_extra(key): pin.cells.pop(key) for key in given})
        elif given and given[0] != keys[0]:
            pin.cells[keys[0]] = pin.cells.pop(given[0])
        if (kind := folder_kind(pin.folder)) in _MOVERS and not (given and are_ours):
            pin.cells[keys[0] if keys else "type"] = kind.name.lower()
        elif given and kind_of(str(pin.cells.get(keys[0]))) == Kind.BOX:
            message = (
                f"A point of the type {quoted(pin.cells[keys[0]])} is no zone. Draw a polygon, or "
                f"use {named('columns', {'type': ''})} if the type means something else."
            )
            raise PacrouteError("bad-zone", message, line=pin.line, column=keys[0])


def _drop_repeated_coordinates(
    pins: Sequence[Feature], keys: list[str], file: str, options: ReadOptions
) -> None:
    """A GIS keeps a table's Lat and Lon as cells, and leaves them behind when a point is moved."""
    stale = []
    for axis, role in enumerate(("lat", "lon") if options.swap_lat_lon else ("lon", "lat")):
        for key in keys_with_role(keys, role):
            for pin in pins:
                if len(pin.points) == 1 and pin.cells.get(key, "") != "":
                    gap_deg = abs(parse_decimal(str(pin.cells[key])) - pin.points[0][axis])
                    if gap_deg <= _SAME_PLACE_DEG:
                        del pin.cells[key]
                    elif gap_deg > _SAME_PLACE_DEG:  # NaN is neither
                        stale.append((pin.line, key))
    if stale:
        line, key = min(stale)
        message = (
            "This point is not where its cell says. The point counts; mend or delete the cell."
        )
        warn("stale-coordinates", message, file, line, key)


def _record(pin: Feature, point: Vertex) -> dict[str, Any]:
    """Most programs write a height of 0 where they know none."""
    alt = point.height if point.height and point.is_above_ground else None
    record = point_record(pin.cells, lat=point.y, lon=point.x, alt=alt)
    if point.height and alt is None:
        record["point_elevation" if record.get("elevation") else "elevation"] = point.height
    return record


def _record_from_cells(pin: Feature, options: ReadOptions) -> dict[str, Any]:
    """GDAL gives no geometry to a table's rows unless it is told which columns to use."""
    has_only_address = "address" in pin.cells and not keys_with_role(pin.cells, "lat")
    if has_only_address and not options.skip_incomplete:
        message = (
            f"The place at {quoted(pin.cells['address'])} has no coordinates, and addresses are "
            f"not looked up. Drop a pin there. {skipping_remedy()}"
        )
        raise PacrouteError("missing-value", message, line=pin.line)
    record = {"lat": "", "lon": "", **pin.cells}
    for role in ("lat", "lon"):
        for key in keys_with_role(pin.cells, role)[:1]:
            record[role] = record.pop(key)
    return record
