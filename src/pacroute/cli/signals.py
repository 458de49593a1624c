"""Every way of telling the program to stop acts as Ctrl-C does."""

import _thread
import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pacroute.services import STOP_SIGNALS

# `timeout` and a closing terminal signal twice, and the second must not cut the saving short.
_ECHO_S = 1.0
_RETRY_S = 0.05


class _StopSignals:
    """`first` is the number of the first that came, or 0."""

    def __init__(self) -> None:
        self.first = 0
        self._is_raising = False
        self._heeded_at_s = -math.inf

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Take the process's signals, but for those that it was told to ignore, as by `nohup`."""
        numbers = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        for number in numbers:
            signal.signal(number, self._heed)
        sys.unraisablehook = self._raise_again
        try:
            yield
        finally:
            for number in numbers:
                signal.signal(number, signal.SIG_DFL)

    @contextmanager
    def raising(self) -> Iterator[None]:
        """A signal raises KeyboardInterrupt only in this block, even if it came before."""
        self._is_raising = True
        try:
            if self.first:
                raise KeyboardInterrupt
            yield
        finally:
            self._is_raising = False

    def _heed(self, number: int, _: object) -> None:
        self.first = self.first or number
        if self._is_raising and time.monotonic() - self._heeded_at_s > _ECHO_S:
            self._heeded_at_s = time.monotonic()
            raise KeyboardInterrupt

    def _raise_again(self, lost: "sys.UnraisableHookArgs") -> None:
        """Python prints and drops what is raised in a finaliser, and every import runs some."""
        if lost.exc_type is KeyboardInterrupt:
            self._heeded_at_s = -math.inf
            threading.Timer(_RETRY_S, _thread.interrupt_main, [self.first]).start()
        else:
            sys.__unraisablehook__(lost)


stop_signals = _StopSignals()
