"""One row of the table of settings: how it checks a value, and what messages call it."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import MISSING, Field, dataclass
from decimal import Decimal
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.geometry.ranges import Range
from pacroute.settings.values import InputFile, position, quantity, trip_count

_EXAMPLE_WITH_UNIT = {"s": "10min", "m": "50ft", "m/s": "5km/h"}
_PARSERS_OF_RULES = {"trips": trip_count, "end": position}  # the model itself parses nothing

names_flags = ContextVar("names_flags", default=False)
"""Whether messages are for someone who gives flags, and not for a Python caller."""


@contextmanager
def naming_flags(wanted: bool = True) -> Iterator[None]:
    """Word the block's messages for the command line."""
    token = names_flags.set(wanted)
    try:
        yield
    finally:
        names_flags.reset(token)


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The name, type and default are those of its field; a MISSING default makes it required.

    valid: a number's range and unit.
    is_data: a number out of that range is bad input, as it is in a cell, and not wrong usage.
    parse: turns what the user gave into the value. Its ValueError finishes "Give ...".
    flag, keyword, label: its names on the command line, in Python and in the editor.
    opposite: the flag that turns a switch off.
    rivals: the settings that it replaces, if an earlier level gave them.
    needs: the setting without which a settings file's value is passed over.
    is_path: in a settings file, it starts at that file's folder.
    leads_elsewhere: it says where to write or connect, so no settings file may give it.
    """

    name: str
    type: Any
    default: Any
    help: str
    group: str
    valid: Range | None = None
    is_data: bool = False
    choices: tuple[str, ...] = ()
    parse: Callable[[Any], Any] | None = None
    is_repeatable: bool = False
    flag: str
    short_flag: str = ""
    metavar: str
    keyword: str
    label: str
    example: str = ""
    opposite: str = ""
    rivals: tuple[str, ...] = ()
    needs: str = ""
    is_path: bool = False
    leads_elsewhere: bool = False

    @classmethod
    def of(cls, field: Field[Any], group: str) -> "Setting":
        """The row that a field declares. What it leaves unsaid follows from its name and type."""
        kind: Any = field.type
        if get_origin(kind) in (Union, UnionType):
            kind = get_args(kind)[0]
        valid = field.metadata.get("valid")
        flag = field.metadata.get("flag", "--" + field.name.replace("_", "-"))
        opposite = f"--{flag[5:]}" if flag.startswith("--no-") else f"--no-{flag[2:]}"
        implied: dict[str, Any] = {
            "group": group,
            "choices": get_args(kind) if get_origin(kind) is Literal else (),
            "is_repeatable": get_args(kind)[1:] == (...,),
            "flag": flag,
            "opposite": opposite if kind is bool else "",
            "is_path": InputFile in (kind, *get_args(kind)),
            "parse": _PARSERS_OF_RULES.get(field.name),
            "metavar": (valid and valid.unit.upper()) or ("N" if kind is int else "NAME"),
            "keyword": field.name,
            "label": field.name.replace("_", " ").capitalize(),
        }
        default = field.default if field.default_factory is MISSING else field.default_factory()
        return cls(name=field.name, type=kind, default=default, **{**implied, **field.metadata})

    @property
    def key(self) -> str:
        """Its name in a settings file."""
        return self.flag.removeprefix("--")

    @property
    def shown_default(self) -> str:
        """The default as a user would type it; empty if there is none to show."""
        match self.default:
            case tuple(parts):
                return ",".join(map(str, parts))
            case float() | int() if self.type is not bool:
                return f"{self.default:g}"
        return self.default if isinstance(self.default, str) else ""

    @property
    def example_with_unit(self) -> str:
        """Such as `10min`, if it has a unit."""
        return _EXAMPLE_WITH_UNIT.get(self.valid.unit, "") if self.valid else ""

    @property
    def notes(self) -> str:
        """What follows its help: its choices or range, and its default."""
        notes = (
            ", ".join(self.choices),
            self.valid and self.valid.advice,
            self.example and f"such as {self.example}",
            self.shown_default and f"default: {self.shown_default}",
        )
        return "; ".join(note for note in notes if note)

    def checked(self, given: Any) -> Any:
        """The value for what a user gave, as text or as an object. None is the default."""
        if given is None:
            return self.default
        if self.valid:
            return self._number(given, self.valid)
        if self.choices and given not in self.choices:
            raise self.refusal(given, f"one of {', '.join(self.choices)}")
        try:
            return self.parse(given) if self.parse else bool(given) if self.type is bool else given
        except ValueError as advice:
            raise self.refusal(given, str(advice)) from None

    def refusal(self, given: object, advice: str) -> UsageError:
        """The error for a value that it does not take. `advice` finishes "Give ..."."""
        if isinstance(given, tuple):
            given = ",".join(map(str, given))
        is_number = re.fullmatch(r"-?[0-9.]+(e[+-]?[0-9]+)?", str(given))
        subject = self.flag if names_flags.get() else self.keyword
        return UsageError(f"{subject} is {given if is_number else quoted(given)}. Give {advice}.")

    def number_refusal(self, given: object) -> UsageError:
        """The error for what is no number, or out of its range."""
        assert self.valid
        example = self.example_with_unit
        return self.refusal(given, self.valid.advice + (f", or as in {example}" if example else ""))

    def named(self, value: str | Mapping[str, str] = "") -> str:
        """How the reader of a message would give it, with a value if the message has one."""
        if names_flags.get():
            if isinstance(value, Mapping):
                value = ",".join(map("=".join, value.items()))
            return f"{self.flag} {value}".rstrip()
        if self.type is bool:
            return f"{self.keyword}=True"
        if not value or self.valid:
            return f"`{self.keyword}=`"
        listed = [value] if self.is_repeatable and isinstance(value, str) else value
        return f"{self.keyword}={json.dumps(listed, ensure_ascii=False)}"

    def _number(self, given: Any, valid: Range) -> Any:
        try:
            number = valid.checked(quantity(given, valid.unit))
        except PacrouteError as error:
            refusal = self.number_refusal(given)
            raise PacrouteError(error.code, refusal.message) if self.is_data else refusal from None
        if self.type is int and not number.is_integer():
            raise self.refusal(given, valid.advice)
        # A large seed has more digits than a float.
        return (
            int(Decimal(given) if isinstance(given, str) else given) if self.type is int else number
        )


def whole(lowest: int, highest: float = math.inf) -> Range:
    """The range of a count."""
    end = "up" if highest == math.inf else f"to {highest:,}"
    return Range("number", f"a whole number from {lowest} {end}", lowest, highest)
