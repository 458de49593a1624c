"""From a file's features to a Game, or to zones. Whatever is left out is reported."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pacroute.errors import PacrouteError, note, quoted, warn
from pacroute.files.limits import CORNERS, ROWS
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.areas import is_area, read_zones
from pacroute.records.features import (
    Feature,
    folder_kind,
    keys_with_role,
    stated_kind,
    without_programs_marks,
)
from pacroute.records.kinds import Kind
from pacroute.records.mappings import game_from_records
from pacroute.records.pins import pin_rows
from pacroute.settings.table import ReadOptions, named

_LINK_REMEDY = "Links are not followed: in My Maps, export without 'Keep data up to date'."

LeftOut = list[tuple[str, int]]
"""What each thing is, and its line."""


def game_from_features(
    features: Iterable[Feature], file: str, options: ReadOptions, *, may_be_empty: bool
) -> Game:
    """Points are Pacmans and fruits, and polygons are zones."""
    pins, areas, left_out = _sort(features, refuse_plan=True, keep_unplaced=options.skip_incomplete)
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
    rows = list(pin_rows(pins, file, options))
    lines = [line for line, _ in rows]
    if len(pins) > 1 and len(set(lines)) == 1:
        lines = []  # in a file of one line, messages count the points instead
    records = (record for _, record in rows)
    return game_from_records(records, options, file=file, lines=lines, zones=zones)


def zones_from_features(
    features: Iterable[Feature], file: str, crs: str | None = None
) -> list[Zone]:
    """Every polygon. Such a file may hold a whole coast, with flaws where nobody goes."""
    pins, areas, left_out = _sort(features, refuse_plan=False)
    left_out += [("point", pin.line) for pin in pins]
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


def _sort(
    features: Iterable[Feature], refuse_plan: bool, keep_unplaced: bool = False
) -> tuple[list[Feature], list[Feature], LeftOut]:
    """The pins, the areas and the rest. With `keep_unplaced`, an empty feature is a pin."""
    pins, areas, left_out = [], [], []
    count = corners = 0
    for feature in features:
        count += len(feature.points) or 1
        ROWS.check(count, feature.line)
        if feature.is_plan and refuse_plan:
            message = "This is a plan that pacroute wrote, not a game. Give the game's own file."
            raise PacrouteError("not-a-game", message, line=feature.line)
        feature.cells = without_programs_marks(feature.cells)
        unused = feature.unused
        if is_area(feature):
            corners += sum(len(ring) for rings in feature.polygons for ring in rings)
            CORNERS.check(corners, feature.line)
            areas.append(feature)
            unused += ["label point"] * len(feature.points)
        elif feature.points or (not unused and _is_meant_as_place(feature, keep_unplaced)):
            pins.append(feature)
        elif not unused:
            unused = ["empty feature"]
        left_out += [(what, feature.line) for what in unused]
    return pins, areas, left_out


def _is_meant_as_place(feature: Feature, by_default: bool) -> bool:
    """Whether a feature with no geometry is more than a note, a legend or an empty zone."""
    cells = feature.cells
    if stated_kind(cells) == Kind.BOX:
        return False
    is_typed = stated_kind(cells) < Kind.UNSAID
    return bool(by_default or is_typed or "address" in cells or keys_with_role(cells, "lat"))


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


def _is_called_zone(area: Feature) -> bool:
    return Kind.BOX in (stated_kind(area.cells), folder_kind(area.folder))


def _note_ignored_zones(areas: list[Feature]) -> None:
    if any(map(_is_called_zone, areas)):
        note(
            f"{named('ignore_polygons')} leaves out the polygons that are marked as zones too. "
            f"To keep those, give them in a file of their own with {named('zones')}."
        )


def _warn_of_unasked_zones(areas: list[Feature], file: str) -> None:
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
