"""`python -m pacroute`."""

import sys

from pacroute.cli.main import run_process

if __name__ == "__main__":
    sys.exit(run_process())
