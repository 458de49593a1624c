"""The game or the zones in a KML, or in a KMZ, which is unpacked in memory only."""

import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.limits import NESTING, UNPACKED_BYTES
from pacroute.files.text import decode_document
from pacroute.formats.kml.placemarks import kml_features
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.features import Feature
from pacroute.records.maps import game_from_features, in_degrees, zones_from_features
from pacroute.settings.table import ReadOptions

_ZIP_FAULTS = (BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError, zlib.error)


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a KML or a KMZ."""

    features = _file_features(data, file, options.encoding)
    return game_from_features(features, file, in_degrees(options, file))


def read_zones(data: bytes, file: str) -> list[Zone]:
    """The polygons in a KML or a KMZ."""

    return zones_from_features(_file_features(data, file), file)


def _file_features(data: bytes, file: str, encoding: str | None = None) -> Iterator[Feature]:
    """The bytes say whether a file is packed: people rename KML to KMZ, and back."""
    if data.startswith(b"PK"):
        return _kmz_features(data, file, encoding)
    return kml_features(decode_document(data, file, encoding))


def _kmz_features(data: bytes, file: str, encoding: str | None) -> Iterator[Feature]:
    """The main document's features, and those of the documents inside that it links to."""
    archive = _Archive(data, file, encoding)
    if not archive.unread:
        raise PacrouteError("bad-kmz", "This archive holds no .kml file. Give a KMZ that does.")
    yield from archive.features(
        min(archive.unread, key=lambda name: (name != "doc.kml", "/" in name))
    )
    if archive.unread:
        message = (
            f"The archive's {quoted(next(iter(archive.unread)))} is not read, as its main document "
            "has no link to it. Unpack the archive to give that file on its own."
        )
        warn("ignored-feature", message, file)


class _Archive:
    def __init__(self, data: bytes, file: str, encoding: str | None) -> None:
        with _as_bad_kmz():
            self._zip = ZipFile(BytesIO(data))
        self._file, self._encoding = file, encoding
        entries = [entry for entry in self._zip.infolist() if _is_document(entry.filename)]
        UNPACKED_BYTES.check(sum(entry.file_size for entry in entries))
        self.unread = {entry.filename: entry for entry in entries}
        self._names = set(self.unread)

    def features(self, name: str, depth: int = 0) -> Iterator[Feature]:
        """Each document is read once, so links in a circle end."""
        NESTING.check(depth)

        def follow(address: str) -> Iterator[Feature] | None:
            for spelling in (address, unquote(address)):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), spelling))
                if target in self._names:
                    return self.features(target, depth + 1)
            return None

        if name in self.unread:
            yield from kml_features(
                decode_document(self._unpacked(name), self._file, self._encoding), follow
            )

    def _unpacked(self, name: str) -> bytes:
        entry = self.unread.pop(name)
        with _as_bad_kmz():
            # Only these two are KMZ, and only they unpack in bounded steps.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("it is not packed with Deflate")
            with self._zip.open(entry) as document:
                return document.read(entry.file_size + 1)  # so a false size cannot fill the memory


def _is_document(name: str) -> bool:
    return name.lower().endswith(".kml") and not posixpath.basename(name).startswith("._")


@contextmanager
def _as_bad_kmz() -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS as error:
        message = f"This KMZ cannot be unpacked: {quoted(error)}. Export it again, or as KML."
        raise PacrouteError("bad-kmz", message) from None
