"""The `pacroute` program, and `python -m pacroute`."""

import gc
import os
import sys

from pacroute.cli.signals import stop_signals

_OBJECTS_PER_COLLECTION = 50_000  # by default, imports and compiling are searched again and again


def run_process() -> int:
    """The command line, in a process whose signals, streams and settings are its own."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    # No matrix here is large enough for its threads, which would only spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with stop_signals.caught():  # before the imports, which are long enough to be interrupted
        from pacroute.cli.main import main
        from pacroute.cli.streams import guard_streams

        guard_streams()
        exit_code = main()
    gc.freeze()  # spares Python's exit a last search of every object
    return 128 + stop_signals.first if exit_code and stop_signals.first else exit_code


if __name__ == "__main__":
    sys.exit(run_process())
