"""A worker process: pickled tasks come on standard input, and replies go to standard output."""

import _thread
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, BinaryIO

from pacroute.services import STOP_SIGNALS

_GRACE_S = 30  # for an interrupted search to render its plan


def _serve() -> None:
    # On Windows, loading SciPy is reported to hang while a thread waits on standard input itself.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not garble a reply
    from pacroute.run.batch.task import perform

    import_module("pacroute.run.job")  # now, while the batch is still finding its games

    tasks: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, tasks), daemon=True).start()
    while (task := tasks.get()) is not None:
        pickle.dump(perform(task), replies)
        replies.flush()


def _listen(requests: BinaryIO, tasks: SimpleQueue[Any]) -> None:
    """The end of the input is this worker's Ctrl-C; so it never outlives its parent for long."""
    with suppress(Exception):  # a task that cannot be read ends it too, or the parent would wait
        while True:
            tasks.put(pickle.load(requests))
    _thread.interrupt_main()
    tasks.put(None)
    time.sleep(_GRACE_S)
    os._exit(1)


if __name__ == "__main__":
    for number in STOP_SIGNALS:  # sent to a whole job, they would lose a search's best plan
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _serve()
    os._exit(0)  # Python's own shutdown would wait for the listener's lock on its file
