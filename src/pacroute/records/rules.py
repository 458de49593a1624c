"""Reads the columns that hold rules: `rule:NAME`, and those that the user names as one."""

import json
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from typing import Any

import numpy as np

from pacroute.errors import PacrouteError, note, quoted, warn
from pacroute.geometry.units import words as words_in
from pacroute.model.arrays import Bools, Indices, Texts
from pacroute.model.fruits import Values
from pacroute.model.pieces import Fruit, Pacman, check_end, check_window
from pacroute.model.rule_values import NOTHING, Rule, rules_of
from pacroute.model.times import is_on_clock, time_of
from pacroute.records.cells import Cells, plain_numbers
from pacroute.records.columns import RULE_COLUMNS, TIMED_RULES, Column
from pacroute.records.kinds import Kind, Kinds
from pacroute.records.layout import CHOSEN, Claim, Layout
from pacroute.records.names import HOURS_AND_MINUTES, meaning, unit_in_brackets
from pacroute.records.numbers import parse_decimal, parse_degrees, plain_signs
from pacroute.records.table import MOST_LISTED
from pacroute.settings.table import named

_OWNERS = {Pacman: (Kind.PACMAN, Kind.PLAYER), Fruit: (Kind.FRUIT,)}
_AXES = {"end_lat": "latitude", "end_lon": "longitude"}
_FAULTY = object()
_SERIAL_DAYS = (43_800, 54_800)  # the years 2020 to 2049, as a spreadsheet counts them
_HOURS_MINUTES = re.compile(r"(\d{1,4}?)[:.]?(\d\d)")
# A spreadsheet's fraction of a day, 9.30 and 0930.
_LIKE_A_CLOCK = re.compile(r"0[.,]0*+[1-9]\d*|[012]?\d[.,][0-5]\d|0\d[0-5]\d")


