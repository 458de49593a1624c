"""How a game file is to be read."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The keywords of `pacroute.read_game`, which documents them."""

    format: str | None = None
