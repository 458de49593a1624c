"""Files of an earlier `--split` whose Pacman is gone, and missions whose trip is.

A name does not tell: `day-2.gpx` may be the route of Pacman 2, or the plan of another day. So a
file counts only if it holds the route of one Pacman, and is named after that one; or if it is
a mission of ours, with a mission's name.
"""

import html
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from zipfile import ZipFile

from pacroute.errors import recorded_warnings, warn
from pacroute.files.inputs import read_input
from pacroute.files.limits import UNPACKED_BYTES
from pacroute.files.outputs import is_same_file
from pacroute.formats.mission import is_mission
from pacroute.formats.plan_rows import PlanRows
from pacroute.formats.registry import Format, Output
from pacroute.run.split import is_label_of, is_mission_label, part_path, parts_on_disk

_TABLES = ("csv", "stops", "stops-xlsx")
_IN_KML = rb'<Data name="pacman_id"><value>([^<]*)'
_IDS_IN_XML = {
    "kml": _IN_KML,
    "kmz": _IN_KML,
    "gpx": rb"<trk><name>([^<]*)",
    "svg": rb">([^<]*): [0-9,]+ fruits?, [^<]*</text>",
}
_IDS_IN_JSON = {
    "geojson": rb'"pacman_id":("(?:[^"\\]|\\.)*")',
    "html": rb'\{"id":("(?:[^"\\]|\\.)*"),"color":"#\w+","radius_m"',
}


def warn_of_stale_parts(outputs: Sequence[Output], kept: Iterable[str | None]) -> None:
    """Name each that is not among `kept`, the files that this run reads or writes.

    A file that names nobody, such as a PNG, goes by the other outputs with its label.
    """
    kept_by_name: dict[str, list[str]] = {}
    for path in filter(None, kept):
        kept_by_name.setdefault(_name(path), []).append(path)
    is_own_part: dict[tuple[str, str, Format], bool | None] = {}
    for output in outputs:
        for label in parts_on_disk(output.path):
            path = part_path(output.path, label)
            if not any(is_same_file(path, other) for other in kept_by_name.get(_name(path), ())):
                is_own_part[path, label, output.format] = _is_own_part(path, label, output.format)
    gone = {label for (_, label, _), is_own in is_own_part.items() if is_own}
    for (path, label, format), is_own in is_own_part.items():
        if label in gone and is_own is not False:
            owner = "trip" if format.is_mission else "Pacman"
            message = f"This is left from an earlier run, and its {owner} is gone. Delete it."
            warn("stale-output", message, path)


def _name(path: str) -> str:
    return os.path.basename(path).casefold()


def _is_own_part(path: str, label: str, format: Format) -> bool | None:
    """None if a file of this kind need not say whose it is."""
    # It may be anybody's file, and one that cannot be read as a plan is not ours.
    with suppress(Exception), recorded_warnings(lambda _: None):
        if format.is_mission:
            return is_mission_label(label) and is_mission(read_input(path).data)
        ids = _pacman_ids(path, format.name)
        if (first := next(ids, None)) is not None:
            return is_label_of(label, first) and all(other == first for other in ids)
        if format.name in ("png", "gif", "gpkg", "maze", *_TABLES):
            return None
    return False


def _pacman_ids(path: str, format_name: str) -> Iterator[str]:
    if format_name in _TABLES:
        rows = PlanRows(read_input(path))
        if "pacman_id" not in rows.names:
            raise ValueError("no plan")
        yield from filter(None, (cells.get("pacman_id") for _, cells in rows))
    elif format_name == "xlsx":
        from pacroute.formats.table.xlsx_reading import rows_from_header

        team = rows_from_header(read_input(path).data, path, lambda row: "Colour" in row[1:2])
        yield from (cells[0] for _, cells in team[1:] if cells)
    elif pattern := _IDS_IN_JSON.get(format_name):
        yield from (json.loads(found[1]) for found in re.finditer(pattern, read_input(path).data))
    elif pattern := _IDS_IN_XML.get(format_name):
        data = _packed_kml(path) if format_name == "kmz" else read_input(path).data
        yield from (html.unescape(found[1].decode()) for found in re.finditer(pattern, data))


def _packed_kml(path: str) -> bytes:
    with ZipFile(path) as archive, archive.open("doc.kml") as document:
        return document.read(UNPACKED_BYTES.most)
