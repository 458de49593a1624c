"""Standard streams that are closed, full, or on a terminal that has gone."""

import os
import sys
from typing import Any, TextIO

from pacroute.errors import PacrouteError


def guard_streams() -> None:
    """From now on a failure of standard output is a PacrouteError, and messages may be lost."""
    # In this order each takes the descriptor that is closed, so no file of ours can land on it.
    sys.stdin = sys.stdin or _stand_in(os.O_WRONLY, "r")
    sys.stdout = _Output(sys.stdout or _stand_in(os.O_RDONLY, "w"))
    sys.stderr = _Messages(sys.stderr or _stand_in(os.O_WRONLY, "w"))


def _stand_in(access: int, mode: str) -> Any:
    """Opened for the wrong `access`, it fails when it is used, as the closed stream would."""
    descriptor = os.open(os.devnull, access)
    os.set_inheritable(descriptor, True)
    return open(descriptor, mode, encoding="utf-8", closefd=False)


class _Messages:
    """A stream that falls silent when it fails: the work matters more than the words about it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()  # so that it fails here, and not as Python exits
        except OSError as error:
            self._fail(error)
        return len(text)

    def flush(self) -> None:
        """Only what has failed already can be left."""
        try:
            self._stream.flush()
        except OSError:
            self._silence()

    def _fail(self, error: OSError) -> None:
        self._silence()

    def _silence(self) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


class _Output(_Messages):
    """One that raises instead."""

    def _fail(self, error: OSError) -> None:
        if isinstance(error, BrokenPipeError):
            raise error  # the reader, such as `head`, has seen enough
        message = (
            f"Standard output cannot be written ({error.strerror}). Send it elsewhere, or to "
            f"{os.devnull}. Any files that were finished are in place."
        )
        raise PacrouteError("unwritable", message) from None
