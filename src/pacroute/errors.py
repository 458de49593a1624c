"""One family of errors and one of warnings, each with a stable code and a place in a file."""

import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from inspect import currentframe
from typing import Any, NamedTuple, Self

_LONGEST_QUOTE_CHARS = 60


class Problem(Exception):
    """What errors and warnings share. `column` is a table's column name, or a number from 1."""

    def __init__(
        self,
        code: str,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: str | int | None = None,
    ) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message
        self.file, self.line, self.column = file, line, column

    def at(
        self, *, file: str | None = None, line: int | None = None, column: str | int | None = None
    ) -> Self:
        """Set the parts of the place that the caller knows, and return this problem."""
        self.file = file or self.file
        self.line = line or self.line
        self.column = column or self.column
        return self

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {key: getattr(self, key) for key in ("code", "message", "file", "line", "column")}

    def __str__(self) -> str:
        parts = (
            self.file,
            self.line and f"line {self.line}",
            self.column and f"column {self.column}",
        )
        place = ", ".join(part for part in parts if part)
        return f"{place}: {self.message}" if place else self.message


class PacrouteError(Problem):
    """Bad input, or a game with no solution. The message names the value and the remedy."""


class UsageError(PacrouteError):
    """Options that are out of range or contradict each other."""

    def __init__(self, message: str) -> None:
        super().__init__("usage", message)
        self.args = (message,)  # pickling calls the class with these


class MissingExtraError(PacrouteError):
    """A feature needs an optional dependency that is not installed."""


class PacrouteWarning(Problem, UserWarning):
    """The work goes on, but perhaps not as the user meant."""


def our_fault(cause: BaseException, command: str) -> PacrouteError:
    """What users see of an unexpected exception. `command` is the one that can show its trace."""
    return PacrouteError(
        "internal",
        f"A fault of pacroute's own ({type(cause).__name__}: {cause}). Please report it, with "
        f"what {command} prints under PACROUTE_TRACEBACK=1.",
    )


def quoted(value: object) -> str:
    """A user's value for a message: on one line, and short."""
    text = str(value)
    if len(text) > _LONGEST_QUOTE_CHARS:
        text = text[:_LONGEST_QUOTE_CHARS] + "..."
    return repr(text)


WarningHandler = Callable[[PacrouteWarning], None]


def _through_warnings_module(warning: PacrouteWarning) -> None:
    """Point at the line that called pacroute, however deep the warning arose."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(currentframe())
    )
    own = [level for level, name in enumerate(modules, 1) if name.split(".")[0] == __package__]
    warnings.warn(warning, stacklevel=own[-1] + 1)


# A context variable, since `warnings.catch_warnings` mixes up the warnings of parallel threads.
_handler: ContextVar[WarningHandler] = ContextVar("handler", default=_through_warnings_module)


def warn(
    code: str,
    message: str,
    file: str | None = None,
    line: int | None = None,
    column: str | int | None = None,
) -> None:
    """Issue a PacrouteWarning."""
    _handler.get()(PacrouteWarning(code, message, file, line, column))


class Note(NamedTuple):
    """Advice. Unlike a warning, it can fail no build."""

    message: str
    file: str | None = None

    def __str__(self) -> str:
        return f"{self.file}: {self.message}" if self.file else self.message


note_handler: ContextVar[Callable[[Note], None]] = ContextVar("notes", default=lambda _: None)


def note(advice: str, file: str | None = None) -> None:
    """Advise someone at a terminal. A note on a file is shown in a log, too."""
    note_handler.get()(Note(advice, file))


@contextmanager
def recorded_warnings(handler: WarningHandler | None = None) -> Iterator[list[PacrouteWarning]]:
    """List the block's warnings. They go on to `handler`, or else to where they went before."""
    recorded: list[PacrouteWarning] = []
    pass_on = handler or _handler.get()

    def record(warning: PacrouteWarning) -> None:
        pass_on(warning)
        recorded.append(warning)

    token = _handler.set(record)
    try:
        yield recorded
    finally:
        _handler.reset(token)
