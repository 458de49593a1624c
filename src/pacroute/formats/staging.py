"""Outputs are written whole or not at all."""

import errno
import os
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from pacroute.errors import PacrouteError

STANDARD_OUTPUT = "-"

Writer = Callable[[BinaryIO], object]


def write_together(writers: Sequence[tuple[str, Writer]]) -> None:
    """Let each writer fill a scratch file, and only then put all of them at their paths."""
    with ExitStack() as cleanup:
        files: list[tuple[str, Path]] = []
        streams: list[tuple[str, BinaryIO]] = []
        for path, write in writers:
            check_writable(path)
            with _blaming(path):
                if _is_stream(path):
                    spool = cleanup.enter_context(tempfile.TemporaryFile())
                    write(spool)
                    streams.append((path, spool))
                else:
                    files.append((path, _write_beside(path, write, cleanup)))
        for path, stream in streams:
            with _blaming(path):
                _pour(stream, path)
        with _ctrl_c_ignored():
            for path, scratch in files:
                with _blaming(path):
                    scratch.replace(os.path.realpath(path))


def check_writable(path: str) -> None:
    """Raise now what writing would raise later, so that no long work is wasted."""
    if path == STANDARD_OUTPUT:
        return
    with _blaming(path):
        target = Path(os.path.realpath(path))
        if target.is_dir() or path.endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "it is a folder")
        if _is_stream(path):
            return
        if not target.parent.is_dir():
            raise OSError(errno.ENOENT, "its folder does not exist")
        if not all(os.access(part, os.W_OK) for part in (target, target.parent) if part.exists()):
            raise OSError(errno.EACCES, "permission is denied")


def is_same_file(a: str, b: str) -> bool:
    """Whether two paths lead to one regular file, which need not exist yet."""
    if _is_stream(a) or _is_stream(b):
        return False
    try:
        return Path(a).samefile(b)
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)


def _is_stream(path: str) -> bool:
    """Pipes and devices are written into, never replaced."""
    is_special = os.path.exists(path) and not os.path.isfile(path)
    return is_special or path in (STANDARD_OUTPUT, "/dev/stdout", "/dev/stderr")


def _write_beside(path: str, write: Writer, cleanup: ExitStack) -> Path:
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".pacroute-{secrets.token_hex(8)}.tmp")
    cleanup.callback(scratch.unlink, missing_ok=True)
    with scratch.open("xb") as stream:
        write(stream)
    if target.exists():
        shutil.copymode(target, scratch)
    return scratch


def _pour(spool: BinaryIO, path: str) -> None:
    spool.seek(0)
    if path == STANDARD_OUTPUT:
        sys.stdout.flush()
        shutil.copyfileobj(spool, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    else:
        with Path(path).open("ab") as stream:
            shutil.copyfileobj(spool, stream)


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader, such as `head`, has seen enough
    except OSError as error:
        message = f"This cannot be written ({error.strerror}). Choose another output path."
        raise PacrouteError("unwritable", message, path) from None


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """Once one file is in place the run can no longer fail cleanly, so it finishes."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
