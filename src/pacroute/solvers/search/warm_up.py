"""Load the kernel from its cache, or compile it, without going deaf to Ctrl-C."""

import threading
import time
from concurrent.futures import Future, wait

import numpy as np
from numba.core import event

from pacroute.progress import Progress
from pacroute.solvers.search.board import new_lane
from pacroute.solvers.search.kernel.anneal import anneal
from pacroute.solvers.search.kernel.records import Site, Stop, Tour, records
from pacroute.solvers.search.zones import no_zones

_POLL_S = 0.1


def warm_up(progress: Progress) -> float:
    """Make the kernel ready. Gives the seconds spent compiling, or 0 if it was cached."""
    started_s = time.monotonic()
    ready: Future[None] = Future()
    with event.install_recorder("numba:compile") as compilations:
        # LLVM takes no signals for seconds on end, and a daemon need not be waited for.
        threading.Thread(target=_call_kernel, args=(ready,), daemon=True).start()
        while wait([ready], _POLL_S).not_done:
            if compilations.buffer:
                progress("Compiling the search, this once (up to half a minute)", 0)
    ready.result()
    return time.monotonic() - started_s if compilations.buffer else 0.0


def _call_kernel(ready: Future[None]) -> None:
    sites, zones = records(Site, 0), no_zones()
    lane = new_lane(sites, np.zeros(0, np.uint32), zones, records(Stop, 0), records(Tour, 0), 0)
    try:
        anneal(lane, 0, 0, 0)
    except Exception as fault:
        ready.set_exception(fault)
    else:
        ready.set_result(None)
