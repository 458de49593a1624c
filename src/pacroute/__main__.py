"""The `pacroute` program, and `python -m pacroute`."""

import sys

from pacroute.cli.signals import stop_signals


def run_process() -> int:
    """The command line, in a process whose signals and standard streams are its own."""
    with stop_signals.caught():  # before the imports, which are long enough to be interrupted
        from pacroute.cli.main import main
        from pacroute.cli.streams import guard_streams

        guard_streams()
        exit_code = main()
    return 128 + stop_signals.first if exit_code and stop_signals.first else exit_code


if __name__ == "__main__":
    sys.exit(run_process())
