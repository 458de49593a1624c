"""Rows and places with no position, or half of one: refused, or left out and reported.

A map's place need only become a record with an empty `lat` and `lon` to be treated like a row.
"""

from collections.abc import Iterable
from itertools import islice

from pacroute.errors import quoted, warn
from pacroute.services import counted
from pacroute.settings.table import named

_MOST_NAMED = 10

Skipped = tuple[int | None, str]
"""A row's line and what people call it. Either may be lacking."""


def skipping_remedy() -> str:
    """The sentence that ends the refusal of a row or place with no position."""
    return f"To leave out all that have no position, use {named('skip_incomplete')}."


def warn_of_skipped(count: int, skipped: Iterable[Skipped], file: str | None) -> None:
    """Count what was left out, and name the first few."""
    first = list(islice(skipped, _MOST_NAMED))
    if not first:
        return
    listed = ", ".join(_mention(*each) for each in first)
    more = f" and {count - len(first):,} more" if count > len(first) else ""
    message = (
        f"Left out for want of a position: {counted(count, 'row')}, {listed}{more}. "
        "Give each its latitude and longitude, or delete it."
    )
    warn("skipped-rows", message, file, first[0][0])


def _mention(line: int | None, name: str) -> str:
    if name and line:
        return f"{quoted(name)} (line {line})"
    return f"line {line}" if line else quoted(name)