class RuleCells:
    """`values` has each rule that has a column, with a value or None for every row."""

    def __init__(self, cells: Cells, layout: Layout, kinds: Kinds, file: str | None) -> None:
        self._cells, self._layout, self._kinds, self._file = cells, layout, kinds, file
        self._table, self._problems = cells.table, cells.problems
        self.values: dict[str, Values] = {}
        for column in RULE_COLUMNS:
            for claim in layout.best(column.role):
                self._add(column, claim)
        self._check_pairs(Fruit, ("earliest", "latest"), check_window)
        self._check_pairs(Pacman, ("end_lat", "end_lon"), check_end)
        self._check_load_units()
        self._note_near_misses()

    def of(self, kind: type, rows: Indices) -> dict[str, Values]:
        """The rules of some rows of one kind."""
        return {role: self.values[role][rows] for role in rules_of(kind) if role in self.values}

    def _add(self, column: Column, claim: Claim) -> None:
        owner = Pacman if column.role in rules_of(Pacman) else Fruit
        rows = self._filled_rows(claim, owner)
        texts = self._table.column(claim.at)[rows]
        found = self._parsed(column, claim, rows, texts)
        values = self.values.setdefault(column.role, np.full(len(self._table), None))
        before = values[rows]
        for row in rows[_is_sound(before) & (before != found) & _is_sound(found)][:1]:
            message = f"Two columns hold the {column.rule.valid.name}, and they differ. Delete one."
            self._problems.add(row, claim.at, PacrouteError("ambiguous-column", message))
        values[rows] = found
        is_bare = claim.factor == 1 and not unit_in_brackets(self._table.name(claim.at))
        if column.rule.parse is time_of and is_bare:
            self._warn_of_clock_times(claim, rows, texts.tolist())

    def _filled_rows(self, claim: Claim, owner: type) -> Indices:
        """Those of its owners. A box's numbers stand under any header, so they are left alone."""
        kinds, cells = self._kinds, self._table.column(claim.at)
        is_point = kinds.mask(Kind.PACMAN, Kind.PLAYER, Kind.FRUIT, Kind.GHOST)
        rows = np.flatnonzero(is_point & self._table.filled(claim.at))
        self._cells.discard(claim.at, rows)
        rows = rows[[text not in NOTHING for text in cells[rows].tolist()]]
        is_own = kinds.mask(*_OWNERS[owner])[rows]
        for row in rows[~is_own][:MOST_LISTED]:
            whose = "a Pacman's" if owner is Pacman else "a fruit's"
            message = (
                f"{quoted(cells[row])} stands under {whose} rule, and this is not {whose} row. "
                f"Empty the cell, or move it to {whose} row."
            )
            self._problems.add(row, claim.at, PacrouteError("misplaced-rule", message))
        own: Indices = rows[is_own]
        return own

    def _parsed(self, column: Column, claim: Claim, rows: Indices, texts: Texts) -> Values:
        found = np.full(len(rows), _FAULTY)
        if error := self._unit_error(column, claim):
            for row in rows[:1]:
                self._problems.add(row, claim.at, error)
            return found
        unit = unit_in_brackets(self._table.name(claim.at))
        if not unit and (numbers := self._plain_numbers(column, claim, texts)) is not None:
            return numbers
        spelled = _with_seconds if column in TIMED_RULES and unit in HOURS_AND_MINUTES else str
        parse, faults = cache(partial(self._value, column, claim)), 0
        for at, text in enumerate(texts.tolist()):
            try:
                found[at] = parse(spelled(text))
            except PacrouteError as error:
                self._problems.add(rows[at], claim.at, error)
                if (faults := faults + 1) == MOST_LISTED:
                    break
        return found

    def _unit_error(self, column: Column, claim: Claim) -> PacrouteError | None:
        name = self._table.name(claim.at)
        if math.isnan(claim.factor):
            fault = f"is unknown. Take it out, and give {column.valid.advice}"
        elif claim.rank == CHOSEN and claim.factor != 1 and self._is_a_minimum(name):
            fault = "may be minutes, or a minimum. Rename it, and put its unit in brackets"
        else:
            return None
        return PacrouteError("unknown-unit", f"The unit in this column's name {fault}.")

    def _is_a_minimum(self, name: str) -> bool:
        """As `tw_min` is, beside `tw_max`."""
        *stem, last = words_in(name)
        return last == "min" and [*stem, "max"] in map(words_in, self._table.header)

    def _plain_numbers(self, column: Column, claim: Claim, texts: Texts) -> Values | None:
        """A fruit's column may be long, so it is read at once if that can be done."""
        if column.role not in rules_of(Fruit) or _is_words(column.rule) or claim.factor != 1:
            return None
        numbers = plain_numbers(texts, "".join(filter(self._cells.notation.is_decimal, ".,")))
        is_sound = numbers is not None and column.rule.valid.holds(numbers).all()
        return np.asarray(numbers, object) if is_sound else None

    def _value(self, column: Column, claim: Claim, cell: str) -> Any:
        """Numbers are written as in the rest of the table. The model knows all other forms."""
        rule = column.rule
        if _is_words(rule):
            return rule.checked(_listed(cell)) or None
        text, number = plain_signs(cell), math.nan
        if column.role in _AXES:
            number = parse_degrees(text, _AXES[column.role], claim.factor)
        elif not is_on_clock(text):
            number = self._cells.notation.parse(text, column.units, claim.factor)
        return rule.parse(text if math.isnan(number) else number, rule.valid)

    def _check_pairs(
        self, owner: type, roles: Sequence[str], check: Callable[[Any, Any], None]
    ) -> None:
        if not (claims := [each for role in roles for each in self._layout.best(role)]):
            return
        rows, faults = self._kinds.rows(*_OWNERS[owner]), 0
        both = (self.values[r][rows] if r in self.values else [None] * len(rows) for r in roles)
        for row, one, other in zip(rows, *both, strict=True):
            try:
                if one is not _FAULTY and other is not _FAULTY:
                    check(one, other)
            except PacrouteError as error:
                self._problems.add(row, claims[-1].at, error)
                if (faults := faults + 1) == MOST_LISTED:
                    break

    def _check_load_units(self) -> None:
        """A load has whatever unit the user likes, so none is converted."""
        claims = self._layout.best("capacity") + self._layout.best("load")
        names = [self._table.name(claim.at) for claim in claims]
        if len({unit_in_brackets(name).removesuffix("s") for name in names} - {""}) > 1:
            message = (
                f"{quoted(names[0])} and {quoted(names[-1])} have different units. "
                "Give the capacities and the loads in the same one."
            )
            raise PacrouteError("unknown-unit", message, line=self._table.header_line)

    def _warn_of_clock_times(self, claim: Claim, rows: Indices, texts: list[str]) -> None:
        """Bare numbers that are likelier to be on the clock."""
        are_days = _are_serial_days(texts)
        for row, text in zip(rows, texts, strict=True):
            if are_days or _LIKE_A_CLOCK.fullmatch(text):
                what = "a spreadsheet's number for a date" if are_days else "a time of day"
                message = (
                    f"{quoted(text)} is read as seconds from the plan's start, but may be {what}. "
                    "Write it like 09:30 or 2030-06-01 09:30, or add a unit."
                )
                name = self._table.name(claim.at)
                warn("doubtful-time", message, self._file, self._table.line(row), name)
                return

    def _note_near_misses(self) -> None:
        """Such as `rule_load`, which a GIS makes of `rule:load`."""
        claimed = {claim.at for claim in self._layout.columns}
        for at, name in enumerate(self._table.header):
            first, *others = words_in(name) or [""]
            if first in ("rule", "rules") and at not in claimed:
                meant = meaning(f"rule:{' '.join(others)}")
                for column in (each for each in RULE_COLUMNS if meant and each.role == meant.role):
                    choice = named("columns", {column.role: name})
                    note(
                        f"{quoted(name)} is no rule. To make it one, name it {column.header}, "
                        f"or use {choice}.",
                        self._file,
                    )


def _are_serial_days(texts: list[str]) -> bool:
    """As seconds they would all lie within a few minutes, and not be whole ones."""
    low, high = _SERIAL_DAYS
    days = list(takewhile(lambda day: low <= day <= high, map(parse_decimal, texts)))
    is_odd = len(days) == len(texts) and any(day % 60 for day in days)
    return is_odd and max(days) - min(days) <= 366


def _with_seconds(cell: str) -> str:
    """Under a header that says `h:mm`."""
    if parts := _HOURS_MINUTES.fullmatch(cell):
        return f"{parts[1]}:{parts[2]}:00"
    if not math.isnan(parse_decimal(cell)):
        message = (
            f"The header says hours and minutes, but this is {quoted(cell)}. Write it as 1:30."
        )
        raise PacrouteError("ambiguous-number", message)
    return cell


def _listed(cell: str) -> object:
    """GeoJSON may hold words as a list, which comes here as its text."""
    with suppress(ValueError, RecursionError):
        if cell.startswith("["):
            return json.loads(cell)
    return cell


def _is_words(rule: Rule) -> bool:
    return rule.unset is not None


def _is_sound(values: Values) -> Bools:
    sound = (value is not None and value is not _FAULTY for value in values)
    return np.fromiter(sound, bool, len(values))
