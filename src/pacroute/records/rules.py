"""Reads the columns that hold rules: `rule:NAME`, and those that the user names as one."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from pacroute.errors import PacrouteError, note, quoted, warn
from pacroute.geometry.units import words as words_in
from pacroute.model.arrays import Texts
from pacroute.model.fruits import Values
from pacroute.model.pieces import Fruit, Pacman, check_end, check_window
from pacroute.model.rule_values import NOTHING, Rule, rules_of
from pacroute.model.times import is_on_clock, time_of
from pacroute.records.cells import Cells, plain_numbers
from pacroute.records.columns import RULE_COLUMNS, Column
from pacroute.records.kinds import Kind, Kinds
from pacroute.records.layout import Claim, Layout
from pacroute.records.names import meaning, unit_in_brackets
from pacroute.records.numbers import parse_decimal, parse_degrees, plain_signs
from pacroute.records.table import MOST_LISTED, Indices, Mask
from pacroute.settings.table import named

_OWNERS = {Pacman: (Kind.PACMAN, Kind.PLAYER), Fruit: (Kind.FRUIT,)}
_AXES = {"end_lat": "latitude", "end_lon": "longitude"}
_FAULTY = object()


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
        if column.rule.parse is time_of and claim.factor == 1:
            self._warn_of_day_fractions(claim, rows, texts)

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
        if math.isnan(claim.factor):
            for row in rows[:1]:
                message = (
                    "The unit in this column's name is unknown. Take it out, "
                    f"and give {column.rule.valid.advice}."
                )
                self._problems.add(row, claim.at, PacrouteError("unknown-unit", message))
            return found
        if (numbers := self._plain_numbers(column, claim, texts)) is not None:
            return numbers
        parse, faults = cache(partial(self._value, column, claim)), 0
        for at, text in enumerate(texts.tolist()):
            try:
                found[at] = parse(text)
            except PacrouteError as error:
                self._problems.add(rows[at], claim.at, error)
                if (faults := faults + 1) == MOST_LISTED:
                    break
        return found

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
            return rule.checked(cell) or None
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

    def _warn_of_day_fractions(self, claim: Claim, rows: Indices, texts: Texts) -> None:
        """That is how a spreadsheet holds a time of day, and shows it once its format is lost."""
        is_small = np.strings.startswith(texts, "0.") | np.strings.startswith(texts, "0,")
        for row, text in zip(rows[is_small], texts[is_small].tolist(), strict=True):
            if parse_decimal(text) > 0:
                message = (
                    f"{quoted(text)} is read as seconds, but may be a time of day that has lost "
                    "its format. Write it like 09:30, or add a unit."
                )
                name = self._table.name(claim.at)
                warn("day-fraction", message, self._file, self._table.line(row), name)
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


def _is_words(rule: Rule) -> bool:
    return rule.unset is not None


def _is_sound(values: Values) -> Mask:
    sound = (value is not None and value is not _FAULTY for value in values)
    return np.fromiter(sound, bool, len(values))
