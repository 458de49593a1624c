"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes what is being done and the share of it that is done, 0 to 1. It may raise to cancel."""


def no_progress(task: str, share: float) -> None:
    """Report to nobody."""
