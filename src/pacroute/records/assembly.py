"""From a Table to a Game."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from pacroute.errors import PacrouteError, warn
from pacroute.geometry.ranges import Range
from pacroute.model.arrays import TEXT, Indices, Texts
from pacroute.model.fruits import Fruits, Values
from pacroute.model.game import Game, Source
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.pieces import (
    Fruit,
    Ghost,
    Pacman,
    Piece,
    quantities,
)
from pacroute.model.rule_values import NOTHING
from pacroute.records.boxes import read_boxes
from pacroute.records.cells import Cells, or_default
from pacroute.records.columns import MEASURES, numbers_of
from pacroute.records.incomplete import skipping_remedy
from pacroute.records.kinds import Kind, Kinds
from pacroute.records.labels import likely_labels
from pacroute.records.layout import CHOSEN, Claim, Layout
from pacroute.records.numbers import parse_decimal
from pacroute.records.positions import Positions, is_negative
from pacroute.records.projection import Projection
from pacroute.records.rivals import choose_position, warn_of_rival
from pacroute.records.rules import RuleCells
from pacroute.records.shifts import check_shifts, named_width
from pacroute.records.table import MOST_LISTED, Problems, Table, selection
from pacroute.records.titles import warn_of_units_in_titles
from pacroute.settings.table import ReadOptions, named

_KINDS_OF_PIECE = {Pacman: (Kind.PACMAN, Kind.PLAYER), Fruit: (Kind.FRUIT,), Ghost: (Kind.GHOST,)}


def game_from_table(
    table: Table, options: ReadOptions, file: str | None = None, zones: Sequence[Zone] = ()
) -> Game:
    """The game in a table. A fault in its rows raises BadRows, which holds all the others too."""
    return _Assembly(table, options, file).game(zones)


class _Assembly:
    """Reads each quantity into an array with a place for every row, then makes the pieces."""

    def __init__(self, table: Table, options: ReadOptions, file: str | None) -> None:
        projection = Projection(options.crs) if options.crs else None
        in_degrees = not projection or projection.in_degrees
        layout = Layout(table.header, options, not in_degrees, partial(is_negative, table))
        self.is_sure_of_degrees = choose_position(table, layout, in_degrees)
        try:
            layout.require_game()
        except PacrouteError as error:
            raise error.at(line=table.header_line) from None
        self.table, self.layout, self.options, self.file = table, layout, options, file
        self.problems = Problems(table)
        self.kinds = Kinds(table, layout, self.problems, file, options)
        self.cells = Cells(table, layout, self.problems, in_degrees)
        # The other faults of a row that has slipped would only mislead.
        self.kinds.leave_out(np.flatnonzero(check_shifts(self.cells, layout, self.kinds, file)))
        self.positions = Positions(self.cells, projection, options.swap_lat_lon, file)
        self.pacmans = self.kinds.rows(Kind.PACMAN, Kind.PLAYER)
        self.fruits, self.ghosts = self.kinds.rows(Kind.FRUIT), self.kinds.rows(Kind.GHOST)
        self.points = self.kinds.rows(Kind.PACMAN, Kind.PLAYER, Kind.FRUIT, Kind.GHOST)
        roles = (column.role for column in numbers_of(*_KINDS_OF_PIECE))
        self.numbers = {role: np.full(len(table), np.nan) for role in roles}
        self.ids = np.zeros(len(table), TEXT)

    def game(self, zones: Sequence[Zone]) -> Game:
        self._read_numbers()
        self._require_speeds()
        rules = RuleCells(self.cells, self.layout, self.kinds, self.file)
        if len(boxes := self.kinds.rows(Kind.BOX)):
            start = self.kinds.column or 0
            zones = [*read_boxes(self.cells, self.layout, self.positions, boxes, start), *zones]
        if len(faulty := self.problems.rows()) and not self.options.skip_incomplete:
            self.problems.advise(self.kinds.unplaced(faulty), skipping_remedy())
        self.problems.raise_any()
        self._warn_of_other_readings()
        self._read_ids()
        self._discard_what_is_no_data()
        self._warn_of_counts(len(boxes))
        return Game(
            pacmans=self._make_pacmans(rules.of(Pacman, self.pacmans)),
            fruits=self._make_fruits(rules.of(Fruit, self.fruits)),
            ghosts=self._make_ghosts(),
            obstacles=Zones(zones) if zones else None,
            source=Source(
                file=self.file,
                pacman_lines=self.table.lines[self.pacmans].tolist(),
                fruit_lines=self.table.lines[self.fruits],
                extra_columns=tuple(self.cells.extra_columns().values()),
            ),
        )

    def _read_numbers(self) -> None:
        layout, points = self.layout, self.points
        lat, lon = self.positions.of_points(layout, points, self.is_sure_of_degrees)
        self.numbers["lat"][points], self.numbers["lon"][points] = lat, lon
        for measure in MEASURES:
            role, units = measure.role, layout.best(f"{measure.role} unit")
            claims = (
                self._weight_columns() if role == "weight" else layout.best(role, measure.shares)
            )
            kinds_by_range: dict[Range, list[Kind]] = defaultdict(list)
            for piece, kinds in _KINDS_OF_PIECE.items():
                if role in quantities(piece):
                    kinds_by_range[quantities(piece)[role].valid] += kinds
            for valid, alike in kinds_by_range.items():
                rows = self.kinds.rows(*alike)
                self.numbers[role][rows] = self.cells.numbers(claims, rows, valid, units)

    def _weight_columns(self) -> list[Claim]:
        columns = self.layout.best("weight", "speed/weight")
        if self.kinds.column is None:  # in a list of places, a weight may be `heavy` or `3 kg`
            columns = [each for each in columns if each.rank == CHOSEN or self._is_numeric(each)]
        elif not columns and "weight" not in self.options.columns:
            # Some of the course's files call their shared column just `Speed`.
            columns = [each for each in self.layout.best("speed") if self._is_numeric(each)]
        return [Claim(column.at, "weight") for column in columns]

    def _is_numeric(self, column: Claim) -> bool:
        texts = set(self.table.column(column.at)[self.fruits].tolist()) - {"", *NOTHING}
        return not any(math.isnan(parse_decimal(text)) for text in texts)

    def _require_speeds(self) -> None:
        lacking = self.pacmans[np.isnan(self.numbers["speed"][self.pacmans])]
        if self.options.speed is not None:
            self.numbers["speed"][lacking] = self.options.speed
            return
        column = next((each.at for each in self.layout.best("speed", "speed/weight")), None)
        for row in lacking[:MOST_LISTED]:
            message = (
                "This Pacman has no speed. Give it one in a Speed column, "
                f"or use {named('speed', 'M/S')}."
            )
            self.problems.add(row, column, PacrouteError("missing-speed", message))

    def _warn_of_other_readings(self) -> None:
        is_map = self.file and not self.table.header_line  # its points count, whatever cells say
        if self.cells.in_degrees and not (self.layout.is_position_chosen or is_map):
            warn_of_rival(self.table, self.layout, self.kinds, self.points, self.file)
        warn_of_units_in_titles(self.table, self.layout, self.file)

    def _read_ids(self) -> None:
        for column in self.layout.best("id"):
            self._fill_ids(column, self.points)
        if "id" not in self.options.columns:
            # A ghost gets no index for an id, so its empty id must read back as empty.
            has_ids = bool(self.layout.best("id"))
            named = np.setdiff1d(self.points, self.ghosts if has_ids else [], assume_unique=True)
            for column in self.layout.best("name"):
                self._fill_ids(column, named)

    def _fill_ids(self, column: Claim, rows: Indices) -> None:
        lacking = rows[(self.ids == "")[rows]]
        self.ids[selection(lacking)] = self.cells.take(column.at, lacking)

    def _labels(self, rows: Indices, extra: dict[str, Texts], are_movers: bool) -> Texts | None:
        """A column that nobody chose stands in only for an id that would be made up."""
        for column in self.layout.best("label"):
            return self.table.column(column.at)[rows]
        lacks_id = (self.ids == "")[rows]
        if not (lacks_id.any() and self.options.columns.keys().isdisjoint(("id", "label"))):
            return None
        labels = likely_labels(extra, are_movers)
        return labels if labels is None or lacks_id.all() else np.where(lacks_id, labels, "")

    def _discard_what_is_no_data(self) -> None:
        for column in self.layout.best("label"):
            if column.rank != CHOSEN:  # ours, which repeats one of the user's
                self.cells.discard(column.at, self.points)
        filler = self.kinds.rows(Kind.NO_DATA)
        for index in self.table.columns:
            self.cells.discard(index, filler)
        if self.kinds.column is not None:
            self.cells.discard(self.kinds.column, self.points)
            # What programs put in the columns that are for another type of row:
            roles = (each.role for each in MEASURES if each not in numbers_of(Piece))
            for column in self.layout.candidates(*roles):
                rows = self.cells.rows_left(column.at)
                texts = self.table.column(column.at)[rows].tolist()
                is_nothing = [text in NOTHING for text in texts]
                self.cells.discard(column.at, rows[np.array(is_nothing, bool)])

    def _warn_of_counts(self, boxes: int) -> None:
        start = named_width(self.table)
        stated = [
            int(name)
            for index, name in enumerate(self.table.header[start:], start)
            if name and not self.table.filled(index)[self.points].any()
        ][:3]
        found = [len(self.pacmans), len(self.fruits), boxes][: len(stated)]
        without_players = [len(self.kinds.rows(Kind.PACMAN)), *found[1:]]
        if self.kinds.column is not None and stated and stated not in (found, without_players):
            what = ("Pacmans", "Pacmans and fruits", "Pacmans, fruits and boxes")[len(stated) - 1]
            message = (
                f"The header counts {', '.join(map(str, stated))} {what}, but the rows hold "
                f"{', '.join(map(str, found))}. Check that no row is lost, or delete the counts."
            )
            warn("header-counts", message, self.file, self.table.header_line)

    def _make_pacmans(self, rules: dict[str, Values]) -> list[Pacman]:
        added, radii = self.options.added_pacmans(), self.numbers["radius"]
        lacking = self.pacmans[np.isnan(radii[self.pacmans])]
        radii[lacking] = self.options.radius or 0
        count = len(lacking) + sum(not has_radius for _, has_radius in added)
        if count and self.options.radius is None:
            who = "A Pacman has" if count == 1 else f"{count} Pacmans have"
            message = f"{who} no radius, so it is 0. Give one, or use {named('radius', 'M')}."
            line = self.table.line(lacking[0]) if len(lacking) else None
            warn("missing-radius", message, self.file, line)
        movers = list(self._movers(self.pacmans))
        for role, values in rules.items():
            for fields, value in zip(movers, values, strict=True):
                fields[role] = value
        if (first := self.options.first_team_index) is not None:
            for index, fields in enumerate(movers, first):  # their indices in the whole game
                fields["id"] = fields["id"] or str(index)
        are_players = self.kinds.mask(Kind.PLAYER)[self.pacmans].tolist()
        own = [
            Pacman(**fields, is_player=is_player)
            for fields, is_player in zip(movers, are_players, strict=True)
        ]
        # A game that was converted or left over has the named ones in it already.
        return own + [pacman for pacman, _ in added if not (pacman.id and pacman in own)]

    def _make_fruits(self, rules: dict[str, Values]) -> Fruits:
        rows, numbers = self.fruits, self.numbers
        extra = self.cells.left_over(rows)
        return Fruits(
            **{each.role: or_default(numbers[each.role][rows], each) for each in numbers_of(Fruit)},
            ids=self.ids[selection(rows)],
            labels=self._labels(rows, extra, are_movers=False),
            extra=extra,
            rules=rules,
        )

    def _make_ghosts(self) -> list[Ghost]:
        if count := len(self.ghosts):
            what = "1 ghost is" if count == 1 else f"{count} ghosts are"
            message = f"{what} no part of a plan. Delete the G rows if you do not need them."
            warn("ghosts", message, self.file, self.table.line(self.ghosts[0]))
        return [Ghost(**fields) for fields in self._movers(self.ghosts)]

    def _movers(self, rows: Indices) -> Iterator[dict[str, Any]]:
        extra = self.cells.left_over(rows)
        labels = self._labels(rows, extra, are_movers=True)
        for at, row in enumerate(rows):
            numbers = {name: float(values[row]) for name, values in self.numbers.items()}
            yield {
                **{name: number for name, number in numbers.items() if not math.isnan(number)},
                "id": self.ids[row],
                "label": "" if labels is None else labels[at],
                "extra": {name: texts[at] for name, texts in extra.items()},
            }
