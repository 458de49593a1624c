"""KMZ: one doc.kml and its icons, zipped."""

import stat
from collections.abc import Callable, Iterable
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pacroute.formats.kml.game import write_game
from pacroute.formats.kml.icons import Icon, IconAddress, figure_icon
from pacroute.formats.kml.plan import write_plan
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.settings.table import WriteOptions


def pack_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the game's KML, with icons that need no network."""
    icons = figure_icon("pacman"), figure_icon("fruit")
    _pack(stream, lambda document, address: write_game(game, document, options, address), icons)


def pack_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the plan's KML, with icons that need no network."""
    _pack(stream, lambda document, address: write_plan(plan, document, options, address))


def _pack(
    stream: BinaryIO,
    write_document: Callable[[BinaryIO, IconAddress], None],
    always_packed: Iterable[Icon] = (),
) -> None:
    pngs: dict[str, bytes] = {}

    def address(icon: Icon) -> str:
        path = f"icons/{icon.name}.png"
        pngs[path] = icon.png
        return path

    for icon in always_packed:
        address(icon)
    with ZipFile(stream, "w") as archive:
        with archive.open(_entry("doc.kml"), "w") as document:
            write_document(cast(BinaryIO, document), address)
        for path, png in pngs.items():
            archive.writestr(_entry(path), png)


def _entry(path: str) -> ZipInfo:
    entry = ZipInfo(path)  # dated 1980, not by the clock, so that reruns give the same bytes
    entry.compress_type = ZIP_DEFLATED
    entry.external_attr = (stat.S_IFREG | 0o644) << 16
    return entry
