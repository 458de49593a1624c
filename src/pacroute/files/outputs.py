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
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from pacroute.errors import PacrouteError, UsageError
from pacroute.files.layers import files_behind
from pacroute.services import STOP_SIGNALS

STANDARD_OUTPUT = "-"
PIPES = (STANDARD_OUTPUT, "/dev/stdout", "/dev/stderr")

Writer = Callable[[BinaryIO], object]

_ANOTHER_PATH = "Choose another output path."
_ANOTHER_TMPDIR = "It goes through the temporary folder: free some room there, or set TMPDIR."
_CLOSE_IT = "If it is open in a program, such as Excel, close it. Or choose another output path."


def write_together(writers: Sequence[tuple[str, Writer]]) -> None:
    """Let each writer fill a scratch file, and only then put all of them at their paths.

    If one cannot be put there, those before it are taken back.
    """
    files: list[_Replacement] = []
    streams: list[tuple[str, BinaryIO]] = []
    try:
        for path, write in writers:
            check_writable(path)
            if _is_stream(path):
                with _blaming(path, _ANOTHER_TMPDIR):
                    streams.append((path, spool := tempfile.TemporaryFile()))  # noqa: SIM115
                    write(spool)
                    spool.flush()
            else:
                files.append(file := _Replacement(path))
                file.prepare(write, keeps_old=len(writers) > 1)
        with _signals_held():
            for file in files:
                file.put_in_place()
        for path, stream in streams:  # last, since these cannot be taken back
            with _blaming(path):
                _pour(stream, path)
    except BaseException:
        with _signals_held():
            stuck = [file for file in files if not file.take_back()]
        for file in stuck:
            raise file.stuck_error() from None
        raise
    finally:
        with _signals_held():
            for file in files:
                file.clear_away()
            for _, stream in streams:
                with suppress(OSError):  # on a full disk, closing tries to write once more
                    stream.close()


class _Replacement:
    """One file's way into its place, and back. The path holds a whole file at every moment."""

    def __init__(self, path: str) -> None:
        self._path, self._target = path, _followed(path)
        stem = os.path.join(os.path.dirname(self._target), f".pacroute-{secrets.token_hex(8)}")
        self._new, self._old = f"{stem}.tmp", f"{stem}.old.tmp"
        self._keeps_old = self._is_in_place = self._is_stuck = False

    def prepare(self, write: Writer, keeps_old: bool) -> None:
        with _blaming(self._path), open(self._new, "xb") as stream:
            write(stream)
        self._keeps_old = keeps_old
        with _blaming(self._path, _CLOSE_IT), suppress(FileNotFoundError):
            shutil.copymode(self._target, self._new)
            if keeps_old:  # not as a link: some disks have none, and on Windows it shares a lock
                shutil.copy2(self._target, self._old)

    def put_in_place(self) -> None:
        with _blaming(self._path, _CLOSE_IT):
            os.replace(self._new, self._target)
        self._is_in_place = True

    def take_back(self) -> bool:
        """Whether that worked, or was not needed."""
        try:
            if self._is_in_place and os.path.exists(self._old):
                os.replace(self._old, self._target)
            elif self._is_in_place and self._keeps_old:
                os.unlink(self._target)
        except OSError:
            self._is_stuck = True
        return not self._is_stuck

    def stuck_error(self) -> PacrouteError:
        old = f" What it held is in {self._old!r}." if os.path.exists(self._old) else ""
        message = f"The run failed, but this file is new and cannot be taken back.{old} Run again."
        return PacrouteError("unwritable", message, self._path)

    def clear_away(self) -> None:
        for scratch in [self._new] if self._is_stuck else [self._new, self._old]:
            with suppress(OSError):
                os.unlink(scratch)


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
def _blaming(path: str, remedy: str = _ANOTHER_PATH) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader, such as `head`, has seen enough
    except OSError as error:
        message = f"This cannot be written ({error.strerror}). {remedy}"
        raise PacrouteError("unwritable", message, path) from None


@contextmanager
def _signals_held() -> Iterator[None]:
    """Let a short step finish. Ctrl-C is then too late; a caller's other signals are passed on."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in STOP_SIGNALS
        if signal.getsignal(number) is not None  # one that Python did not set cannot be put back
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in held:
            with suppress(KeyboardInterrupt):
                signal.raise_signal(each)


def check_paths(paths: Iterable[str], inputs: Iterable[str | None]) -> None:
    """Refuse paths that cannot be written, or would replace an input or each other."""
    read_paths = [file for path in inputs if path for file in files_behind(path)]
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
