"""A progress bar on standard error, for long work on a terminal."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pacroute.services import Progress, no_progress

_DELAY_S = 0.7  # quick work shows no bar


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield the callback that moves the bar. A share of 0 shows work of unknown length."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    row = bar.add_task("", total=None)

    def move(task: str, share: float) -> None:
        bar.tasks[0].total = 1 if share else None  # `update` cannot go back to None
        bar.update(row, description=task, completed=min(share, 0.999))

    starter = threading.Timer(_DELAY_S, bar.start)
    starter.start()
    try:
        yield move
    finally:
        starter.cancel()
        starter.join()
        if bar.live.is_started:
            bar.stop()
