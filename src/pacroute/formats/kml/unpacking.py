"""The game, the zones or the lines in a KML, or in a KMZ, which is unpacked in memory only."""

import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from zipfile import BadZipFile

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.archives import Archive
from pacroute.files.limits import EXPANDED_RINGS, NESTING
from pacroute.files.text import decode_document
from pacroute.formats.kml.placemarks import add_lines, kml_features
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.features import AddLine, Features
from pacroute.records.maps import game_from_features, in_degrees, zones_from_features
from pacroute.settings.table import ReadOptions

_ZIP_FAULTS = (BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError, zlib.error)
_RING = re.compile(r"coordinates>([^<]*+)</(?:\w++:)?coordinates>\s*+</(?:\w++:)?LinearRing")
_OUR_STYLE = '<Style id="fruit">'  # all that an empty game of ours holds


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a KML or a KMZ."""
    features, is_ours = _file_features(data, file, options.encoding)
    return game_from_features(features, file, in_degrees(options, file), may_be_empty=is_ours)


def read_zones(data: bytes, file: str) -> list[Zone]:
    """The polygons in a KML or a KMZ."""
    features, _ = _file_features(data, file, None)
    return zones_from_features(features, file)


def read_lines(data: bytes, file: str, add: AddLine) -> None:
    """Add the lines of a KML, or of all documents in a KMZ."""
    if not data.startswith(b"PK"):
        add_lines(decode_document(data, file, None), add)
        return
    kmz = _Kmz(data, file, None)
    for name in list(kmz.unread):
        add_lines(kmz.text(name), add)


def _file_features(data: bytes, file: str, encoding: str | None) -> tuple[Iterator[Features], bool]:
    """The features, and whether pacroute wrote them."""
    if not data.startswith(b"PK"):  # the bytes decide: people rename KML to KMZ, and back
        text = decode_document(data, file, encoding)
        return kml_features(text), _OUR_STYLE in text
    kmz = _Kmz(data, file, encoding)
    main = min(kmz.unread, key=lambda name: (name != "doc.kml", "/" in name))
    text = kmz.text(main)
    return kmz.all_features(main, text), _OUR_STYLE in text


class _Kmz:
    def __init__(self, data: bytes, file: str, encoding: str | None) -> None:
        with _as_bad_kmz():
            self._archive = Archive(data)
        self._file, self._encoding = file, encoding
        self._ring_commas, self._most_ring_commas = 0, EXPANDED_RINGS.limit(len(data))
        entries = [entry for entry in self._archive.parts if _is_document(entry.filename)]
        if not entries:
            raise PacrouteError("bad-kmz", "This archive holds no .kml file. Give a KMZ that does.")
        self._archive.check_size(entries)
        self.unread = {entry.filename: entry for entry in entries}
        self._names = set(self.unread)

    def text(self, name: str) -> str:
        with _as_bad_kmz():
            data = self._archive.unpacked(self.unread.pop(name))
        text = decode_document(data, self._file, self._encoding)
        self._ring_commas += sum(ring.count(",") for ring in _RING.findall(text))
        self._most_ring_commas.check(self._ring_commas)
        return text

    def all_features(self, main: str, text: str) -> Iterator[Features]:
        """The main document's, and those of the documents inside that it links to."""
        yield from self._features(main, text, depth=0)
        if self.unread:
            message = (
                f"The archive's {quoted(next(iter(self.unread)))} is not read, as its main "
                "document has no link to it. Unpack the archive to give that file on its own."
            )
            warn("ignored-feature", message, self._file)

    def _features(self, name: str, text: str, depth: int) -> Iterator[Features]:
        """Each document is read once, so links in a circle end."""
        NESTING.check(depth)

        def follow(address: str) -> Iterator[Features] | None:
            for spelling in (address, unquote(address)):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), spelling))
                if target in self.unread:
                    return self._features(target, self.text(target), depth + 1)
                if target in self._names:
                    return iter(())
            return None

        return kml_features(text, follow)


def _is_document(name: str) -> bool:
    return name.lower().endswith(".kml") and not posixpath.basename(name).startswith("._")


@contextmanager
def _as_bad_kmz() -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS as error:
        message = f"This KMZ cannot be unpacked: {quoted(error)}. Export it again, or as KML."
        raise PacrouteError("bad-kmz", message) from None
