"""From a file's features to a Game, or to zones. Whatever is left out is reported."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from pacroute.errors import PacrouteError, note, quoted, warn
from pacroute.files.limits import CORNERS, ROWS
from pacroute.model.arrays import Bools, mapped
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.areas import is_box, read_zones
from pacroute.records.assembly import game_from_table
from pacroute.records.entries import Entries
from pacroute.records.features import (
    Area,
    Features,
    folder_kind,
    keys_with_role,
    stated_kind,
    without_programs_marks,
)
from pacroute.records.flatten import BOX
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.mappings import table_of_values
from pacroute.records.pins import pin_columns
from pacroute.settings.table import ReadOptions, named

_LINK_REMEDY = "Links are not followed: in My Maps, export without 'Keep data up to date'."

LeftOut = list[tuple[str, int]]
"""What each thing is, and its line."""


def game_from_features(
    parts: Iterable[Features], file: str, options: ReadOptions, *, may_be_empty: bool
) -> Game:
    """Points are Pacmans and fruits, and polygons are zones."""
    features = Features.joined(_checked(parts, refuse_plan=True))
    is_pin, areas, left_out = _sort(features, keep_unplaced=options.skip_incomplete)
    pins = np.count_nonzero(is_pin)
    remedy = "Give each place as a point, and each zone as a polygon."
    if not (pins or areas or left_out or may_be_empty):
        raise PacrouteError("nothing-to-read", f"This holds no place. {remedy}", file)
    if options.ignore_polygons:
        _note_ignored_zones(areas)
        left_out += [] if pins else [("polygon", area.line) for area in areas]
        areas = []
    _report(left_out, remedy, file, is_all=not pins and not areas)
    _warn_of_unasked_zones(areas, file)
    zones = read_zones(areas, file, options)
    lines, cells = pin_columns(features, is_pin, file, options)
    del features  # so that each column's values are freed as it becomes text
    if pins > 1 and (lines == lines[0]).all():
        lines[:] = 0  # in a file of one line, messages count the points instead
    keys = list(cells)
    columns = ((own.rows, own.values.tolist()) for own in map(cells.pop, keys))
    return game_from_table(table_of_values(keys, columns, lines, options), options, file, zones)


def zones_from_features(parts: Iterable[Features], file: str, crs: str | None = None) -> list[Zone]:
    """Every polygon. Such a file may hold a whole coast, with flaws where nobody goes."""
    features = Features.joined(_checked(parts, refuse_plan=False))
    is_pin, areas, left_out = _sort(features)
    left_out += [("point", line) for line in features.lines[is_pin].tolist()]
    _report(left_out, "Draw each zone as a polygon.", file, is_all=not areas)
    return read_zones(areas, file, ReadOptions(crs=crs), may_be_flawed=True)


def in_degrees(options: ReadOptions, file: str) -> ReadOptions:
    """The options for KML and GPX, which know no system but WGS84."""
    if options.crs:
        warn(
            "ignored-crs",
            f"This format is always in WGS84, so {named('crs')} is not used. Drop it.",
            file,
        )
    return replace(options, crs=None)


def _checked(parts: Iterable[Features], refuse_plan: bool) -> Iterator[Features]:
    """Each part is judged as it comes, so that the rest of a wrong file is never read."""
    count = corners = 0
    for part in parts:
        counts = count + part.point_counts().clip(1).cumsum()
        sizes = np.zeros(len(part), np.intp)
        for row, polygons in part.polygons.items():
            sizes[row] = sum(len(ring) for rings in polygons for ring in rings)
        sizes = corners + sizes.cumsum()
        is_plan = part.shows_plan & refuse_plan
        for row in np.flatnonzero((counts > ROWS.most) | is_plan | (sizes > CORNERS.most))[:1]:
            ROWS.check(counts[row], line := int(part.lines[row]))
            if is_plan[row]:
                message = (
                    "This is a plan that pacroute wrote, not a game. Give the game's own file."
                )
                raise PacrouteError("not-a-game", message, line=line)
            raise CORNERS.error(line)
        count, corners = counts.max(initial=count), sizes.max(initial=corners)
        yield part


def _sort(features: Features, keep_unplaced: bool = False) -> tuple[Bools, list[Area], LeftOut]:
    """Which are pins, the areas, and the rest. With `keep_unplaced`, an empty feature is a pin."""
    features.cells = without_programs_marks(features.cells)
    point_counts = features.point_counts()
    is_bare = point_counts == 0
    is_bare[[*features.polygons, *features.unused]] = False
    of_bare = features.cells.where(is_bare[features.cells.rows])
    boxes = of_bare.where(of_bare.have_key(BOX))
    area_rows = sorted(
        [*features.polygons, *boxes.rows[mapped(is_box, boxes.values).astype(bool)].tolist()]
    )
    is_place = _are_meant_as_places(of_bare, len(features), keep_unplaced)
    is_pin = (point_counts > 0) | (is_bare & is_place)
    is_pin[area_rows] = is_bare[area_rows] = False

    unused = {row: ["empty feature"] for row in np.flatnonzero(is_bare & ~is_pin).tolist()}
    unused |= features.unused
    for row in area_rows:
        unused[row] = unused.get(row, []) + ["label point"] * point_counts[row]
    lines = features.lines
    left_out = [(what, int(lines[row])) for row in sorted(unused) for what in unused[row]]
    return is_pin, [features.area(row) for row in area_rows], left_out


def _are_meant_as_places(cells: Entries, count: int, by_default: bool) -> Bools:
    """Which features with no geometry are more than a note, a legend or an empty zone."""
    types = cells.where(cells.have_key(*keys_with_role(cells.keys, "type")))
    types = types.where(types.values.astype(bool))
    rows, firsts = np.unique(types.rows, return_index=True)
    kinds = np.full(count, Kind.UNSAID)
    kinds[rows] = mapped(lambda word: kind_of(str(word)), types.values[firsts])
    is_place = (kinds < Kind.UNSAID) | by_default
    is_place[cells.rows[cells.have_key("address", *keys_with_role(cells.keys, "lat"))]] = True
    return np.asarray(is_place & (kinds != Kind.BOX))


def _report(left_out: LeftOut, remedy: str, file: str, is_all: bool) -> None:
    if not left_out:
        return
    counts = Counter(what for what, _ in left_out)
    listed = ", ".join(f"{count:,} {what}{'s' * (count > 1)}" for what, count in counts.items())
    remedy = _LINK_REMEDY if "network link" in counts else remedy
    line = min(line for _, line in left_out)
    if is_all:
        raise PacrouteError("nothing-to-read", f"This holds only {listed}. {remedy}", file, line)
    warn("ignored-feature", f"Left out: {listed}. {remedy}", file, line)


def _is_called_zone(area: Area) -> bool:
    return Kind.BOX in (stated_kind(area.cells), folder_kind(area.folder))


def _note_ignored_zones(areas: list[Area]) -> None:
    if any(map(_is_called_zone, areas)):
        note(
            f"{named('ignore_polygons')} leaves out the polygons that are marked as zones too. "
            f"To keep those, give them in a file of their own with {named('zones')}."
        )


def _warn_of_unasked_zones(areas: list[Area], file: str) -> None:
    """A polygon among pins may as well be the outline of the survey."""
    unasked = [area for area in areas if not _is_called_zone(area)]
    if unasked:
        name = unasked[0].name or unasked[0].cells.get("name")
        first = f"The polygon {quoted(name)}" if name else "A polygon"
        others = f", and so are {len(unasked) - 1} more" if len(unasked) > 1 else ""
        message = (
            f"{first} is read as a no-go zone{others}. Confirm it with the type 'zone' or a folder "
            f"named Zones. If it only outlines the area, use {named('ignore_polygons')}."
        )
        warn("polygon-as-zone", message, file, unasked[0].line)
