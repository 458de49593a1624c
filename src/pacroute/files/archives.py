"""The parts of a KMZ, an xlsx or a zipped Shapefile, unpacked in memory and within bounds."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pacroute.files.limits import EXPANDED_BYTES, EXPANDED_ELEMENTS, UNPACKED_BYTES


class Archive:
    """A zip file. It raises whatever `zipfile` does, for the caller to word."""

    def __init__(self, data: bytes) -> None:
        self._zip, self._packed_bytes = ZipFile(BytesIO(data)), len(data)
        self._elements = 0
        self.parts = self._zip.infolist()

    def check_size(self, parts: Iterable[ZipInfo]) -> None:
        """Raise if these parts say that they unpack to too much."""
        size = sum(part.file_size for part in parts)
        UNPACKED_BYTES.check(size)
        EXPANDED_BYTES.limit(self._packed_bytes).check(size)

    def unpacked(self, part: ZipInfo) -> bytes:
        """A part's bytes. Its XML elements are counted long before a parser would have met them."""
        data = self.bytes_of(part)
        self._elements += count_elements(data)
        EXPANDED_ELEMENTS.limit(self._packed_bytes).check(self._elements)
        return data

    def bytes_of(self, part: ZipInfo) -> bytes:
        """The same for a part that is no XML."""
        # Only these two are KMZ or xlsx, and only they unpack in bounded steps.
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("it is not packed with Deflate")
        with self._zip.open(part) as stream:
            return stream.read(part.file_size + 1)  # so a false size cannot fill the memory


def count_elements(xml: bytes) -> int:
    """Near enough, and at the speed of memory."""
    return xml.count(b"<") - xml.count(b"</")
