"""From a path, or `-` for standard input, to bytes."""

import os
import sys
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pacroute.errors import PacrouteError
from pacroute.files.limits import FILE_BYTES

if TYPE_CHECKING:
    pass


STANDARD_INPUT_NAME = "<stdin>"

_BLOCK_BYTES = 1 << 20

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def listed_paths(paths: Paths) -> tuple[str, ...]:
    """One path or several, as text."""
    if isinstance(paths, str | os.PathLike):
        return (os.fspath(paths),)
    return tuple(os.fspath(path) for path in paths)


def display_name(path: str) -> str:
    """What messages call an input."""
    return STANDARD_INPUT_NAME if path == "-" else path


def read_bytes(path: str) -> bytes:
    """A whole file, or standard input for `-`."""
    try:
        if path == "-":
            return _read_within_limit(sys.stdin.buffer)
        with Path(path).open("rb") as stream:
            FILE_BYTES.check(os.fstat(stream.fileno()).st_size)
            return _read_within_limit(stream)
    except PacrouteError as error:
        raise error.at(file=display_name(path)) from None
    except FileNotFoundError:
        raise PacrouteError("no-file", "There is no such file. Check the path.", path) from None
    except OSError as error:
        message = f"This cannot be read ({error.strerror}). Give a file that you may read."
        raise PacrouteError("unreadable", message, display_name(path)) from None


def _read_within_limit(stream: BinaryIO) -> bytes:
    """A pipe has no size to ask for, and may never end."""
    whole = BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        FILE_BYTES.check(whole.tell() + len(block))
        whole.write(block)
    return whole.getvalue()
