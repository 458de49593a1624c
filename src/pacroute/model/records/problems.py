"""Every fault of a table at once."""

from collections.abc import Sequence

from pacroute.errors import PacrouteError


class BadRows(PacrouteError):
    """Reads as the first fault of a table, and holds all of them."""

    errors: Sequence[PacrouteError] = ()


def every_error(error: PacrouteError) -> list[PacrouteError]:
    """All that a reader found when it raised this error, in the file's order."""
    found = error.errors if isinstance(error, BadRows) else [error]
    return [each.at(file=error.file) for each in found]
