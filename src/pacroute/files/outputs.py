"""Outputs are written whole or not at all."""

import errno
import os
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from pacroute.errors import PacrouteError, UsageError

STANDARD_OUTPUT = "-"
PIPES = (STANDARD_OUTPUT, "/dev/stdout", "/dev/stderr")

Writer = Callable[[BinaryIO], object]


def write_together(writers: Sequence[tuple[str, Writer]]) -> None:
    """Let each writer fill a scratch file, and only then put all of them at their paths."""
    with ExitStack() as cleanup:
        files: list[tuple[str, str, str]] = []
        streams: list[tuple[str, BinaryIO]] = []
        for path, write in writers:
            check_writable(path)
            with _blaming(path):
                if _is_stream(path):
                    spool = cleanup.enter_context(tempfile.TemporaryFile())
                    write(spool)
                    streams.append((path, spool))
                else:
                    target = _followed(path)
                    files.append((path, target, _write_beside(target, write, cleanup)))
        for path, stream in streams:
            with _blaming(path):
                _pour(stream, path)
        with _ctrl_c_ignored():
            for path, target, scratch in files:
                with _blaming(path):
                    os.replace(scratch, target)


def bytes_of(write: Writer) -> bytes:
    """What a writer would put in its file."""
    stream = BytesIO()
    write(stream)
    return stream.getvalue()


def check_writable(path: str) -> None:
    """Raise now what writing would raise later, so that no long work is wasted."""
    if path == STANDARD_OUTPUT:
        return
    with _blaming(path):
        target = _followed(path)
        folder = os.path.dirname(target) or os.curdir
        if Path(target or os.curdir).is_dir() or path.endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "it is a folder")
        if _is_stream(path):
            return
        if not os.path.isdir(folder):
            raise OSError(errno.ENOENT, "its folder does not exist")
        if not all(os.access(part, os.W_OK) for part in (target, folder) if os.path.exists(part)):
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
    return is_special or path in PIPES


def _followed(path: str) -> str:
    """Writing to a link replaces the file that it leads to, and keeps the link."""
    return os.path.realpath(path) if os.path.islink(path) else path


def _write_beside(target: str, write: Writer, cleanup: ExitStack) -> str:
    scratch = os.path.join(os.path.dirname(target), f".pacroute-{secrets.token_hex(8)}.tmp")
    cleanup.callback(Path(scratch).unlink, missing_ok=True)
    with open(scratch, "xb") as stream:
        write(stream)
    with suppress(FileNotFoundError):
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


def check_paths(paths: Iterable[str], inputs: Iterable[str | None]) -> None:
    """Refuse paths that cannot be written, or would replace an input or each other."""
    read_paths = [path for path in inputs if path]
    targets = set()
    for path in paths:
        if any(is_same_file(path, read_path) for read_path in read_paths):
            message = "This is an input, and inputs are never overwritten. Choose another output."
            raise PacrouteError("overwrites-input", message, path)
        target = path if path in PIPES else os.path.normcase(os.path.realpath(path))
        if target in targets:
            raise UsageError("This output is given twice. Give it once.").at(file=path)
        targets.add(target)
        check_writable(path)
