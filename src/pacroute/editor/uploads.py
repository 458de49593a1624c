"""Files as the page sends and gets them. A name is only a label, and never a path on a disk."""

import posixpath
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping
from zipfile import BadZipFile

from pacroute.editor.shapes import malformed
from pacroute.errors import PacrouteError
from pacroute.files.archives import Archive
from pacroute.files.layers import SHAPEFILE_PARTS, ZIP_START, LayerPath, zipped
from pacroute.records.flatten import Json
from pacroute.settings.file import FILE_NAME
from pacroute.settings.values import InputFile

_LISTING_BYTES = 1 << 16  # a zip file ends with the names of its members
_INDEXES_OF_SHAPEFILES = (".qix", ".sbn", ".sbx", ".qmd", ".qpj", ".shp.xml")


def upload_in(given: Json) -> InputFile:
    """The file under `file` and `data`."""
    try:
        return InputFile(given["file"], b64decode(given["data"], validate=True))
    except (KeyError, ValueError):
        raise malformed("data") from None


def encoded(data: bytes) -> str:
    """Bytes for an answer."""
    return b64encode(data).decode()


def unbundled(uploads: Iterable[InputFile]) -> dict[str, bytes]:
    """By name, with a saved project unpacked, and each Shapefile's parts zipped as one file."""
    files: dict[str, bytes] = {}
    for name, data in (member for upload in uploads for member in _members(upload)):
        if files.setdefault(name, data) != data:
            message = "Two files have this name. Rename one, or open them one after the other."
            raise PacrouteError("usage", message, name)
    for name in [name for name in files if name.lower().endswith(".shp")]:
        stem = name[: -len(".shp")].lower()
        parts = [each for each in files if each.lower().removeprefix(stem) in SHAPEFILE_PARTS]
        if not files[name].startswith(ZIP_START):
            files[name] = zipped({posixpath.basename(part): files.pop(part) for part in parts})
        for index in [*files]:
            if index.lower().removeprefix(stem) in _INDEXES_OF_SHAPEFILES:
                del files[index]
    return files


def _members(upload: InputFile) -> Iterator[InputFile]:
    if not (upload.data.startswith(ZIP_START) and _is_project(upload.data)):
        yield upload
        return
    try:
        archive = Archive(upload.data)
        archive.check_size(archive.parts)
        for part in archive.parts:
            is_hidden = posixpath.basename(part.filename).startswith(".")
            if not (part.is_dir() or is_hidden):
                yield InputFile(part.filename, archive.bytes_of(part))
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        message = f"This zip file cannot be unpacked ({error}). Unpack it, and open its files."
        raise PacrouteError("unreadable", message, upload.file) from None


def _is_project(data: bytes) -> bool:
    return FILE_NAME.encode() in data[-_LISTING_BYTES:]


def with_layer_named(name: str, data: bytes, layers: Mapping[str, str]) -> InputFile:
    """The file, as FILE:LAYER if a layer is named for it."""
    base = posixpath.basename(name)
    if not (layer := layers.get(base)):
        return InputFile(base, data)
    path = LayerPath(f"{base}:{layer}")
    path.path, path.layer = base, layer
    return InputFile(path, data)


def name_of(given: InputFile) -> str:
    """Without its folders or its layer."""
    path = given.file.path if isinstance(given.file, LayerPath) else given.file
    return posixpath.basename(path.replace("\\", "/"))


def layer_of(given: InputFile) -> str:
    """The one that is named, if any."""
    return given.file.layer if isinstance(given.file, LayerPath) else ""
