"""The rows of a table that holds a plan, as text or in a workbook, by plain column names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from unicodedata import normalize

from pacroute.errors import PacrouteError
from pacroute.files.escaping import without_formula_guard
from pacroute.files.foreign import refuse_foreign
from pacroute.formats.stops import plain_name
from pacroute.formats.table.text_rows import TextRows
from pacroute.model.game import Game
from pacroute.records.table import Row
from pacroute.services import require_extra
from pacroute.settings.values import InputFile
from pacroute.solvers.orders import Visit

_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]{1,3})?")


class PlanRows:
    """Gives each row that is not empty, once: its line, and its cells by name."""

    def __init__(self, given: InputFile) -> None:
        refuse_foreign(given, "CSV")
        self._rows: Iterator[Row]
        self._is_text = not given.data.startswith(b"PK")
        if self._is_text:
            self._rows = TextRows(given.data, _is_header, file=given.file)
        else:
            require_extra("xlsx", "A workbook")
            from pacroute.formats.table.xlsx_reading import rows_from_header

            self._rows = iter(rows_from_header(given.data, given.file, _is_header))
        self._header_line, header = next(self._rows, (1, []))
        self.names = list(map(plain_name, header))

    def require(
        self, names: Sequence[str], what: str, flag: str, optional: Collection[str] = ()
    ) -> None:
        """Raise unless each name stands once. `flag` has `pacroute solve` write such a table."""
        if missing := [name for name in names if name not in self.names]:
            message = (
                f"This is no {what}: it lacks {', '.join(missing)}. "
                f"Give a file like that of 'pacroute solve GAME {flag}'."
            )
            raise PacrouteError("not-routes", message, line=self._header_line)
        for name in (*names, *optional):
            if self.names.count(name) > 1:
                message = "This column comes twice. Keep one."
                raise PacrouteError("not-routes", message, None, self._header_line, name)

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, row in self._rows:
            if any(texts := [cell.strip() for cell in row]):
                cells: Iterable[str] = map(without_formula_guard, texts) if self._is_text else texts
                yield line, dict(zip(self.names, cells, strict=False))


def read_visits(rows: PlanRows, game: Game) -> Iterator[Visit]:
    """Only the ids, `trip` and the order of the rows count: numbers and times may be stale."""
    rows.require(("pacman_id", "fruit_id"), "list of visits", "--stops stops.csv", ["trip"])
    pacman_ids, fruit_ids = _Ids(p.id for p in game.pacmans), _Ids(game.fruits.ids.tolist())
    for line, cells in rows:
        pacman, fruit = cells.get("pacman_id", ""), cells.get("fruit_id", "")
        if pacman or fruit:  # else a note, or a total
            trip = _saved_form(cells.get("trip", ""))
            trip = str(trip.normalize()) if isinstance(trip, Decimal) else trip  # 1.0 is 1
            yield Visit(pacman_ids.meant_by(pacman), fruit_ids.meant_by(fruit), line, trip)


class _Ids:
    """People type `ana` for `Ana`; a spreadsheet saves `007` as `7`, and `'=a` for `=a`."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)

    def meant_by(self, cell: str) -> str:
        """The one id that may have become this cell; failing that, the cell."""
        alike = () if cell in self._ids else self._by_saved_form.get(_saved_form(cell), ())
        return alike[0] if len(alike) == 1 else cell

    @cached_property
    def _by_saved_form(self) -> dict[str | Decimal, list[str]]:
        groups = defaultdict(list)
        for each in self._ids:
            groups[_saved_form(each)].append(each)
        return groups


def _saved_form(text: str) -> str | Decimal:
    text = normalize("NFKC", without_formula_guard(text)).strip().casefold()
    return Decimal(text) if _NUMBER.fullmatch(text) else text


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(plain_name, cells))
    return "pacman_id" in names and not names.isdisjoint({"fruit_id", "event"})
